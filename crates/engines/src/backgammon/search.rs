//! Ranking a turn's candidates: all by static evaluation, then fewer and fewer of them more and more
//! deeply. This is forward pruning by move filters, as backgammon programs know it.

use std::sync::LazyLock;

use outflank_rules::backgammon::position::{OFF, Position};
use outflank_rules::backgammon::{Backgammon, Turn};
use outflank_rules::game::rng::Rng;

use super::bearoff::BEAROFF;
use super::filter::SHORTLIST;
use super::lookahead::{Evaluator, is_over};
use super::weights::{EMBEDDED, Weights};
use crate::calibration::Calibration;
use crate::engine::{Budget, Effort, Engine, Goal, Ranked, Ranking, TOP_LEVEL};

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

/// The most that a game can be worth.
const BACKGAMMON: f32 = 3.0;

#[derive(Clone, Copy)]
struct Candidate {
    turn: Turn,
    /// With the opponent on roll.
    position: Position,
    /// The equity for the side that plays `turn`.
    equity: f32,
}

impl Engine for Backgammon {
    fn search(&self, candidates: &[Turn], budget: &Budget) -> Ranking<Turn> {
        search_with(self, &EMBEDDED, candidates, budget)
    }

    /// The log-odds of a win by the network. Equity would not do, since it counts gammons too.
    fn advantage(&self, ranked: &Ranked<Turn>) -> f64 {
        let position = ranked.chosen.applied_to(self.board.position).flipped();
        let [win, ..] = Evaluator::new(&EMBEDDED, SHORTLIST).evaluate(position).flipped().0;
        let win = f64::from(win).clamp(1e-4, 1.0 - 1e-4);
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
) -> Ranking<Turn> {
    let (max_rolls, noise) = match budget.effort {
        Effort::Level(level) => LEVELS[usize::from(level.clamp(1, TOP_LEVEL)) - 1],
        Effort::Until(_) | Effort::Nodes(_) => (STAGES.len(), 0.0),
    };
    let mut evaluator = Evaluator::new(weights, SHORTLIST);

    let mut ranked = Vec::with_capacity(candidates.len());
    for &turn in candidates {
        let position = turn.applied_to(game.board.position).flipped();
        let equity = -evaluator.evaluate(position).equity();
        ranked.push(Candidate { turn, position, equity }.shifted(noise * unit_noise(position)));
    }
    sort(&mut ranked);

    let depth = deepen(&mut ranked, &mut evaluator, max_rolls, budget);
    Ranking {
        moves: ranked.iter().map(Candidate::report).collect(),
        depth,
        nodes: evaluator.evaluations,
        noise: NOISE_EQUITY,
        ownership: None,
    }
}

impl Candidate {
    /// A finished game's value stays as it is.
    fn shifted(self, change: f32) -> Candidate {
        let change = if is_over(self.position) { 0.0 } else { change };
        Candidate { equity: (self.equity + change).clamp(-BACKGAMMON, BACKGAMMON), ..self }
    }

    fn report(&self) -> Ranked<Turn> {
        Ranked {
            chosen: self.turn,
            // Adding zero turns a negative zero into a plain one.
            score: (f64::from(self.equity) * 1e6).round() / 1e6 + 0.0,
            points: None,
            visits: None,
            win_probability: None,
            exact: is_over(self.position),
            line: vec![self.turn],
        }
    }
}

/// Takes the leading candidates through the [`STAGES`], and returns the depth that was reached.
fn deepen(ranked: &mut [Candidate], evaluator: &mut Evaluator, max_rolls: usize, budget: &Budget) -> u32 {
    let mut depth = 1;
    for (rolls, &(max_rivals, margin)) in (1..=max_rolls).zip(&STAGES) {
        let leader = ranked[0];
        let rivals = if rolls == 1 && budget.goal == Goal::EveryMove {
            ranked.len()
        } else {
            ranked.iter().take(max_rivals).filter(|rival| rival.equity >= leader.equity - margin).count()
        };
        if is_over(leader.position) || rivals == 1 && rolls > ROLLS_WITHOUT_RIVAL {
            break;
        }

        let look_ahead =
            |rival: &Candidate| Some(-evaluator.look_ahead(rival.position, rolls, budget)?.equity());
        let equities: Vec<f32> = ranked[..rivals].iter().map_while(look_ahead).collect();

        // A stage that was cut short still counts for the rivals that it did compare.
        if equities.len() >= rivals.min(2) {
            revise(ranked, &equities);
            depth += 1;
        }
        if equities.len() < rivals {
            break;
        }
    }
    depth
}

/// Gives the leading candidates their deeper `equities`. The others keep their distance from the old
/// leader, so that a shallow guess never overtakes a deep one.
fn revise(ranked: &mut [Candidate], equities: &[f32]) {
    let drift = equities[0] - ranked[0].equity;
    for (rank, candidate) in ranked.iter_mut().enumerate() {
        match equities.get(rank) {
            Some(equity) => candidate.equity = equity.clamp(-BACKGAMMON, BACKGAMMON),
            None => *candidate = candidate.shifted(drift),
        }
    }
    sort(ranked);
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
