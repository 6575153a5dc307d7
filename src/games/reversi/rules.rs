//! Positions, moves, turns and the result.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use super::bits::Discs;
use super::board::Board;
use super::square::{Square, Squares};
use super::{illegal, log, transcript};
use crate::game::rules::{Rules, check_turn};
use crate::game::settings::{Setting, ValueType};
use crate::game::text::{quote, tidy};
use crate::game::{BySide, Event, Game, Outcome, Record, Refusal, Seed, Settings, Setup, Side};

const VARIANT: Setting = Setting::new("variant", "Opening", "historic or othello", ValueType::Word)
    .with_choices(&[("othello", "Othello: four discs set"), ("historic", "Historic: empty board")]);

/// How the centre is filled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Variant {
    /// The board starts empty, and the players place the four centre discs.
    #[default]
    Historic,
    /// The board starts with Black on e4 and d5, and White on d4 and e5.
    Othello,
}

impl Variant {
    /// The variant of a game that begins on `board` and names none.
    pub(super) fn shown_by(board: Board) -> Variant {
        let is_centre_full = board.seen_by(Side::Black).free_centre() == 0;
        if is_centre_full { Variant::Othello } else { Variant::Historic }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Variant::Historic { "historic" } else { "othello" })
    }
}

impl FromStr for Variant {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Variant, Refusal> {
        match tidy(text).to_ascii_lowercase().as_str() {
            "historic" => Ok(Variant::Historic),
            "othello" => Ok(Variant::Othello),
            _ => Err(Refusal::bad_request(format!("`variant` is {}, not historic or othello.", quote(text)))),
        }
    }
}

/// What a player may try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Puts a disc on a square.
    Place(Square),
    /// Never legal, since a side with no move loses its turn automatically.
    Pass,
}

impl Move {
    /// The square, unless it is a pass.
    pub fn square(self) -> Option<Square> {
        match self {
            Move::Place(square) => Some(square),
            Move::Pass => None,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Place(square) => square.fmt(f),
            Move::Pass => f.write_str("pass"),
        }
    }
}

impl FromStr for Move {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Move, Refusal> {
        let is_pass = ["pass", "pa", "--"].iter().any(|word| tidy(text).eq_ignore_ascii_case(word));
        if is_pass { Ok(Move::Pass) } else { text.parse().map(Move::Place) }
    }
}

/// A Reversi position. Unless the game is over, the side to move has a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reversi {
    board: Board,
    turn: Option<Side>,
    variant: Variant,
}

impl Reversi {
    /// `asked` gets the turn if it can move.
    pub(super) fn new(board: Board, asked: Side, variant: Variant) -> Reversi {
        Reversi {
            board,
            turn: [asked, !asked].into_iter().find(|&side| board.seen_by(side).legal() != 0),
            variant,
        }
    }

    /// Whose disc is on a square.
    pub fn disc(&self, square: Square) -> Option<Side> {
        self.board.disc(square)
    }

    /// The game's variant.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// The discs that the side to move would flip by playing on `square`.
    pub fn flips(&self, square: Square) -> Vec<Square> {
        let discs = self.discs();
        Squares(if discs.legal() & square.bit() == 0 { 0 } else { discs.flipped_by(square) }).collect()
    }

    /// The position as the side to move sees it.
    pub(crate) fn discs(&self) -> Discs {
        self.board.seen_by(self.turn.unwrap_or(Side::Black))
    }

    fn check_move(&self, side: Side, chosen: Move) -> Result<Square, Refusal> {
        check_turn(side, self.turn.ok_or_else(Refusal::game_over)?)?;
        let (discs, refuse) = (self.discs(), |cause, detail: String| Err(Refusal::new(cause, detail)));
        match chosen {
            Move::Pass => refuse(illegal::HAS_MOVE, format!("There is a move for {side}, who may not pass.")),
            Move::Place(square) if discs.legal() & square.bit() != 0 => Ok(square),
            Move::Place(square) if discs.free_centre() != 0 && square.bit() & super::bits::CENTRE == 0 => {
                refuse(
                    illegal::NOT_CENTRE,
                    format!("The centre is filled first, and {square} is not d4, e4, d5 or e5."),
                )
            }
            Move::Place(square) if self.disc(square).is_some() => {
                refuse(illegal::SQUARE_TAKEN, format!("There is a disc on {square} already."))
            }
            Move::Place(square) => {
                refuse(illegal::NO_FLIP, format!("A {side} disc on {square} would flip nothing."))
            }
        }
    }
}

