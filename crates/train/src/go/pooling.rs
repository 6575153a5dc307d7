//! The engine's pooling in floating point, and its gradients. Each function works on one position.

use outflank_engines::go::pooling::{FIRST_POOLED, POOLED, Pooling};

use super::matrix::Channels;

/// The channels of a point that are pooled.
pub(super) type Pooled = [f32; POOLED];

#[inline(always)]
pub(super) fn pooled_part(channels: &mut Channels) -> &mut Pooled {
    channels[FIRST_POOLED..].first_chunk_mut().expect("the pooled channels are the last")
}

/// Pools `activations` in place, and leaves what they were in `unpooled`.
#[inline(always)]
pub(super) fn pool(
    pooling: Pooling,
    leaders: &[usize],
    activations: &mut [Channels],
    unpooled: &mut [Pooled],
) {
    let share = 1.0 / leaders.len() as f32;
    let mut groups = vec![[0.0; POOLED]; leaders.len()];
    for (point, (channels, unpooled)) in activations.iter_mut().zip(unpooled).enumerate() {
        *unpooled = *pooled_part(channels);
        for (group, &own) in groups[pooling.group_of(point, leaders)].iter_mut().zip(&*unpooled) {
            let (sum, larger) = (*group + share * own, if own > *group { own } else { *group });
            *group = if pooling == Pooling::BoardMean { sum } else { larger };
        }
    }
    for (point, channels) in activations.iter_mut().enumerate() {
        *pooled_part(channels) = groups[pooling.group_of(point, leaders)];
    }
}

/// Turns the gradients of the pooled `activations` into those of the `unpooled` ones, in place.
#[inline(always)]
pub(super) fn unpool(
    pooling: Pooling,
    leaders: &[usize],
    activations: &[Channels],
    unpooled: &[Pooled],
    gradients: &mut [Channels],
) {
    let share = 1.0 / leaders.len() as f32;
    let mut groups = vec![[0.0; POOLED]; leaders.len()];
    for (point, gradients) in gradients.iter_mut().enumerate() {
        for (sum, gradient) in
            groups[pooling.group_of(point, leaders)].iter_mut().zip(*pooled_part(gradients))
        {
            *sum += gradient;
        }
    }

    for (point, gradients) in gradients.iter_mut().enumerate() {
        let sums = &mut groups[pooling.group_of(point, leaders)];
        let mut own = *sums;
        if pooling == Pooling::BoardMean {
            own.iter_mut().for_each(|gradient| *gradient *= share);
        } else {
            // The first point that has the maximum takes all of its gradient.
            for channel in 0..POOLED {
                let is_maximum = unpooled[point][channel] == activations[point][FIRST_POOLED + channel];
                own[channel] = if is_maximum { sums[channel] } else { 0.0 };
                sums[channel] -= own[channel];
            }
        }
        *pooled_part(gradients) = own;
    }
}
