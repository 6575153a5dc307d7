//! The board that the search plays on. It updates each chain's liberties and each point's 3x3
//! pattern incrementally, and knows the simple ko rule only.

use std::ops::{Index, IndexMut};
use std::sync::OnceLock;

use outflank_rules::game::{BySide, Side};
use outflank_rules::go::Go;
use outflank_rules::go::board::Board;
use outflank_rules::go::cells::Cells;
use outflank_rules::go::point::Size;

use super::pattern::{self, Pattern};

/// A corner of the border, which stands for a pass, and for "no cell".
pub(super) const PASS: usize = 0;

/// More than the cells of the largest board. It is a power of two, so masking an index replaces a bounds check.
const GRID_CELLS: usize = 512;

/// A value for each cell.
#[derive(Clone, Copy)]
pub(super) struct Grid<T>([T; GRID_CELLS]);

impl<T: Copy> Grid<T> {
    pub(super) fn filled(value: T) -> Self {
        Grid([value; GRID_CELLS])
    }

    pub(super) fn map<U>(&self, change: impl FnMut(T) -> U) -> Grid<U> {
        Grid(self.0.map(change))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter()
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut()
    }

    /// The values on a board's points, row by row from the top left.
    pub(super) fn by_point(&self, size: Size) -> Vec<T> {
        size.cells().iter().map(|cell| self[cell]).collect()
    }
}

impl<T> Index<usize> for Grid<T> {
    type Output = T;

    fn index(&self, cell: usize) -> &T {
        &self.0[cell % GRID_CELLS]
    }
}

impl<T> IndexMut<usize> for Grid<T> {
    fn index_mut(&mut self, cell: usize) -> &mut T {
        &mut self.0[cell % GRID_CELLS]
    }
}

/// A position.
///
/// One stone of each chain, its head, holds the chain's size and liberties. Cells without a stone have the head
/// [`PASS`], whose liberty count is 0.
#[derive(Clone)]
// Every playout copies it, which is much slower between addresses that are not aligned alike.
#[repr(align(64))]
pub(super) struct Goban {
    pub size: Size,
    adjacent: &'static Grid<Cells>,
    content: Grid<u8>,
    pattern: Grid<Pattern>,
    head: Grid<u16>,
    /// Links the stones of a chain in a ring.
    next_stone: Grid<u16>,
    stone_count: Grid<u16>,
    liberty_count: Grid<u16>,
    liberties: Grid<Cells>,
    vacant: Cells,
    /// The vacant cells again, in no order, and each one's place in that list.
    vacancies: Grid<u16>,
    vacancy_index: Grid<u16>,
    vacancy_count: usize,
    ko: usize,
    pub turn: Side,
    /// The last four moves, the latest first.
    pub recent: [usize; 4],
    /// The head of a chain that the last move captured.
    pub last_capture: usize,
    /// The heads of each side's chains that have been in atari. Some have since escaped or been captured.
    pub atari_candidates: [Cells; 2],
}

impl Goban {
    pub(super) fn new(game: &Go, turn: Side) -> Self {
        let mut goban = Goban::with_stones(&game.board, turn);
        goban.ko = game.ko.unwrap_or(PASS);
        goban.recent = game.recent.map(|cell| cell.unwrap_or(PASS));
        goban
    }

    /// A position that has no past.
    pub(super) fn with_stones(board: &Board, turn: Side) -> Self {
        let mut goban = Goban {
            size: board.size,
            adjacent: adjacent_cells(board.size),
            content: Grid::filled(pattern::BORDER),
            pattern: Grid::filled(Pattern::ALL_BORDER),
            head: Grid::filled(0),
            next_stone: Grid::filled(0),
            stone_count: Grid::filled(0),
            liberty_count: Grid::filled(0),
            liberties: Grid::filled(Cells::NONE),
            vacant: Cells::NONE,
            vacancies: Grid::filled(0),
            vacancy_index: Grid::filled(0),
            vacancy_count: 0,
            ko: PASS,
            turn,
            recent: [PASS; 4],
            last_capture: PASS,
            atari_candidates: [Cells::NONE; 2],
        };

        board.size.cells().iter().for_each(|cell| goban.vacate(cell));
        for side in Side::BOTH {
            for cell in board.stones[side].iter() {
                goban.put_stone(side, cell);
            }
        }
        goban
    }

