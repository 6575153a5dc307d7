//! The speed of the search.

use std::time::Instant;

use outflank_engines::engine::{Budget, Effort, Engine, Goal, TOP_LEVEL};
use outflank_rules::game::Game;

use super::start::new_game;
use crate::Outcome;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[arg(long, default_value_t = 9)]
    size: u8,
    #[arg(long, default_value_t = 3)]
    searches: u64,
}

pub(super) fn measure(options: &Options) -> Outcome {
    let record = new_game(options.size)?;
    let game = record.game();
    let search = |variety| {
        let budget = Budget {
            goal: Goal::EVERY_MOVE,
            variety: Some(variety),
            ..Budget::new(Effort::Level(TOP_LEVEL))
        };
        game.search(&game.legal(), &budget).nodes
    };

    let started = Instant::now();
    let visits: u64 = (0..options.searches).map(search).sum();
    let seconds = started.elapsed().as_secs_f64();
    println!("{visits} visits in {seconds:.2} s: {:.0} a second", visits as f64 / seconds);
    Ok(())
}
