//! `outflank bridge`.

use std::time::Duration;

use super::{Verdict, block_on, game_named, say};
use crate::games::any::Kind;
use crate::http::bridge::{Bridge, JSON_LINES};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1:9000")]
    bind: String,
    #[arg(long, default_value = "reversi", value_parser = game_named)]
    game: Kind,
    /// What the engine speaks: gtp, nboard or json [default: gtp where the game has it, else json]
    #[arg(long, alias = "dialect")]
    protocol: Option<String>,
    /// A line to send each time that the engine starts, such as "set depth 8"; may be repeated
    #[arg(long, value_name = "LINE")]
    send: Vec<String>,
    /// Milliseconds for a move whose request gives no time
    #[arg(long, default_value_t = 30_000)]
    time_ms: u32,
    /// The engine and its arguments
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

pub(super) fn run(Arguments { bind, game, protocol, send, time_ms, command }: Arguments) -> Verdict {
    let mut dialects = game.dialects();
    dialects.push(JSON_LINES);
    let is_wanted =
        |dialect: &&str| protocol.as_deref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(dialect));
    let dialect = dialects.iter().copied().find(is_wanted);
    let dialect = dialect
        .ok_or_else(|| format!("--protocol for {} is one of {}", game.facts().name, dialects.join(", ")))?;
    let bridge =
        Bridge { kind: game, dialect, command, greeting: send, time: Duration::from_millis(time_ms.into()) };
    block_on(async {
        let (server, address) =
            bridge.bind(&bind).map_err(|cause| format!("cannot serve the engine on {bind}: {cause}"))?;
        say(format_args!("The engine is listening on http://{address}"))?;
        server.await?;
        Ok(true)
    })
}
