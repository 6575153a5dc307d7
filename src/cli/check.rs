//! `outflank check`.

use super::roster::{RemoteOptions, read_bot};
use super::{Verdict, block_on, game_named, local_referee, say, say_json};
use crate::games::any::Kind;
use crate::referee::bot::Bot;
use crate::referee::clock::{Clock, DEFAULT_WARM_UP};
use crate::wire::Limits;
use crate::wire::referee::ClockSpec;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The bot's URL
    url: String,
    #[arg(long, default_value = "reversi", value_parser = game_named)]
    game: Kind,
    #[command(flatten)]
    remote: RemoteOptions,
    #[command(flatten)]
    clock: ClockSpec,
    /// Print what /check returns
    #[arg(long)]
    json: bool,
}

pub(super) fn run(Arguments { url, game, remote, clock, json }: Arguments) -> Verdict {
    let bot = Bot::new(&remote.apply(read_bot(&url)?)?, "URL", game, &Limits::NONE)?;
    let report =
        block_on(local_referee().check(&bot, game, Clock::new(clock, DEFAULT_WARM_UP, &Limits::NONE)?))?;
    if json {
        say_json(&report)?;
    } else {
        for check in &report.checks {
            say(format_args!(
                "{:<4}  {}: {}",
                if check.ok { "ok" } else { "FAIL" },
                check.name,
                check.detail
            ))?;
        }
    }
    Ok(report.ok)
}
