//! Mixing a node's own evaluation into the score of a shallow search from it.
//!
//! The network's errors in a position and in those that follow are partly independent, so a weighted
//! mean of the two is closer to the truth than either. The mean rises with the search's score, so a
//! window on it is a window on that score too, and alpha-beta prunes as it did.
//!
//! A forced wipe-out is a fact and not an estimate, so nothing is mixed into it.

use super::score::{DISC, INFINITY};

/// The weights add up to this.
const WHOLE: i32 = 64;
const WIPE_OUT: i32 = 64 * DISC;

#[derive(Clone, Copy)]
pub(super) struct Blend {
    static_eval: i32,
    search_weight: i32,
}

impl Blend {
    /// `weight` is the evaluation's, in 64ths, and less than the whole.
    #[inline(always)]
    pub(super) fn new(static_eval: i32, weight: i32) -> Blend {
        Blend { static_eval: static_eval.clamp(-WIPE_OUT, WIPE_OUT), search_weight: WHOLE - weight }
    }

    #[inline(always)]
    pub(super) fn with(self, searched: i32) -> i32 {
        if searched.abs() >= WIPE_OUT {
            return searched;
        }
        self.static_eval + ((searched - self.static_eval) * self.search_weight).div_euclid(WHOLE)
    }

    /// The lowest score with which a search brings the blend up to `target`.
    #[inline(always)]
    pub(super) fn needed_for(self, target: i32) -> i32 {
        if target <= -WIPE_OUT || target > WIPE_OUT {
            return target.clamp(1 - INFINITY, INFINITY);
        }
        let needed = self.static_eval - ((self.static_eval - target) * WHOLE).div_euclid(self.search_weight);
        needed.clamp(1 - WIPE_OUT, WIPE_OUT)
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;

    use super::*;

    #[test]
    fn the_blend_reaches_a_target_just_when_the_search_reaches_what_is_needed() {
        let mut rng = Rng::new(1);
        for case in 0..20_000 {
            let mut score = || rng.below(2 * INFINITY as usize - 1) as i32 + 1 - INFINITY;
            let (blend, target) = (Blend::new(score(), case % WHOLE), score());
            assert_eq!([blend.with(-WIPE_OUT), blend.with(WIPE_OUT)], [-WIPE_OUT, WIPE_OUT]);
            let needed = blend.needed_for(target);
            for searched in [score(), needed - 1, needed].into_iter().filter(|score| score.abs() < INFINITY) {
                assert_eq!(blend.with(searched) >= target, searched >= needed, "{searched} for {target}");
            }
        }
    }
}
