//! Exact values for every position of up to four pieces, by retrograde analysis.
//!
//! A distance counts the plies to the next capture or man's move, or to the end. That is what the
//! no-progress rule counts, so the values hold under it, and the shortest win never repeats a position.

use std::collections::VecDeque;
use std::sync::{Once, OnceLock};
use std::time::Duration;

use crate::game::engine::StopFlag;
use crate::games::checkers::board::{Board, bits, row_of};
use crate::games::checkers::course::QUIET_LIMIT;

pub(crate) const MOST_PIECES: u32 = 4;

/// A position's value for the side to move, with its distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Win(u8),
    Loss(u8),
    Draw,
}

/// A byte of the table. Distances fit in seven bits, with room left for the undecided.
#[derive(Clone, Copy, PartialEq)]
struct Cell(u8);

impl Cell {
    const FIRST_UNDECIDED: u8 = 2 * (QUIET_LIMIT as u8 + 1);
    /// Drawn whatever the kings' steps lead to, since a jump is compulsory.
    const DRAWN: Cell = Cell::undecided(0);

    /// A position with so many moves that are not yet known to lose. It is drawn if it stays so.
    const fn undecided(open_moves: u8) -> Cell {
        Cell(Cell::FIRST_UNDECIDED + open_moves)
    }

    const fn win(distance: u8) -> Cell {
        Cell(2 * distance + 1)
    }

    const fn loss(distance: u8) -> Cell {
        Cell(2 * distance)
    }

    fn open_moves(self) -> u8 {
        self.0.saturating_sub(Cell::FIRST_UNDECIDED)
    }

    fn value(self) -> Value {
        match self.0 {
            Cell::FIRST_UNDECIDED.. => Value::Draw,
            code if code % 2 == 1 => Value::Win(code / 2),
            code => Value::Loss(code / 2),
        }
    }
}

/// `CHOOSE[k][n]` is the number of ways to choose `k` of `n` squares.
const CHOOSE: [[usize; 33]; 5] = {
    let mut choose = [[0; 33]; 5];
    choose[0] = [1; 33];
    let mut cell = 0;
    while cell < 4 * 32 {
        let (k, n) = (cell / 32 + 1, cell % 32 + 1);
        choose[k][n] = choose[k][n - 1] + choose[k - 1][n - 1];
        cell += 1;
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

/// Every way to share some squares between the two sides, as the mover's part.
fn shares(squares: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(squares), move |&share| (share != 0).then(|| (share - 1) & squares))
}

/// The rows that the men have yet to advance. Each man's move lowers it.
fn rows_to_go(men: &Board) -> u8 {
    bits(men.own).map(|bit| 7 - row_of(bit)).chain(bits(men.foe).map(row_of)).sum()
}

/// The cells for each number of pieces.
pub(crate) struct Endings([Vec<Cell>; MOST_PIECES as usize + 1]);

static SHARED: OnceLock<Endings> = OnceLock::new();

impl Endings {
    /// The tables, if they are built. The first call starts to build them on another thread.
    pub(crate) fn if_ready() -> Option<&'static Endings> {
        static START: Once = Once::new();
        START.call_once(|| {
            if std::thread::Builder::new().name("checkers-endings".into()).spawn(Endings::get).is_err() {
                Endings::get();
            }
        });
        SHARED.get()
    }

    /// Waits for the tables, unless the search is stopped first.
    pub(crate) fn wait(stop: &StopFlag) -> Option<&'static Endings> {
        while Endings::if_ready().is_none() && !stop.is_raised() {
            std::thread::sleep(Duration::from_millis(2));
        }
        SHARED.get()
    }

    /// The tables, built on this thread if need be.
    pub(crate) fn get() -> &'static Endings {
        SHARED.get_or_init(Endings::build)
    }

    /// The value of a board of at most [`MOST_PIECES`], just after a capture or a man's move.
    pub(crate) fn value(&self, board: Board) -> Value {
        let (pieces, index) = Endings::locate(board);
        self.0[pieces][index].value()
    }

    /// The number of pieces, and an index made of the rank of their squares and two bits for each.
    #[inline(always)]
    fn locate(board: Board) -> (usize, usize) {
        let (mut pieces, mut rank, mut kinds) = (0, 0, 0);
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
    fn cell(&mut self, board: Board) -> &mut Cell {
        let (pieces, index) = Endings::locate(board);
        &mut self.0[pieces][index]
    }

    /// Solves groups of positions that only kings' steps connect, in an order in which every
    /// capture and man's move leads to a group that is already solved.
    fn build() -> Endings {
        let sizes = std::array::from_fn(|pieces| CHOOSE[pieces][32] << (2 * pieces));
        let mut endings = Endings(sizes.map(|size| vec![Cell::DRAWN; size]));
        for pieces in 1..=MOST_PIECES {
            for men in 0..=pieces {
                let layouts = square_sets(men).into_iter().flat_map(|squares| {
                    shares(squares).map(move |own| Board { own, foe: squares & !own, kings: 0 })
                });
                let mut groups = vec![Vec::new(); 7 * men as usize + 1];
                layouts.for_each(|men| groups[usize::from(rows_to_go(&men))].push(men));
                let king_sets = square_sets(pieces - men);
                groups.iter().for_each(|group| endings.solve_group(group, &king_sets));
            }
        }
        endings
    }

    fn solve_group(&mut self, layouts_of_men: &[Board], king_sets: &[u32]) {
        // In order of distance.
        let mut decided = VecDeque::new();
        for men in layouts_of_men {
            for &kings in king_sets.iter().filter(|&kings| kings & men.occupied() == 0) {
                for own in shares(kings) {
                    let board = Board { own: men.own | own, foe: men.foe | kings & !own, kings };
                    let cell = self.first_look(board);
                    *self.cell(board) = cell;
                    match cell.value() {
                        Value::Draw => {}
                        Value::Loss(0) => decided.push_front((board, cell)),
                        _ => decided.push_back((board, cell)),
                    }
                }
            }
        }
        while let Some((board, cell)) = decided.pop_front() {
            self.pass_back(board, cell.value(), &mut decided);
        }
    }

    /// What the captures and men's moves alone say of a position.
    fn first_look(&self, board: Board) -> Cell {
        let (mut moves, mut king_steps, mut wins, mut draws) = (0, 0, false, false);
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
            (0, _) => Cell::loss(0),
            _ if wins => Cell::win(1),
            (_, 0) if draws => Cell::DRAWN,
            (_, 0) => Cell::loss(1),
            _ => Cell::undecided(king_steps + u8::from(draws)),
        }
    }

    /// Tells the positions that lead to `board` by a king's step of its value.
    fn pass_back(&mut self, board: Board, value: Value, decided: &mut VecDeque<(Board, Cell)>) {
        let (Value::Win(distance) | Value::Loss(distance)) = value else { return };
        if usize::from(distance) == QUIET_LIMIT {
            return;
        }
        let view = board.turned();
        let kings_alone =
            Board { own: view.own & view.kings, foe: view.occupied() & !(view.own & view.kings), ..view };
        kings_alone.for_each_step(|back| {
            let moved = 1 << back.from() | 1 << back.to();
            let before = Board { own: view.own ^ moved, foe: view.foe, kings: view.kings ^ moved };
            let cell = self.cell(before);
            *cell = match (cell.open_moves(), value) {
                (0, _) => return,
                (_, Value::Loss(_)) => Cell::win(distance + 1),
                (1, _) => Cell::loss(distance + 1),
                (open, _) => Cell::undecided(open - 1),
            };
            if cell.open_moves() == 0 {
                decided.push_back((before, *cell));
            }
        });
    }
}
