//! Each game's board, drawn as SVG for pages and as text for terminals.

mod backgammon;
mod checkers;
mod diagram;
mod drawable;
mod go;
mod reversi;
mod svg;

pub use drawable::{Drawable, View, svg};
pub use svg::Picture;
