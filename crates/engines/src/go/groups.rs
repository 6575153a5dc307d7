//! Groups: chains that are loosely joined, and the room that they have for eyes.
//!
//! Whether a large group lives depends on points that are far apart. The network's pooling takes a maximum
//! over one chain, so it could not add those points up for itself.

use outflank_rules::game::Side;
use outflank_rules::go::board::Board;
use outflank_rules::go::cells::Cells;

pub(super) struct Group {
    pub stones: Cells,
    /// How many empty points it reaches that no enemy stone touches.
    pub room: u32,
}

/// Chains are one group if they share a liberty, or a stretch of empty points that no enemy stone touches.
pub(super) fn groups(board: &Board, side: Side) -> impl Iterator<Item = Group> {
    let own = board.stones[side];
    let room = board.vacant() - board.border(board.stones[!side]);
    let mut unassigned = own;
    std::iter::from_fn(move || {
        let mut reached: Cells = unassigned.iter().take(1).collect();
        if reached.is_empty() {
            return None;
        }
        loop {
            reached = board.flood(reached, own | room);
            let joined = (board.border(board.liberties(reached & own)) & own) - reached;
            if joined.is_empty() {
                break;
            }
            reached |= joined;
        }
        unassigned = unassigned - reached;
        Some(Group { stones: reached & own, room: (reached & room).len() })
    })
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::{Record, Setup};
    use outflank_rules::go::Go;

    use super::*;

    /// Black's two chains share a liberty, and shut White's three stones in with the four points of the corner.
    /// Black reaches neither A7 nor G1, which lie behind points that White touches.
    #[test]
    fn a_group_has_the_room_that_it_can_reach() {
        let board = "
            ..OX...
            ..OX...
            O.XX...
            XX.X...
            .......
            .....O.
            .......";
        let board = Record::<Go>::start(&Setup::from_board(board, Side::Black)).unwrap().game().board;
        let sizes =
            |side| groups(&board, side).map(|group| (group.stones.len(), group.room)).collect::<Vec<_>>();
        assert_eq!(sizes(Side::White), [(3, 4), (1, 25)]);
        assert_eq!(sizes(Side::Black), [(7, 28)]);
    }
}
