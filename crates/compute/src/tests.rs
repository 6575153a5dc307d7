//! Tests of the vector kernels.

use std::array::from_fn;
use std::hash::{DefaultHasher, Hash, Hasher};

use bytemuck::{Pod, cast_slice_mut, must_cast};

use super::*;
use crate::layers::{ByteRow, WordRow, clipped_relu, dense_bytes, dense_words};

/// Arbitrary numbers, with many bytes at the extremes, where saturation and wrapping show.
fn arbitrary<T: Pod>(seed: u32) -> T {
    let mut value = [T::zeroed()];
    for (index, byte) in cast_slice_mut::<T, u8>(&mut value).iter_mut().enumerate() {
        let mut hasher = DefaultHasher::new();
        (seed, index).hash(&mut hasher);
        let [choice, random, ..] = hasher.finish().to_le_bytes();
        *byte = [0, 0, 0x7f, 0x80, 0xff, 0xff, random, random][usize::from(choice % 8)];
    }
    value[0]
}

#[inline(always)]
fn every_operation<S: Simd>(simd: S, seed: u32) -> [(&'static str, [u8; 64]); 18] {
    let [a, b, c]: [S::Vector; 3] = arbitrary(seed);
    let below_128 = simd.load(&arbitrary::<[u8; 64]>(!seed).map(|byte| byte % 128));
    let results = [
        ("zero", simd.zero()),
        ("splat_i16", simd.splat_i16(arbitrary(seed))),
        ("splat_i32", simd.splat_i32(arbitrary(seed))),
        ("widen_i8", simd.widen_i8(&arbitrary(seed))),
        ("saturating_add_i8", simd.saturating_add_i8(a, b)),
        ("mul_i16", simd.mul_i16(a, b)),
        ("add_i16", simd.add_i16(a, b)),
        ("sub_i16", simd.sub_i16(a, b)),
        ("add_i32", simd.add_i32(a, b)),
        ("min_i16", simd.min_i16(a, b)),
        ("max_i16", simd.max_i16(a, b)),
        ("shift_right_i16", simd.shift_right_i16(a, seed % 16)),
        ("shift_right_i32", simd.shift_right_i32(a, seed % 32)),
        ("pack_i32_to_i16", simd.pack_i32_to_i16(a, b)),
        ("pack_i16_to_u8", simd.pack_i16_to_u8(a, b)),
        ("dot_pairs", simd.dot_pairs(a, b)),
        ("add_dot_fours", simd.add_dot_fours(c, below_128, b)),
        ("sum_i32", simd.splat_i32(simd.sum_i32(a))),
    ];
    results.map(|(name, vector)| (name, must_cast(vector)))
}

#[test]
fn every_instruction_set_gives_the_portable_numbers() {
    for set in InstructionSet::all_paths() {
        for seed in 0..500 {
            let results = with_simd!(set, |simd| compiled_for!(simd, every_operation(simd, seed)));
            for (result, expected) in results.into_iter().zip(every_operation(Portable, seed)) {
                assert_eq!(result, expected, "{set:?}, seed {seed}");
            }
        }
    }
}

#[test]
fn the_layers_match_their_definitions() {
    for seed in 0..20 {
        let sums: [i16; 128] = arbitrary(seed);
        let biases = arbitrary::<[i16; 32]>(seed + 100).map(i32::from);
        let byte_rows: [ByteRow; 32] = arbitrary(seed + 200);
        let word_rows: [WordRow; 64] = arbitrary(seed + 300);

        let clipped = sums.map(|sum| (sum >> 3).clamp(0, 127) as u8);
        let from_bytes: [i32; 32] = from_fn(|unit| {
            let term =
                |input: usize| i32::from(clipped[input]) * i32::from(byte_rows[input / 4][unit][input % 4]);
            biases[unit] + (0..128).map(term).sum::<i32>()
        });
        let from_words: [i32; 32] = from_fn(|unit| {
            let term =
                |input: usize| i32::from(sums[input]) * i32::from(word_rows[input / 2][unit][input % 2]);
            (0..128).map(term).fold(0, i32::wrapping_add)
        });

        for set in InstructionSet::all_paths() {
            with_simd!(set, |simd| {
                assert_eq!(clipped_relu(simd, &sums, 3), clipped, "{set:?}");
                assert_eq!(dense_bytes(simd, &clipped, &byte_rows, &biases), from_bytes, "{set:?}");
                assert_eq!(dense_words(simd, &sums, &word_rows), from_words, "{set:?}");
            });
        }
    }
}

#[test]
fn the_best_set_is_the_first_and_the_portable_one_the_last() {
    let names: Vec<&str> = InstructionSet::available().into_iter().map(InstructionSet::name).collect();
    assert!(["avx512", "avx2", "portable"].ends_with(&names));
    assert_eq!(InstructionSet::best().name(), names[0]);
}

#[test]
fn an_aligned_vector_begins_on_a_cache_line_and_keeps_its_rows() {
    for length in [0, 1, 11, 1 << 20] {
        let rows = AlignedVec::from_fn(length, |index| [index as i16; 3]).clone();
        assert_eq!((rows.len(), rows.as_ptr().addr() % 64), (length, 0));
        assert!(rows.iter().enumerate().all(|(index, row)| *row == [index as i16; 3]));
    }
}
