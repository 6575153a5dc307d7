//! What a game starts from, before any game has checked it.

use super::{Refusal, Seed, Settings, Side};

/// Where a game begins. The default is the game's usual start.
///
/// Later releases may add fields, so make one from [`Setup::default`] or [`Setup::from_board`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    /// The first position, in the game's board text.
    pub board: Option<String>,
    /// The side that is asked to move first.
    pub turn: Option<Side>,
    /// The source of the dice.
    pub seed: Option<Seed>,
    /// The game's settings.
    pub settings: Settings,
    /// A transcript is refused as soon as its log is longer than this.
    #[doc(hidden)]
    pub max_events: Option<usize>,
}

impl Setup {
    /// A game that begins on `board`, with `turn` to move.
    pub fn from_board(board: impl Into<String>, turn: Side) -> Setup {
        Setup { board: Some(board.into()), turn: Some(turn), ..Setup::default() }
    }

    /// Returns this setup with `seed` as the source of its dice.
    pub fn with_seed(self, seed: Seed) -> Setup {
        Setup { seed: Some(seed), ..self }
    }

    /// Returns this setup with its `variant` setting replaced.
    pub fn with_variant(mut self, variant: impl ToString) -> Setup {
        self.settings.variant = Some(variant.to_string());
        self
    }

    /// Returns `turn`, which must be given with a board that does not name the side to move.
    pub(crate) fn required_turn(&self) -> Result<Side, Refusal> {
        self.turn.ok_or_else(|| {
            Refusal::bad_request("`turn` is needed with a board that does not name the side.").about("turn")
        })
    }
}
