//! The limits on what a server accepts, and the checks of a field against them.

use std::ops::RangeInclusive;
use std::time::Duration;

use outflank_engines::erased::GameType;
use serde::Serialize;
use utoipa::ToSchema;

use super::Problem;

/// One of the limits, for whoever sets them by name.
pub struct Limit {
    pub name: &'static str,
    pub description: &'static str,
    pub default: u32,
    pub field: fn(&mut Limits) -> &mut u32,
}

/// Declares [`Limits`], and the list from which its flags follow.
macro_rules! limits {
    ($(#[doc = $description:tt] $name:ident = $default:expr,)*) => {
        /// The most that this server takes.
        #[derive(Clone, Debug, Serialize, ToSchema)]
        pub struct Limits {
            $(#[doc = $description] pub $name: u32,)*
        }

        impl Limits {
            pub const DECLARED: &[Limit] = &[$(Limit {
                name: stringify!($name),
                description: $description.trim_ascii(),
                default: $default,
                field: |limits| &mut limits.$name,
            }),*];
        }
    };
}

limits! {
    /// Bytes in a request's body
    body_bytes = 2 << 20,
    /// Bytes in the body of a tournament or a report, which may hold finished games
    tournament_bytes = 128 << 20,
    /// Bytes in a file of games
    file_bytes = 64 << 20,
    /// Milliseconds in which a request's body must arrive
    send_ms = 30_000,
    /// Milliseconds for which a caller may leave a reply unread
    read_ms = 60_000,
    /// Events in a game's log
    events = 10_000,
    /// Bots in a tournament
    bots = 200,
    /// Games in a tournament
    games = 50_000,
    /// Games that one tournament plays at once
    concurrency = 64,
    /// Milliseconds of the engine's time for a move or a review
    think_ms = 60_000,
    /// Milliseconds on any of a referee's clocks
    clock_ms = 3_600_000,
    /// Positions in a batch
    batch = 10_000,
    /// Moves in a reviewed game
    review_moves = 1000,
    /// Moves in all the games of a reviewed report
    report_moves = 100_000,
    /// Refereed games, tournaments and checks at once
    refereed = 128,
    /// Calls to bots at once
    bot_calls = 512,
    /// Open connections from callers
    connections = 10_000,
}

impl Limits {
    /// The limits of the command line, which spends only its user's resources and so has hardly any.
    pub const COMMAND_LINE: Limits = Limits {
        body_bytes: u32::MAX,
        tournament_bytes: u32::MAX,
        file_bytes: u32::MAX,
        send_ms: u32::MAX,
        read_ms: u32::MAX,
        events: u32::MAX,
        bots: 1000,
        games: 10_000_000,
        concurrency: 512,
        think_ms: u32::MAX,
        clock_ms: u32::MAX,
        batch: u32::MAX,
        review_moves: u32::MAX,
        report_moves: u32::MAX,
        refereed: 1,
        bot_calls: 512,
        connections: 0,
    };

    /// The most `nodes` for a move: about what the game's engine searches in the longest time.
    pub fn nodes(&self, game_type: GameType) -> u32 {
        self.think_ms.saturating_mul(game_type.nodes_per_ms)
    }
}

/// Refuses a field's value that is out of range.
pub fn within(field: &str, value: u32, range: RangeInclusive<u32>) -> Result<u32, Problem> {
    if !range.contains(&value) {
        let (min, max) = range.into_inner();
        return Err(Problem::bad_field(field, format!("is {value}, but must be from {min} to {max}.")));
    }
    Ok(value)
}

/// Checks an optional field of milliseconds against its range, and converts it.
pub(crate) fn millis(
    field: &str,
    value: Option<u32>,
    range: RangeInclusive<u32>,
) -> Result<Option<Duration>, Problem> {
    let Some(value) = value else { return Ok(None) };
    let ms = within(field, value, range)?;
    Ok(Some(Duration::from_millis(ms.into())))
}
