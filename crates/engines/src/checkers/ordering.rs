//! Move ordering: the transposition table's move, then captures by their size, or else quiet moves
//! by the killer and history heuristics.

use std::hint::select_unpredictable;

use outflank_rules::checkers::board::{Action, Board};

/// The deepest that a search goes.
pub(super) const MAX_PLY: usize = 128;
/// No history score goes beyond this, either way. It is also the killer move's bonus.
const HISTORY_LIMIT: i32 = 1 << 14;

#[derive(Clone, Copy)]
pub(super) struct OrderedMove {
    pub action: Action,
    /// Its place in the order of generation, by which the transposition table knows it.
    pub index: u32,
    order_score: i32,
}

pub(super) struct MoveOrdering {
    /// The moves of every node from the root to the present one, end to end.
    stack: Vec<OrderedMove>,
    /// How often each quiet move has caused a cut-off, by ply parity, and by origin and destination.
    history: Box<[[i16; 1024]; 2]>,
    /// The last quiet move to cause a cut-off at each ply.
    killers: [usize; MAX_PLY],
}

/// One node's part of the stack.
#[derive(Clone, Copy)]
pub(super) struct MoveList {
    first: usize,
    pub count: usize,
}

impl MoveOrdering {
    pub(super) fn new() -> MoveOrdering {
        MoveOrdering {
            stack: Vec::with_capacity(512),
            history: Box::new([[0; 1024]; 2]),
            killers: [0; MAX_PLY],
        }
    }

    /// Keeps the history for a search from the next ply of the game, where the parities change sides.
    pub(super) fn advance_root(&mut self) {
        self.history.swap(0, 1);
    }

    /// Pushes a node's moves with their scores. `table_move` is an index in the order of generation.
    #[inline(always)]
    pub(super) fn push_scored(&mut self, board: Board, ply: usize, table_move: Option<u8>) -> MoveList {
        let first = self.stack.len();
        let table_move = table_move.map_or(u32::MAX, u32::from);
        let history = &self.history[ply % 2];
        let killer = self.killers[ply];

        let mut index = 0;
        board.for_each_action(
            #[inline(always)]
            |action| {
                let captured = action.captured();
                let order_score = if index == table_move {
                    i32::MAX
                } else if captured != 0 {
                    (2 * captured.count_ones() + (captured & board.kings).count_ones()) as i32
                } else {
                    let killer_bonus = if action.ends() == killer { HISTORY_LIMIT } else { 0 };
                    i32::from(history[action.ends()]) + killer_bonus
                };
                self.stack.push(OrderedMove { action, index, order_score });
                index += 1;
            },
        );
        MoveList { first, count: self.stack.len() - first }
    }

    /// Pushes a node's moves, to be taken in the order of generation.
    #[inline(always)]
    pub(super) fn push_unscored(&mut self, board: Board) -> MoveList {
        let first = self.stack.len();
        board.for_each_action(|action| self.stack.push(OrderedMove { action, index: 0, order_score: 0 }));
        MoveList { first, count: self.stack.len() - first }
    }

    #[inline(always)]
    pub(super) fn pop(&mut self, list: MoveList) {
        self.stack.truncate(list.first);
    }

    #[inline(always)]
    pub(super) fn get(&self, list: MoveList, place: usize) -> Action {
        self.stack[list.first + place].action
    }

    /// The best of the moves that are left after so many have been `tried`. This is one step of a
    /// selection sort: most nodes are cut off early, and would waste a full sort.
    #[inline(always)]
    pub(super) fn pick_best(&mut self, list: MoveList, tried: usize) -> OrderedMove {
        let untried = &mut self.stack[list.first + tried..];
        let mut best = 0;
        let mut best_score = untried[0].order_score;
        for (place, other) in untried.iter().enumerate().skip(1) {
            best = select_unpredictable(other.order_score > best_score, place, best);
            best_score = best_score.max(other.order_score);
        }
        untried.swap(0, best);
        untried[0]
    }

    /// Credits the quiet move at `place`, which caused a cut-off, and debits those tried before it.
    pub(super) fn record_cutoff(&mut self, list: MoveList, place: usize, ply: usize, depth: i32) {
        let bonus = (32 * depth * depth).min(HISTORY_LIMIT / 8);
        for (tried, OrderedMove { action, .. }) in self.stack[list.first..][..=place].iter().enumerate() {
            let score = &mut self.history[ply % 2][action.ends()];
            let change = if tried == place { bonus } else { -bonus };
            // History gravity: a score decays in proportion to its size, which keeps it within the limit.
            *score += (change - i32::from(*score) * bonus / HISTORY_LIMIT) as i16;
        }
        self.killers[ply] = self.get(list, place).ends();
    }
}
