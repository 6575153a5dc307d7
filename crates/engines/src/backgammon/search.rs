//! Ranking a turn's candidates: all by static evaluation, then fewer and fewer of them more and more
//! deeply. This is forward pruning by move filters, as backgammon programs know it.

use std::sync::LazyLock;

use outflank_rules::backgammon::position::{OFF, Position};
use outflank_rules::backgammon::{Backgammon, Turn};
use outflank_rules::game::rng::Rng;
use outflank_rules::game::rules::Rules;

use super::bearoff::BEAROFF;
use super::chances::{Chances, GammonValues};
use super::filter::SHORTLIST;
use super::lookahead::{Evaluator, is_over};
use super::match_equity::Stakes;
use super::weights::{EMBEDDED, Weights};
use crate::calibration::Calibration;
use crate::engine::{Budget, Effort, Endings, Engine, Ranked, Ranking, TOP_LEVEL, Watcher};

/// Each further roll of look-ahead has a limit on the candidates that get it, and on how far behind the best
/// they may be. A roll multiplies the work by 21.
const STAGES: [(usize, f32); 5] = [(32, 0.3), (12, 0.12), (4, 0.04), (3, 0.02), (2, 0.01)];
/// A candidate that has no rival left is looked at no further than this.
const ROLLS_WITHOUT_RIVAL: usize = 2;
/// A loss of more than this is seldom overturned by a deeper search.
const NOISE_EQUITY: f64 = 0.06;

/// Each level's rolls of look-ahead, and its greatest evaluation noise.
const LEVELS: [(usize, f32); TOP_LEVEL as usize] =
    [(0, 0.8), (0, 0.45), (0, 0.27), (0, 0.17), (0, 0.1), (0, 0.05), (0, 0.0), (1, 0.0), (2, 0.0), (3, 0.0)];

#[derive(Clone, Copy)]
struct Candidate {
    turn: Turn,
    /// With the opponent on roll.
    position: Position,
    /// The chances of the side that plays `turn`.
    chances: Chances,
    /// That side's equity, at its gammon values. It has the level's noise in it.
    equity: f32,
}

impl Engine for Backgammon {
    fn search_watched(&self, candidates: &[Turn], budget: &Budget, watcher: Watcher<Turn>) -> Ranking<Turn> {
        search_with(self, &EMBEDDED, candidates, budget, watcher)
    }

    /// The log-odds of a win. Equity would not do, since it counts gammons too.
    fn advantage(&self, ranked: &Ranked<Turn>) -> f64 {
        let win = ranked.endings.map_or(0.5, |endings| endings.win).clamp(1e-4, 1.0 - 1e-4);
        (win / (1.0 - win)).ln()
    }

    fn calibration() -> &'static Calibration {
        static CALIBRATION: LazyLock<Calibration> =
            LazyLock::new(|| Calibration::embedded(include_str!("calibration.json")));
        &CALIBRATION
    }

    fn load() {
        LazyLock::force(&EMBEDDED);
        LazyLock::force(&BEAROFF);
    }
}

/// Runs the engine with any weights.
pub fn search_with(
    game: &Backgammon,
    weights: &Weights,
    candidates: &[Turn],
    budget: &Budget,
    watcher: Watcher<Turn>,
) -> Ranking<Turn> {
    let (max_rolls, noise) = match budget.effort {
        Effort::Level(level) => LEVELS[usize::from(level.clamp(1, TOP_LEVEL)) - 1],
        Effort::Until(_) | Effort::Nodes(_) => (STAGES.len(), 0.0),
    };
    let stakes = game.match_score().map(|score| Stakes::of(score, game.board.mover));
    let values = stakes.map_or(GammonValues::MONEY, Stakes::gammon_values);
    let mut evaluator = Evaluator::new(weights, SHORTLIST);

    let mut ranked = Vec::with_capacity(candidates.len());
    for &turn in candidates {
        let position = turn.applied_to(game.board.position).flipped();
        let candidate = Candidate::new(turn, position, evaluator.evaluate(position), values);
        ranked.push(candidate.shifted(noise * unit_noise(position), values));
    }
    sort(&mut ranked);

    let mut search = Search { ranked, evaluator, stakes, values, depth: 1 };
    search.deepen(max_rolls, budget, watcher);
    search.ranking()
}

impl Candidate {
    /// `replying` are the chances of the opponent, who is on roll in `position`.
    fn new(turn: Turn, position: Position, replying: Chances, values: GammonValues) -> Candidate {
        Candidate {
            turn,
            position,
            chances: replying.flipped(),
            equity: -replying.equity_at(values.flipped()),
        }
    }

    /// A finished game's value stays as it is.
    fn shifted(self, change: f32, values: GammonValues) -> Candidate {
        let change = if is_over(self.position) { 0.0 } else { change };
        Candidate { equity: values.bound(self.equity + change), ..self }
    }

