//! Benson's test for unconditional life.

use super::board::Board;
use super::cells::Cells;
use crate::game::Side;

/// The stones of both colours that cannot be captured even if their owner always passes.
pub(super) fn alive(board: &Board) -> Cells {
    Side::BOTH.into_iter().map(|side| alive_for(board, side)).collect()
}

/// A region, which is a connected set of the points that `side` does not hold, is vital to a chain
/// when all its empty points are liberties of that chain. Chains with fewer than two vital regions
/// are dropped, and with them the regions that they touch, until nothing changes.
fn alive_for(board: &Board, side: Side) -> Cells {
    let vacant = board.vacant();
    let mut regions: Vec<Cells> = board.components(board.size.cells() - board.stones[side]).collect();
    let mut living = board.stones[side];
    loop {
        let lacks_eyes = |&chain: &Cells| {
            let beyond_reach = vacant - board.border(chain);
            regions.iter().filter(|region| !region.meets(beyond_reach)).count() < 2
        };
        let dropped: Cells = board.components(living).filter(lacks_eyes).collect();
        if dropped.is_empty() {
            return living;
        }

        living = living - dropped;
        regions.retain(|region| !region.meets(board.border(dropped)));
    }
}
