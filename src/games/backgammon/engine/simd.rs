//! The choice of instruction set. The engine's kernels are plain loops over arrays, compiled once
//! for each set. None fuses or reorders float operations, so all give the same bits.

#![allow(unsafe_code)]

/// An array that begins on a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Aligned<T, const N: usize>(pub [T; N]);

/// Runs `kernel` with the widest vectors that this machine has. Only code that is inlined gains by
/// it, so mark the closure, and all that it calls, `#[inline(always)]`.
#[inline(always)]
pub(crate) fn widest<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    match *x86::BEST {
        // SAFETY: `BEST` names a set only if the processor has every feature of it.
        x86::Set::Avx512 => return unsafe { x86::with_avx512(kernel) },
        // SAFETY: as above.
        x86::Set::Avx2 => return unsafe { x86::with_avx2(kernel) },
        x86::Set::Baseline => {}
    }
    kernel()
}

/// Multiplies `inputs` by a matrix with 32 columns. Each of `rows` holds the weights of two inputs,
/// side by side. Compilers do not find the instruction that is made for this.
#[inline(always)]
pub(crate) fn multiply_pairs(inputs: &[i16], rows: &[Aligned<i16, 64>]) -> [i32; 32] {
    #[cfg(target_arch = "x86_64")]
    if !matches!(*x86::BEST, x86::Set::Baseline) {
        // SAFETY: both of the other sets include AVX2.
        return unsafe { x86::multiply_pairs(inputs, rows) };
    }
    multiply_pairs_portably(inputs, rows)
}

pub(super) fn multiply_pairs_portably(inputs: &[i16], rows: &[Aligned<i16, 64>]) -> [i32; 32] {
    let mut sums = [0i32; 32];
    for (&[first, second], row) in inputs.as_chunks().0.iter().zip(rows) {
        for (sum, &[a, b]) in sums.iter_mut().zip(row.0.as_chunks().0) {
            *sum = sum.wrapping_add(i32::from(first) * i32::from(a) + i32::from(second) * i32::from(b));
        }
    }
    sums
}

/// Adds `factor` times `row` to `sum`.
#[inline(always)]
pub(crate) fn add_scaled<const N: usize>(sum: &mut [f32; N], factor: f32, row: &[f32; N]) {
    for (sum, weight) in sum.iter_mut().zip(row) {
        *sum += factor * weight;
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::is_x86_feature_detected as has;
    use std::arch::x86_64::*;
    use std::mem::transmute;
    use std::sync::LazyLock;

    use super::Aligned;

    #[derive(Clone, Copy)]
    pub(super) enum Set {
        Baseline,
        Avx2,
        Avx512,
    }

    pub(super) static BEST: LazyLock<Set> = LazyLock::new(|| {
        let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt");
        match (avx2, has!("avx512bw") && has!("avx512cd") && has!("avx512vl")) {
            (true, true) => Set::Avx512,
            (true, false) => Set::Avx2,
            (false, _) => Set::Baseline,
        }
    });

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512bw,avx512cd,avx512vl")]
    pub(super) fn with_avx512<R>(kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub(super) fn with_avx2<R>(kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[target_feature(enable = "avx2")]
    pub(super) fn multiply_pairs(inputs: &[i16], rows: &[Aligned<i16, 64>]) -> [i32; 32] {
        let mut sums = [_mm256_setzero_si256(); 4];
        for (&pair, row) in inputs.as_chunks().0.iter().zip(rows) {
            // SAFETY: the sizes match, and any bits are a valid integer or vector.
            let (pair, weights) =
                unsafe { (transmute::<[i16; 2], i32>(pair), transmute::<[i16; 64], [__m256i; 4]>(row.0)) };
            for (sum, weights) in sums.iter_mut().zip(weights) {
                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(_mm256_set1_epi32(pair), weights));
            }
        }
        // SAFETY: as above.
        unsafe { transmute::<[__m256i; 4], [i32; 32]>(sums) }
    }
}
