//! The network's opinion of a position, in the board's own cells.

use outflank_compute::{InstructionSet, math};

use super::goban::{Goban, Grid};
use super::network::Network;
use super::planes;

/// The ways to turn and mirror a board.
pub(super) const SYMMETRIES: usize = 8;

/// The mean of one or more predictions, for the side to move.
pub(super) struct Evaluation<const W: usize> {
    pub policy_logits: Grid<f32, W>,
    pub ownership: Grid<f32, W>,
    /// The expected lead in area, without komi.
    pub area_lead: f32,
    /// The scale of that lead's logistic distribution.
    pub spread: f32,
}

impl<const W: usize> Evaluation<W> {
    /// Shows the network the board under each of `symmetries`, which must yield at least one. The network
    /// errs differently under each, so their mean is better than any one.
    pub(super) fn new(network: &Network, goban: &Goban<W>, symmetries: impl Iterator<Item = usize>) -> Self {
        let size = Goban::<W>::SIZE;
        let planes = planes::describe(goban);
        let mut sum = Evaluation {
            policy_logits: Grid::filled(0.0),
            ownership: Grid::filled(0.0),
            area_lead: 0.0,
            spread: 0.0,
        };

        let mut count = 0.0;
        for symmetry in symmetries {
            let cells = Self::cells_under(symmetry);
            let turned: Vec<_> = cells.iter().map(|&cell| planes[size.index(cell)]).collect();
            let prediction = network.predict(InstructionSet::best(), &turned);
            for (point, &cell) in cells.iter().enumerate() {
                sum.policy_logits[cell] += prediction.policy_logits[point];
                sum.ownership[cell] += prediction.ownership[point];
            }
            sum.spread += prediction.spread;
            count += 1.0;
        }

        sum.spread /= count;
        for cell in size.cells().iter() {
            sum.policy_logits[cell] /= count;
            sum.ownership[cell] /= count;
            sum.area_lead += sum.ownership[cell];
        }
        sum
    }

    /// The cell that each point of the network's input shows. A symmetry's three bits say whether the
    /// columns are reversed, whether the rows are, and whether the two are exchanged.
    fn cells_under(symmetry: usize) -> Vec<usize> {
        let size = Goban::<W>::SIZE;
        let lines = size.lines();
        let reverse_if = |bit: usize, line: usize| if symmetry & bit == 0 { line } else { lines - 1 - line };
        let cell = |point: usize| {
            let column = reverse_if(1, point % lines);
            let row = reverse_if(2, point / lines);
            if symmetry & 4 == 0 { size.cell_at(column, row) } else { size.cell_at(row, column) }
        };
        (0..size.area()).map(cell).collect()
    }

    /// The probabilities of the moves on `cells`, in order: the softmax of their logits.
    pub(super) fn policy(&self, cells: &[usize]) -> Vec<f32> {
        let logits = cells.iter().map(|&cell| self.policy_logits[cell]);
        let highest = logits.clone().fold(f32::MIN, f32::max);
        let odds: Vec<f32> = logits.map(|logit| math::exp(logit - highest)).collect();
        let total: f32 = odds.iter().sum();
        odds.into_iter().map(|odds| odds / total).collect()
    }

    /// Whether so much of the board is undecided that the end of the game is far off.
    pub(super) fn is_wide_open(&self) -> bool {
        let size = Goban::<W>::SIZE;
        let undecided = size.cells().iter().filter(|&cell| self.ownership[cell].abs() < 0.5).count();
        undecided > size.area() / 3
    }
}
