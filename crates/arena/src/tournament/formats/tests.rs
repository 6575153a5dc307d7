//! Pairing and ranking, on made-up results: seeded properties for every size of field, and worked examples.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use outflank_engines::catalog;
use outflank_rules::game::BySide;
use outflank_rules::game::rng::{Rng, mix};
use serde_json::json;

use super::pairer::Pairer;
use super::pairings::StoredPairings;
use super::schedule::Fixture;
use crate::tournament::contest::{Contest, Field, GameKey, Games, Status};
use crate::tournament::standings::{self, Order};
use crate::wire::Limits;
use crate::wire::contest::{Format, Pairing};
use crate::wire::tournament::{Standing, TournamentGame};

fn contest(
    game: &str,
    names: impl IntoIterator<Item = String>,
    format: Format,
    stages: Option<u32>,
) -> Contest {
    let field = Field::new(names.into_iter().map(Arc::from));
    Contest::new(catalog::find(game).unwrap(), field, format, 2, stages, &Limits::COMMAND_LINE).unwrap()
}

fn numbered(bots: usize) -> impl Iterator<Item = String> {
    (0..bots).map(|bot| bot.to_string())
}

/// With no `black_discs`, it was stopped, and Black won.
fn game(names: [&str; 2], stage: u32, round: u32, black_discs: Option<u32>) -> TournamentGame {
    let winner = black_discs
        .map_or(Some("black"), |discs| (discs != 32).then_some(if discs > 32 { "black" } else { "white" }));
    let score = black_discs.map(|discs| json!({"black": discs, "white": 64 - discs}));
    let result =
        json!({"winner": winner, "reason": "score", "score": score, "places": {"black": 1, "white": 1}});
    let game = json!({"stage": stage, "round": round, "opening": "", "black": names[0], "white": names[1],
        "result": result, "transcript": "", "moves": []});
    serde_json::from_str(&game.to_string()).unwrap()
}

/// A result that follows from the names and the round, as a deterministic bot's does.
fn result_of(contest: &Contest, fixture: Fixture) -> TournamentGame {
    let names = [fixture.bots.black, fixture.bots.white].map(|bot| &*contest.field.names[bot]);
    let [black, white] = names.map(|name| name.parse::<u64>().unwrap());
    let discs = 28 + mix(black << 32 | white << 8 | u64::from(fixture.round)) % 9;
    TournamentGame {
        index: fixture.index as u32,
        ..game(names, fixture.stage, fixture.round, Some(discs as u32))
    }
}

struct Played {
    pairer: Pairer,
    games: Games,
    /// In the order in which they ended.
    journal: Vec<TournamentGame>,
}

impl Played {
    /// Plays to the end, from what an earlier run has stored. A stage's games end in any order.
    fn from(contest: &Contest, listed: &[Pairing], stored: &[TournamentGame], rng: &mut Rng) -> Played {
        let pairings = StoredPairings::read(contest, listed, stored).unwrap();
        let mut pairer = Pairer::new(contest.clone(), "5eed".parse().unwrap(), pairings);
        let key = |game: &TournamentGame| GameKey::new(contest.field.bots_of(game).unwrap(), game.round);
        let mut games: Games = stored.iter().map(|game| (key(game), game.clone())).collect();

        let mut journal = stored.to_vec();
        loop {
            let mut due: Vec<_> = pairer.unplayed(&games).collect();
            if due.is_empty() && pairer.advance(&mut games).is_none() {
                return Played { pairer, games, journal };
            }
            while !due.is_empty() {
                let fixture = due.swap_remove(rng.below(due.len()));
                journal.push(result_of(contest, fixture));
                games.insert(fixture.key(), result_of(contest, fixture));
            }
        }
    }

    fn whole(contest: &Contest) -> Played {
        Played::from(contest, &[], &[], &mut Rng::new(contest.field.len() as u64))
    }

    fn pairings(&self) -> Vec<Pairing> {
        self.pairer.pairings(&self.games)
    }

    fn standings(&self) -> Vec<Standing> {
        standings::compute(&self.pairer, &self.games, Order::of(self.pairer.contest.format, 1, None)).0
    }

    fn outcome(&self) -> serde_json::Value {
        json!([self.pairings(), self.games.values().collect::<Vec<_>>(), self.standings()])
    }
}

/// The least sum of squared differences in points, over every way to pair `bots` that repeats no meeting.
fn least_cost(bots: &[&str], cost: &impl Fn(&str, &str) -> Option<i64>) -> Option<i64> {
    let Some((first, others)) = bots.split_first() else { return Some(0) };
    let with = |partner: usize| {
        let rest = [&others[..partner], &others[partner + 1..]].concat();
        Some(cost(first, others[partner])? + least_cost(&rest, cost)?)
    };
    (0..others.len()).filter_map(with).min()
}

