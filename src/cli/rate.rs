//! `outflank rate` finds a bot's rating by games against the engine.

use outflank_arena::report;
use outflank_arena::wire::rating::Rating;
use outflank_engines::erased::GameType;

use super::command::{CommandResult, Outcome, block_on, print_reply, stop_signal};
use super::flags::{BotFlags, SettingFlags, default_game, parse_game};
use super::progress;
use crate::ops::rate::RateRequest;
use crate::ops::{self, Context};

/// After `n` even games, a 95% interval is about this many Elo either way, divided by the square root of `n`.
const ELO_OF_ONE_GAME: f64 = 690.0;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    bot: BotFlags,
    /// The game to play. Go is played on 9x9, unless --size says otherwise
    #[arg(long, default_value = default_game(), value_parser = parse_game)]
    game: GameType,
    /// Stop when the 95% interval is this many Elo either way. Half as many take four times the games
    #[arg(long, value_name = "ELO", default_value_t = 50, value_parser = clap::value_parser!(u32).range(1..))]
    within: u32,
    /// Stop after this many games in any case
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(2..))]
    max_games: u32,
    /// Fixes the openings, the dice and the opponents' choices, in hexadecimal [default: random]
    #[arg(long)]
    seed: Option<String>,
    /// Print the rating as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: SettingFlags,
}

pub(super) fn run(arguments: &Arguments) -> CommandResult {
    let Some((bot, _confinement)) = arguments.bot.ready()? else { return Ok(Outcome::Failure) };
    let request = RateRequest {
        bot,
        clock: arguments.bot.clock.into(),
        settings: arguments.settings.0.clone(),
        seed: arguments.seed.as_deref().map(str::parse).transpose()?,
        within: arguments.within,
        max_games: arguments.max_games,
    };
    let context = Context::local();
    let run = request.check(arguments.game, &context.limits)?;

    let likely_games =
        (ELO_OF_ONE_GAME / f64::from(arguments.within)).powi(2).min(arguments.max_games.into());
    let bar = progress::bar(likely_games as usize);
    let show = |rating: &Rating| {
        bar.set_length((likely_games as u64).max(rating.games.into()));
        bar.set_position(rating.games.into());
        bar.set_message(format!("{} to {} Elo", rating.elo_low, rating.elo_high));
    };
    let rating =
        block_on(async { ops::rate::rate(&context, context.admit(run).await?, show, stop_signal()).await })?;
    bar.finish_and_clear();

    if rating.games == 0 {
        eprintln!("{}", report::bot::rating(&rating, &[]));
    } else {
        let levels = arguments.game.scale().levels();
        print_reply(&rating, arguments.json, |rating| report::bot::rating(rating, &levels))?;
    }
    Ok(Outcome::success_if(rating.games > 0))
}
