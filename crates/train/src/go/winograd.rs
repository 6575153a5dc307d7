//! 3x3 convolutions in floating point, and their gradients, by Winograd's minimal filtering F(5x5, 3x3).
//!
//! A tile of 5x5 outputs is `Aᵀ [(G g Gᵀ) ⊙ (Bᵀ d B)] A`, for a kernel `g` and a window `d` of 7x7 inputs, in
//! the notation of Lavin and Gray (2015). That takes 49 products where the plain sum takes 225. Tiles of 5
//! cover 9, 13 and 19 lines with little left over.

use bytemuck::Zeroable;
use outflank_compute::convolution::{CHANNELS, VECTORS};
use outflank_compute::{AlignedVec, Simd};

use super::matrix::{Channels, accumulate, multiply, prefetch_row};

const TILE: usize = 5;
const WINDOW: usize = TILE + 2;
/// The tiles that are multiplied together. With a kernel, they fit the second-level cache.
const GROUP: usize = 16;

// The matrices for the interpolation points 0, 1, -1, 2, -2, 1/2 and infinity.
const A: [[f32; TILE]; WINDOW] = [
    [1.0, 0.0, 0.0, 0.0, 0.0],
    [1.0, 1.0, 1.0, 1.0, 1.0],
    [1.0, -1.0, 1.0, -1.0, 1.0],
    [1.0, 2.0, 4.0, 8.0, 16.0],
    [1.0, -2.0, 4.0, -8.0, 16.0],
    [1.0, 0.5, 0.25, 0.125, 0.0625],
    [0.0, 0.0, 0.0, 0.0, 1.0],
];
const G: [[f32; 3]; WINDOW] = [
    [-1.0 / 2.0, 0.0, 0.0],
    [-1.0 / 3.0, -1.0 / 3.0, -1.0 / 3.0],
    [1.0 / 9.0, -1.0 / 9.0, 1.0 / 9.0],
    [1.0 / 36.0, 2.0 / 36.0, 4.0 / 36.0],
    [-1.0 / 60.0, 2.0 / 60.0, -4.0 / 60.0],
    [32.0 / 45.0, 16.0 / 45.0, 8.0 / 45.0],
    [0.0, 0.0, 1.0],
];
const B_TRANSPOSED: [[f32; WINDOW]; WINDOW] = [
    [-2.0, 4.0, 2.5, -5.0, -0.5, 1.0, 0.0],
    [0.0, 2.0, -2.0, -4.5, 0.5, 1.0, 0.0],
    [0.0, -2.0, 6.0, -3.5, -1.5, 1.0, 0.0],
    [0.0, 1.0, -1.5, -2.0, 1.5, 1.0, 0.0],
    [0.0, -1.0, 2.5, 0.0, -2.5, 1.0, 0.0],
    [0.0, 4.0, 0.0, -5.0, 0.0, 1.0, 0.0],
    [0.0, -2.0, 4.0, 2.5, -5.0, -0.5, 1.0],
];
const A_TRANSPOSED: [[f32; WINDOW]; TILE] = transposed(A);
const G_TRANSPOSED: [[f32; WINDOW]; 3] = transposed(G);

const fn transposed<const N: usize>(matrix: [[f32; N]; WINDOW]) -> [[f32; WINDOW]; N] {
    let mut result = [[0.0; WINDOW]; N];
    let mut index = 0;
    while index < N * WINDOW {
        result[index % N][index / N] = matrix[index / N][index % N];
        index += 1;
    }
    result
}

/// A convolution's weights, indexed by the window's nine taps row by row, then the input channel, and then
/// the output channel.
pub(super) type Kernel = [[Channels; CHANNELS]; 9];

/// A window, a tile or one input's kernel, after its transform.
type Transformed = [[Channels; WINDOW]; WINDOW];
type Group = [Transformed; GROUP];

/// Square boards of one size, one after another, each row by row.
#[derive(Clone, Copy)]
pub(super) struct Images<'a> {
    pub lines: usize,
    pub points: &'a [Channels],
}

/// The top left corner of a tile.
#[derive(Clone, Copy)]
struct Tile {
    board: usize,
    row: usize,
    column: usize,
}

