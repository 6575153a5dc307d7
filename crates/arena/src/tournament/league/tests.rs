use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use futures_util::FutureExt;
use outflank_engines::catalog;
use outflank_engines::erased::{AnyRecord, BoxedRecord};
use outflank_rules::game::rng::Rng;

use super::*;
use crate::referee::question::new_game_id;
use crate::statistics::elo::expected_score;
use crate::tournament::contest::GameKey;
use crate::wire::json;
use crate::wire::moves::{Moves, TimedMove};
use crate::wire::referee::{BotSpec, ClockSpec};
use crate::wire::tournament::TournamentReport;

/// Makes games up, and hangs for ever once it has made `games_left`, as if it had been killed.
struct MadeUp {
    games_left: Cell<usize>,
    journal: RefCell<Vec<u8>>,
}

impl Players for MadeUp {
    async fn warm_up(&self, _: &Bot, _: &dyn AnyRecord, _: Clock) -> Result<Option<Box<Fault>>, Problem> {
        Ok(None)
    }

    async fn play(
        &self,
        bots: BySide<&Bot>,
        mut record: BoxedRecord,
        _: Clock,
        _: impl Fn(&TimedMove, &dyn AnyRecord),
    ) -> Result<FinishedGame, Problem> {
        let Some(left) = self.games_left.get().checked_sub(1) else { return std::future::pending().await };
        self.games_left.set(left);
        let (side, played) = (record.require_mover()?, record.play_as_player("resign")?.into());
        let mut moves = Moves::default();
        moves.push(&TimedMove {
            side,
            played,
            ms: json::Number(1.0),
            score: None,
            depth: None,
            comment: None,
        });
        let (result, versions) = (record.outcome().unwrap().into(), bots.map(Bot::version));
        Ok(FinishedGame { record, result, moves, fault: None, game_id: new_game_id(), versions })
    }

    fn version(&self, _: &Bot) -> Option<String> {
        None
    }
}

impl Observer for MadeUp {
    fn notify(&self, line: Line) {
        self.journal.borrow_mut().extend(json::line(&line));
    }
}

impl MadeUp {
    /// Runs the league of these entrants, each in its version, and of a benchmark. Returns how many games it played.
    fn run(&self, entrants: &BTreeMap<String, usize>, opponents: u32, games_before_kill: usize) -> usize {
        let (game_type, limits) = (catalog::DEFAULT, &Limits::COMMAND_LINE);
        let member = |name: &str, spec: BotSpec| Member {
            is_benchmark: spec.url.is_none(),
            bot: Bot::check(&BotSpec { name: Some(name.to_owned()), ..spec }, game_type, limits).unwrap(),
        };
        let at_url =
            |version| BotSpec { url: Some(format!("http://bot.invalid/{version}")), ..BotSpec::default() };
        let mut members: Vec<_> =
            entrants.iter().map(|(name, version)| member(name, at_url(version))).collect();
        members.push(member("yardstick", BotSpec { elo: Some(700), ..BotSpec::default() }));

        let clock = Clock::new(ClockSpec::default(), Duration::ZERO, limits).unwrap();
        let terms = Terms {
            game_type,
            settings: Settings::default(),
            clock,
            seed: None,
            games_per_pair: 2,
            opponents,
        };
        let league = League::open(terms, Journal::read(&self.journal.borrow()).unwrap()).unwrap();
        let (mut season, lines) = league.enter(members, &[]).unwrap();
        lines.iter().for_each(|line| self.notify(line.line()));

        self.games_left.set(games_before_kill);
        let playing = season.play(self, self, 3, Instant::now() + Duration::from_secs(3600));
        assert!(playing.now_or_never().is_none_or(|is_complete| is_complete.unwrap()));
        games_before_kill - self.games_left.get()
    }

    fn results(&self) -> Results {
        Results::of(Journal::read(&self.journal.borrow()).unwrap(), catalog::DEFAULT).unwrap()
    }
}

fn ids(report: &TournamentReport, is_wanted: impl Fn(&TournamentGame) -> bool) -> BTreeSet<String> {
    report.games.iter().filter(|game| is_wanted(game)).filter_map(|game| game.game_id.clone()).collect()
}

