//! Functions that give the same bits on every machine, which the platform's own do not promise.

use std::f32::consts::LOG2_E;

/// e to the power of `x`, within 0.002%. Beyond about ±40 it grows or shrinks no further.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // As a power of two: the whole part goes into a float's exponent, and a Taylor series gives the rest.
    let doublings = (x * LOG2_E).clamp(-60.0, 60.0);
    let biased_exponent = (doublings + 127.5) as u32;
    let rest = (doublings - (biased_exponent as f32 - 127.0)) / LOG2_E;
    let series =
        1.0 + rest * (1.0 + rest * (1.0 / 2.0 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0 + rest / 120.0))));
    f32::from_bits(biased_exponent << 23) * series
}

#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    1.0 - 2.0 / (exp(2.0 * x) + 1.0)
}

/// The natural logarithm of a positive number, within 0.06. A float's bits are nearly its logarithm to base 2.
pub fn rough_ln(x: f32) -> f32 {
    (x.to_bits() as f32 / (1 << 23) as f32 - 127.0) / LOG2_E
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_agree_with_the_platform() {
        for x in (-400..400).map(|tenths| tenths as f32 / 10.0) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 2e-5, "exp({x})");
            assert!((tanh(x) - x.tanh()).abs() < 2e-5, "tanh({x})");
            assert!((rough_ln(x.exp()) - x).abs() < 0.06, "rough_ln of exp({x})");
        }
        assert_eq!((tanh(1e9), tanh(-1e9)), (1.0, -1.0));
    }
}
