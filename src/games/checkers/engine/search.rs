//! Principal variation search below the root.

use super::endings::{Endings, MOST_PIECES, Value};
use super::network::Evaluate;
use super::score::{INFINITE, Score, WIN, is_decisive};
use super::transposition::{Bound, Entry, Table};
use crate::games::checkers::board::{Action, Board};
use crate::games::checkers::course::{Course, QUIET_LIMIT};

const MOST_PLIES: usize = 128;
/// A win that the tables know counts as this much further off, so that a plain finish is preferred.
const TABLE_WIN_PLIES: Score = 30;
/// After so many quiet plies, evaluations fade towards the draw that is coming.
const FADE_FROM: usize = 16;
/// After so many, a position's value depends too much on the count to share a table entry.
const SEPARATE_FROM: usize = 50;
const NODES_PER_POLL: u64 = 1024;
const HISTORY_LIMIT: i32 = 1 << 14;

/// What a search needs from outside.
#[derive(Clone, Copy)]
pub(crate) struct Host<'a> {
    /// Whether the search must end now.
    pub is_spent: &'a dyn Fn() -> bool,
    /// The ending tables, if they can be had.
    pub endings: &'a dyn Fn() -> Option<&'static Endings>,
}

/// A position on the way from the last capture or man's move to the node in hand.
#[derive(Clone, Copy)]
struct Visit {
    key: u64,
    quiet_plies: usize,
}

#[derive(Clone, Copy)]
struct Choice {
    action: Action,
    /// Its place in the order of generation.
    index: u32,
    promise: i32,
}

pub(crate) struct Search<'a, E> {
    pub(super) host: Host<'a>,
    nodes: u64,
    node_limit: u64,
    /// Once this is set, scores mean nothing.
    pub(super) aborted: bool,
    evaluator: E,
    table: Table,
    path: Vec<Visit>,
    ply: usize,
    /// The moves of every node on the path.
    choices: Vec<Choice>,
    /// How well each move has done, by side, origin and destination.
    history: Box<[[i16; 1024]; 2]>,
    /// The last move to cause a cut-off at each ply.
    killers: [usize; MOST_PLIES],
}

impl<'a, E: Evaluate> Search<'a, E> {
    /// A search with a table that suits `expected_nodes`.
    pub(crate) fn new(evaluator: E, host: Host<'a>, expected_nodes: u64) -> Self {
        Search {
            host,
            nodes: 0,
            node_limit: 0,
            aborted: false,
            evaluator,
            table: Table::for_nodes(expected_nodes),
            path: Vec::with_capacity(QUIET_LIMIT + MOST_PLIES),
            ply: 0,
            choices: Vec::with_capacity(512),
            history: Box::new([[0; 1024]; 2]),
            killers: [0; MOST_PLIES],
        }
    }

    /// The positions visited since the root was set.
    pub(super) fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Makes `course` the root. Of the positions before it, only those seen twice would draw.
    pub(super) fn begin(&mut self, course: &Course, node_limit: u64) {
        (self.nodes, self.node_limit, self.aborted) = (0, node_limit, false);
        self.history.swap(0, 1);
        self.path.clear();
        self.path.extend(course.occurrences().enumerate().map(|(quiet_plies, (board, times))| {
            let draws = times > 1 || quiet_plies == course.quiet_plies();
            Visit { key: if draws { board.key() } else { 0 }, quiet_plies }
        }));
    }

    /// The score of an action, for the side that makes it, with `depth` plies to follow.
    #[inline(always)]
    pub(super) fn try_action(
        &mut self,
        board: Board,
        action: Action,
        depth: i32,
        alpha: Score,
        beta: Score,
    ) -> Score {
        let next = board.after(action);
        let quiet_plies = if board.is_progress(action) { 0 } else { self.here().quiet_plies + 1 };
        self.path.push(Visit { key: next.key(), quiet_plies });
        self.ply += 1;
        let score = -self.enter(next, depth, -beta, -alpha);
        self.ply -= 1;
        self.path.pop();
        score
    }

