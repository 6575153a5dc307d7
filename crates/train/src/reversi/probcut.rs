//! Fitting ProbCut's error model to searches of sample positions.

use outflank_engines::reversi::probcut::{ErrorModel, TERMS, terms};
use outflank_engines::reversi::score::DISC;
use outflank_rules::game::rng::Rng;

use super::player::{Player, static_eval};

const DEEPEST: u32 = 13;

/// Least squares, gathered as normal equations; the last column is the right-hand side.
#[derive(Default)]
struct Regression([[f64; TERMS + 1]; TERMS]);

impl Regression {
    fn add(&mut self, terms: [f64; TERMS], error: i32) {
        // For a normal error, this multiple of the mean size is the standard deviation.
        let deviation = f64::from(error.abs()) / f64::from(DISC) * std::f64::consts::FRAC_PI_2.sqrt();
        for (row, factor) in self.0.iter_mut().zip(terms) {
            for (cell, term) in row.iter_mut().zip(terms.into_iter().chain([deviation])) {
                *cell += factor * term;
            }
        }
    }

    /// Gauss-Jordan elimination.
    fn solve(mut self) -> [f64; TERMS] {
        for pivot in 0..TERMS {
            // A little ridge keeps terms that move together from cancelling wildly.
            self.0[pivot][pivot] += 1.0;
            let lead = self.0[pivot].map(|cell| cell / self.0[pivot][pivot]);
            for row in &mut self.0 {
                *row = std::array::from_fn(|column| row[column] - row[pivot] * lead[column]);
            }
            self.0[pivot] = lead;
        }
        self.0.map(|row| (row[TERMS] * 1000.0).round() / 1000.0)
    }
}

pub(super) fn fit(player: &mut Player, positions: u32, seed: u64) -> ErrorModel {
    let mut rng = Rng::new(seed);
    let mut midgame = Regression::default();
    let mut endgame = Regression::default();

    for index in 0..positions {
        let empties = if index % 3 == 0 { 10 + rng.below(13) } else { 12 + rng.below(44) } as u32;
        let discs = player.sample_position(empties, &mut rng);
        player.table.forget();

        // The position's score at each depth from 0.
        let deepest = DEEPEST.min(empties - 4);
        let searched = (1..=deepest).map(|depth| player.best(discs, depth, 0).score);
        let scores: Vec<i32> =
            std::iter::once(static_eval(&player.model.network, discs)).chain(searched).collect();

        for deep in 1..=deepest {
            for shallow in (0..=deep / 2).filter(|shallow| *shallow == 0 || shallow % 2 == deep % 2) {
                midgame.add(terms(empties, shallow, deep), scores[deep as usize] - scores[shallow as usize]);
            }
        }
        if empties <= 22 {
            let exact = player.best(discs, DEEPEST, empties).score;
            for shallow in 0..=empties / 2 - 2 {
                endgame.add(terms(empties, shallow, empties), exact - scores[shallow as usize]);
            }
        }
    }
    ErrorModel { midgame: midgame.solve(), endgame: endgame.solve() }
}
