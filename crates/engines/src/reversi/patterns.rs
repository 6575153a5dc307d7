//! The network's inputs: patterns of squares, and their contents as numbers of embeddings.
//!
//! The network looks at the board in eight *views*, one for each symmetry, and every view reads the
//! same shapes. Most shapes are their own mirror image, about the diagonal through a corner or the
//! middle of an edge. Two views then read the same squares, so one look-up serves both.

use outflank_rules::reversi::bits::{Discs, reflect};
use outflank_rules::reversi::square::{Square, Squares};

/// View `v` reads a shape's squares after `reflect(_, v)`.
pub const VIEWS: usize = 8;
/// The symmetry that fixes the corner a1, and the one that fixes the first row.
const TRANSPOSE: u8 = 4;
const MIRROR: u8 = 1;

/// The two views that read each corner's shapes.
pub const CORNER_VIEWS: [[usize; 2]; 4] = [[0, 4], [1, 6], [2, 5], [3, 7]];
/// The two views that read each edge's shapes: top, bottom, left and right.
pub const EDGE_VIEWS: [[usize; 2]; 4] = [[0, 1], [2, 3], [4, 5], [6, 7]];

pub const CORNER_SHAPES: usize = 6;
pub const EDGE_SHAPES: usize = 5;
/// The index of the one shape that has no mirror symmetry.
const BLOCK: usize = CORNER_SHAPES + EDGE_SHAPES;

/// As board indices: the corner shapes, the edge shapes, and then the block.
const SHAPES: [&[u8]; BLOCK + 1] = [
    &[0, 1, 2, 8, 9, 10, 16, 17, 18],    // the 3×3 corner
    &[0, 1, 2, 3, 8, 9, 10, 16, 17, 24], // the corner triangle
    &[0, 9, 18, 27, 36, 45, 54, 63],     // the long diagonal
    &[3, 10, 17, 24, 4, 11, 18, 25, 32], // the diagonals of 4 and 5 squares
    &[5, 12, 19, 26, 33, 40],            // the diagonal of 6
    &[6, 13, 20, 27, 34, 41, 48],        // the diagonal of 7
    &[8, 9, 10, 11, 12, 13, 14, 15],     // the second row
    &[16, 17, 18, 19, 20, 21, 22, 23],   // the third row
    &[24, 25, 26, 27, 28, 29, 30, 31],   // the fourth row
    &[0, 1, 2, 3, 4, 5, 6, 7, 9, 14],    // the edge and both X-squares
    &[0, 2, 3, 4, 5, 7, 10, 11, 12, 13], // both corners and the squares between
    &[0, 1, 2, 3, 4, 8, 9, 10, 11, 12],  // the 2×5 block
];

/// Each edge also reads where each side may move, in its outer two rows.
pub const MOVE_ROWS: usize = 4;
/// Move counts from this one up share an embedding.
const MAX_MOBILITY: usize = 23;

// Embeddings are numbered by kind: the empty squares, mobility, the rows of moves, then each shape.
const MOBILITY_START: usize = 65;
const MOVE_ROWS_START: usize = MOBILITY_START + (MAX_MOBILITY + 1) * (MAX_MOBILITY + 1);
const SHAPE_STARTS: [usize; SHAPES.len() + 1] = {
    let mut starts = [MOVE_ROWS_START + MOVE_ROWS * 256; SHAPES.len() + 1];
    let mut shape = 0;
    while shape < SHAPES.len() {
        starts[shape + 1] = starts[shape] + contents_of(SHAPES[shape]);
        shape += 1;
    }
    starts
};

pub const EMBEDDINGS: usize = SHAPE_STARTS[SHAPES.len()];
/// The embeddings before this one are those that two views read at once.
pub(crate) const MIRRORED_EMBEDDINGS: usize = SHAPE_STARTS[BLOCK];

const fn contents_of(shape: &[u8]) -> usize {
    3usize.pow(shape.len() as u32)
}

/// A pattern is a shape in one place. There are four of each shape, and eight of the block.
const PATTERNS: usize = 4 * BLOCK + VIEWS;
/// The patterns, padded to whole vectors.
const LANES: usize = 64;

/// A pattern's shape, and the view that places it.
const fn placement(pattern: usize) -> (&'static [u8], usize) {
    match pattern / 4 {
        shape @ ..CORNER_SHAPES => (SHAPES[shape], CORNER_VIEWS[pattern % 4][0]),
        shape @ ..BLOCK => (SHAPES[shape], EDGE_VIEWS[pattern % 4][0]),
        _ => (SHAPES[BLOCK], pattern - 4 * BLOCK),
    }
}

/// By square: its place value in each pattern that holds it.
static PLACE_VALUES: [Features; 64] = {
    let mut values = [Features([0; LANES]); 64];
    let mut pattern = 0;
    while pattern < PATTERNS {
        let (shape, view) = placement(pattern);
        let mut digit = 0;
        while digit < shape.len() {
            let square = Square::first_of(reflect(1 << shape[digit], view as u8));
            values[square.index()].0[pattern] = 3i16.pow(digit as u32);
            digit += 1;
        }
        pattern += 1;
    }
    values
};

/// By pattern: what turns its balanced ternary content into a count from 0.
const OFFSETS: [u16; LANES] = {
    let mut offsets = [0; LANES];
    let mut pattern = 0;
    while pattern < PATTERNS {
        offsets[pattern] = (contents_of(placement(pattern).0) / 2) as u16;
        pattern += 1;
    }
    offsets
};

