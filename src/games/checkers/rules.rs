//! A game of checkers: turns, endings and the event log.

use super::course::Course;
use super::notation::Written;
use super::{Move, Position, pdn};
use crate::game::rules::{Rules, check_turn};
use crate::game::text::tidy;
use crate::game::{BySide, Cause, Event, Game, Outcome, Record, Refusal, Seed, Setup, Side};

/// A game of English draughts: the position, and as much of its past as the draw rules need.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkers {
    pub(super) course: Course,
    pub(super) mover: Side,
    auto_draws: bool,
    agreed_drawn: bool,
}

impl Checkers {
    /// The pieces and the side to move.
    pub fn position(&self) -> Position {
        Position { board: self.course.board, turn: self.mover }
    }

    /// The plies that count towards the `no_progress` draw, which comes at 80. It stays at 0 in a
    /// recorded game that has no automatic draws.
    pub fn quiet_plies(&self) -> usize {
        self.course.quiet_plies()
    }

    pub(super) fn begin(position: Position, auto_draws: bool, log: &mut Vec<Event>) -> Checkers {
        let start = Event::system("start").with("board", position.to_string());
        log.push(if auto_draws { start } else { start.with("auto_draws", false) });
        Checkers {
            course: Course::new(position.board),
            mover: position.turn,
            auto_draws,
            agreed_drawn: false,
        }
    }
}

/// The position at which a setup begins.
pub(super) fn first_position(setup: &Setup) -> Result<Position, Refusal> {
    let Some(fen) = &setup.board else {
        return Ok(Position { turn: setup.turn.unwrap_or(Side::Black), ..Position::START });
    };
    let position = Position::from_fen(fen)?;
    check_turn(setup.turn.unwrap_or(position.turn), position.turn)?;
    Ok(position)
}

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
        Written::read(tidy(text))?.resolve(&self.position())
    }

    fn board(&self) -> String {
        self.position().to_string()
    }

    fn counts(&self) -> BySide<u32> {
        let position = self.position();
        BySide::from_fn(|side| position.men(side) + position.kings(side))
    }

    fn outcome(&self) -> Option<Outcome> {
        if !self.course.board.can_move() {
            return Some(Outcome::new(Some(!self.mover), "no_moves"));
        }
        let reason = if self.agreed_drawn { "agreement" } else { self.course.draw()? };
        Some(Outcome::new(None, reason))
    }
}

impl Rules<Move> for Checkers {
    fn start(setup: &Setup, log: &mut Vec<Event>) -> Result<Self, Refusal> {
        Ok(Checkers::begin(first_position(setup)?, true, log))
    }

    fn start_from_log(given: &[Event], _seed: Option<&Seed>, log: &mut Vec<Event>) -> Result<Self, Refusal> {
        let (fen, auto_draws) = (given[0].field::<&str>("board")?, given[0].field::<bool>("auto_draws")?);
        let position = fen.map_or(Ok(Position::START), Position::from_fen)?;
        let game = Checkers::begin(position, auto_draws.unwrap_or(true), log);
        // The log keeps its own spelling of what it gave, which is as true as the canonical one.
        let spelled = given[0]
            .payload
            .iter()
            .filter(|(key, value)| matches!(key.as_str(), "board" | "auto_draws") && !value.is_null());
        if let Some(start) = log.last_mut() {
            start.payload.extend(spelled.map(|(key, value)| (key.clone(), value.clone())));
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
        self.course.play(action);
        if !self.auto_draws {
            self.course = Course::new(self.course.board);
        }
        self.mover = !side;
        log.push(Event::player(side, "play", chosen));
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
