//! Plain arrays, for any processor. These loops also define what the other sets must compute.

use std::array::from_fn;

use bytemuck::{Pod, must_cast};

use crate::Simd;

#[derive(Clone, Copy, Debug)]
pub struct Portable;

type Vector = [i16; 32];

/// Reads two vectors as `N` lanes of `T`, and combines them lane by lane.
#[inline(always)]
fn lanewise<T: Pod, const N: usize>(a: Vector, b: Vector, combine: impl Fn(T, T) -> T) -> Vector {
    let mut lanes: [T; N] = must_cast(a);
    let others: [T; N] = must_cast(b);
    for lane in 0..N {
        lanes[lane] = combine(lanes[lane], others[lane]);
    }
    must_cast(lanes)
}

impl Simd for Portable {
    type Vector = Vector;

    const REGISTERS: usize = 4;

    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn splat_i16(self, value: i16) -> Vector {
        [value; 32]
    }

    #[inline(always)]
    fn splat_i32(self, value: i32) -> Vector {
        must_cast([value; 16])
    }

    #[inline(always)]
    fn widen_i8(self, lanes: &[i8; 32]) -> Vector {
        lanes.map(i16::from)
    }

    #[inline(always)]
    fn saturating_add_i8(self, a: Vector, b: Vector) -> Vector {
        lanewise::<i8, 64>(a, b, i8::saturating_add)
    }

    #[inline(always)]
    fn mul_i16(self, a: Vector, b: Vector) -> Vector {
        lanewise::<i16, 32>(a, b, i16::wrapping_mul)
    }

    #[inline(always)]
    fn add_i16(self, a: Vector, b: Vector) -> Vector {
        lanewise::<i16, 32>(a, b, i16::wrapping_add)
    }

    #[inline(always)]
    fn sub_i16(self, a: Vector, b: Vector) -> Vector {
        lanewise::<i16, 32>(a, b, i16::wrapping_sub)
    }

    #[inline(always)]
    fn add_i32(self, a: Vector, b: Vector) -> Vector {
        lanewise::<i32, 16>(a, b, i32::wrapping_add)
    }

    #[inline(always)]
    fn min_i16(self, a: Vector, b: Vector) -> Vector {
        lanewise::<i16, 32>(a, b, i16::min)
    }

    #[inline(always)]
    fn max_i16(self, a: Vector, b: Vector) -> Vector {
        lanewise::<i16, 32>(a, b, i16::max)
    }

    #[inline(always)]
    fn shift_right_i16(self, vector: Vector, bits: u32) -> Vector {
        vector.map(|lane| lane >> bits)
    }

    #[inline(always)]
    fn shift_right_i32(self, vector: Vector, bits: u32) -> Vector {
        let lanes: [i32; 16] = must_cast(vector);
        must_cast(lanes.map(|lane| lane >> bits))
    }

    #[inline(always)]
    fn pack_i32_to_i16(self, low: Vector, high: Vector) -> Vector {
        let lanes: [i32; 32] = must_cast([low, high]);
        lanes.map(|lane| lane.clamp(i16::MIN.into(), i16::MAX.into()) as i16)
    }

    #[inline(always)]
    fn pack_i16_to_u8(self, low: Vector, high: Vector) -> Vector {
        let lanes: [i16; 64] = must_cast([low, high]);
        must_cast(lanes.map(|lane| lane.clamp(0, u8::MAX.into()) as u8))
    }

    #[inline(always)]
    fn dot_pairs(self, a: Vector, b: Vector) -> Vector {
        let product = |lane: usize| i32::from(a[lane]) * i32::from(b[lane]);
        let sums: [i32; 16] = from_fn(|pair| product(2 * pair).wrapping_add(product(2 * pair + 1)));
        must_cast(sums)
    }

    #[inline(always)]
    fn add_dot_fours(self, sums: Vector, inputs: Vector, weights: Vector) -> Vector {
        // Each 16-bit lane holds two bytes. Inputs are below 128, so their two products fit in it.
        let pairs: Vector = from_fn(|lane| {
            let low = (inputs[lane] & 0xff).wrapping_mul(weights[lane] << 8 >> 8);
            let high = (inputs[lane] >> 8).wrapping_mul(weights[lane] >> 8);
            low.wrapping_add(high)
        });
        self.add_i32(sums, self.dot_pairs(pairs, self.splat_i16(1)))
    }

    #[inline(always)]
    fn sum_i32(self, vector: Vector) -> i32 {
        let lanes: [i32; 16] = must_cast(vector);
        lanes.into_iter().fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn add_scaled_f32(self, sums: Vector, factor: f32, vector: Vector) -> Vector {
        lanewise::<f32, 16>(sums, vector, |sum, lane| factor.mul_add(lane, sum))
    }
}
