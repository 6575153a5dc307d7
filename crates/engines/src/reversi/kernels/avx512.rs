//! Move generation with AVX-512: rotations, masks and leading-zero counts in every lane.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use outflank_compute::Avx512;
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::bits::geometry::{INNER_COLUMNS, RAYS};
use outflank_rules::reversi::square::Square;

use super::avx2::{lanes, union_of};
use super::kernel::Kernel;

impl Kernel for Avx512 {
    const HAS_EIGHT_LANES: bool = true;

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

            // Runs of flippable discs grow from the mover's: twice by one square, then twice by two.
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
            let (up, down) = (lanes(rays.up), lanes(rays.down));
            let ones = lanes([!0; 4]);

            // On each ray, take the squares as far as the nearest that is not the other side's.
            let stops = _mm256_andnot_si256(other, up);
            let reach_up = _mm256_and_si256(_mm256_xor_si256(stops, _mm256_add_epi64(stops, ones)), up);
            let stops = _mm256_andnot_si256(other, down);
            let nearest = _mm256_srlv_epi64(lanes([1 << 63; 4]), _mm256_lzcnt_epi64(stops));

            // They flip where that square is the mover's.
            let upward = _mm256_maskz_and_epi64(_mm256_test_epi64_mask(reach_up, own), reach_up, other);
            let above_end = _mm256_sub_epi64(_mm256_setzero_si256(), _mm256_and_si256(nearest, own));
            let downward = _mm256_and_si256(above_end, _mm256_and_si256(down, other));
            union_of(self.avx2(), _mm256_or_si256(upward, downward))
        }
    }
}
