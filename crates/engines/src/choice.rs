//! Choosing a move at any strength, including that of a given rating.

use outflank_compute::math;
use outflank_rules::game::rng::{Rng, hash_text, mix};

use crate::calibration::WinModel;
use crate::engine::{Budget, Effort, Engine, Goal, Ranked, Ranking, TOP_LEVEL, Watcher};
use crate::scale::Rung;
use crate::strength::Strength;

/// Ranks `candidates` within `budget`, which has the effort of `strength`. Each gets its win probability.
pub(crate) fn rank<G: Engine>(
    strength: Strength,
    game: &G,
    candidates: &[G::Move],
    budget: &Budget,
    watcher: Watcher<G::Move>,
) -> Ranking<G::Move> {
    let finish = |ranking| finished(game, ranking, budget);
    match (strength, watcher) {
        (Strength::Elo(player), _) if budget.goal == Goal::BestMove => {
            let mut rng = rng_for(game, candidates, budget);
            let rung = if rng.unit() < player.share { player.stronger } else { player.weaker };
            finish(choose_as(rung, game, candidates, budget))
        }
        (_, Some(watcher)) => {
            finish(game.search_watched(candidates, budget, Some(&|so_far| watcher(finish(so_far)))))
        }
        (_, None) => finish(game.search(candidates, budget)),
    }
}

/// Cuts a ranking to the moves that were asked for, and gives each its win probability.
fn finished<G: Engine>(game: &G, mut ranking: Ranking<G::Move>, budget: &Budget) -> Ranking<G::Move> {
    if let Goal::Top(count) = budget.goal {
        ranking.moves.truncate(count.get());
    }
    let model = G::calibration().win_model(
        game.variant(),
        match budget.effort {
            Effort::Level(level) => level,
            Effort::Until(_) | Effort::Nodes(_) => TOP_LEVEL,
        },
    );
    for ranked in &mut ranking.moves {
        ranked.win_probability = Some(win_probability(game, &model, ranked));
    }
    ranking
}

/// Chooses a move as one rung of the scale would, and returns a ranking that begins with it.
pub fn choose_as<G: Engine>(
    rung: Rung,
    game: &G,
    candidates: &[G::Move],
    budget: &Budget,
) -> Ranking<G::Move> {
    let budget = Budget { effort: Effort::Level(rung.level()), ..budget.clone() };
    if let Rung::Sharpness(sharpness) = rung
        && let Some(quick_scores) = game.quick_scores(candidates, &budget)
    {
        // The first number has chosen the rung.
        let mut rng = rng_for(game, candidates, &budget);
        rng.next_u64();

        let highest = quick_scores.iter().copied().fold(f32::MIN, f32::max);
        let odds: Vec<f32> =
            quick_scores.iter().map(|score| math::exp(sharpness * (score - highest))).collect();
        let drawn = rng.weighted(&odds);
        return game.search(&candidates[drawn..=drawn], &budget);
    }
    game.search(candidates, &budget)
}

/// Returns a generator seeded by the position, the dice that the candidates show, and the budget's variety,
/// so that the same request gets the same move.
fn rng_for<G: Engine>(game: &G, candidates: &[G::Move], budget: &Budget) -> Rng {
    let position = hash_text(&format!("{} {}", game.board(), candidates[0]));
    Rng::new(mix(position) ^ mix(budget.variety.unwrap_or(0)))
}

/// Returns the mover's expected result, to three decimal places. It is 0 or 1 only where the result is
/// proven.
fn win_probability<G: Engine>(game: &G, model: &WinModel, ranked: &Ranked<G::Move>) -> f64 {
    if ranked.exact {
        return if ranked.score == 0.0 { 0.5 } else { f64::from(ranked.score > 0.0) };
    }
    let expected = model.expected_result(game.advantage(ranked), game.moves_left());
    (1000.0 * expected).round().clamp(1.0, 999.0) / 1000.0
}
