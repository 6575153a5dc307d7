//! Results for people: text for a terminal, and CSV for a spreadsheet.

pub(crate) mod csv;
pub(crate) mod game;
mod table;
pub(crate) mod terminal;
pub(crate) mod tournament;
