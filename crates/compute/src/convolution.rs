//! A 3x3 convolution from 32 channels of bytes to 32 sums, written once for every instruction set.
//!
//! It is a dense layer on each point's window. A tile of points in a row is worked together, so that weights,
//! once loaded, serve them all.

use bytemuck::must_cast;

use crate::Simd;
use crate::layers::{ByteRow, DENSE_OUTPUTS};

pub const CHANNELS: usize = DENSE_OUTPUTS;
/// The step from a place in an image to the one below it. It fits 19 points and a column of padding.
const STRIDE: usize = 20;
const ROWS_PER_TAP: usize = CHANNELS / 4;

/// The weights: the window's nine taps row by row, and for each of them a row for each four channels.
pub type Kernel = [ByteRow; 9 * ROWS_PER_TAP];

pub struct Layer<'a> {
    pub kernel: &'a Kernel,
    pub biases: &'a [i32; CHANNELS],
    /// The bits that are rounded off each sum, which is then clamped to 16.
    pub shift: u32,
}

/// A square of 7 to 19 lines, with a border of zeros. Every channel must be below 128.
pub struct Image {
    lines: usize,
    places: Vec<[u8; CHANNELS]>,
}

impl Image {
    pub fn new(lines: usize) -> Image {
        assert!((7..STRIDE).contains(&lines));
        Image { lines, places: vec![[0; CHANNELS]; (lines + 2) * STRIDE + 1] }
    }

    /// The points, a row at a time.
    #[inline(always)]
    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [[u8; CHANNELS]]> {
        self.places[STRIDE + 1..].chunks_mut(STRIDE).take(self.lines).map(|row| &mut row[..self.lines])
    }
}

/// Fills in the outputs of every point of `image`, row by row.
#[inline(always)]
pub fn convolve<S: Simd>(simd: S, image: &Image, layer: &Layer, outputs: &mut [[i16; CHANNELS]]) {
    // A point's sums take two vectors, and must stay in registers. Within that, a tile is as wide as divides a
    // row with little left over.
    match image.lines {
        _ if S::REGISTERS < 32 => convolve_in_tiles::<S, 2>(simd, image, layer, outputs),
        9 => convolve_in_tiles::<S, 9>(simd, image, layer, outputs),
        19 => convolve_in_tiles::<S, 10>(simd, image, layer, outputs),
        _ => convolve_in_tiles::<S, 7>(simd, image, layer, outputs),
    }
}

#[inline(always)]
fn convolve_in_tiles<S: Simd, const POINTS: usize>(
    simd: S,
    image: &Image,
    layer: &Layer,
    outputs: &mut [[i16; CHANNELS]],
) {
    let half = simd.splat_i32(1 << layer.shift >> 1);
    for (row, outputs) in outputs.chunks_exact_mut(image.lines).enumerate() {
        for column in (0..image.lines).step_by(POINTS) {
            // A row's last tile overlaps the one before it, rather than be short.
            let column = column.min(image.lines - POINTS);
            let sums = tile_sums::<S, POINTS>(simd, &image.places[row * STRIDE + column..], layer);

            for (output, [low, high]) in outputs[column..].iter_mut().zip(sums) {
                let low = simd.shift_right_i32(simd.add_i32(low, half), layer.shift);
                let high = simd.shift_right_i32(simd.add_i32(high, half), layer.shift);
                simd.store(output, simd.pack_i32_to_i16(low, high));
            }
        }
    }
}

/// `places` begins at the top left corner of the first point's window.
#[inline(always)]
fn tile_sums<S: Simd, const POINTS: usize>(
    simd: S,
    places: &[[u8; CHANNELS]],
    layer: &Layer,
) -> [[S::Vector; 2]; POINTS] {
    let mut sums: [[S::Vector; 2]; POINTS] = [must_cast(*layer.biases); POINTS];
    for (tap, rows) in layer.kernel.as_chunks::<ROWS_PER_TAP>().0.iter().enumerate() {
        let tapped: &[_; POINTS] =
            places[tap / 3 * STRIDE + tap % 3..].first_chunk().expect("the border holds every window");
        for (four, &row) in rows.iter().enumerate() {
            let weights: [S::Vector; 2] = must_cast(row);
            for point in 0..POINTS {
                let inputs = simd.splat_i32(must_cast(tapped[point].as_chunks::<4>().0[four]));
                sums[point][0] = simd.add_dot_fours(sums[point][0], inputs, weights[0]);
                sums[point][1] = simd.add_dot_fours(sums[point][1], inputs, weights[1]);
            }
        }
    }
    sums
}
