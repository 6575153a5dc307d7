//! Drawing a move at random, by its prior.

use outflank_rules::game::rng::Rng;

/// How far a random choice strays from the priors, whose powers give its odds.
#[derive(Clone, Copy, Debug)]
pub struct Temperature {
    /// The power, in sixteenths: 16 follows the priors, fewer even them out, and more favour the likeliest.
    pub sixteenths: u8,
}

impl Temperature {
    /// The place of one of `priors`, unless there are none.
    pub(super) fn draw(self, priors: &[f32], rng: &mut Rng) -> Option<usize> {
        (!priors.is_empty()).then(|| rng.weighted(&self.odds(priors)))
    }

    pub(super) fn odds(self, priors: &[f32]) -> Vec<f32> {
        let highest = priors.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        priors.iter().map(|prior| self.power(prior / highest)).collect()
    }

    /// Square roots and products are the same on every machine, where `powf` is not.
    fn power(self, base: f32) -> f32 {
        let sixteenth_root = base.sqrt().sqrt().sqrt().sqrt();
        (0..self.sixteenths).map(|_| sixteenth_root).product()
    }
}
