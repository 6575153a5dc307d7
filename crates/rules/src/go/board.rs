//! Stones on a board: chains, captures and board text.

use super::cells::Cells;
use super::point::Size;
use crate::game::rng::mix;
use crate::game::text::{is_blank, quote};
use crate::game::{BySide, Refusal, Side};

/// An arrangement of stones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    pub size: Size,
    pub stones: BySide<Cells>,
}

impl Board {
    pub(crate) fn empty(size: Size) -> Board {
        Board { size, stones: BySide::default() }
    }

    /// Reads board text, whose length gives the size. White space is skipped.
    pub(crate) fn read(text: &str) -> Result<Board, Refusal> {
        let text = text.replace('…', "...");
        let characters = || text.chars().filter(|&character| !is_blank(character));
        let count = characters().count();
        let size = Size::with_area(count).ok_or_else(|| {
            Refusal::bad_board(format!("A board is a square of 5 to 19 lines, with 81 points on 9x9 and 361 on 19x19, but this one has {count}."))
        })?;

        let mut board = Board::empty(size);
        for (cell, character) in size.cells().iter().zip(characters()) {
            match character.to_ascii_uppercase() {
                'X' => board.stones.black.insert(cell),
                'O' => board.stones.white.insert(cell),
                '.' => {}
                _ => {
                    let point = size.point(cell);
                    let character = quote(&character.to_string());
                    return Err(Refusal::bad_board(format!(
                        "{point} is {character}: write X, O or a full stop."
                    )));
                }
            }
        }
        board.checked()
    }

    /// Refuses an arrangement that play cannot reach.
    pub(super) fn checked(self) -> Result<Board, Refusal> {
        let refuse = |cell, fault| Err(Refusal::bad_board(format!("{} {fault}.", self.size.point(cell))));
        if let Some(cell) = (self.stones.black & self.stones.white).first() {
            return refuse(cell, "has a stone of each colour");
        }
        let has_no_liberty = |&chain: &Cells| self.liberties(chain).is_empty();
        let captured = self.chains().map(|(_, chain)| chain).find(has_no_liberty);
        match captured.and_then(|chain| chain.first()) {
            Some(cell) => refuse(cell, "is in a chain with no liberty"),
            None => Ok(self),
        }
    }

    /// The points row by row from the top left, as a request gives them.
    pub fn text(&self) -> String {
        let character = |cell| match self.stone(cell) {
            Some(Side::Black) => 'X',
            Some(Side::White) => 'O',
            None => '.',
        };
        self.size.cells().iter().map(character).collect()
    }

    pub fn stone(&self, cell: usize) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.stones[side].contains(cell))
    }

    pub fn vacant(&self) -> Cells {
        self.size.cells() - self.stones.black - self.stones.white
    }

    pub fn without(&self, removed: Cells) -> Board {
        Board { size: self.size, stones: self.stones.map(|stones| stones - removed) }
    }

    /// The points next to some cells, and not among them.
    pub fn border(&self, cells: Cells) -> Cells {
        (cells.dilate(self.size.stride()) & self.size.cells()) - cells
    }

    pub fn liberties(&self, chain: Cells) -> Cells {
        self.border(chain) & self.vacant()
    }

    /// A flood fill: all that can be reached from `seeds` without leaving `within`.
    pub fn flood(&self, seeds: Cells, within: Cells) -> Cells {
        let mut reached = seeds & within;
        loop {
            let wider = reached.dilate(self.size.stride()) & within;
            if wider == reached {
                return reached;
            }
            reached = wider;
        }
    }

    /// The connected components of a set, by their lowest cells.
    pub fn components(&self, mut cells: Cells) -> impl Iterator<Item = Cells> {
        std::iter::from_fn(move || {
            let part = self.flood(Cells::only(cells.first()?), cells);
            cells = cells - part;
            Some(part)
        })
    }

    /// Black's chains, then White's.
    pub fn chains(&self) -> impl Iterator<Item = (Side, Cells)> {
        Side::BOTH
            .into_iter()
            .flat_map(|side| self.components(self.stones[side]).map(move |chain| (side, chain)))
    }

    /// The chain on a cell, or the empty region that the cell is in.
    pub fn component_at(&self, cell: usize) -> Cells {
        let alike = self.stone(cell).map_or_else(|| self.vacant(), |side| self.stones[side]);
        self.flood(Cells::only(cell), alike)
    }

    /// The side whose stones alone touch an empty region.
    pub fn encloser(&self, region: Cells) -> Option<Side> {
        match Side::BOTH.map(|side| self.border(region).meets(self.stones[side])) {
            [true, false] => Some(Side::Black),
            [false, true] => Some(Side::White),
            _ => None,
        }
    }

    /// The board after a stone is put on a vacant cell, and the stones that it captures.
    /// `None` for a suicide.
    pub(super) fn place(&self, side: Side, cell: usize) -> Option<(Board, Cells)> {
        let mut after = *self;
        after.stones[side].insert(cell);

        let touched = self.border(Cells::only(cell)) & self.stones[!side];
        let captured: Cells =
            touched.iter().filter_map(|stone| after.chain_without_liberties(!side, stone)).collect();
        let after = after.without(captured);
        after.chain_without_liberties(side, cell).is_none().then_some((after, captured))
    }

    /// The chain on a cell, if it has no liberty. The search ends at the first liberty.
    fn chain_without_liberties(&self, side: Side, cell: usize) -> Option<Cells> {
        let mut chain = Cells::only(cell);
        let vacant = self.vacant();
        loop {
            let wider = chain.dilate(self.size.stride());
            if wider.meets(vacant) {
                return None;
            }
            if wider & self.stones[side] == chain {
                return Some(chain);
            }
            chain = wider & self.stones[side];
        }
    }

    pub fn hash(&self) -> u64 {
        self.stones.black.hash_into(self.stones.white.hash_into(mix(self.size.lines() as u64)))
    }
}
