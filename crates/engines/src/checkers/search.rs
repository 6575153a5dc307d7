//! Principal variation search below the root: fail-soft alpha-beta in negamax form.

use outflank_rules::checkers::board::{Action, Board};
use outflank_rules::checkers::history::{History, QUIET_LIMIT};

use super::network::Evaluate;
use super::ordering::{MAX_PLY, MoveOrdering, OrderedMove};
use super::score::{INFINITE, Score, WIN, is_decisive};
use super::tablebase::{MAX_PIECES, Tablebase, Value};
use super::transposition::{Bound, Entry, Table};

/// A tablebase win counts as this much further off, so that a plain finish is preferred.
const TABLEBASE_WIN_PLIES: Score = 30;
/// After so many quiet plies, evaluations fade towards the draw that is coming.
const FADE_FROM: usize = 16;
/// After so many, a position's value depends too much on the count to share a table entry.
const SEPARATE_ENTRIES_FROM: usize = 50;
const NODES_PER_POLL: u64 = 1024;

/// What a search needs from outside.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub should_stop: &'a dyn Fn() -> bool,
    /// The tablebase, if it can be had.
    pub tablebase: &'a dyn Fn() -> Option<&'static Tablebase>,
}

/// What the draw rules need to know of a position on the way to the present node.
#[derive(Clone, Copy)]
struct PathEntry {
    key: u64,
    quiet_plies: usize,
}

impl PathEntry {
    fn table_key(self) -> u64 {
        let near_draw = self.quiet_plies.saturating_sub(SEPARATE_ENTRIES_FROM) as u64;
        self.key ^ near_draw.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

pub struct Search<'a, E> {
    pub(super) host: Host<'a>,
    nodes: u64,
    node_limit: u64,
    /// Once this is set, scores mean nothing.
    pub(super) aborted: bool,
    evaluator: E,
    table: Table,
    /// From the game's last capture or man's move to the present node.
    path: Vec<PathEntry>,
    ply: usize,
    ordering: MoveOrdering,
}

impl<'a, E: Evaluate> Search<'a, E> {
    /// A search with a table that suits `expected_nodes`.
    pub fn new(evaluator: E, host: Host<'a>, expected_nodes: u64) -> Self {
        Search {
            host,
            nodes: 0,
            node_limit: 0,
            aborted: false,
            evaluator,
            table: Table::for_nodes(expected_nodes),
            path: Vec::with_capacity(QUIET_LIMIT + MAX_PLY),
            ply: 0,
            ordering: MoveOrdering::new(),
        }
    }

    /// The positions visited since the root was set.
    pub(super) fn nodes(&self) -> u64 {
        self.nodes
    }

    pub(super) fn set_root(&mut self, history: &History, node_limit: u64) {
        self.nodes = 0;
        self.node_limit = node_limit;
        self.aborted = false;
        self.ordering.advance_root();

        // From the root on, one repetition counts as a draw, since the side that chose it can choose
        // it again. A position from before the root must have come twice, so the others get no key.
        self.path.clear();
        for (quiet_plies, (board, times)) in history.occurrences().enumerate() {
            let is_root = quiet_plies == history.quiet_plies();
            let key = if is_root || times > 1 { board.key() } else { 0 };
            self.path.push(PathEntry { key, quiet_plies });
        }
    }

    /// The score of an action, for the side that makes it, with `depth` plies to follow.
    #[inline(always)]
    pub(super) fn search_move(
        &mut self,
        board: Board,
        action: Action,
        depth: i32,
        alpha: Score,
        beta: Score,
    ) -> Score {
        let next = board.after(action);
        let quiet_plies = if board.is_progress(action) { 0 } else { self.here().quiet_plies + 1 };

        self.path.push(PathEntry { key: next.key(), quiet_plies });
        self.ply += 1;
        let score = -self.search_node(next, depth, -beta, -alpha);
        self.ply -= 1;
        self.path.pop();
        score
    }

    /// The static evaluation after a move at the root, for the side that makes it.
    pub(super) fn evaluate_move(&mut self, board: Board, action: Action) -> Score {
        -self.evaluator.evaluate(board.after(action), 1)
    }

    /// The play that the transposition table expects, beginning with `first`.
    pub(super) fn principal_variation(&self, root: &History, first: Action, max_plies: usize) -> Vec<Action> {
        let mut history = root.after(first);
        let mut line = vec![first];
        while line.len() < max_plies && history.draw().is_none() {
            let actions = history.board.actions();
            let key = PathEntry { key: history.board.key(), quiet_plies: history.quiet_plies() }.table_key();
            let best = match self.table.get(key, 0) {
                Some(entry) => usize::from(entry.best),
                None if actions.len() == 1 => 0,
                None => break,
            };
            let Some(&next) = actions.get(best) else { break };

            history.play(next);
            line.push(next);
        }
        line
    }

    #[inline(always)]
    fn here(&self) -> PathEntry {
        self.path[self.path.len() - 1]
    }

    fn search_node(&mut self, board: Board, depth: i32, alpha: Score, beta: Score) -> Score {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_POLL) {
            self.aborted |= self.nodes >= self.node_limit || (self.host.should_stop)();
        }
        if self.aborted {
            return 0;
        }

        let must_jump = board.jumpers() != 0;
        if !must_jump && !board.can_step() {
            return self.ply as Score - WIN;
        }
        if let Some(score) = self.known_score(board) {
            return score;
        }

        if self.ply >= MAX_PLY {
            self.static_evaluation(board)
        } else if depth > 0 {
            self.alpha_beta(board, must_jump, depth, alpha, beta)
        } else if must_jump {
            self.quiescence(board, alpha, beta)
        } else {
            self.static_evaluation(board)
        }
    }

