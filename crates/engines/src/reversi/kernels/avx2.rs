//! Move generation with AVX2: a 64-bit lane for each of the four axes.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::must_cast;
use outflank_compute::Avx2;
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::bits::geometry::{INNER_COLUMNS, RAYS, STEPS};
use outflank_rules::reversi::square::Square;

use super::kernel::Kernel;

/// The union of the four lanes.
#[inline(always)]
pub(super) fn union_of(_: Avx2, lanes: __m256i) -> u64 {
    // SAFETY: the token proves that the processor has AVX2.
    unsafe {
        let halves = _mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
        _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
    }
}

#[inline(always)]
pub(super) fn lanes(values: [u64; 4]) -> __m256i {
    must_cast(values)
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn moves(self, discs: Discs) -> u64 {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let own = _mm256_set1_epi64x(discs.own as i64);
            let step = lanes(STEPS);
            let double_step = _mm256_add_epi64(step, step);
            let inner = lanes([INNER_COLUMNS, !0, INNER_COLUMNS, INNER_COLUMNS]);
            let flippable = _mm256_and_si256(_mm256_set1_epi64x(discs.other as i64), inner);

            // Runs of flippable discs grow from the mover's: twice by one square, then twice by two.
            let mut up = _mm256_and_si256(flippable, _mm256_sllv_epi64(own, step));
            let mut down = _mm256_and_si256(flippable, _mm256_srlv_epi64(own, step));
            up = _mm256_or_si256(up, _mm256_and_si256(flippable, _mm256_sllv_epi64(up, step)));
            down = _mm256_or_si256(down, _mm256_and_si256(flippable, _mm256_srlv_epi64(down, step)));
            let pairs_up = _mm256_and_si256(flippable, _mm256_sllv_epi64(flippable, step));
            let pairs_down = _mm256_srlv_epi64(pairs_up, step);
            for _ in 0..2 {
                up = _mm256_or_si256(up, _mm256_and_si256(pairs_up, _mm256_sllv_epi64(up, double_step)));
                down =
                    _mm256_or_si256(down, _mm256_and_si256(pairs_down, _mm256_srlv_epi64(down, double_step)));
            }
            union_of(self, _mm256_or_si256(_mm256_sllv_epi64(up, step), _mm256_srlv_epi64(down, step)))
                & discs.empty()
        }
    }

    #[inline(always)]
    fn flips(self, discs: Discs, square: Square) -> u64 {
        let rays = &RAYS[square.index()];
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let (own, other) = (_mm256_set1_epi64x(discs.own as i64), _mm256_set1_epi64x(discs.other as i64));
            let (up, down) = (lanes(rays.up), lanes(rays.down));
            let step = lanes(STEPS);
            let zero = _mm256_setzero_si256();

            // Upward, the lowest square that is not the other side's ends the run.
            let stops = _mm256_andnot_si256(other, up);
            let end = _mm256_and_si256(_mm256_and_si256(stops, own), _mm256_sub_epi64(zero, stops));
            let below_end =
                _mm256_andnot_si256(_mm256_cmpeq_epi64(end, zero), _mm256_add_epi64(end, lanes([!0; 4])));
            let upward = _mm256_and_si256(below_end, up);

            // Downward it is the highest, which is found by smearing the stops down the ray.
            let mut cut_off = _mm256_andnot_si256(other, down);
            cut_off = _mm256_or_si256(cut_off, _mm256_srlv_epi64(cut_off, step));
            cut_off = _mm256_or_si256(cut_off, _mm256_srlv_epi64(cut_off, _mm256_slli_epi64(step, 1)));
            cut_off = _mm256_or_si256(cut_off, _mm256_srlv_epi64(cut_off, _mm256_slli_epi64(step, 2)));
            let end = _mm256_andnot_si256(_mm256_srlv_epi64(cut_off, step), _mm256_and_si256(own, down));
            let downward =
                _mm256_andnot_si256(_mm256_cmpeq_epi64(end, zero), _mm256_andnot_si256(cut_off, down));
            union_of(self, _mm256_or_si256(upward, downward))
        }
    }
}
