//! One bot's page: its figures, its faults, its worst moves and its games.

use askama::Template;
use outflank_rules::game::Side;

use super::bars::Bar;
use super::{Site, explain};
use crate::report::bot_list::ListedBot;
use crate::report::meetings::stage_name;
use crate::wire::tournament::TournamentGame;

#[derive(Template)]
#[template(path = "bot.html")]
pub(super) struct BotPage<'a> {
    site: &'a Site<'a>,
    bot: &'a ListedBot<'a>,
    absence: Option<String>,
    games: Vec<GameRow<'a>>,
    has_faults: bool,
    /// In a league, its versions, the oldest first.
    versions: Vec<VersionRow<'a>>,
}

struct VersionRow<'a> {
    label: &'a str,
    is_current: bool,
    games: u32,
    bar: Option<Bar>,
}

/// A game, from one bot's side.
pub(super) struct GameRow<'a> {
    pub number: u64,
    stage: Option<String>,
    pub opponent: &'a ListedBot<'a>,
    pub colour: &'static str,
    pub outcome: &'static str,
    pub ending: String,
    /// The fault in plain words, if it was this bot's own.
    pub fault: Option<String>,
}

impl<'a> BotPage<'a> {
    pub(super) fn new(site: &'a Site<'a>, bot: &'a ListedBot<'a>) -> BotPage<'a> {
        let games: Vec<_> = bot.games.iter().map(|game| GameRow::new(site, bot, game)).collect();
        let has_faults = games.iter().any(|game| game.fault.is_some());
        let absence = explain::absence(site.report, bot.key);
        BotPage { site, bot, absence, games, has_faults, versions: versions(site, bot) }
    }
}

fn versions<'a>(site: &'a Site<'a>, bot: &'a ListedBot<'a>) -> Vec<VersionRow<'a>> {
    let Some(earlier) = site.earlier else { return Vec::new() };
    let earlier =
        earlier.get(bot.key).into_iter().flatten().map(|old| (&old.version, false, old.games, old.elo));
    let current = bot.standing.filter(|bot| bot.games > 0 && !bot.built_in);
    let current =
        current.map(|bot| (&bot.version, true, bot.games, Some([bot.elo_low, bot.elo, bot.elo_high])));

    let all = earlier.chain(current);
    let bar = Bar::among(all.clone().filter_map(|(.., elo)| elo));
    let row = |(version, is_current, games, elo): (&'a Option<String>, _, _, Option<_>)| VersionRow {
        label: version.as_deref().unwrap_or_default(),
        is_current,
        games,
        bar: elo.map(&bar),
    };
    all.map(row).collect()
}

impl<'a> GameRow<'a> {
    pub(super) fn new(site: &'a Site<'a>, bot: &ListedBot, game: &TournamentGame) -> GameRow<'a> {
        let (side, opponent) =
            if *game.black == *bot.key { (Side::Black, &game.white) } else { (Side::White, &game.black) };
        let is_at_fault = game.fault.as_ref().is_some_and(|fault| fault.side == side);
        GameRow {
            number: explain::game_number(game.index),
            stage: site.report.format.has_stages().then(|| stage_name(site.report, game.stage)),
            opponent: site.bots.get(opponent),
            colour: explain::colour(side),
            outcome: game.result.winner.map_or("Drawn", |winner| if winner == side { "Won" } else { "Lost" }),
            ending: explain::ending(&game.result, side),
            fault: explain::fault_in(game).filter(|_| is_at_fault),
        }
    }
}
