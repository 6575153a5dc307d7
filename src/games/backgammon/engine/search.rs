//! Ranking a turn's candidates: all at a glance, then fewer and fewer of them more and more deeply.

use std::cmp::Reverse;
use std::sync::LazyLock;

use super::bearoff::BEAROFF;
use super::filter::SHORTLIST;
use super::lookahead::{Evaluator, is_over};
use super::weights::EMBEDDED;
use crate::backgammon::position::{OFF, Position};
use crate::backgammon::{Backgammon, Turn};
use crate::game::engine::{Budget, Effort, Engine, Goal, Ranked, Ranking, TOP_LEVEL};
use crate::game::rng::Rng;

/// For each further roll of look-ahead, the most candidates that get it, and how far behind the
/// best they may be. A roll multiplies the work by 21.
const STAGES: [(usize, f32); 5] = [(32, 0.3), (12, 0.12), (4, 0.04), (3, 0.02), (2, 0.01)];
/// A candidate that has no rival left is looked at no further than this.
const ROLLS_FOR_A_SCORE: usize = 2;

/// For each level, the rolls of look-ahead, and the most by which it misjudges a position on purpose.
const LEVELS: [(usize, f32); TOP_LEVEL as usize] =
    [(0, 0.8), (0, 0.45), (0, 0.27), (0, 0.17), (0, 0.1), (0, 0.05), (0, 0.0), (1, 0.0), (2, 0.0), (3, 0.0)];

/// The most that a game can be worth.
const BACKGAMMON: f32 = 3.0;

struct Candidate {
    turn: Turn,
    /// With the opponent on roll.
    position: Position,
    /// For the side that plays `turn`.
    equity: f32,
}

impl Engine for Backgammon {
    fn search(&self, candidates: &[Turn], budget: &Budget) -> Ranking<Turn> {
        let (most_rolls, blur) = match budget.effort {
            Effort::Level(level) => LEVELS[usize::from(level.clamp(1, TOP_LEVEL)) - 1],
            Effort::Until(_) => (STAGES.len(), 0.0),
        };
        let mut evaluator = Evaluator::new(&EMBEDDED, SHORTLIST);
        let glance = |&turn: &Turn| {
            let position = turn.applied_to(self.board.position).flipped();
            let equity = -evaluator.glance(position).equity();
            Candidate { turn, position, equity }.shifted(blur * noise(position))
        };
        let mut field: Vec<Candidate> = candidates.iter().map(glance).collect();
        sort(&mut field);

        let mut depth = 1;
        for (rolls, &(most, margin)) in (1..=most_rolls).zip(&STAGES) {
            let close =
                field.iter().take(most).filter(|rival| rival.equity >= field[0].equity - margin).count();
            let rivals = if rolls == 1 && budget.goal == Goal::EveryMove { field.len() } else { close };
            if is_over(field[0].position) || rivals == 1 && rolls > ROLLS_FOR_A_SCORE {
                break;
            }
            let look =
                |rival: &Candidate| Some(-evaluator.look_ahead(rival.position, rolls, budget)?.equity());
            let equities: Vec<f32> = field[..rivals].iter().map_while(look).collect();
            // A stage that was cut short still counts for the rivals that it did compare.
            if equities.len() >= rivals.min(2) {
                field = revised(field, &equities);
                depth += 1;
            }
            if equities.len() < rivals {
                break;
            }
        }
        let moves = field.iter().map(|Candidate { turn, position, equity }| Ranked {
            chosen: *turn,
            score: (f64::from(*equity) * 1e6).round() / 1e6 + 0.0,
            exact: is_over(*position),
            line: vec![*turn],
        });
        Ranking { moves: moves.collect(), depth, nodes: evaluator.evaluations }
    }

    fn warm_up() {
        LazyLock::force(&EMBEDDED);
        LazyLock::force(&BEAROFF);
    }
}

impl Candidate {
    /// A finished game's value stays as it is.
    fn shifted(self, change: f32) -> Candidate {
        let change = if is_over(self.position) { 0.0 } else { change };
        Candidate { equity: (self.equity + change).clamp(-BACKGAMMON, BACKGAMMON), ..self }
    }
}

/// Gives the leading candidates their deeper `equities`. The others keep their distance from the old
/// leader, so that a shallow guess never overtakes a deep one.
fn revised(field: Vec<Candidate>, equities: &[f32]) -> Vec<Candidate> {
    let drift = equities[0] - field[0].equity;
    let revise = |(rank, candidate): (usize, Candidate)| match equities.get(rank) {
        Some(&equity) => Candidate { equity, ..candidate }.shifted(0.0),
        None => candidate.shifted(drift),
    };
    let mut field: Vec<Candidate> = field.into_iter().enumerate().map(revise).collect();
    sort(&mut field);
    field
}

/// Best first. Where the result is certain whatever is played, the play that ends the game soonest.
fn sort(field: &mut [Candidate]) {
    let haste = |candidate: &Candidate| Reverse(candidate.position.opponent.count(OFF));
    field.sort_by(|a, b| (b.equity + 0.0).total_cmp(&(a.equity + 0.0)).then_with(|| haste(a).cmp(&haste(b))));
}

/// A number between -1 and 1, most often near 0, that follows from the position.
fn noise(position: Position) -> f32 {
    let mut rng = Rng::new(position.fingerprint());
    let mut draw = || rng.below(1 << 16) as f32 / 65536.0;
    draw() - draw()
}
