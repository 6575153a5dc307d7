//! Board sizes, and the points of a board.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use super::cells::Cells;
use super::illegal;
use crate::game::Refusal;
use crate::game::text::{quote, tidy};

/// The letters of the columns. Those after `T` are on no board here, but do name points.
const COLUMNS: &str = "ABCDEFGHJKLMNOPQRSTUVWXYZ";

/// An intersection, written as `D4`: columns skip `I`, and rows count from the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    column: u8,
    row: u8,
}

impl Point {
    /// The point in this column and row, both from 0 at the bottom left. `None` beyond 19x19.
    pub fn new(column: u8, row: u8) -> Option<Point> {
        (column < 19 && row < 19).then_some(Point { column, row })
    }

    /// The column, from 0 at the left.
    pub fn column(self) -> u8 {
        self.column
    }

    /// The row, from 0 at the bottom.
    pub fn row(self) -> u8 {
        self.row
    }

    #[doc(hidden)]
    pub fn column_letter(self) -> char {
        char::from(COLUMNS.as_bytes()[usize::from(self.column)])
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.column_letter(), self.row + 1)
    }
}

impl FromStr for Point {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Point, Refusal> {
        let mut characters = tidy(text).chars();
        let column = characters.next().and_then(|letter| COLUMNS.find(letter.to_ascii_uppercase()));
        let digits = characters.as_str();
        let is_number = !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit());
        let Some(column) = column.filter(|_| is_number) else {
            let advice = "write a column letter other than I and a row, such as D4";
            return Err(Refusal::not_a_move(format!("{} is not a point: {advice}.", quote(text))));
        };

        let row = digits.parse::<u8>().ok().and_then(|row| row.checked_sub(1));
        row.and_then(|row| Point::new(column as u8, row)).ok_or_else(|| off_board(quote(text)))
    }
}

pub(super) fn off_board(point: impl fmt::Display) -> Refusal {
    Refusal::new(illegal::OFF_BOARD, format!("{point} is off the board."))
}

/// The size of a square board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    lines: u8,
}

impl Size {
    pub const SMALLEST: Size = Size { lines: 5 };
    pub const LARGEST: Size = Size { lines: 19 };

    /// Every size, from the smallest.
    pub fn all() -> impl Iterator<Item = Size> {
        (Size::SMALLEST.lines..=Size::LARGEST.lines).map(|lines| Size { lines })
    }

    pub fn with_lines(lines: usize) -> Option<Size> {
        Size::all().find(|size| size.lines() == lines)
    }

    pub fn with_area(points: usize) -> Option<Size> {
        Size::all().find(|size| size.area() == points)
    }

    pub const fn lines(self) -> usize {
        self.lines as usize
    }

    pub const fn area(self) -> usize {
        self.lines() * self.lines()
    }

    /// The step from a cell to the one below it.
    pub const fn stride(self) -> usize {
        self.lines() + 2
    }

    /// The cell in this column and row, both from 0 at the top left.
    pub fn cell_at(self, column: usize, row: usize) -> usize {
        (row + 1) * self.stride() + column + 1
    }

    /// The column and row of a cell on the board, both from 0 at the top left.
    pub fn coordinates(self, cell: usize) -> (usize, usize) {
        (cell % self.stride() - 1, cell / self.stride() - 1)
    }

    /// A cell's place among the points of the board, row by row from the top left.
    pub fn index(self, cell: usize) -> usize {
        let (column, row) = self.coordinates(cell);
        row * self.lines() + column
    }

    /// The cell with this [`index`](Size::index).
    pub fn cell_at_index(self, index: usize) -> usize {
        self.cell_at(index % self.lines(), index / self.lines())
    }

    /// Every cell that is on the board.
    pub fn cells(self) -> Cells {
        static CELLS: LazyLock<Vec<Cells>> = LazyLock::new(|| {
            let cells_of = |size: Size| (0..size.area()).map(|index| size.cell_at_index(index)).collect();
            Size::all().map(cells_of).collect()
        });
        CELLS[usize::from(self.lines - Size::SMALLEST.lines)]
    }

    pub fn cell(self, point: Point) -> Result<usize, Refusal> {
        let (column, row) = (usize::from(point.column), usize::from(point.row));
        if column.max(row) >= self.lines() {
            return Err(off_board(point));
        }
        Ok(self.cell_at(column, self.lines() - 1 - row))
    }

    /// The point of a cell that is on the board.
    pub fn point(self, cell: usize) -> Point {
        let (column, row) = self.coordinates(cell);
        Point { column: column as u8, row: (self.lines() - 1 - row) as u8 }
    }

    /// Checks a cell number from a log.
    pub(super) fn logged_cell(self, number: i64) -> Result<usize, Refusal> {
        let cell = usize::try_from(number).ok().filter(|&cell| cell < self.stride() * self.stride());
        cell.filter(|&cell| self.cells().contains(cell)).ok_or_else(|| off_board(format!("Point {number}")))
    }

    /// A board needs a centre point for a fifth stone, and room on its sides for more.
    pub fn max_handicap(self) -> u8 {
        match self.lines {
            15 | 17 | 19 => 9,
            9 | 11 | 13 => 5,
            _ => 4,
        }
    }

    /// The stones of a handicap that this size allows, in the order in which they are placed.
    pub fn handicap_cells(self, handicap: u8) -> Vec<usize> {
        let near = match self.lines {
            ..7 => 1,
            7..13 => 2,
            _ => 3,
        };
        let middle = self.lines() / 2;
        let far = self.lines() - 1 - near;
        let corners = [(far, near), (near, far), (far, far), (near, near)];
        let sides = [(near, middle), (far, middle), (middle, near), (middle, far)];
        let centre = (handicap % 2 == 1).then_some((middle, middle));

        let count = if handicap < 2 { 0 } else { usize::from(handicap) };
        let places = corners.into_iter().chain(centre).chain(sides);
        places.take(count).map(|(column, row)| self.cell_at(column, row)).collect()
    }
}
