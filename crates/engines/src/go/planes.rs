//! The network's input: 48 binary feature planes, from the view of the side to move.

use outflank_rules::game::{BySide, Side};
use outflank_rules::go::board::Board;
use outflank_rules::go::cells::Cells;
use outflank_rules::go::point::Size;

use super::goban::{Goban, PASS};
use super::groups::{Group, groups};

/// The features of one point, a bit for each plane.
pub type Planes = u64;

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
/// That a stone's group has room of at most 4 points, and of 2 to 11. Together they tell four amounts apart.
const ROOMS: u32 = 29;
/// That a stone's chain has at least 5 stones, at least 12, and no other.
const LONG_CHAIN: u32 = 31;
const VERY_LONG_CHAIN: u32 = 32;
const LONE_STONE: u32 = 33;
/// That a stone's chain has 5 liberties, and that it has 6 or 7.
const MORE_LIBERTIES: u32 = 34;
/// That the mover's stone here would have 4 liberties, and 5 or 6; and the same for the other side's.
const OWN_ROOMY_MOVES: u32 = 36;
const OTHER_ROOMY_MOVES: u32 = 38;
/// That the mover's stone here would capture, and that it would capture at least three stones.
const CAPTURES: u32 = 40;
/// That a point is an eye of the mover, and of the other side.
const EYES: u32 = 42;
/// That a point is in a small empty region which the mover encloses, and in one which the other side does.
const EYE_SPACES: u32 = 44;
/// That a stone's chain touches one of its side's eyes or eye spaces, and that it touches two.
const CHAIN_EYES: u32 = 46;

/// The planes of a stone of the mover, and of the other side.
pub(super) const STONES: Planes = 1 << OWN_STONES | 1 << OTHER_STONES;
/// The planes that forbid a move: either side's stone, a ko, and a suicide.
pub const ILLEGAL: Planes = STONES | 1 << KO | 1 << OWN_MOVES;
/// The planes that a board without its moves lacks.
pub const HISTORY: Planes = 0b1111 << RECENT_MOVES;

/// The most points in an eye space.
const MAX_EYE_SPACE: u32 = 8;

/// The planes of every point, row by row from the top left.
pub(super) fn describe(goban: &Goban) -> Vec<Planes> {
    let size = goban.size;
    let ladders = Ladders::read(goban);
    let board = goban.board();
    let eyes = Eyes::find(goban, &board);

    let mut points = Vec::with_capacity(size.area());
    for row in 0..size.lines() {
        for column in 0..size.lines() {
            let cell = size.cell_at(column, row);
            let contents = if goban.is_vacant(cell) {
                vacancy(goban, &ladders, cell)
            } else {
                stone(goban, &ladders, cell)
            };
            points.push(1 << ON_BOARD | line(size, column, row) | contents | eyes.planes(goban, cell));
        }
    }

    for Group { stones, room } in Side::BOTH.into_iter().flat_map(|side| groups(&board, side)) {
        let planes = plane_if(room <= 4, ROOMS) | plane_if((2..=11).contains(&room), ROOMS + 1);
        stones.iter().for_each(|cell| points[size.index(cell)] |= planes);
    }
    for (age, &cell) in (0..).zip(&goban.recent).filter(|&(_, &cell)| cell != PASS) {
        points[size.index(cell)] |= 1 << (RECENT_MOVES + age);
    }
    points
}

fn plane_if(condition: bool, plane: u32) -> Planes {
    Planes::from(condition) << plane
}

fn line(size: Size, column: usize, row: usize) -> Planes {
    let last = size.lines() - 1;
    let from_edge = column.min(row).min(last - column).min(last - row) as u32;
    if from_edge < 4 { 1 << (LINES + from_edge) } else { 0 }
}

fn stone(goban: &Goban, ladders: &Ladders, cell: usize) -> Planes {
    let first = if goban.holds(goban.turn, cell) { OWN_STONES } else { OTHER_STONES };
    let liberties = match goban.liberty_count(cell) {
        few @ 1..=3 => 1 << (first + u32::from(few)),
        4 => 1 << FOUR_LIBERTIES,
        5 => 1 << MORE_LIBERTIES,
        more => plane_if(more <= 7, MORE_LIBERTIES + 1),
    };
    let stones = goban.stone_count(cell);
    1 << first
        | liberties
        | plane_if(ladders.prey.contains(goban.head(cell)), LADDER_PREY)
        | plane_if(stones == 1, LONE_STONE)
        | plane_if(stones >= 5, LONG_CHAIN)
        | plane_if(stones >= 12, VERY_LONG_CHAIN)
}

