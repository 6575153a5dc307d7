//! Bitboards: bit `i` is the square at index `i` of the board text.
//!
//! Move generation has a [`Kernel`] for each instruction set. They all give the same results.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod discs;
mod geometry;
mod kernel;
mod last_flips;
mod portable;
mod stability;
#[cfg(test)]
mod tests;

pub(crate) use discs::Discs;
pub(crate) use geometry::{CENTRE, CORNERS, NEXT_TO_CORNERS, reflect};
pub(crate) use kernel::Kernel;
pub(crate) use last_flips::count_last_flips;
pub(crate) use stability::stable_discs;
