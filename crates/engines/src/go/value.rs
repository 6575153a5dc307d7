//! What a side can expect from a position, and how much the search wants it.

use std::ops::{Add, Mul, Neg};

use outflank_compute::math;
use outflank_rules::game::Side;
use outflank_rules::go::{Counting, Go};

/// The part of a score that depends on the margin, so that points show even in a decided game.
const MARGIN_SHARE: f32 = 0.12;

/// An expectation for one side. The other side's is its negative.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Value {
    /// From -1 for the worst loss to 1 for the best win.
    pub score: f32,
    /// The lead in points, komi included.
    pub lead: f32,
}

impl Value {
    /// Values a lead that is known, on a board of `area` points.
    pub(super) fn certain(lead: f32, area: usize) -> Value {
        Value::new((2.0 * lead).clamp(-1.0, 1.0), lead, area)
    }

    /// Values a lead that has a logistic distribution with the scale `spread`.
    pub(super) fn expected(lead: f32, spread: f32, area: usize) -> Value {
        Value::new(math::tanh(0.5 * lead / spread), lead, area)
    }

    fn new(wins_less_losses: f32, lead: f32, area: usize) -> Value {
        let margin = soft_sign(lead, area as f32 / 6.0);
        Value { score: (1.0 - MARGIN_SHARE) * wins_less_losses + MARGIN_SHARE * margin, lead }
    }
}

impl Add for Value {
    type Output = Value;

    fn add(self, other: Value) -> Value {
        Value { score: self.score + other.score, lead: self.lead + other.lead }
    }
}

impl Mul<f32> for Value {
    type Output = Value;

    fn mul(self, factor: f32) -> Value {
        Value { score: self.score * factor, lead: self.lead * factor }
    }
}

impl Neg for Value {
    type Output = Value;

    fn neg(self) -> Value {
        self * -1.0
    }
}

/// Rises from -1 to 1, and is a half at `scale`.
fn soft_sign(value: f32, scale: f32) -> f32 {
    value / (value.abs() + scale)
}

/// What the search maximises: the score, and the points gained on the lead that the root was expected to
/// have. Those count however far ahead or behind the mover is, and the more as the game is decided, so that
/// a won or a lost game is still played for points.
#[derive(Clone, Copy)]
pub(super) struct Utility {
    expected_lead: f32,
    points_weight: f32,
    points_scale: f32,
}

impl Utility {
    pub(super) fn around(root: Value, lines: usize) -> Utility {
        Utility {
            expected_lead: root.lead,
            points_weight: 0.3 + 0.9 * root.score * root.score,
            points_scale: lines as f32,
        }
    }

    /// Returns the utility of a value for the side to move at the root.
    pub(super) fn of(&self, value: Value) -> f32 {
        value.score + self.points_weight * soft_sign(value.lead - self.expected_lead, self.points_scale)
    }
}

/// What to take from `turn`'s lead in area to get its lead in `game`, after further moves that begin with
/// `turn`'s. For each of them, `are_stones` says whether it was a stone.
///
/// Territory less stones lost is area less stones played. While play goes on, the side to move may or may
/// not come to play one stone more than the other, which is counted as half a stone.
pub(super) fn lead_correction(
    game: &Go,
    turn: Side,
    are_stones: impl Iterator<Item = bool>,
    has_stopped: bool,
) -> f32 {
    let komi = if turn == Side::Black { game.komi() } else { -game.komi() } as f32;
    if game.counting() == Counting::Area {
        return komi;
    }

    let played = |side| (game.board.stones[side].len() + game.captures[!side]) as f32;
    let mut correction = komi + played(turn) - played(!turn);
    let mut stone = 1.0;
    for is_stone in are_stones {
        correction += if is_stone { stone } else { 0.0 };
        stone = -stone;
    }
    if has_stopped { correction } else { correction + stone / 2.0 }
}

/// Rounds a lead to a tenth of a point.
pub(super) fn as_points(lead: f32) -> f64 {
    (f64::from(lead) * 10.0).round() / 10.0 + 0.0
}

/// Rounds a score to three decimal places.
pub(super) fn as_score(score: f32) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (f64::from(score).clamp(-1.0, 1.0) * 1000.0).round() / 1000.0 + 0.0
}
