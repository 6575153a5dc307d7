//! Products of matrices that have a column for each channel.

use bytemuck::{Zeroable, must_cast};
use outflank_compute::convolution::{CHANNELS, VECTORS};
use outflank_compute::{Simd, prefetch};

/// A row of such a matrix.
pub(super) type Channels = [f32; CHANNELS];

/// `Channels`, held in registers.
pub(super) type Vectors<S> = [<S as Simd>::Vector; VECTORS];

/// `sums + factor * row`.
#[inline(always)]
pub(super) fn add_scaled<S: Simd>(simd: S, mut sums: Vectors<S>, factor: f32, row: Vectors<S>) -> Vectors<S> {
    for vector in 0..VECTORS {
        sums[vector] = simd.add_scaled_f32(sums[vector], factor, row[vector]);
    }
    sums
}

/// Adds `factor * row` to `sums`.
#[inline(always)]
pub(super) fn accumulate<S: Simd>(simd: S, sums: &mut Channels, factor: f32, row: Channels) {
    *sums = must_cast(add_scaled(simd, must_cast(*sums), factor, must_cast(row)));
}

/// It sums in lanes, since the compiler may not reorder one running sum into vectors.
#[inline(always)]
pub(super) fn dot(a: &Channels, b: &Channels) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))
}

/// Starts to fetch the cache lines of a row, if there is such a row.
#[inline(always)]
pub(super) fn prefetch_row(rows: &[Channels], index: usize) {
    if let Some(row) = rows.get(index) {
        row.as_chunks::<16>().0.iter().for_each(prefetch);
    }
}

/// Gives `emit` each row of a product, with its number. `left(row, column)` reads a matrix of `ROWS` rows, a
/// multiple of 8, and `right(row)` one of `DEPTH` rows.
#[inline(always)]
pub(super) fn multiply<S: Simd, const ROWS: usize, const DEPTH: usize>(
    simd: S,
    left: impl Fn(usize, usize) -> f32,
    right: impl Fn(usize) -> Channels,
    emit: impl FnMut(usize, Channels),
) {
    // The sums of a band of rows must stay in registers.
    if S::REGISTERS >= 32 {
        multiply_in_bands::<S, ROWS, DEPTH, 8>(simd, left, right, emit);
    } else {
        multiply_in_bands::<S, ROWS, DEPTH, 2>(simd, left, right, emit);
    }
}

#[inline(always)]
fn multiply_in_bands<S: Simd, const ROWS: usize, const DEPTH: usize, const BAND: usize>(
    simd: S,
    left: impl Fn(usize, usize) -> f32,
    right: impl Fn(usize) -> Channels,
    mut emit: impl FnMut(usize, Channels),
) {
    const { assert!(ROWS.is_multiple_of(BAND)) };
    for band in 0..ROWS / BAND {
        let mut sums = [Vectors::<S>::zeroed(); BAND];
        for inner in 0..DEPTH {
            let right_row = must_cast(right(inner));
            for (row, sums) in sums.iter_mut().enumerate() {
                *sums = add_scaled(simd, *sums, left(band * BAND + row, inner), right_row);
            }
        }
        for (row, &sums) in sums.iter().enumerate() {
            emit(band * BAND + row, must_cast(sums));
        }
    }
}
