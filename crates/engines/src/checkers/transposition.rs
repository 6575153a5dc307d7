//! The transposition table.

use super::score::{Score, is_decisive};

/// How a stored score bounds the true one. Zero marks an empty slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

impl Bound {
    /// What a fail-soft search between `alpha` and `beta` has shown by returning `score`.
    pub(super) fn of(score: Score, alpha: Score, beta: Score) -> Bound {
        if score >= beta {
            Bound::Lower
        } else if score > alpha {
            Bound::Exact
        } else {
            Bound::Upper
        }
    }
}

/// What a search learned of one position.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub score: Score,
    pub bound: Bound,
    pub depth: i32,
    /// The best action's bucket in the order of generation.
    pub best: u8,
}

impl Entry {
    /// Whether the score decides a search between these bounds.
    pub(super) fn cuts_off(self, alpha: Score, beta: Score) -> bool {
        match self.bound {
            Bound::Upper => self.score <= alpha,
            Bound::Lower => self.score >= beta,
            Bound::Exact => true,
        }
    }
}

/// The deepest an entry can record.
pub(super) const MAX_DEPTH: i32 = 63;

/// Two-tier buckets: the first slot keeps the deepest entry, and the second the latest. From the top,
/// a slot holds 32 bits of the key, then the score (16), best action (8), depth (6) and bound (2).
pub(super) struct Table(Vec<[u64; 2]>);

/// Wins are stored by their distance from the position, and used by their distance from the root.
fn shift_win(score: Score, plies: Score) -> Score {
    if is_decisive(score) { score + score.signum() * plies } else { score }
}

fn has_key(slot: u64, key: u64) -> bool {
    (slot ^ key) >> 32 == 0
}

fn depth_of(slot: u64) -> i32 {
    (slot >> 2) as i32 & MAX_DEPTH
}

impl Table {
    /// A table for a search of about so many nodes, of 16 MB at most.
    pub(super) fn for_nodes(nodes: u64) -> Table {
        let buckets = (nodes / 16).clamp(1 << 8, 1 << 20).next_power_of_two();
        Table(vec![[0; 2]; buckets as usize])
    }

    fn bucket(&self, key: u64) -> usize {
        key as usize & (self.0.len() - 1)
    }

    pub(super) fn get(&self, key: u64, ply: usize) -> Option<Entry> {
        let slot = self.0[self.bucket(key)].into_iter().find(|&slot| has_key(slot, key))?;
        let bound = [None, Some(Bound::Upper), Some(Bound::Lower), Some(Bound::Exact)][slot as usize & 3]?;
        let score = shift_win(Score::from((slot >> 16) as i16), -(ply as Score));
        Some(Entry { score, bound, depth: depth_of(slot), best: (slot >> 8) as u8 })
    }

    pub(super) fn put(&mut self, key: u64, ply: usize, entry: Entry) {
        let score = u64::from(shift_win(entry.score, ply as Score) as u16);
        let details = u64::from(entry.best) << 8 | (entry.depth as u64) << 2 | entry.bound as u64;
        let slot = key >> 32 << 32 | score << 16 | details;

        let bucket = self.bucket(key);
        let [deepest, latest] = &mut self.0[bucket];
        if has_key(*deepest, key) {
            // A newer result for the same position is worth more than a slightly deeper one.
            if entry.depth + 3 >= depth_of(*deepest) {
                *deepest = slot;
            }
        } else if entry.depth >= depth_of(*deepest) {
            *latest = std::mem::replace(deepest, slot);
        } else {
            *latest = slot;
        }
    }
}
