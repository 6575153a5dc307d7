//! Counting the leaves of the game tree. The draw rules are left out, as is usual.

use outflank_compute::vectorised;
use outflank_rules::checkers::board::Board;
use outflank_rules::checkers::board::Direction::{AheadLeft, AheadRight, BackLeft, BackRight};

const BATCH: usize = 256;

/// The number of move sequences of this length.
pub(crate) fn perft(board: Board, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    let mut batch = Batch::EMPTY;
    batch.descend(board.turned(), depth);
    batch.count();
    batch.leaves
}

/// Bulk counting: positions one ply from the leaves, kept as a structure of arrays so that their
/// moves can be counted side by side in vector registers. Here a board is always as the side that has just moved sees it.
struct Batch {
    own: [u32; BATCH],
    foe: [u32; BATCH],
    kings: [u32; BATCH],
    length: usize,
    leaves: u64,
}

impl Batch {
    const EMPTY: Batch = Batch { own: [0; BATCH], foe: [0; BATCH], kings: [0; BATCH], length: 0, leaves: 0 };

    #[inline(always)]
    fn descend(&mut self, board: Board, depth: u32) {
        match depth {
            1 => self.push(board),
            _ => self.expand(board.own, board.foe, board.kings, depth),
        }
    }

    /// Takes the board in parts, which travel in registers.
    fn expand(&mut self, own: u32, foe: u32, kings: u32, depth: u32) {
        let board = Board { own, foe, kings }.turned();
        board.for_each_action(
            #[inline(always)]
            |action| self.descend(board.moved(action), depth - 1),
        );
    }

    #[inline(always)]
    fn push(&mut self, board: Board) {
        let place = self.length % BATCH;
        self.own[place] = board.own;
        self.foe[place] = board.foe;
        self.kings[place] = board.kings;
        self.length += 1;
        if self.length == BATCH {
            self.count();
        }
    }

    #[inline(always)]
    fn board(&self, place: usize) -> Board {
        Board { own: self.own[place], foe: self.foe[place], kings: self.kings[place] }
    }

    /// Adds the positions' moves to the leaves, and empties the batch.
    #[inline(never)]
    fn count(&mut self) {
        vectorised!(self.count_inline());
    }

    #[inline(always)]
    fn count_inline(&mut self) {
        let mut counts = [0; BATCH];
        for (place, count) in counts.iter_mut().enumerate() {
            *count = reply_count(self.board(place));
        }

        let mut leaves = 0;
        for (place, &count) in counts.iter().enumerate().take(self.length) {
            match count {
                UNCOUNTED => self.board(place).turned().for_each_action(|_| leaves += 1),
                count => leaves += u64::from(count),
            }
        }
        self.leaves += leaves;
        self.length = 0;
    }
}

const UNCOUNTED: u32 = u32::MAX;

/// How many moves the other side has, found without a branch. It is [`UNCOUNTED`] where a king can
/// jump, a man can jump three times, or two men's jumps meet and go on.
#[inline(always)]
fn reply_count(board: Board) -> u32 {
    let Board { own: victims, foe: movers, kings } = board;
    let empty = !board.occupied();
    let kings = movers & kings;

    // The other side's men go backwards here. A take-off is a square from which a jump goes on.
    let jumps = |men| [BackLeft.jump(men, victims) & empty, BackRight.jump(men, victims) & empty];
    let takeoffs = AheadLeft.jump(empty, victims) | AheadRight.jump(empty, victims);
    let king_takeoffs = takeoffs | BackLeft.jump(empty, victims) | BackRight.jump(empty, victims);
    let [left, right] = jumps(movers);
    let [second_left, second_right] = jumps(left | right);
    let needs_generation = kings & king_takeoffs | (left & right | second_left | second_right) & takeoffs;

    // Steps count only where there is no jump. Steps and jumps thus never occur together, and can
    // share a population count.
    let step_to = if left | right == 0 { empty } else { 0 };
    let count = (left & !takeoffs | BackLeft.step(movers) & step_to).count_ones()
        + (right & !takeoffs | BackRight.step(movers) & step_to).count_ones()
        + (second_left | AheadLeft.step(kings) & step_to).count_ones()
        + (second_right | AheadRight.step(kings) & step_to).count_ones();
    if needs_generation == 0 { count } else { UNCOUNTED }
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;

    use super::*;

    #[test]
    fn the_counts_from_the_start_are_the_published_ones() {
        let counts: Vec<u64> = (0..=10).map(|depth| perft(Board::START, depth)).collect();
        assert_eq!(counts, [1, 7, 49, 302, 1469, 7361, 36768, 179_740, 845_931, 3_963_680, 18_391_564]);
    }

    #[test]
    fn bulk_counts_agree_with_generation_on_any_board() {
        let mut rng = Rng::new(1);
        let mut batch = Batch::EMPTY;
        let mut generated = 0;
        for _ in 0..20_000 {
            let [a, b, c, d] = [(); 4].map(|()| rng.next_u64() as u32);
            let board = Board { own: a & b, foe: !a & b & d, kings: if c % 2 == 0 { b & c & d } else { 0 } };
            generated += board.turned().actions().len() as u64;
            batch.push(board);
        }
        batch.count();
        assert_eq!(batch.leaves, generated);
    }
}
