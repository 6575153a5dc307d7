//! One bot's page: its figures, its faults, its worst moves and its games.

use askama::Template;
use outflank_rules::game::Side;

use super::{Site, explain, game};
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
}

/// A game, from one bot's side.
struct GameRow<'a> {
    number: u64,
    stage: Option<String>,
    opponent: &'a ListedBot<'a>,
    colour: &'static str,
    outcome: &'static str,
    ending: String,
    /// The fault in plain words, if it was this bot's own.
    fault: Option<String>,
}

impl<'a> BotPage<'a> {
    pub(super) fn new(site: &'a Site<'a>, bot: &'a ListedBot<'a>) -> BotPage<'a> {
        let games: Vec<_> = bot.games.iter().map(|game| GameRow::new(site, bot, game)).collect();
        let has_faults = games.iter().any(|game| game.fault.is_some());
        BotPage { site, bot, absence: explain::absence(site.report, bot.key), games, has_faults }
    }
}

impl<'a> GameRow<'a> {
    fn new(site: &'a Site<'a>, bot: &ListedBot, game: &TournamentGame) -> GameRow<'a> {
        let (side, opponent) =
            if *game.black == *bot.key { (Side::Black, &game.white) } else { (Side::White, &game.black) };
        let is_at_fault = game.fault.as_ref().is_some_and(|fault| fault.side == side);
        GameRow {
            number: game::number(game.index),
            stage: site.report.format.has_stages().then(|| stage_name(site.report, game.stage)),
            opponent: site.bots.get(opponent),
            colour: explain::colour(side),
            outcome: game.result.winner.map_or("Drawn", |winner| if winner == side { "Won" } else { "Lost" }),
            ending: explain::ending(&game.result, side),
            fault: explain::fault_in(game).filter(|_| is_at_fault),
        }
    }
}
