//! Quick games of the engine against itself, which label the positions that the network learns.

use outflank_engines::checkers::network::Evaluate;
use outflank_engines::checkers::root::{NodeLimit, RootMove};
use outflank_engines::checkers::score::{MAN, Score, is_decisive};
use outflank_engines::checkers::search::{Host, Search};
use outflank_engines::checkers::tablebase::{MAX_PIECES, Tablebase, Value};
use outflank_engines::engine::Goal;
use outflank_rules::checkers::board::{Board, bits};
use outflank_rules::checkers::history::History;
use outflank_rules::game::rng::Rng;

/// How much of a label comes from the rest of the game, rather than from the position's own search.
const LAMBDA: f32 = 0.8;
/// A later win is worth less, so that the network learns to make progress.
const DISCOUNT: f32 = 0.998;
const BLUNDER_RATE: f64 = 0.03;
/// A game is adjudicated after so many quiet plies, or so many drawish ones late in the game.
const MAX_QUIET_PLIES: usize = 30;
const MAX_DRAWISH_PLIES: usize = 10;

/// A position with no jump, and what the mover can expect of it, from -1 to 1.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub board: Board,
    pub label: f32,
}

/// One position of a game.
struct Turn {
    board: Board,
    /// The value that the search found. A forced move has none.
    value: Option<f32>,
    /// Whether the rest of the game follows from the move that the search chose.
    is_on_policy: bool,
}

/// A score as an expected result, from -1 to 1.
fn expectation(score: Score) -> f32 {
    (score as f32 / MAN as f32).tanh()
}

/// The usual start or, for variety, the start less a few men.
fn first_board(rng: &mut Rng) -> Board {
    let mut board = Board::START;
    let men_to_remove = [0, 0, 0, 0, 0, 2, 2, 4][rng.below(8)];
    for _ in 0..men_to_remove {
        let men: Vec<u8> = bits(board.own).collect();
        board.own ^= 1 << men[rng.below(men.len())];
        board = board.turned();
    }
    board
}

/// Plays one game with about `nodes` a move, and adds its positions to `samples`.
pub(super) fn play(evaluator: impl Evaluate, nodes: u64, rng: &mut Rng, samples: &mut Vec<Sample>) {
    let host = Host { should_stop: &|| false, tablebase: &|| Some(Tablebase::get()) };
    let mut search = Search::new(evaluator, host, 100 * nodes);

    let mut history = History::new(first_board(rng));
    for _ in 0..3 {
        let actions = history.board.actions();
        history.play(actions[rng.below(actions.len())]);
    }
    let noisy_plies = rng.below(16);

    let mut turns = Vec::new();
    let mut drawish_plies = 0;
    let last_value = loop {
        let board = history.board;
        let actions = board.actions();
        if actions.is_empty() || board.piece_count() <= MAX_PIECES {
            break label_ending(board, samples);
        }
        if history.draw().is_some() {
            break 0.0;
        }
        if let [forced] = actions[..] {
            turns.push(Turn { board, value: None, is_on_policy: true });
            history.play(forced);
            continue;
        }

        let noise = if turns.len() < noisy_plies { 25 } else { 3 };
        let mut moves: Vec<RootMove> =
            actions.iter().map(|&action| RootMove::new(action, rng.below(noise) as Score)).collect();
        search.deepen(&history, &mut moves, Goal::BestMove, NodeLimit::soft(nodes), |_, _, _| {});
        let RootMove { action: best, score, .. } = moves[0];

        drawish_plies = if score.abs() < 8 && board.piece_count() <= 10 { drawish_plies + 1 } else { 0 };
        let value = expectation(score);
        if is_decisive(score) || drawish_plies > MAX_DRAWISH_PLIES {
            turns.push(Turn { board, value: Some(value), is_on_policy: false });
            break 0.0;
        }
        if history.quiet_plies() >= MAX_QUIET_PLIES {
            break 0.7 * value;
        }

        let chosen = if rng.unit() < BLUNDER_RATE { actions[rng.below(actions.len())] } else { best };
        turns.push(Turn { board, value: Some(value), is_on_policy: chosen == best });
        history.play(chosen);
    };
    label(&turns, last_value, samples);
}

/// The network learns these too, for the searches that come before the tablebase is built.
fn label_ending(board: Board, samples: &mut Vec<Sample>) -> f32 {
    if !board.can_move() {
        return -1.0;
    }
    let label = match Tablebase::get().value(board) {
        Value::Win(_) => 1.0,
        Value::Loss(_) => -1.0,
        Value::Draw => 0.0,
    };
    if board.jumpers() == 0 {
        samples.push(Sample { board, label });
    }
    label
}

/// TD(λ) labels, from the end of the game backwards. The sign changes with each ply, and a blunder
/// cuts the trace, since what came after it says nothing of the position.
fn label(turns: &[Turn], last_value: f32, samples: &mut Vec<Sample>) {
    let mut label = last_value;
    for &Turn { board, value, is_on_policy } in turns.iter().rev() {
        label = match value {
            Some(value) if is_on_policy => DISCOUNT * ((1.0 - LAMBDA) * value - LAMBDA * label),
            Some(value) => DISCOUNT * value,
            None => -label,
        };
        if board.jumpers() == 0 {
            samples.push(Sample { board, label });
        }
    }
}
