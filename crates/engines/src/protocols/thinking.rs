//! One search for a controller, inside the time that its clock allows.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::console::EngineOptions;
use crate::choice;
use crate::engine::{Budget, Engine, Goal, Ranking, StopFlag};
use crate::strength::Strength;

/// The time for a move, where neither the options nor the controller give one.
const USUAL_TIME: Duration = Duration::from_secs(1);
/// The time that is left for the reply to reach the controller.
const LAG: Duration = Duration::from_millis(30);

/// Ranks the moves of a game that is not over. `allowed` is this move's share of the clock, if there is one.
/// `stop` ends the search early, and is raised when that time is up.
pub(crate) fn think<G: Engine>(
    options: EngineOptions,
    game: &G,
    goal: Goal,
    allowed: Option<Duration>,
    stop: &StopFlag,
) -> Ranking<G::Move> {
    let usable = allowed.map(|time| time.mul_f64(0.9).saturating_sub(LAG).max(time / 4));
    let strength = options.strength.unwrap_or(Strength::Time(usable.unwrap_or(USUAL_TIME)));
    let mut legal = game.legal();
    if strength == Strength::BASELINE && goal == Goal::BestMove {
        return Ranking::unscored(legal.swap_remove(game.baseline(&legal)));
    }

    let EngineOptions { threads, variety, book, .. } = options;
    let effort = strength.effort(|time| Instant::now() + usable.map_or(time, |usable| usable.min(time)));
    let budget = Budget { goal, threads, variety, book, stop: stop.clone(), ..Budget::new(effort) };
    let rank = || choice::rank(strength, game, &legal, &budget);
    let Some(usable) = usable.filter(|_| !matches!(strength, Strength::Time(_))) else { return rank() };

    // Fixed work reads no clock, so another thread stops it when its time is up.
    let (searching, finished) = mpsc::channel::<()>();
    let stop = stop.clone();
    std::thread::spawn(move || {
        if finished.recv_timeout(usable) == Err(RecvTimeoutError::Timeout) {
            stop.raise();
        }
    });
    let ranking = rank();
    drop(searching);
    ranking
}
