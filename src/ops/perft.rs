//! Counting the leaves of a game's tree, which checks a move generator against published counts.

use std::time::Instant;

use outflank_arena::wire::Problem;
use outflank_arena::wire::json::Number;
use outflank_compute::InstructionSet;
use outflank_engines::erased::GameType;
use outflank_engines::reversi;
use outflank_rules::game::Game;
use outflank_rules::reversi::Reversi;
use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct PerftReply {
    pub leaves: u64,
    pub ms: Number,
}

/// Counts the leaves at `depth` plies from the usual start. Only Reversi takes `simd`, since only it has a
/// move generator for each instruction set.
pub(crate) fn perft(
    game_type: GameType,
    depth: u32,
    simd: Option<InstructionSet>,
) -> Result<PerftReply, Problem> {
    let name = game_type.name;
    let began = Instant::now();

    let leaves = match simd {
        Some(set) if name == Reversi::NAME => reversi::perft::perft(set, depth),
        Some(_) => return Err(Problem::bad_request("Only reversi has a choice of instruction set.")),
        None => {
            game_type.perft.ok_or_else(|| Problem::bad_request(format!("{name} has no perft count")))?(depth)
        }
    };
    Ok(PerftReply { leaves, ms: Number::millis(began.elapsed()) })
}
