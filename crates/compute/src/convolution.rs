//! A 3x3 convolution from channels of bytes to as many sums, written once for every instruction set.
//!
//! It is a dense layer on each point's window. A tile of points is worked together, so that weights, once
//! loaded, serve them all.

use bytemuck::must_cast;

use crate::Simd;

pub const CHANNELS: usize = 48;
/// The vectors that hold a 32-bit number for each channel.
pub const VECTORS: usize = CHANNELS / 16;
/// The groups of four channels in one row of a window.
const FOURS: usize = 3 * CHANNELS / 4;

/// The weights: the window's nine taps row by row, then the input channels in fours, then the output channel,
/// and then those four inputs.
pub type Kernel = [[[i8; 4]; CHANNELS]; 3 * FOURS];

/// A square of points, with a border of zeros. Every channel must be below 128.
pub struct Image {
    /// The step from a place to the one below it. One column of zeros serves both sides.
    stride: usize,
    places: Vec<[u8; CHANNELS]>,
    /// For each point, row by row: the place at the top left of its window.
    corners: Vec<usize>,
}

impl Image {
    pub fn new(lines: usize) -> Image {
        let stride = lines + 1;
        let corners = (0..lines).flat_map(|row| row * stride..row * stride + lines).collect();
        Image { stride, places: vec![[0; CHANNELS]; (lines + 2) * stride + 1], corners }
    }

    /// The channels of a point. Points are numbered row by row.
    #[inline(always)]
    pub fn point_mut(&mut self, point: usize) -> &mut [u8; CHANNELS] {
        &mut self.places[self.corners[point] + self.stride + 1]
    }

    /// The points, a row at a time.
    #[inline(always)]
    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [[u8; CHANNELS]]> {
        let lines = self.stride - 1;
        self.places[self.stride + 1..].chunks_mut(self.stride).take(lines).map(move |row| &mut row[..lines])
    }

    #[inline(always)]
    fn window_row(&self, point: usize, row: usize) -> &[[u8; 4]; FOURS] {
        let places = &self.places[self.corners[point] + row * self.stride..];
        places.as_flattened().as_chunks().0.first_chunk().expect("the border holds every window")
    }
}

/// Fills in the sums of every point of `image`, which has at least three lines.
#[inline(always)]
pub fn convolve<S: Simd>(
    simd: S,
    image: &Image,
    kernel: &Kernel,
    biases: &[i32; CHANNELS],
    sums: &mut [[i32; CHANNELS]],
) {
    // A tile's sums must stay in registers.
    if S::REGISTERS >= 32 {
        convolve_in_tiles::<S, 9>(simd, image, kernel, biases, sums);
    } else {
        convolve_in_tiles::<S, 2>(simd, image, kernel, biases, sums);
    }
}

#[inline(always)]
fn convolve_in_tiles<S: Simd, const POINTS: usize>(
    simd: S,
    image: &Image,
    kernel: &Kernel,
    biases: &[i32; CHANNELS],
    sums: &mut [[i32; CHANNELS]],
) {
    for first in (0..sums.len()).step_by(POINTS) {
        // The last tile overlaps the one before it, rather than be short.
        let first = first.min(sums.len() - POINTS);
        let mut tile: [[S::Vector; VECTORS]; POINTS] = [must_cast(*biases); POINTS];

        for (row, weights) in kernel.as_chunks::<FOURS>().0.iter().enumerate() {
            let mut windows = [&[[0; 4]; FOURS]; POINTS];
            for (point, window) in windows.iter_mut().enumerate() {
                *window = image.window_row(first + point, row);
            }
            for (four, &weights) in weights.iter().enumerate() {
                let weights: [S::Vector; VECTORS] = must_cast(weights);
                for point in 0..POINTS {
                    let inputs = simd.splat_i32(must_cast(windows[point][four]));
                    for vector in 0..VECTORS {
                        tile[point][vector] =
                            simd.add_dot_fours(tile[point][vector], inputs, weights[vector]);
                    }
                }
            }
        }

        for (sums, vectors) in sums[first..first + POINTS].iter_mut().zip(tile) {
            *sums = must_cast(vectors);
        }
    }
}
