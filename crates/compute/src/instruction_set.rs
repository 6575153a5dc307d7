//! The choice of instruction set, which is made at run time so that one binary suits every processor.

use std::sync::LazyLock;

#[cfg(target_arch = "aarch64")]
use crate::Neon;
#[cfg(target_arch = "x86_64")]
use crate::{Avx2, Avx512};

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "aarch64")]
    NeonDot(Neon<true>),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon<false>),
    Portable,
}

impl InstructionSet {
    /// Fastest first, and never empty.
    pub fn available() -> Vec<InstructionSet> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(InstructionSet::Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(InstructionSet::Avx2),
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(InstructionSet::NeonDot),
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(InstructionSet::Neon),
            Some(InstructionSet::Portable),
        ];
        sets.into_iter().flatten().collect()
    }

    #[inline]
    pub fn best() -> InstructionSet {
        static BEST: LazyLock<InstructionSet> = LazyLock::new(|| InstructionSet::available()[0]);
        *BEST
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            InstructionSet::NeonDot(_) => "neon-dot",
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon(_) => "neon",
            InstructionSet::Portable => "portable",
        }
    }

    /// Every code path that this processor can run: the available sets, and AVX-512 without VNNI.
    pub fn all_paths() -> Vec<InstructionSet> {
        let without_vnni: [Option<InstructionSet>; _] = [
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(|set| InstructionSet::Avx512(set.without_vnni())),
        ];
        without_vnni.into_iter().flatten().chain(InstructionSet::available()).collect()
    }
}

/// Evaluates `$work` with `$simd` bound to an [`InstructionSet`]'s [`Simd`](crate::Simd) token.
#[macro_export]
macro_rules! with_simd {
    ($set:expr, |$simd:ident| $work:expr) => {
        match $set {
            #[cfg(target_arch = "x86_64")]
            $crate::InstructionSet::Avx512($simd) => $work,
            #[cfg(target_arch = "x86_64")]
            $crate::InstructionSet::Avx2($simd) => $work,
            #[cfg(target_arch = "aarch64")]
            $crate::InstructionSet::NeonDot($simd) => $work,
            #[cfg(target_arch = "aarch64")]
            $crate::InstructionSet::Neon($simd) => $work,
            $crate::InstructionSet::Portable => {
                let $simd = $crate::Portable;
                $work
            }
        }
    };
}

/// Compiles `$body` for `$simd`'s instruction set: see [`Simd::enable`](crate::Simd::enable).
#[macro_export]
macro_rules! compiled_for {
    ($simd:expr, $body:expr) => {
        $crate::Simd::enable(
            $simd,
            #[inline(always)]
            move || $body,
        )
    };
}

/// Runs plain loops with the widest vectors that the processor has. Whatever `$body` calls must be
/// `#[inline(always)]` to gain by it.
///
/// The compiler neither fuses nor reorders float operations, so every set gives the same bits.
#[macro_export]
macro_rules! vectorised {
    ($body:expr) => {
        $crate::with_simd!($crate::InstructionSet::best(), |simd| {
            $crate::Simd::enable(
                simd,
                #[inline(always)]
                || $body,
            )
        })
    };
}
