//! What all engines share: the choice of instruction set, vector kernels, aligned memory, and the
//! weights file. Nothing here knows a game.
//!
//! Hot code is written once, generic over [`Simd`], and compiled for each instruction set:
//!
//! ```text
//! with_simd!(InstructionSet::best(), |simd| compiled_for!(simd, network.forward(simd, inputs)))
//! ```

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub(crate) mod convolution;
mod instruction_set;
pub(crate) mod layers;
pub(crate) mod math;
mod memory;
mod portable;
mod simd;
#[cfg(test)]
mod tests;
pub(crate) mod weights;

pub(crate) use instruction_set::{InstructionSet, compiled_for, vectorised, with_simd};
pub(crate) use memory::{Aligned, AlignedVec, large_table, prefetch};
pub(crate) use portable::Portable;
pub(crate) use simd::Simd;
#[cfg(target_arch = "x86_64")]
pub(crate) use {avx2::Avx2, avx512::Avx512};
