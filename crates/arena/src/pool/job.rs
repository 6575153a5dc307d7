//! One search, as a caller asks for it.

use std::time::Duration;

use outflank_engines::clock::Allowance;
use outflank_engines::engine::{Budget, Effort, Goal, Ranking, StopFlag};
use outflank_engines::erased::{AnyPosition, AnyRecord};

use crate::wire::engine::Strength;

/// A position to search, with how hard to think and what to find.
pub struct Job {
    /// The position must have a legal move.
    pub position: Box<dyn AnyPosition>,
    /// The moves to choose among; empty for all.
    pub only: Vec<String>,
    pub strength: Strength,
    /// What a timed search should take as a rule, where a game's clock keeps whatever it saves.
    pub usual_time: Option<Duration>,
    pub goal: Goal,
    /// Varies the choice among near-equal moves.
    pub variety: Option<u64>,
    pub book: bool,
    /// A move that will be compared with the best.
    pub focus: Option<String>,
    pub watcher: Option<JobWatcher>,
}

/// It is shown what a search has found so far, on the search's own thread.
pub type JobWatcher = Box<dyn Fn(Ranking<String>) + Send + Sync>;

impl Job {
    /// Asks for the best move in a position.
    pub fn new(position: Box<dyn AnyPosition>, strength: Strength) -> Job {
        Job {
            position,
            only: Vec::new(),
            strength,
            usual_time: None,
            goal: Goal::BestMove,
            variety: None,
            book: true,
            focus: None,
            watcher: None,
        }
    }

    /// Asks for the best move in a game, varied by the game's seed. A seed that rolls dice is never looked
    /// at, so that the engine's play cannot depend on rolls to come.
    pub fn in_game(record: &dyn AnyRecord, strength: Strength) -> Job {
        let seed = record.seed().filter(|_| !record.game_type().rolls_dice);
        let mut variety = seed.map(|seed| seed.number("variety"));
        if let Strength::Elo(_) = strength {
            // A position that comes again gets a new draw.
            variety = Some(variety.unwrap_or(0) ^ record.move_count() as u64);
        }
        Job { variety, ..Job::new(record.position(), strength) }
    }

    /// Returns this job as a search of no more than the `allowed` time.
    pub fn timed(self, allowed: Allowance) -> Job {
        Job { strength: Strength::Time(allowed.most), usual_time: allowed.usual, ..self }
    }

    /// Returns level 0's move, if that is what the job asks for. It needs no search and has no score.
    pub(super) fn baseline(&self) -> Option<Ranking<String>> {
        if self.strength != Strength::BASELINE || self.goal != Goal::BestMove {
            return None;
        }

        Some(Ranking::unscored(self.position.baseline(&self.only)))
    }

    /// Searches on the calling thread.
    pub(super) fn search(self, effort: Effort, threads: usize, stop: StopFlag) -> Ranking<String> {
        let budget = Budget {
            usual_time: self.usual_time,
            goal: self.goal,
            threads,
            variety: self.variety,
            book: self.book,
            focus: self.focus,
            stop,
            ..Budget::new(effort)
        };
        self.position.search(
            &self.only,
            self.strength,
            &budget,
            self.watcher.as_deref().map(|watcher| watcher as _),
        )
    }
}
