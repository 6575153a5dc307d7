//! The tablebase: exact values for every position of up to four pieces, by retrograde analysis.
//!
//! A distance counts the plies to the next capture or man's move, or to the end: the metric that chess
//! calls distance to zeroing. That is what the no-progress rule counts, so the values hold under it,
//! and the shortest win never repeats a position.

use std::collections::VecDeque;
use std::sync::{Once, OnceLock};
use std::time::Duration;

use outflank_rules::checkers::board::{Board, bits, row_of};
use outflank_rules::checkers::history::QUIET_LIMIT;

use crate::engine::StopFlag;

pub const MAX_PIECES: u32 = 4;

/// A position's value for the side to move, with its distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Win(u8),
    Loss(u8),
    Draw,
}

/// A byte of the table. Distances fit in seven bits, with room left for the undecided.
#[derive(Clone, Copy, PartialEq)]
struct Entry(u8);

impl Entry {
    const FIRST_UNDECIDED: u8 = 2 * (QUIET_LIMIT as u8 + 1);
    /// Drawn whatever the kings' steps lead to, since a jump is compulsory.
    const DRAWN: Entry = Entry::undecided(0);

    /// A position with so many moves that are not yet known to lose. It is drawn if it stays so.
    const fn undecided(open_moves: u8) -> Entry {
        Entry(Entry::FIRST_UNDECIDED + open_moves)
    }

    const fn win(distance: u8) -> Entry {
        Entry(2 * distance + 1)
    }

    const fn loss(distance: u8) -> Entry {
        Entry(2 * distance)
    }

    fn open_moves(self) -> u8 {
        self.0.saturating_sub(Entry::FIRST_UNDECIDED)
    }

    fn value(self) -> Value {
        match self.0 {
            Entry::FIRST_UNDECIDED.. => Value::Draw,
            code if code % 2 == 1 => Value::Win(code / 2),
            code => Value::Loss(code / 2),
        }
    }
}

/// `CHOOSE[k][n]` is the number of ways to choose `k` of `n` squares.
const CHOOSE: [[usize; 33]; 5] = {
    let mut choose = [[0; 33]; 5];
    choose[0] = [1; 33];
    let mut k = 1;
    while k < choose.len() {
        let mut n = 1;
        while n <= 32 {
            choose[k][n] = choose[k][n - 1] + choose[k - 1][n - 1];
            n += 1;
        }
        k += 1;
    }
    choose
};

/// Every set of `count` squares.
fn square_sets(count: u32) -> Vec<u32> {
    (0..count).fold(vec![0], |sets, _| {
        let grown = |set: u32| (32 - set.leading_zeros()..32).map(move |square| set | 1 << square);
        sets.into_iter().flat_map(grown).collect()
    })
}

/// Every subset of some squares: the ways to choose which of their pieces are the mover's.
fn subsets(squares: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(squares), move |&subset| (subset != 0).then(|| (subset - 1) & squares))
}

/// The rows that the men have yet to advance. Each man's move lowers it.
fn rows_to_go(men: &Board) -> u8 {
    bits(men.own).map(|bit| 7 - row_of(bit)).chain(bits(men.foe).map(row_of)).sum()
}

/// The entries for each number of pieces.
pub struct Tablebase([Vec<Entry>; MAX_PIECES as usize + 1]);

static TABLEBASE: OnceLock<Tablebase> = OnceLock::new();

impl Tablebase {
    /// Builds the tablebase on another thread, unless that has been begun.
    pub(crate) fn start_building() {
        static START: Once = Once::new();
        START.call_once(|| {
            if std::thread::Builder::new().name("checkers-endings".into()).spawn(Tablebase::get).is_err() {
                Tablebase::get();
            }
        });
    }

