//! Move generation with NEON, whose registers have two 64-bit lanes.

#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::must_cast;
use outflank_compute::Neon;
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::bits::geometry::{INNER_COLUMNS, RAYS, STEPS};
use outflank_rules::reversi::square::Square;

use super::kernel::Kernel;

#[inline(always)]
fn union_of(lanes: uint64x2_t) -> u64 {
    let [first, second]: [u64; 2] = must_cast(lanes);
    first | second
}

/// The squares just beyond each run of `flippable` discs that begins beside one of `own`. A negative shift goes
/// right, so one lane looks up the axis and the other down it.
#[inline(always)]
fn beyond_runs<const DOT: bool>(_: Neon<DOT>, own: u64, flippable: u64, step: u64) -> uint64x2_t {
    let [step, double_step] = [step as i64, 2 * step as i64].map(|distance| must_cast([distance, -distance]));
    // SAFETY: the token proves that the processor has NEON.
    unsafe {
        // The runs grow twice by one square, and then twice by two.
        let flippable = vdupq_n_u64(flippable);
        let mut runs = vandq_u64(flippable, vshlq_u64(vdupq_n_u64(own), step));
        runs = vorrq_u64(runs, vandq_u64(flippable, vshlq_u64(runs, step)));
        let pairs = vandq_u64(flippable, vshlq_u64(flippable, step));
        for _ in 0..2 {
            runs = vorrq_u64(runs, vandq_u64(pairs, vshlq_u64(runs, double_step)));
        }
        vshlq_u64(runs, step)
    }
}

/// The discs that a move flips along four `rays` that lead to higher squares.
#[inline(always)]
fn flips_upward<const DOT: bool>(_: Neon<DOT>, own: u64, other: u64, rays: [u64; 4]) -> u64 {
    // SAFETY: the token proves that the processor has NEON.
    unsafe {
        let (own, other, one) = (vdupq_n_u64(own), vdupq_n_u64(other), vdupq_n_u64(1));
        let mut flips = vdupq_n_u64(0);
        for rays in must_cast::<_, [uint64x2_t; 2]>(rays) {
            // The lowest square that is not the other side's ends the run, which counts if that is the mover's.
            let stops = vbicq_u64(rays, other);
            let end = vbicq_u64(vandq_u64(stops, own), vsubq_u64(stops, one));
            flips = vorrq_u64(flips, vandq_u64(vqsubq_u64(end, one), rays));
        }
        union_of(flips)
    }
}

impl<const DOT: bool> Kernel for Neon<DOT> {
    #[inline(always)]
    fn moves(self, discs: Discs) -> u64 {
        let Discs { own, other } = discs;
        let inner = other & INNER_COLUMNS;
        let [across, down, diagonal, other_diagonal] = STEPS;
        // SAFETY: `self` proves that the processor has NEON.
        let beyond = unsafe {
            let straight =
                vorrq_u64(beyond_runs(self, own, inner, across), beyond_runs(self, own, other, down));
            let slanting = vorrq_u64(
                beyond_runs(self, own, inner, diagonal),
                beyond_runs(self, own, inner, other_diagonal),
            );
            vorrq_u64(straight, slanting)
        };
        union_of(beyond) & discs.empty()
    }

    /// Reversing the bits takes one instruction, and turns the board half round, so that the rays that led down
    /// lead up.
    #[inline(always)]
    fn flips(self, Discs { own, other }: Discs, square: Square) -> u64 {
        let upward = flips_upward(self, own, other, RAYS[square.index()].up);
        let turned =
            flips_upward(self, own.reverse_bits(), other.reverse_bits(), RAYS[63 - square.index()].up);
        upward | turned.reverse_bits()
    }
}
