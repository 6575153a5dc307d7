//! `outflank move` and `outflank analyse` ask the engine about the last position of each game in a file.

use std::error::Error;
use std::path::PathBuf;
use std::pin::pin;

use futures_util::StreamExt;
use outflank_arena::files::positions::last_position;
use outflank_arena::files::read_game::ReadGame;
use outflank_arena::files::records::RecordFile;
use outflank_arena::report;
use outflank_arena::wire::Problem;
use outflank_arena::wire::batch::BatchResult;
use outflank_engines::engine::Goal;

use super::command::{CommandResult, Outcome, block_on, print_reply};
use super::flags::{RecordFlags, StrengthFlags};
use super::progress;
use super::wording::worded;
use crate::ops::engine::EngineQuery;
use crate::ops::{self, Context};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Boards or games, in any file that `replay` reads. Each gets 100 ms, unless a flag says otherwise
    pub file: PathBuf,
    #[command(flatten)]
    pub strength: StrengthFlags,
    /// Turn the opening book off
    #[arg(long)]
    pub no_book: bool,
    /// Print a line for each position, as /batch has it
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub records: RecordFlags,
}

impl Arguments {
    /// Readies the engine for a file's first game.
    pub(super) fn ready_engine(&self, file: &RecordFile) -> Result<(), Box<dyn Error>> {
        let first = file.games().next().ok_or_else(|| format!("{} holds no game", self.file.display()))?;
        self.strength.check(first.game_type)?;
        (first.game_type.load_engine)();
        Ok(())
    }
}

pub(super) fn run(arguments: &Arguments, goal: Goal) -> CommandResult {
    let file = arguments.records.open(&arguments.file)?;
    arguments.ready_engine(&file)?;
    let query = |game: ReadGame| -> Result<EngineQuery, Problem> {
        let strength = arguments.strength.check(game.game_type)?;
        Ok(EngineQuery::about(last_position(game.record?), goal, strength, !arguments.no_book))
    };
    let queries = (1..).zip(file.games()).map(|(number, game)| (game.place(number), query(game)));

    let context = Context::local();
    let bar = progress::of_games(|| Some(file.games().count()));
    block_on(async {
        let mut is_all_answered = true;
        let mut results = pin!(ops::batch::each(&context, queries));
        while let Some((place, mut result)) = results.next().await {
            if let BatchResult::Problem { problem } = &mut result {
                is_all_answered = false;
                if !arguments.json {
                    *problem.detail = worded(&problem.detail).into();
                }
            }
            let describe = |result: &_| report::position::describe(&place, result);
            bar.suspend(|| print_reply(&result, arguments.json, describe))?;
            bar.inc(1);
        }
        bar.finish_and_clear();
        Ok(Outcome::success_if(is_all_answered))
    })
}