    /// The play that the table expects after `first`.
    pub(super) fn line(&self, root: &Course, first: Action, most: usize) -> Vec<Action> {
        let mut course = root.after(first);
        let mut line = vec![first];
        while line.len() < most && course.draw().is_none() {
            let actions = course.board.actions();
            let visit = Visit { key: course.board.key(), quiet_plies: course.quiet_plies() };
            let known = self.table.get(table_key(visit), 0).map(|entry| usize::from(entry.best));
            let Some(&next) = known.or((actions.len() == 1).then_some(0)).and_then(|best| actions.get(best))
            else {
                break;
            };
            course.play(next);
            line.push(next);
        }
        line
    }

    /// A score for an action with no search at all.
    pub(super) fn glance(&mut self, board: Board, action: Action) -> Score {
        -self.evaluator.evaluate(board.after(action), 1)
    }

    #[inline(always)]
    fn here(&self) -> Visit {
        self.path[self.path.len() - 1]
    }

    fn enter(&mut self, board: Board, depth: i32, alpha: Score, beta: Score) -> Score {
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_POLL) {
            self.aborted |= self.nodes >= self.node_limit || (self.host.is_spent)();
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
        if self.ply >= MOST_PLIES {
            self.estimate(board)
        } else if depth > 0 {
            self.branch(board, must_jump, depth, alpha, beta)
        } else if must_jump {
            self.settle(board, alpha, beta)
        } else {
            self.estimate(board)
        }
    }

    /// The score by a draw rule or the ending tables.
    #[inline(always)]
    fn known_score(&self, board: Board) -> Option<Score> {
        let Visit { key, quiet_plies } = self.here();
        if quiet_plies >= 4 {
            let mut same_side = self.path.iter().rev().take(quiet_plies + 1).skip(4).step_by(2);
            return (quiet_plies >= QUIET_LIMIT || same_side.any(|visit| visit.key == key)).then_some(0);
        }
        if quiet_plies > 0 || board.piece_count() > MOST_PIECES {
            return None;
        }
        let win = WIN - self.ply as Score - TABLE_WIN_PLIES;
        Some(match (self.host.endings)()?.value(board) {
            Value::Win(_) => win,
            Value::Loss(_) => -win,
            Value::Draw => 0,
        })
    }

    #[inline(always)]
    fn estimate(&mut self, board: Board) -> Score {
        let faded = self.here().quiet_plies.saturating_sub(FADE_FROM) as Score;
        self.evaluator.evaluate(board, self.ply) * (128 - faded) / 128
    }

    /// Plays out the compulsory jumps beyond the horizon.
    fn settle(&mut self, board: Board, alpha: Score, beta: Score) -> Score {
        let first = self.choices.len();
        board.for_each_action(|action| self.choices.push(Choice { action, index: 0, promise: 0 }));
        let mut best = -INFINITE;
        for place in first..self.choices.len() {
            best = best.max(self.try_action(board, self.choices[place].action, 0, alpha.max(best), beta));
            if best >= beta {
                break;
            }
        }
        self.choices.truncate(first);
        best
    }

    fn branch(&mut self, board: Board, must_jump: bool, depth: i32, alpha: Score, beta: Score) -> Score {
        let is_principal = beta - alpha > 1;
        let quickest_win = WIN - self.ply as Score - 1;
        if alpha >= quickest_win {
            return quickest_win;
        }
        let key = table_key(self.here());
        let mut known = self.table.get(key, self.ply);
        if !is_principal {
            if let Some(entry) = known
                && entry.depth >= depth
                && entry.settles(alpha, beta)
            {
                return entry.score;
            }
            if !must_jump && !is_decisive(beta) {
                if let Some(score) = self.probable_cut(board, depth, beta) {
                    return score;
                }
                known = known.or_else(|| self.table.get(key, self.ply));
            }
        }

        let first = self.choices.len();
        self.list_choices(board, known.map_or(u32::MAX, |entry| entry.best.into()));
        let count = self.choices.len() - first;
        // On the principal line, a forced move costs no depth.
        let rest = if count == 1 && is_principal { depth } else { depth - 1 };
        let (mut best, mut best_index) = (-INFINITE, 0);
        for tried in 0..count {
            let Choice { action, index, .. } = self.next_choice(first + tried);
            let floor = alpha.max(best);
            let mut score = INFINITE;
            if tried > 0 {
                let cut = if must_jump { 0 } else { reduction(depth, tried, is_principal) };
                score = self.try_action(board, action, rest - cut, floor, floor + 1);
                if score > floor && cut > 0 {
                    score = self.try_action(board, action, rest, floor, floor + 1);
                }
            }
            if tried == 0 || (floor < score && score < beta) {
                score = self.try_action(board, action, rest, floor, beta);
            }
            if score > best {
                best = score;
                if tried == 0 || score > alpha {
                    best_index = index as u8;
                }
            }
            if best >= beta {
                if !must_jump {
                    self.reward(first, tried, depth);
                }
                break;
            }
        }
        self.choices.truncate(first);
        if !self.aborted {
            let bound = match best {
                _ if best >= beta => Bound::Lower,
                _ if best > alpha => Bound::Exact,
                _ => Bound::Upper,
            };
            self.table.put(key, self.ply, Entry { score: best, bound, depth, best: best_index });
        }
        best
    }

