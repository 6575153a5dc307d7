//! One pass over the moves at the root, and the lines of play behind its scores.

use super::searcher::{Pass, Searched, Searcher};
use super::table::Key;
use super::{DISC, INFINITY};
use crate::game::engine::Goal;
use crate::games::reversi::bits::{Discs, Kernel, compiled_for};
use crate::games::reversi::square::{Square, Squares};

/// A move at the root, and the latest score found for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RootMove {
    pub square: Square,
    /// In [`DISC`]s. When only the best move is wanted, the others' are upper bounds.
    pub score: i32,
    /// The pass that gave `score`.
    pub pass: Pass,
    /// Added to the score when choosing before the endgame, to vary play or to weaken it.
    pub whim: i32,
}

impl RootMove {
    pub(crate) fn new(square: Square) -> RootMove {
        RootMove { square, score: 0, pass: Pass::Midgame(0), whim: 0 }
    }

    /// What the move gains on its rivals. Proven scores differ by 2 discs, so there it only breaks ties.
    fn bonus(&self, pass: Pass) -> i32 {
        if matches!(pass, Pass::Midgame(_)) { self.whim } else { self.whim.min(DISC) }
    }
}

impl<K: Kernel> Searcher<'_, K> {
    /// Searches `moves`, and puts the best first. Where it is stopped, the first is still the best known.
    pub(super) fn run_pass(&mut self, discs: Discs, moves: &mut [RootMove], pass: Pass) -> Searched<()> {
        let scores_all = self.shared.budget.goal == Goal::EveryMove;
        for index in 0..moves.len() {
            let (leader, rival) = (moves[0], moves[index]);
            let child = discs.played(rival.square);
            let to_beat = leader.score + leader.bonus(pass) - rival.bonus(pass);
            let mut guess = rival.score;
            if index > 0 && !scores_all {
                guess = -self.bound(child, -to_beat - 1, pass)?;
                moves[index] = RootMove { score: guess, pass: Pass::Midgame(0), ..rival };
                if guess <= to_beat {
                    continue;
                }
            }
            match self.value(child, -guess, pass) {
                Ok(value) => moves[index] = RootMove { score: -value, pass, ..rival },
                Err(stopped) => {
                    // A rival that has beaten the leader is better, even with its value unknown.
                    if index > 0 && !scores_all {
                        moves[..=index].rotate_right(1);
                    }
                    return Err(stopped);
                }
            }
            if moves[index].score > to_beat {
                moves[..=index].rotate_right(1);
            }
        }
        Ok(())
    }

    /// A bound on a position's value that shows whether it is above `alpha`.
    fn bound(&mut self, discs: Discs, alpha: i32, pass: Pass) -> Searched<i32> {
        match pass {
            _ if discs.free_centre() != 0 => self.value(discs, alpha, pass),
            Pass::Midgame(depth) => self.window(discs, depth - 1, alpha, alpha + 1),
            _ => Ok(self.test(discs, alpha.div_euclid(DISC), pass)? * DISC),
        }
    }

    /// A position's value, found by narrow searches around `guess`.
    fn value(&mut self, discs: Discs, guess: i32, pass: Pass) -> Searched<i32> {
        if discs.free_centre() != 0 {
            let mut placements = Squares(discs.free_centre());
            return placements.try_fold(-INFINITY, |best, square| {
                Ok(best.max(-self.value(discs.played(square), -guess, pass)?))
            });
        }
        match pass {
            Pass::Midgame(depth) => self.aspire(discs, depth - 1, guess),
            _ => Ok(self.converge(discs, (guess + DISC).div_euclid(2 * DISC) * 2, pass)? * DISC),
        }
    }

    /// Widens a window around `guess` until the value falls inside it.
    fn aspire(&mut self, discs: Discs, depth: u32, guess: i32) -> Searched<i32> {
        let mut width = if depth < 4 { 2 * INFINITY } else { 3 * DISC / 2 };
        let (mut alpha, mut beta) = (guess - width, guess + width);
        loop {
            let score = self.window(discs, depth, alpha.max(-INFINITY), beta.min(INFINITY))?;
            width *= 2;
            if score <= alpha {
                alpha = score - width;
            } else if score >= beta {
                beta = score + width;
            } else {
                return Ok(score);
            }
        }
    }

    /// Closes in on the final disc difference with null windows, starting at an even `guess`.
    fn converge(&mut self, discs: Discs, mut guess: i32, pass: Pass) -> Searched<i32> {
        let (mut lower, mut upper) = (-64, 64);
        while lower < upper {
            let alpha = guess.clamp(lower, upper - 2);
            guess = self.test(discs, alpha, pass)?;
            if guess > alpha { lower = guess.min(upper) } else { upper = guess.max(lower) }
        }
        Ok(lower)
    }

    fn window(&mut self, discs: Discs, depth: u32, alpha: i32, beta: i32) -> Searched<i32> {
        self.nodes += 1;
        compiled_for!(self.kernel, {
            let node = self.node(discs);
            self.midgame(&node, depth, alpha, beta)
        })
    }

    fn test(&mut self, discs: Discs, alpha: i32, pass: Pass) -> Searched<i32> {
        if !(-64..64).contains(&alpha) {
            return Ok(if alpha < 0 { -64 } else { 64 });
        }
        self.enter_node()?;
        compiled_for!(self.kernel, self.endgame(discs, self.kernel.moves(discs), alpha, pass))
    }

    /// The play that is expected after a root move, beginning with it. Passes are left out.
    pub(super) fn line(&mut self, mut discs: Discs, first: &RootMove) -> Vec<Square> {
        let (mut line, mut score) = (Vec::new(), first.score / DISC);
        let longest = if let Pass::Midgame(depth) = first.pass { depth.max(1) as usize } else { 64 };
        let mut next = Some(first.square);
        while let Some(square) = next.filter(|_| line.len() < longest) {
            line.push(square);
            (discs, score) = (discs.played(square), -score);
            if discs.legal() == 0 {
                (discs, score) = (discs.passed(), -score);
            }
            let remembered = self.table.probe(Key::of(discs)).and_then(|entry| entry.best);
            next = remembered.filter(|square| square.bit() & discs.legal() != 0);
            if first.pass == Pass::Exact && discs.free_centre() == 0 {
                next = self.move_that_keeps(discs, score, next).ok().flatten();
            }
        }
        line
    }

    /// A move that is proven to reach `score`, trying `likely` first.
    fn move_that_keeps(
        &mut self,
        discs: Discs,
        score: i32,
        likely: Option<Square>,
    ) -> Searched<Option<Square>> {
        for square in likely.into_iter().chain(Squares(discs.legal())) {
            if self.test(discs.played(square), -score, Pass::Exact)? <= -score {
                return Ok(Some(square));
            }
        }
        Ok(None)
    }
}
