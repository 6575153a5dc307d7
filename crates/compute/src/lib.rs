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
pub mod convolution;
mod instruction_set;
pub mod layers;
pub mod math;
mod memory;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod simd;
#[cfg(test)]
mod tests;
pub mod weights;

pub use instruction_set::InstructionSet;
pub use memory::{Aligned, AlignedVec, large_table, prefetch};
#[cfg(target_arch = "aarch64")]
pub use neon::Neon;
pub use portable::Portable;
pub use simd::Simd;
#[cfg(target_arch = "x86_64")]
pub use {avx2::Avx2, avx512::Avx512};