    /// The tablebase, if it is built. If not, it soon will be.
    pub(crate) fn if_ready() -> Option<&'static Tablebase> {
        Tablebase::start_building();
        TABLEBASE.get()
    }

    /// Waits for the tablebase, unless the search is stopped first.
    pub(crate) fn wait(stop: &StopFlag) -> Option<&'static Tablebase> {
        while Tablebase::if_ready().is_none() && !stop.is_raised() {
            std::thread::sleep(Duration::from_millis(2));
        }
        TABLEBASE.get()
    }

    /// The tablebase, built on this thread if need be.
    pub fn get() -> &'static Tablebase {
        TABLEBASE.get_or_init(Tablebase::build)
    }

    /// The value of a board of at most [`MAX_PIECES`], just after a capture or a man's move.
    pub fn value(&self, board: Board) -> Value {
        let (pieces, index) = Tablebase::locate(board);
        self.0[pieces][index].value()
    }

    /// The number of pieces, and a perfect hash: the rank of their squares in the combinatorial number
    /// system, then two bits for each piece's side and kind.
    #[inline(always)]
    fn locate(board: Board) -> (usize, usize) {
        let mut pieces = 0;
        let mut rank = 0;
        let mut kinds = 0;
        let mut left = board.occupied();
        while left != 0 {
            let square = left.trailing_zeros();
            left &= left - 1;
            pieces += 1;
            rank += CHOOSE[pieces][square as usize];
            kinds = kinds << 2 | (board.own >> square & 1) << 1 | board.kings >> square & 1;
        }
        (pieces, rank << (2 * pieces) | kinds as usize)
    }

    #[inline(always)]
    fn entry(&mut self, board: Board) -> &mut Entry {
        let (pieces, index) = Tablebase::locate(board);
        &mut self.0[pieces][index]
    }

    /// Solves groups of positions that only kings' steps connect, in an order in which every
    /// capture and man's move leads to a group that is already solved.
    fn build() -> Tablebase {
        let sizes = std::array::from_fn(|pieces| CHOOSE[pieces][32] << (2 * pieces));
        let mut tablebase = Tablebase(sizes.map(|size| vec![Entry::DRAWN; size]));
        for pieces in 1..=MAX_PIECES {
            for men in 0..=pieces {
                let mut groups = vec![Vec::new(); 7 * men as usize + 1];
                for squares in square_sets(men) {
                    for own in subsets(squares) {
                        let layout = Board { own, foe: squares & !own, kings: 0 };
                        groups[usize::from(rows_to_go(&layout))].push(layout);
                    }
                }

                let king_sets = square_sets(pieces - men);
                for group in &groups {
                    tablebase.solve_group(group, &king_sets);
                }
            }
        }
        tablebase
    }

    fn solve_group(&mut self, layouts_of_men: &[Board], king_sets: &[u32]) {
        // Breadth first: positions leave the queue in order of distance, so the first win that reaches a
        // position is its quickest, and the last loss its slowest.
        let mut decided = VecDeque::new();
        for men in layouts_of_men {
            for &kings in king_sets.iter().filter(|&kings| kings & men.occupied() == 0) {
                for own in subsets(kings) {
                    let board = Board { own: men.own | own, foe: men.foe | kings & !own, kings };
                    let entry = self.initial_entry(board);
                    *self.entry(board) = entry;
                    match entry.value() {
                        Value::Draw => {}
                        Value::Loss(0) => decided.push_front((board, entry)),
                        _ => decided.push_back((board, entry)),
                    }
                }
            }
        }

        while let Some((board, entry)) = decided.pop_front() {
            self.propagate(board, entry.value(), &mut decided);
        }
    }

    /// What the captures and men's moves alone say of a position.
    fn initial_entry(&self, board: Board) -> Entry {
        let mut moves = 0;
        let mut king_steps = 0;
        let mut wins = false;
        let mut draws = false;
        board.for_each_action(|action| {
            moves += 1;
            if !board.is_progress(action) {
                king_steps += 1;
            } else if !wins {
                let value = self.value(board.after(action));
                wins = matches!(value, Value::Loss(_));
                draws |= value == Value::Draw;
            }
        });

        match (moves, king_steps) {
            (0, _) => Entry::loss(0),
            _ if wins => Entry::win(1),
            (_, 0) if draws => Entry::DRAWN,
            (_, 0) => Entry::loss(1),
            // A drawing move stays open for ever, so the position can no longer be lost.
            _ => Entry::undecided(king_steps + u8::from(draws)),
        }
    }

    /// Passes a decided value back to the positions that lead to `board` by a king's step.
    fn propagate(&mut self, board: Board, value: Value, decided: &mut VecDeque<(Board, Entry)>) {
        let (Value::Win(distance) | Value::Loss(distance)) = value else { return };
        if usize::from(distance) == QUIET_LIMIT {
            return;
        }

        // A king's step is its own reverse, so the steps of the side that has just moved are the unmoves.
        let view = board.turned();
        let own_kings = view.own & view.kings;
        let kings_alone = Board { own: own_kings, foe: view.occupied() & !own_kings, ..view };
        kings_alone.for_each_step(|back| {
            let moved = 1 << back.from() | 1 << back.to();
            let before = Board { own: view.own ^ moved, foe: view.foe, kings: view.kings ^ moved };

            let entry = self.entry(before);
            *entry = match (entry.open_moves(), value) {
                (0, _) => return,
                (_, Value::Loss(_)) => Entry::win(distance + 1),
                (1, _) => Entry::loss(distance + 1),
                (open, _) => Entry::undecided(open - 1),
            };
            if entry.open_moves() == 0 {
                decided.push_back((before, *entry));
            }
        });
    }
}
