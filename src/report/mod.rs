//! Results for people: text for a terminal, CSV for a spreadsheet, games for other programs, and a web site.

pub(crate) mod bot;
pub(crate) mod csv;
pub(crate) mod export;
pub(crate) mod game;
mod meetings;
pub(crate) mod position;
pub(crate) mod site;
mod table;
pub(crate) mod terminal;
pub(crate) mod tournament;