    pub(super) fn board(&self) -> Board {
        let stones = self.size.cells() - self.vacant;
        let black: Cells = stones.iter().filter(|&cell| self.holds(Side::Black, cell)).collect();
        Board { size: self.size, stones: BySide { black, white: stones - black } }
    }

    /// North, east, south and west.
    pub(super) fn neighbours(&self, cell: usize) -> [usize; 4] {
        neighbours(self.size, cell)
    }

    /// The neighbours, then the diagonals clockwise from north-east: the order of a [`Pattern`].
    pub(super) fn surroundings(&self, cell: usize) -> [usize; 8] {
        let [north, east, south, west] = self.neighbours(cell);
        [north, east, south, west, north + 1, south + 1, south - 1, north - 1]
    }

    pub(super) fn is_vacant(&self, cell: usize) -> bool {
        self.content[cell] == pattern::VACANT
    }

    pub(super) fn vacant_neighbours(&self, cell: usize) -> Cells {
        self.adjacent[cell] & self.vacant
    }

    pub(super) fn holds(&self, side: Side, cell: usize) -> bool {
        self.content[cell] == pattern::stone(side)
    }

    pub(super) fn pattern(&self, cell: usize) -> Pattern {
        self.pattern[cell]
    }

    pub(super) fn head(&self, cell: usize) -> usize {
        usize::from(self.head[cell])
    }

    pub(super) fn liberty_count(&self, cell: usize) -> u16 {
        self.liberty_count[self.head(cell)]
    }

    pub(super) fn liberties(&self, cell: usize) -> Cells {
        self.liberties[self.head(cell)]
    }

    /// The lowest liberty of the chain on a cell.
    pub(super) fn liberty(&self, cell: usize) -> usize {
        self.liberties[self.head(cell)].first().unwrap_or(PASS)
    }

    pub(super) fn stone_count(&self, cell: usize) -> u16 {
        self.stone_count[self.head(cell)]
    }

    /// The stones of the chain on a cell.
    pub(super) fn stones(&self, cell: usize) -> impl Iterator<Item = usize> {
        let next =
            move |&stone: &usize| Some(usize::from(self.next_stone[stone])).filter(|&next| next != cell);
        std::iter::successors(Some(cell), next)
    }

    pub(super) fn vacancies(&self) -> &[u16] {
        &self.vacancies.0[..self.vacancy_count]
    }

    pub(super) fn is_ko(&self, cell: usize) -> bool {
        cell == self.ko
    }

    /// Whether the side to move may play on a vacant cell.
    pub(super) fn is_legal(&self, cell: usize) -> bool {
        // With no vacant neighbour, it must capture a chain in atari, or join one that is not.
        let gives_liberty = |next| {
            let in_atari = self.liberty_count(next) == 1;
            self.holds(if in_atari { !self.turn } else { self.turn }, next)
        };
        self.pattern[cell].vacant_neighbours() > 0
            || cell != self.ko && self.neighbours(cell).into_iter().any(gives_liberty)
    }

    /// Makes a legal move, which may be [`PASS`], without checking it.
    pub(super) fn play_unchecked(&mut self, cell: usize) {
        self.ko = PASS;
        self.last_capture = PASS;
        if cell != PASS {
            let captured = self.put_stone(self.turn, cell);
            if captured == 1 && self.stone_count(cell) == 1 && self.liberty_count(cell) == 1 {
                self.ko = self.last_capture;
            }
        }
        self.recent = [cell, self.recent[0], self.recent[1], self.recent[2]];
        self.turn = !self.turn;
    }

