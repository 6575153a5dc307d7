//! Standings and pair results, from a tournament's games.

use std::sync::Arc;

use super::bradley_terry::{Pair, joint_ratings};
use super::elo::Rating;
use super::plan::Plan;
use super::tally::{Results, Tally};
use crate::game::Side;
use crate::wire::json::Number;
use crate::wire::referee::Fault;
use crate::wire::tournament::{Excluded, PairResult, Standing, TournamentGame};

/// The standings, best first, and each pair's result. `games` are in the order of the schedule.
pub(super) fn compute(
    plan: &Plan,
    games: &[TournamentGame],
    excluded: &[Excluded],
) -> (Vec<Standing>, Vec<PairResult>) {
    let name = |bot: usize| plan.bots[bot].name.clone();
    let mut stats = stats_by_bot(plan, games);

    let is_excluded = |bot: usize| excluded.iter().any(|excluded| *excluded.name == *plan.bots[bot].name);
    let field: Vec<usize> =
        (0..plan.bots.len()).filter(|&bot| !is_excluded(bot) && !plan.has_withdrawn(bot)).collect();

    let mut samples: Vec<Pair> = Vec::new();
    let mut pairs = Vec::new();
    for ([a, b], tally) in tallies_by_pair(plan, games) {
        if let (Ok(place_a), Ok(place_b)) = (field.binary_search(&a), field.binary_search(&b)) {
            samples.push(([place_a, place_b], tally.sample));
            pairs.push(pair_result(name(a), name(b), &tally));
        }
    }

    let mut standings = Vec::new();
    for (&bot, rating) in field.iter().zip(joint_ratings(field.len(), &samples)) {
        standings.push(stats[bot].standing(name(bot).to_string(), rating));
    }
    standings.sort_by(|a, b| b.elo.total_cmp(&a.elo).then(b.points.0.total_cmp(&a.points.0)));

    (standings, pairs)
}

/// In the order of the list of bots.
fn tallies_by_pair(plan: &Plan, games: &[TournamentGame]) -> Vec<([usize; 2], Tally)> {
    let mut tallies: Vec<_> = plan.schedule.pairs.iter().map(|&bots| (bots, Tally::default())).collect();
    for round in games.chunk_by(|first, second| first.index / 2 == second.index / 2) {
        let pair = plan.schedule.fixture(round[0].index as usize).pair;
        let ([first_bot, _], tally) = &mut tallies[pair];
        tally.add_round(&plan.bots[*first_bot].name, round);
    }

    tallies.sort_by_key(|&(bots, _)| bots);
    tallies
}

fn stats_by_bot<'a>(plan: &Plan, games: &'a [TournamentGame]) -> Vec<BotStats<'a>> {
    let mut stats = vec![BotStats::default(); plan.bots.len()];
    for game in games {
        let bots = plan.schedule.fixture(game.index as usize).bots;
        for side in Side::BOTH {
            stats[bots[side]].add(game, side);
        }
    }
    stats
}

fn two_decimals(value: f64) -> f64 {
    Number::rounded(value, 2).0
}

fn rounded(Rating { elo, low, high }: Rating) -> [f64; 3] {
    [elo, low, high].map(two_decimals)
}

fn pair_result(a: Arc<str>, b: Arc<str>, tally: &Tally) -> PairResult {
    let Results { wins, draws, losses } = tally.results;
    let [elo, elo_low, elo_high] = rounded(tally.sample.rating());
    let distinct_games = tally.distinct_games();
    let pentanomial = tally.pentanomial.into();
    PairResult { a, b, wins, draws, losses, elo, elo_low, elo_high, distinct_games, pentanomial }
}

/// One bot's games, against all opponents.
#[derive(Clone, Default)]
struct BotStats<'a> {
    results: Results,
    faults: u32,
    first_fault: Option<&'a Fault>,
    move_times_ms: Vec<f32>,
}

impl<'a> BotStats<'a> {
    fn add(&mut self, game: &'a TournamentGame, side: Side) {
        self.results.add(game, side);

        if let Some(fault) = game.fault.as_deref().filter(|fault| fault.side == side) {
            self.faults += 1;
            self.first_fault.get_or_insert(fault);
        }

        // A time of zero marks a move that the referee made.
        let own_moves = game.moves.iter().filter(|timed| timed.side == side && timed.ms.0 > 0.0);
        self.move_times_ms.extend(own_moves.map(|timed| timed.ms.0 as f32));
    }

    /// The nearest-rank percentile of its move times.
    fn percentile(&mut self, percent: usize) -> Option<f64> {
        let rank = (self.move_times_ms.len() * percent).div_ceil(100).checked_sub(1)?;
        let (_, &mut time, _) = self.move_times_ms.select_nth_unstable_by(rank, f32::total_cmp);
        Some(two_decimals(time.into()))
    }

    fn standing(&mut self, name: String, rating: Rating) -> Standing {
        let Results { wins, draws, losses } = self.results;
        let [elo, elo_low, elo_high] = rounded(rating);
        Standing {
            name,
            games: self.results.games(),
            points: Number(self.results.points()),
            wins,
            draws,
            losses,
            elo,
            elo_low,
            elo_high,
            faults: self.faults,
            first_fault: self.first_fault.cloned(),
            p50_ms: self.percentile(50),
            p99_ms: self.percentile(99),
        }
    }
}
