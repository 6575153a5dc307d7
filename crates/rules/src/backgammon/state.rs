//! A game in progress: how it begins, and the roll that is waiting.

use super::board::{Board, Circumstances};
use super::notation::WrittenTurn;
use super::position::{BAR, HalfBoard, Position};
use super::{Dice, Opening, Turn};
use crate::game::match_score::MatchScore;
use crate::game::{Cause, Event, Refusal, Seed, Setup, Side};

/// A backgammon position, with the side to move and the roll that it has to play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Backgammon {
    #[doc(hidden)]
    pub board: Board,
    #[doc(hidden)]
    pub dice: Option<Dice>,
    pub(super) match_score: Option<MatchScore>,
    pub(super) turns_played: usize,
    /// The first turns, whose dice were written down before there was a seed: a set opening.
    pub(super) unseeded_turns: usize,
}

/// What a game's start depends on, besides its [`Setup`].
#[derive(Default)]
pub(super) struct Origin {
    /// Who plays the first turn, where a record says so.
    pub first: Option<Side>,
    pub unseeded_turns: usize,
    /// The hash of a seed that is not at hand.
    pub seed_sha256: Option<String>,
    /// The score of the game's match, where a record gives it apart from the board.
    pub match_score: Option<MatchScore>,
}

impl Backgammon {
    /// A side's checkers on a place, as that side numbers them: 0 is off the board, and 25 the bar.
    pub fn checkers(&self, side: Side, place: u8) -> u8 {
        if place <= BAR { self.board.halves()[side].count(place) } else { 0 }
    }

    /// GNU Backgammon's position ID, for the side to move.
    pub fn position_id(&self) -> String {
        self.board.position_id()
    }

    /// eXtreme Gammon's ID, with White as the lower player. It does not say who owns the cube.
    pub fn xgid(&self) -> String {
        self.board.xgid(Circumstances { dice: self.dice, match_score: self.match_score })
    }

    pub(super) fn begin(setup: &Setup, origin: Origin, log: &mut Vec<Event>) -> Result<Self, Refusal> {
        let Origin { first, unseeded_turns, seed_sha256, match_score } = origin;
        let (board, pasted) = match &setup.board {
            Some(text) => Board::read(text, setup)?,
            None => {
                let thrown = setup.seed.as_ref().filter(|_| unseeded_turns == 0).map(Opening::from_seed);
                let mover = setup.turn.or(thrown.map(|opening| opening.first)).or(first);
                (
                    Board { position: Position::START, mover: mover.unwrap_or(Side::White) },
                    Circumstances::default(),
                )
            }
        };

        let mut start = Event::system("start");
        if let Some(hash) = setup.seed.as_ref().map(Seed::sha256_hex).or(seed_sha256) {
            start = start.with("seed_sha256", hash);
        }
        if setup.board.is_some() {
            start = start.with("board", board.text());
        }
        // Without `first`, a bot, which has no seed, could not tell who won the opening throw.
        let is_given = setup.board.is_some() || setup.turn.is_some();
        start = start.with(if is_given { "turn" } else { "first" }, board.mover.letter());
        if unseeded_turns > 0 {
            start = start.with("unseeded_turns", unseeded_turns);
        }
        let match_score = pasted.match_score.or(match_score);
        if let Some(score) = match_score {
            start = start.with("match", serde_json::json!(score));
        }
        log.push(start);

        let game = Backgammon { board, dice: None, match_score, turns_played: 0, unseeded_turns };
        Ok(Backgammon { dice: pasted.dice.filter(|_| game.winner().is_none()), ..game })
    }

    /// Reads a turn that is played with `dice`, unless a roll is already waiting.
    pub(super) fn read_turn(&self, text: &str, dice: Option<Dice>) -> Result<Turn, Refusal> {
        let written = WrittenTurn::parse(text)?;
        let dice = self.dice.or(dice).ok_or_else(|| {
            Refusal::new(Cause::NoDice, "There is no roll to play: give `dice`, or the game's `seed`.")
        })?;
        written.resolve(self.board.position, dice)
    }

    /// The roll that is waiting, if it is not this one.
    pub(super) fn other_roll(&self, dice: Dice) -> Option<Dice> {
        self.dice.filter(|waiting| !waiting.is_same_roll(dice))
    }

    pub(super) fn winner(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.board.halves()[side] == HalfBoard::ALL_OFF)
    }
}
