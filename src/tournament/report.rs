//! Standings and pair results, from a tournament's games.

use super::elo::{Rating, Sample, joint_ratings};
use super::plan::{Games, Plan};
use super::tally::{Tally, half_points};
use crate::game::Side;
use crate::wire::json::Number;
use crate::wire::referee::Fault;
use crate::wire::tournament::{Excluded, PairResult, SprtResult, Standing, TournamentGame, TournamentReport};

pub(super) fn report(
    plan: &Plan,
    games: Games,
    excluded: Vec<Excluded>,
    sprt: Option<SprtResult>,
    interrupted: bool,
) -> TournamentReport {
    let games: Vec<TournamentGame> = games.into_values().collect();
    let mut tallies: Vec<_> = plan.schedule.pairs.iter().map(|&bots| (bots, Tally::default())).collect();
    let mut careers: Vec<Career> = plan.bots.iter().map(|_| Career::default()).collect();
    for round in games.chunk_by(|first, second| first.index / 2 == second.index / 2) {
        let ([a, _], tally) = &mut tallies[plan.schedule.fixture(round[0].index as usize).pair];
        tally.add_round(&plan.bots[*a].name, round);
    }
    for game in &games {
        let bots = plan.schedule.fixture(game.index as usize).bots;
        Side::BOTH.into_iter().for_each(|side| careers[bots[side]].add(game, side));
    }

    let is_excluded = |bot: usize| excluded.iter().any(|excluded| excluded.name == plan.bots[bot].name);
    let field: Vec<usize> =
        (0..careers.len()).filter(|&bot| careers[bot].games() > 0 || !is_excluded(bot)).collect();
    tallies.retain(|(bots, _)| bots.iter().all(|bot| field.contains(bot)));
    tallies.sort_by_key(|&(bots, _)| bots);

    let place = |bot: usize| field.partition_point(|&other| other < bot);
    let samples: Vec<(_, Sample)> =
        tallies.iter().map(|(bots, tally)| (bots.map(place), tally.sample)).collect();
    let ratings = field.iter().zip(joint_ratings(field.len(), &samples));
    let mut standings: Vec<Standing> = ratings
        .map(|(&bot, rating)| std::mem::take(&mut careers[bot]).standing(&plan.bots[bot].name, rating))
        .collect();
    standings.sort_by(|a, b| b.elo.total_cmp(&a.elo).then(b.points.0.total_cmp(&a.points.0)));
    let pairs = tallies
        .iter()
        .map(|(bots, tally)| pair_result(bots.map(|bot| plan.bots[bot].name.clone()), tally))
        .collect();
    TournamentReport {
        seed: plan.seed.to_hex(),
        opening_list: plan.openings.list,
        games,
        standings,
        pairs,
        excluded,
        sprt,
        interrupted,
    }
}

fn rounded(Rating { elo, low, high }: Rating) -> [f64; 3] {
    [elo, low, high].map(|value| Number::rounded(value, 2).0)
}

fn pair_result([a, b]: [String; 2], tally: &Tally) -> PairResult {
    let ([losses, draws, wins], [elo, elo_low, elo_high]) = (tally.results, rounded(tally.sample.rating()));
    let (distinct_games, pentanomial) = (tally.distinct_games(), tally.pentanomial.into());
    PairResult { a, b, wins, draws, losses, elo, elo_low, elo_high, distinct_games, pentanomial }
}

/// One bot's games.
#[derive(Default)]
struct Career {
    /// Losses, draws and wins.
    results: [u32; 3],
    faults: u32,
    first_fault: Option<Fault>,
    times_ms: Vec<f32>,
}

impl Career {
    fn add(&mut self, game: &TournamentGame, side: Side) {
        self.results[half_points(game, side)] += 1;
        if let Some(fault) = game.fault.as_deref().filter(|fault| fault.side == side) {
            self.faults += 1;
            self.first_fault.get_or_insert_with(|| fault.clone());
        }
        let own = game.moves.iter().filter(|timed| timed.side == side && timed.ms.0 > 0.0);
        self.times_ms.extend(own.map(|timed| timed.ms.0 as f32));
    }

    fn games(&self) -> u32 {
        self.results.iter().sum()
    }

    fn percentile(&mut self, percent: usize) -> Option<f64> {
        let rank = (self.times_ms.len() * percent).div_ceil(100).checked_sub(1)?;
        Some(Number::rounded(f64::from(*self.times_ms.select_nth_unstable_by(rank, f32::total_cmp).1), 2).0)
    }

    fn standing(mut self, name: &str, rating: Rating) -> Standing {
        let ([losses, draws, wins], [elo, elo_low, elo_high]) = (self.results, rounded(rating));
        Standing {
            name: name.to_owned(),
            games: self.games(),
            points: Number(f64::from(wins) + f64::from(draws) / 2.0),
            wins,
            draws,
            losses,
            elo,
            elo_low,
            elo_high,
            p50_ms: self.percentile(50),
            p99_ms: self.percentile(99),
            faults: self.faults,
            first_fault: self.first_fault,
        }
    }
}
