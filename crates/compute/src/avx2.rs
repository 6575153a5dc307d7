//! AVX2, where a vector is two registers.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::must_cast;

use crate::Simd;

/// Proof that the processor has AVX2, with FMA, BMI 1 and 2, LZCNT and POPCNT.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

type Vector = [__m256i; 2];

impl Avx2 {
    pub(super) fn detect() -> Option<Avx2> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Avx2(()))
    }

    /// The pack instructions interleave their operands by 64 bits. This undoes that.
    #[inline(always)]
    fn in_lane_order(self, packed: __m256i) -> __m256i {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { _mm256_permute4x64_epi64::<0b11_01_10_00>(packed) }
    }
}

impl Simd for Avx2 {
    type Vector = Vector;

    const REGISTERS: usize = 8;

    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
        fn run<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only once `detect` has found these features.
        unsafe { run(work) }
    }

    #[inline(always)]
    fn splat_i16(self, value: i16) -> Vector {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_set1_epi16(value); 2] }
    }

    #[inline(always)]
    fn splat_i32(self, value: i32) -> Vector {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_set1_epi32(value); 2] }
    }

    #[inline(always)]
    fn widen_i8(self, lanes: &[i8; 32]) -> Vector {
        let [low, high]: [__m128i; 2] = must_cast(*lanes);
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_cvtepi8_epi16(low), _mm256_cvtepi8_epi16(high)] }
    }

    #[inline(always)]
    fn saturating_add_i8(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_adds_epi8(a[0], b[0]), _mm256_adds_epi8(a[1], b[1])] }
    }

    #[inline(always)]
    fn mul_i16(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_mullo_epi16(a[0], b[0]), _mm256_mullo_epi16(a[1], b[1])] }
    }

    #[inline(always)]
    fn add_i16(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_add_epi16(a[0], b[0]), _mm256_add_epi16(a[1], b[1])] }
    }

    #[inline(always)]
    fn sub_i16(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_sub_epi16(a[0], b[0]), _mm256_sub_epi16(a[1], b[1])] }
    }

    #[inline(always)]
    fn add_i32(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_add_epi32(a[0], b[0]), _mm256_add_epi32(a[1], b[1])] }
    }

    #[inline(always)]
    fn min_i16(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_min_epi16(a[0], b[0]), _mm256_min_epi16(a[1], b[1])] }
    }

    #[inline(always)]
    fn max_i16(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_max_epi16(a[0], b[0]), _mm256_max_epi16(a[1], b[1])] }
    }

    #[inline(always)]
    fn shift_right_i16(self, vector: Vector, bits: u32) -> Vector {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let count = _mm_cvtsi32_si128(bits as i32);
            [_mm256_sra_epi16(vector[0], count), _mm256_sra_epi16(vector[1], count)]
        }
    }

    #[inline(always)]
    fn shift_right_i32(self, vector: Vector, bits: u32) -> Vector {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let count = _mm_cvtsi32_si128(bits as i32);
            [_mm256_sra_epi32(vector[0], count), _mm256_sra_epi32(vector[1], count)]
        }
    }

    #[inline(always)]
    fn pack_i32_to_i16(self, low: Vector, high: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has AVX2.
        let packed = unsafe { [_mm256_packs_epi32(low[0], low[1]), _mm256_packs_epi32(high[0], high[1])] };
        [self.in_lane_order(packed[0]), self.in_lane_order(packed[1])]
    }

    #[inline(always)]
    fn pack_i16_to_u8(self, low: Vector, high: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has AVX2.
        let packed = unsafe { [_mm256_packus_epi16(low[0], low[1]), _mm256_packus_epi16(high[0], high[1])] };
        [self.in_lane_order(packed[0]), self.in_lane_order(packed[1])]
    }

    #[inline(always)]
    fn dot_pairs(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { [_mm256_madd_epi16(a[0], b[0]), _mm256_madd_epi16(a[1], b[1])] }
    }

    #[inline(always)]
    fn add_dot_fours(self, sums: Vector, inputs: Vector, weights: Vector) -> Vector {
        // SAFETY: `self` proves that the processor has AVX2.
        let pairs = unsafe {
            [_mm256_maddubs_epi16(inputs[0], weights[0]), _mm256_maddubs_epi16(inputs[1], weights[1])]
        };
        self.add_i32(sums, self.dot_pairs(pairs, self.splat_i16(1)))
    }

    #[inline(always)]
    fn sum_i32(self, vector: Vector) -> i32 {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let eight = _mm256_add_epi32(vector[0], vector[1]);
            let four = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
            let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
        }
    }

    #[inline(always)]
    fn add_scaled_f32(self, sums: Vector, factor: f32, vector: Vector) -> Vector {
        let sums: [__m256; 2] = must_cast(sums);
        let vector: [__m256; 2] = must_cast(vector);
        // SAFETY: `self` proves that the processor has AVX2 and FMA.
        unsafe {
            let factor = _mm256_set1_ps(factor);
            must_cast([
                _mm256_fmadd_ps(factor, vector[0], sums[0]),
                _mm256_fmadd_ps(factor, vector[1], sums[1]),
            ])
        }
    }
}
