//! The errors that the network repeats throughout one search.
//!
//! Most of a large board is the same in every position of a tree. The network misjudges that part by a few
//! points, and by a different amount under each symmetry and for each side to move. Left in the leads, those
//! amounts would be larger than the differences between the moves, so they are measured and taken out.

use outflank_rules::game::rng::Rng;
use outflank_rules::game::{BySide, Side};

use super::Player;
use super::evaluation::{Evaluation, View};
use super::goban::Goban;
use super::tuning::from_hundredths;

/// The share of the root's swing that is expected to last. The rest is the merit of one move.
const LASTING_SWING: f32 = 0.75;
/// A later swing counts up to this share of the spread, and half a point. A greater one is a fight's.
const LARGEST_SWING: f32 = 0.3;

/// A way of showing the network a position, and what to take from the lead that it then gives the side to move.
#[derive(Clone, Copy)]
pub(super) struct Lens {
    pub symmetry: usize,
    pub excess: f32,
}

pub(super) struct Bias {
    /// For each side to move, the symmetries that the root was seen under.
    lenses: BySide<Vec<Lens>>,
    /// The likeliest move should leave the lead as it was. This is how much it seems to cost its mover, on
    /// average, and the number of moves in that average.
    swing: f32,
    swings: f32,
    turn_correction: f32,
}

impl Bias {
    /// Evaluates the position after the likeliest move, under the same symmetries as `at_root`.
    pub(super) fn measure(root: &Goban, at_root: &Evaluation, player: Player) -> Bias {
        let mut next = root.clone();
        next.play_unchecked(at_root.likeliest_move(root));
        let at_next = Evaluation::new(player.network, &next, at_root.views.iter().map(|view| view.symmetry));

        let view_correction = from_hundredths(player.tuning.view_correction);
        let lenses = BySide::from_fn(|side| {
            let Evaluation { views, area_lead, .. } = if side == root.turn { at_root } else { &at_next };
            let lens = |view: &View| Lens {
                symmetry: view.symmetry,
                excess: view_correction * (view.area_lead - area_lead),
            };
            views.iter().map(lens).collect()
        });
        let swing =
            (LASTING_SWING * (at_root.area_lead + at_next.area_lead)).clamp(-at_root.spread, at_root.spread);
        Bias { lenses, swing, swings: 1.0, turn_correction: from_hundredths(player.tuning.turn_correction) }
    }

    /// How much the network overrates whichever side is to move. Both ends of a swing have that error.
    pub(super) fn for_moving(&self) -> f32 {
        self.turn_correction * self.swing / 2.0
    }

    pub(super) fn lens(&self, turn: Side, rng: &mut Rng) -> Lens {
        let lenses = &self.lenses[turn];
        let lens = lenses[rng.below(lenses.len())];
        Lens { excess: lens.excess + self.for_moving(), ..lens }
    }

    /// Takes note of what a likeliest move has seemed to cost its mover, after the corrections so far.
    pub(super) fn observe(&mut self, cost: f32, spread: f32) {
        let largest = 0.5 + LARGEST_SWING * spread;
        let surprise = cost + 2.0 * self.for_moving() - self.swing;
        self.swings += 1.0;
        self.swing += surprise.clamp(-largest, largest) / self.swings;
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::{Record, Setup};
    use outflank_rules::go::Go;

    use super::super::evaluation::SYMMETRIES;
    use super::*;

    /// The rule: a move or two later, the symmetries agree better after the correction than before it.
    #[test]
    fn the_symmetries_agree_better_in_the_positions_that_follow() {
        let record = Record::<Go>::start(&Setup::from_board(".".repeat(361), Side::Black)).unwrap();
        let player = Player::embedded(record.game());
        let evaluate = |goban: &Goban| Evaluation::new(player.network, goban, 0..SYMMETRIES);
        let mut rng = Rng::new(1);
        let mut goban = Goban::new(record.game(), Side::Black);
        let mut play_naturally = |goban: &mut Goban| {
            let cells: Vec<usize> = goban.playable().collect();
            let priors = Evaluation::new(player.network, goban, [0]).policy(&cells, 1.0);
            goban.play_unchecked(cells[rng.weighted(&priors)]);
        };

        let (mut before, mut after) = (0.0, 0.0);
        for _ in 0..8 {
            (0..15).for_each(|_| play_naturally(&mut goban));
            let bias = Bias::measure(&goban, &evaluate(&goban), player);
            for _ in 0..2 {
                play_naturally(&mut goban);
                let Evaluation { views, area_lead, .. } = evaluate(&goban);
                for (view, lens) in views.iter().zip(&bias.lenses[goban.turn]) {
                    before += (view.area_lead - area_lead).abs();
                    after += (view.area_lead - lens.excess - area_lead).abs();
                }
            }
        }
        assert!(after < 0.8 * before, "{after} against {before}");
    }

    #[test]
    fn a_steady_swing_is_shared_between_its_two_ends() {
        let mut bias = Bias { lenses: BySide::default(), swing: 0.0, swings: 1.0, turn_correction: 1.0 };
        for _ in 0..100 {
            bias.observe(3.0 - 2.0 * bias.for_moving(), 10.0);
        }
        assert!((bias.for_moving() - 1.5).abs() < 0.05, "{}", bias.for_moving());
    }
}
