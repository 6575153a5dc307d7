//! Games of the network against itself, which label the positions that it learns.
//!
//! Every position of a game is valued over all 21 rolls, so its label holds no luck. The label also
//! takes in the errors that showed later in the game, fading with distance, as TD(λ) does.

use std::collections::VecDeque;

use outflank_engines::backgammon::chances::GammonValues;
use outflank_engines::backgammon::lookahead::{Evaluator, Play, is_over, mean_over_rolls};
use outflank_engines::backgammon::plays::{Roll, for_each_play};
use outflank_engines::backgammon::weights::Weights;
use outflank_rules::backgammon::position::Position;
use outflank_rules::game::rng::Rng;

const LAMBDA: f32 = 0.6;
/// The plays of each roll that are valued. More games teach more than a wider look does.
const BREADTH: usize = 2;
/// The share of turns on which rival plays are valued, for the filter.
const RIVALS_RATE: f64 = 0.5;
/// The share of those on which one of the rivals is played, so that poor plays get valued too.
const EXPLORATION_RATE: f64 = 0.12;
const RANDOM_RIVALS: usize = 4;
/// An untrained network can hit and be hit for ever.
const MAX_TURNS: usize = 400;

/// What self-play has produced.
#[derive(Default)]
pub(super) struct ReplayBuffer {
    /// The plays that the network learns from, oldest first.
    pub labelled: VecDeque<Play>,
    /// The groups that the filter learns from. Each holds plays of one roll.
    pub rivals: Vec<Vec<Play>>,
}

/// One turn of a game.
struct Turn {
    /// The position, with its value over all rolls.
    one_ply: Play,
    /// Its static evaluation, if it came from the best play of the turn before.
    zero_ply: Option<Play>,
}

impl ReplayBuffer {
    pub(super) fn keep_latest(&mut self, count: usize) {
        self.labelled.drain(..self.labelled.len().saturating_sub(count));
    }

    pub(super) fn draw(&self, count: usize, rng: &mut Rng) -> Vec<Play> {
        (0..count).map(|_| self.labelled[rng.below(self.labelled.len())]).collect()
    }

    /// Plays until the bear-off table takes over. Returns the number of positions.
    pub(super) fn play_game(&mut self, weights: &Weights, rng: &mut Rng) -> usize {
        let mut evaluator = Evaluator::new(weights, BREADTH);
        let mut turns = Vec::new();
        let mut position = Position::START;
        let mut zero_ply = None;
        while turns.len() < MAX_TURNS && !is_over(position) && !position.is_bearoff() {
            let plays = evaluator.best_plays(position, GammonValues::MONEY);
            turns.push(Turn { one_ply: Play { position, chances: mean_over_rolls(&plays) }, zero_ply });

            let roll = random_roll(rng);
            let mut next = plays[roll];
            if rng.unit() < RIVALS_RATE {
                let rivals = rivals(weights, position, Roll::ALL[roll], rng);
                if rng.unit() < EXPLORATION_RATE {
                    next = rivals[rng.below(rivals.len())];
                }
                if rivals.len() > 1 {
                    self.rivals.push(rivals);
                }
            }

            zero_ply = (next.position == plays[roll].position).then_some(next);
            position = next.position;
        }

        self.label(&turns);
        turns.len()
    }

    /// From the end of the game backwards, each label gains λ times the next one's difference from its
    /// static evaluation. An exploring play cuts the trace.
    fn label(&mut self, turns: &[Turn]) {
        let mut next: Option<(Play, Play)> = None;
        for turn in turns.iter().rev() {
            let mut label = turn.one_ply;
            if let Some((next_label, next_zero_ply)) = next {
                label.chances.add(LAMBDA, next_label.chances.flipped());
                label.chances.add(-LAMBDA, next_zero_ply.chances.flipped());
            }
            next = turn.zero_ply.map(|zero_ply| (label, zero_ply));

            label.chances.0 = label.chances.0.map(|chance| chance.clamp(0.0, 1.0));
            self.labelled.push_back(label);
        }
    }
}

/// An index into [`Roll::ALL`].
fn random_roll(rng: &mut Rng) -> usize {
    let first = rng.below(6);
    let second = rng.below(6);
    let (high, low) = (first.max(second), first.min(second));
    high * (high + 1) / 2 + low
}

/// The plays that pass the filter and a few others, each with the network's value.
fn rivals(weights: &Weights, position: Position, roll: Roll, rng: &mut Rng) -> Vec<Play> {
    let mut chosen = weights.filter.accumulator(position).shortlist(position, roll).plays().to_vec();
    let mut all = Vec::with_capacity(64);
    for_each_play(position, roll, (), |play, ()| all.push(play));
    for _ in 0..RANDOM_RIVALS {
        let other = all[rng.below(all.len())];
        if !chosen.contains(&other) {
            chosen.push(other);
        }
    }

    let mut evaluator = Evaluator::new(weights, BREADTH);
    chosen.into_iter().map(|position| Play { position, chances: evaluator.evaluate(position) }).collect()
}
