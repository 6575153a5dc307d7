//! The losses of the network's outputs for one position, and their gradients.

use std::fmt;
use std::ops::AddAssign;

use outflank_compute::math::{exp, tanh};
use outflank_engines::go::planes::ILLEGAL;
use outflank_engines::go::weights::{HEAD_OUTPUTS, MIN_VARIANCE};

use super::samples::Sample;

// The weights of the other losses, beside the policy's.
const OWNERSHIP_WEIGHT: f32 = 4.0;
const LEAD_WEIGHT: f32 = 0.15;

/// What the head says of a point, or the gradients of that.
pub(super) type Outputs = [f32; HEAD_OUTPUTS];
pub(super) const POLICY: usize = 0;
pub(super) const OWNERSHIP: usize = 1;
pub(super) const SPREAD: usize = 2;

/// Negative log-likelihoods, summed over positions.
#[derive(Clone, Copy, Default)]
pub(super) struct Losses {
    policy: f32,
    ownership: f32,
    lead: f32,
    /// The positions whose first choice is the target's.
    first_choices: u32,
    positions: u32,
}

impl Losses {
    /// Sets `gradients` to those of `total`.
    pub(super) fn of(sample: &Sample, outputs: &[Outputs], gradients: &mut [Outputs]) -> Losses {
        gradients.fill(Outputs::default());
        let (policy, is_first_choice) = policy(sample, outputs, gradients);
        let ownership = ownership(sample, outputs, gradients);
        let lead = lead(sample, outputs, gradients);
        Losses { policy, ownership, lead, first_choices: is_first_choice.into(), positions: 1 }
    }

    /// What training lowers.
    pub(super) fn total(self) -> f32 {
        self.policy + OWNERSHIP_WEIGHT * self.ownership + LEAD_WEIGHT * self.lead
    }
}

impl AddAssign for Losses {
    fn add_assign(&mut self, other: Losses) {
        self.policy += other.policy;
        self.ownership += other.ownership;
        self.lead += other.lead;
        self.first_choices += other.first_choices;
        self.positions += other.positions;
    }
}

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sums = [self.total(), self.policy, self.ownership, self.lead, 100.0 * self.first_choices as f32];
        let [total, policy, ownership, lead, percent] = sums.map(|sum| sum / self.positions as f32);
        write!(f, "{} positions: loss {total:.4} (policy {policy:.4}, ", self.positions)?;
        write!(f, "ownership {ownership:.4}, lead {lead:.4}), first choice {percent:.2}%")
    }
}

/// The cross-entropy of a softmax over the legal moves, and whether its first choice is the target's.
fn policy(sample: &Sample, outputs: &[Outputs], gradients: &mut [Outputs]) -> (f32, bool) {
    let legal: Vec<usize> = (0..sample.len()).filter(|&point| sample[point].planes & ILLEGAL == 0).collect();
    let logit = |point: usize| outputs[point][POLICY];
    let target = |point: usize| f32::from(sample[point].policy);
    let target_sum: f32 = legal.iter().map(|&point| target(point)).sum();
    let first_choice = legal.iter().copied().max_by(|&a, &b| logit(a).total_cmp(&logit(b)));
    let Some(first_choice) = first_choice.filter(|_| target_sum > 0.0) else { return (0.0, false) };

    let odds: Vec<f32> = legal.iter().map(|&point| exp(logit(point) - logit(first_choice))).collect();
    let odds_sum: f32 = odds.iter().sum();
    let mut loss = odds_sum.ln() + logit(first_choice);
    for (&point, odds) in legal.iter().zip(odds) {
        let share = target(point) / target_sum;
        loss -= share * logit(point);
        gradients[point][POLICY] = odds / odds_sum - share;
    }
    (loss, legal.iter().all(|&point| target(point) <= target(first_choice)))
}

/// The mean binary cross-entropy. An ownership of `tanh(x)` is a probability of `sigmoid(2x)`.
fn ownership(sample: &Sample, outputs: &[Outputs], gradients: &mut [Outputs]) -> f32 {
    let area = sample.len() as f32;
    let mut loss = 0.0;
    for ((point, outputs), gradients) in sample.iter().zip(outputs).zip(gradients) {
        let logit = outputs[OWNERSHIP];
        loss += ln_2_cosh(logit) - point.ownership * logit;
        gradients[OWNERSHIP] += OWNERSHIP_WEIGHT * (tanh(logit) - point.ownership) / area;
    }
    loss / area
}

/// The final lead in area has a logistic distribution. Its mean is the sum of the ownership, and each point
/// adds to its variance.
fn lead(sample: &Sample, outputs: &[Outputs], gradients: &mut [Outputs]) -> f32 {
    let lead: f32 = sample.iter().map(|point| point.ownership).sum();
    let mean: f32 = outputs.iter().map(|outputs| tanh(outputs[OWNERSHIP])).sum();
    let variance = MIN_VARIANCE + outputs.iter().map(|outputs| outputs[SPREAD].powi(2)).sum::<f32>();
    let spread = variance.sqrt();
    let error = (lead - mean) / spread;

    let slope = tanh(error / 2.0);
    for (outputs, gradients) in outputs.iter().zip(gradients) {
        gradients[OWNERSHIP] -= LEAD_WEIGHT * slope / spread * (1.0 - tanh(outputs[OWNERSHIP]).powi(2));
        gradients[SPREAD] += LEAD_WEIGHT * (1.0 - slope * error) * outputs[SPREAD] / variance;
    }
    spread.ln() + 2.0 * ln_2_cosh(error / 2.0)
}

/// `ln(eˣ + e⁻ˣ)`, whose derivative is `tanh(x)`.
fn ln_2_cosh(x: f32) -> f32 {
    x.abs() + (1.0 + exp(-2.0 * x.abs())).ln()
}