    /// Returns the number of stones captured.
    fn put_stone(&mut self, side: Side, cell: usize) -> u16 {
        self.occupy(side, cell);
        self.head[cell] = cell as u16;
        self.next_stone[cell] = cell as u16;
        self.stone_count[cell] = 1;
        self.liberties[cell] = self.vacant_neighbours(cell);
        self.liberty_count[cell] = self.pattern[cell].vacant_neighbours();

        let mut head = cell;
        for direction in self.pattern[cell].directions_to(side) {
            let other = self.head(self.neighbours(cell)[direction]);
            if other != head {
                head = self.join(head, other);
            }
        }
        if self.stone_count[head] > 1 {
            self.liberties[head] = self.liberties[head] & self.vacant;
            self.liberty_count[head] = self.liberties[head].len() as u16;
        }

        // A chain may touch the stone on several sides, and loses the liberty only once. One that has just
        // been captured has the head `PASS`.
        let mut captured = 0;
        for direction in self.pattern[cell].directions_to(!side) {
            let enemy = self.head(self.neighbours(cell)[direction]);
            self.liberty_count[enemy] -= u16::from(self.liberties[enemy].contains(cell));
            self.liberties[enemy].remove(cell);
            match self.liberty_count[enemy] {
                0 if enemy != PASS => captured += self.capture(side, enemy),
                1 => self.atari_candidates[!side as usize].insert(enemy),
                _ => {}
            }
        }
        if self.liberty_count[head] == 1 {
            self.atari_candidates[side as usize].insert(head);
        }
        captured
    }

    /// Makes two chains one, and returns its head. The liberty count is left to the caller.
    fn join(&mut self, a: usize, b: usize) -> usize {
        // Union by size: only the smaller chain is relabelled.
        let (kept, lost) = if self.stone_count[a] > self.stone_count[b] { (a, b) } else { (b, a) };
        let mut stone = lost;
        for _ in 0..self.stone_count[lost] {
            self.head[stone] = kept as u16;
            stone = usize::from(self.next_stone[stone]);
        }

        // Swapping two links makes one ring of two.
        (self.next_stone[kept], self.next_stone[lost]) = (self.next_stone[lost], self.next_stone[kept]);
        self.stone_count[kept] += self.stone_count[lost];
        self.liberties[kept] = self.liberties[kept] | self.liberties[lost];
        kept
    }

    fn capture(&mut self, captor: Side, head: usize) -> u16 {
        let mut stone = head;
        for _ in 0..self.stone_count[head] {
            self.vacate(stone);
            for direction in self.pattern[stone].directions_to(captor) {
                let freed = self.head(self.neighbours(stone)[direction]);
                self.liberty_count[freed] += u16::from(!self.liberties[freed].contains(stone));
                self.liberties[freed].insert(stone);
            }
            stone = usize::from(self.next_stone[stone]);
        }
        self.last_capture = head;
        self.stone_count[head]
    }

    fn occupy(&mut self, side: Side, cell: usize) {
        self.set_content(cell, pattern::stone(side));
        self.vacant.remove(cell);

        // The last vacancy takes this one's place in the list.
        self.vacancy_count -= 1;
        let index = self.vacancy_index[cell];
        let moved = self.vacancies[self.vacancy_count];
        self.vacancies[usize::from(index)] = moved;
        self.vacancy_index[usize::from(moved)] = index;
    }

    fn vacate(&mut self, cell: usize) {
        self.set_content(cell, pattern::VACANT);
        self.head[cell] = PASS as u16;
        self.vacant.insert(cell);
        self.vacancies[self.vacancy_count] = cell as u16;
        self.vacancy_index[cell] = self.vacancy_count as u16;
        self.vacancy_count += 1;
    }

    fn set_content(&mut self, cell: usize, content: u8) {
        let change = self.content[cell] ^ content;
        self.content[cell] = content;
        for (direction, other) in self.surroundings(cell).into_iter().enumerate() {
            // Opposite directions are two apart, among the neighbours and among the diagonals.
            self.pattern[other].toggle(direction ^ 2, change);
        }
    }
}

fn neighbours(size: Size, cell: usize) -> [usize; 4] {
    [cell - size.stride(), cell + 1, cell + size.stride(), cell - 1]
}

/// The neighbours of each cell, as a set.
fn adjacent_cells(size: Size) -> &'static Grid<Cells> {
    const SIZES: usize = Size::LARGEST.lines() + 1;
    static BY_LINES: [OnceLock<Box<Grid<Cells>>>; SIZES] = [const { OnceLock::new() }; SIZES];
    BY_LINES[size.lines()].get_or_init(|| {
        let mut sets = Box::new(Grid::filled(Cells::NONE));
        for cell in size.cells().iter() {
            sets[cell] = neighbours(size, cell).into_iter().collect();
        }
        sets
    })
}
