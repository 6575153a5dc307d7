//! The game that a request names, and the one door from it to a verified record.

use super::{Limits, Problem};
use crate::game::header::Header;
use crate::game::rules::check_turn;
use crate::game::text::tidy;
use crate::game::{Event, Refusal, Seed, Setup, Side};
use crate::games::any::{AnyRecord, BoxedRecord, ForcedPass, Kind};

/// What a request says about its game, not yet checked.
#[derive(Default)]
pub(crate) struct GameSpec {
    /// The seed, the settings, and where a transcript begins.
    pub start: Setup,
    pub board: Option<String>,
    pub turn: Option<Side>,
    pub transcript: Option<String>,
    pub events: Vec<Event>,
    pub dice: Option<[u8; 2]>,
    /// It wins over what a transcript says.
    pub header: Header,
}

/// The game that a [`GameSpec`] names, verified.
pub(crate) struct LoadedGame {
    pub record: BoxedRecord,
    /// Present where the request gave a bare board, and a `turn` that has no move on it.
    pub forced_pass: Option<ForcedPass>,
}

impl GameSpec {
    /// Whether it names the usual start.
    pub(crate) fn is_new(&self) -> bool {
        self.board.is_none() && self.is_bare()
    }

    /// Whether it says nothing of how the position came about.
    fn is_bare(&self) -> bool {
        self.start.board.is_none() && self.events.is_empty() && self.written_moves().is_none()
    }

    /// The transcript, unless it is blank.
    fn written_moves(&self) -> Option<&str> {
        self.transcript.as_deref().filter(|text| !tidy(text).is_empty())
    }

    /// As [`GameSpec::load`], but a new game has the settings that are usual between bots.
    pub(crate) fn load_for_match(mut self, kind: Kind, limits: &Limits) -> Result<LoadedGame, Problem> {
        if self.is_new() {
            kind.apply_match_defaults(&mut self.start.settings);
        }
        self.load(kind, limits)
    }

    pub(crate) fn load(mut self, kind: Kind, limits: &Limits) -> Result<LoadedGame, Problem> {
        let facts = kind.facts();
        self.start.settings.check_declared(facts.name, facts.settings)?;
        check_length(self.events.len(), limits)?;

        if facts.rolls_dice && self.is_new() && self.dice.is_none() {
            self.start.seed.get_or_insert_with(Seed::random);
        }

        let mut game = if self.is_bare() {
            let setup = Setup { board: self.board, turn: self.turn.or(self.start.turn), ..self.start };
            let record = kind.start(&setup)?;
            LoadedGame { forced_pass: self.turn.and_then(|asked| record.forced_pass(asked)), record }
        } else {
            let record = self.replay(kind, limits)?;
            self.check_agreement(record.as_ref())?;
            LoadedGame { record, forced_pass: None }
        };
        check_length(game.record.events().len(), limits)?;

        if let Some(dice) = self.dice {
            game.record.give_dice(dice)?;
        }
        game.record.header_mut().update(&self.header);
        Ok(game)
    }

    fn replay(&self, kind: Kind, limits: &Limits) -> Result<BoxedRecord, Refusal> {
        if !self.events.is_empty() {
            return kind.read_events(&self.events, self.start.seed.as_ref());
        }
        match self.written_moves() {
            Some(transcript) => {
                let start = Setup { most_events: Some(limits.events as usize), ..self.start.clone() };
                kind.read_transcript(transcript, &start)
            }
            None => kind.start(&self.start),
        }
    }

    /// Refuses a setting, a board or a turn that the replayed game contradicts.
    fn check_agreement(&self, record: &dyn AnyRecord) -> Result<(), Refusal> {
        self.start.settings.check_agree(&record.settings())?;

        if let Some(board) = &self.board
            && !record.has_board(board)?
        {
            let detail = format!("`board` is not the game's position, which is {}.", record.board());
            return Err(Refusal::mismatch(detail));
        }

        match (self.turn, record.turn()) {
            (Some(given), Some(turn)) => check_turn(given, turn),
            _ => Ok(()),
        }
    }
}

fn check_length(events: usize, limits: &Limits) -> Result<(), Refusal> {
    let most = limits.events as usize;
    if events > most { Err(Refusal::too_many_events(most)) } else { Ok(()) }
}
