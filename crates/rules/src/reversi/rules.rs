//! Reversi as a [`Game`]: turns, the result and the log.

use std::cmp::Ordering;

use super::bits::{CENTRE, Discs};
use super::board::Board;
use super::square::{Square, Squares};
use super::{Move, Reversi, Variant, illegal, log, transcript};
use crate::game::refereed::Refereed;
use crate::game::rules::Rules;
use crate::game::settings::{Setting, ValueType};
use crate::game::{BySide, Cause, Event, Game, Outcome, Record, Refusal, Seed, Settings, Setup, Side};

const VARIANT: Setting = Setting::new("variant", "Opening", "historic or othello", ValueType::Word)
    .with_choices(&[("othello", "Othello: four discs set"), ("historic", "Historic: empty board")]);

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
        let score = BySide { black: 32 + lead / 2, white: 32 - lead / 2 };
        Some(Outcome { score: Some(score.map(f64::from)), ..outcome })
    }

    fn phase(&self) -> &'static str {
        if self.discs().free_centre() == 0 { "play" } else { "opening" }
    }

    fn settings(&self) -> Settings {
        Settings { variant: Some(self.variant.to_string()), ..Settings::default() }
    }
}

impl Rules<Move> for Reversi {
    const RULE_CAUSES: &'static [Cause] = illegal::ALL;
    const SETTINGS: &'static [Setting] = &[VARIANT];

    fn start(setup: &Setup, log: &mut Vec<Event>) -> Result<Reversi, Refusal> {
        let variant: Option<Variant> = setup.settings.variant.as_deref().map(str::parse).transpose()?;
        let Some(text) = &setup.board else {
            let variant = variant.unwrap_or_default();
            let first = setup.turn.unwrap_or(Side::Black);
            let discs = if variant == Variant::Othello { Discs::OTHELLO } else { Discs::default() };
            log.push(log::start(variant, first, None));
            return Ok(Reversi::new(Board::new(discs, Side::Black), first, variant));
        };

        let (board, named) = Board::read(text)?;
        let first = named.map_or_else(|| setup.required_turn(), Ok)?;
        if let Some(turn) = setup.turn.filter(|&turn| turn != first) {
            return Err(Refusal::mismatch(format!(
                "The board says that {first} is to move, but `turn` is {turn}."
            ))
            .about("turn"));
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
        let square = self.check_move(side, *chosen)?;
        let discs = self.discs();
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
        let is_outside_centre = first_move.parse().is_ok_and(|square: Square| square.bit() & CENTRE == 0);
        if is_outside_centre && setup.board.is_none() {
            setup.settings.variant.get_or_insert_with(|| Variant::Othello.to_string());
        }
    }
}

impl Refereed for Reversi {
    /// The moves that the side to move has yet to make, if neither side passes.
    fn moves_left(&self) -> u32 {
        self.discs().empty_count().div_ceil(2)
    }

    fn forced_pass(&self, asked: Side) -> Option<Move> {
        (self.turn() == Some(!asked)).then_some(Move::Pass)
    }

    /// Every `fragment` request comes here, so it is spared the log's first event.
    fn from_board(board: &str, asked: Side) -> Result<Reversi, Refusal> {
        let (board, _) = Board::read(board)?;
        Ok(Reversi::new(board, asked, Variant::shown_by(board)))
    }
}
