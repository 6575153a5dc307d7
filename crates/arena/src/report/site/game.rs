//! The page on which a game is stepped through.

use std::io;

use askama::Template;
use outflank_rules::game::Side;

use super::replay::Replay;
use super::{Site, explain};
use crate::report::bot_list::ListedBot;
use crate::report::meetings::stage_name;
use crate::wire::tournament::TournamentGame;

#[derive(Template)]
#[template(path = "game.html")]
pub(super) struct GamePage<'a> {
    site: &'a Site<'a>,
    number: u64,
    stage: Option<String>,
    black: &'a ListedBot<'a>,
    white: &'a ListedBot<'a>,
    winner: Option<&'a ListedBot<'a>>,
    ending: String,
    /// The bot at fault, and what it did.
    fault: Option<(&'a ListedBot<'a>, String)>,
    replay: Replay,
}

impl<'a> GamePage<'a> {
    pub(super) fn new(site: &'a Site<'a>, game: &'a TournamentGame) -> io::Result<GamePage<'a>> {
        let [black, white] = game.names().map(|key| site.bots.get(key));
        let bot_of = |side| if side == Side::Black { black } else { white };
        Ok(GamePage {
            site,
            number: explain::game_number(game.index),
            stage: site.report.format.has_stages().then(|| stage_name(site.report, game.stage)),
            black,
            white,
            winner: game.result.winner.map(bot_of),
            ending: explain::ending(&game.result, game.result.winner.unwrap_or(Side::Black)),
            fault: game.fault.as_ref().map(|fault| bot_of(fault.side)).zip(explain::fault_in(game)),
            replay: Replay::of(site.game_type, game)?,
        })
    }
}
