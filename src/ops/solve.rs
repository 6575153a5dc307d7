//! Solving the Reversi positions of an OBF file.

use std::time::Instant;

use serde::Serialize;

pub(crate) use crate::compute::InstructionSet;
use crate::games::reversi::bits::Discs;
use crate::games::reversi::engine::solver::{Solution, Solver};
use crate::games::reversi::obf;
use crate::wire::Problem;
use crate::wire::json::Number;

pub(crate) struct SolveOptions {
    pub threads: usize,
    /// By default it follows from the deepest position.
    pub table_megabytes: Option<usize>,
    /// By default the fastest.
    pub simd: Option<InstructionSet>,
}

/// One position's exact result.
#[derive(Serialize)]
pub(crate) struct Solved {
    pub empties: u32,
    /// Where the file has it, from 1.
    pub line: usize,
    /// `None` where the side to move has no move.
    #[serde(rename = "move")]
    pub best: Option<String>,
    pub ms: Number,
    pub nodes: u64,
    /// The mover's final lead in discs.
    pub score: i32,
}

/// Solves each position when it is asked for. A bad line does not hide those after it.
pub(crate) fn solve(
    text: &str,
    options: &SolveOptions,
) -> impl ExactSizeIterator<Item = Result<Solved, Problem>> + use<> {
    let positions: Vec<_> = obf::positions(text).collect();

    let valid = positions.iter().filter_map(|(_, position)| position.as_ref().ok());
    let most_empties = valid.map(|discs| discs.empty_count()).max().unwrap_or(0);
    let megabytes = options.table_megabytes.unwrap_or_else(|| table_megabytes(most_empties));
    let mut solver =
        Solver::new(options.simd.unwrap_or_else(InstructionSet::best), options.threads, megabytes);

    positions.into_iter().map(move |(line, position)| Ok(solve_one(&mut solver, line, position?)))
}

/// 4 MB up to 21 empty squares, and twice as much for each further one, up to 512 MB.
fn table_megabytes(empties: u32) -> usize {
    1 << empties.saturating_sub(19).clamp(2, 9)
}

fn solve_one(solver: &mut Solver, line: usize, discs: Discs) -> Solved {
    let began = Instant::now();
    let Solution { best, score, nodes } = solver.solve(discs);
    let ms = Number::millis(began.elapsed());

    Solved {
        empties: discs.empty_count(),
        line,
        best: best.map(|square| square.to_string()),
        ms,
        nodes,
        score,
    }
}
