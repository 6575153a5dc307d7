//! Bots, refereed games and checks.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use outflank_rules::game::{Refusal, Setup, Side, Stop};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::engine::StrengthSpec;
use super::macros::{request_with_game, request_with_settings, with_clock};
use super::moves::{Moves, TimedMove};
use super::state::{GameResult, State};
use crate::sandbox::{Limit, Sandbox};

/// How a bot is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    /// Reversi only: `GET ?board=&piece=`, answered with a board
    Fragment,
    /// `POST` of a JSON request, answered with a move
    Json,
}

impl Protocol {
    pub(crate) const ALL: [Protocol; 2] = [Protocol::Fragment, Protocol::Json];

    pub fn name(self) -> &'static str {
        match self {
            Protocol::Fragment => "fragment",
            Protocol::Json => "json",
        }
    }

    /// The protocol with this name, in any case.
    pub(crate) fn named(name: &str) -> Option<Protocol> {
        Protocol::ALL.into_iter().find(|protocol| protocol.name().eq_ignore_ascii_case(name))
    }
}

/// A remote bot or the built-in engine: exactly one of `url`, `level`, `time_ms`, `nodes` and `elo`.
#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Bot)]
pub struct BotSpec {
    /// The bot's name. By default it is the URL's host and path, or the engine's strength.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Where the bot is. Its credentials and query values never appear in a reply or a log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// By default `json`. For Reversi it is `fragment`, unless a warm-up call or a check finds that only `json` works.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocol: Option<Protocol>,
    /// HTTP headers to send with every call. Their values never appear in a reply or a log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub headers: Option<BTreeMap<String, String>>,
    /// How many games it plays at once; by default 1.
    #[schema(minimum = 1)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub concurrency: Option<u32>,
    /// The built-in engine, at this level.
    #[schema(maximum = 10)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u32>,
    /// The built-in engine, with this time for each move, or with less where its clock allows no more.
    #[schema(minimum = 1)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_ms: Option<u32>,
    /// The built-in engine, with this many nodes for each move.
    #[schema(minimum = 1)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u32>,
    /// The built-in engine, at this rating.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elo: Option<u32>,
    /// False turns the built-in engine's opening book off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub book: Option<bool>,
    /// Its own clock, in place of the one that the others have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<BotClock>,
    /// True gives it one more call when each of its games ends: a `json` request with the `result`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notify_end: Option<bool>,
    /// The local program to run. This is never read from JSON, so no request over HTTP can start a program.
    #[serde(skip)]
    pub command: Option<BotCommand>,
    /// The submission that is yet to be built into a `command`. This is never read from JSON either.
    #[serde(skip)]
    pub submission: Option<PathBuf>,
    /// How that program is run.
    #[serde(skip)]
    pub program: ProgramOptions,
}

/// How a local program is run. By default, it can take nothing from another.
#[derive(Clone, Debug, Default)]
pub struct ProgramOptions {
    /// Lines to send each time that it starts.
    pub greeting: Vec<String>,
    /// The folder in which it runs, if not Outflank's own.
    pub folder: Option<PathBuf>,
    /// Whether it runs on between its turns.
    pub ponders: bool,
    /// Whether it thinks without waiting for a free core.
    pub oversubscribes: bool,
    /// Whether it may gain privileges, leave its process group and signal other processes.
    pub is_trusted: bool,
    /// The sandbox in which it is confined.
    pub sandbox: Option<Arc<Sandbox>>,
    /// The folder of logs that takes its standard error, in place of Outflank's own.
    pub logs: Option<PathBuf>,
    pub origin: Origin,
}

/// Where a program comes from.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Origin {
    /// The user gave its command.
    #[default]
    Typed,
    /// It is a submission, whose files give it this version.
    HandedIn { version: String },
    /// It is a submission that could not be read or built, so every start fails with this cause.
    Unusable { cause: String },
}

/// A local program, as the command line or a roster gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct BotCommand {
    /// What it speaks: `json`, `gtp` or `nboard`.
    pub protocol: &'static str,
    /// The executable and its arguments, not yet split into words.
    pub line: String,
}

/// One bot's clock.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct BotClock {
    /// The time for each move. With no `clock_ms` either, it is 2000.
    #[schema(minimum = 1)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_ms: Option<u32>,
    /// The time for all of its moves.
    #[schema(minimum = 1)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock_ms: Option<u32>,
    /// Added to `clock_ms` after each of its moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub increment_ms: Option<u32>,
}

impl BotSpec {
    /// Whether it would run code on this machine.
    pub fn is_local(&self) -> bool {
        self.command.is_some() || self.submission.is_some()
    }

