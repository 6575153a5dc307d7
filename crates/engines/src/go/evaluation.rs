//! The network's opinion of a position, in the board's own cells.

use outflank_compute::{InstructionSet, math};
use outflank_rules::game::Side;
use outflank_rules::go::point::Size;

use super::goban::{Goban, Grid, PASS};
use super::network::Network;
use super::ownership::Ownership;
use super::planes::{self, Planes};

/// The ways to turn and mirror a board.
pub const SYMMETRIES: usize = 8;

/// For each point of a turned or mirrored board, row by row: the column and row that it shows. A symmetry's
/// three bits say whether the columns are reversed, whether the rows are, and whether the two are exchanged.
pub fn points_under(symmetry: usize, lines: usize) -> impl Iterator<Item = (usize, usize)> {
    let reverse_if = move |bit: usize, line: usize| if symmetry & bit == 0 { line } else { lines - 1 - line };
    let points = (0..lines)
        .flat_map(move |row| (0..lines).map(move |column| (reverse_if(1, column), reverse_if(2, row))));
    points.map(move |(column, row)| if symmetry & 4 == 0 { (column, row) } else { (row, column) })
}

/// The lead in area that the network expects under one symmetry.
pub(super) struct View {
    pub symmetry: usize,
    pub area_lead: f32,
}

/// The mean of one or more predictions.
pub(super) struct Evaluation {
    size: Size,
    /// What the network was shown.
    pub planes: Vec<Planes>,
    pub policy_logits: Grid<f32>,
    pub ownership: Ownership,
    /// The expected lead in area of the side to move, without komi.
    pub area_lead: f32,
    /// The scale of that lead's logistic distribution.
    pub spread: f32,
    pub views: Vec<View>,
}

impl Evaluation {
    /// Shows the network the board under each of `symmetries`, which must yield at least one. The network
    /// errs differently under each, so their mean is better than any one.
    pub(super) fn new(network: &Network, goban: &Goban, symmetries: impl IntoIterator<Item = usize>) -> Self {
        let size = goban.size;
        let planes = planes::describe(goban);
        let mut policy_logits = Grid::filled(0.0);
        let mut ownership = Grid::filled(0.0);
        let mut spread = 0.0;
        let mut views = Vec::new();

        for symmetry in symmetries {
            let points: Vec<_> = points_under(symmetry, size.lines()).collect();
            let turned: Vec<_> =
                points.iter().map(|&(column, row)| planes[row * size.lines() + column]).collect();
            let prediction = network.predict(InstructionSet::best(), &turned);
            for (point, &(column, row)) in points.iter().enumerate() {
                policy_logits[size.cell_at(column, row)] += prediction.policy_logits[point];
                ownership[size.cell_at(column, row)] += prediction.ownership[point];
            }
            spread += prediction.spread;
            views.push(View { symmetry, area_lead: prediction.area_lead });
        }

        let count = views.len() as f32;
        Evaluation {
            size,
            planes,
            policy_logits: policy_logits.map(|logit| logit / count),
            ownership: Ownership::new(goban.turn, ownership.map(|owner| owner / count)),
            area_lead: views.iter().map(|view| view.area_lead).sum::<f32>() / count,
            spread: spread / count,
            views,
        }
    }

    /// The cell of the likeliest stone on the board that was evaluated, or a pass if there is none to play.
    pub(super) fn likeliest_move(&self, goban: &Goban) -> usize {
        goban
            .playable()
            .max_by(|&a, &b| self.policy_logits[a].total_cmp(&self.policy_logits[b]))
            .unwrap_or(PASS)
    }

    /// The probabilities of the moves on `cells`, in order: the softmax of their logits times `sharpness`.
    pub(super) fn policy(&self, cells: &[usize], sharpness: f32) -> Vec<f32> {
        softmax(cells.iter().map(|&cell| sharpness * self.policy_logits[cell]))
    }

    /// Whether so much of the board is undecided that the end of the game is far off.
    pub(super) fn is_wide_open(&self) -> bool {
        let is_undecided = |&cell: &usize| self.ownership.of(Side::Black, cell).abs() < 0.5;
        self.size.cells().iter().filter(is_undecided).count() > self.size.area() / 3
    }
}

pub(super) fn softmax(logits: impl Iterator<Item = f32> + Clone) -> Vec<f32> {
    let highest = logits.clone().fold(f32::MIN, f32::max);
    let odds: Vec<f32> = logits.map(|logit| math::exp(logit - highest)).collect();
    let total: f32 = odds.iter().sum();
    odds.into_iter().map(|odds| odds / total).collect()
}
