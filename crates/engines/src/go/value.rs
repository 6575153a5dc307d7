//! What a side can expect from a position, and how much the search wants it.

use std::ops::{Add, Mul, Neg};

use outflank_compute::math;
use outflank_rules::game::Side;
use outflank_rules::go::{Counting, Go};

use super::goban::PASS;
use super::ownership::for_side;
use super::tuning::{Tuning, from_hundredths};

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
    /// The utility for the side whose value at the root is `root`.
    pub(super) fn around(root: Value, lines: usize, tuning: &Tuning) -> Utility {
        let decidedness = root.score * root.score;
        Utility {
            expected_lead: root.lead,
            points_weight: from_hundredths(tuning.points_weight)
                + from_hundredths(tuning.decided_points_weight) * decidedness,
            points_scale: lines as f32,
        }
    }

    pub(super) fn for_other_side(self) -> Utility {
        Utility { expected_lead: -self.expected_lead, ..self }
    }

    pub(super) fn of(&self, value: Value) -> f32 {
        value.score + self.points_weight * soft_sign(value.lead - self.expected_lead, self.points_scale)
    }
}

/// How a lead in area, which is what the network predicts, becomes the lead in a game.
///
/// Territory less stones lost is area less stones played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Reckoning {
    /// What the side to move has to make up: the komi and, by territory, the extra stones that it has played.
    owed: f32,
    counting: Counting,
}

impl Reckoning {
    pub(super) fn new(game: &Go, turn: Side) -> Reckoning {
        let counting = game.counting();
        let played = |side| (game.board.stones[side].len() + game.captures[!side]) as f32;
        let stones = if counting == Counting::Territory { played(turn) - played(!turn) } else { 0.0 };
        Reckoning { owed: for_side(turn, game.komi() as f32) + stones, counting }
    }

    /// The reckoning of a game in which this lead in area is a tie.
    pub(super) fn level_at(area_lead: f32) -> Reckoning {
        Reckoning { owed: area_lead, counting: Counting::Area }
    }

    /// The other side's reckoning, after the mover has played on `cell` or passed.
    pub(super) fn after(self, cell: usize) -> Reckoning {
        let costs_a_point = cell != PASS && self.counting == Counting::Territory;
        Reckoning { owed: -self.owed - f32::from(costs_a_point), ..self }
    }

    /// The mover's lead on a board that is being counted.
    pub(super) fn final_lead(self, area_lead: f32) -> f32 {
        area_lead - self.owed
    }

    /// The mover's lead while play goes on. It may or may not come to play one stone more than the other
    /// side, which is counted as half a stone.
    pub(super) fn lead(self, area_lead: f32) -> f32 {
        self.final_lead(area_lead) - if self.counting == Counting::Territory { 0.5 } else { 0.0 }
    }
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
