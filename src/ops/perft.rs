//! Counting the leaves of a game's tree, which checks a move generator against published counts.

use std::time::Instant;

use serde::Serialize;

use crate::compute::InstructionSet;
use crate::game::Game;
use crate::games::any::Kind;
use crate::games::reversi::{self, Reversi};
use crate::wire::Problem;
use crate::wire::json::Number;

#[derive(Serialize)]
pub(crate) struct PerftReply {
    pub leaves: u64,
    pub ms: Number,
}

/// The leaves at `depth` plies from the usual start. Only Reversi has a generator for each instruction set.
pub(crate) fn perft(kind: Kind, depth: u32, simd: Option<InstructionSet>) -> Result<PerftReply, Problem> {
    let name = kind.facts().name;
    let began = Instant::now();

    let leaves = match simd {
        Some(set) if name == Reversi::NAME => reversi::perft::perft(set, depth),
        Some(_) => return Err(Problem::bad_request("--simd is for reversi")),
        None => {
            kind.perft(depth).ok_or_else(|| Problem::bad_request(format!("{name} has no perft count")))?
        }
    };
    Ok(PerftReply { leaves, ms: Number::millis(began.elapsed()) })
}
