//! Reading users' files.

use std::num::NonZeroUsize;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::files::records::{ReadGame, RecordFile};
use crate::files::roster::{self, ChosenColumns};
use crate::game::encoding::decoding_bytes;
use crate::game::header::Field;
use crate::game::{Seed, Settings, Setup};
use crate::games::any::Kind;
use crate::pool::memory::Footprint;
use crate::referee::bot::Bot;
use crate::wire::files::{FileGame, Remark, Roster};
use crate::wire::referee::BotSpec;
use crate::wire::state::{GameResult, Players};
use crate::wire::{Limits, Problem};

/// The most memory that [`read_roster`] takes. An empty cell is one byte of the file, and a `String`.
pub(crate) fn roster_need(file: &[u8]) -> usize {
    40 * file.len()
}

/// The most memory that [`read_games`] takes, before the first game is read.
pub(crate) fn games_need(file: &[u8]) -> usize {
    decoding_bytes(file)
}

/// The games of a file. Each is read as it is serialised, so the reply is never whole in memory.
pub(crate) struct Games {
    file: RecordFile,
    number: Option<NonZeroUsize>,
    has_moves: bool,
}

/// What is wanted of a file of games.
pub(crate) struct GamesQuery {
    /// Without it, the game is told from the content.
    pub kind: Option<Kind>,
    /// They supply what the file leaves out.
    pub settings: Settings,
    /// Only the game with this number.
    pub number: Option<NonZeroUsize>,
    pub has_moves: bool,
}

pub(crate) fn read_games(bytes: Vec<u8>, query: GamesQuery, limits: &Limits) -> Result<Games, Problem> {
    let GamesQuery { kind, settings, number, has_moves } = query;
    let setup = Setup { settings, most_events: Some(limits.events as usize), ..Setup::default() };
    Ok(Games { file: RecordFile::open(bytes, kind, setup)?, number, has_moves })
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
                let (skipped, most) = number.map_or((0, usize::MAX), |number| (number.get() - 1, 1));
                serializer
                    .collect_seq(file.games().skip(skipped).take(most).map(|game| describe(game, *has_moves)))
            }
        }

        let mut reply = serializer.serialize_map(Some(1))?;
        reply.serialize_entry("games", &List(self))?;
        reply.end()
    }
}

fn describe(ReadGame { kind, line, header, record, fault }: ReadGame, has_moves: bool) -> FileGame {
    let text = |field| header.get(field).map(str::to_owned);
    let (record, events_before, problem) = match record {
        Ok(record) => (Some(record), None, None),
        Err(mut refusal) => (None, refusal.events_before.take(), Some(refusal.into())),
    };

    let read = record.as_deref();
    FileGame {
        game: kind.facts().name,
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
        events_before_problem: events_before.filter(|_| has_moves).map(Vec::from),
        fault,
    }
}

/// Whether a roster may name programs. Its entrants may have typed it, so that takes the organiser's word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Commands {
    Allowed,
    Refused,
}

/// Each bot is checked as a tournament of `kind` would check it, so that all bad rows are named at once.
pub(crate) fn read_roster(
    bytes: &[u8],
    columns: &ChosenColumns,
    commands: Commands,
    kind: Kind,
    limits: &Limits,
) -> Result<Roster, Problem> {
    let check = |spec: &BotSpec| {
        if spec.command.is_some() && commands == Commands::Refused {
            return Err("It names a program, which only `outflank match --allow-commands` runs.".to_owned());
        }
        Bot::check(spec, kind, limits).map(drop).map_err(|problem| problem.detail)
    };
    Ok(roster::read(bytes, columns, check)?)
}

impl Footprint for Roster {
    fn footprint(&self) -> usize {
        let remarks = self.notices.iter().chain(&self.problems);
        let remark_bytes: usize = remarks.map(|remark| size_of::<Remark>() + remark.detail.capacity()).sum();
        remark_bytes + size_of_val(&self.lines[..]) + self.bots.iter().map(bot_bytes).sum::<usize>()
    }
}

fn bot_bytes(bot: &BotSpec) -> usize {
    let headers = bot.headers.iter().flatten().flat_map(|(name, value)| [name, value]);
    let texts = bot.name.iter().chain(&bot.url).chain(headers);
    size_of::<BotSpec>() + texts.map(|text| 2 * size_of::<String>() + text.capacity()).sum::<usize>()
}
