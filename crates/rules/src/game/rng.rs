//! Seeded randomness that is the same on every machine and in every release.

/// A SplitMix64 generator. Stored tournament seeds depend on its exact output.
#[derive(Clone, Debug)]
pub struct Rng(u64);

/// Scrambles a number so that every bit of it affects every bit of the result.
#[inline]
pub const fn mix(mut value: u64) -> u64 {
    value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// A stable hash of some text.
#[inline]
pub fn hash_text(text: &str) -> u64 {
    text.bytes().fold(text.len() as u64, |hash, byte| mix(hash ^ u64::from(byte)))
}

impl Rng {
    #[inline]
    pub const fn new(seed: u64) -> Rng {
        Rng(mix(seed))
    }

    #[inline]
    pub const fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.0)
    }

    /// A number in `0..bound`, by multiplying and shifting. Its bias is below `bound` in 2^64.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A number in `0.0..1.0`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Draws an index with a probability in proportion to its `odds`, which must not all be zero.
    #[inline]
    pub fn weighted(&mut self, odds: &[f32]) -> usize {
        let mut rest = self.unit() * odds.iter().copied().map(f64::from).sum::<f64>();
        let is_drawn = |&odds: &f32| {
            rest -= f64::from(odds);
            rest < 0.0
        };
        odds.iter().position(is_drawn).unwrap_or(0)
    }

    /// The Fisher-Yates shuffle.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
