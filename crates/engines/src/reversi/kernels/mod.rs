//! The search's work on bitboards: move generation, stable discs, and the last move's flips.
//!
//! Move generation has a [`Kernel`] for each instruction set. They all give the same results.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod kernel;
mod last_flips;
#[cfg(target_arch = "aarch64")]
mod neon;
mod stability;
#[cfg(test)]
mod tests;

pub use kernel::Kernel;
pub(crate) use last_flips::count_last_flips;
pub(crate) use stability::stable_discs;
