//! The JSON shapes that the routes, the command line and the bot protocol share.
//!
//! Doc comments here are the descriptions in the OpenAPI spec.

pub mod batch;
pub mod bot;
pub mod bulk;
pub mod catalog;
pub(crate) mod conditions;
pub mod contest;
mod detail;
pub mod engine;
mod events;
pub mod files;
pub mod game;
pub mod json;
pub mod labelled;
pub mod league;
pub mod limits;
mod macros;
pub mod moves;
pub mod names;
mod problem;
pub mod rating;
pub mod referee;
pub mod report;
mod settings;
pub mod state;
pub mod stream;
pub mod tournament;

pub use detail::{Detail, Remedy};
pub use limits::Limits;
pub use problem::{ErrorCode, Problem};
