//! `outflank review` finds what each move of a game lost.

use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;

use outflank_arena::report;
use outflank_arena::wire::engine::StrengthSpec;
use outflank_arena::wire::game::LoadedGame;
use outflank_engines::engine::Goal;
use outflank_engines::erased::BoxedRecord;

use super::command::{CommandResult, Outcome, block_on, print_reply};
use super::flags::RecordFlags;
use crate::ops::engine::EngineQuery;
use crate::ops::{self, Context};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Any file that `replay` reads
    file: PathBuf,
    /// Which game of the file, from 1
    #[arg(long, default_value = "1")]
    number: std::num::NonZeroUsize,
    /// A fixed amount of work for each move, 1 to 10
    #[arg(long, conflicts_with = "time_ms")]
    level: Option<u32>,
    /// Milliseconds for the whole game [default: 2000]
    #[arg(long)]
    time_ms: Option<u32>,
    /// The nodes for each move
    #[arg(long, conflicts_with_all = ["level", "time_ms"])]
    nodes: Option<u32>,
    /// Print what /review returns
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    records: RecordFlags,
}

pub(super) fn run(arguments: &Arguments) -> CommandResult {
    let record = read_game(arguments)?;
    let game_type = record.game_type();

    let context = Context::local();
    let &Arguments { level, time_ms, nodes, .. } = arguments;
    let strength = StrengthSpec { level, time_ms, nodes, elo: None }.check(game_type, &context.limits)?;
    let query = EngineQuery::about(LoadedGame { record, forced_pass: None }, Goal::BestMove, strength, true);

    (game_type.load_engine)();
    let mut memory = context.pool().empty_reservation();
    let review = block_on(ops::review::review(&context, query, |_| {}, &mut memory, Instant::now()))?;

    print_reply(&review, arguments.json, |review| report::game::review(review, game_type.score_unit))?;
    Ok(Outcome::Success)
}

fn read_game(arguments: &Arguments) -> Result<BoxedRecord, Box<dyn Error>> {
    let file = arguments.records.open(&arguments.file)?;
    let mut games = file.games();

    let number = arguments.number.get();
    let record =
        games.nth(number - 1).ok_or_else(|| format!("the file has no game number {number}"))?.record?;
    if number == 1 && games.next().is_some() {
        eprintln!("This is the first of the file's games; --number picks another.");
    }
    if let Some(mismatch) = record.result_mismatch() {
        eprintln!("{mismatch}");
    }
    Ok(record)
}
