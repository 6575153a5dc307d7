//! The layers that the engines' networks are made of, written once for every instruction set.
//!
//! A dense layer broadcasts a few inputs at a time, and multiplies them by a row that holds their
//! weights for all outputs. Each output thus stays in its own lane, and needs no horizontal sum.

use std::hint::black_box;

use bytemuck::{cast_slice, must_cast};

use crate::Simd;

/// The outputs of a dense integer layer: two vectors of `i32`.
pub const DENSE_OUTPUTS: usize = 32;

/// Four inputs' weights, for each output.
pub type ByteRow = [[i8; 4]; DENSE_OUTPUTS];
/// Two inputs' weights, for each output.
pub type WordRow = [[i16; 2]; DENSE_OUTPUTS];

/// The clipped ReLU: each sum, shifted right by `shift` bits and clamped to `0..=127`.
#[inline(always)]
pub fn clipped_relu<S: Simd, const N: usize>(simd: S, sums: &[i16; N], shift: u32) -> [u8; N] {
    const { assert!(N.is_multiple_of(64)) };
    let ceiling = simd.splat_i16(i8::MAX.into());
    let vector_pairs = sums.as_chunks::<32>().0.as_chunks::<2>().0;

    let mut outputs = [0; N];
    for (output, [low, high]) in outputs.as_chunks_mut::<64>().0.iter_mut().zip(vector_pairs) {
        let low = simd.min_i16(simd.shift_right_i16(simd.load(low), shift), ceiling);
        let high = simd.min_i16(simd.shift_right_i16(simd.load(high), shift), ceiling);
        // Packing saturates, which clamps the negative lanes to zero.
        simd.store(output, simd.pack_i16_to_u8(low, high));
    }
    outputs
}

/// A dense layer on 8-bit inputs, which must be below 128. There is a row for each four inputs.
#[inline(always)]
pub fn dense_bytes<S: Simd, const N: usize, const ROWS: usize>(
    simd: S,
    inputs: &[u8; N],
    rows: &[ByteRow; ROWS],
    biases: &[i32; DENSE_OUTPUTS],
) -> [i32; DENSE_OUTPUTS] {
    const { assert!(N == 4 * ROWS && ROWS.is_multiple_of(4)) };
    // `black_box` keeps the inputs in memory, from where a broadcast needs no shuffle.
    let fours = black_box(inputs).as_chunks::<4>().0;

    // Where there are registers to spare, four separate sums hide the multiplier's latency.
    let chains = if S::REGISTERS >= 16 { 4 } else { 1 };
    let mut sums = [[simd.zero(); 2]; 4];
    for (fours, rows) in fours.as_chunks::<4>().0.iter().zip(rows.as_chunks::<4>().0) {
        for step in 0..4 {
            let inputs = simd.splat_i32(i32::from_ne_bytes(fours[step]));
            let weights: [S::Vector; 2] = must_cast(rows[step]);
            let [low, high] = &mut sums[step % chains];
            *low = simd.add_dot_fours(*low, inputs, weights[0]);
            *high = simd.add_dot_fours(*high, inputs, weights[1]);
        }
    }

    let [mut low, mut high]: [S::Vector; 2] = must_cast(*biases);
    for chain in &sums[..chains] {
        low = simd.add_i32(low, chain[0]);
        high = simd.add_i32(high, chain[1]);
    }
    must_cast([low, high])
}

/// A dense layer on 16-bit inputs, with no biases. There is a row for each two inputs.
#[inline(always)]
pub fn dense_words<S: Simd>(simd: S, inputs: &[i16], rows: &[WordRow]) -> [i32; DENSE_OUTPUTS] {
    debug_assert_eq!(inputs.len(), 2 * rows.len());
    must_cast(simd.sum_dot_pairs(cast_slice(inputs), rows))
}

/// Adds `factor` times `row` to `sums`.
#[inline(always)]
pub fn add_scaled<const N: usize>(sums: &mut [f32; N], factor: f32, row: &[f32; N]) {
    for (sum, weight) in sums.iter_mut().zip(row) {
        *sum += factor * weight;
    }
}
