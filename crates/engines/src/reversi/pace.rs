//! Time under a game's clock: how much a move may take, and when a search has taken enough.

use std::time::Duration;

use super::iteration::Iteration;
use super::root::RootMove;
use super::tuning::Tuning;
use crate::clock::{Allowance, TimeLeft};

/// The empty squares more that can be solved with twice the time.
const EMPTIES_PER_DOUBLING: f64 = 0.8;
/// How much of its doubt a search keeps from one iteration to the next.
const DOUBT_KEPT: f64 = 0.6;

/// The clock is spread over the moves up to the one that solves the game, since those after it take no time.
pub fn allowance(time: TimeLeft, empties: u32, tuning: &Tuning) -> Allowance {
    let Some(clocks) = time.clocks else { return Allowance::fixed(time.for_move) };
    let doublings = clocks.own.as_secs_f64().max(0.001).log2();
    let solved_from = (f64::from(tuning.solved_in_a_second) + EMPTIES_PER_DOUBLING * doublings).max(0.0);
    let moves = (f64::from(empties) - solved_from).max(0.0) / 2.0 + f64::from(tuning.spare_moves) / 10.0;

    let usual = clocks.own.div_f64(moves) + clocks.increment;
    let most = usual.mul_f64(f64::from(tuning.longest_move) / 100.0).min(clocks.own / 2 + clocks.increment);
    Allowance { most, usual: Some(usual) }.within(time.for_move)
}

/// Follows a search, to tell how settled its choice is.
#[derive(Default)]
pub struct Pace {
    best: Option<RootMove>,
    /// It is 0 where the best move has long been the same, and 1 where it has just changed.
    doubt: f64,
}

impl Pace {
    /// Takes in the result of an iteration, and returns the time after which the search should begin no other.
    /// The last iterations are exempt, because the solver's result saves the time of every later move.
    pub fn last_start(
        &mut self,
        iteration: Iteration,
        best: RootMove,
        usual: Duration,
        tuning: &Tuning,
    ) -> Duration {
        let has_changed = self.best.replace(best).is_some_and(|before| before.square != best.square);
        self.doubt = if has_changed { 1.0 } else { DOUBT_KEPT * self.doubt };

        let percent = f64::from(tuning.settled_time) + self.doubt * f64::from(tuning.time_for_doubt);
        if matches!(iteration, Iteration::Midgame(_)) {
            usual.mul_f64(percent / 100.0)
        } else {
            Duration::MAX
        }
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;
    use outflank_rules::reversi::square::Square;

    use super::*;
    use crate::clock::GameClocks;
    use crate::tuning::Tunable;

    #[test]
    fn a_move_never_takes_its_limit_or_more_than_half_of_the_clock() {
        let mut rng = Rng::new(1);
        for _ in 0..10_000 {
            let mut time = || Duration::from_micros(1 << rng.below(33));
            let (own, limit) = (time(), time());
            let clocks = GameClocks { own, opponent: None, increment: Duration::ZERO };
            let time = TimeLeft { for_move: limit.min(own), clocks: Some(clocks) };
            let Allowance { most, .. } = allowance(time, rng.below(65) as u32, &Tuning::BEST);
            assert!(most <= limit && most <= own / 2, "{most:?} of {time:?}");
        }
    }

    #[test]
    fn a_search_that_changes_its_mind_goes_on_for_longer() {
        let last_start = |squares: [u64; 3]| {
            let mut pace = Pace::default();
            let bests = squares.map(|bit| RootMove::new(Square::first_of(bit)));
            bests.map(|best| {
                pace.last_start(Iteration::Midgame(9), best, Duration::from_secs(1), &Tuning::BEST)
            })[2]
        };
        assert!(
            last_start([1, 1, 1]) < last_start([1, 2, 2]) && last_start([1, 2, 2]) < last_start([1, 1, 2])
        );
    }
}
