//! The game that the trainers and measurements begin from.

use crate::game::{Record, Refusal, Settings, Setup};
use crate::go::Go;

/// An even game with komi 6.5.
pub(super) fn new_game(size: u8) -> Result<Record<Go>, Refusal> {
    let settings = Settings { size: Some(size), ..Settings::default() };
    Record::start(&Setup { settings, ..Setup::default() })
}
