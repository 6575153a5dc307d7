//! 3x3 patterns: the eight points around a point, and what they say about playing there.

use std::sync::LazyLock;

use outflank_rules::game::Side;

pub(super) const VACANT: u8 = 0;
pub(super) const BORDER: u8 = 3;

/// The content of a cell with a stone of this side.
pub(super) const fn stone(side: Side) -> u8 {
    side as u8 + 1
}

/// The contents of north, east, south, west, north-east, south-east, south-west and north-west,
/// two bits each from the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pattern(u16);

/// The low bit of each neighbour, and of each diagonal.
const NEIGHBOURS: u16 = 0x0055;
const DIAGONALS: u16 = 0x5500;

impl Pattern {
    pub(super) const ALL_BORDER: Pattern = Pattern(u16::MAX);

    pub(super) fn toggle(&mut self, direction: usize, change: u8) {
        self.0 ^= u16::from(change) << (2 * direction);
    }

    /// The low bit of each place that has this content.
    fn places_with(self, content: u8) -> u16 {
        let difference = self.0 ^ (0x5555 * u16::from(content));
        !(difference | difference >> 1) & 0x5555
    }

    pub(super) fn vacant_neighbours(self) -> u16 {
        // This sums the four two-bit fields without a population count, which is slow on
        // the baseline instruction set.
        let vacant = self.places_with(VACANT) & NEIGHBOURS;
        let pairs = (vacant + (vacant >> 2)) & 0x33;
        (pairs + (pairs >> 4)) & 7
    }

    pub(super) fn touches(self, side: Side) -> bool {
        self.places_with(stone(side)) & NEIGHBOURS != 0
    }

    pub(super) fn is_on_edge(self) -> bool {
        self.places_with(BORDER) != 0
    }

    /// The neighbours, numbered from north, that hold a stone of this side.
    pub(super) fn directions_to(self, side: Side) -> impl Iterator<Item = usize> {
        let mut places = self.places_with(stone(side)) & NEIGHBOURS;
        std::iter::from_fn(move || {
            let direction = (places != 0).then(|| places.trailing_zeros() as usize / 2 % 4)?;
            places &= places - 1;
            Some(direction)
        })
    }

    /// Whether every neighbour on the board is a stone of this side.
    pub(super) fn is_enclosed_by(self, side: Side) -> bool {
        (self.places_with(stone(side)) | self.places_with(BORDER)) & NEIGHBOURS == NEIGHBOURS
    }

    /// Enclosed, and not made false by the diagonals.
    pub(super) fn is_eye_of(self, side: Side) -> bool {
        let enemies = self.places_with(stone(!side)) & DIAGONALS;
        self.is_enclosed_by(side) && (enemies == 0 || enemies.is_power_of_two() && !self.is_on_edge())
    }

    /// The pattern as `side` sees it: its own stones are black.
    fn seen_by(self, side: Side) -> Pattern {
        match side {
            Side::Black => self,
            Side::White => Pattern((self.0 & 0x5555) << 1 | self.0 >> 1 & 0x5555),
        }
    }

    fn content(self, direction: usize) -> u8 {
        (self.0 >> (2 * direction) & 3) as u8
    }

    /// The four rotations of the pattern and of its mirror image.
    fn symmetries(self) -> impl Iterator<Item = Pattern> {
        let mut mirrored = Pattern(0);
        for (direction, source) in [0, 3, 2, 1, 7, 6, 5, 4].into_iter().enumerate() {
            mirrored.toggle(direction, self.content(source));
        }
        [self, mirrored].into_iter().flat_map(|pattern| {
            let turned = move |turns: u32| pattern.0.to_le_bytes().map(|ring| ring.rotate_left(2 * turns));
            (0..4).map(move |turns| Pattern(u16::from_le_bytes(turned(turns))))
        })
    }
}

/// Every pattern that fits a diagram of three rows, in that orientation. `X` is the mover's stone and
/// `O` the opponent's; `x` and `o` are points without such a stone, `?` is any point, `#` the
/// border, and `*` the move.
fn fitting(diagram: &str) -> Vec<Pattern> {
    const OWN: u8 = stone(Side::Black);
    const ENEMY: u8 = stone(Side::White);
    let mut patterns = vec![Pattern(0)];
    // Where each direction stands in the diagram's text.
    for (direction, index) in [1, 6, 9, 4, 2, 10, 8, 0].into_iter().enumerate() {
        let contents: &[u8] = match diagram.as_bytes()[index] {
            b'X' => &[OWN],
            b'O' => &[ENEMY],
            b'x' => &[VACANT, ENEMY],
            b'o' => &[VACANT, OWN],
            b'?' => &[VACANT, OWN, ENEMY],
            b'#' => &[BORDER],
            _ => &[VACANT],
        };
        let with = |mut pattern: Pattern, content| {
            pattern.toggle(direction, content);
            pattern
        };
        patterns =
            patterns.iter().flat_map(|&pattern| contents.iter().map(move |&c| with(pattern, c))).collect();
    }
    patterns
}

/// Hanes, cuts and edge blocks that are urgent for both sides, after those of the program MoGo.
const URGENT_FOR_BOTH: [&str; 8] = [
    "XOX .*. ???",
    "XO. .*. ?.?",
    "XO? X*. ?.?",
    "XO? O*o ?o?",
    "XO? O*X ???",
    "?X? O*O ooo",
    "X.? O*? ###",
    "?X? x*O ###",
];
const URGENT_FOR_MOVER: [&str; 4] = ["XOO .*. ?.?", "?XO ?*? ###", "?OX ?*o ###", "?OX X*O ###"];

/// A table in which each pattern has a bit for each side for which it is urgent.
pub(super) struct PatternTable(Box<[u8; 1 << 16]>);

pub(super) static PATTERNS: LazyLock<PatternTable> = LazyLock::new(PatternTable::new);

impl PatternTable {
    fn new() -> PatternTable {
        let mut urgent = Box::new([0; 1 << 16]);
        for (diagrams, for_both) in [(&URGENT_FOR_BOTH[..], true), (&URGENT_FOR_MOVER[..], false)] {
            for pattern in diagrams.iter().flat_map(|diagram| fitting(diagram)).flat_map(Pattern::symmetries)
            {
                for side in Side::BOTH {
                    let sides = if for_both { stone(side) | stone(!side) } else { stone(side) };
                    urgent[usize::from(pattern.seen_by(side).0)] |= sides;
                }
            }
        }
        PatternTable(urgent)
    }

    pub(super) fn is_urgent(&self, pattern: Pattern, mover: Side) -> bool {
        self.0[usize::from(pattern.0)] & stone(mover) != 0
    }
}
