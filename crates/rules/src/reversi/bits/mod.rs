//! Bitboards: bit `i` is the square at index `i` of the board text.

mod discs;
pub mod geometry;
pub mod portable;

pub use discs::Discs;
pub use geometry::{CENTRE, CORNERS, NEXT_TO_CORNERS, reflect};
