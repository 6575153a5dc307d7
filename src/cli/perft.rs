//! `outflank perft`.

use outflank_engines::erased::GameType;

use super::flags::{parse_game, parse_instruction_set};
use super::{CommandResult, Finding, print_json, print_line};
use crate::ops;
use crate::ops::solve::InstructionSet;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[arg(value_parser = parse_game)]
    game: GameType,
    /// Plies from the usual start
    #[arg(value_parser = clap::value_parser!(u32).range(..=64))]
    depth: u32,
    /// Reversi's instruction set: avx512, avx2 or portable [default: the fastest]
    #[arg(long, value_parser = parse_instruction_set)]
    simd: Option<InstructionSet>,
    /// Print the count and the time as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> CommandResult {
    let counted = ops::perft::perft(arguments.game, arguments.depth, arguments.simd)?;
    if arguments.json {
        print_json(&counted)?;
    } else {
        print_line(counted.leaves)?;
    }
    Ok(Finding::AllWell)
}