impl Images<'_> {
    fn tiles(self) -> Vec<Tile> {
        let mut tiles = Vec::new();
        for board in 0..self.points.len() / self.lines.pow(2) {
            for row in (0..self.lines).step_by(TILE) {
                tiles.extend((0..self.lines).step_by(TILE).map(|column| Tile { board, row, column }));
            }
        }
        tiles
    }

    #[inline(always)]
    fn index(self, board: usize, row: usize, column: usize) -> usize {
        (board * self.lines + row) * self.lines + column
    }

    /// Transforms the square that begins `margin` before a tile. Beyond the board, it is 0.
    #[inline(always)]
    fn transform<S: Simd, const SIDE: usize>(
        self,
        simd: S,
        matrix: &[[f32; SIDE]; WINDOW],
        tile: Tile,
        halfway: &mut Transformed,
        transformed: &mut Transformed,
    ) {
        let margin = (SIDE - TILE) / 2;
        transform(
            simd,
            matrix,
            #[inline(always)]
            |down, across| {
                let row = (tile.row + down).wrapping_sub(margin);
                let column = (tile.column + across).wrapping_sub(margin);
                let is_on_board = row < self.lines && column < self.lines;
                if is_on_board { &self.points[self.index(tile.board, row, column)] } else { &[0.0; CHANNELS] }
            },
            halfway,
            transformed,
        );
    }

    /// Fetches one of 49 parts of the points that follow a group's, while the group is being multiplied.
    #[inline(always)]
    fn prefetch_after(self, group: &[Tile], part: usize) {
        const PART: usize = GROUP * TILE * TILE / (WINDOW * WINDOW);
        let first = self.index(group[group.len() - 1].board + 1, 0, 0) + part * PART;
        for point in first..first + PART {
            prefetch_row(self.points, point);
        }
    }
}

/// Sets `result` to `matrix · square · matrixᵀ`, working in `halfway`.
#[inline(always)]
fn transform<'a, S: Simd, const FROM: usize, const TO: usize>(
    simd: S,
    matrix: &[[f32; FROM]; TO],
    square: impl Fn(usize, usize) -> &'a Channels,
    halfway: &mut Transformed,
    result: &mut [[Channels; TO]; TO],
) {
    // One vector of channels at a time leaves registers for a whole line and its image.
    for vector in 0..VECTORS {
        let mut line = [simd.zero(); FROM];
        for (row, halfway) in halfway.iter_mut().enumerate().take(FROM) {
            for (column, entry) in line.iter_mut().enumerate() {
                *entry = simd.load(&square(row, column).as_chunks::<16>().0[vector]);
            }
            for (halfway, &entry) in halfway.iter_mut().zip(&apply(simd, matrix, &line)) {
                simd.store(&mut halfway.as_chunks_mut::<16>().0[vector], entry);
            }
        }
        for column in 0..TO {
            for (entry, halfway) in line.iter_mut().zip(&*halfway) {
                *entry = simd.load(&halfway[column].as_chunks::<16>().0[vector]);
            }
            for (result, &entry) in result.iter_mut().zip(&apply(simd, matrix, &line)) {
                simd.store(&mut result[column].as_chunks_mut::<16>().0[vector], entry);
            }
        }
    }
}

/// `matrix · line`. The matrix is a constant, so the compiler drops its zeros.
#[inline(always)]
fn apply<S: Simd, const FROM: usize, const TO: usize>(
    simd: S,
    matrix: &[[f32; FROM]; TO],
    line: &[S::Vector; FROM],
) -> [S::Vector; TO] {
    let mut sums = [simd.zero(); TO];
    for to in 0..TO {
        for from in 0..FROM {
            if matrix[to][from] != 0.0 {
                sums[to] = simd.add_scaled_f32(sums[to], matrix[to][from], line[from]);
            }
        }
    }
    sums
}

/// The memory that convolutions work in.
pub(super) struct Winograd {
    /// A kernel, or its gradient: an entry for each input channel.
    kernel: AlignedVec<Transformed>,
    windows: AlignedVec<Transformed>,
    tiles: AlignedVec<Transformed>,
    /// A transform between its rows and its columns.
    halfway: AlignedVec<Transformed>,
}

impl Winograd {
    pub(super) fn new() -> Winograd {
        let [kernel, windows, tiles, halfway] = [CHANNELS, GROUP, GROUP, 1].map(AlignedVec::zeroed);
        Winograd { kernel, windows, tiles, halfway }
    }

