//! Stable discs, which bound the final score.

use std::sync::LazyLock;

use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::bits::geometry::{COLUMN_A, INNER_COLUMNS, RAYS};
use outflank_rules::reversi::square::Squares;

/// How far stability spreads from the edges and the full lines. A fixed number of rounds finds nearly all
/// of it, and spares a branch that cannot be predicted.
const ROUNDS: usize = 3;

/// Some of the discs of the side to move that can never be flipped.
#[inline(always)]
pub(crate) fn stable_discs(discs: Discs) -> u64 {
    const BORDER: u64 = 0xff81_8181_8181_81ff;

    // For each axis, the squares whose line has an empty square.
    let mut open = [0; 4];
    for square in Squares(discs.empty()) {
        let rays = &RAYS[square.index()];
        for (axis, open) in open.iter_mut().enumerate() {
            *open |= rays.up[axis] | rays.down[axis];
        }
    }

    // A disc is safe on an axis that is full, or where it leans on the border or a stable friend.
    let across = !open[0] | !INNER_COLUMNS;
    let vertical = !open[1] | 0xff00_0000_0000_00ff;
    let falling = !open[2] | BORDER;
    let rising = !open[3] | BORDER;
    let mut stable = stable_on_edges(discs) | discs.own & across & vertical & falling & rising;
    for _ in 0..ROUNDS {
        let beside = |step: u32| stable << step | stable >> step;
        stable |= discs.own
            & (across | beside(1))
            & (vertical | beside(8))
            & (falling | beside(9))
            & (rising | beside(7));
    }
    stable
}

/// A disc on an edge can be flipped only along that edge, so a table knows all that are stable.
#[inline(always)]
fn stable_on_edges(discs: Discs) -> u64 {
    let table = &**STABLE_ON_EDGE;
    let stable = |line: &dyn Fn(u64) -> u8| {
        u64::from(table[usize::from(line(discs.own))][usize::from(line(discs.other))])
    };
    let row = |shift: u32| stable(&|set| (set >> shift) as u8) << shift;
    // One product gathers a column into a byte, and another spreads its six inner squares out again.
    let column = |shift: u32| {
        let inner =
            stable(&|set| ((set >> shift & COLUMN_A).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8) & 0x7e;
        (inner.wrapping_mul(0x0002_0408_1020_4081) & COLUMN_A) << shift
    };
    row(0) | row(56) | column(0) | column(7)
}

/// By one side's discs on an edge, and then the other's: those of the first that stay, whoever fills the edge.
static STABLE_ON_EDGE: LazyLock<Box<[[u8; 256]; 256]>> = LazyLock::new(|| {
    let mut table = Box::new([[0; 256]; 256]);
    // Fuller edges come first, since each depends on those that follow from it.
    for filled in (0..=u8::MAX).rev() {
        for own in (0..=filled).filter(|own| own & !filled == 0) {
            let other = filled ^ own;
            let mut stable = own;
            for square in (0..8).map(|index| 1 << index).filter(|square| square & filled == 0) {
                let [gained, lost] = [flips_on_edge(own, other, square), flips_on_edge(other, own, square)];
                stable &= table[usize::from(own | square | gained)][usize::from(other ^ gained)];
                stable &= table[usize::from(own ^ lost)][usize::from(other | square | lost)];
            }
            table[usize::from(own)][usize::from(other)] = stable;
        }
    }
    table
});

fn flips_on_edge(mover: u8, other: u8, square: u8) -> u8 {
    let flips_towards = |step: fn(u8) -> u8| {
        let (mut run, mut next) = (0, step(square));
        while next & other != 0 {
            (run, next) = (run | next, step(next));
        }
        if next & mover == 0 { 0 } else { run }
    };
    flips_towards(|bit| bit << 1) | flips_towards(|bit| bit >> 1)
}
