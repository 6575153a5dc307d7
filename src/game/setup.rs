//! What a game starts from, before any game has checked it.

use super::{Refusal, Seed, Side};

/// The choices that stay fixed for a whole game. Each game takes some of them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Reversi: `historic` or `othello`.
    pub variant: Option<String>,
    /// Go: 9, 13 or 19.
    pub size: Option<u8>,
    /// Go: the points that White is given.
    pub komi: Option<f64>,
    /// Go: the stones that Black is given.
    pub handicap: Option<u8>,
    /// Go: `positional` or `simple`.
    pub ko: Option<String>,
}

impl Settings {
    fn as_text(&self) -> [(&'static str, Option<String>); 5] {
        [
            ("variant", self.variant.as_ref().map(|variant| variant.trim().to_lowercase())),
            ("size", self.size.map(|size| size.to_string())),
            ("komi", self.komi.map(|komi| (komi + 0.0).to_string())),
            ("handicap", self.handicap.map(|handicap| handicap.to_string())),
            ("ko", self.ko.as_ref().map(|ko| ko.trim().to_lowercase())),
        ]
    }

    /// Refuses a setting that is given and is not among those that `game` takes.
    pub(crate) fn check_known(&self, game: &str, known: &[&str]) -> Result<(), Refusal> {
        match self.as_text().into_iter().find(|(name, value)| value.is_some() && !known.contains(name)) {
            Some((name, _)) => Err(Refusal::bad_request(format!("`{name}` is not a setting of {game}."))),
            None => Ok(()),
        }
    }

    /// Refuses a setting that is given and differs from the game's `actual` one.
    pub(crate) fn check_agree(&self, actual: &Settings) -> Result<(), Refusal> {
        for ((name, given), (_, actual)) in self.as_text().into_iter().zip(actual.as_text()) {
            if let (Some(given), Some(actual)) = (given, actual)
                && given != actual
            {
                let given = super::text::quote(&given);
                return Err(Refusal::mismatch(format!("`{name}` is {given}, but the game's is {actual}.")));
            }
        }
        Ok(())
    }
}

/// Where a game begins. The default is the game's usual start.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Setup {
    /// The first position, in the game's board text.
    pub board: Option<String>,
    /// The side that is asked to move first.
    pub turn: Option<Side>,
    /// The source of the dice.
    pub seed: Option<Seed>,
    /// The game's settings.
    pub settings: Settings,
}

impl Setup {
    /// A game that begins on `board`, with `turn` to move.
    pub fn from_board(board: impl Into<String>, turn: Side) -> Setup {
        Setup { board: Some(board.into()), turn: Some(turn), ..Setup::default() }
    }

    /// The same, with this seed.
    pub fn with_seed(self, seed: Seed) -> Setup {
        Setup { seed: Some(seed), ..self }
    }

    /// The same, in this variant.
    pub fn with_variant(mut self, variant: impl ToString) -> Setup {
        self.settings.variant = Some(variant.to_string());
        self
    }

    /// The side to move, for a board that does not name one.
    pub(crate) fn required_turn(&self) -> Result<Side, Refusal> {
        self.turn
            .ok_or_else(|| Refusal::bad_request("`turn` is needed with a board that does not name the side."))
    }
}
