//! The groups of squares that the evaluation looks at, and their contents as table indices.

use crate::games::reversi::bits::{Discs, reflect};
use crate::games::reversi::square::{Square, Squares};

/// Each shape once, as board indices. All its images under the board's symmetries share one table.
const SHAPES: [&[u8]; 12] = [
    &[0, 1, 2, 8, 9, 10, 16, 17, 18],    // the 3×3 corner
    &[0, 1, 2, 3, 4, 8, 9, 10, 11, 12],  // the 2×5 corner
    &[0, 1, 2, 3, 8, 9, 10, 16, 17, 24], // the corner triangle
    &[0, 1, 2, 3, 4, 5, 6, 7, 9, 14],    // an edge and both X-squares
    &[0, 2, 3, 4, 5, 7, 10, 11, 12, 13], // both corners and the block between
    &[8, 9, 10, 11, 12, 13, 14, 15],     // the second row
    &[16, 17, 18, 19, 20, 21, 22, 23],   // the third row
    &[24, 25, 26, 27, 28, 29, 30, 31],   // the fourth row
    &[0, 9, 18, 27, 36, 45, 54, 63],     // the diagonals, of 8 squares to 5
    &[1, 10, 19, 28, 37, 46, 55],
    &[2, 11, 20, 29, 38, 47],
    &[3, 12, 21, 30, 39],
];

/// How many images the shapes have in all.
const PATTERNS: usize = 50;
/// The patterns, padded to whole vector registers.
const LANES: usize = 64;
/// Move counts from this one up share an entry.
const MOST_MOVES: usize = 23;

const MOBILITY_START: usize = LAYOUT.pattern_entries;
const BIAS_START: usize = MOBILITY_START + (MOST_MOVES + 1) * (MOST_MOVES + 1);
/// The entries of one stage's table: the shapes', then mobility, then a bias by empty squares.
pub(crate) const ENTRIES: usize = BIAS_START + 65;
/// How many entries one position uses.
#[cfg(feature = "train")]
pub(crate) const ACTIVE_ENTRIES: usize = PATTERNS + 2;

struct Layout {
    /// By square: its place value in each pattern that holds it.
    place_values: [Features; 64],
    /// By pattern: the table entry for all its squares empty.
    origins: [i32; PATTERNS],
    pattern_entries: usize,
}

const fn squares_of(shape: &[u8]) -> u64 {
    match shape {
        [] => 0,
        [square, rest @ ..] => 1 << *square | squares_of(rest),
    }
}

const fn is_new_image(shape: &[u8], symmetry: u8) -> bool {
    let mut earlier = 0;
    while earlier < symmetry && reflect(squares_of(shape), earlier) != reflect(squares_of(shape), symmetry) {
        earlier += 1;
    }
    earlier == symmetry
}

const LAYOUT: Layout = {
    let mut layout =
        Layout { place_values: [Features([0; LANES]); 64], origins: [0; PATTERNS], pattern_entries: 0 };
    let (mut image, mut pattern) = (0, 0);
    while image < SHAPES.len() * 8 {
        let (shape, symmetry) = (SHAPES[image / 8], (image % 8) as u8);
        let size = 3usize.pow(shape.len() as u32);
        if is_new_image(shape, symmetry) {
            let mut digit = 0;
            while digit < shape.len() {
                let square = Square::first_of(reflect(1 << shape[digit], symmetry));
                layout.place_values[square.index()].0[pattern] = 3i16.pow(digit as u32);
                digit += 1;
            }
            layout.origins[pattern] = (layout.pattern_entries + size / 2) as i32;
            pattern += 1;
        }
        if symmetry == 7 {
            layout.pattern_entries += size;
        }
        image += 1;
    }
    assert!(pattern == PATTERNS);
    layout
};

static PLACE_VALUES: [Features; 64] = LAYOUT.place_values;

/// Each pattern's content in balanced ternary: 1 for the mover's disc, −1 for the other side's.
/// A change of side is thus a negation. The loops over lanes compile to vector instructions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub(crate) struct Features([i16; LANES]);

impl Features {
    #[inline(always)]
    pub(crate) fn of(discs: Discs) -> Features {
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

    /// Visits the table entries that a position uses, given both sides' moves.
    #[inline(always)]
    pub(crate) fn for_each_entry(&self, moves: [u64; 2], empties: u32, mut visit: impl FnMut(usize)) {
        // Unrolled, each origin is a constant, and the caller's bounds checks fall away.
        macro_rules! visit_each {
            ($($five:literal)+) => {$(
                for pattern in 5 * $five..5 * $five + 5 {
                    visit((LAYOUT.origins[pattern] as isize + self.0[pattern] as isize) as usize);
                }
            )+};
        }
        const { assert!(PATTERNS == 50) };
        visit_each!(0 1 2 3 4 5 6 7 8 9);
        let count = |side: usize| (moves[side].count_ones() as usize).min(MOST_MOVES);
        visit(MOBILITY_START + count(0) * (MOST_MOVES + 1) + count(1));
        visit(BIAS_START + empties.min(64) as usize);
    }
}

/// Numbers the table's entries so that mirror images share a number.
pub(crate) struct Parameters {
    /// By entry.
    pub numbers: Vec<u32>,
    pub count: usize,
}

impl Parameters {
    pub(crate) fn new() -> Parameters {
        let mut parameters = Parameters { numbers: Vec::with_capacity(ENTRIES), count: 0 };
        for shape in SHAPES {
            let start = parameters.numbers.len();
            for (content, mirrored) in mirrored_contents(shape).into_iter().enumerate() {
                parameters.push((mirrored < content).then_some(start + mirrored));
            }
        }
        (MOBILITY_START..ENTRIES).for_each(|_| parameters.push(None));
        parameters
    }

    fn push(&mut self, same_as: Option<usize>) {
        self.numbers.push(same_as.map_or(self.count as u32, |entry| self.numbers[entry]));
        self.count += usize::from(same_as.is_none());
    }
}

/// For each content of a shape, the content that is its reflection in the shape's own axis.
fn mirrored_contents(shape: &[u8]) -> Vec<usize> {
    let keeps_shape = |&symmetry: &u8| reflect(squares_of(shape), symmetry) == squares_of(shape);
    let moves_a_square =
        |&symmetry: &u8| shape.iter().any(|square| reflect(1 << square, symmetry) != 1 << square);
    let mirror = (1..8).filter(keeps_shape).find(moves_a_square).unwrap_or(0);
    shape.iter().fold(vec![0], |contents, square| {
        let digit = shape.iter().position(|other| 1 << other == reflect(1 << square, mirror));
        let place_value = 3usize.pow(digit.expect("the mirror keeps the shape") as u32);
        (0..3).flat_map(|disc| contents.iter().map(move |content| content + disc * place_value)).collect()
    })
}
