//! The JSON shapes that the routes, the command line and the bot protocol share.
//!
//! Doc comments here are the descriptions in the OpenAPI spec.

pub(crate) mod batch;
pub(crate) mod bot;
pub(crate) mod bulk;
pub(crate) mod catalog;
pub(crate) mod conditions;
pub(crate) mod contest;
pub(crate) mod engine;
mod events;
pub(crate) mod files;
pub(crate) mod game;
pub(crate) mod json;
pub(crate) mod limits;
mod macros;
pub(crate) mod moves;
mod problem;
pub(crate) mod rating;
pub(crate) mod referee;
pub(crate) mod report;
mod settings;
pub(crate) mod state;
pub(crate) mod stream;
pub(crate) mod tournament;

pub(crate) use limits::Limits;
pub(crate) use problem::{ErrorCode, Problem};
