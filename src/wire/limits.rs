//! What a server takes at most.

use std::ops::RangeInclusive;
use std::time::Duration;

use serde::Serialize;
use utoipa::ToSchema;

use super::Problem;

/// The most that this server takes.
#[derive(Clone, Debug, Serialize, ToSchema, clap::Args)]
#[command(next_help_heading = "Limits")]
pub(crate) struct Limits {
    /// Bytes in a request's body
    #[arg(long = "max-body-bytes", env = "OUTFLANK_MAX_BODY_BYTES", default_value_t = 2 << 20)]
    pub body_bytes: u32,
    /// Bytes in a tournament request's body, which may hold finished games
    #[arg(long = "max-tournament-bytes", env = "OUTFLANK_MAX_TOURNAMENT_BYTES", default_value_t = 32 << 20)]
    pub tournament_bytes: u32,
    /// Milliseconds in which a request's body must arrive
    #[arg(long = "max-send-ms", env = "OUTFLANK_MAX_SEND_MS", default_value_t = 30_000)]
    pub send_ms: u32,
    /// Events in a game's log
    #[arg(long = "max-events", env = "OUTFLANK_MAX_EVENTS", default_value_t = 10_000)]
    pub events: u32,
    /// Bots in a tournament
    #[arg(long = "max-bots", env = "OUTFLANK_MAX_BOTS", default_value_t = 200)]
    pub bots: u32,
    /// Games in a tournament
    #[arg(long = "max-games", env = "OUTFLANK_MAX_GAMES", default_value_t = 50_000)]
    pub games: u32,
    /// Games that one tournament plays at once
    #[arg(long = "max-concurrency", env = "OUTFLANK_MAX_CONCURRENCY", default_value_t = 64)]
    pub concurrency: u32,
    /// Milliseconds of the engine's time for a move or a review
    #[arg(long = "max-think-ms", env = "OUTFLANK_MAX_THINK_MS", default_value_t = 60_000)]
    pub think_ms: u32,
    /// Milliseconds on any of a referee's clocks
    #[arg(long = "max-clock-ms", env = "OUTFLANK_MAX_CLOCK_MS", default_value_t = 3_600_000)]
    pub clock_ms: u32,
    /// Moves in a reviewed game
    #[arg(long = "max-review-moves", env = "OUTFLANK_MAX_REVIEW_MOVES", default_value_t = 1000)]
    pub review_moves: u32,
    /// Refereed games, tournaments and checks at once
    #[arg(long = "max-refereed", env = "OUTFLANK_MAX_REFEREED", default_value_t = 128)]
    pub refereed: u32,
    /// Calls to bots at once
    #[arg(long = "max-bot-calls", env = "OUTFLANK_MAX_BOT_CALLS", default_value_t = 512)]
    pub bot_calls: u32,
}

impl Limits {
    /// For the command line, which spends only its user's resources.
    pub(crate) const NONE: Limits = Limits {
        body_bytes: u32::MAX,
        tournament_bytes: u32::MAX,
        send_ms: u32::MAX,
        events: u32::MAX,
        bots: 1000,
        games: 10_000_000,
        concurrency: 512,
        think_ms: u32::MAX,
        clock_ms: u32::MAX,
        review_moves: u32::MAX,
        refereed: 1,
        bot_calls: 512,
    };
}

/// Refuses a field's value that is out of range.
pub(crate) fn within(field: &str, value: u32, range: RangeInclusive<u32>) -> Result<u32, Problem> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(Problem::bad_request(format!(
        "`{field}` is {value}, but must be from {} to {}.",
        range.start(),
        range.end()
    )))
}

/// A field of milliseconds, where it is given.
pub(crate) fn millis(
    field: &str,
    value: Option<u32>,
    range: RangeInclusive<u32>,
) -> Result<Option<Duration>, Problem> {
    value.map(|value| within(field, value, range).map(|ms| Duration::from_millis(ms.into()))).transpose()
}
