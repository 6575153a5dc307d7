//! Games of the engine against itself, turned into labelled positions.

use std::path::PathBuf;

use outflank_engines::reversi::score::DISC;
use outflank_rules::game::rng::{Rng, mix};
use outflank_rules::reversi::bits::{CENTRE, Discs};

use super::player::{self, Player, next_to_move, random_move};
use super::samples::{self, Sample};
use crate::Outcome;

/// TD(λ): a label is this much the next position's label, and the rest the search's own score.
const LAMBDA: f32 = 0.8;
/// The start with like colours side by side, which only the historic opening reaches.
const PARALLEL: Discs = Discs { own: CENTRE & 0xffff_ffff, other: CENTRE & !0xffff_ffff };
/// A game that is kept close treats a lead of more than this as one to throw away.
const CLOSE: i32 = 6 * DISC;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[arg(long)]
    pub weights: PathBuf,
    #[arg(long)]
    pub out: PathBuf,
    /// The files to write.
    #[arg(long)]
    pub batches: u64,
    /// The games in each file.
    #[arg(long, default_value_t = 5000)]
    pub games: u64,
    #[arg(long)]
    pub depth: u32,
    /// The empty squares from which labels are exact.
    #[arg(long)]
    pub solve: u32,
    #[arg(long)]
    pub seed: u64,
}

pub(super) fn run(options: &Options) -> Outcome {
    let model = player::load(&options.weights)?;
    std::fs::create_dir_all(&options.out)?;

    for batch in 0..options.batches {
        let path = samples::batch_path(&options.out, batch);
        if path.exists() {
            continue;
        }

        let mut player = Player::new(&model, if options.solve < 18 { 1 } else { 8 });
        let mut rng = Rng::new(mix(options.seed) ^ batch);
        let mut labelled = Vec::new();
        for _ in 0..options.games {
            player.table.age();
            labelled.extend(label(play(&player, options, &mut rng)));
        }
        samples::write(&path, &labelled)?;
        eprintln!("{} games", (batch + 1) * options.games);
    }
    Ok(())
}

/// A searched position of a game.
struct Step {
    /// Labelled with the search's score.
    sample: Sample,
    /// What turns the next step's label into this mover's terms, 1 or −1. It is `None` where that
    /// label says nothing more: after a random move, or where the score is exact.
    next_sign: Option<f32>,
}

fn play(player: &Player, options: &Options, rng: &mut Rng) -> Vec<Step> {
    // A fifth of the games play at random for long, so that wild positions are covered.
    let random_plies = if rng.below(5) == 0 { rng.below(44) } else { 2 + rng.below(12) };
    // Matches are decided in close positions, so in most games the leader throws its lead away.
    let is_kept_close = rng.below(3) > 0;
    let mut position = Some(if rng.below(5) == 0 { PARALLEL } else { Discs::OTHELLO });

    for _ in 2..random_plies {
        position = position.and_then(|discs| next_to_move(discs.played(random_move(discs, rng))));
    }

    let mut steps = Vec::new();
    while let Some(discs) = position {
        let best = player.best(discs, options.depth, options.solve);
        let is_solved = discs.empty_count() <= options.solve;
        let chance_of_random = match () {
            () if steps.len() < random_plies.min(2) => 1.0,
            () if is_solved || is_kept_close && best.score > CLOSE => 0.25,
            () => 0.04,
        };
        let square = if rng.unit() < chance_of_random { random_move(discs, rng) } else { best.square };

        let after = discs.played(square);
        position = next_to_move(after);
        let next = position.filter(|_| square == best.square && !is_solved);
        steps.push(Step {
            sample: Sample { discs, label: best.score as f32 / DISC as f32 },
            next_sign: next.map(|next| if next == after { -1.0 } else { 1.0 }),
        });
    }
    steps
}

/// Carries what came of the game back through its steps, last first.
fn label(steps: Vec<Step>) -> Vec<Sample> {
    let mut samples = Vec::with_capacity(steps.len());
    let mut next_label = 0.0;
    for Step { mut sample, next_sign } in steps.into_iter().rev() {
        if let Some(sign) = next_sign {
            sample.label += LAMBDA * (sign * next_label - sample.label);
        }
        next_label = sample.label;
        samples.push(sample);
    }
    samples
}
