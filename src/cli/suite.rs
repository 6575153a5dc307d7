//! `outflank suite` finds the positions of a file in which a bot goes wrong.

use std::error::Error;
use std::path::PathBuf;

use outflank_arena::files::entrant::read_entrant;
use outflank_arena::files::positions::{by_game, exercises};
use outflank_arena::files::records::RecordFile;
use outflank_arena::report;
use outflank_engines::erased::GameType;

use super::command::{CommandResult, Outcome, block_on, print_reply};
use super::flags::{BotFlags, RecordFlags};
use super::progress;
use crate::ops::check::Candidate;
use crate::ops::{self, Context};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    bot: BotFlags,
    /// OBF with scores, or any file that `replay` reads. A game with a result gives all of its positions
    file: PathBuf,
    /// The engine that scores what the file does not: level:N, time_ms:N or nodes:N
    #[arg(long, value_name = "STRENGTH", default_value = "level:8")]
    judge: String,
    /// How many of the worst moves to show
    #[arg(long, value_name = "N", default_value_t = 5)]
    worst: usize,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    records: RecordFlags,
}

pub(super) fn run(arguments: &Arguments) -> CommandResult {
    let file = arguments.records.open(&arguments.file)?;
    let (game_type, count) =
        survey(&file).map_err(|cause| format!("{}: {cause}", arguments.file.display()))?;

    let context = Context::local();
    let judge =
        read_entrant(&arguments.judge).unwrap_or_default().strength().check(game_type, &context.limits)?;
    let judge = judge.ok_or("--judge takes level:N, time_ms:N or nodes:N")?;
    let clock = arguments.bot.clock.into();
    let Some((bot, _confinement)) = arguments.bot.ready()? else { return Ok(Outcome::Failure) };
    let candidate = Candidate::new(&bot, "BOT", clock, game_type, &context.limits)?;

    (game_type.load_engine)();
    let bar = progress::bar(count);
    let results = block_on(async {
        let candidate = context.admit(candidate).await?;
        ops::suite::suite(&context, candidate, exercises(&file), judge, arguments.worst, || bar.inc(1)).await
    })?;
    bar.finish_and_clear();

    print_reply(&results, arguments.json, |results| report::bot::suite(results, game_type.score_unit))?;
    Ok(Outcome::success_if(results.faults == 0))
}

/// Returns the file's type of game, and how many positions it has. A fault in the file shows here, before the
/// bot is called.
fn survey(file: &RecordFile) -> Result<(GameType, usize), Box<dyn Error>> {
    let mut game_type: Option<GameType> = None;
    let mut count = 0;
    for game in by_game(file) {
        let game = game?;
        let (own_type, place) = (game.game_type(), game.place.clone());
        let positions = game.count_left()?;
        if positions > 0 && game_type.get_or_insert(own_type).name != own_type.name {
            return Err(format!("{place} is of {}, unlike those before it", own_type.name).into());
        }
        count += positions;
    }
    Ok((game_type.ok_or("it has no position with a move to choose")?, count))
}
