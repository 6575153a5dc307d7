//! What an engine is asked, and what it answers.

use std::any::Any;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use outflank_rules::game::Game;
use outflank_rules::game::refereed::Refereed;
use outflank_rules::game::rng::{hash_text, mix};
use parking_lot::Mutex;

use crate::calibration::Calibration;
use crate::clock::{Allowance, TimeLeft};
pub use crate::scale::TOP_LEVEL;

/// Up to this level, a search takes some milliseconds and a megabyte or two.
pub const TOP_LIGHT_LEVEL: u8 = 7;
/// The most memory that any search holds, on all of its threads together.
pub const SEARCH_BYTES: usize = 36 << 20;

/// How much work a search may do.
#[derive(Clone, Copy, Debug)]
pub enum Effort {
    /// Fixed work, for a level from 1 to [`TOP_LEVEL`]. The answer depends on the request alone:
    /// not on the machine, its threads, the clock or earlier searches.
    Level(u8),
    /// Full strength, answered by this time. Even when it has passed, the answer is a sound move.
    Until(Instant),
    /// Full strength on one thread, stopped at about this many nodes. It is as repeatable as a level.
    Nodes(u64),
}

/// What a search must find out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// A move to play, and its score. A weak level may choose a poor one on purpose. Other moves may be left
    /// out of the ranking.
    BestMove,
    /// A score for each of the best so many candidates.
    Top(NonZeroUsize),
}

impl Goal {
    /// A score for every candidate.
    pub const EVERY_MOVE: Goal = Goal::Top(NonZeroUsize::MAX);

    /// How many of so many `candidates` need a score.
    pub fn scored(self, candidates: usize) -> usize {
        match self {
            Goal::BestMove => 1,
            Goal::Top(count) => candidates.min(count.get()),
        }
    }
}

/// Somebody who is shown what a search has found so far, each time that it goes on to look deeper. That happens
/// a hundred times at most, and changes nothing of what it finds.
pub type Watcher<'a, M> = Option<&'a (dyn Fn(Ranking<M>) + Sync)>;

/// A flag that is raised to end a search when nobody waits for it any more. Clones share the flag.
#[derive(Clone, Debug, Default)]
pub struct StopFlag(Arc<AtomicBool>);

impl StopFlag {
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// What one search of a game leaves for the next, such as its tree. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Memory(Arc<Mutex<Option<Box<dyn Any + Send>>>>);

impl Memory {
    pub(crate) fn keep<T: Any + Send>(&self, kept: T) {
        *self.0.lock() = Some(Box::new(kept));
    }

    pub(crate) fn take<T: Any>(&self) -> Option<T> {
        self.0.lock().take()?.downcast().ok().map(|kept| *kept)
    }
}

/// The limits and options of one search.
#[derive(Clone, Debug)]
pub struct Budget {
    pub effort: Effort,
    /// In a timed search, [what the move should take as a rule](Allowance::usual).
    pub usual_time: Option<Duration>,
    pub goal: Goal,
    /// Whether to go on after the best move is clear, for somebody who is watching the search.
    pub is_open_ended: bool,
    /// The most threads to use, at least 1.
    pub threads: usize,
    /// A seed that varies the choice among near-equal moves.
    pub variety: Option<u64>,
    /// Whether an opening book may answer.
    pub book: bool,
    /// The notation of a move that will be compared with the best. An engine that spreads its work unevenly
    /// gives this move as much work as the best one, and may leave out the moves that get none.
    pub focus: Option<String>,
    pub stop: StopFlag,
    /// Where a timed search may find the work of the one before it, and leave its own.
    pub memory: Option<Memory>,
}

impl Budget {
    /// A search for the best move, on one thread.
    pub fn new(effort: Effort) -> Budget {
        Budget {
            effort,
            usual_time: None,
            goal: Goal::BestMove,
            is_open_ended: false,
            threads: 1,
            variety: None,
            book: true,
            focus: None,
            stop: StopFlag::default(),
            memory: None,
        }
    }

    /// Whether the search must end now. It reads the clock, so ask about every 100 µs.
    pub(crate) fn is_spent(&self) -> bool {
        self.stop.is_raised() || matches!(self.effort, Effort::Until(deadline) if Instant::now() >= deadline)
    }
}

/// A move with its value.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranked<M> {
    pub chosen: M,
    /// The move's value for the mover, in the game's own unit.
    pub score: f64,
    /// The mover's expected margin, in a game whose score is not one.
    pub points: Option<f64>,
    /// The move's part in a search that shares its work out unevenly.
    pub visits: Option<Visits>,
    /// How the game may end, where it can be won by more than one margin.
    pub endings: Option<Endings>,
    /// The mover's expected result. An engine leaves it `None`, and `choice::rank` fills it in.
    pub win_probability: Option<f64>,
    /// Whether the score is proven.
    pub exact: bool,
    /// The play that is expected, beginning with `chosen`.
    pub line: Vec<M>,
}

