//! The losses of the network's outputs for one position, and their gradients.

use std::fmt;
use std::ops::AddAssign;

use outflank_compute::math::{exp, tanh};
use outflank_engines::go::planes::{ILLEGAL, Planes};
use outflank_engines::go::weights::{
    HEAD_OUTPUTS, MIN_VARIANCE, OWNERSHIP, POINTS_PER_SCORE, POLICY, REPLY, SCORE, SPREAD,
};

use super::sample::{Ending, Sample};

// The weights of the other losses, beside the policy's.
const REPLY_WEIGHT: f32 = 0.2;
const OWNERSHIP_WEIGHT: f32 = 8.0;
const ENDING_WEIGHT: f32 = 0.2;
const LEAD_WEIGHT: f32 = 1.0;

/// What the head says of a point, or the gradients of that.
pub(super) type Outputs = [f32; HEAD_OUTPUTS];

/// A mean over the positions that have something to measure.
#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f32,
    count: u32,
}

impl Mean {
    fn of(value: Option<f32>) -> Mean {
        Mean { sum: value.unwrap_or(0.0), count: value.is_some().into() }
    }
}

impl AddAssign for Mean {
    fn add_assign(&mut self, other: Mean) {
        self.sum += other.sum;
        self.count += other.count;
    }
}

impl fmt::Display for Mean {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.count == 0 { f.write_str("-") } else { write!(f, "{:.3}", self.sum / self.count as f32) }
    }
}

/// Negative log-likelihoods, and two plainer measures.
#[derive(Clone, Copy, Default)]
pub(super) struct Losses {
    policy: Mean,
    reply: Mean,
    ownership: Mean,
    ending: Mean,
    lead: Mean,
    /// Whether the first choice is the target's.
    first_choice: Mean,
    /// The points by which the lead misses its target.
    lead_error: Mean,
}

impl Losses {
    /// Sets `gradients` to those of `total`, except that an estimated lead teaches the lead alone, and
    /// leaves the ending to teach the spread alone.
    #[inline(always)]
    pub(super) fn of(sample: &Sample, outputs: &[Outputs], gradients: &mut [Outputs]) -> Losses {
        gradients.fill(Outputs::default());
        let mut losses = Losses::default();
        if let Some(target) = &sample.policy {
            let (loss, is_first) = choice(POLICY, ILLEGAL, 1.0, sample, target, outputs, gradients).unzip();
            (losses.policy, losses.first_choice) = (Mean::of(loss), Mean::of(is_first.map(f32::from)));
        }
        if let Some(target) = &sample.reply {
            let reply = choice(REPLY, 0, REPLY_WEIGHT, sample, target, outputs, gradients);
            losses.reply = Mean::of(reply.map(|(loss, _)| loss));
        }
        if let Some(target) = &sample.ownership {
            losses.ownership = Mean::of(Some(ownership(target, outputs, gradients)));
        }
        losses.add_lead(sample, outputs, gradients);
        losses
    }

    /// The final lead in area has a logistic distribution. Each point adds to its mean and to its variance.
    #[inline(always)]
    fn add_lead(&mut self, sample: &Sample, outputs: &[Outputs], gradients: &mut [Outputs]) {
        let owners: Vec<f32> = outputs.iter().map(|outputs| tanh(outputs[OWNERSHIP])).collect();
        let score: f32 = outputs.iter().map(|outputs| outputs[SCORE]).sum();
        let mean = owners.iter().sum::<f32>() + POINTS_PER_SCORE * score;
        let variance = MIN_VARIANCE + outputs.iter().map(|outputs| outputs[SPREAD].powi(2)).sum::<f32>();
        let spread = variance.sqrt();

        // Each loss is a function of how many spreads its target lies above the mean, and has a slope in that.
        let (mut by_mean, mut by_log_spread) = (0.0, 0.0);
        if let Some(ending) = sample.ending {
            let (Ending::Exactly(target) | Ending::Above(target) | Ending::Below(target)) = ending;
            let distance = (target - mean) / spread;
            let (density, density_slope) = (2.0 * ln_2_cosh(distance / 2.0), tanh(distance / 2.0));
            let (loss, slope, log_spread_slope) = match ending {
                Ending::Exactly(_) => (density + spread.ln(), density_slope, 1.0),
                Ending::Above(_) => ((density + distance) / 2.0, (density_slope + 1.0) / 2.0, 0.0),
                Ending::Below(_) => ((density - distance) / 2.0, (density_slope - 1.0) / 2.0, 0.0),
            };
            self.ending = Mean::of(Some(loss));
            by_log_spread = ENDING_WEIGHT * (log_spread_slope - slope * distance);
            by_mean = -ENDING_WEIGHT * slope / spread;
        }
        if let Some(target) = sample.area_lead {
            let distance = (target - mean) / spread;
            self.lead = Mean::of(Some(2.0 * ln_2_cosh(distance / 2.0)));
            by_mean = -LEAD_WEIGHT * tanh(distance / 2.0) / spread;
        }
        let counted = if let Some(Ending::Exactly(lead)) = sample.ending { Some(lead) } else { None };
        let known = sample.area_lead.or(counted);
        self.lead_error = Mean::of(known.map(|lead| (lead - mean).abs()));

        for ((outputs, gradients), owner) in outputs.iter().zip(gradients).zip(owners) {
            gradients[OWNERSHIP] += by_mean * (1.0 - owner * owner);
            gradients[SCORE] += by_mean * POINTS_PER_SCORE;
            gradients[SPREAD] += by_log_spread * outputs[SPREAD] / variance;
        }
    }

