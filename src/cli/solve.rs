//! `outflank solve` finds the exact result of each Reversi position of a file.

use std::path::PathBuf;

use outflank_compute::InstructionSet;
use outflank_rules::game::Settings;

use super::command::{CommandResult, Outcome, print_line, print_reply};
use super::flags::{EncodingFlag, parse_instruction_set};
use super::wording::worded;
use crate::ops;
use crate::ops::solve::{REVERSI, Solved};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// OBF, with 64 squares and then X or O on each line, or any Reversi games that `replay` reads; `-` reads
    /// standard input
    file: PathBuf,
    /// The threads that the solver uses
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=512))]
    threads: u16,
    /// The transposition table's size [default: by the deepest position, at most 512]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    table_mb: Option<u16>,
    /// The instruction set: avx512, avx2, neon-dot, neon or portable [default: the fastest]
    #[arg(long, value_parser = parse_instruction_set)]
    simd: Option<InstructionSet>,
    /// Print a JSON line for each position
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    encoding: EncodingFlag,
}

pub(super) fn run(arguments: &Arguments) -> CommandResult {
    let file = arguments.encoding.open(&arguments.file, Some(REVERSI), Settings::default())?;
    let table_megabytes = arguments.table_mb.map(usize::from);
    let results = ops::solve::solve(&file, arguments.threads.into(), table_megabytes, arguments.simd)?;
    if results.len() == 0 {
        return Err(format!("{} holds no position", arguments.file.display()).into());
    }

    let mut nodes = 0;
    let mut seconds = 0.0;
    let mut is_all_read = true;
    for result in results {
        match result {
            Ok(solved) => {
                print_reply(&solved, arguments.json, describe)?;
                nodes += solved.nodes;
                seconds += solved.ms.0 / 1000.0;
            }
            Err(problem) => {
                print_reply(&problem, arguments.json, |problem| worded(&problem.detail))?;
                is_all_read = false;
            }
        }
    }

    if !arguments.json {
        // A position's time is rounded to 10 µs, so a total of zero is less than that.
        let rate = nodes as f64 / f64::max(seconds, 1e-5) / 1e6;
        print_line(format_args!("{nodes} nodes in {seconds:.2} s, {rate:.1} million a second"))?;
    }
    Ok(Outcome::success_if(is_all_read))
}

fn describe(solved: &Solved) -> String {
    let Solved { line, empties, score, nodes, ms, .. } = solved;
    let best = solved.best.as_deref().unwrap_or("none");
    format!("line {line:<4} {empties:>2} empty  {best:<4} {score:>+3}  {nodes:>13} nodes  {:>10.1} ms", ms.0)
}
