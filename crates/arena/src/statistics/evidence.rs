//! How much a pair's games tell, when some of them repeat others.
//!
//! Whether a game repeats depends on its result: there are few ways to lose at the first move, and many ways
//! to win. Leaving repeats out therefore biases the score. So every game is kept, and what repeats change is
//! the weight of *all* the rounds from an opening, won or lost.
//!
//! Two games from one opening, with the same colours, are either the same game or as good as independent. The
//! chance `r` that they are the same is thus the correlation of their results, and `m` rounds from one opening
//! are worth `m / (1 + (m - 1) r)` independent ones, which is Kish's design effect. A deterministic pair has
//! `r = 1`, and each opening counts once. A pair that never repeats has `r = 0`, and each round counts in full.
//!
//! There is one `r` for the whole pair. An opening's own would follow its results, and bring the bias back.

use std::collections::HashMap;

use outflank_rules::game::{BySide, Side};

use super::elo::{OUTCOMES, Sample, outcome_of};

/// One game, as the first bot of the pair played it.
#[derive(Clone, Copy)]
pub(crate) struct Observation {
    pub side: Side,
    pub half_points: u32,
    /// A hash that is equal for two games with the same colours, moves and winner.
    pub fingerprint: u64,
    /// Whether a bot gave the game away, as by a fault. That is its own doing each time, and no accident of
    /// the opening, so such a game is never taken for a repeat.
    pub is_forfeit: bool,
}

/// How many rounds had each of the [`OUTCOMES`].
type RoundCounts = [u32; OUTCOMES.len()];

/// The rounds from one opening.
#[derive(Clone, Default)]
struct Opening {
    rounds: RoundCounts,
    /// The games in which the first bot had each colour.
    games: BySide<u32>,
}

/// A game that differs from all earlier ones.
#[derive(Clone)]
struct DistinctGame {
    /// The opening from which it was first played.
    opening: u32,
    /// How often it was played, other than as a forfeit.
    plays: u32,
}

/// Some games, and the first bot's points in them.
#[derive(Clone, Copy, Default)]
struct Total {
    games: u32,
    half_points: u32,
}

impl Total {
    fn add(&mut self, game: Observation) {
        self.games += 1;
        self.half_points += game.half_points;
    }

    fn points(self) -> f64 {
        f64::from(self.half_points) / 2.0
    }
}

/// One pair's rounds so far.
#[derive(Clone, Default)]
pub(crate) struct Evidence {
    openings: Vec<Opening>,
    /// Each opening's place in `openings`, by its hash.
    places: HashMap<u64, u32>,
    /// For a number of rounds, the sum over the openings that have had that many. Openings are played in
    /// turn, so this is short, and a sequential test can weigh the sample after every round.
    by_rounds: Vec<(u32, RoundCounts)>,
    distinct: HashMap<u64, DistinctGame>,
    /// The number of ways to choose two games with the same opening and colours.
    comparisons: u64,
    /// The number of those in which one game repeats the other.
    repeats: u64,
    games: u32,
    forfeits: Total,
    /// The distinct games that were not forfeits.
    played_out: Total,
}

impl Evidence {
    /// Adds the one or two `games` of a round. `opening` is a hash of the position that they began from.
    pub(crate) fn add_round(&mut self, opening: u64, games: &[Observation]) {
        let place = self.place_of(opening, games);
        let mut round = Total::default();
        for &game in games {
            self.add_game(place, game);
            round.add(game);
        }

        let before = self.openings[place as usize].rounds;
        let mut after = before;
        after[outcome_of(round.games, round.half_points)] += 1;
        self.openings[place as usize].rounds = after;

        self.alike(before).iter_mut().zip(before).for_each(|(sum, count)| *sum -= count);
        self.alike(after).iter_mut().zip(after).for_each(|(sum, count)| *sum += count);
        self.by_rounds.retain(|(_, sums)| *sums != RoundCounts::default());
    }

    /// A new opening that leads to an earlier game is taken for that game's opening, since it only spells the
    /// same moves otherwise or goes on as the bots would have.
    fn place_of(&mut self, opening: u64, games: &[Observation]) -> u32 {
        *self.places.entry(opening).or_insert_with(|| {
            let mut played_out = games.iter().filter(|game| !game.is_forfeit);
            let earlier = played_out.find_map(|game| self.distinct.get(&game.fingerprint));
            earlier.map(|game| game.opening).unwrap_or_else(|| {
                self.openings.push(Opening::default());
                self.openings.len() as u32 - 1
            })
        })
    }

    fn add_game(&mut self, opening: u32, game: Observation) {
        let with_same_colours = &mut self.openings[opening as usize].games[game.side];
        self.comparisons += u64::from(*with_same_colours);
        *with_same_colours += 1;
        self.games += 1;

        let distinct = self.distinct.entry(game.fingerprint).or_insert(DistinctGame { opening, plays: 0 });
        if game.is_forfeit {
            self.forfeits.add(game);
            return;
        }
        if distinct.plays == 0 {
            self.played_out.add(game);
        }
        self.repeats += u64::from(distinct.plays);
        distinct.plays += 1;
    }

    /// Returns the sum over the openings that have had as many rounds as `counts` has.
    fn alike(&mut self, counts: RoundCounts) -> &mut RoundCounts {
        let rounds = counts.iter().sum();
        let place = self.by_rounds.iter().position(|&(other, _)| other == rounds).unwrap_or_else(|| {
            self.by_rounds.push((rounds, RoundCounts::default()));
            self.by_rounds.len() - 1
        });
        &mut self.by_rounds[place].1
    }

    /// Counts the games that repeat no other, move for move. Here a forfeit is a game like any other.
    pub(crate) fn distinct_games(&self) -> u32 {
        self.distinct.len() as u32
    }

    /// Returns every round, each weighted so that the sample is as large as the evidence in it.
    pub(crate) fn sample(&self) -> Sample {
        let correlation = self.correlation();
        let mut sample = Sample::default();
        for &(rounds, counts) in &self.by_rounds {
            let design_effect = 1.0 + f64::from(rounds - 1) * correlation;
            for (outcome, count) in counts.into_iter().enumerate() {
                sample.add_rounds(outcome, f64::from(count) / design_effect);
            }
        }
        sample
    }

    /// Estimates the correlation between the results of two games with the same opening and colours.
    fn correlation(&self) -> f64 {
        if self.repeats == 0 {
            return 0.0;
        }
        let chance_of_repeat = self.repeats as f64 / self.comparisons.max(1) as f64;

        // Forfeits can push the score towards 0 or 1, where results vary little, while the games that repeat
        // vary as much as ever. Those then make up more of the variance than their number says. Their score is
        // by Laplace's rule, since they may be very few.
        let played_score = (self.played_out.points() + 1.0) / f64::from(self.played_out.games + 2);
        let forfeited = f64::from(self.forfeits.games) / f64::from(self.games);
        let score = (1.0 - forfeited) * played_score + self.forfeits.points() / f64::from(self.games);
        let variance = |score: f64| score * (1.0 - score);
        (chance_of_repeat * (variance(played_score) / variance(score)).max(1.0)).min(1.0)
    }
}
