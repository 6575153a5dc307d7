//! Learning from nothing, by self-play.
//!
//! Every position of a game is valued over all 21 rolls, so its label holds no luck. The label also
//! takes in the surprises that came later in the game, fading with distance, as TD(λ) does.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Instant;

use super::ranking::RankingLearner;
use super::value::ValueLearner;
use crate::backgammon::engine::lookahead::{Evaluator, Play, is_over, mean_over_rolls};
use crate::backgammon::engine::plays::{Roll, for_each_play};
use crate::backgammon::engine::weights::Weights;
use crate::backgammon::position::Position;
use crate::game::rng::Rng;

const LAMBDA: f32 = 0.6;
/// The plays of each roll that are valued. More games teach more than a wider look does.
const BREADTH: usize = 2;
/// The share of turns on which rival plays are studied, for the filter.
const STUDY: f64 = 0.5;
/// The share of those on which one of the rivals is played, so that poor plays get valued too.
const EXPLORE: f64 = 0.12;
const RANDOM_RIVALS: usize = 4;
/// An untrained network can hit and be hit for ever.
const LONGEST_GAME: usize = 400;

/// The positions that are played between two refreshes of the player's weights.
const ROUND: usize = 2048;
const BATCH: usize = 1024;
const BATCHES_PER_ROUND: usize = 10;
const GROUPS_PER_BATCH: usize = 256;
/// Labels go stale as the network improves: only the latest part of them, one in this many, is used.
const FRESH_PART: usize = 24;
const VALUE_RATE: f32 = 1.2e-3;
const FILTER_RATE: f32 = 4e-3;
const REPORTS: usize = 50;

/// Trains on about this many `positions`, and writes the weights to `out` as it goes.
pub(super) fn train(seed: u64, positions: usize, out: &Path) -> std::io::Result<()> {
    let mut rng = Rng::new(seed);
    let (mut value, mut ranking) = (ValueLearner::new(&mut rng), RankingLearner::new(&mut rng));
    let mut lessons = Lessons::default();
    let (started, rounds) = (Instant::now(), positions.div_ceil(ROUND));
    let (mut games, mut played, mut squares, mut learnt) = (0, 0, 0.0, 0);
    for round in 1..=rounds {
        let weights = Weights { network: value.network(), filter: ranking.filter() };
        while played < round * ROUND {
            played += lessons.play_game(&weights, &mut rng);
            games += 1;
        }
        lessons.keep_latest(8 * ROUND + played / FRESH_PART);
        // The rate rises over the first rounds, and then falls evenly to nothing.
        let pace = (round as f32 / 50.0).min(1.0 - round as f32 / (rounds + 1) as f32);
        for _ in 0..BATCHES_PER_ROUND {
            squares += f64::from(value.learn(&lessons.draw_batch(&mut rng), VALUE_RATE * pace));
            learnt += BATCH;
        }
        for groups in std::mem::take(&mut lessons.rivals).chunks(GROUPS_PER_BATCH) {
            ranking.learn(groups, FILTER_RATE * pace);
        }
        if round % rounds.div_ceil(REPORTS) == 0 || round == rounds {
            std::fs::write(out, Weights { network: value.network(), filter: ranking.filter() }.to_bytes())?;
            let (error, seconds) = ((squares / learnt as f64).sqrt(), started.elapsed().as_secs());
            eprintln!("{played} positions, {games} games, equity error {error:.4}, {seconds} s");
            (squares, learnt) = (0.0, 0);
        }
    }
    Ok(())
}

/// What self-play has produced.
#[derive(Default)]
struct Lessons {
    labelled: VecDeque<Play>,
    rivals: Vec<Vec<Play>>,
}

/// One turn of a game.
struct Visit {
    /// The position, with its value over all rolls.
    ahead: Play,
    /// Its value at a glance, if it came from the best play of the turn before.
    expected: Option<Play>,
}

impl Lessons {
    fn keep_latest(&mut self, count: usize) {
        self.labelled.drain(..self.labelled.len().saturating_sub(count));
    }

    fn draw_batch(&self, rng: &mut Rng) -> Vec<Play> {
        (0..BATCH).map(|_| self.labelled[rng.below(self.labelled.len())]).collect()
    }

    /// Plays until the bear-off table takes over. Returns the number of positions.
    fn play_game(&mut self, weights: &Weights, rng: &mut Rng) -> usize {
        let mut evaluator = Evaluator::new(weights, BREADTH);
        let mut visits = Vec::new();
        let (mut position, mut expected) = (Position::START, None);
        while visits.len() < LONGEST_GAME && !is_over(position) && !position.is_bearoff() {
            let plays = evaluator.best_plays(position);
            visits.push(Visit { ahead: Play { position, chances: mean_over_rolls(&plays) }, expected });
            let roll = random_roll(rng);
            let mut next = plays[roll];
            if rng.unit() < STUDY {
                let rivals = rivals(weights, position, Roll::ALL[roll], rng);
                if rng.unit() < EXPLORE {
                    next = rivals[rng.below(rivals.len())];
                }
                self.rivals.extend((rivals.len() > 1).then_some(rivals));
            }
            expected = (next.position == plays[roll].position).then_some(next);
            position = next.position;
        }
        self.label(&visits);
        visits.len()
    }

    fn label(&mut self, visits: &[Visit]) {
        let mut later = None;
        for visit in visits.iter().rev() {
            let mut label = visit.ahead;
            if let Some((Play { chances: found, .. }, Play { chances: expected, .. })) = later {
                label.chances.add(LAMBDA, found.flipped());
                label.chances.add(-LAMBDA, expected.flipped());
            }
            later = visit.expected.map(|expected| (label, expected));
            label.chances.0 = label.chances.0.map(|chance| chance.clamp(0.0, 1.0));
            self.labelled.push_back(label);
        }
    }
}

/// An index into [`Roll::ALL`].
fn random_roll(rng: &mut Rng) -> usize {
    let (first, second) = (rng.below(6), rng.below(6));
    let (high, low) = (first.max(second), first.min(second));
    high * (high + 1) / 2 + low
}

/// The plays that pass the filter and a few others, each with the network's value.
fn rivals(weights: &Weights, position: Position, roll: Roll, rng: &mut Rng) -> Vec<Play> {
    let mut chosen = weights.filter.sums(position).shortlist(position, roll).plays().to_vec();
    let mut all = Vec::with_capacity(64);
    for_each_play(position, roll, (), |play, ()| all.push(play));
    for _ in 0..RANDOM_RIVALS {
        let other = all[rng.below(all.len())];
        if !chosen.contains(&other) {
            chosen.push(other);
        }
    }
    let mut evaluator = Evaluator::new(weights, BREADTH);
    chosen.into_iter().map(|position| Play { position, chances: evaluator.glance(position) }).collect()
}