impl Game for Reversi {
    type Move = Move;

    const NAME: &'static str = "reversi";

    fn turn(&self) -> Option<Side> {
        self.turn
    }

    fn legal(&self) -> Vec<Move> {
        Squares(self.discs().legal()).map(Move::Place).collect()
    }

    fn read_move(&self, text: &str) -> Result<Move, Refusal> {
        text.parse()
    }

    fn board(&self) -> String {
        self.board.text()
    }

    fn counts(&self) -> BySide<u32> {
        self.board.counts()
    }

    fn outcome(&self) -> Option<Outcome> {
        if self.turn.is_some() {
            return None;
        }
        let lead = self.board.seen_by(Side::Black).final_score();
        let outcome = match lead.cmp(&0) {
            Ordering::Greater => Outcome::new(Some(Side::Black), "score"),
            Ordering::Less => Outcome::new(Some(Side::White), "score"),
            Ordering::Equal => Outcome::new(None, "draw"),
        };
        Some(Outcome {
            score: Some(BySide { black: 32 + lead / 2, white: 32 - lead / 2 }.map(f64::from)),
            ..outcome
        })
    }

    fn phase(&self) -> &'static str {
        if self.discs().free_centre() == 0 { "play" } else { "opening" }
    }

    fn settings(&self) -> Settings {
        Settings { variant: Some(self.variant.to_string()), ..Settings::default() }
    }
}

impl Rules<Move> for Reversi {
    const SETTINGS: &'static [Setting] = &[VARIANT];

    fn start(setup: &Setup, log: &mut Vec<Event>) -> Result<Reversi, Refusal> {
        let variant: Option<Variant> = setup.settings.variant.as_deref().map(str::parse).transpose()?;
        let Some(text) = &setup.board else {
            let (variant, first) = (variant.unwrap_or_default(), setup.turn.unwrap_or(Side::Black));
            let discs = if variant == Variant::Othello { Discs::OTHELLO } else { Discs::default() };
            log.push(log::start(variant, first, None));
            return Ok(Reversi::new(Board::new(discs, Side::Black), first, variant));
        };
        let (board, named) = Board::read(text)?;
        let first = named.map_or_else(|| setup.required_turn(), Ok)?;
        if let Some(turn) = setup.turn.filter(|&turn| turn != first) {
            return Err(Refusal::mismatch(format!(
                "The board says that {first} is to move, but `turn` is {turn}."
            )));
        }
        let variant = variant.unwrap_or(Variant::shown_by(board));
        log.push(log::start(variant, first, Some(board)));
        Ok(Reversi::new(board, first, variant))
    }

    fn start_from_log(
        given: &[Event],
        _seed: Option<&Seed>,
        log: &mut Vec<Event>,
    ) -> Result<Reversi, Refusal> {
        Reversi::start(&log::read_start(&given[0])?, log)
    }

    fn read_event(&self, event: &Event) -> Result<Option<Move>, Refusal> {
        log::read_move(event)
    }

    fn play(&mut self, side: Side, chosen: &Move, log: &mut Vec<Event>) -> Result<(), Refusal> {
        let (square, discs) = (self.check_move(side, *chosen)?, self.discs());
        let flips = discs.flipped_by(square);
        log.push(log::placement(side, square, flips));
        *self = Reversi::new(Board::new(discs.after(square, flips), !side), !side, self.variant);
        if self.turn == Some(side) {
            log.push(log::pass(!side));
        }
        Ok(())
    }

    fn read_transcript(text: &str, setup: &Setup) -> Result<Record<Reversi>, Refusal> {
        transcript::read(text, setup)
    }

    fn write_transcript(record: &Record<Reversi>) -> String {
        record.plies().iter().map(|ply| ply.played.to_string()).collect()
    }

    fn has_board(&self, text: &str) -> Result<bool, Refusal> {
        let (board, named) = Board::read(text)?;
        Ok(board == self.board && named.is_none_or(|side| Reversi::new(board, side, self.variant) == *self))
    }

    fn infer_settings(setup: &mut Setup, first_move: &str) {
        let is_outside_centre =
            first_move.parse().is_ok_and(|square: Square| square.bit() & super::bits::CENTRE == 0);
        if is_outside_centre && setup.board.is_none() {
            setup.settings.variant.get_or_insert_with(|| Variant::Othello.to_string());
        }
    }
}
