//! The eleven things that a player can do, and their notation.

use std::fmt;
use std::str::FromStr;

use super::Point;
use crate::game::text::{is_blank, quote};
use crate::game::{Refusal, Side};

/// A move that a player chooses on their turn.
///
/// Each kind holds just what it needs. What a stone captures follows from the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// `D4`: places a stone.
    Play(Point),
    /// `pass`. Two in a row stop play.
    Pass,
    /// `mark D4`: proposes that the chain on this point is dead.
    Mark(Point),
    /// `unmark D4`: takes that back.
    Unmark(Point),
    /// `seki D4`: proposes that the region with this empty point counts for nobody.
    Seki(Point),
    /// `unseki D4`: takes that back.
    Unseki(Point),
    /// `done`: ends the proposal.
    Done,
    /// `accept`: agrees to the proposal, which scores the game.
    Accept,
    /// `dispute`: drops the proposal, and resumes play.
    Dispute,
}

impl Move {
    /// The kind of the move's event: `play`, or the first word of its notation.
    pub fn kind(self) -> &'static str {
        match self {
            Move::Play(_) => "play",
            Move::Pass => "pass",
            Move::Mark(_) => "mark",
            Move::Unmark(_) => "unmark",
            Move::Seki(_) => "seki",
            Move::Unseki(_) => "unseki",
            Move::Done => "done",
            Move::Accept => "accept",
            Move::Dispute => "dispute",
        }
    }

    /// The point that the move names, if it names one.
    pub fn point(self) -> Option<Point> {
        match self {
            Move::Play(at) | Move::Mark(at) | Move::Unmark(at) | Move::Seki(at) | Move::Unseki(at) => {
                Some(at)
            }
            Move::Pass | Move::Done | Move::Accept | Move::Dispute => None,
        }
    }

    /// The move of this kind, if there is one. `point` is asked only by kinds that name a point.
    pub(super) fn of_kind(
        kind: &str,
        point: impl FnOnce() -> Result<Point, Refusal>,
    ) -> Result<Option<Move>, Refusal> {
        Ok(Some(match kind {
            "play" => Move::Play(point()?),
            "pass" => Move::Pass,
            "mark" => Move::Mark(point()?),
            "unmark" => Move::Unmark(point()?),
            "seki" => Move::Seki(point()?),
            "unseki" => Move::Unseki(point()?),
            "done" => Move::Done,
            "accept" => Move::Accept,
            "dispute" => Move::Dispute,
            _ => return Ok(None),
        }))
    }

    /// Reads notation. `point` reads the word that names a point, and is told the move's kind.
    pub(super) fn read(
        text: &str,
        point: impl FnOnce(&str, &str) -> Result<Point, Refusal>,
    ) -> Result<Move, Refusal> {
        let lower = text.to_ascii_lowercase();
        let words: Vec<&str> = lower.split(is_blank).filter(|word| !word.is_empty()).take(3).collect();

        let chosen = match words[..] {
            [word] if word.ends_with(|last: char| last.is_ascii_digit()) => {
                Some(Move::Play(point("play", word)?))
            }
            [word] => [Move::Pass, Move::Done, Move::Accept, Move::Dispute]
                .into_iter()
                .find(|plain| plain.kind() == word),
            [kind, word] => {
                Move::of_kind(kind, || point(kind, word))?.filter(|chosen| chosen.point().is_some())
            }
            _ => None,
        };

        chosen.ok_or_else(|| {
            Refusal::not_a_move(format!(
                "{} is not a move: write a point such as D4; pass, done, accept or dispute; \
                 or mark, unmark, seki or unseki with a point.",
                quote(text)
            ))
        })
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.point()) {
            (Move::Play(point), _) => point.fmt(f),
            (_, Some(point)) => write!(f, "{} {point}", self.kind()),
            (_, None) => f.write_str(self.kind()),
        }
    }
}

impl FromStr for Move {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Move, Refusal> {
        Move::read(text, |_, word| word.parse())
    }
}

/// Anything that a player does in a game: the nine kinds of [`Move`], and two that take no turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// A handicap stone, which the rules place for Black before the first move.
    Handicap(Point),
    /// A move on the player's turn.
    Move(Move),
    /// Giving up, at any time.
    Resign,
}

impl Action {
    /// A sentence that says what `side` did.
    ///
    /// ```
    /// use outflank_rules::{game::Side, go::Action};
    ///
    /// let action = Action::Move("mark c3".parse()?);
    /// assert_eq!(action.describe(Side::White), "White marks the chain at C3 as dead.");
    /// # Ok::<(), outflank_rules::game::Refusal>(())
    /// ```
    pub fn describe(self, side: Side) -> String {
        let predicate = match self {
            Action::Handicap(point) => format!("takes a handicap stone at {point}"),
            Action::Move(Move::Play(point)) => format!("plays {point}"),
            Action::Move(Move::Pass) => "passes".into(),
            Action::Move(Move::Mark(point)) => format!("marks the chain at {point} as dead"),
            Action::Move(Move::Unmark(point)) => format!("takes the mark off the chain at {point}"),
            Action::Move(Move::Seki(point)) => format!("marks the region at {point} as seki"),
            Action::Move(Move::Unseki(point)) => format!("takes the seki mark off {point}"),
            Action::Move(Move::Done) => "has finished marking".into(),
            Action::Move(Move::Accept) => "accepts the marks".into(),
            Action::Move(Move::Dispute) => "disputes the marks, and play resumes".into(),
            Action::Resign => "resigns".into(),
        };
        format!("{} {predicate}.", if side == Side::Black { "Black" } else { "White" })
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Action::Handicap(point) => write!(f, "handicap {point}"),
            Action::Move(chosen) => chosen.fmt(f),
            Action::Resign => f.write_str("resign"),
        }
    }
}
