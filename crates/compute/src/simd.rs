//! The operations that each instruction set provides.

use bytemuck::{Pod, must_cast};

use crate::layers::WordRow;

/// Arithmetic on vectors of 64 bytes. A value of the type proves that the processor has the
/// instruction set, so the operations are safe to call. Every set gives the same numbers.
///
/// A vector has no lane type of its own: each operation's name says how it reads the bytes, and
/// whether they saturate. Otherwise they wrap.
pub trait Simd: Copy + Send + Sync {
    type Vector: Pod;

    /// How many vectors the registers hold, for kernels that keep sums in them.
    const REGISTERS: usize;

    /// Runs `work` in a function that is compiled for this instruction set. Only code that is
    /// inlined into `work` gains, so mark what it calls `#[inline(always)]`, and wrap the body of
    /// each recursive function in this.
    fn enable<R>(self, work: impl FnOnce() -> R) -> R;

    /// Any 64 bytes of numbers, such as `[i16; 32]`, as a vector.
    #[inline(always)]
    fn load<T: Pod>(self, lanes: &T) -> Self::Vector {
        must_cast(*lanes)
    }

    #[inline(always)]
    fn store<T: Pod>(self, lanes: &mut T, vector: Self::Vector) {
        *lanes = must_cast(vector);
    }

    #[inline(always)]
    fn zero(self) -> Self::Vector {
        self.splat_i32(0)
    }

    fn splat_i16(self, value: i16) -> Self::Vector;
    fn splat_i32(self, value: i32) -> Self::Vector;

    /// Sign-extends 32 bytes to 16 bits each.
    fn widen_i8(self, lanes: &[i8; 32]) -> Self::Vector;

    fn saturating_add_i8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn mul_i16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn add_i16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub_i16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn add_i32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min_i16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn max_i16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// An arithmetic shift, by fewer than 16 bits.
    fn shift_right_i16(self, vector: Self::Vector, bits: u32) -> Self::Vector;

    /// An arithmetic shift, by fewer than 32 bits.
    fn shift_right_i32(self, vector: Self::Vector, bits: u32) -> Self::Vector;

    /// The lanes of `low` and then those of `high`, in order, each clamped to `i16`.
    fn pack_i32_to_i16(self, low: Self::Vector, high: Self::Vector) -> Self::Vector;

    /// The lanes of `low` and then those of `high`, in order, each clamped to `u8`.
    fn pack_i16_to_u8(self, low: Self::Vector, high: Self::Vector) -> Self::Vector;

    /// Multiplies `i16` lanes, and adds each pair of products into an `i32` (`pmaddwd`).
    fn dot_pairs(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Sums the [`dot_pairs`](Simd::dot_pairs) of each pair, in every lane, with the two vectors of its row.
    #[inline(always)]
    fn sum_dot_pairs(self, pairs: &[[i16; 2]], rows: &[WordRow]) -> [Self::Vector; 2] {
        let [mut low, mut high] = [self.zero(); 2];
        for (&pair, &row) in pairs.iter().zip(rows) {
            let inputs = self.splat_i32(must_cast(pair));
            let weights: [Self::Vector; 2] = must_cast(row);
            low = self.add_i32(low, self.dot_pairs(inputs, weights[0]));
            high = self.add_i32(high, self.dot_pairs(inputs, weights[1]));
        }
        [low, high]
    }

    /// Multiplies `u8` inputs by `i8` weights, and adds each four products to an `i32` of `sums`
    /// (`vpdpbusd`). The inputs must be below 128: without VNNI, larger ones can saturate.
    fn add_dot_fours(self, sums: Self::Vector, inputs: Self::Vector, weights: Self::Vector) -> Self::Vector;

    /// The sum of the `i32` lanes.
    fn sum_i32(self, vector: Self::Vector) -> i32;

    /// `sums + factor * vector` in `f32` lanes, rounded once.
    fn add_scaled_f32(self, sums: Self::Vector, factor: f32, vector: Self::Vector) -> Self::Vector;
}