#[test]
fn a_swiss_of_half_its_field_repeats_no_pair_or_bye_and_pairs_as_closely_as_it_can() {
    for bots in 2..=64_usize {
        let stages = bots.div_ceil(2) as u32;
        let played = Played::whole(&contest("reversi", numbered(bots), Format::Swiss, Some(stages)));
        let pairings = played.pairings();
        assert_eq!(pairings.len(), bots.div_ceil(2) * stages as usize, "{bots} bots");

        let mut half_points: HashMap<&str, i64> = HashMap::new();
        let mut met = HashSet::new();
        let mut byes = HashSet::new();
        for stage in pairings.chunk_by(|a, b| a.stage == b.stage) {
            assert_eq!(stage.iter().flat_map(Pairing::names).collect::<HashSet<_>>().len(), bots);
            let pairs: Vec<[&str; 2]> =
                stage.iter().filter_map(|pairing| Some([&*pairing.a, pairing.b.as_deref()?])).collect();

            // Any five pairs are as close as their ten bots can be, which for a small field is all of it.
            let points = |bot: &str| half_points.get(bot).copied().unwrap_or(0);
            let cost = |a: &str, b: &str| (!met.contains(&[a, b])).then(|| (points(a) - points(b)).pow(2));
            for some in pairs.chunks(5) {
                let actual: Option<i64> = some.iter().map(|[a, b]| cost(a, b)).sum();
                assert!(actual.is_some(), "{bots} bots: a pair of {some:?} has met");
                assert_eq!(actual, least_cost(some.as_flattened(), &cost), "{bots} bots: {some:?}");
            }

            met.extend(pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]));
            for bye in stage.iter().filter(|pairing| pairing.b.is_none()) {
                assert!(byes.insert(&bye.a), "{bots} bots: {} has two byes", bye.a);
                *half_points.entry(&bye.a).or_default() += 4;
            }
            for game in played.journal.iter().filter(|game| game.stage == stage[0].stage) {
                let black =
                    game.result.score.as_ref().map(|score| (score.black.0 as i64 - 32).signum()).unwrap();
                *half_points.entry(&game.black).or_default() += 1 + black;
                *half_points.entry(&game.white).or_default() += 1 - black;
            }
        }
        assert!(
            played.standings().iter().all(|bot| 2.0 * bot.points.0 == half_points[bot.name.as_str()] as f64)
        );
    }
}

#[test]
fn a_resumed_run_equals_an_unbroken_one_with_its_pairings_or_without() {
    let mut rng = Rng::new(1);
    for (bots, format) in (2..=64).flat_map(|bots| [(bots, Format::Swiss), (bots, Format::Knockout)]) {
        let contest = contest("reversi", numbered(bots), format, None);
        let whole = Played::whole(&contest);

        let stored = &whole.journal[..rng.below(whole.journal.len() + 1)];
        let mut listed = whole.pairings();
        listed.retain(|pairing| stored.iter().any(|game| game.stage == pairing.stage));
        for listed in [&listed[..], &[]] {
            let resumed = Played::from(&contest, listed, stored, &mut rng);
            assert_eq!(
                resumed.outcome(),
                whole.outcome(),
                "{bots} bots, {format:?}, after {} games",
                stored.len()
            );
        }
    }
}

#[test]
fn the_order_of_entry_decides_nothing_in_a_swiss_or_a_round_robin() {
    for (bots, format) in [(7, Format::Swiss), (24, Format::Swiss), (6, Format::RoundRobin)] {
        let ranks = |names: Vec<String>| {
            let standings = Played::whole(&contest("reversi", names, format, None)).standings();
            standings
                .into_iter()
                .map(|bot| (bot.rank, bot.name, bot.points.0, bot.tiebreak.0))
                .collect::<Vec<_>>()
        };
        let names: Vec<_> = numbered(bots).collect();
        assert_eq!(ranks(names.iter().rev().cloned().collect()), ranks(names));
    }
}

#[test]
fn a_knockout_gives_its_best_seeds_the_byes_and_ranks_by_how_far_each_got() {
    for bots in 2..=64_usize {
        let played = Played::whole(&contest("reversi", numbered(bots), Format::Knockout, None));
        let pairings = played.pairings();

        let byes: HashSet<_> =
            pairings.iter().filter(|pairing| pairing.b.is_none()).map(|bye| bye.a.to_string()).collect();
        assert_eq!(byes, numbered(bots.next_power_of_two() - bots).collect());
        assert_eq!(pairings.len() - byes.len(), bots - 1);

        let standings = played.standings();
        assert_eq!(pairings.last().unwrap().winner.as_deref(), Some(standings[0].name.as_str()));
        for (place, bot) in standings.iter().enumerate() {
            assert_eq!(bot.rank, place.checked_ilog2().map_or(1, |stages| 1 + (1 << stages)), "{bots} bots");
        }
    }
}