    /// A score of at least `beta`, where a much shallower look clears it by a margin.
    #[inline(always)]
    fn probable_cut(&mut self, board: Board, depth: i32, beta: Score) -> Option<Score> {
        let estimate = self.estimate(board);
        if depth <= 3 {
            let margin = 12 * depth + if board.is_threatened() { 40 } else { 0 };
            return (estimate - margin >= beta).then_some(estimate - margin);
        }
        if estimate < beta {
            return None;
        }
        let margin = 15 + 2 * depth;
        let score = self.branch(board, false, depth * 2 / 5, beta + margin - 1, beta + margin);
        (score >= beta + margin).then_some(if is_decisive(score) { score } else { score - margin })
    }

    #[inline(always)]
    fn list_choices(&mut self, board: Board, known_best: u32) {
        let (history, killer) = (&self.history[self.ply % 2], self.killers[self.ply]);
        let mut index = 0;
        board.for_each_action(
            #[inline(always)]
            |action| {
                let promise = if index == known_best {
                    i32::MAX
                } else if action.captured() != 0 {
                    (2 * action.captured().count_ones() + (action.captured() & board.kings).count_ones())
                        as i32
                } else {
                    let record = i32::from(history[action.ends()]);
                    record + if action.ends() == killer { HISTORY_LIMIT } else { 0 }
                };
                self.choices.push(Choice { action, index, promise });
                index += 1;
            },
        );
    }

    /// Brings the most promising of the untried moves to `place`.
    #[inline(always)]
    fn next_choice(&mut self, place: usize) -> Choice {
        let untried = &mut self.choices[place..];
        let (mut best, mut most) = (0, untried[0].promise);
        for (other, choice) in untried.iter().enumerate().skip(1) {
            best = std::hint::select_unpredictable(choice.promise > most, other, best);
            most = most.max(choice.promise);
        }
        untried.swap(0, best);
        untried[0]
    }

    /// Credits the move that caused a cut-off, and debits those that were tried before it.
    fn reward(&mut self, first: usize, winner: usize, depth: i32) {
        let size = (32 * depth * depth).min(HISTORY_LIMIT / 8);
        for (tried, &Choice { action, .. }) in self.choices[first..=first + winner].iter().enumerate() {
            let record = &mut self.history[self.ply % 2][action.ends()];
            let change = if tried == winner { size } else { -size };
            *record += (change - i32::from(*record) * size / HISTORY_LIMIT) as i16;
            self.killers[self.ply] = action.ends();
        }
    }
}

fn table_key(visit: Visit) -> u64 {
    visit.key ^ (visit.quiet_plies.saturating_sub(SEPARATE_FROM) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The plies by which a late move is searched less deeply at first.
pub(super) fn reduction(depth: i32, tried: usize, is_principal: bool) -> i32 {
    let lateness = tried as i32 - i32::from(is_principal);
    if depth < 3 || lateness < 1 {
        return 0;
    }
    ((depth.ilog2() * (2 * lateness).ilog2()) as i32 / 3).min(depth - 2)
}