#[test]
fn whatever_is_handed_in_and_whenever_it_is_killed_only_the_missing_games_are_played() {
    let mut rng = Rng::new(26);
    for _ in 0..40 {
        let league = MadeUp { games_left: Cell::new(0), journal: RefCell::default() };
        let mut entrants = BTreeMap::new();
        league.run(&entrants, 40, 0);
        for _ in 0..12 {
            let before = league.results().report;
            let name = format!("bot {}", rng.below(6));
            match rng.below(4) {
                0 => _ = entrants.remove(&name),
                _ => _ = entrants.insert(name.clone(), rng.below(3)),
            }
            let is_killed = rng.below(3) == 0;
            league.run(&entrants, 40, if is_killed { rng.below(6) } else { usize::MAX });

            let report = league.results().report;
            let kept = ids(&before, |game| !game.names().contains(&name.as_str()));
            assert!(kept.is_subset(&ids(&report, |_| true)), "no other bot's game is lost or played again");
            assert_eq!(report.standings.len(), entrants.len() + 1);
            for (name, bot) in report.games.iter().flat_map(TournamentGame::identities) {
                assert!(bot.is_built_in() || bot.bot.starts_with(&format!("bot.invalid/{}", entrants[name])));
            }
            if !is_killed {
                assert_eq!(report.games.len(), entrants.len() * (entrants.len() + 1));
                assert!(
                    !report.interrupted
                        && report.standings.iter().any(|bot| bot.built_in && bot.elo == 700.0)
                );

                let length = league.journal.borrow().len();
                assert_eq!(league.run(&entrants, 40, usize::MAX), 0);
                assert_eq!(league.journal.borrow().len(), length, "an unchanged league adds no line");
            }
        }
    }
}

#[test]
fn in_a_large_league_a_new_version_plays_its_own_opponents_and_the_old_one_keeps_a_rating() {
    let league = MadeUp { games_left: Cell::new(0), journal: RefCell::default() };
    let mut entrants: BTreeMap<_, _> = (0..30).map(|number| (format!("bot {number:02}"), 1)).collect();
    let first = league.run(&entrants, 6, usize::MAX);
    assert!((30 * 7..=30 * 8).contains(&first), "{first}");

    for (name, version) in [("bot 07", 2), ("bot 07", 3), ("late", 1)] {
        entrants.insert(name.to_owned(), version);
        let before = ids(&league.results().report, |_| true);
        assert_eq!(league.run(&entrants, 6, usize::MAX), 2 * (6 + 1), "{name}");
        assert!(ids(&league.results().report, |game| !game.names().contains(&name)).is_subset(&before));
    }
    let Results { earlier, report, .. } = league.results();
    assert_eq!(Vec::from_iter(earlier.keys().map(|name| &**name)), ["bot 07"]);
    assert!(earlier["bot 07"].len() == 2 && earlier["bot 07"].iter().all(|version| version.elo.is_some()));
    assert_eq!(report.notices, [""; 0]);
}

#[test]
fn versions_that_arrive_together_meet_at_most_their_number_and_mostly_their_equals() {
    let mut rng = Rng::new(4);
    for (count, opponents) in [(5, 2), (12, 4), (13, 3), (60, 10), (200, 40)] {
        let strengths: Vec<f64> = (0..count).map(|_| 1600.0 * rng.unit()).collect();
        let (entrants, seed) = (Vec::from_iter(0..count), Seed::from([count as u8; 32]));
        let mut ledger = Ledger::new(vec![false; count]);
        let mut gaps = Vec::new();
        while let pairs @ [_, ..] = &pairing::next_pairs(&ledger, &entrants, opponents, &seed)[..] {
            for [black, white] in pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
                let (key, lead) =
                    (GameKey::new(BySide { black, white }, 0), strengths[black] - strengths[white]);
                assert!(black != white && !ledger.has(key));
                let winner = if rng.unit() < expected_score(lead) { Side::Black } else { Side::White };
                ledger.add_result(key, ledger.next_index, Some(winner));
                gaps.push(lead.abs());
            }
        }

        let met = |bot| ledger.opponents(bot).count() as u32;
        assert!(
            (0..count).all(|bot| (opponents - opponents.div_ceil(10)..=opponents).contains(&met(bot))),
            "{count}"
        );
        assert!(10 * (0..count).map(met).sum::<u32>() >= 9 * count as u32 * opponents, "{count}");
        // Two bots that are chosen at random are 533 Elo apart on average.
        let gap = gaps.iter().sum::<f64>() / gaps.len() as f64;
        assert!(count < 60 || gap < 400.0, "{count} entrants meet across {gap} Elo");
    }
}
