//! ARM's NEON, where a vector is four registers.

#![allow(unsafe_code)]

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use bytemuck::{Pod, must_cast};

use crate::Simd;
use crate::layers::WordRow;

/// Proof that the processor has NEON and, if `DOT` is true, its dot-product instructions.
#[derive(Clone, Copy, Debug)]
pub struct Neon<const DOT: bool>(());

type Vector = [int16x8_t; 4];

impl<const DOT: bool> Neon<DOT> {
    pub(super) fn detect() -> Option<Self> {
        let present =
            is_aarch64_feature_detected!("neon") && (!DOT || is_aarch64_feature_detected!("dotprod"));
        present.then_some(Neon(()))
    }
}

/// Reads two vectors as registers of type `T`, and combines them register by register.
#[inline(always)]
fn each_register<T: Pod, R: Pod>(a: Vector, b: Vector, combine: impl Fn(T, T) -> R) -> Vector {
    let (a, b): ([T; 4], [T; 4]) = (must_cast(a), must_cast(b));
    must_cast([combine(a[0], b[0]), combine(a[1], b[1]), combine(a[2], b[2]), combine(a[3], b[3])])
}

/// Makes one register of each two that follow each other in `low` and then in `high`.
#[inline(always)]
fn each_pair<T: Pod, R: Pod>(low: Vector, high: Vector, narrow: impl Fn(T, T) -> R) -> Vector {
    each_register([low[0], low[2], high[0], high[2]], [low[1], low[3], high[1], high[3]], narrow)
}

