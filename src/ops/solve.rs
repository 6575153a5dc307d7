//! Solving the Reversi positions of a file.

use std::time::Instant;

use outflank_arena::files::read_game::ReadGame;
use outflank_arena::files::records::RecordFile;
use outflank_arena::wire::Problem;
use outflank_arena::wire::json::Number;
use outflank_compute::InstructionSet;
use outflank_engines::erased::{GameType, Playable};
use outflank_engines::reversi::problem;
use outflank_engines::reversi::solver::{Solution, Solver};
use outflank_rules::game::Refusal;
use outflank_rules::reversi::Reversi;
use outflank_rules::reversi::bits::Discs;
use serde::Serialize;

pub(crate) const REVERSI: GameType = Reversi::TYPE;

/// One position's exact result.
#[derive(Serialize)]
pub(crate) struct Solved {
    pub empties: u32,
    /// The position's line in the file, from 1. In a binary file it is the game's number.
    pub line: usize,
    /// The best move, or `None` if the side to move has no move.
    #[serde(rename = "move")]
    pub best: Option<String>,
    pub ms: Number,
    pub nodes: u64,
    /// The mover's final lead in discs.
    pub score: i32,
}

/// Returns an iterator that solves each position when it is asked for. A bad line does not hide those after
/// it.
///
/// By default the table's size follows from the deepest position, and the instruction set is the fastest one.
pub(crate) fn solve(
    file: &RecordFile,
    threads: usize,
    table_megabytes: Option<usize>,
    simd: Option<InstructionSet>,
) -> Result<impl ExactSizeIterator<Item = Result<Solved, Problem>> + use<>, Problem> {
    if let Some(other) = file.apparent_game_type() {
        check_is_reversi(other)?;
    }
    let positions: Vec<_> = (1..)
        .zip(file.games())
        .map(|(number, game)| (game.line.unwrap_or(number), last_position(game)))
        .collect();

    let valid = positions.iter().filter_map(|(_, position)| position.as_ref().ok());
    let max_empties = valid.map(|discs| discs.empty_count()).max().unwrap_or(0);
    let megabytes = table_megabytes.unwrap_or_else(|| default_table_megabytes(max_empties));
    let mut solver = Solver::new(simd.unwrap_or_else(InstructionSet::best), threads, megabytes);

    Ok(positions.into_iter().map(move |(line, position)| Ok(solve_one(&mut solver, line, position?))))
}

fn check_is_reversi(game_type: GameType) -> Result<(), Refusal> {
    let name = game_type.name;
    if name != REVERSI.name {
        return Err(Refusal::bad_request(format!("This is {name}, and only Reversi can be solved.")));
    }
    Ok(())
}

fn last_position(game: ReadGame) -> Result<Discs, Refusal> {
    let record = game.record?;
    check_is_reversi(game.game_type)?;
    problem::discs(&record.board(), record.turn(), record.events())
}

/// The table has 4 MB for up to 21 empty squares, and twice as much for each further one, up to 512 MB.
fn default_table_megabytes(empties: u32) -> usize {
    1 << empties.saturating_sub(19).clamp(2, 9)
}

fn solve_one(solver: &mut Solver, line: usize, discs: Discs) -> Solved {
    let began = Instant::now();
    let Solution { best, score, nodes } = solver.solve(discs);
    let ms = Number::millis(began.elapsed());
    let best = best.map(|square| square.to_string());
    Solved { empties: discs.empty_count(), line, best, ms, nodes, score }
}
