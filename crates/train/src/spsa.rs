//! Simultaneous perturbation stochastic approximation: tuning many numbers by noisy comparisons.
//!
//! Each trial moves every number a step up or down at random, and compares that setting with the
//! opposite one. The numbers then drift a little towards the winner. The others' effects cancel out over
//! the trials, so tuning twenty numbers takes no more trials than tuning one.

use std::ops::RangeInclusive;

use outflank_rules::game::rng::Rng;

/// The rate falls evenly to this share of where it began.
const FINAL_RATE: f64 = 0.3;

pub(super) struct Parameter {
    pub value: f64,
    pub step: f64,
    pub range: RangeInclusive<f64>,
}

impl Parameter {
    fn moved(&self, steps: f64) -> f64 {
        (self.value + steps * self.step).clamp(*self.range.start(), *self.range.end())
    }
}

/// Returns each parameter's mean over the last third of the trials, which is steadier than its last value.
///
/// `compare` tells how much better its first setting is than its second. A trial moves each parameter
/// by that, times `rate`, in steps.
pub(super) fn tune(
    mut parameters: Vec<Parameter>,
    trials: u32,
    rate: f64,
    rng: &mut Rng,
    mut compare: impl FnMut([Vec<f64>; 2]) -> f64,
) -> Vec<f64> {
    let averaged = trials.div_ceil(3);
    let mut means = vec![0.0; parameters.len()];
    for trial in 0..trials {
        let signs: Vec<f64> = parameters.iter().map(|_| [-1.0, 1.0][rng.below(2)]).collect();
        let setting = |side: f64| {
            parameters.iter().zip(&signs).map(|(parameter, sign)| parameter.moved(side * sign)).collect()
        };
        let lead = compare([setting(1.0), setting(-1.0)]);

        let rate = rate * (1.0 - (1.0 - FINAL_RATE) * f64::from(trial) / f64::from(trials));
        for ((parameter, sign), mean) in parameters.iter_mut().zip(signs).zip(&mut means) {
            parameter.value = parameter.moved(rate * lead * sign);
            if trial >= trials - averaged {
                *mean += parameter.value / f64::from(averaged);
            }
        }
    }
    means
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_best_setting_in_range_through_noise() {
        let best = [30.0, -2.0, 500.0];
        let parameters = [(10.0, 100.0), (1.0, 100.0), (20.0, 60.0)].map(|(step, limit)| Parameter {
            value: 0.0,
            step,
            range: -limit..=limit,
        });
        let steps = parameters.each_ref().map(|parameter| parameter.step);

        let mut noise = Rng::new(1);
        let tuned = tune(parameters.into(), 20_000, 0.002, &mut Rng::new(2), |settings| {
            let [first, second] = settings.map(|setting| {
                assert!(setting[2] <= 60.0, "{setting:?} is out of range");
                (0..3).map(|index| ((setting[index] - best[index]) / steps[index]).powi(2)).sum::<f64>()
            });
            (second - first) / 10.0 + 10.0 * (noise.unit() - 0.5)
        });

        for ((tuned, expected), step) in tuned.iter().zip([30.0, -2.0, 60.0]).zip(steps) {
            assert!((tuned - expected).abs() < 0.3 * step, "{tuned} is not near {expected}");
        }
    }
}
