//! The network's input: 32 binary feature planes, from the view of the side to move.

use outflank_rules::go::bits::Bits;
use outflank_rules::go::point::Size;

use super::goban::{Goban, PASS};

/// The features of one point, a bit for each plane.
pub type Planes = u32;

// The planes' numbers. A name that ends in `S` is the first of a run.
/// Set everywhere, so that the padding around the board can be told from an empty point.
const ON_BOARD: u32 = 0;
/// A stone of the mover, and then that its chain has 1, 2 or 3 liberties.
const OWN_STONES: u32 = 1;
const OTHER_STONES: u32 = 5;
const FOUR_LIBERTIES: u32 = 9;
const KO: u32 = 10;
/// The last four moves, the latest first.
const RECENT_MOVES: u32 = 11;
/// That the mover's stone here would have 0, 1, 2 or 3 liberties.
const OWN_MOVES: u32 = 15;
/// That the other side's stone here would have at most 1, or 2, or 3.
const OTHER_MOVES: u32 = 19;
/// A chain with two liberties that a ladder catches, if its enemy moves first.
const LADDER_PREY: u32 = 22;
const STARTS_LADDER: u32 = 23;
const RUNS_INTO_LADDER: u32 = 24;
/// The first to the fourth line.
const LINES: u32 = 25;
const NINE_BY_NINE: u32 = 29;
const THIRTEEN_BY_THIRTEEN: u32 = 30;
const LONG_CHAIN: u32 = 31;

/// The planes that forbid a move: either side's stone, a ko, and a suicide.
pub const ILLEGAL: Planes = 1 << OWN_STONES | 1 << OTHER_STONES | 1 << KO | 1 << OWN_MOVES;
/// The planes that a board without its moves lacks.
pub const HISTORY: Planes = 0b1111 << RECENT_MOVES;

/// The stones of a long chain.
const LONG: u16 = 5;

/// The planes of every point, row by row from the top left.
pub(super) fn describe<const W: usize>(goban: &Goban<W>) -> Vec<Planes> {
    let size = Goban::<W>::SIZE;
    let ladders = Ladders::read(goban);
    let everywhere = match size {
        Size::Nine => 1 << ON_BOARD | 1 << NINE_BY_NINE,
        Size::Thirteen => 1 << ON_BOARD | 1 << THIRTEEN_BY_THIRTEEN,
        Size::Nineteen => 1 << ON_BOARD,
    };

    let mut points = Vec::with_capacity(size.area());
    for cell in size.cells().iter() {
        let contents =
            if goban.is_vacant(cell) { vacancy(goban, &ladders, cell) } else { stone(goban, &ladders, cell) };
        points.push(everywhere | line(size, cell) | contents);
    }

    for (age, &cell) in (0..).zip(&goban.recent).filter(|&(_, &cell)| cell != PASS) {
        points[size.index(cell)] |= 1 << (RECENT_MOVES + age);
    }
    points
}

fn plane_if(condition: bool, plane: u32) -> Planes {
    Planes::from(condition) << plane
}

fn line(size: Size, cell: usize) -> Planes {
    let (column, row) = size.coordinates(cell);
    let last = size.lines() - 1;
    let from_edge = column.min(row).min(last - column).min(last - row) as u32;
    if from_edge < 4 { 1 << (LINES + from_edge) } else { 0 }
}

fn stone<const W: usize>(goban: &Goban<W>, ladders: &Ladders<W>, cell: usize) -> Planes {
    let first = if goban.holds(goban.turn, cell) { OWN_STONES } else { OTHER_STONES };
    let liberties = match goban.liberty_count(cell) {
        few @ 1..=3 => 1 << (first + u32::from(few)),
        more => plane_if(more == 4, FOUR_LIBERTIES),
    };
    1 << first
        | liberties
        | plane_if(ladders.prey.contains(goban.head(cell)), LADDER_PREY)
        | plane_if(goban.stone_count(cell) >= LONG, LONG_CHAIN)
}

fn vacancy<const W: usize>(goban: &Goban<W>, ladders: &Ladders<W>, cell: usize) -> Planes {
    if goban.pattern(cell).vacant_neighbours() == 4 {
        return 0;
    }
    if goban.is_ko(cell) {
        return 1 << KO;
    }

    let own = goban.liberties_after(goban.turn, cell).len();
    let other = goban.liberties_after(!goban.turn, cell).len();
    let runs_into_ladder = own == 2 && !goban.pattern(cell).is_on_edge() && goban.runs_into_ladder(cell);
    plane_if(own <= 3, OWN_MOVES + own.min(3))
        | plane_if(other <= 3, OTHER_MOVES + other.clamp(1, 3) - 1)
        | plane_if(ladders.starts.contains(cell), STARTS_LADDER)
        | plane_if(runs_into_ladder, RUNS_INTO_LADDER)
}

/// The ladders that work.
struct Ladders<const W: usize> {
    /// The heads of the chains that can be caught, of both sides.
    prey: Bits<W>,
    /// The mover's ataris that catch one.
    starts: Bits<W>,
}

impl<const W: usize> Ladders<W> {
    fn read(goban: &Goban<W>) -> Ladders<W> {
        let mut after_pass = goban.clone();
        after_pass.play_unchecked(PASS);

        let mut ladders = Ladders { prey: Bits::NONE, starts: Bits::NONE };
        let is_head_of_prey = |&cell: &usize| goban.head(cell) == cell && goban.liberty_count(cell) == 2;
        for head in Goban::<W>::SIZE.cells().iter().filter(is_head_of_prey) {
            let is_own = goban.holds(goban.turn, head);
            let hunter = if is_own { &after_pass } else { goban };
            for atari in goban.liberties(head).iter().filter(|&atari| hunter.ladder_catches(head, atari)) {
                ladders.prey.insert(head);
                if !is_own {
                    ladders.starts.insert(atari);
                }
            }
        }
        ladders
    }
}
