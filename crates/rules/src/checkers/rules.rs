//! Checkers as a [`Game`]: turns, endings and the event log.

use super::board::bits;
use super::history::History;
use super::notation::WrittenMove;
use super::state::first_position;
use super::{Checkers, Move, Position, Square, illegal, pdn};
use crate::game::refereed::Refereed;
use crate::game::rules::{Rules, check_turn};
use crate::game::text::tidy;
use crate::game::{BySide, Cause, Event, Game, Outcome, Record, Refusal, Seed, Setup, Side};

impl Game for Checkers {
    type Move = Move;

    const NAME: &'static str = "checkers";

    fn turn(&self) -> Option<Side> {
        self.outcome().is_none().then_some(self.mover)
    }

    fn legal(&self) -> Vec<Move> {
        if self.outcome().is_none() { self.position().legal() } else { Vec::new() }
    }

    fn read_move(&self, text: &str) -> Result<Move, Refusal> {
        if tidy(text).eq_ignore_ascii_case("draw") {
            return Ok(Move::DRAW);
        }
        WrittenMove::read(tidy(text))?.resolve(&self.position())
    }

    fn board(&self) -> String {
        self.position().to_string()
    }

    fn counts(&self) -> BySide<u32> {
        let position = self.position();
        BySide::from_fn(|side| position.men(side) + position.kings(side))
    }

    fn outcome(&self) -> Option<Outcome> {
        if !self.history.board.can_move() {
            return Some(Outcome::new(Some(!self.mover), "no_moves"));
        }
        let reason = if self.agreed_drawn { "agreement" } else { self.history.draw()? };
        Some(Outcome::new(None, reason))
    }
}

impl Rules<Move> for Checkers {
    const RULE_CAUSES: &'static [Cause] = illegal::ALL;

    fn start(setup: &Setup, log: &mut Vec<Event>) -> Result<Self, Refusal> {
        Ok(Checkers::begin(first_position(setup)?, true, log))
    }

    fn start_from_log(given: &[Event], _seed: Option<&Seed>, log: &mut Vec<Event>) -> Result<Self, Refusal> {
        let fen = given[0].field::<&str>("board")?;
        let auto_draws = given[0].field::<bool>("auto_draws")?;
        let position = fen.map_or(Ok(Position::START), Position::from_fen)?;
        let game = Checkers::begin(position, auto_draws.unwrap_or(true), log);

        // A FEN has many spellings. The given one is kept, so that the replayed log matches it.
        for key in ["board", "auto_draws"] {
            if let Some(value) = given[0].payload.get(key)
                && !value.is_null()
                && let Some(start) = log.last_mut()
            {
                start.payload.insert(key.to_owned(), value.clone());
            }
        }
        Ok(game)
    }

    fn read_event(&self, event: &Event) -> Result<Option<Move>, Refusal> {
        match (event.actor.side(), event.kind.as_str()) {
            (None, "draw") => Ok(Some(Move::DRAW)),
            (Some(side), "play") => {
                check_turn(side, self.mover)?;
                let text = event.notation.as_deref();
                self.read_move(text.ok_or_else(|| Refusal::log_mismatch("It has no `move`."))?).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn play(&mut self, side: Side, chosen: &Move, log: &mut Vec<Event>) -> Result<(), Refusal> {
        if *chosen == Move::DRAW {
            self.agreed_drawn = true;
            log.push(Event::system("draw"));
            return Ok(());
        }

        check_turn(side, self.mover)?;
        let Some(action) = self.position().action_of(chosen) else {
            // A move from another position, whose text may yet abbreviate one of this.
            let meant = self.read_move(&chosen.to_string())?;
            return Err(Refusal::new(
                Cause::NotLegal,
                format!("{chosen} is not legal here, though {meant} is."),
            ));
        };

        self.history.play(action);
        if let Some(unenforced) = &mut self.unenforced_history {
            unenforced.play(action);
            self.history = History::new(self.history.board);
        }
        self.mover = !side;
        let captured = bits(action.captured()).map(|bit| Square::from_bit(bit, side));
        log.push(Event::player(side, "play", chosen).changing(captured));
        Ok(())
    }

    fn read_transcript(text: &str, setup: &Setup) -> Result<Record<Self>, Refusal> {
        pdn::read_one(text, setup)
    }

    fn write_transcript(record: &Record<Self>) -> String {
        pdn::write(record)
    }

    fn has_board(&self, text: &str) -> Result<bool, Refusal> {
        Ok(Position::from_fen(text)? == self.position())
    }

    fn is_ruling(chosen: &Move) -> bool {
        *chosen == Move::DRAW
    }
}

impl Refereed for Checkers {
    /// A refereed game has to end, though it began as a record that went on past a draw.
    fn automatic_move(&self) -> Option<Move> {
        self.unenforced_history.as_ref()?.draw().map(|_| Move::DRAW)
    }

    fn extra_counts(&self) -> Vec<(&'static str, BySide<u32>)> {
        let position = self.position();
        vec![
            ("men", BySide::from_fn(|side| position.men(side))),
            ("kings", BySide::from_fn(|side| position.kings(side))),
        ]
    }
}
