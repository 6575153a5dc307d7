//! The transposition table.

use super::score::{Score, is_decisive};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

/// What a search learned of one position.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub score: Score,
    pub bound: Bound,
    pub depth: i32,
    /// The best action's place in the order of generation.
    pub best: u8,
}

impl Entry {
    /// Whether the score decides a search between these bounds.
    pub(super) fn settles(self, alpha: Score, beta: Score) -> bool {
        match self.bound {
            Bound::Upper => self.score <= alpha,
            Bound::Lower => self.score >= beta,
            Bound::Exact => true,
        }
    }
}

/// The deepest an entry can record.
pub(super) const MOST_DEPTH: i32 = 63;

/// Pairs of slots: the first keeps the deepest entry, the second the latest. From the top, a slot
/// holds 32 bits of the key, then the score (16), best action (8), depth (6) and bound (2).
pub(super) struct Table(Vec<[u64; 2]>);

/// Wins are stored by their distance from the position, and used by their distance from the root.
fn shift_win(score: Score, plies: Score) -> Score {
    if is_decisive(score) { score + score.signum() * plies } else { score }
}

fn depth_of(slot: u64) -> i32 {
    (slot >> 2) as i32 & MOST_DEPTH
}

impl Table {
    /// A table for a search of about so many nodes, of 16 MB at most.
    pub(super) fn for_nodes(nodes: u64) -> Table {
        Table(vec![[0; 2]; (nodes / 16).clamp(1 << 8, 1 << 20).next_power_of_two() as usize])
    }

    fn place(&self, key: u64) -> usize {
        key as usize & (self.0.len() - 1)
    }

    pub(super) fn get(&self, key: u64, ply: usize) -> Option<Entry> {
        let slot = self.0[self.place(key)].into_iter().find(|&slot| (slot ^ key) >> 32 == 0)?;
        let bound = [None, Some(Bound::Upper), Some(Bound::Lower), Some(Bound::Exact)][slot as usize & 3]?;
        let score = shift_win(Score::from((slot >> 16) as i16), -(ply as Score));
        Some(Entry { score, bound, depth: depth_of(slot), best: (slot >> 8) as u8 })
    }

    pub(super) fn put(&mut self, key: u64, ply: usize, entry: Entry) {
        let score = u64::from(shift_win(entry.score, ply as Score) as u16);
        let details = u64::from(entry.best) << 8 | (entry.depth as u64) << 2 | entry.bound as u64;
        let slot = key >> 32 << 32 | score << 16 | details;
        let place = self.place(key);
        let [deepest, latest] = &mut self.0[place];
        if (*deepest ^ key) >> 32 == 0 {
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
