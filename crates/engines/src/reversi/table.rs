//! The transposition table, which the threads of one search share without locks.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use outflank_compute::{large_table, prefetch};
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::square::Square;

use super::score::INFINITY;

/// Two independent hashes of a position: one finds its bucket, and the other recognises it there.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub index: u64,
    pub check: u64,
}

impl Key {
    #[inline(always)]
    pub(super) fn of(discs: Discs) -> Key {
        let fold = |value: u64, factor: u64| {
            let product = u128::from(value) * u128::from(factor);
            product as u64 ^ (product >> 64) as u64
        };
        // A Feistel network, so that no two positions share both halves.
        let left = discs.other ^ fold(discs.own ^ 0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15);
        let index = discs.own ^ fold(left, 0xbf58_476d_1ce4_e5b9);
        Key { index, check: left ^ fold(index, 0x94d0_49bb_1331_11eb) }
    }
}

/// What is known of a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Entry {
    pub lower: i32,
    pub upper: i32,
    /// The rank of the search that found the bounds: see `Iteration::draft`.
    pub draft: u8,
    pub best: Option<Square>,
}

impl Entry {
    /// The result of a search in the window `alpha..beta`.
    #[inline(always)]
    pub(super) fn new(score: i32, alpha: i32, beta: i32, draft: u8, best: Square) -> Entry {
        Entry {
            lower: if score > alpha { score } else { -INFINITY },
            upper: if score < beta { score } else { INFINITY },
            draft,
            best: (score > alpha).then_some(best),
        }
    }

    /// The score that makes a search in the window `alpha..beta` needless, if there is one.
    #[inline(always)]
    pub(super) fn cut_off(&self, draft: u8, alpha: i32, beta: i32) -> Option<i32> {
        if self.draft < draft {
            None
        } else if self.lower >= beta {
            Some(self.lower)
        } else {
            (self.upper <= alpha).then_some(self.upper)
        }
    }

    #[inline(always)]
    fn pack(self, cost: u8, generation: u8) -> u64 {
        let bound = |score: i32| u64::from(score as i16 as u16);
        let best = self.best.map_or(64, Square::index) as u64;
        let ranks = u64::from(self.draft) << 40 | u64::from(cost) << 48 | u64::from(generation) << 56;
        bound(self.lower) | bound(self.upper) << 16 | best << 32 | ranks
    }

    #[inline(always)]
    fn unpack(data: u64) -> Entry {
        Entry {
            lower: i32::from(data as i16),
            upper: i32::from((data >> 16) as i16),
            best: Square::from_index(usize::from((data >> 32) as u8)),
            draft: (data >> 40) as u8,
        }
    }
}

/// Lockless hashing: the check is stored XORed with the data, so a slot that two threads tore matches no position.
#[derive(Default)]
struct Slot {
    check: AtomicU64,
    data: AtomicU64,
}

/// One cache line.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

/// Few enough to stay in the processor's cache.
const EVAL_SLOTS: usize = 1 << 15;

/// A table serves one network only, since it keeps evaluations for good.
pub struct Table {
    buckets: Vec<Bucket>,
    /// Static evaluations: each is the low 16 bits, under the rest of its position's check.
    evals: Box<[AtomicU64; EVAL_SLOTS]>,
    /// Counts searches from 1, and marks their entries.
    generation: u8,
    /// Entries of earlier generations count as absent.
    oldest_visible: u8,
}

impl Table {
    /// `megabytes` is a power of two.
    pub fn new(megabytes: usize) -> Table {
        let buckets = large_table((megabytes << 20) / size_of::<Bucket>());
        let evals = Box::new([const { AtomicU64::new(0) }; EVAL_SLOTS]);
        Table { buckets, evals, generation: 1, oldest_visible: 1 }
    }

    /// Prepares for a search that may use what earlier ones found.
    pub fn age(&mut self) {
        if self.generation == u8::MAX {
            self.buckets.fill_with(Bucket::default);
            (self.generation, self.oldest_visible) = (0, 1);
        }
        self.generation += 1;
    }

    /// Prepares for a search that must run exactly as it would on a new table.
    pub fn forget(&mut self) {
        self.age();
        self.oldest_visible = self.generation;
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &Bucket {
        &self.buckets[key.index as usize & (self.buckets.len() - 1)]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub(super) fn prefetch_eval(&self, key: Key) {
        prefetch(&self.evals[key.index as usize % EVAL_SLOTS]);
    }

    #[inline(always)]
    pub(super) fn cached_eval(&self, key: Key) -> Option<i32> {
        let slot = self.evals[key.index as usize % EVAL_SLOTS].load(Relaxed);
        (slot >> 16 == key.check >> 16).then_some(i32::from(slot as i16))
    }

    #[inline(always)]
    pub(super) fn cache_eval(&self, key: Key, static_eval: i32) {
        let slot = key.check >> 16 << 16 | u64::from(static_eval as u16);
        self.evals[key.index as usize % EVAL_SLOTS].store(slot, Relaxed);
    }

    /// A slot's data; zero where it is absent.
    #[inline(always)]
    fn visible(&self, slot: &Slot) -> u64 {
        let data = slot.data.load(Relaxed);
        if (data >> 56) as u8 >= self.oldest_visible { data } else { 0 }
    }

    #[inline(always)]
    pub(super) fn probe(&self, key: Key) -> Option<Entry> {
        for slot in &self.bucket(key).0 {
            let data = self.visible(slot);
            if slot.check.load(Relaxed) ^ data == key.check && data != 0 {
                return Some(Entry::unpack(data));
            }
        }
        None
    }

    /// Stores `entry`, unless a better search's is there. It took so many `nodes` to find. A full
    /// bucket gives up its oldest entry, and of those the one that is cheapest to find again.
    #[inline(always)]
    pub(super) fn store(&self, key: Key, mut entry: Entry, nodes: u64) {
        let mut cost = (nodes | 1).ilog2() as u8;
        let slots = &self.bucket(key).0;
        let (mut target, mut least) = (&slots[0], u64::MAX);
        for slot in slots {
            let data = self.visible(slot);
            if slot.check.load(Relaxed) ^ data == key.check && data != 0 {
                entry = merge(Entry::unpack(data), entry);
                cost = cost.max((data >> 48) as u8);
                target = slot;
                break;
            }
            if data >> 48 < least {
                (target, least) = (slot, data >> 48);
            }
        }

        let data = entry.pack(cost, self.generation);
        target.check.store(key.check ^ data, Relaxed);
        target.data.store(data, Relaxed);
    }
}

/// Two results for one position: the deeper search wins, and equal ones that agree are combined.
#[inline(always)]
fn merge(old: Entry, new: Entry) -> Entry {
    let (lower, upper) = (old.lower.max(new.lower), old.upper.min(new.upper));
    let best = new.best.or(old.best);
    if old.draft > new.draft {
        Entry { best: old.best.or(new.best), ..old }
    } else if old.draft == new.draft && lower <= upper {
        Entry { lower, upper, best, ..new }
    } else {
        Entry { best, ..new }
    }
}