    /// What training lowers, summed over the positions.
    #[cfg(test)]
    pub(super) fn total(self) -> f32 {
        self.policy.sum
            + REPLY_WEIGHT * self.reply.sum
            + OWNERSHIP_WEIGHT * self.ownership.sum
            + ENDING_WEIGHT * self.ending.sum
            + LEAD_WEIGHT * self.lead.sum
    }
}

impl AddAssign for Losses {
    fn add_assign(&mut self, other: Losses) {
        self.policy += other.policy;
        self.reply += other.reply;
        self.ownership += other.ownership;
        self.ending += other.ending;
        self.lead += other.lead;
        self.first_choice += other.first_choice;
        self.lead_error += other.lead_error;
    }
}

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Losses { policy, reply, ownership, ending, lead, first_choice, lead_error } = self;
        write!(f, "policy {policy}, reply {reply}, ownership {ownership}, ending {ending}, lead {lead}; ")?;
        write!(f, "first choice {first_choice}, lead off by {lead_error}")
    }
}

/// The cross-entropy of a softmax of one `output`, over the points that have no `barred` plane, and whether its
/// first choice is the target's. Returns `None` where the target gives those points no weight.
#[inline(always)]
fn choice(
    output: usize,
    barred: Planes,
    weight: f32,
    sample: &Sample,
    target: &[f32],
    outputs: &[Outputs],
    gradients: &mut [Outputs],
) -> Option<(f32, bool)> {
    let open: Vec<usize> = (0..target.len()).filter(|&point| sample.planes[point] & barred == 0).collect();
    let logit = |point: usize| outputs[point][output];
    let target_sum = Some(open.iter().map(|&point| target[point]).sum::<f32>()).filter(|&sum| sum > 0.0)?;
    let first_choice = open.iter().copied().max_by(|&a, &b| logit(a).total_cmp(&logit(b)))?;

    let odds: Vec<f32> = open.iter().map(|&point| exp(logit(point) - logit(first_choice))).collect();
    let odds_sum: f32 = odds.iter().sum();
    let mut loss = odds_sum.ln() + logit(first_choice);
    for (&point, odds) in open.iter().zip(odds) {
        let share = target[point] / target_sum;
        loss -= share * logit(point);
        gradients[point][output] = weight * (odds / odds_sum - share);
    }
    Some((loss, open.iter().all(|&point| target[point] <= target[first_choice])))
}

/// The mean binary cross-entropy. An ownership of `tanh(x)` is a probability of `sigmoid(2x)`.
#[inline(always)]
fn ownership(target: &[f32], outputs: &[Outputs], gradients: &mut [Outputs]) -> f32 {
    let area = target.len() as f32;
    let mut loss = 0.0;
    for ((owner, outputs), gradients) in target.iter().zip(outputs).zip(gradients) {
        let logit = outputs[OWNERSHIP];
        loss += ln_2_cosh(logit) - owner * logit;
        gradients[OWNERSHIP] += OWNERSHIP_WEIGHT * (tanh(logit) - owner) / area;
    }
    loss / area
}

/// `ln(eˣ + e⁻ˣ)`, whose derivative is `tanh(x)`.
#[inline(always)]
fn ln_2_cosh(x: f32) -> f32 {
    x.abs() + (1.0 + exp(-2.0 * x.abs())).ln()
}
