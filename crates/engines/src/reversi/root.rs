//! One iteration over the moves at the root, and the principal variations behind its scores.

use outflank_compute::compiled_for;
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::square::{Square, Squares};

use super::iteration::Iteration;
use super::kernels::Kernel;
use super::score::{DISC, INFINITY};
use super::searcher::{Searched, Searcher};
use super::table::Key;

/// A move at the root, and the latest score found for it.
#[derive(Clone, Copy, Debug)]
pub struct RootMove {
    pub square: Square,
    /// In [`DISC`]s. That of a move which the goal does not want may be an upper bound.
    pub score: i32,
    /// The iteration that gave `score`; depth 0 where that is only a bound.
    pub iteration: Iteration,
    /// Evaluation noise: added to the score when choosing, to vary play or to weaken it.
    pub noise: i32,
}

impl RootMove {
    pub fn new(square: Square) -> RootMove {
        RootMove { square, score: 0, iteration: Iteration::Midgame(0), noise: 0 }
    }

    /// Final scores differ by 2 discs, so in a search to the end, noise only breaks ties.
    fn noise_in(&self, iteration: Iteration) -> i32 {
        if matches!(iteration, Iteration::Midgame(_)) { self.noise } else { self.noise.min(DISC) }
    }
}

impl<K: Kernel> Searcher<'_, K> {
    /// Searches `moves`, and puts those that the goal wants first, in order. Where it is stopped, those places
    /// still hold the best that are known.
    pub(super) fn iterate(
        &mut self,
        discs: Discs,
        moves: &mut [RootMove],
        iteration: Iteration,
    ) -> Searched<()> {
        let wanted = self.shared.budget.goal.scored(moves.len());
        for index in 0..moves.len() {
            let rival = moves[index];
            let child = discs.played(rival.square);
            let to_beat =
                |ahead: &RootMove| ahead.score + ahead.noise_in(iteration) - rival.noise_in(iteration);

            // A null window shows most cheaply that a move is no better than the last one that is wanted.
            let is_scouted = index >= wanted;
            if is_scouted {
                let to_beat = to_beat(&moves[wanted - 1]);
                let score = -self.bound(child, -to_beat - 1, iteration)?;
                moves[index] = RootMove { score, iteration: Iteration::Midgame(0), ..rival };
                if score <= to_beat {
                    continue;
                }
            }

            match self.value(child, -moves[index].score, iteration) {
                Ok(value) => moves[index] = RootMove { score: -value, iteration, ..rival },
                Err(stopped) => {
                    // A rival that has passed the scout is better, even with its value unknown.
                    if is_scouted {
                        moves[wanted - 1..=index].rotate_right(1);
                    }
                    return Err(stopped);
                }
            }
            let score = moves[index].score;
            if let Some(place) = moves[..index.min(wanted)].iter().position(|ahead| score > to_beat(ahead)) {
                moves[place..=index].rotate_right(1);
            }
        }
        Ok(())
    }

    /// A bound on a position's value that shows whether it is above `alpha`.
    fn bound(&mut self, discs: Discs, alpha: i32, iteration: Iteration) -> Searched<i32> {
        match iteration {
            _ if discs.free_centre() != 0 => self.value(discs, alpha, iteration),
            Iteration::Midgame(depth) => self.start_midgame(discs, depth - 1, alpha, alpha + 1),
            _ => Ok(self.start_endgame(discs, alpha.div_euclid(DISC), iteration)? * DISC),
        }
    }

    /// A position's value, found by narrow searches around `guess`.
    fn value(&mut self, discs: Discs, guess: i32, iteration: Iteration) -> Searched<i32> {
        // The searches below know only moves that flip, so the historic opening is played out here.
        if discs.free_centre() != 0 {
            let mut best = -INFINITY;
            for square in Squares(discs.free_centre()) {
                best = best.max(-self.value(discs.played(square), -guess, iteration)?);
            }
            return Ok(best);
        }

        if let Iteration::Midgame(depth) = iteration {
            return self.aspiration_search(discs, depth - 1, guess);
        }
        let even_guess = (guess + DISC).div_euclid(2 * DISC) * 2;
        Ok(self.mtd(discs, even_guess, iteration)? * DISC)
    }

    /// Widens a window around `guess` until the value falls inside it.
    fn aspiration_search(&mut self, discs: Discs, depth: u32, guess: i32) -> Searched<i32> {
        let mut width = if depth < 4 { 2 * INFINITY } else { self.tuning.aspiration };
        let (mut alpha, mut beta) = (guess - width, guess + width);
        loop {
            let score = self.start_midgame(discs, depth, alpha.max(-INFINITY), beta.min(INFINITY))?;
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

    /// MTD(f): closes in on the final disc difference with null windows, from an even `guess`.
    fn mtd(&mut self, discs: Discs, mut guess: i32, iteration: Iteration) -> Searched<i32> {
        let (mut lower, mut upper) = (-64, 64);
        while lower < upper {
            let alpha = guess.clamp(lower, upper - 2);
            guess = self.start_endgame(discs, alpha, iteration)?;
            // Selective searches can contradict each other, so the bounds are kept from crossing.
            if guess > alpha { lower = guess.min(upper) } else { upper = guess.max(lower) }
        }
        Ok(lower)
    }

    fn start_midgame(&mut self, discs: Discs, depth: u32, alpha: i32, beta: i32) -> Searched<i32> {
        self.nodes += 1;
        compiled_for!(self.kernel, {
            let node = self.node(discs);
            self.midgame(&node, depth, alpha, beta)
        })
    }

    fn start_endgame(&mut self, discs: Discs, alpha: i32, iteration: Iteration) -> Searched<i32> {
        if !(-64..64).contains(&alpha) {
            return Ok(if alpha < 0 { -64 } else { 64 });
        }
        self.enter_node()?;
        compiled_for!(self.kernel, self.endgame(discs, self.kernel.moves(discs), alpha, iteration))
    }

    /// The play that is expected after a root move, beginning with it. Passes are left out.
    pub(super) fn principal_variation(&mut self, mut discs: Discs, first: &RootMove) -> Vec<Square> {
        let longest =
            if let Iteration::Midgame(depth) = first.iteration { depth.max(1) as usize } else { 64 };
        let mut line = Vec::new();
        let mut score = first.score / DISC;
        let mut next = Some(first.square);

        while let Some(square) = next.filter(|_| line.len() < longest) {
            line.push(square);
            (discs, score) = (discs.played(square), -score);
            if discs.legal() == 0 {
                (discs, score) = (discs.passed(), -score);
            }

            let remembered = self.table.probe(Key::of(discs)).and_then(|entry| entry.best);
            next = remembered.filter(|square| square.bit() & discs.legal() != 0);
            if first.iteration == Iteration::Exact && discs.free_centre() == 0 {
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
            if self.start_endgame(discs.played(square), -score, Iteration::Exact)? <= -score {
                return Ok(Some(square));
            }
        }
        Ok(None)
    }
}
