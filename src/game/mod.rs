//! What all games share: the [`Game`] rules, and the [`Record`] that keeps a game's log.

pub(crate) mod calibration;
pub(crate) mod choice;
pub(crate) mod clock;
pub(crate) mod console;
pub(crate) mod diagram;
#[cfg(feature = "service")]
pub(crate) mod encoding;
pub(crate) mod engine;
mod event;
pub(crate) mod fragment;
pub(crate) mod gtp;
pub(crate) mod gtp_clock;
pub(crate) mod gtp_engine;
pub(crate) mod header;
pub(crate) mod hosted;
mod outcome;
mod record;
mod refusal;
mod replay;
pub(crate) mod rng;
pub(crate) mod rules;
pub(crate) mod scale;
mod seed;
pub(crate) mod settings;
mod setup;
pub(crate) mod sgf;
mod side;
pub(crate) mod strength;
pub(crate) mod svg;
pub(crate) mod tag_pair;
pub(crate) mod text;
pub(crate) mod thinking;
mod undo;

pub use event::{Actor, Event};
pub use outcome::{Outcome, Stop};
pub use record::{Ply, Record};
pub(crate) use refusal::Cause;
pub use refusal::Refusal;
pub use rules::Game;
pub use seed::Seed;
pub use settings::Settings;
pub use setup::Setup;
pub use side::{BySide, Side};
