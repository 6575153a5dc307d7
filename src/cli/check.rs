//! `outflank check` finds what is wrong with a bot.

use outflank_arena::files::entrant::read_entrant;
use outflank_arena::report;
use outflank_engines::erased::GameType;
use outflank_rules::game::Setup;

use super::command::{CommandResult, Outcome, block_on, print_reply};
use super::flags::{ClockFlags, RemoteFlags, SettingFlags, default_game, parse_game};
use crate::ops::check::Candidate;
use crate::ops::{self, Context};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A URL, dir:SUBMISSION, cmd:COMMAND, gtp:COMMAND or nboard:COMMAND
    #[arg(value_name = "BOT")]
    entrant: String,
    /// The game that the bot plays
    #[arg(long, default_value = default_game(), value_parser = parse_game)]
    game: GameType,
    #[command(flatten)]
    remote: RemoteFlags,
    #[command(flatten)]
    clock: ClockFlags,
    /// Print what /check returns
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Settings, for a bot that plays only under some")]
    settings: SettingFlags,
}

pub(super) fn run(arguments: &Arguments) -> CommandResult {
    let mut bot = read_entrant(&arguments.entrant)?;
    let Some(_confinement) = arguments.remote.ready_only(&mut bot)? else { return Ok(Outcome::Failure) };

    let context = Context::local();
    let candidate = Candidate::new(&bot, "BOT", arguments.clock.into(), arguments.game, &context.limits)?
        .under(Setup { settings: arguments.settings.0.clone(), ..Setup::default() })?;
    let checked = block_on(async { ops::check::check(&context, context.admit(candidate).await?).await })?;

    print_reply(&checked, arguments.json, report::game::checks)?;
    Ok(Outcome::success_if(checked.ok))
}
