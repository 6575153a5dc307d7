//! One thread's state during a search, and what the threads share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::Knowledge;
use super::shallow::Cache;
use super::table::{Key, Table};
use crate::game::engine::Budget;
use crate::games::reversi::bits::Kernel;

/// The nodes between two looks at the clock.
const POLL_INTERVAL: u64 = 2000;

/// The search was cut short, and the interrupted node's score is unknown.
#[derive(Debug)]
pub(super) struct Stopped;

pub(super) type Searched<T> = Result<T, Stopped>;

/// How far one pass over the root's moves looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    /// This many plies, then the evaluation.
    Midgame(u32),
    /// To the end of the game, cutting lines whose result is this many tenths of a standard
    /// deviation from mattering.
    Selective(u8),
    /// To the end of the game, with proof.
    Exact,
}

impl Pass {
    /// Ranks passes: a table entry serves any pass whose draft is no higher than its own.
    #[inline(always)]
    pub(super) fn draft(self) -> u8 {
        match self {
            Pass::Midgame(depth) => depth as u8,
            Pass::Selective(confidence) => 64 + confidence,
            Pass::Exact => u8::MAX,
        }
    }
}

/// What the threads of one search share.
pub(super) struct Shared<'a> {
    pub knowledge: &'a Knowledge,
    pub table: &'a Table,
    pub budget: &'a Budget,
    /// The most nodes for each thread.
    pub node_limit: u64,
    /// Raised by the first thread to finish a pass, to call the others back.
    pub pass_is_done: AtomicBool,
    pub claims: Option<Claims>,
}

/// The positions that some thread is searching now. Another thread puts such a position off and
/// takes a sibling, which is how the threads divide the tree (the ABDADA scheme). A claim that is
/// lost or mistaken costs time only.
pub(super) struct Claims(Vec<AtomicU64>);

impl Claims {
    const SLOTS: usize = 1 << 12;

    pub(super) fn new() -> Claims {
        Claims(std::iter::repeat_with(AtomicU64::default).take(Claims::SLOTS).collect())
    }

    fn slot(&self, key: Key) -> &AtomicU64 {
        &self.0[key.index as usize % Claims::SLOTS]
    }

    pub(super) fn is_claimed(&self, key: Key) -> bool {
        self.slot(key).load(Relaxed) == key.check
    }

    /// Claims a position until the result is dropped.
    pub(super) fn claim(&self, key: Key) -> Option<Claim<'_>> {
        let slot = self.slot(key);
        slot.compare_exchange(0, key.check, Relaxed, Relaxed).is_ok().then(|| Claim(slot))
    }
}

pub(super) struct Claim<'a>(&'a AtomicU64);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

/// One thread of a search. Its methods are in `midgame`, `endgame`, `shallow`, `last` and `root`.
pub(super) struct Searcher<'a, K> {
    pub kernel: K,
    pub shared: &'a Shared<'a>,
    pub knowledge: &'a Knowledge,
    pub table: &'a Table,
    pub cache: Cache,
    pub nodes: u64,
    next_poll: u64,
}

impl<'a, K: Kernel> Searcher<'a, K> {
    pub(super) fn new(kernel: K, shared: &'a Shared<'a>) -> Self {
        let (knowledge, table) = (shared.knowledge, shared.table);
        Searcher {
            kernel,
            shared,
            knowledge,
            table,
            cache: Cache::default(),
            nodes: 0,
            next_poll: POLL_INTERVAL,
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
        let shared = self.shared;
        if self.nodes >= shared.node_limit || shared.pass_is_done.load(Relaxed) || shared.budget.is_spent() {
            return Err(Stopped);
        }
        self.next_poll = self.nodes + POLL_INTERVAL;
        Ok(())
    }
}

/// The `worth` of a table entry that took this many nodes to find.
#[inline(always)]
pub(super) fn worth(nodes: u64) -> u8 {
    (nodes | 1).ilog2() as u8
}