/// How much of a tree search went to one move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Visits {
    pub count: u32,
    /// The share that it was expected to deserve, before the search.
    pub prior: f32,
}

/// The mover's chances of each ending. A backgammon counts as a gammon too, and a gammon as a win or a loss.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Endings {
    pub win: f64,
    pub win_gammon: f64,
    pub win_backgammon: f64,
    pub lose_gammon: f64,
    pub lose_backgammon: f64,
    /// The chance of winning the match, where the game is one of a match.
    pub win_match: Option<f64>,
}

impl<M: Clone> Ranked<M> {
    /// The mover's chance of winning the match, where the game is one of a match.
    pub fn match_win_probability(&self) -> Option<f64> {
        self.endings?.win_match
    }

    /// Makes the first move of `line`, with a score that is not proven.
    pub fn new(line: Vec<M>, score: f64) -> Ranked<M> {
        let chosen = line[0].clone();
        Ranked {
            chosen,
            score,
            points: None,
            visits: None,
            endings: None,
            win_probability: None,
            exact: false,
            line,
        }
    }
}

/// What a search found.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranking<M> {
    /// The moves, with the best first. The list is never empty.
    pub moves: Vec<Ranked<M>>,
    pub depth: u32,
    pub nodes: u64,
    /// How far behind the best move an equally good move may seem by chance. It is measured in `points` where
    /// moves have them, and otherwise in `score`.
    pub noise: f64,
    /// In a game of territory, who is expected to hold each point: from 1 for Black to -1 for White.
    pub ownership: Option<Vec<f64>>,
}

impl<M: Clone> Ranking<M> {
    /// Makes the ranking of a move that was chosen without a search.
    pub fn unscored(chosen: M) -> Ranking<M> {
        Ranking {
            moves: vec![Ranked::new(vec![chosen], 0.0)],
            depth: 0,
            nodes: 0,
            noise: 0.0,
            ownership: None,
        }
    }

    /// Whether one of the moves is behind the best by more than chance explains.
    pub fn is_mistake(&self, played: &Ranked<M>) -> bool {
        let best = &self.moves[0];
        let value = |ranked: &Ranked<M>| ranked.points.unwrap_or(ranked.score);
        let noise = if best.exact && played.exact { 0.0 } else { self.noise };
        best.score > played.score && value(best) - value(played) > noise
    }
}

/// A game that the service can play.
pub trait Engine: Refereed {
    /// The engine's speed on one core, on the low side. It turns the limit on time into one on nodes.
    const NODES_PER_MS: u32 = 1000;

    /// Ranks `candidates`, which are some or all of the legal moves, and at least one.
    fn search_watched(
        &self,
        candidates: &[Self::Move],
        budget: &Budget,
        watcher: Watcher<Self::Move>,
    ) -> Ranking<Self::Move>;

    /// Ranks `candidates` with nobody watching.
    fn search(&self, candidates: &[Self::Move], budget: &Budget) -> Ranking<Self::Move> {
        self.search_watched(candidates, budget, None)
    }

    /// Budgets the time that the mover has left.
    fn allowance(&self, time: TimeLeft) -> Allowance {
        Allowance::fixed(time.share(self.moves_left()))
    }

    /// Level 0's choice, as an index into `candidates`. It takes no time.
    fn baseline(&self, candidates: &[Self::Move]) -> usize {
        hashed_choice(self, candidates.len())
    }

    /// Scores each candidate cheaply, so that a weak player can draw its move by the scores. Returns `None`
    /// where the move must not be left to chance.
    fn quick_scores(&self, candidates: &[Self::Move], budget: &Budget) -> Option<Vec<f32>> {
        let ranking = self.search(candidates, &Budget { goal: Goal::EVERY_MOVE, ..budget.clone() });
        let score = |chosen: &Self::Move| {
            Some(ranking.moves.iter().find(|ranked| ranked.chosen == *chosen)?.score as f32)
        };
        candidates.iter().map(score).collect()
    }

    /// Returns the number from which a ranked move's win probability is computed. It is 0 for even chances,
    /// and rises with them.
    fn advantage(&self, ranked: &Ranked<Self::Move>) -> f64 {
        ranked.score
    }

    fn calibration() -> &'static Calibration {
        static UNMEASURED: LazyLock<Calibration> = LazyLock::new(Calibration::default);
        &UNMEASURED
    }

    /// Names the kind of game that this is, if the scores of that kind need win models of their own.
    fn variant(&self) -> Option<&'static str> {
        None
    }

    /// Unpacks the weights, so that the first search is on time. It takes some milliseconds at most.
    fn load() {}
}

/// Picks an index below `count` by hashing the position, so that a position always gets the same one.
pub(crate) fn hashed_choice(game: &impl Game, count: usize) -> usize {
    let mover = game.turn().map_or(0, |side| side as u64);
    (mix(hash_text(&game.board()) ^ mover) % count as u64) as usize
}
