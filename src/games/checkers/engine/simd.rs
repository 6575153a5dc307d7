//! The network's forward pass for each instruction set. All of them give the same integer.

#![allow(unsafe_code)]

use super::network::{Change, FEATURE_ONE, Head, INPUT_SHIFT, Row, each_input};

/// Applies a change to the feature sums, and gives the network's output for them.
pub(super) type Forward = fn(&mut Row, &Change, &Head) -> i32;

/// The passes that this processor can run, fastest first.
pub(super) fn available() -> impl Iterator<Item = Forward> {
    #[cfg(target_arch = "x86_64")]
    let special = x86::available();
    #[cfg(not(target_arch = "x86_64"))]
    let special = std::iter::empty();
    special.chain([portable as Forward])
}

pub(super) fn fastest() -> Forward {
    available().next().unwrap_or(portable)
}

pub(super) fn portable(Row(sums): &mut Row, change: &Change, head: &Head) -> i32 {
    for input in each_input(change.added) {
        sums.iter_mut().zip(&change.weights[input].0).for_each(|(sum, by)| *sum = sum.wrapping_add(*by));
    }
    for input in each_input(change.removed) {
        sums.iter_mut().zip(&change.weights[input].0).for_each(|(sum, by)| *sum = sum.wrapping_sub(*by));
    }
    let features = sums.map(|sum| (sum >> INPUT_SHIFT).clamp(0, FEATURE_ONE as i16));
    let mut hidden = head.hidden_biases;
    for (four, weights) in features.as_chunks::<4>().0.iter().zip(&head.hidden_weights) {
        if *four != [0; 4] {
            for (unit, weights) in hidden.iter_mut().zip(weights) {
                *unit += (0..4).map(|n| i32::from(four[n] * i16::from(weights[n]))).sum::<i32>();
            }
        }
    }
    head.output(hidden)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::array::from_fn;

    use super::super::network::{FEATURES, HIDDEN};
    use super::{Change, Forward, Head, INPUT_SHIFT, Row, each_input};

    pub(super) fn available() -> impl Iterator<Item = Forward> {
        let has_avx512 = is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni");
        // SAFETY: it is handed out only where the processor has these features.
        let with_avx512: Forward = |sums, change, head| unsafe { avx512(sums, change, head) };
        // SAFETY: likewise.
        let with_avx2: Forward = |sums, change, head| unsafe { avx2(sums, change, head) };
        has_avx512
            .then_some(with_avx512)
            .into_iter()
            .chain(is_x86_feature_detected!("avx2").then_some(with_avx2))
    }

    /// Integers, vectors of them and arrays of either: no padding, and any bits are a value.
    trait Plain: Copy {}
    impl Plain for i8 {}
    impl Plain for i16 {}
    impl Plain for i32 {}
    impl Plain for __m256i {}
    impl Plain for __m512i {}
    impl<T: Plain, const N: usize> Plain for [T; N] {}

    /// The same bytes as another type.
    #[inline(always)]
    fn cast<A: Plain, B: Plain>(value: &A) -> B {
        const { assert!(size_of::<A>() == size_of::<B>()) };
        // SAFETY: the sizes are equal, and both types are `Plain`.
        unsafe { std::mem::transmute_copy(value) }
    }

    #[target_feature(enable = "avx512bw,avx512vnni")]
    fn avx512(Row(stored): &mut Row, change: &Change, head: &Head) -> i32 {
        let mut sums: [__m512i; 8] = cast(stored);
        for input in each_input(change.added) {
            let row: [__m512i; 8] = cast(&change.weights[input].0);
            sums = from_fn(|n| _mm512_add_epi16(sums[n], row[n]));
        }
        for input in each_input(change.removed) {
            let row: [__m512i; 8] = cast(&change.weights[input].0);
            sums = from_fn(|n| _mm512_sub_epi16(sums[n], row[n]));
        }
        *stored = cast(&sums);

        let features: [__m512i; 4] = from_fn(|n| {
            let [low, high] = [0, 1].map(|half| _mm512_srai_epi16::<INPUT_SHIFT>(sums[2 * n + half]));
            let clipped = _mm512_max_epi8(_mm512_packs_epi16(low, high), _mm512_setzero_si512());
            _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), clipped)
        });
        // Kept in memory, from where a broadcast costs no shuffle.
        let fours: [[i32; 4]; FEATURES / 16] = std::hint::black_box(cast(&features));

        // Four separate totals hide the latency of the multiplications.
        let mut totals = [[_mm512_setzero_si512(); 2]; 4];
        totals[0] = cast(&head.hidden_biases);
        for (fours, weights) in fours.iter().zip(head.hidden_weights.as_chunks::<4>().0) {
            for lane in 0..4 {
                let (four, weights): (_, [__m512i; 2]) =
                    (_mm512_set1_epi32(fours[lane]), cast(&weights[lane]));
                totals[lane] = from_fn(|n| _mm512_dpbusd_epi32(totals[lane][n], four, weights[n]));
            }
        }
        let pair = |lane: usize, n: usize| _mm512_add_epi32(totals[lane][n], totals[lane + 1][n]);
        let hidden: [__m512i; 2] = from_fn(|n| _mm512_add_epi32(pair(0, n), pair(2, n)));
        head.output(cast(&hidden))
    }

    #[target_feature(enable = "avx2")]
    fn avx2(Row(stored): &mut Row, change: &Change, head: &Head) -> i32 {
        const HALF: usize = FEATURES / 2;
        let mut hidden: [__m256i; HIDDEN / 8] = cast(&head.hidden_biases);
        // Half of the sums fit in the registers.
        for (half, stored) in stored.as_chunks_mut::<HALF>().0.iter_mut().enumerate() {
            let row =
                |input: usize| -> [__m256i; 8] { cast(&change.weights[input].0.as_chunks::<HALF>().0[half]) };
            let mut sums: [__m256i; 8] = cast(stored);
            for row in each_input(change.added).map(row) {
                sums = from_fn(|n| _mm256_add_epi16(sums[n], row[n]));
            }
            for row in each_input(change.removed).map(row) {
                sums = from_fn(|n| _mm256_sub_epi16(sums[n], row[n]));
            }
            *stored = cast(&sums);

            let features: [__m256i; 4] = from_fn(|n| {
                let [low, high] =
                    [0, 1].map(|k| _mm256_srai_epi16::<{ INPUT_SHIFT as i32 }>(sums[2 * n + k]));
                let clipped = _mm256_max_epi8(_mm256_packs_epi16(low, high), _mm256_setzero_si256());
                _mm256_permute4x64_epi64::<0b11_01_10_00>(clipped)
            });
            let fours: [i32; HALF / 4] = std::hint::black_box(cast(&features));
            for (&four, weights) in fours.iter().zip(&head.hidden_weights[half * HALF / 4..]) {
                let weights: [__m256i; HIDDEN / 8] = cast(weights);
                // Features are below 128, so a pair of products cannot saturate.
                let pairs = |n: usize| _mm256_maddubs_epi16(_mm256_set1_epi32(four), weights[n]);
                hidden = from_fn(|n| {
                    _mm256_add_epi32(hidden[n], _mm256_madd_epi16(pairs(n), _mm256_set1_epi16(1)))
                });
            }
        }
        head.output(cast(&hidden))
    }
}