    fn report(&self, stakes: Option<Stakes>) -> Ranked<Turn> {
        // Adding zero turns a negative zero into a plain one.
        let rounded = |value: f64| (value * 1e6).round() / 1e6 + 0.0;
        let [win, win_gammon, win_backgammon, lose_gammon, lose_backgammon] =
            self.chances.consistent().0.map(|chance| rounded(chance.into()));
        let win_match = stakes.map(|stakes| rounded(stakes.match_chance(self.equity)));
        Ranked {
            endings: Some(Endings {
                win,
                win_gammon,
                win_backgammon,
                lose_gammon,
                lose_backgammon,
                win_match,
            }),
            exact: is_over(self.position),
            ..Ranked::new(vec![self.turn], rounded(self.equity.into()))
        }
    }
}

struct Search<'a> {
    /// Best first.
    ranked: Vec<Candidate>,
    evaluator: Evaluator<'a>,
    /// What the mover plays for, in a match.
    stakes: Option<Stakes>,
    values: GammonValues,
    /// The turns for which the candidates that are scored have been looked at.
    depth: u32,
}

impl Search<'_> {
    fn ranking(&self) -> Ranking<Turn> {
        Ranking {
            moves: self.ranked.iter().map(|candidate| candidate.report(self.stakes)).collect(),
            depth: self.depth,
            nodes: self.evaluator.evaluations,
            noise: NOISE_EQUITY,
            ownership: None,
        }
    }

    /// Takes the leading candidates through the [`STAGES`], together with those that [`scored_at`] asks for.
    fn deepen(&mut self, max_rolls: usize, budget: &Budget, watcher: Watcher<Turn>) {
        for (rolls, &(max_rivals, margin)) in (1..=max_rolls).zip(&STAGES) {
            let leader = self.ranked[0];
            let is_close = |rival: &&Candidate| rival.equity >= leader.equity - margin;
            let close = self.ranked.iter().take(max_rivals).filter(is_close).count();
            let scored = scored_at(rolls, budget, self.ranked.len());
            let rivals = close.max(scored);
            if is_over(leader.position) || rivals == 1 && rolls > ROLLS_WITHOUT_RIVAL {
                break;
            }
            if let Some(watcher) = watcher {
                watcher(self.ranking());
            }

            let look_ahead = |&Candidate { turn, position, .. }: &Candidate| {
                let replying = self.evaluator.look_ahead(position, self.values.flipped(), rolls, budget)?;
                Some(Candidate::new(turn, position, replying, self.values))
            };
            let deeper: Vec<_> = self.ranked[..rivals].iter().map_while(look_ahead).collect();

            // A stage that was cut short still counts for the rivals that it did compare.
            if deeper.len() >= rivals.min(2) {
                self.revise(&deeper);
                self.depth += u32::from(deeper.len() >= scored);
            }
            if deeper.len() < rivals {
                break;
            }
        }
    }

    /// Replaces the leading candidates with their `deeper` selves. The others keep their distance from the old
    /// leader, so that a shallow guess never overtakes a deep one.
    fn revise(&mut self, deeper: &[Candidate]) {
        let (old, new) = (self.ranked[0], deeper[0]);
        for (rank, candidate) in self.ranked.iter_mut().enumerate() {
            if let Some(deeper) = deeper.get(rank) {
                *candidate = deeper.shifted(0.0, self.values);
            } else if !is_over(candidate.position) {
                *candidate = candidate.shifted(new.equity - old.equity, self.values);
                candidate.chances.add(1.0, new.chances);
                candidate.chances.add(-1.0, old.chances);
            }
        }
        sort(&mut self.ranked);
    }
}

/// How many of the `candidates` must be looked at for so many `rolls`, whether or not they are close to the best. An
/// analysis spends its time or its nodes on all the moves that it lists. A level, and a review of one move, take those
/// through the first roll only, and so stay quick.
fn scored_at(rolls: usize, budget: &Budget, candidates: usize) -> usize {
    let is_quick = matches!(budget.effort, Effort::Level(_)) || budget.focus.is_some();
    if is_quick && rolls > 1 { 1 } else { budget.goal.scored(candidates) }
}

/// Best first. Where the result is certain whatever is played, the play that ends the game soonest.
fn sort(candidates: &mut [Candidate]) {
    // Adding zero makes the two zeros equal.
    let equity = |candidate: &Candidate| candidate.equity + 0.0;
    let borne_off = |candidate: &Candidate| candidate.position.opponent.count(OFF);
    candidates.sort_by(|a, b| equity(b).total_cmp(&equity(a)).then_with(|| borne_off(b).cmp(&borne_off(a))));
}

/// Noise from -1 to 1 in a triangular distribution, seeded by the position so that a level repeats.
fn unit_noise(position: Position) -> f32 {
    let mut rng = Rng::new(position.stable_hash());
    let mut draw = || rng.below(1 << 16) as f32 / 65536.0;
    draw() - draw()
}