    /// The score by a draw rule or the tablebase.
    #[inline(always)]
    fn known_score(&self, board: Board) -> Option<Score> {
        let PathEntry { key, quiet_plies } = self.here();
        // A position takes at least four plies to come back, and has the same side to move.
        if quiet_plies >= 4 {
            let mut same_side = self.path.iter().rev().take(quiet_plies + 1).skip(4).step_by(2);
            let is_drawn = quiet_plies >= QUIET_LIMIT || same_side.any(|earlier| earlier.key == key);
            return is_drawn.then_some(0);
        }

        // The tablebase's values assume that the no-progress count has just been reset.
        if quiet_plies > 0 || board.piece_count() > MAX_PIECES {
            return None;
        }
        let win = WIN - self.ply as Score - TABLEBASE_WIN_PLIES;
        Some(match (self.host.tablebase)()?.value(board) {
            Value::Win(_) => win,
            Value::Loss(_) => -win,
            Value::Draw => 0,
        })
    }

    #[inline(always)]
    fn static_evaluation(&mut self, board: Board) -> Score {
        let fade = self.here().quiet_plies.saturating_sub(FADE_FROM) as Score;
        self.evaluator.evaluate(board, self.ply) * (128 - fade) / 128
    }

    /// Plays out the jumps beyond the horizon. They are compulsory, so there is no standing pat.
    fn quiescence(&mut self, board: Board, alpha: Score, beta: Score) -> Score {
        let jumps = self.ordering.push_unscored(board);
        let mut best = -INFINITE;
        for place in 0..jumps.count {
            let jump = self.ordering.get(jumps, place);
            best = best.max(self.search_move(board, jump, 0, alpha.max(best), beta));
            if best >= beta {
                break;
            }
        }
        self.ordering.pop(jumps);
        best
    }

    fn alpha_beta(&mut self, board: Board, must_jump: bool, depth: i32, alpha: Score, beta: Score) -> Score {
        let is_pv = beta - alpha > 1;

        // Mate distance pruning: nothing here can beat a quicker win that is already known.
        let quickest_win = WIN - self.ply as Score - 1;
        if alpha >= quickest_win {
            return quickest_win;
        }

        let key = self.here().table_key();
        let mut entry = self.table.get(key, self.ply);
        if !is_pv {
            if let Some(entry) = entry
                && entry.depth >= depth
                && entry.cuts_off(alpha, beta)
            {
                return entry.score;
            }
            if !must_jump && !is_decisive(beta) {
                if let Some(score) = self.forward_prune(board, depth, beta) {
                    return score;
                }
                // ProbCut's shallow search may have left a move to try first.
                entry = entry.or_else(|| self.table.get(key, self.ply));
            }
        }

        let moves = self.ordering.push_scored(board, self.ply, entry.map(|entry| entry.best));
        // Single-reply extension: on the principal variation, a forced move costs no depth.
        let next_depth = if moves.count == 1 && is_pv { depth } else { depth - 1 };
        let mut best = -INFINITE;
        let mut best_index = 0;
        for tried in 0..moves.count {
            let OrderedMove { action, index, .. } = self.ordering.pick_best(moves, tried);
            let floor = alpha.max(best);

            // The first move is probably the best. The others need only be shown to be no better, by a
            // null window and at reduced depth; one that surprises is searched again in full.
            let mut score = INFINITE;
            if tried > 0 {
                let reduction = if must_jump { 0 } else { late_move_reduction(depth, tried, is_pv) };
                score = self.search_move(board, action, next_depth - reduction, floor, floor + 1);
                if score > floor && reduction > 0 {
                    score = self.search_move(board, action, next_depth, floor, floor + 1);
                }
            }
            if tried == 0 || (floor < score && score < beta) {
                score = self.search_move(board, action, next_depth, floor, beta);
            }

            if score > best {
                best = score;
                // Scores below alpha are only upper bounds, and say nothing of which move is better.
                if tried == 0 || score > alpha {
                    best_index = index as u8;
                }
            }
            if best >= beta {
                if !must_jump {
                    self.ordering.record_cutoff(moves, tried, self.ply, depth);
                }
                break;
            }
        }
        self.ordering.pop(moves);

        if !self.aborted {
            let bound = Bound::of(best, alpha, beta);
            self.table.put(key, self.ply, Entry { score: best, bound, depth, best: best_index });
        }
        best
    }

    /// A score of at least `beta`, where a much cheaper look clears it by a margin. Null-move pruning
    /// would be unsound here, since checkers is full of zugzwang.
    #[inline(always)]
    fn forward_prune(&mut self, board: Board, depth: i32, beta: Score) -> Option<Score> {
        let evaluation = self.static_evaluation(board);

        // Reverse futility pruning: so near the horizon, the evaluation seldom falls by the margin.
        if depth <= 3 {
            let margin = 12 * depth + if board.is_threatened() { 40 } else { 0 };
            return (evaluation - margin >= beta).then_some(evaluation - margin);
        }
        if evaluation < beta {
            return None;
        }

        // ProbCut: a shallow search predicts a deep one, to within the margin.
        let margin = 15 + 2 * depth;
        let raised_beta = beta + margin;
        let score = self.alpha_beta(board, false, depth * 2 / 5, raised_beta - 1, raised_beta);
        (score >= raised_beta).then_some(if is_decisive(score) { score } else { score - margin })
    }
}

/// The plies by which a quiet move is searched less deeply at first, after `tried` others.
pub(super) fn late_move_reduction(depth: i32, tried: usize, is_pv: bool) -> i32 {
    let lateness = tried as i32 - i32::from(is_pv);
    if depth < 3 || lateness < 1 {
        return 0;
    }
    ((depth.ilog2() * (2 * lateness).ilog2()) as i32 / 3).min(depth - 2)
}
