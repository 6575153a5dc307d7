//! What all games share: the [`Game`] rules, and the [`Record`] that keeps a game's log.

pub(crate) mod date;
mod event;
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod header;
#[doc(hidden)]
pub mod match_score;
mod outcome;
mod place;
mod record;
#[doc(hidden)]
pub mod refereed;
mod refusal;
mod replay;
#[doc(hidden)]
pub mod rng;
#[doc(hidden)]
pub mod rules;
pub(crate) mod scanner;
mod seed;
#[doc(hidden)]
pub mod settings;
mod setup;
pub(crate) mod sgf;
mod side;
pub(crate) mod stop_note;
pub(crate) mod tag_pair;
#[doc(hidden)]
pub mod text;
mod undo;

pub use event::{Actor, Event};
pub use outcome::{Outcome, Stop};
#[doc(hidden)]
pub use place::Place;
pub use record::{Ply, Record};
#[doc(hidden)]
pub use refusal::Cause;
pub use refusal::Refusal;
pub use rules::Game;
pub use seed::Seed;
pub use settings::Settings;
pub use setup::Setup;
pub use side::{BySide, Side};
