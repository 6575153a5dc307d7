//! Works out the match equity table.
//!
//! The network says how often a game ends in a gammon. The cube follows Keeler and Spencer's continuous model,
//! in which the chance of winning drifts without jumps. A side then doubles just when the other may as well take
//! as drop, and between such points the chance of the match is a straight line.

use outflank_engines::backgammon::chances::{Chances, GammonValues};
use outflank_engines::backgammon::filter::SHORTLIST;
use outflank_engines::backgammon::lookahead::{Evaluator, Play};
use outflank_engines::backgammon::match_equity::MatchEquityTable;
use outflank_engines::backgammon::plays::Roll;
use outflank_engines::backgammon::weights::EMBEDDED;
use outflank_engines::engine::{Budget, Effort};
use outflank_rules::backgammon::position::Position;
use outflank_rules::game::match_score::MAX_LENGTH;

/// The rolls of look-ahead with which an opening is valued.
const ROLLS: usize = 1;

/// Returns the table, as the engine embeds it.
pub(super) fn json() -> String {
    let MatchEquityTable { until_crawford, after_crawford } = work_out();
    let row = |row: &Vec<f32>| format!("{row:?}");
    let rows: Vec<_> = until_crawford.iter().map(row).collect();
    format!(
        "{{\"until_crawford\": [\n{}\n],\n\"after_crawford\": {}}}",
        rows.join(",\n"),
        row(&after_crawford)
    )
}

/// Each score follows from those that are nearer the end of the match.
fn work_out() -> MatchEquityTable {
    let openings = openings();
    let mut usual = Chances::default();
    for &(probability, chances) in &openings {
        usual.add(probability, chances);
    }
    // Neither side has an edge before the first roll.
    let [_, gammon, backgammon, gammon_lost, backgammon_lost] = usual.0.map(f64::from);
    let (gammon, backgammon) = (gammon + gammon_lost, backgammon + backgammon_lost);
    let margins = [1.0 - gammon, gammon - backgammon, backgammon];

    let mut table = MatchEquityTable::default();
    for trailer in 1..=MAX_LENGTH {
        table.after_crawford.push(after_crawford(&table, trailer, &openings) as f32);
        table.until_crawford.push(Vec::new());
        for leader in 1..trailer {
            let chance = Game { table: &table, margins, own: trailer, other: leader }.chance();
            table.until_crawford[trailer as usize - 1].push(chance as f32);
        }
        table.until_crawford[trailer as usize - 1].push(0.5);
    }
    table
}

/// Lists how a game may stand when one side first has the chance to double: each way's probability, and that
/// side's chances. That is after the other side's opening move, which may be the game's first or its second.
fn openings() -> Vec<(f32, Chances)> {
    let mut evaluator = Evaluator::new(&EMBEDDED, SHORTLIST);
    let budget = Budget::new(Effort::Nodes(u64::MAX));
    let mut positions = Vec::new();

    let first_plays = Roll::ALL.iter().zip(evaluator.best_plays(Position::START, GammonValues::MONEY));
    for (_, Play { position, .. }) in first_plays.filter(|(roll, _)| roll.high != roll.low) {
        // There are 15 opening rolls, and either side may have thrown it.
        let probability = 1.0 / 30.0;
        positions.push((probability, position));
        let replies = Roll::ALL.iter().zip(evaluator.best_plays(position, GammonValues::MONEY));
        positions.extend(replies.map(|(roll, reply)| (probability * roll.probability(), reply.position)));
    }

    let valued = |(probability, position)| {
        let chances = evaluator.look_ahead(position, GammonValues::MONEY, ROLLS, &budget);
        (probability, chances.expect("the budget has no limit"))
    };
    positions.into_iter().map(valued).collect()
}

/// After the Crawford game the trailer has nothing to lose, and doubles at once. The leader takes or drops.
fn after_crawford(table: &MatchEquityTable, trailer: u32, openings: &[(f32, Chances)]) -> f64 {
    if trailer == 1 {
        return 0.5;
    }
    let stakes = table.stakes(trailer, 1, 2);
    let dropped = table.chance(trailer - 1, 1, true);
    let taken = |chances: Chances| stakes.match_chance(chances.equity_at(stakes.gammon_values()));
    openings.iter().map(|&(probability, chances)| f64::from(probability) * taken(chances).min(dropped)).sum()
}

/// A game up to and including the Crawford game, for a side that needs `own` points against `other`.
struct Game<'a> {
    table: &'a MatchEquityTable,
    /// The shares of games that end in a single game, a gammon and a backgammon.
    margins: [f64; 3],
    own: u32,
    other: u32,
}

/// A chance of winning the game, with the chance of the match that goes with it.
#[derive(Clone, Copy)]
struct Point {
    game: f64,
    of_match: f64,
}

/// A double that may as well be taken as dropped, for each side. A side that cannot gain by doubling has the
/// end of the game in its place.
struct CashPoints {
    own: Point,
    other: Point,
}

impl Game<'_> {
    fn chance(&self) -> f64 {
        let (lost, won) = self.ends(1);
        let is_crawford = self.other == 1;
        let CashPoints { own, other } =
            if is_crawford { CashPoints { own: won, other: lost } } else { self.cash_points(1) };
        other.of_match + (own.of_match - other.of_match) * (0.5 - other.game) / (own.game - other.game)
    }

    /// Returns the points at which the game is lost and won, with this `cube`.
    fn ends(&self, cube: u32) -> (Point, Point) {
        let stakes = self.table.stakes(self.own, self.other, cube);
        let mean =
            |chances: [f64; 3]| chances.iter().zip(self.margins).map(|(chance, share)| chance * share).sum();
        (Point { game: 0.0, of_match: mean(stakes.lost) }, Point { game: 1.0, of_match: mean(stakes.won) })
    }

    fn cash_points(&self, cube: u32) -> CashPoints {
        let (lost, won) = self.ends(cube);
        if cube >= self.own.max(self.other) {
            return CashPoints { own: won, other: lost };
        }

        // A side that takes owns the cube, so its line runs from a loss to its own cash point.
        let (doubly_lost, doubly_won) = self.ends(2 * cube);
        let redoubles = self.cash_points(2 * cube);
        let cashed = self.table.stakes(self.own, self.other, cube);
        CashPoints {
            own: if cube < self.own {
                point_between(redoubles.other, doubly_won, cashed.won[0])
            } else {
                won
            },
            other: if cube < self.other {
                point_between(doubly_lost, redoubles.own, cashed.lost[0])
            } else {
                lost
            },
        }
    }
}

/// Finds the point on a line that has this chance of the match.
fn point_between(low: Point, high: Point, of_match: f64) -> Point {
    let share = (of_match - low.of_match) / (high.of_match - low.of_match);
    Point { game: low.game + share * (high.game - low.game), of_match }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_embedded_table_is_what_the_embedded_network_gives() {
        assert!(
            super::json() == include_str!("../../../engines/src/backgammon/match_equity.json").trim_end()
        );
    }
}
