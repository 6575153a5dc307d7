//! One player's rating, from its games against opponents whose ratings are known.

use std::collections::HashMap;

use super::elo::expected_score;
use super::evidence::{Evidence, Observation};

/// How far beyond each end of the scale a rating is looked for.
const BEYOND_THE_SCALE: i32 = 1000;

/// The posterior of the rating, on a grid of whole Elo with a flat prior.
pub(crate) struct Posterior {
    /// There is an entry for each whole Elo, from `-BEYOND_THE_SCALE` up.
    log_likelihoods: Vec<f64>,
    /// The rounds against each opponent, by its rating.
    evidence: HashMap<u32, Evidence>,
    /// The opponent against which each game that was played out first came, by the game's fingerprint.
    first_opponents: HashMap<u64, u32>,
}

/// A median, with its 95% credible interval.
#[derive(Clone, Copy)]
pub(crate) struct CredibleInterval {
    pub low: i32,
    pub elo: i32,
    pub high: i32,
}

impl Posterior {
    pub(crate) fn new(top_of_scale: u32) -> Posterior {
        Posterior {
            log_likelihoods: vec![0.0; top_of_scale as usize + 2 * BEYOND_THE_SCALE as usize + 1],
            evidence: HashMap::new(),
            first_opponents: HashMap::new(),
        }
    }

    /// Adds a round against one opponent, as [`Evidence::add_round`] takes it. If it shows that the two repeat
    /// their games, the earlier rounds against that opponent lose weight too.
    ///
    /// The opponent's rating changes a little with almost every round, and its play need not. So two opponents
    /// that have played the very same game are taken for one, or else no repeat would ever be seen.
    pub(crate) fn add_round(&mut self, opponent: u32, opening: u64, games: &[Observation]) {
        let played_out = || games.iter().filter(|game| !game.is_forfeit).map(|game| game.fingerprint);
        let opponent =
            played_out().find_map(|game| self.first_opponents.get(&game).copied()).unwrap_or(opponent);
        played_out().for_each(|game| _ = self.first_opponents.entry(game).or_insert(opponent));

        let evidence = self.evidence.entry(opponent).or_default();
        let before = evidence.sample();
        evidence.add_round(opening, games);
        let after = evidence.sample();
        self.add_games(opponent, after.games - before.games, after.points - before.points);
    }

    /// Adds `games` against one opponent, in which the player took `points`. Both may be fractions, or negative
    /// to take back part of what was added before.
    ///
    /// A draw counts as half a win and half a loss, which errs towards a wider interval.
    fn add_games(&mut self, opponent: u32, games: f64, points: f64) {
        for (elo, log_likelihood) in (-BEYOND_THE_SCALE..).zip(&mut self.log_likelihoods) {
            let lead = f64::from(elo) - f64::from(opponent);
            *log_likelihood +=
                points * expected_score(lead).ln() + (games - points) * expected_score(-lead).ln();
        }
    }

    pub(crate) fn interval(&self) -> CredibleInterval {
        let highest = self.log_likelihoods.iter().copied().fold(f64::MIN, f64::max);
        let mut total = 0.0;
        let mut cumulative = Vec::with_capacity(self.log_likelihoods.len());
        for log_likelihood in &self.log_likelihoods {
            total += (log_likelihood - highest).exp();
            cumulative.push(total);
        }

        let quantile =
            |share: f64| cumulative.partition_point(|&below| below < share * total) as i32 - BEYOND_THE_SCALE;
        CredibleInterval { low: quantile(0.025), elo: quantile(0.5), high: quantile(0.975) }
    }
}

impl CredibleInterval {
    /// Returns the rating of the opponent against which a game tells most, which is the nearest to the
    /// median.
    pub(crate) fn best_opponent(self, top_of_scale: u32) -> u32 {
        self.elo.clamp(0, top_of_scale as i32) as u32
    }

    /// Says whether the interval's half-width is at most `elo`.
    pub(crate) fn is_within(self, elo: u32) -> bool {
        (self.high - self.low) as u32 <= elo.saturating_mul(2)
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::Side;
    use outflank_rules::game::rng::Rng;

    use super::*;

    #[test]
    fn repeats_do_not_narrow_the_interval_and_forfeits_do() {
        let after = |rounds: u32, is_forfeit: bool| {
            let games = [(Side::Black, 2), (Side::White, 0)].map(|(side, half_points)| Observation {
                side,
                half_points,
                fingerprint: half_points.into(),
                is_forfeit,
            });
            let mut posterior = Posterior::new(600);
            (0..rounds).for_each(|_| posterior.add_round(300, 0, &games));
            let CredibleInterval { low, high, .. } = posterior.interval();
            high - low
        };
        assert_eq!(after(50, false), after(1, false));
        assert!(after(50, true) < 150);
    }

    #[test]
    fn the_interval_holds_the_true_rating_about_19_times_in_20() {
        const TOP: u32 = 600;
        let mut rng = Rng::new(1);
        let mut is_found = || {
            let truth = rng.below(TOP as usize) as i32;
            let mut posterior = Posterior::new(TOP);
            while let interval = posterior.interval()
                && !interval.is_within(120)
            {
                let opponent = interval.best_opponent(TOP);
                for _ in 0..2 {
                    let has_won = rng.unit() < expected_score(f64::from(truth) - f64::from(opponent));
                    posterior.add_games(opponent, 1.0, has_won.into());
                }
            }
            (posterior.interval().low..=posterior.interval().high).contains(&truth)
        };
        let found = (0..400).filter(|_| is_found()).count();
        assert!((370..=392).contains(&found), "{found} of 400");
    }
}