    /// With their lengths in their types, which spares the checks of bounds.
    #[inline(always)]
    fn parts(&mut self) -> (&mut [Transformed; CHANNELS], &mut Group, &mut Group, &mut Transformed) {
        let sized = "`new` chose the lengths";
        let kernel = self.kernel.first_chunk_mut().expect(sized);
        let windows = self.windows.first_chunk_mut().expect(sized);
        (kernel, windows, self.tiles.first_chunk_mut().expect(sized), &mut self.halfway[0])
    }

    /// Gives `emit` the index and the outputs of every point.
    #[inline(always)]
    pub(super) fn convolve<S: Simd>(
        &mut self,
        simd: S,
        kernel: &Kernel,
        inputs: Images,
        mut emit: impl FnMut(usize, &Channels),
    ) {
        let (weights, windows, products, halfway) = self.parts();
        for (input, weights) in weights.iter_mut().enumerate() {
            transform(simd, &G, |row, column| &kernel[3 * row + column][input], halfway, weights);
        }

        let mut outputs = [[Channels::zeroed(); TILE]; TILE];
        for group in inputs.tiles().chunks(GROUP) {
            for (&tile, window) in group.iter().zip(&mut *windows) {
                inputs.transform(simd, &B_TRANSPOSED, tile, halfway, window);
            }
            for entry in 0..WINDOW * WINDOW {
                inputs.prefetch_after(group, entry);
                multiply::<S, GROUP, CHANNELS>(
                    simd,
                    |tile, input| windows[tile].as_flattened()[entry][input],
                    |input| weights[input].as_flattened()[entry],
                    |tile, product| products[tile].as_flattened_mut()[entry] = product,
                );
            }
            for (tile, product) in group.iter().zip(&*products) {
                transform(simd, &A_TRANSPOSED, |row, column| &product[row][column], halfway, &mut outputs);
                for (row, outputs) in (tile.row..inputs.lines).zip(&outputs) {
                    for (column, output) in (tile.column..inputs.lines).zip(outputs) {
                        emit(inputs.index(tile.board, row, column), output);
                    }
                }
            }
        }
    }

    /// Finds the gradients of a layer's kernel and biases from those of its outputs.
    #[inline(always)]
    pub(super) fn gradients<S: Simd>(
        &mut self,
        simd: S,
        inputs: Images,
        output_gradients: Images,
        kernel_gradient: &mut Kernel,
        bias_gradient: &mut Channels,
    ) {
        let (sums, windows, tiles, halfway) = self.parts();
        sums.fill(Transformed::zeroed());
        *bias_gradient = Channels::zeroed();

        for group in inputs.tiles().chunks(GROUP) {
            tiles[group.len()..].fill(Transformed::zeroed());
            for (place, &tile) in group.iter().enumerate() {
                inputs.transform(simd, &B_TRANSPOSED, tile, halfway, &mut windows[place]);
                output_gradients.transform(simd, &A, tile, halfway, &mut tiles[place]);
                // The second row of `A` is all ones, so this entry is the tile's sum.
                accumulate(simd, bias_gradient, 1.0, tiles[place][1][1]);
            }
            for entry in 0..WINDOW * WINDOW {
                inputs.prefetch_after(group, entry);
                output_gradients.prefetch_after(group, entry);
                multiply::<S, CHANNELS, GROUP>(
                    simd,
                    |input, tile| windows[tile].as_flattened()[entry][input],
                    |tile| tiles[tile].as_flattened()[entry],
                    #[inline(always)]
                    |input, product| {
                        accumulate(simd, &mut sums[input].as_flattened_mut()[entry], 1.0, product)
                    },
                );
            }
        }

        let mut taps = [[Channels::zeroed(); 3]; 3];
        for (input, sums) in sums.iter().enumerate() {
            transform(simd, &G_TRANSPOSED, |row, column| &sums[row][column], halfway, &mut taps);
            for (gradient, &tap) in kernel_gradient.iter_mut().zip(taps.as_flattened()) {
                gradient[input] = tap;
            }
        }
    }
}

