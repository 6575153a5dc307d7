//! One search for a controller, inside the time that its clock allows.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::choice;
use crate::clock::Allowance;
use crate::engine::{Budget, Engine, Goal, Ranking};
use crate::strength::Strength;

/// The time for a move, where neither the options nor the controller give one.
pub(super) const USUAL_TIME: Duration = Duration::from_secs(1);
/// The time that is left for the reply to reach the controller.
const LAG: Duration = Duration::from_millis(30);

fn usable_part(time: Duration) -> Duration {
    time.mul_f64(0.9).saturating_sub(LAG).max(time / 4)
}

/// Ranks the moves of a game that is not over. `allowed` is this move's part of the clock, if there is one.
/// The `budget`'s stop flag ends the search early, and is raised when that time is up. Its effort is ignored.
pub(crate) fn think<G: Engine>(
    strength: Option<Strength>,
    game: &G,
    allowed: Option<Allowance>,
    budget: Budget,
) -> Ranking<G::Move> {
    let allowed = allowed.map(|allowed| allowed.map(usable_part));
    let usable = allowed.map(|allowed| allowed.most);
    let strength = strength.unwrap_or(Strength::Time(usable.unwrap_or(USUAL_TIME)));
    let mut legal = game.legal();
    if strength == Strength::BASELINE && budget.goal == Goal::BestMove {
        return Ranking::unscored(legal.swap_remove(game.baseline(&legal)));
    }

    let allowed_of = |time| allowed.map_or(Allowance::fixed(time), |allowed| allowed.within(time));
    let effort = strength.effort(|time| Instant::now() + allowed_of(time).most);
    let usual_time = if let Strength::Time(time) = strength { allowed_of(time).usual } else { None };
    let budget = Budget { effort, usual_time, ..budget };
    let rank = || choice::rank(strength, game, &legal, &budget, None);
    let Some(usable) = usable.filter(|_| !matches!(strength, Strength::Time(_))) else { return rank() };

    // Fixed work reads no clock, so another thread stops it when its time is up.
    let (searching, finished) = mpsc::channel::<()>();
    let stop = budget.stop.clone();
    std::thread::spawn(move || {
        if finished.recv_timeout(usable) == Err(RecvTimeoutError::Timeout) {
            stop.raise();
        }
    });
    let ranking = rank();
    drop(searching);
    ranking
}