fn vacancy(goban: &Goban, ladders: &Ladders, cell: usize) -> Planes {
    // Most of an open board is far from any stone, and has nothing to say.
    if goban.pattern(cell).vacant_neighbours() == 4 {
        return 0;
    }
    if goban.is_ko(cell) {
        return 1 << KO;
    }

    let own = goban.liberties_after(goban.turn, cell).len();
    let other = goban.liberties_after(!goban.turn, cell).len();
    let roomy =
        |liberties, first| plane_if(liberties == 4, first) | plane_if(matches!(liberties, 5 | 6), first + 1);
    let captured = goban.touching(!goban.turn, cell).filter(|&enemy| goban.liberty_count(enemy) == 1);
    let largest_capture = captured.map(|enemy| goban.stone_count(enemy)).max().unwrap_or(0);
    let runs_into_ladder = own == 2 && !goban.pattern(cell).is_on_edge() && goban.runs_into_ladder(cell);
    plane_if(own <= 3, OWN_MOVES + own.min(3))
        | plane_if(other <= 3, OTHER_MOVES + other.clamp(1, 3) - 1)
        | roomy(own, OWN_ROOMY_MOVES)
        | roomy(other, OTHER_ROOMY_MOVES)
        | plane_if(largest_capture >= 1, CAPTURES)
        | plane_if(largest_capture >= 3, CAPTURES + 1)
        | plane_if(goban.pattern(cell).is_eye_of(goban.turn), EYES)
        | plane_if(goban.pattern(cell).is_eye_of(!goban.turn), EYES + 1)
        | plane_if(ladders.starts.contains(cell), STARTS_LADDER)
        | plane_if(runs_into_ladder, RUNS_INTO_LADDER)
}

/// The small regions that one side encloses. A false eye of one point is not among them.
struct Eyes {
    spaces: BySide<Cells>,
    /// The heads of the chains that touch at least one of them, and at least two.
    chains: [Cells; 2],
}

impl Eyes {
    fn find(goban: &Goban, board: &Board) -> Eyes {
        let mut eyes = Eyes { spaces: BySide::default(), chains: [Cells::NONE; 2] };
        for region in board.components(board.vacant()).filter(|region| region.len() <= MAX_EYE_SPACE) {
            let Some(side) = board.encloser(region) else { continue };
            if region.has_several() || region.iter().all(|cell| goban.pattern(cell).is_eye_of(side)) {
                let heads: Cells = board.border(region).iter().map(|stone| goban.head(stone)).collect();
                eyes.spaces[side] |= region;
                eyes.chains = [eyes.chains[0] | heads, eyes.chains[1] | eyes.chains[0] & heads];
            }
        }
        eyes
    }

    fn planes(&self, goban: &Goban, cell: usize) -> Planes {
        plane_if(self.spaces[goban.turn].contains(cell), EYE_SPACES)
            | plane_if(self.spaces[!goban.turn].contains(cell), EYE_SPACES + 1)
            | plane_if(self.chains[0].contains(goban.head(cell)), CHAIN_EYES)
            | plane_if(self.chains[1].contains(goban.head(cell)), CHAIN_EYES + 1)
    }
}

/// The ladders that work.
struct Ladders {
    /// The heads of the chains that can be caught, of both sides.
    prey: Cells,
    /// The mover's ataris that catch one.
    starts: Cells,
}

impl Ladders {
    fn read(goban: &Goban) -> Ladders {
        let mut after_pass = goban.clone();
        after_pass.play_unchecked(PASS);

        let mut ladders = Ladders { prey: Cells::NONE, starts: Cells::NONE };
        let is_head_of_prey = |&cell: &usize| goban.head(cell) == cell && goban.liberty_count(cell) == 2;
        for head in goban.size.cells().iter().filter(is_head_of_prey) {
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
