//! The score of a match to so many points, which decides what each ending of its next game is worth.

use serde::{Deserialize, Serialize};

use super::{Refusal, Side};

/// The longest match, which is also GNU Backgammon's.
pub const MAX_LENGTH: u32 = 64;
/// The highest cube that a match ID can hold.
const MAX_CUBE: u32 = 1 << 15;

/// Backgammon: the score of the match that the game belongs to, and its cube.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct MatchScore {
    /// The points that win the match, from 1 to 64.
    pub length: u32,
    /// Black's points before this game; by default 0.
    #[serde(default)]
    pub black: u32,
    /// White's points before this game; by default 0.
    #[serde(default)]
    pub white: u32,
    /// The cube's value, at which the game is played to its end; by default 1.
    #[serde(default = "unturned_cube")]
    pub cube: u32,
    /// Whether this is the Crawford game: the first after a side has come within a point of the match.
    #[serde(default)]
    pub crawford: bool,
}

fn unturned_cube() -> u32 {
    1
}

impl MatchScore {
    /// Returns the score if a match can have it.
    pub fn checked(self) -> Result<MatchScore, Refusal> {
        let MatchScore { length, black, white, cube, crawford } = self;
        let cause = if !(1..=MAX_LENGTH).contains(&length) {
            format!("A match is to between 1 and {MAX_LENGTH} points, and not to {length}.")
        } else if black.max(white) >= length {
            format!("A match to {length} is over once a side has {}.", black.max(white))
        } else if !cube.is_power_of_two() || cube > MAX_CUBE {
            format!("The cube shows a power of two up to {MAX_CUBE}, and not {cube}.")
        } else if crawford && !self.is_at_match_point() {
            "The Crawford game needs a side that is one point from the match.".to_owned()
        } else if crawford && cube > 1 {
            "The cube is not turned in the Crawford game.".to_owned()
        } else {
            return Ok(self);
        };
        Err(Refusal::bad_request(cause))
    }

    /// The points that a side still needs.
    pub fn away(self, side: Side) -> u32 {
        self.length.saturating_sub(if side == Side::Black { self.black } else { self.white })
    }

    /// Whether a side needs just one point, so that this is the Crawford game or a later one.
    pub fn is_at_match_point(self) -> bool {
        Side::BOTH.into_iter().any(|side| self.away(side) == 1)
    }
}
