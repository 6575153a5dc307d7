//! Positions from the engine's own games, on which the search is tuned.

use outflank_engines::engine::Goal;
use outflank_engines::reversi::iteration::{Iteration, Limits};
use outflank_engines::reversi::root::RootMove;
use outflank_engines::reversi::score::DISC;
use outflank_rules::game::rng::Rng;
use outflank_rules::reversi::bits::Discs;

use super::player::{Player, root_moves};

/// A position is close when a quick search finds it, and its second best move, within these margins.
const CLOSE_SCORE: i32 = 12 * DISC;
const CLOSE_SECOND: i32 = 3 * DISC;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[arg(long)]
    empties: u32,
    #[arg(long)]
    count: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Only level positions in which the best move is hard to tell.
    #[arg(long)]
    close: bool,
}

fn sample(player: &mut Player, options: &Options) -> Vec<Discs> {
    let mut rng = Rng::new(options.seed);
    let mut positions = Vec::new();
    while positions.len() < options.count {
        let discs = player.sample_position(options.empties, &mut rng);
        if !options.close || is_close(player, discs) {
            positions.push(discs);
        }
    }
    positions
}

fn is_close(player: &mut Player, discs: Discs) -> bool {
    player.budget.goal = Goal::EVERY_MOVE;
    let moves = player.search(discs, Limits { depth: 6, solves_from: 0, ..Limits::NONE }).moves;
    player.budget.goal = Goal::BestMove;
    matches!(moves[..], [best, second, ..] if best.score.abs() <= CLOSE_SCORE && best.score - second.score <= CLOSE_SECOND)
}

/// Prints the positions as an OBF file.
pub(super) fn print(player: &mut Player, options: &Options) {
    for discs in sample(player, options) {
        let letter = |index: u32| match (discs.own >> index & 1, discs.other >> index & 1) {
            (1, _) => 'X',
            (_, 1) => 'O',
            _ => '-',
        };
        println!("{} X;", (0..64).map(letter).collect::<String>());
    }
}

/// One iteration's sums over the positions.
#[derive(Clone, Default)]
struct Totals {
    nodes: u64,
    loss: i32,
    score_error: i32,
}

/// Solves the positions, and prints how good the answer was after each iteration. Every iteration
/// should lose less than the one before it, or it is not worth its nodes.
pub(super) fn print_iterations(player: &mut Player, options: &Options) {
    let iterations: Vec<Iteration> = Limits::NONE.iterations(options.empties);
    let mut totals = vec![Totals::default(); iterations.len()];

    for discs in sample(player, options) {
        player.table.forget();
        let mut answers = Vec::new();
        let mut observer = |_, best, nodes| answers.push((best, nodes));
        let best =
            player.prepare(Limits::NONE).run_observed(discs, root_moves(discs), &mut observer).moves[0];

        for (totals, (answer, nodes)) in totals.iter_mut().zip(answers) {
            let solved = player.prepare(Limits::NONE).run(discs, vec![RootMove::new(answer.square)]).moves[0];
            totals.nodes += nodes;
            totals.loss += best.score - solved.score;
            totals.score_error += (best.score - answer.score).abs();
        }
    }

    println!("iteration       nodes so far  discs lost  score error");
    let mean_discs = |total: i32| f64::from(total) / f64::from(DISC) / options.count as f64;
    for (iteration, Totals { nodes, loss, score_error }) in iterations.iter().zip(totals) {
        let name = format!("{iteration:?}");
        let nodes = nodes / options.count.max(1) as u64;
        println!("{name:<15} {nodes:>12} {:>11.3} {:>12.3}", mean_discs(loss), mean_discs(score_error));
    }
}