    pub fn strength(&self) -> StrengthSpec {
        StrengthSpec { level: self.level, time_ms: self.time_ms, nodes: self.nodes, elo: self.elo }
    }
}

/// The clock's fields as a request gives them.
#[derive(Clone, Copy, Default)]
pub struct ClockSpec {
    pub time_ms: Option<u32>,
    pub clock_ms: Option<u32>,
    pub increment_ms: Option<u32>,
    pub warmup_ms: Option<u32>,
    pub margin_ms: Option<u32>,
}

with_clock!(request_with_game! {
    /// Two bots, a game to start from, and the clock.
    struct RefereeRequest {
        pub black: BotSpec,
        pub white: BotSpec,
    }
});

with_clock!(request_with_settings! {
    /// A bot to check, the clock that it has to keep, and the settings under which it is to play.
    struct CheckRequest {
        pub bot: BotSpec,
    }
});

impl CheckRequest {
    /// Moves out the settings, and the seed for the positions that they call for.
    pub fn setup(&mut self) -> Result<Setup, Refusal> {
        self.take_setup()
    }
}

request_with_game! {
    /// A bot, and the game in which it is to move.
    struct AskRequest {
        pub bot: BotSpec,
        /// The time for the move; by default 2000.
        #[schema(minimum = 1)]
        pub time_ms: Option<u32>,
        /// Extra time beyond `time_ms`, which the bot is not told of; by default 0.
        pub margin_ms: Option<u32>,
        /// Up to 100 characters that tell the bot which game this is. By default each call has a new one.
        pub game_id: Option<String>,
    }
}

/// The kinds of failure that lose a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FaultCode {
    IllegalMove,
    BadReply,
    Timeout,
    Unreachable,
    HttpStatus,
}

impl FaultCode {
    /// Whether the bot may have hung, crashed or lost its host.
    pub(crate) fn may_mean_down(self) -> bool {
        matches!(self, FaultCode::Timeout | FaultCode::Unreachable | FaultCode::HttpStatus)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            FaultCode::IllegalMove => "illegal_move",
            FaultCode::BadReply => "bad_reply",
            FaultCode::Timeout => "timeout",
            FaultCode::Unreachable => "unreachable",
            FaultCode::HttpStatus => "http_status",
        }
    }
}

/// What a bot did wrong.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Fault {
    pub side: Side,
    pub code: FaultCode,
    /// What went wrong, and the protocol that was tried.
    pub detail: String,
    /// The position that the bot was sent.
    pub board: String,
    /// Backgammon: the roll that it was to play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<u32>>)]
    pub dice: Option<[u8; 2]>,
    /// The moves that were open.
    pub legal: Vec<String>,
    /// What came back. Beyond 200 characters, its middle is cut out and marked `[...]`.
    pub reply: Option<String>,
    /// The HTTP status, where that is the fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub status: Option<u16>,
    /// The limit that a confined program went over, where that is what ended it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub limit: Option<Limit>,
}

impl Fault {
    /// Returns how this fault ends the game.
    pub(crate) fn penalty(&self) -> Stop {
        match self.code {
            FaultCode::Timeout => Stop::Timeout(self.side),
            code => Stop::Forfeit(self.side, code.name().to_owned()),
        }
    }
}

/// A refereed game.
#[derive(Debug, Serialize, ToSchema)]
pub struct GameReport {
    /// Black's name.
    pub black: String,
    /// White's name.
    pub white: String,
    pub result: GameResult,
    pub transcript: String,
    /// The seed, with which anyone can verify the dice.
    pub seed: Option<String>,
    /// Null unless a bot's failure ended the game.
    pub fault: Option<Fault>,
    /// Every move after the starting position.
    #[schema(value_type = Vec<TimedMove>)]
    pub moves: Moves,
    /// The finished game.
    pub state: State,
}

/// One thing that a bot was tried on.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Check {
    pub name: String,
    pub ok: bool,
    /// What a failed check sent, what came back, and what was expected.
    pub detail: String,
}

/// What is right and wrong with a bot.
#[derive(Debug, Serialize, ToSchema)]
pub struct CheckReport {
    /// Whether every check passed.
    pub ok: bool,
    /// The protocol in which a bot at a URL was checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub protocol: Option<Protocol>,
    pub checks: Vec<Check>,
}

/// One checked move from a bot.
#[derive(Debug, Serialize, ToSchema)]
pub struct AskReply {
    /// The bot's move, or null where the bot failed.
    #[serde(rename = "move")]
    pub chosen: Option<String>,
    /// Null unless the bot failed.
    pub fault: Option<Fault>,
    /// The game after the move; unchanged where the bot failed.
    pub state: State,
}
