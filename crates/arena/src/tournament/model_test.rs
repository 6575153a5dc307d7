//! Seeded random histories of a tournament, checked after each step against a model of what must hold.
//!
//! The bots are made up, and everything else is real: the requests, the runs and the journal's text.
//! `OUTFLANK_HISTORIES` sets how many histories each format has.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};

use futures_util::FutureExt;
use outflank_engines::catalog;
use outflank_engines::erased::{AnyRecord, BoxedRecord};
use outflank_rules::game::rng::Rng;
use outflank_rules::game::{BySide, Setup, Side};
use serde_json::{Value, json};

use super::Tournament;
use super::journal::Journal;
use super::players::Players;
use super::records::StoredResults;
use super::run::run;
use crate::pool::memory::{Allowance, Reservation};
use crate::referee::Observer;
use crate::referee::bot::Bot;
use crate::referee::clock::Clock;
use crate::referee::play::FinishedGame;
use crate::wire::contest::Format;
use crate::wire::json::{self, Number};
use crate::wire::moves::{Moves, TimedMove};
use crate::wire::referee::{Fault, FaultCode};
use crate::wire::stream::{Line, Ruling};
use crate::wire::tournament::TournamentReport;
use crate::wire::{Limits, Problem};

const DEFAULT_HISTORIES: u64 = 500;
const STEPS: usize = 5;
const LIMITS: &Limits = &Limits::COMMAND_LINE;

struct Entrant {
    name: String,
    is_down: bool,
    version: u32,
}

/// The bots. As at a URL, a bot's version is known only once it has been called.
struct World {
    entrants: Vec<Entrant>,
    called: RefCell<BTreeSet<String>>,
    rng: RefCell<Rng>,
    games_played: Cell<u32>,
}

impl World {
    fn entrant(&self, bot: &Bot) -> &Entrant {
        self.entrants.iter().find(|entrant| *entrant.name == *bot.name).unwrap()
    }

    fn below(&self, bound: usize) -> usize {
        self.rng.borrow_mut().below(bound)
    }
}

fn fault(side: Side) -> Box<Fault> {
    let (detail, board) = Default::default();
    Box::new(Fault {
        status: None,
        limit: None,
        side,
        code: FaultCode::BadReply,
        detail,
        board,
        dice: None,
        legal: Vec::new(),
        reply: None,
    })
}

impl Players for World {
    async fn warm_up(&self, bot: &Bot, _: &dyn AnyRecord, _: Clock) -> Result<Option<Box<Fault>>, Problem> {
        if self.entrant(bot).is_down {
            return Ok(Some(fault(Side::Black)));
        }
        self.called.borrow_mut().insert(bot.name.to_string());
        Ok(None)
    }

    /// One side forfeits at its first move, which is the cheapest game that replays.
    async fn play(
        &self,
        bots: BySide<&Bot>,
        mut record: BoxedRecord,
        _: Clock,
        _: impl Fn(&TimedMove, &dyn AnyRecord),
    ) -> Result<FinishedGame, Problem> {
        let mut moves = Moves::default();
        if self.below(2) == 0 {
            let played = record.play_as_player("f5")?.into();
            moves.push(&TimedMove {
                side: Side::Black,
                played,
                ms: Number(1.0),
                score: None,
                depth: None,
                comment: None,
            });
        }
        let fault = fault(record.turn().unwrap());
        record.stop(fault.penalty())?;

        self.games_played.set(self.games_played.get() + 1);
        let (game_id, result) = (self.games_played.get().to_string(), record.outcome().unwrap().into());
        let versions = bots.map(|bot| self.version(bot));
        Ok(FinishedGame { record, result, moves, fault: Some(fault), game_id, versions })
    }

    fn version(&self, bot: &Bot) -> Option<String> {
        self.called.borrow().contains(&*bot.name).then(|| self.entrant(bot).version.to_string())
    }
}

