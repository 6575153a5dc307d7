//! How threads divide a search: ABDADA.
//!
//! All threads search the same tree, and share one transposition table. A thread defers a move that
//! another is searching, and takes a sibling; when it comes back, the table often has the answer.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::table::Key;

/// The positions that some thread is searching now. A mark that is lost or mistaken costs time only.
pub(super) struct BusyPositions(Vec<AtomicU64>);

impl BusyPositions {
    const SLOTS: usize = 1 << 12;

    pub(super) fn new() -> BusyPositions {
        BusyPositions(std::iter::repeat_with(AtomicU64::default).take(Self::SLOTS).collect())
    }

    fn slot(&self, key: Key) -> &AtomicU64 {
        &self.0[key.index as usize % Self::SLOTS]
    }

    pub(super) fn contains(&self, key: Key) -> bool {
        self.slot(key).load(Relaxed) == key.check
    }

    /// Marks a position as busy until the result is dropped.
    pub(super) fn mark(&self, key: Key) -> Option<Mark<'_>> {
        let slot = self.slot(key);
        slot.compare_exchange(0, key.check, Relaxed, Relaxed).is_ok().then(|| Mark(slot))
    }
}

pub(super) struct Mark<'a>(&'a AtomicU64);

impl Drop for Mark<'_> {
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}