/// Each row is a stage, Black, White and Black's discs. Returns each bot's rank, name, points and tie-break.
fn rank(contest: Contest, rows: &[(u32, &str, &str, Option<u32>)]) -> Vec<(u32, String, f64, f64)> {
    let stored: Vec<_> =
        rows.iter().map(|&(stage, black, white, discs)| game([black, white], stage, 0, discs)).collect();
    let played = Played::from(&contest, &[], &stored, &mut Rng::new(0));
    assert_eq!(played.journal.len(), rows.len());
    played.standings().into_iter().map(|bot| (bot.rank, bot.name, bot.points.0, bot.tiebreak.0)).collect()
}

fn three_bots(game: &str, format: Format) -> Contest {
    contest(game, ["A", "B", "C"].map(String::from), format, None)
}

/// C has the first bye, and B the second.
const SWISS_OF_THREE: [(u32, &str, &str, Option<u32>); 4] =
    [(0, "A", "B", Some(40)), (0, "B", "A", Some(32)), (1, "A", "C", None), (1, "C", "A", Some(50))];

#[test]
fn the_brightwell_quotient_agrees_with_a_worked_example() {
    // A has 2½ points, with 40 + 32 + 64 + 14 discs: 150 + 6 * (2½ + 2½ + 3 + 3) = 216.
    // B has 2½, with 24 + 32 and twice 32 for the bye: 120 + 6 * (2½ + 2½, and twice its own 2½) = 180.
    // C has 3, with twice 32, 0 and 50: 114 + 6 * (twice its own 3, and 2½ + 2½) = 180.
    let expected = [(1, "C".into(), 3.0, 180.0), (2, "A".into(), 2.5, 216.0), (3, "B".into(), 2.5, 180.0)];
    assert_eq!(rank(three_bots("reversi", Format::Swiss), &SWISS_OF_THREE), expected);
}

#[test]
fn games_against_a_bot_that_has_withdrawn_count_as_a_byes_do() {
    let mut contest = three_bots("reversi", Format::Swiss);
    contest.field.set_status("B", Status::Withdrawn);
    // A: 32 + 32 + 64 + 14 + 6 * (twice its own 2½, and 3 + 3) = 208.
    assert_eq!(rank(contest, &SWISS_OF_THREE), [(1, "C".into(), 3.0, 180.0), (2, "A".into(), 2.5, 208.0)]);
}

#[test]
fn other_games_have_buchholz_in_a_swiss_and_sonneborn_berger_in_a_round_robin() {
    let buchholz = [(1, "C".into(), 3.0, 5.5), (2, "A".into(), 2.5, 5.5), (3, "B".into(), 2.5, 5.0)];
    assert_eq!(rank(three_bots("checkers", Format::Swiss), &SWISS_OF_THREE), buchholz);

    // Black wins every game but one, so A has 3 points, B 2 and C 1.
    let mut rows = ["AB", "BA", "AC", "BC", "CB", "CA"].map(|pair| (0, &pair[..1], &pair[1..], Some(40)));
    let level = rank(three_bots("checkers", Format::RoundRobin), &rows);
    assert!(level.iter().all(|&(rank, ..)| rank == 1), "{level:?}");
    rows[5].3 = Some(0);
    let sonneborn_berger = [(1, "A".into(), 3.0, 4.0), (2, "B".into(), 2.0, 4.0), (3, "C".into(), 1.0, 2.0)];
    assert_eq!(rank(three_bots("checkers", Format::RoundRobin), &rows), sonneborn_berger);
}

#[test]
fn a_level_tie_plays_three_more_rounds_and_then_goes_by_discs_and_by_seeding() {
    let contest = contest("reversi", numbered(2), Format::Knockout, None);
    for (last_discs, winner) in [(40, "0"), (41, "1")] {
        let mut games = Games::new();
        let mut pairer = Pairer::new(contest.clone(), "00".parse().unwrap(), StoredPairings::none(&contest));
        pairer.advance(&mut games);
        for round in 0..4 {
            assert_eq!(pairer.unplayed(&games).map(|fixture| fixture.round).collect::<Vec<_>>(), [round; 2]);
            let discs = if round == 3 { last_discs } else { 40 };
            games.insert(
                GameKey::new(BySide { black: 0, white: 1 }, round),
                game(["0", "1"], 0, round, Some(40)),
            );
            games.insert(
                GameKey::new(BySide { black: 1, white: 0 }, round),
                game(["1", "0"], 0, round, Some(discs)),
            );
        }
        assert_eq!(pairer.unplayed(&games).count(), 0);
        assert_eq!(pairer.pairings(&games)[0].winner.as_deref(), Some(winner));
    }
}
