//! Quick games of the engine against itself, which label the positions that the network learns.

use crate::game::engine::Goal;
use crate::game::rng::Rng;
use crate::games::checkers::board::{Board, bits};
use crate::games::checkers::course::Course;
use crate::games::checkers::engine::endings::{Endings, MOST_PIECES, Value};
use crate::games::checkers::engine::network::Evaluate;
use crate::games::checkers::engine::root::Candidate;
use crate::games::checkers::engine::score::{MAN, Score, is_decisive};
use crate::games::checkers::engine::search::{Host, Search};

/// How much of a label comes from the rest of the game, rather than from the position's own search.
const LAMBDA: f32 = 0.8;
/// A later win is worth less, so that the network learns to make progress.
const DISCOUNT: f32 = 0.998;
const BLUNDER_RATE: f64 = 0.03;
/// A game is given up after so many quiet plies, or so many level ones late in the game.
const MOST_QUIET_PLIES: usize = 30;
const MOST_LEVEL_PLIES: usize = 10;

/// A position with no jump, and what the mover can expect of it, from -1 to 1.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub board: Board,
    pub label: f32,
}

struct Turn {
    board: Board,
    /// By search. A forced move has none.
    value: Option<f32>,
    /// Whether the rest of the game follows from the move that the search chose.
    followed: bool,
}

fn expectation(score: Score) -> f32 {
    (score as f32 / MAN as f32).tanh()
}

/// The usual start or, for variety, the start less a few men.
fn first_board(rng: &mut Rng) -> Board {
    let mut board = Board::START;
    for _ in 0..[0, 0, 0, 0, 0, 2, 2, 4][rng.below(8)] {
        let men: Vec<u8> = bits(board.own).collect();
        board.own ^= 1 << men[rng.below(men.len())];
        board = board.turned();
    }
    board
}

/// Plays one game with about `nodes` a move, and adds its positions to `samples`.
pub(super) fn play(evaluator: impl Evaluate, nodes: u64, rng: &mut Rng, samples: &mut Vec<Sample>) {
    let host = Host { is_spent: &|| false, endings: &|| Some(Endings::get()) };
    let mut search = Search::new(evaluator, host, 100 * nodes);
    let mut course = Course::new(first_board(rng));
    for _ in 0..3 {
        let actions = course.board.actions();
        course.play(actions[rng.below(actions.len())]);
    }
    let loose_plies = rng.below(16);
    let (mut turns, mut level_plies) = (Vec::new(), 0);
    let last_value = loop {
        let (board, actions) = (course.board, course.board.actions());
        if actions.is_empty() || board.piece_count() <= MOST_PIECES {
            break label_ending(board, samples);
        }
        if course.draw().is_some() {
            break 0.0;
        }
        if let [forced] = actions[..] {
            turns.push(Turn { board, value: None, followed: true });
            course.play(forced);
            continue;
        }
        let looseness = if turns.len() < loose_plies { 25 } else { 3 };
        let mut candidates: Vec<Candidate> =
            actions.iter().map(|&action| Candidate::new(action, rng.below(looseness) as Score)).collect();
        search.deepen(&course, &mut candidates, Goal::BestMove, nodes);
        let Candidate { action: best, score, .. } = candidates[0];
        level_plies = if score.abs() < 8 && board.piece_count() <= 10 { level_plies + 1 } else { 0 };
        let value = expectation(score);
        if is_decisive(score) || level_plies > MOST_LEVEL_PLIES {
            turns.push(Turn { board, value: Some(value), followed: false });
            break 0.0;
        }
        if course.quiet_plies() >= MOST_QUIET_PLIES {
            break 0.7 * value;
        }
        let chosen = if rng.unit() < BLUNDER_RATE { actions[rng.below(actions.len())] } else { best };
        turns.push(Turn { board, value: Some(value), followed: chosen == best });
        course.play(chosen);
    };
    label(&turns, last_value, samples);
}

/// The network learns these too, for the searches that come before the tables are built.
fn label_ending(board: Board, samples: &mut Vec<Sample>) -> f32 {
    if !board.can_move() {
        return -1.0;
    }
    let label = match Endings::get().value(board) {
        Value::Win(_) => 1.0,
        Value::Loss(_) => -1.0,
        Value::Draw => 0.0,
    };
    if board.jumpers() == 0 {
        samples.push(Sample { board, label });
    }
    label
}

/// Temporal-difference labels, from the end of the game backwards.
fn label(turns: &[Turn], last_value: f32, samples: &mut Vec<Sample>) {
    let mut label = last_value;
    for &Turn { board, value, followed } in turns.iter().rev() {
        label = match value {
            Some(value) if followed => DISCOUNT * ((1.0 - LAMBDA) * value - LAMBDA * label),
            Some(value) => DISCOUNT * value,
            None => -label,
        };
        if board.jumpers() == 0 {
            samples.push(Sample { board, label });
        }
    }
}
