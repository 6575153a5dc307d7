//! The matches between neighbouring rungs of a scale.

use std::time::{Duration, Instant};

use outflank_engines::choice::choose_as;
use outflank_engines::engine::Budget;
use outflank_engines::erased::Playable;
use outflank_engines::scale::{Rung, Scale, Step};
use outflank_rules::game::{Record, Settings, Side};

use super::games;
use crate::Outcome;

#[derive(clap::Args)]
pub(super) struct Options {
    /// The games that each step is to have.
    #[arg(long, default_value_t = 1000)]
    games: u32,
    /// The most time for each step in this run. A later run goes on from there.
    #[arg(long, default_value_t = 600)]
    seconds: u64,
    /// Forgets the games so far, as is needed when the engine has changed.
    #[arg(long)]
    afresh: bool,
}

/// `save` is called after each step.
pub(super) fn measure<G: Playable>(
    options: &Options,
    mut scale: Scale,
    save: impl Fn(&Scale) -> Outcome,
) -> Outcome {
    if options.afresh {
        for step in scale.steps.iter_mut().chain([&mut scale.baseline]) {
            *step = Step { games: 0, points: 0.0, ..*step };
        }
    }

    play_step::<G>(&mut scale.baseline, Rung::RANDOM, options)?;
    let mut below = Rung::RANDOM;
    for index in 0..scale.steps.len() {
        play_step::<G>(&mut scale.steps[index], below, options)?;
        below = scale.steps[index].player;
        save(&scale)?;
    }
    println!("the levels' ratings: {:?}", scale.levels());
    Ok(())
}

/// Each opening is played with both colours.
fn play_step<G: Playable>(step: &mut Step, below: Rung, options: &Options) -> Outcome {
    let deadline = Instant::now() + Duration::from_secs(options.seconds);
    while step.games < options.games && Instant::now() < deadline {
        let start = games::start::<G>(step.games.into(), &Settings::default())?;
        for own_side in Side::BOTH {
            let choose = |record: &Record<G>, side, budget| {
                move_of(if side == own_side { step.player } else { below }, record, &budget)
            };
            let black_points = games::play_out(start.clone(), step.games.into(), choose)?;
            step.points += if own_side == Side::Black { black_points } else { 1.0 - black_points };
            step.games += 1;
        }
    }
    println!("{:?}: {} of {}, {:+.0} Elo", step.player, step.points, step.games, step.elo());
    Ok(())
}

pub(super) fn move_of<G: Playable>(player: Rung, record: &Record<G>, budget: &Budget) -> G::Move {
    let mut legal = record.legal();
    match player {
        Rung::Level(0) => legal.swap_remove(record.game().baseline(&legal)),
        rung => choose_as(rung, record.game(), &legal, budget).moves.swap_remove(0).chosen,
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::reversi::Reversi;

    use super::*;

    #[test]
    fn a_step_is_won_by_the_stronger_rung_and_goes_on_where_it_stopped() {
        let play = |mut step, games| {
            let options = Options { games, seconds: 600, afresh: false };
            play_step::<Reversi>(&mut step, Rung::RANDOM, &options).unwrap();
            step
        };
        let unplayed = Step { player: Rung::Sharpness(1.0), games: 0, points: 0.0 };
        let whole = play(unplayed, 20);
        assert!(whole.elo() > 300.0, "{whole:?}");
        assert_eq!(play(play(unplayed, 8), 20).points, whole.points);
    }
}
