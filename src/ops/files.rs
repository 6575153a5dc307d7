//! Reading users' files.

use outflank_arena::files::read_game::ReadGame;
use outflank_arena::files::records::RecordFile;
use outflank_arena::files::roster::{self, ChosenColumns};
use outflank_arena::pool::memory::Footprint;
use outflank_arena::referee::bot::Bot;
use outflank_arena::wire::files::{FileGame, Roster};
use outflank_arena::wire::limits::within;
use outflank_arena::wire::referee::BotSpec;
use outflank_arena::wire::state::{GameResult, Players};
use outflank_arena::wire::{Detail, Limits, Problem, Remedy};
use outflank_engines::erased::GameType;
use outflank_rules::encoding::DECODING_GROWTH;
use outflank_rules::game::header::Field;
use outflank_rules::game::{Seed, Settings, Setup};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

/// The most memory that [`read_roster`] takes. An empty cell is one byte of the file, and a `String`.
pub(crate) fn roster_need(file: &[u8]) -> usize {
    40 * file.len()
}

/// The most memory that [`read_games`] takes, before the first game is read.
pub(crate) fn games_need(file: &[u8]) -> usize {
    DECODING_GROWTH * file.len()
}

/// The games of a file. Each is read as it is serialised, so the reply is never whole in memory.
pub(crate) struct Games {
    file: RecordFile,
    number: Option<u32>,
    has_moves: bool,
}

/// What is wanted of a file of games.
pub(crate) struct GamesQuery {
    /// Without it, the game is told from the content.
    pub game_type: Option<GameType>,
    /// They supply what the file leaves out.
    pub settings: Settings,
    /// Only the game with this number.
    pub number: Option<u32>,
    pub has_moves: bool,
}

pub(crate) fn read_games(bytes: Vec<u8>, query: GamesQuery, limits: &Limits) -> Result<Games, Problem> {
    let GamesQuery { game_type, settings, number, has_moves } = query;
    number.map(|number| within("number", number, 1..=u32::MAX)).transpose()?;
    let setup = Setup { settings, max_events: Some(limits.events as usize), ..Setup::default() };
    Ok(Games { file: RecordFile::open(bytes, game_type, setup)?, number, has_moves })
}

impl Footprint for Games {
    fn footprint(&self) -> usize {
        self.file.memory_need()
    }
}

impl Serialize for Games {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct List<'a>(&'a Games);

        impl Serialize for List<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let Games { file, number, has_moves } = self.0;
                let (skipped, most) = number.map_or((0, usize::MAX), |number| (number as usize - 1, 1));
                serializer
                    .collect_seq(file.games().skip(skipped).take(most).map(|game| describe(game, *has_moves)))
            }
        }

        let mut reply = serializer.serialize_map(Some(1))?;
        reply.serialize_entry("games", &List(self))?;
        reply.end()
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

/// Whether a roster may name programs. Its entrants may have typed it, so that takes the organiser's word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Commands {
    Allowed,
    Refused,
}

/// Each bot is checked as a tournament of `game_type` would check it, so that all bad rows are named at once.
pub(crate) fn read_roster(
    bytes: &[u8],
    columns: &ChosenColumns,
    commands: Commands,
    game_type: GameType,
    limits: &Limits,
) -> Result<Roster, Problem> {
    let check = |spec: &BotSpec| {
        if spec.command.is_some() && commands == Commands::Refused {
            return Err(Problem::bad_request(Detail::with_remedy(
                "It names a program.",
                Remedy::AllowCommands,
            )));
        }
        Bot::check(spec, game_type, limits).map(drop)
    };
    roster::read(bytes, columns, check)
}
