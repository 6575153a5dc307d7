//! Reading users' files.

use outflank_arena::files::read_game::ReadGame;
use outflank_arena::files::records::RecordFile;
use outflank_arena::files::roster::{self, ChosenColumns};
use outflank_arena::files::source::Source;
use outflank_arena::pool::memory::Footprint;
use outflank_arena::referee::bot::Bot;
use outflank_arena::wire::files::{FileGame, GamesParameters, Remark, Roster};
use outflank_arena::wire::limits::within;
use outflank_arena::wire::referee::BotSpec;
use outflank_arena::wire::state::{GameResult, Players};
use outflank_arena::wire::{Detail, Limits, Problem, Remedy};
use outflank_engines::erased::GameType;
use outflank_rules::encoding::DECODING_GROWTH;
use outflank_rules::game::header::Field;
use outflank_rules::game::{Seed, Setup};
use serde::{Serialize, Serializer};

/// Returns the most memory that [`read_roster`] takes. An empty cell is one byte of the file, but a whole
/// `String` once it is read.
pub(crate) fn roster_need(file: &[u8]) -> usize {
    40 * file.len()
}

/// Returns the most memory that [`read_games`] takes before the first game is read.
pub(crate) fn games_need(file: &[u8]) -> usize {
    DECODING_GROWTH * file.len()
}

/// The reply to `/v1/games/read`. Each game is read as it is serialised, so the reply is never whole in memory.
#[derive(Serialize)]
pub(crate) struct GamesReply {
    games: Games,
    notices: Vec<Remark>,
}

struct Games {
    file: RecordFile,
    /// The only game that is wanted, counted from 1.
    number: Option<u32>,
    has_moves: bool,
    /// Games that are skipped write nothing, so no failed write would show that the caller has left.
    is_wanted: Box<dyn Fn() -> bool + Send>,
}

/// Opens a file of games. `game_type` is the one that `parameters` names; without it, the content decides.
pub(crate) fn read_games(
    source: Source,
    game_type: Option<GameType>,
    GamesParameters { number, moves, settings, .. }: GamesParameters,
    limits: &Limits,
    is_wanted: impl Fn() -> bool + Send + 'static,
) -> Result<GamesReply, Problem> {
    number.map(|number| within("number", number, 1..=u32::MAX)).transpose()?;
    let setup = Setup { settings, max_events: Some(limits.events as usize), ..Setup::default() };
    let file = RecordFile::open(source, game_type, setup)?;
    Ok(GamesReply {
        notices: file.notices(),
        games: Games { file, number, has_moves: moves.unwrap_or(true), is_wanted: Box::new(is_wanted) },
    })
}

impl Footprint for GamesReply {
    fn footprint(&self) -> usize {
        self.games.file.memory_need()
    }
}

impl Serialize for Games {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (skipped, count) = self.number.map_or((0, usize::MAX), |number| (number as usize - 1, 1));
        let games = self.file.games().take_while(|_| (self.is_wanted)()).skip(skipped).take(count);
        serializer.collect_seq(games.map(|game| describe(game, self.has_moves)))
    }
}

fn describe(ReadGame { game_type, line, header, record, fault }: ReadGame, has_moves: bool) -> FileGame {
    let text = |field| header.get(field).map(str::to_owned);
    let (record, events_before, problem) = match record {
        Ok(record) => (Some(record), None, None),
        Err(refusal) => {
            (None, refusal.events_before().filter(|_| has_moves).map(Vec::from), Some(refusal.into()))
        }
    };

    let read = record.as_deref();
    FileGame {
        game: game_type.name,
        line: line.map(|line| line as u32),
        players: Players::of(&header),
        event: text(Field::Event),
        date: text(Field::Date),
        recorded_result: text(Field::Result),
        result_mismatch: read.and_then(|record| record.result_mismatch()),
        result: read.and_then(|record| record.outcome()).map(GameResult::from),
        transcript: read.filter(|_| has_moves).map(|record| record.standalone_transcript()),
        seed: read.and_then(|record| record.seed()).map(Seed::to_hex),
        events: record.filter(|_| has_moves).map(|record| record.into_events()),
        problem,
        events_before_problem: events_before,
        fault,
    }
}

/// Whether a roster may name programs to run. The entrants may have typed the roster themselves, so the
/// organiser has to allow it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Commands {
    Allowed,
    Refused,
}

/// Reads a roster. Each bot is checked as a tournament of `game_type` would check it, so that all bad rows
/// are named at once. It gives up when `is_wanted` turns false.
pub(crate) fn read_roster(
    file: &Source,
    columns: &ChosenColumns,
    commands: Commands,
    game_type: GameType,
    limits: &Limits,
    is_wanted: impl Fn() -> bool,
) -> Result<Roster, Problem> {
    let check = |spec: &BotSpec| {
        if spec.is_local() && commands == Commands::Refused {
            let detail = Detail::with_remedy("It names a program.", Remedy::AllowCommands);
            return Err(Problem::bad_request(detail));
        }
        // A submission is checked once it has been built.
        if spec.submission.is_some() { Ok(()) } else { Bot::check(spec, game_type, limits).map(drop) }
    };
    roster::read(file, columns, check, is_wanted)
}