/// What the model needs of a line.
#[derive(Clone)]
enum Fact {
    Game { id: String, names: [String; 2] },
    Ruling(Ruling),
    Other,
}

/// The lines of a journal, as text and as facts.
#[derive(Clone, Default)]
struct Lines(RefCell<Vec<(String, Fact)>>);

impl Observer for Lines {
    fn notify(&self, line: Line) {
        let fact = match &line {
            Line::Game { game } => {
                Fact::Game { id: game.game_id.clone().unwrap(), names: game.names().map(str::to_owned) }
            }
            Line::Ruling(ruling) => Fact::Ruling((*ruling).clone()),
            _ => Fact::Other,
        };
        self.0.borrow_mut().push((String::from_utf8(json::line(&line)).unwrap(), fact));
    }
}

impl Lines {
    fn joined(&self, separator: &str) -> String {
        self.0.borrow().iter().map(|(text, _)| text.as_str()).collect::<Vec<_>>().join(separator)
    }

    /// Reads them as a file whose last line a kill has torn.
    fn read(&self) -> Journal {
        Journal::read((self.joined("") + r#"{"type":"#).as_bytes()).unwrap()
    }

    /// The model: a game counts unless a later rerun has set it aside, or a withdrawal leaves it out.
    fn games_that_count(&self, format: Format) -> BTreeSet<String> {
        let lines = self.0.borrow();
        let mut games: Vec<(&String, &[String; 2])> = Vec::new();
        let mut withdrawn = BTreeSet::new();
        for (_, fact) in lines.iter() {
            match fact {
                Fact::Game { id, names } => games.push((id, names)),
                Fact::Ruling(Ruling::Rerun { name, .. }) => {
                    games.retain(|(_, names)| !names.contains(name));
                    withdrawn.remove(name);
                }
                Fact::Ruling(Ruling::Same { name, .. }) => _ = withdrawn.remove(name),
                Fact::Ruling(Ruling::Withdraw { name }) => _ = withdrawn.insert(name),
                _ => {}
            }
        }
        games.retain(|(_, names)| format.has_stages() || !names.iter().any(|name| withdrawn.contains(name)));
        games.into_iter().map(|(id, _)| id.clone()).collect()
    }
}

struct History {
    world: World,
    format: Format,
    journal: Lines,
    /// The steps so far, for a failure to show.
    log: String,
}

impl History {
    fn request(&self, more: &Value) -> Value {
        let bot = |entrant: &Entrant| json!({"name": entrant.name, "url": format!("http://{}.invalid", entrant.name)});
        let bots: Vec<_> = self.world.entrants.iter().map(bot).collect();
        let mut request = json!({"bots": bots, "format": self.format, "seed": "5eed", "openings": [""]});
        request.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        request
    }

    /// Runs a request, and adds to `own` as the command line or a caller of the route does. `None` is a refusal.
    fn run(&self, more: &Value, own: &Lines, others: &[Lines]) -> Option<TournamentReport> {
        self.world.called.borrow_mut().clear();
        let request = self.request(more).to_string();
        let tournament = if others.is_empty() && self.world.below(2) == 0 {
            let body = format!(r#"{{"journal":[{}],{}"#, own.joined(","), &request[1..]);
            Tournament::new(json::read(body.as_bytes()).unwrap(), catalog::DEFAULT, LIMITS)
        } else {
            let request = json::read(request.as_bytes()).unwrap();
            Tournament::resume(
                request,
                own.read(),
                others.iter().map(Lines::read).collect(),
                catalog::DEFAULT,
                LIMITS,
            )
        };

        let accepted = finish(tournament.ok()?.accept(&self.world)).ok()?;
        let mut memory = Reservation::empty(&Allowance::new(1 << 40));
        Some(finish(run(&self.world, accepted, own, &mut memory, std::future::pending())).unwrap())
    }

    fn step(&mut self) {
        let bot = self.world.below(self.world.entrants.len());
        let name = self.world.entrants[bot].name.clone();
        let action = self.world.below(10);
        self.log += &format!(", action {action} on {name}");

        let mut more = json!({});
        let mut shards = Vec::new();
        match action {
            0 => self.world.entrants[bot].is_down = true,
            1 => self.world.entrants.iter_mut().for_each(|entrant| entrant.is_down = false),
            2 | 3 => {
                self.world.entrants[bot].version += 1;
                let has_games = self.check(None).is_some_and(|report| {
                    report.standings.iter().any(|standing| standing.name == name && standing.games > 0)
                });
                if has_games && !self.world.entrants[bot].is_down {
                    assert!(
                        self.run(&more, &self.journal, &[]).is_none(),
                        "{}: a new version passed",
                        self.log
                    );
                }
                more[if action == 2 { "rerun" } else { "same" }] = json!([name]);
            }
            4 => more["rerun"] = json!([name]),
            5 => more["withdraw"] = json!([name]),
            6 => {
                let name = format!("late{}", self.world.entrants.len());
                self.world.entrants.push(Entrant { name, is_down: false, version: 0 });
            }
            7 => {
                for index in 0..2 {
                    let (own, shard) = (Lines::default(), json!({"shard": {"index": index, "count": 2}}));
                    shards.extend(self.run(&shard, &own, std::slice::from_ref(&self.journal)).map(|_| own));
                }
            }
            _ => {}
        }

        let before = self.journal.0.borrow().len();
        let mut report = self.run(&more, &self.journal, &shards);
        let gained = self.journal.0.borrow().len() - before;
        if report.is_none() {
            assert_eq!(gained, 0, "{}: a refusal changed the journal", self.log);
            // A knockout's bracket may have no line for a late entrant.
            self.world.entrants.truncate(self.world.entrants.len() - usize::from(action == 6));
            self.log += " (refused)";
        } else if self.world.below(2) == 0 {
            let kept = before + 1 + self.world.below(gained);
            self.journal.0.borrow_mut().truncate(kept);
            self.log += &format!(" (killed after line {kept})");
            report = None;
        } else {
            let merged = self.journal.games_that_count(self.format);
            let is_merged = |shard: &Lines| shard.games_that_count(self.format).is_subset(&merged);
            assert!(shards.iter().all(is_merged), "{}: a shard's game is lost", self.log);
        }
        self.check(report);
    }

    /// Checks the journal's report against the model, and against the one that the last run gave.
    fn check(&self, of_run: Option<TournamentReport>) -> Option<TournamentReport> {
        if self.journal.0.borrow().is_empty() {
            return None;
        }
        let context = || format!("{}\n{}", self.log, self.journal.joined(""));
        let report = report_of(self.journal.read());

        let ids: BTreeSet<_> = report.games.iter().map(|game| game.game_id.clone().unwrap()).collect();
        assert_eq!(ids, self.journal.games_that_count(self.format), "{}", context());
        assert!(points_agree(&report), "{:?}: {}", report.standings, context());

        let other = match of_run {
            Some(of_run) => of_run,
            // A report is valid input as it stands.
            None => report_of(Journal::of_request(json::read(&json::line(&report)).unwrap()).unwrap()),
        };
        let outcome = |report: &TournamentReport| {
            let TournamentReport { standings, pairings, excluded, absent, withdrawn, interrupted, .. } =
                report;
            serde_json::to_string(&(standings, pairings, excluded, absent, withdrawn, interrupted)).unwrap()
        };
        assert_eq!(outcome(&other), outcome(&report), "{}", context());
        Some(report)
    }
}

/// Completes work that never waits, though it may yield.
fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = std::pin::pin!(work);
    (0..1000).find_map(|_| work.as_mut().now_or_never()).expect("a run does not wait for made-up bots")
}

fn report_of(journal: Journal) -> TournamentReport {
    let verified = journal.verify(catalog::DEFAULT, &Setup::default()).unwrap();
    StoredResults::combine(catalog::DEFAULT, vec![verified], None, &[], LIMITS).unwrap().into_report()
}

/// Says whether each bot's points are its wins, with its byes and walkovers in a Swiss; and whether a knockout's
/// first rank is its final's winner.
fn points_agree(report: &TournamentReport) -> bool {
    let mut points: HashMap<&str, f64> = HashMap::new();
    for game in &report.games {
        *points.entry(game.names()[usize::from(game.result.winner == Some(Side::White))]).or_default() += 1.0;
    }

    // Only the last stage's unplayed wins may be waiting, and only for its first game.
    let last_stage = report.pairings.last().map(|pairing| pairing.stage);
    let may_wait = report.interrupted && report.games.iter().all(|game| Some(game.stage) != last_stage);
    let mut waiting: HashMap<&str, f64> = HashMap::new();
    for pairing in report.pairings.iter().filter(|_| report.format == Format::Swiss) {
        let names: Vec<_> = pairing.names().collect();
        let played =
            report.games.iter().filter(|game| game.names().iter().all(|name| names.contains(name))).count();
        if names.len() == 1 || report.withdrawn.iter().any(|name| names.contains(&name.as_str())) {
            for name in names {
                *points.entry(name).or_default() += 2.0 - played as f64;
                if may_wait && Some(pairing.stage) == last_stage {
                    waiting.insert(name, 2.0 - played as f64);
                }
            }
        }
    }

    let champion =
        report.pairings.last().filter(|_| !report.interrupted).and_then(|last| last.winner.as_deref());
    report.standings.iter().all(|bot| {
        let [points, waiting] =
            [&points, &waiting].map(|by_name| by_name.get(&*bot.name).copied().unwrap_or(0.0));
        let is_paired = report.pairings.iter().any(|pairing| pairing.names().any(|name| name == bot.name));
        [points, points - waiting].contains(&bot.points.0)
            && champion.is_none_or(|champion| (bot.rank == 1) == (bot.name == champion))
            && (is_paired || report.interrupted || report.pairings.is_empty())
    })
}

fn check_histories(format: Format) {
    let histories =
        std::env::var("OUTFLANK_HISTORIES").map_or(DEFAULT_HISTORIES, |count| count.parse().unwrap());
    for seed in 0..histories {
        let mut rng = Rng::new(seed);
        let entrants = (0..2 + rng.below(4))
            .map(|bot| Entrant { name: format!("bot{bot}"), is_down: rng.below(6) == 0, version: 0 })
            .collect();
        let world = World {
            entrants,
            called: RefCell::default(),
            rng: RefCell::new(rng),
            games_played: Cell::new(0),
        };
        let mut history = History { world, format, journal: Lines::default(), log: format!("seed {seed}") };
        (0..STEPS).for_each(|_| history.step());

        // Whatever has happened, the tournament can be brought to its end.
        history.world.entrants.iter_mut().for_each(|entrant| entrant.is_down = false);
        let all: Vec<_> = history.world.entrants.iter().map(|entrant| &entrant.name).collect();
        let last = history.run(&json!({"same": all}), &history.journal, &[]);
        assert!(last.as_ref().is_some_and(|report| !report.interrupted), "{}", history.log);
        history.check(last);
    }
}

#[test]
fn no_history_of_a_round_robin_loses_a_game_or_a_point() {
    check_histories(Format::RoundRobin);
}

#[test]
fn no_history_of_a_gauntlet_loses_a_game_or_a_point() {
    check_histories(Format::Gauntlet);
}

#[test]
fn no_history_of_a_swiss_loses_a_game_or_a_point() {
    check_histories(Format::Swiss);
}

#[test]
fn no_history_of_a_knockout_loses_a_game_or_a_point() {
    check_histories(Format::Knockout);
}
