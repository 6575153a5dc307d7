//! AVX-512, where a vector is one register.

#![allow(unsafe_code)]

use std::arch::asm;
use std::arch::x86_64::*;

use bytemuck::must_cast;

use crate::{Avx2, Simd};

/// Proof that the processor has AVX-512 F, BW, CD, DQ and VL, and all that [`Avx2`] proves.
#[derive(Clone, Copy, Debug)]
pub struct Avx512 {
    avx2: Avx2,
    /// VNNI adds one instruction that matters here. A branch on this flag is always predicted, and
    /// saves compiling every search a fourth time.
    has_vnni: bool,
}

impl Avx512 {
    pub(super) fn detect() -> Option<Avx512> {
        let avx2 = Avx2::detect()?;
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        present.then(|| Avx512 { avx2, has_vnni: is_x86_feature_detected!("avx512vnni") })
    }

    #[inline(always)]
    pub fn avx2(self) -> Avx2 {
        self.avx2
    }

    pub(super) fn without_vnni(self) -> Avx512 {
        Avx512 { has_vnni: false, ..self }
    }

    /// The pack instructions interleave their operands by 64 bits. This undoes that.
    #[inline(always)]
    fn in_lane_order(self, packed: __m512i) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed) }
    }
}

/// In assembly, because the intrinsic is not inlined into code that is compiled without VNNI.
///
/// # Safety
///
/// The processor must have AVX-512 F and VNNI.
#[inline]
#[target_feature(enable = "avx512f")]
unsafe fn vpdpbusd(mut sums: __m512i, inputs: __m512i, weights: __m512i) -> __m512i {
    // SAFETY: the caller vouches for the instruction, which touches only these registers.
    unsafe {
        asm!(
            "vpdpbusd {sums}, {inputs}, {weights}",
            sums = inout(zmm_reg) sums,
            inputs = in(zmm_reg) inputs,
            weights = in(zmm_reg) weights,
            // Not `pure`, which would let the compiler run it ahead of the test for VNNI.
            options(nomem, nostack, preserves_flags),
        );
    }
    sums
}

impl Simd for Avx512 {
    type Vector = __m512i;

    const REGISTERS: usize = 32;

    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn run<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only once `detect` has found these features.
        unsafe { run(work) }
    }

    #[inline(always)]
    fn splat_i16(self, value: i16) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_set1_epi16(value) }
    }

    #[inline(always)]
    fn splat_i32(self, value: i32) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_set1_epi32(value) }
    }

    #[inline(always)]
    fn widen_i8(self, lanes: &[i8; 32]) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_cvtepi8_epi16(must_cast(*lanes)) }
    }

    #[inline(always)]
    fn saturating_add_i8(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_adds_epi8(a, b) }
    }

    #[inline(always)]
    fn mul_i16(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_mullo_epi16(a, b) }
    }

    #[inline(always)]
    fn add_i16(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_add_epi16(a, b) }
    }

    #[inline(always)]
    fn sub_i16(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_sub_epi16(a, b) }
    }

    #[inline(always)]
    fn add_i32(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_add_epi32(a, b) }
    }

    #[inline(always)]
    fn min_i16(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_min_epi16(a, b) }
    }

    #[inline(always)]
    fn max_i16(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_max_epi16(a, b) }
    }

    #[inline(always)]
    fn shift_right_i16(self, vector: __m512i, bits: u32) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_sra_epi16(vector, _mm_cvtsi32_si128(bits as i32)) }
    }

    #[inline(always)]
    fn shift_right_i32(self, vector: __m512i, bits: u32) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_sra_epi32(vector, _mm_cvtsi32_si128(bits as i32)) }
    }

    #[inline(always)]
    fn pack_i32_to_i16(self, low: __m512i, high: __m512i) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { self.in_lane_order(_mm512_packs_epi32(low, high)) }
    }

    #[inline(always)]
    fn pack_i16_to_u8(self, low: __m512i, high: __m512i) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { self.in_lane_order(_mm512_packus_epi16(low, high)) }
    }

    #[inline(always)]
    fn dot_pairs(self, a: __m512i, b: __m512i) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_madd_epi16(a, b) }
    }

    #[inline(always)]
    fn add_dot_fours(self, sums: __m512i, inputs: __m512i, weights: __m512i) -> __m512i {
        if self.has_vnni {
            // SAFETY: `self` proves that the processor has AVX-512, and the flag that it has VNNI.
            return unsafe { vpdpbusd(sums, inputs, weights) };
        }
        // SAFETY: `self` proves that the processor has AVX-512.
        let pairs = unsafe { _mm512_maddubs_epi16(inputs, weights) };
        self.add_i32(sums, self.dot_pairs(pairs, self.splat_i16(1)))
    }

    #[inline(always)]
    fn sum_i32(self, vector: __m512i) -> i32 {
        // SAFETY: `self` proves that the processor has AVX-512.
        unsafe { _mm512_reduce_add_epi32(vector) }
    }

    #[inline(always)]
    fn add_scaled_f32(self, sums: __m512i, factor: f32, vector: __m512i) -> __m512i {
        // SAFETY: `self` proves that the processor has AVX-512.
        must_cast(unsafe { _mm512_fmadd_ps(_mm512_set1_ps(factor), must_cast(vector), must_cast(sums)) })
    }
}