/// The kernel that carries gradients from the outputs of `kernel` back to its inputs.
pub(super) fn reversed(kernel: &Kernel) -> Kernel {
    let mut reversed = Kernel::zeroed();
    for (reversed, tap) in reversed.iter_mut().zip(kernel.iter().rev()) {
        for (input, weights) in tap.iter().enumerate() {
            for (output, &weight) in weights.iter().enumerate() {
                reversed[output][input] = weight;
            }
        }
    }
    reversed
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use outflank_compute::{InstructionSet, compiled_for, with_simd};
    use outflank_rules::game::rng::Rng;

    use super::*;

    fn random(rng: &mut Rng) -> Channels {
        from_fn(|_| rng.unit() as f32 - 0.5)
    }

    fn convolved(set: InstructionSet, kernel: &Kernel, inputs: Images) -> Vec<Channels> {
        let mut outputs = vec![[f32::NAN; CHANNELS]; inputs.points.len()];
        let store = |point: usize, sums: &Channels| outputs[point] = *sums;
        with_simd!(set, |simd| compiled_for!(simd, Winograd::new().convolve(simd, kernel, inputs, store)));
        outputs
    }

    fn plain_sum(kernel: &Kernel, inputs: Images, point: usize, output: usize) -> f32 {
        let lines = inputs.lines;
        let mut sum = 0.0;
        for (tap, weights) in kernel.iter().enumerate() {
            let row = (point / lines % lines + tap / 3).wrapping_sub(1);
            let column = (point % lines + tap % 3).wrapping_sub(1);
            if row < lines && column < lines {
                let tapped = inputs.points[inputs.index(point / lines.pow(2), row, column)];
                sum +=
                    tapped.iter().zip(weights).map(|(input, weights)| input * weights[output]).sum::<f32>();
            }
        }
        sum
    }

    fn dot(a: &[Channels], b: &[Channels]) -> f64 {
        a.as_flattened().iter().zip(b.as_flattened()).map(|(a, b)| f64::from(a * b)).sum()
    }

    #[test]
    fn it_gives_the_plain_sums_and_the_same_bits_on_every_instruction_set() {
        let mut rng = Rng::new(1);
        let kernel: Kernel = from_fn(|_| from_fn(|_| random(&mut rng)));
        for lines in [9, 13, 19] {
            let points: Vec<Channels> = (0..2 * lines * lines).map(|_| random(&mut rng)).collect();
            let inputs = Images { lines, points: &points };
            let outputs = convolved(InstructionSet::Portable, &kernel, inputs);
            for (point, outputs) in outputs.iter().enumerate() {
                let channel = point % CHANNELS;
                assert!((outputs[channel] - plain_sum(&kernel, inputs, point, channel)).abs() < 1e-3);
            }
            for set in InstructionSet::available() {
                assert_eq!(convolved(set, &kernel, inputs), outputs, "{set:?}");
            }
        }
    }

    /// A convolution is linear in its inputs and in its kernel. So a weighted sum of its outputs equals the dot
    /// product of either with its own gradient.
    #[test]
    fn the_gradients_are_those_of_the_convolution() {
        let mut rng = Rng::new(2);
        let kernel: Kernel = from_fn(|_| from_fn(|_| random(&mut rng)));
        let [points, weights]: [Vec<Channels>; 2] = from_fn(|_| (0..338).map(|_| random(&mut rng)).collect());
        let inputs = Images { lines: 13, points: &points };
        let output_gradients = Images { lines: 13, points: &weights };
        let set = InstructionSet::best();
        let weighted_sum = dot(&convolved(set, &kernel, inputs), &weights);

        let input_gradients = convolved(set, &reversed(&kernel), output_gradients);
        assert!((dot(&input_gradients, &points) - weighted_sum).abs() < 0.01);

        let mut kernel_gradient = Kernel::zeroed();
        let mut bias_gradient = Channels::zeroed();
        let portable = outflank_compute::Portable;
        Winograd::new().gradients(
            portable,
            inputs,
            output_gradients,
            &mut kernel_gradient,
            &mut bias_gradient,
        );
        assert!((dot(kernel_gradient.as_flattened(), kernel.as_flattened()) - weighted_sum).abs() < 0.01);
        assert!((bias_gradient[3] - weights.iter().map(|point| point[3]).sum::<f32>()).abs() < 1e-3);
    }
}
