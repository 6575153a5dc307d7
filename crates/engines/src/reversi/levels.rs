//! The ladder of fixed strengths.

use outflank_rules::reversi::square::Square;

use super::iteration::Limits;
use super::score::DISC;
use crate::engine::Effort;

pub(super) struct Level {
    pub limits: Limits,
    /// How far, in [`DISC`]s, evaluation noise can lift a move above a better one.
    pub noise: i32,
    pub uses_book: bool,
}

/// Levels 1 to 10: depth, empty squares solved, and noise in discs.
const LADDER: [(u32, u32, i32); 10] = [
    (1, 2, 46),
    (1, 2, 29),
    (1, 4, 18),
    (1, 6, 10),
    (2, 8, 8),
    (3, 10, 4),
    (5, 12, 1),
    (8, 16, 0),
    (16, 20, 0),
    (60, 64, 0),
];

/// About a second's work.
const MAX_NODES: u64 = 10_000_000;

impl Level {
    pub(super) fn of(effort: Effort) -> Level {
        let full_strength =
            |nodes| Level { limits: Limits { nodes, ..Limits::NONE }, noise: 0, uses_book: true };
        match effort {
            Effort::Until(_) => full_strength(u64::MAX),
            Effort::Nodes(nodes) => full_strength(nodes),
            Effort::Level(level) => {
                let (depth, solves_from, noise) = LADDER[usize::from(level).clamp(1, LADDER.len()) - 1];
                let limits = Limits { depth, solves_from, nodes: MAX_NODES };
                Level { limits, noise: noise * DISC, uses_book: level >= 9 }
            }
        }
    }
}

/// Level 0, the Friday Fragment's bot, takes the first legal square of this list.
const BASELINE_ORDER: [u8; 64] = [
    27, 28, 35, 36, 0, 7, 56, 63, 2, 5, 16, 23, 40, 47, 58, 61, 3, 4, 24, 32, 31, 39, 59, 60, 18, 21, 42, 45,
    19, 20, 26, 29, 34, 37, 43, 44, 10, 11, 12, 13, 17, 22, 25, 30, 33, 38, 41, 46, 50, 51, 52, 53, 1, 6, 8,
    15, 48, 55, 57, 62, 9, 14, 49, 54,
];

pub(super) fn baseline_rank(square: Square) -> Option<usize> {
    BASELINE_ORDER.iter().position(|&index| usize::from(index) == square.index())
}