/// Each pattern's content in balanced ternary: 1 for the mover's disc, −1 for the other side's.
/// A change of side is thus a negation. The loops over lanes compile to vector instructions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Features([i16; LANES]);

impl Features {
    #[inline(always)]
    pub fn of(discs: Discs) -> Features {
        let mut features = Features([0; LANES]);
        for square in Squares(discs.own) {
            features.add(square, 1);
        }
        for square in Squares(discs.other) {
            features.add(square, -1);
        }
        features
    }

    /// The features after a move, for the other side.
    #[inline(always)]
    pub(super) fn after(&self, square: Square, flips: u64) -> Features {
        let mut features = self.passed();
        features.add(square, -1);
        for flipped in Squares(flips) {
            features.add(flipped, -2);
        }
        features
    }

    #[inline(always)]
    pub(super) fn passed(&self) -> Features {
        let mut features = *self;
        for lane in &mut features.0 {
            *lane = lane.wrapping_neg();
        }
        features
    }

    #[inline(always)]
    fn add(&mut self, square: Square, times: i16) {
        for (lane, value) in self.0.iter_mut().zip(&PLACE_VALUES[square.index()].0) {
            *lane = lane.wrapping_add(value.wrapping_mul(times));
        }
    }
}

/// The embeddings that one position selects. Where two views share a pattern, the number is the
/// first view's, and [`mirror_images`] gives the second's.
#[repr(C, align(64))]
pub struct Inputs {
    contents: [u16; LANES],
    /// For the mover and then the other side: the legal moves by row, and then by column.
    move_lines: [[[u8; 8]; 2]; 2],
    mobility: u16,
    empties: u8,
}

impl Inputs {
    /// `moves` are the mover's and then the other side's.
    #[inline(always)]
    pub fn new(features: &Features, moves: [u64; 2], empties: u32) -> Inputs {
        let mut contents = OFFSETS;
        for (content, &balanced) in contents.iter_mut().zip(&features.0) {
            *content = content.wrapping_add_signed(balanced);
        }

        let lines = |side: usize| [moves[side].to_le_bytes(), reflect(moves[side], TRANSPOSE).to_le_bytes()];
        let count = |side: usize| (moves[side].count_ones() as usize).min(MAX_MOBILITY);
        Inputs {
            contents,
            move_lines: [lines(0), lines(1)],
            mobility: (count(0) * (MAX_MOBILITY + 1) + count(1)) as u16,
            empties: empties as u8,
        }
    }

    pub fn empties(&self) -> usize {
        self.empties.into()
    }

    /// The embeddings that all views have: for the count of empty squares, and for mobility.
    #[inline(always)]
    pub fn shared(&self) -> [usize; 2] {
        [self.empties(), MOBILITY_START + usize::from(self.mobility)]
    }

    #[inline(always)]
    pub fn corner(&self, corner: usize, shape: usize) -> usize {
        SHAPE_STARTS[shape] + usize::from(self.contents[4 * shape + corner])
    }

    #[inline(always)]
    pub fn edge(&self, edge: usize, shape: usize) -> usize {
        let shape = CORNER_SHAPES + shape;
        SHAPE_STARTS[shape] + usize::from(self.contents[4 * shape + edge])
    }

    /// `row` is the edge and the row inside it for the mover, and then the same for the other side.
    #[inline(always)]
    pub fn move_row(&self, edge: usize, row: usize) -> usize {
        let lines = &self.move_lines[row / 2][edge / 2];
        let line = if edge.is_multiple_of(2) { row % 2 } else { 7 - row % 2 };
        MOVE_ROWS_START + 256 * row + usize::from(lines[line])
    }

    #[inline(always)]
    pub fn block(&self, view: usize) -> usize {
        SHAPE_STARTS[BLOCK] + usize::from(self.contents[4 * BLOCK + view])
    }
}

/// For each of the [`MIRRORED_EMBEDDINGS`], the one that the other view of its squares selects.
pub fn mirror_images() -> Vec<u32> {
    let mut images: Vec<u32> = (0..MOVE_ROWS_START as u32).collect();
    for _ in 0..MOVE_ROWS {
        let start = images.len() as u32;
        images.extend((0..=u8::MAX).map(|moves| start + u32::from(moves.reverse_bits())));
    }
    for (index, shape) in SHAPES[..BLOCK].iter().enumerate() {
        let start = images.len() as u32;
        let symmetry = if index < CORNER_SHAPES { TRANSPOSE } else { MIRROR };
        images.extend(mirrored_contents(shape, symmetry).into_iter().map(|content| start + content));
    }
    images
}

/// For each content of a shape, its image under a symmetry that keeps the shape in place.
fn mirrored_contents(shape: &[u8], symmetry: u8) -> Vec<u32> {
    let mut contents = vec![0];
    for square in shape {
        let image = reflect(1 << square, symmetry);
        let digit = shape.iter().position(|other| 1 << other == image).expect("the shape is symmetric");
        let place_value = 3u32.pow(digit as u32);

        // The next digit is the most significant so far, so the list repeats for each of its values.
        let with_digit = |value: u32| contents.iter().map(move |content| content + value * place_value);
        contents = (0..3).flat_map(with_digit).collect();
    }
    contents
}
