//! Results for people: text for a terminal, CSV for a spreadsheet, games for other programs, and a web site.

pub mod bot;
mod bot_list;
pub mod csv;
pub mod export;
pub mod game;
pub mod grades;
pub mod labelled;
mod meetings;
pub mod position;
pub mod site;
mod table;
pub mod terminal;
pub mod tournament;
