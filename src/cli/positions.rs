//! `outflank move` and `outflank analyse`.

use std::path::PathBuf;
use std::pin::pin;

use futures_util::StreamExt;
use outflank_arena::files::positions::last_position;
use outflank_arena::files::read_game::ReadGame;
use outflank_arena::report;
use outflank_arena::wire::Problem;
use outflank_arena::wire::batch::{BatchResult, Operation};

use super::flags::{RecordFlags, StrengthFlags};
use super::{CommandResult, Finding, block_on, print_json, print_line, progress};
use crate::ops::engine::EngineQuery;
use crate::ops::{self, Context};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Boards or games, in any file that `replay` reads. Each gets 100 ms, unless a flag says otherwise
    file: PathBuf,
    #[command(flatten)]
    strength: StrengthFlags,
    /// Turn the opening book off
    #[arg(long)]
    no_book: bool,
    /// Print a line for each position, as /batch has it
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    records: RecordFlags,
}

pub(super) fn run(arguments: &Arguments, operation: Operation) -> CommandResult {
    let file = arguments.records.open(&arguments.file)?;
    let first = file.games().next().ok_or_else(|| format!("{} holds no game", arguments.file.display()))?;
    arguments.strength.check(first.game_type)?;
    (first.game_type.load_engine)();

    let query = |game: ReadGame| -> Result<EngineQuery, Problem> {
        let strength = arguments.strength.check(game.game_type)?;
        Ok(EngineQuery { game: last_position(game.record?), strength, book: !arguments.no_book })
    };
    let queries = (1..).zip(file.games()).map(|(number, game)| (game.place(number), query(game)));

    let context = Context::local();
    let bar = progress::bar_of(|| file.games().count());
    block_on(async {
        let mut is_well = true;
        let mut results = pin!(ops::batch::each(&context, operation, queries));
        while let Some((place, result)) = results.next().await {
            is_well &= !matches!(result, BatchResult::Problem { .. });
            bar.suspend(|| {
                if arguments.json {
                    print_json(&result)
                } else {
                    print_line(report::position::describe(&place, &result))
                }
            })?;
            bar.inc(1);
        }
        bar.finish_and_clear();
        Ok(Finding::well_if(is_well))
    })
}
