//! The strength of the levels, and the speed of the search.

use std::time::Instant;

use super::{engine_move, new_game};
use crate::game::Game;
use crate::game::engine::{Budget, Effort, Engine, Goal, TOP_LEVEL};
use crate::train::Outcome;
use crate::train::duel::Duel;

#[derive(clap::Args)]
pub(in crate::train) struct Ladder {
    /// The levels to play against the one below.
    #[arg(long, value_delimiter = ',', default_value = "1,2,3,4,5,6,7,8,9,10")]
    levels: Vec<u8>,
    /// Pairs of games for each level.
    #[arg(long, default_value_t = 20)]
    rounds: u64,
    #[arg(long, default_value_t = 9)]
    size: u8,
}

pub(super) fn ladder(options: &Ladder) -> Outcome {
    let start = new_game(options.size)?;
    for &level in &options.levels {
        let below = level.checked_sub(1).ok_or("level 0 has none below it")?;
        let mut duel = Duel::default();
        for round in 0..options.rounds {
            let player = |level| move |game: &_| engine_move(game, Effort::Level(level), round);
            duel.play_round(&start, &mut player(level), &mut player(below));
        }
        println!("level {level} against {below}: {duel}");
    }
    Ok(())
}

#[derive(clap::Args)]
pub(in crate::train) struct Speed {
    #[arg(long, default_value_t = 9)]
    size: u8,
    #[arg(long, default_value_t = 3)]
    searches: u64,
}

pub(super) fn speed(options: &Speed) -> Outcome {
    let record = new_game(options.size)?;
    let game = record.game();
    let started = Instant::now();
    let search = |variety| {
        let budget =
            Budget { goal: Goal::EveryMove, variety: Some(variety), ..Budget::new(Effort::Level(TOP_LEVEL)) };
        game.search(&game.legal(), &budget).nodes
    };
    let playouts: u64 = (0..options.searches).map(search).sum();
    let seconds = started.elapsed().as_secs_f64();
    println!("{playouts} playouts in {seconds:.2} s: {:.0} a second", playouts as f64 / seconds);
    Ok(())
}