/// Adds each four products of bytes to a lane of `sums`. The intrinsic for this is not stable yet.
#[inline]
#[target_feature(enable = "neon,dotprod")]
fn sdot(mut sums: int32x4_t, a: int8x16_t, b: int8x16_t) -> int32x4_t {
    // SAFETY: the function is compiled for the instruction, which touches only these registers.
    unsafe {
        asm!(
            "sdot {sums:v}.4s, {a:v}.16b, {b:v}.16b",
            sums = inout(vreg) sums,
            a = in(vreg) a,
            b = in(vreg) b,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

impl<const DOT: bool> Simd for Neon<DOT> {
    type Vector = Vector;

    const REGISTERS: usize = 8;

    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "neon,dotprod")]
        fn run<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: with `DOT`, `self` exists only once `detect` has found these features.
        if DOT { unsafe { run(work) } } else { work() }
    }

    #[inline(always)]
    fn splat_i16(self, value: i16) -> Vector {
        // SAFETY: `self` proves that the processor has NEON.
        [unsafe { vdupq_n_s16(value) }; 4]
    }

    #[inline(always)]
    fn splat_i32(self, value: i32) -> Vector {
        // SAFETY: `self` proves that the processor has NEON.
        must_cast([unsafe { vdupq_n_s32(value) }; 4])
    }

    #[inline(always)]
    fn widen_i8(self, lanes: &[i8; 32]) -> Vector {
        let [low, high]: [int8x16_t; 2] = must_cast(*lanes);
        // SAFETY: `self` proves that the processor has NEON.
        unsafe {
            [vmovl_s8(vget_low_s8(low)), vmovl_high_s8(low), vmovl_s8(vget_low_s8(high)), vmovl_high_s8(high)]
        }
    }

    #[inline(always)]
    fn saturating_add_i8(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has NEON.
        each_register(a, b, |a, b| unsafe { vqaddq_s8(a, b) })
    }

    #[inline(always)]
    fn mul_i16(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has NEON.
        each_register(a, b, |a, b| unsafe { vmulq_s16(a, b) })
    }

    #[inline(always)]
    fn add_i16(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has NEON.
        each_register(a, b, |a, b| unsafe { vaddq_s16(a, b) })
    }

    #[inline(always)]
    fn sub_i16(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has NEON.
        each_register(a, b, |a, b| unsafe { vsubq_s16(a, b) })
    }

    #[inline(always)]
    fn add_i32(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has NEON.
        each_register(a, b, |a, b| unsafe { vaddq_s32(a, b) })
    }

    #[inline(always)]
    fn min_i16(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has NEON.
        each_register(a, b, |a, b| unsafe { vminq_s16(a, b) })
    }

    #[inline(always)]
    fn max_i16(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has NEON.
        each_register(a, b, |a, b| unsafe { vmaxq_s16(a, b) })
    }

    #[inline(always)]
    fn shift_right_i16(self, vector: Vector, bits: u32) -> Vector {
        // SAFETY: `self` proves that the processor has NEON. A negative count shifts right.
        each_register(vector, self.splat_i16(-(bits as i16)), |lanes, count| unsafe {
            vshlq_s16(lanes, count)
        })
    }

    #[inline(always)]
    fn shift_right_i32(self, vector: Vector, bits: u32) -> Vector {
        // SAFETY: `self` proves that the processor has NEON. A negative count shifts right.
        each_register(vector, self.splat_i32(-(bits as i32)), |lanes, count| unsafe {
            vshlq_s32(lanes, count)
        })
    }

    #[inline(always)]
    fn pack_i32_to_i16(self, low: Vector, high: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has NEON.
        each_pair(low, high, |first, second| unsafe { vqmovn_high_s32(vqmovn_s32(first), second) })
    }

    #[inline(always)]
    fn pack_i16_to_u8(self, low: Vector, high: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has NEON.
        each_pair(low, high, |first, second| unsafe { vqmovun_high_s16(vqmovun_s16(first), second) })
    }

    #[inline(always)]
    fn dot_pairs(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has NEON.
        each_register(a, b, |a, b| unsafe {
            vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b))
        })
    }

    /// Each product has a sum of its own until the end, so that one instruction both multiplies and adds.
    #[inline(always)]
    fn sum_dot_pairs(self, pairs: &[[i16; 2]], rows: &[WordRow]) -> [Vector; 2] {
        let mut sums: [[int32x4_t; 2]; 8] = must_cast([self.zero(); 4]);
        for (&pair, &row) in pairs.iter().zip(rows) {
            let [inputs, ..] = self.splat_i32(must_cast(pair));
            for ([low, high], weights) in sums.iter_mut().zip(must_cast::<_, [int16x8_t; 8]>(row)) {
                // SAFETY: `self` proves that the processor has NEON.
                unsafe {
                    *low = vmlal_s16(*low, vget_low_s16(inputs), vget_low_s16(weights));
                    *high = vmlal_high_s16(*high, inputs, weights);
                }
            }
        }
        // SAFETY: `self` proves that the processor has NEON.
        must_cast(sums.map(|[low, high]| unsafe { vpaddq_s32(low, high) }))
    }

    #[inline(always)]
    fn add_dot_fours(self, sums: Vector, inputs: Vector, weights: Vector) -> Vector {
        // The inputs are below 128, so they read the same as signed bytes, and two products fit in 16 bits.
        let (inputs, weights): ([int8x16_t; 4], [int8x16_t; 4]) = (must_cast(inputs), must_cast(weights));
        let mut sums: [int32x4_t; 4] = must_cast(sums);
        for register in 0..4 {
            let (sum, a, b) = (sums[register], inputs[register], weights[register]);
            // SAFETY: `self` proves that the processor has NEON, and with `DOT` the dot product too.
            sums[register] = unsafe {
                if DOT {
                    sdot(sum, a, b)
                } else {
                    vpadalq_s16(
                        sum,
                        vpaddq_s16(vmull_s8(vget_low_s8(a), vget_low_s8(b)), vmull_high_s8(a, b)),
                    )
                }
            };
        }
        must_cast(sums)
    }

    #[inline(always)]
    fn sum_i32(self, vector: Vector) -> i32 {
        let [a, b, c, d]: [int32x4_t; 4] = must_cast(vector);
        // SAFETY: `self` proves that the processor has NEON.
        unsafe { vaddvq_s32(vaddq_s32(vaddq_s32(a, b), vaddq_s32(c, d))) }
    }

    #[inline(always)]
    fn add_scaled_f32(self, sums: Vector, factor: f32, vector: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has NEON.
        each_register(sums, vector, |sum, lanes| unsafe { vfmaq_n_f32(sum, lanes, factor) })
    }
}
