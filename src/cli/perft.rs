//! `outflank perft` counts the leaves of a game's tree.

use outflank_compute::InstructionSet;
use outflank_engines::erased::GameType;

use super::command::{CommandResult, Outcome, print_reply};
use super::flags::{parse_game, parse_instruction_set};
use crate::ops;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game whose tree is counted
    #[arg(value_parser = parse_game)]
    game: GameType,
    /// Plies from the usual start
    #[arg(value_parser = clap::value_parser!(u32).range(..=64))]
    depth: u32,
    /// Reversi's instruction set: avx512, avx2, neon-dot, neon or portable [default: the fastest]
    #[arg(long, value_parser = parse_instruction_set)]
    simd: Option<InstructionSet>,
    /// Print the count and the time as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> CommandResult {
    let counted = ops::perft::perft(arguments.game, arguments.depth, arguments.simd)?;
    print_reply(&counted, arguments.json, |counted| counted.leaves.to_string())?;
    Ok(Outcome::Success)
}
