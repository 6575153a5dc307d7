//! `outflank perft`.

use std::time::Instant;

use super::{Verdict, game_named, instruction_set_named, say, say_json};
use crate::game::Game;
use crate::games::any::Kind;
use crate::games::reversi::bits::InstructionSet;
use crate::games::reversi::{Reversi, perft};
use crate::wire::json::Number;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[arg(value_parser = game_named)]
    game: Kind,
    /// Plies from the usual start
    #[arg(value_parser = clap::value_parser!(u32).range(..=64))]
    depth: u32,
    /// Reversi's instruction set: avx512, avx2 or portable [default: the fastest]
    #[arg(long, value_parser = instruction_set_named)]
    simd: Option<InstructionSet>,
    /// Print the count and the time as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(&Arguments { game, depth, simd, json }: &Arguments) -> Verdict {
    let (began, name) = (Instant::now(), game.facts().name);
    let leaves = match simd {
        Some(set) if name == Reversi::NAME => perft::perft(set, depth),
        Some(_) => return Err("--simd is for reversi".into()),
        None => game.perft(depth).ok_or_else(|| format!("{name} has no perft count"))?,
    };
    if json {
        say_json(&serde_json::json!({"leaves": leaves, "ms": Number::millis(began.elapsed())}))?;
    } else {
        say(leaves)?;
    }
    Ok(true)
}
