//! What is read from users' files.

use outflank_rules::game::{Event, Settings};
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use super::referee::{BotSpec, Fault};
use super::settings::{Message, Splitter};
use super::state::{GameResult, Players};
use super::{Detail, Problem};

/// The query that goes with a file of games.
#[derive(Deserialize)]
// `remote` makes the derived code an inherent function, so that reading can go through a `Splitter`.
#[serde(remote = "Self", deny_unknown_fields)]
pub struct GamesParameters {
    pub game: Option<String>,
    pub encoding: Option<String>,
    pub number: Option<u32>,
    pub moves: Option<bool>,
    #[serde(skip)]
    pub settings: Settings,
}

impl<'de> Deserialize<'de> for GamesParameters {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut settings = Settings::default();
        let read =
            GamesParameters::deserialize(Splitter::new(deserializer, Message::Request, &mut settings))?;
        Ok(GamesParameters { settings, ..read })
    }
}

/// The query that goes with a roster.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RosterParameters {
    pub name_column: Option<String>,
    pub bot_column: Option<String>,
    pub encoding: Option<String>,
    pub game: Option<String>,
}

// It only describes the reply, which is written a game at a time.
/// The games of a file.
#[derive(ToSchema)]
pub struct FileGames {
    /// The games, in the file's order.
    pub games: Vec<FileGame>,
    /// What was decided in reading it, such as that its encoding was guessed.
    pub notices: Vec<Remark>,
}

/// One game of a file. It has either `transcript` and `events`, or `problem`.
#[derive(Serialize, ToSchema)]
pub struct FileGame {
    /// The game's name.
    pub game: &'static str,
    /// The line on which it begins, from 1; null in a binary file.
    pub line: Option<u32>,
    /// The players' names, or null where the file names neither.
    pub players: Option<Players>,
    /// The tournament or other event.
    pub event: Option<String>,
    /// The date, as the file wrote it.
    pub date: Option<String>,
    /// The result as the file wrote it.
    pub recorded_result: Option<String>,
    /// Present where the moves contradict `recorded_result`: a sentence with both results.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result_mismatch: Option<String>,
    /// Present where the moves end the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<GameResult>,
    /// The moves, after the board on which they begin if that is not the usual one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
    /// The event log.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "super::events::write_if_some")]
    pub events: Option<Vec<Event>>,
    /// Present where the file has the game's seed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<Problem>,
    /// Beside a `problem` with a move: the event log as far as it could be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "super::events::write_if_some")]
    pub events_before_problem: Option<Vec<Event>>,
    /// Present where a bot's failure ended a refereed game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Box<Fault>>,
}

/// The bots of a roster.
#[derive(Default, Serialize, ToSchema)]
pub struct Roster {
    /// The bots in the form that a tournament takes, with their URLs and headers whole.
    pub bots: Vec<BotSpec>,
    /// The line of each of `bots`, from 1.
    pub lines: Vec<u32>,
    /// What was decided in reading it, such as that a later row replaces an earlier one.
    pub notices: Vec<Remark>,
    /// Every row that gives no bot, or else the columns that cannot be told apart.
    pub problems: Vec<Remark>,
}

/// Something about one line of a file.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct Remark {
    /// The line's number, from 1.
    pub line: u32,
    /// A sentence that says what was found.
    #[schema(value_type = String)]
    pub detail: Detail,
    /// The bot's field in which the cause is, such as `url`; or the parameter that settles a doubt, such as
    /// `name_column`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub field: Option<Box<str>>,
    /// Where a roster's row gives no bot: the name in that row, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub name: Option<String>,
}

impl Remark {
    pub(crate) fn new(line: usize, detail: impl Into<Detail>) -> Remark {
        Remark::of(line, Problem::bad_request(detail))
    }

    pub(crate) fn of(line: usize, problem: Problem) -> Remark {
        Remark { line: line as u32, detail: *problem.detail, field: problem.field, name: None }
    }
}
