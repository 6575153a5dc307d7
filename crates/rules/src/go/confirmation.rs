//! The proposal that one player makes once play has stopped.

use super::board::Board;
use super::cells::Cells;
use super::{Move, Point, benson, illegal};
use crate::game::{Refusal, Side};

/// What is said about a stopped board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// The stones that are marked dead. They are always whole chains.
    pub dead: Cells,
    /// Empty points, each of which makes its region count for nobody.
    pub seki: Cells,
}

impl Marks {
    /// Marks `dead`, and the eyes of the chains `in_seki`.
    pub fn with_seki_eyes(board: &Board, dead: Cells, in_seki: Cells) -> Marks {
        /// A larger space is enough to live in.
        const MAX_EYE_POINTS: u32 = 6;

        let cleared = board.without(dead);
        let is_eye = |&region: &Cells| {
            region.len() <= MAX_EYE_POINTS
                && cleared.encloser(region).is_some()
                && board.border(region).meets(in_seki)
        };
        let eyes = cleared.components(cleared.vacant()).filter(is_eye);
        Marks { dead, seki: eyes.filter_map(|eye| (eye - dead).first()).collect() }
    }
}

/// The marks so far, and who is making them.
#[derive(Clone, Copy, Debug)]
pub struct Proposal {
    pub proposer: Side,
    pub marks: Marks,
    /// The stones that Benson's test proves alive.
    pub alive: Cells,
    /// How many marks have been made or taken back.
    pub changes: usize,
}

impl Proposal {
    pub fn new(proposer: Side, board: &Board) -> Proposal {
        Proposal { proposer, marks: Marks::default(), alive: benson::alive(board), changes: 0 }
    }

    /// `done`, and every change that can be made. A chain is named by its lowest cell.
    pub(super) fn legal(&self, board: &Board) -> Vec<Move> {
        let mut moves = vec![Move::Done];
        for cell in board.chains().filter_map(|(_, chain)| (chain - self.alive).first()) {
            let point = board.size.point(cell);
            moves.push(if self.marks.dead.contains(cell) { Move::Unmark(point) } else { Move::Mark(point) });
        }
        for cell in board.vacant().iter() {
            let point = board.size.point(cell);
            moves.push(if self.marks.seki.contains(cell) { Move::Unseki(point) } else { Move::Seki(point) });
        }
        moves
    }

    /// Marks or unmarks the chain on a point, and returns the chain's lowest cell.
    pub(super) fn set_dead(&mut self, board: &Board, point: Point, dead: bool) -> Result<usize, Refusal> {
        let cell = board.size.cell(point)?;
        if board.stone(cell).is_none() {
            return Err(Refusal::new(illegal::NOT_A_CHAIN, format!("There is no stone on {point}.")));
        }
        if self.marks.dead.contains(cell) == dead {
            let state = if dead { "already" } else { "not" };
            return Err(Refusal::new(
                illegal::NOT_A_CHAIN,
                format!("The chain on {point} is {state} marked."),
            ));
        }
        if self.alive.contains(cell) {
            return Err(Refusal::new(
                illegal::ALIVE_CHAIN,
                format!("The chain on {point} can never be captured."),
            ));
        }

        let chain = board.component_at(cell);
        self.marks.dead = if dead { self.marks.dead | chain } else { self.marks.dead - chain };
        self.changes += 1;
        Ok(chain.first().unwrap_or(cell))
    }

    /// Puts a seki mark on an empty point or takes it off, and returns the point's cell.
    pub(super) fn set_seki(&mut self, board: &Board, point: Point, seki: bool) -> Result<usize, Refusal> {
        let cell = board.size.cell(point)?;
        if board.stone(cell).is_some() {
            return Err(Refusal::new(
                illegal::OFF_BOARD,
                format!("{point} has a stone: seki marks an empty point."),
            ));
        }

        match (self.marks.seki.contains(cell), seki) {
            (true, true) => {
                return Err(Refusal::new(illegal::POINT_TAKEN, format!("{point} already has a seki mark.")));
            }
            (false, false) => {
                return Err(Refusal::new(illegal::NOT_A_CHAIN, format!("{point} has no seki mark.")));
            }
            (false, true) => self.marks.seki.insert(cell),
            (true, false) => self.marks.seki.remove(cell),
        }
        self.changes += 1;
        Ok(cell)
    }

    /// The spelling that [`Proposal::legal`] has for a move. Any stone names its chain, and any
    /// point of a region names the seki mark there.
    pub(super) fn canonical(&self, board: &Board, chosen: Move) -> Move {
        let Some(cell) = chosen.point().and_then(|point| board.size.cell(point).ok()) else { return chosen };
        let lowest = |cells: Cells| board.size.point(cells.first().unwrap_or(cell));
        match (chosen, board.stone(cell)) {
            (Move::Mark(_), Some(_)) => Move::Mark(lowest(board.component_at(cell))),
            (Move::Unmark(_), Some(_)) => Move::Unmark(lowest(board.component_at(cell))),
            (Move::Unseki(_), None) if !self.marks.seki.contains(cell) => {
                Move::Unseki(lowest(board.component_at(cell) & self.marks.seki))
            }
            _ => chosen,
        }
    }

    /// The next move towards the marks that are `wanted`. It only adds, so that a judge whose
    /// opinion wavers from one move to the next still finishes.
    pub fn step_towards(&self, board: &Board, wanted: &Marks) -> Move {
        if let Some(stone) = (wanted.dead - self.marks.dead - self.alive).first() {
            return Move::Mark(board.size.point(stone));
        }

        let cleared = board.without(self.marks.dead);
        let already_seki = cleared.flood(self.marks.seki, cleared.vacant());
        match (wanted.seki - already_seki).first() {
            Some(eye) => Move::Seki(board.size.point(eye)),
            None => Move::Done,
        }
    }
}
