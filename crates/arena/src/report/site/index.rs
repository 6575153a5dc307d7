//! The front page: the standings, and the cross-table or the bracket.

use askama::Template;

use super::bars::Bar;
use super::{Site, explain};
use crate::report::bot_list::ListedBot;
use crate::report::meetings::{Meetings, stage_name, stages_so_far};
use crate::wire::contest::{Format, Pairing};
use crate::wire::tournament::{Standing, TournamentReport};

/// Beyond this many bots a cross-table is of no use, and each bot's own page has its results.
const MAX_CROSS_TABLE_BOTS: usize = 200;

#[derive(Template)]
#[template(path = "index.html")]
pub(super) struct IndexPage<'a> {
    site: &'a Site<'a>,
    format: String,
    rows: Vec<Row<'a>>,
    is_reviewed: bool,
    is_league: bool,
    results: Option<Results<'a>>,
    /// The bots that are not ranked, or have games left to play, with the reason.
    absences: Vec<(&'a ListedBot<'a>, String)>,
}

struct Row<'a> {
    bot: &'a ListedBot<'a>,
    standing: &'a Standing,
    bar: Bar,
}

enum Results<'a> {
    /// There is a row and a column for each ranked bot.
    CrossTable(Vec<Vec<Cell<'a>>>),
    /// There is a row for each ranked bot, and a column for each stage.
    Swiss(Vec<Vec<Cell<'a>>>),
    Bracket(Vec<Stage<'a>>),
}

enum Cell<'a> {
    Empty,
    Itself,
    Bye,
    Met { opponent: &'a ListedBot<'a>, points: String, class: &'static str },
}

struct Stage<'a> {
    name: String,
    ties: Vec<Vec<Contestant<'a>>>,
}

struct Contestant<'a> {
    bot: &'a ListedBot<'a>,
    points: String,
    goes_on: bool,
}

impl<'a> IndexPage<'a> {
    pub(super) fn new(site: &'a Site<'a>) -> IndexPage<'a> {
        let report = site.report;
        let absence = |bot: &'a ListedBot<'a>| Some((bot, explain::absence(report, bot.key)?));
        IndexPage {
            site,
            format: describe_format(report),
            rows: rows(site),
            is_reviewed: report.standings.iter().any(|bot| bot.mean_loss.is_some()),
            is_league: report.opponents.is_some(),
            results: results(site),
            absences: site.bots.entries.iter().filter_map(absence).collect(),
        }
    }
}

fn describe_format(report: &TournamentReport) -> String {
    let games = report.games_per_pair;
    match report.format {
        _ if report.runs > 1 => format!("{} tournaments, rated together", report.runs),
        _ if report.opponents.is_some() => {
            format!("League of the current versions, with {games} games for each pair")
        }
        Format::RoundRobin => format!("Round robin, with {games} games for each pair"),
        Format::Gauntlet => format!("Gauntlet, with {games} games for each pair"),
        Format::Swiss => format!("Swiss in {} stages of {games} games", report.stages.unwrap_or(1)),
        Format::Knockout => format!("Knockout, with {games} games for each pair, and more if they are level"),
    }
}

fn rows<'a>(site: &'a Site<'a>) -> Vec<Row<'a>> {
    let standings = &site.report.standings;
    let interval = |bot: &Standing| [bot.elo_low, bot.elo, bot.elo_high];
    let bar = Bar::among(standings.iter().map(interval));
    let row = |standing: &'a Standing| Row {
        bot: site.bots.get(&standing.name),
        standing,
        bar: bar(interval(standing)),
    };
    standings.iter().map(row).collect()
}

fn results<'a>(site: &'a Site<'a>) -> Option<Results<'a>> {
    let report = site.report;
    let meetings = Meetings::of(report);
    let standings = || report.standings.iter().map(|bot| bot.name.as_str());

    let met = |bot: &str, opponent: &str| {
        let (points, class) = match meetings.points(bot, opponent) {
            Some([own, other]) if own > other => (explain::points(own), "won"),
            Some([own, other]) if own < other => (explain::points(own), "lost"),
            Some([own, _]) => (explain::points(own), "level"),
            None => (String::new(), "unplayed"),
        };
        Cell::Met { opponent: site.bots.get(opponent), points, class }
    };
    let in_stage = |bot: &str, stage: u32| match meetings.pairing(bot, stage) {
        Some(pairing) => pairing.names().find(|&name| name != bot).map_or(Cell::Bye, |other| met(bot, other)),
        None => Cell::Empty,
    };
    let against = |bot: &str, opponent: &str| match meetings.points(bot, opponent) {
        Some(_) => met(bot, opponent),
        None if bot == opponent => Cell::Itself,
        None => Cell::Empty,
    };

    Some(match report.format {
        Format::Knockout => Results::Bracket(bracket(site, &meetings)),
        Format::Swiss => {
            let row = |bot| (0..stages_so_far(report)).map(|stage| in_stage(bot, stage)).collect();
            Results::Swiss(standings().map(row).collect())
        }
        _ if report.standings.len() > MAX_CROSS_TABLE_BOTS => return None,
        _ => {
            let row = |bot| standings().map(|opponent| against(bot, opponent)).collect();
            Results::CrossTable(standings().map(row).collect())
        }
    })
}

fn bracket<'a>(site: &'a Site<'a>, meetings: &Meetings) -> Vec<Stage<'a>> {
    let tie = |pairing: &Pairing| {
        let points = match &pairing.b {
            Some(b) => {
                meetings.points(&pairing.a, b).map(|both| both.map(explain::points)).unwrap_or_default()
            }
            None => ["bye".to_owned(), String::new()],
        };
        let contestant = |(key, points)| Contestant {
            bot: site.bots.get(key),
            points,
            goes_on: pairing.winner.as_deref() == Some(key),
        };
        pairing.names().zip(points).map(contestant).collect()
    };

    let stages = site.report.pairings.chunk_by(|a, b| a.stage == b.stage);
    let stage = |pairings: &[Pairing]| Stage {
        name: stage_name(site.report, pairings[0].stage),
        ties: pairings.iter().map(tie).collect(),
    };
    stages.map(stage).collect()
}
