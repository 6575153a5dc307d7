//! One thread's state during a search, and what the threads share.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::abdada::BusyPositions;
use super::endgame_cache::EndgameCache;
use super::history::History;
use super::kernels::Kernel;
use super::model::Model;
use super::search::Interrupt;
use super::table::Table;
use super::tuning::Tuning;
use crate::engine::Budget;

/// The nodes between two looks at the clock.
const POLL_INTERVAL: u64 = 1500;

/// The search was cut short, and the interrupted node's score is unknown.
#[derive(Debug)]
pub(super) struct Stopped;

pub(super) type Searched<T> = Result<T, Stopped>;

/// What the threads of one search share.
pub(super) struct Shared<'a> {
    pub model: &'a Model,
    pub table: &'a Table,
    pub budget: &'a Budget,
    pub interrupt: Option<Interrupt<'a>>,
    /// The most nodes for each thread.
    pub node_limit: u64,
    /// Raised by the first thread to finish an iteration, to call the others back.
    pub iteration_is_done: AtomicBool,
    /// `None` with one thread.
    pub busy: Option<BusyPositions>,
}

/// One thread of a search. Its methods are in `root`, `node`, `midgame`, `pruning`, `endgame`,
/// `shallow` and `last`.
pub(super) struct Searcher<'a, K> {
    pub kernel: K,
    pub shared: &'a Shared<'a>,
    pub model: &'a Model,
    pub table: &'a Table,
    /// A copy of the model's, which is one load nearer.
    pub tuning: Tuning,
    pub history: History,
    pub endgame_cache: EndgameCache,
    /// Every position that was searched, or evaluated to order a move.
    pub nodes: u64,
    next_poll: u64,
}

impl<'a, K: Kernel> Searcher<'a, K> {
    /// For a root with so many `empties`.
    pub(super) fn new(kernel: K, shared: &'a Shared<'a>, empties: u32) -> Self {
        Searcher {
            kernel,
            shared,
            model: shared.model,
            table: shared.table,
            endgame_cache: EndgameCache::new(empties),
            tuning: shared.model.tuning,
            history: History::new(),
            nodes: 0,
            next_poll: POLL_INTERVAL.min(shared.node_limit),
        }
    }

    /// Counts a node, and now and then checks whether the search may go on.
    #[inline(always)]
    pub(super) fn enter_node(&mut self) -> Searched<()> {
        self.nodes += 1;
        if self.nodes < self.next_poll { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Searched<()> {
        let Shared { node_limit, iteration_is_done, budget, interrupt, .. } = self.shared;
        let is_spent = || budget.is_spent() || interrupt.is_some_and(|interrupt| interrupt());
        if self.nodes >= *node_limit || iteration_is_done.load(Relaxed) || is_spent() {
            return Err(Stopped);
        }
        self.next_poll = (self.nodes + POLL_INTERVAL).min(*node_limit);
        Ok(())
    }
}
