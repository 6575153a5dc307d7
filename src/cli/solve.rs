//! `outflank solve`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{Verdict, files, instruction_set_named, say, say_json};
use crate::games::reversi::bits::InstructionSet;
use crate::games::reversi::engine::solver::{Solution, Solver};
use crate::games::reversi::obf;
use crate::wire::Problem;
use crate::wire::json::Number;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A position on each line: 64 squares, then X or O to move; `-` reads standard input
    file: PathBuf,
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=512))]
    threads: u16,
    /// The transposition table's size [default: by the deepest position, at most 512]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    table_mb: Option<u16>,
    /// The instruction set: avx512, avx2 or portable [default: the fastest]
    #[arg(long, value_parser = instruction_set_named)]
    simd: Option<InstructionSet>,
    /// Print a JSON line for each position
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Verdict {
    let positions: Vec<_> = obf::positions(&files::read_text(&arguments.file)?).collect();
    if positions.is_empty() {
        return Err(format!("{} holds no position", arguments.file.display()).into());
    }
    let deepest =
        positions.iter().filter_map(|(_, position)| Some(position.as_ref().ok()?.empty_count())).max();
    let megabytes =
        arguments.table_mb.map_or(1 << deepest.unwrap_or(0).saturating_sub(19).clamp(2, 9), usize::from);
    let mut solver =
        Solver::new(arguments.simd.unwrap_or_else(InstructionSet::best), arguments.threads.into(), megabytes);
    let (mut all_nodes, mut all_time, mut is_sound) = (0, Duration::ZERO, true);
    for (line, position) in positions {
        let discs = match position {
            Ok(discs) => discs,
            Err(refusal) => {
                is_sound = false;
                if arguments.json {
                    say_json(&Problem::from(refusal))?
                } else {
                    say(refusal)?
                }
                continue;
            }
        };
        let began = Instant::now();
        let (Solution { best, score, nodes }, taken) = (solver.solve(discs), began.elapsed());
        (all_nodes, all_time) = (all_nodes + nodes, all_time + taken);
        let (best, empties, ms) =
            (best.map(|best| best.to_string()), discs.empty_count(), Number::millis(taken));
        if arguments.json {
            say_json(
                &serde_json::json!({"line": line, "empties": empties, "move": best, "score": score, "nodes": nodes, "ms": ms}),
            )?;
        } else {
            let best = best.as_deref().unwrap_or("none");
            say(format_args!(
                "line {line:<4} {empties:>2} empty  {best:<4} {score:>+3}  {nodes:>13} nodes  {:>10.1} ms",
                ms.0
            ))?;
        }
    }
    if !arguments.json {
        let seconds = all_time.as_secs_f64();
        say(format_args!(
            "{all_nodes} nodes in {seconds:.2} s, {:.1} million a second",
            all_nodes as f64 / seconds.max(1e-9) / 1e6
        ))?;
    }
    Ok(is_sound)
}
