//! Move generation with AVX-512: rotations, masks and leading-zero counts in every lane.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::avx2::{Avx2, lanes};
use super::lines::RAYS;
use super::{Discs, INNER_COLUMNS, Kernel};
use crate::games::reversi::square::Square;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    pub(crate) fn detect() -> Option<Avx512> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        Avx2::detect().filter(|_| present).map(Avx512)
    }
}

impl Kernel for Avx512 {
    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn run<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only once `detect` has found these features.
        unsafe { run(work) }
    }

    /// All eight directions at once: a rotation by 64 − n is a shift down by n.
    #[inline(always)]
    fn moves(self, discs: Discs) -> u64 {
        const ACROSS: i64 = INNER_COLUMNS as i64;
        const VERTICAL: i64 = 0x00ff_ffff_ffff_ff00;
        const DIAGONAL: i64 = ACROSS & VERTICAL;
        // SAFETY: `self` proves that the processor has AVX-512 F.
        unsafe {
            let step = _mm512_setr_epi64(1, 8, 9, 7, 63, 56, 55, 57);
            let double_step = _mm512_add_epi64(step, step);
            let inner =
                _mm512_setr_epi64(ACROSS, VERTICAL, DIAGONAL, DIAGONAL, ACROSS, VERTICAL, DIAGONAL, DIAGONAL);
            let flippable = _mm512_and_si512(_mm512_set1_epi64(discs.other as i64), inner);
            let mut run =
                _mm512_and_si512(flippable, _mm512_rolv_epi64(_mm512_set1_epi64(discs.own as i64), step));
            run = _mm512_or_si512(run, _mm512_and_si512(flippable, _mm512_rolv_epi64(run, step)));
            let pairs = _mm512_and_si512(flippable, _mm512_rolv_epi64(flippable, step));
            for _ in 0..2 {
                run = _mm512_or_si512(run, _mm512_and_si512(pairs, _mm512_rolv_epi64(run, double_step)));
            }
            _mm512_reduce_or_epi64(_mm512_rolv_epi64(run, step)) as u64 & discs.empty()
        }
    }

    #[inline(always)]
    fn flips(self, discs: Discs, square: Square) -> u64 {
        let rays = &RAYS[square.index()];
        // SAFETY: `self` proves that the processor has AVX-512 F, CD and VL.
        unsafe {
            let (own, other) = (_mm256_set1_epi64x(discs.own as i64), _mm256_set1_epi64x(discs.other as i64));
            let (up, down, ones) = (lanes(rays.up), lanes(rays.down), lanes([!0; 4]));

            // On each ray, take the squares as far as the nearest that is not the other side's.
            let stops = _mm256_andnot_si256(other, up);
            let reach_up = _mm256_and_si256(_mm256_xor_si256(stops, _mm256_add_epi64(stops, ones)), up);
            let stops = _mm256_andnot_si256(other, down);
            let nearest = _mm256_srlv_epi64(lanes([1 << 63; 4]), _mm256_lzcnt_epi64(stops));

            // They flip where that square is the mover's.
            let upward = _mm256_maskz_and_epi64(_mm256_test_epi64_mask(reach_up, own), reach_up, other);
            let above_end = _mm256_sub_epi64(_mm256_setzero_si256(), _mm256_and_si256(nearest, own));
            let downward = _mm256_and_si256(above_end, _mm256_and_si256(down, other));
            self.0.merge(_mm256_or_si256(upward, downward))
        }
    }
}
