//! What playouts add to the network's lead, on a large board.
//!
//! The network often misjudges a large group that has no room for two eyes, and a search would seek such errors
//! out. Playouts are poor judges of territory, but they do capture such a group. So a search begins with some
//! playouts, and a long one has another for each visit. They are heard on the stones that the network is in doubt about.

use outflank_rules::game::rng::Rng;

use super::evaluation::Evaluation;
use super::goban::Goban;
use super::network::is_small;
use super::playout::Playouts;
use super::tuning::{Tuning, from_hundredths};

/// The playouts from the root, for each symmetry that it was seen under, and the fewest in all.
const PLAYOUTS_PER_VIEW: u32 = 4;
const FEWEST_PLAYOUTS: u32 = 8;
/// What is known of a position counts as much for the next one as this many playouts of its own.
const INHERITED_PLAYOUTS: f32 = 4.0;

/// The points that some playouts add to the lead of the side to move, and how many they are.
#[derive(Clone, Copy, Default)]
pub(super) struct SecondOpinion {
    pub points: f32,
    pub playouts: u32,
}

impl SecondOpinion {
    pub(super) fn at_root(goban: &Goban, evaluation: &Evaluation, tuning: &Tuning) -> SecondOpinion {
        let playouts = FEWEST_PLAYOUTS.max(PLAYOUTS_PER_VIEW * evaluation.views.len() as u32);
        let heard = SecondOpinion::hear(playouts, goban, evaluation, tuning, &mut Rng::new(playouts.into()));
        SecondOpinion { points: heard.beside(1.0, 0.0, INHERITED_PLAYOUTS), playouts }
    }

    pub(super) fn of_visit(
        goban: &Goban,
        evaluation: &Evaluation,
        tuning: &Tuning,
        rng: &mut Rng,
    ) -> SecondOpinion {
        if tuning.visit_playout == 0 {
            return SecondOpinion::default();
        }
        SecondOpinion::hear(1, goban, evaluation, tuning, rng)
    }

    /// Runs so many playouts. The network of the small boards needs none.
    fn hear(
        count: u32,
        goban: &Goban,
        evaluation: &Evaluation,
        tuning: &Tuning,
        rng: &mut Rng,
    ) -> SecondOpinion {
        if is_small(goban.size) || tuning.playout_weight == 0 {
            return SecondOpinion::default();
        }
        let ownership = Playouts::run(count, goban, rng).ownership();
        let stones = || goban.size.cells().iter().filter(|&cell| !goban.is_vacant(cell));
        let disagreement = |cell| {
            let expected = evaluation.ownership.of(goban.turn, cell);
            (1.0 - expected * expected) * (ownership.of(goban.turn, cell) - expected)
        };
        // The fuller the board, the less room a playout has to go astray.
        let fullness = stones().count() as f32 / goban.size.area() as f32;
        let weight = from_hundredths(tuning.playout_weight) * fullness;
        SecondOpinion { points: weight * stones().map(disagreement).sum::<f32>(), playouts: count }
    }

    /// The points to add at the end of a line of play. One playout is mostly chance, so each position begins from
    /// the estimate for the one before it, and moves away as its own playouts grow in number. `self` is the root's
    /// first opinion, `in_tree` is all that the search has heard, and `line` has the positions after the root.
    pub(super) fn along(
        self,
        in_tree: SecondOpinion,
        line: impl Iterator<Item = SecondOpinion>,
        tuning: &Tuning,
    ) -> f32 {
        let worth = from_hundredths(tuning.visit_playout);
        let at_root = in_tree.beside(worth, self.points, self.playouts as f32);
        line.fold(at_root, |before, heard| heard.beside(worth, -before, INHERITED_PLAYOUTS))
    }

    /// Its mean with some `points` that count as so many `playouts`, where each of its own counts as `worth`.
    fn beside(self, worth: f32, points: f32, playouts: f32) -> f32 {
        let own = worth * self.playouts as f32;
        (own * self.points + playouts * points) / (own + playouts)
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::{Record, Setup, Side};
    use outflank_rules::go::Go;

    use super::super::goban::Grid;
    use super::super::network::Network;
    use super::super::ownership::Ownership;
    use super::*;
    use crate::tuning::Tunable;

    /// White's only group has one eye, so every playout captures it.
    const ONE_EYE: &str = "
        OOOOOOOOX.X
        OOO.OOOOXXX
        OOOOOOOOX.X
        OOOOOOOOXXX
        OOOOOOOOX.X
        XXXXXXXXXXX
        X.X.X.X.X.X
        XXXXXXXXXXX
        X.X.X.X.X.X
        XXXXXXXXXXX
        X.X.X.X.X.X";

    /// What playouts add for the mover, if the network gives Black this ownership of each white stone.
    fn points_added(turn: Side, of_white_stones: f32) -> f32 {
        let record = Record::<Go>::start(&Setup::from_board(ONE_EYE, turn)).unwrap();
        let goban = Goban::new(record.game(), turn);
        let mut ownership = Grid::filled(1.0);
        record.game().board.stones[Side::White].iter().for_each(|cell| ownership[cell] = of_white_stones);
        let mut evaluation = Evaluation::new(Network::embedded(goban.size), &goban, [0]);
        evaluation.ownership = Ownership::new(Side::Black, ownership);
        SecondOpinion::hear(20, &goban, &evaluation, &Tuning::BEST, &mut Rng::new(1)).points
    }

    #[test]
    fn playouts_are_heard_on_the_stones_that_the_network_doubts() {
        assert!(points_added(Side::Black, 0.0) > 20.0 && points_added(Side::White, 0.0) < -20.0);
        assert_eq!(points_added(Side::Black, 1.0), 0.0);
    }

    #[test]
    fn a_position_moves_from_the_estimate_before_it_as_its_own_playouts_grow() {
        let opinion = |points, playouts| SecondOpinion { points, playouts };
        let after_a_move = |playouts, visit_playout| {
            let tuning = Tuning { visit_playout, ..Tuning::BEST };
            opinion(6.0, 8).along(opinion(0.0, 0), [opinion(2.0, playouts)].into_iter(), &tuning)
        };
        assert_eq!([0, 4, 12].map(|playouts| after_a_move(playouts, 100)), [-6.0, -2.0, 0.0]);
        assert_eq!([0, 50].map(|visit_playout| after_a_move(8, visit_playout)), [-6.0, -2.0]);
    }
}
