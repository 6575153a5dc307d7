//! The game that a request names, and the one way to turn it into a verified record.

use outflank_engines::erased::{AnyRecord, BoxedRecord, ForcedPass, GameType};
use outflank_rules::game::header::Header;
use outflank_rules::game::match_score::MatchScore;
use outflank_rules::game::rules::check_turn;
use outflank_rules::game::text::tidy;
use outflank_rules::game::{Event, Refusal, Setup, Side};

use super::{Limits, Problem};
use crate::random::random_seed;

/// What a request says about its game, not yet checked.
#[derive(Default)]
pub struct GameSpec {
    /// The seed, the settings, and where a transcript begins.
    pub start: Setup,
    pub board: Option<String>,
    pub turn: Option<Side>,
    pub transcript: Option<String>,
    pub events: Vec<Event>,
    pub dice: Option<[u8; 2]>,
    pub match_score: Option<MatchScore>,
    /// The players, event and date, which override what a transcript says.
    pub header: Header,
}

/// The game that a [`GameSpec`] names, verified.
pub struct LoadedGame {
    pub record: BoxedRecord,
    /// This is set where the request gave a bare board, and a `turn` that has no move on it.
    pub forced_pass: Option<ForcedPass>,
}

impl GameSpec {
    /// Whether it names the usual start.
    pub fn is_new(&self) -> bool {
        self.board.is_none() && self.is_bare()
    }

    /// Whether it is a new game whose dice are left to Outflank, so that loading gives it a random seed.
    pub fn needs_seed(&self, game_type: GameType) -> bool {
        game_type.rolls_dice && self.is_new() && self.dice.is_none() && self.start.seed.is_none()
    }

    /// Whether it says nothing of how the position came about.
    fn is_bare(&self) -> bool {
        self.start.board.is_none() && self.events.is_empty() && self.written_moves().is_none()
    }

    /// Returns the transcript, unless it is blank.
    fn written_moves(&self) -> Option<&str> {
        self.transcript.as_deref().filter(|text| !tidy(text).is_empty())
    }

    /// Loads the game as [`GameSpec::load`] does, but gives a new game the settings that are usual between
    /// bots.
    pub fn load_for_match(mut self, game_type: GameType, limits: &Limits) -> Result<LoadedGame, Problem> {
        if self.is_new() {
            (game_type.apply_match_defaults)(&mut self.start.settings);
        }
        self.load(game_type, limits)
    }

    /// Replays `events`, or else `transcript`, or else sets up `board`, and refuses any other field that
    /// contradicts the result.
    pub fn load(mut self, game_type: GameType, limits: &Limits) -> Result<LoadedGame, Problem> {
        self.start.settings.check_declared(game_type.name, game_type.settings)?;
        check_length(self.events.len(), limits).map_err(|refusal| refusal.about("events"))?;

        if self.needs_seed(game_type) {
            self.start.seed = Some(random_seed());
        }

        let mut game = if self.is_bare() {
            let setup = Setup { board: self.board, turn: self.turn.or(self.start.turn), ..self.start };
            let record = game_type.rules.start(&setup).map_err(|refusal| refusal.about("board"))?;
            LoadedGame { forced_pass: self.turn.and_then(|asked| record.forced_pass(asked)), record }
        } else {
            let record = self.replay(game_type, limits)?;
            self.check_agreement(record.as_ref())?;
            self.match_score = self.match_score.or_else(|| self.match_score_in_board(record.as_ref()));
            LoadedGame { record, forced_pass: None }
        };
        check_length(game.record.events().len(), limits)?;

        if let Some(dice) = self.dice {
            game.record.give_dice(dice).map_err(|refusal| refusal.about("dice"))?;
        }
        if let Some(score) = self.match_score {
            game.record.give_match_score(score).map_err(|refusal| refusal.about("match"))?;
        }
        game.record.header_mut().update(&self.header);
        Ok(game)
    }

    fn replay(&self, game_type: GameType, limits: &Limits) -> Result<BoxedRecord, Refusal> {
        if !self.events.is_empty() {
            return game_type.rules.read_events(&self.events, self.start.seed.as_ref()).map_err(|refusal| {
                let field = refusal.at.map_or("events".to_owned(), |at| format!("events[{at}]"));
                refusal.about(field)
            });
        }
        let Some(transcript) = self.written_moves() else {
            return game_type.rules.start(&self.start).map_err(|refusal| refusal.about("start_board"));
        };
        let start = Setup { max_events: Some(limits.events as usize), ..self.start.clone() };
        game_type.rules.read_transcript(transcript, &start).map_err(|refusal| refusal.about("transcript"))
    }

    /// Returns the score that a `board` holds, where it stands beside the moves of `record`.
    fn match_score_in_board(&self, record: &dyn AnyRecord) -> Option<MatchScore> {
        let board = self.board.as_ref().filter(|&board| *board != record.board())?;
        record.game_type().rules.start(&Setup::from_board(board, record.turn()?)).ok()?.match_score()
    }

    /// Refuses a setting, a board or a turn that the replayed game contradicts.
    fn check_agreement(&self, record: &dyn AnyRecord) -> Result<(), Refusal> {
        self.start.settings.check_agree(&record.settings())?;

        if let Some(board) = &self.board
            && !record.has_board(board).map_err(|refusal| refusal.about("board"))?
        {
            let detail = format!("`board` is not the game's position, which is {}.", record.board());
            return Err(Refusal::mismatch(detail).about("board"));
        }

        match (self.turn, record.turn()) {
            (Some(given), Some(turn)) => check_turn(given, turn).map_err(|refusal| refusal.about("turn")),
            _ => Ok(()),
        }
    }
}

fn check_length(events: usize, limits: &Limits) -> Result<(), Refusal> {
    let max = limits.events as usize;
    if events > max { Err(Refusal::too_many_events(max)) } else { Ok(()) }
}
