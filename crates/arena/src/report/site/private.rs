//! The pages that a league writes for each entrant alone. Each entrant's folder is whole in itself, so that it can
//! be sent to them, and it holds nothing private of anyone else's.

use std::path::{Path, PathBuf};
use std::{fs, io};

use askama::Template;

use super::bot::GameRow;
use super::draft::{GAMES, page_path};
use super::edition::Edition;
use super::replay::Replay;
use super::{ASSETS, INDEX, Site, explain};
use crate::folders;
use crate::referee::log;
use crate::report::terminal::printable;
use crate::wire::league::{Entrant, Status};
use crate::wire::referee::Fault;
use crate::wire::tournament::{Standing, TournamentGame, WorstMove};

const FIGURES: (&str, &str) = ("figures.js", include_str!("../../../templates/figures.js"));
const WORST_MOVES_SHOWN: usize = 5;

#[derive(Template)]
#[template(path = "private.html")]
struct EntrantPage<'a> {
    site: &'a Site<'a>,
    name: &'a str,
    entrant: &'a Entrant,
    summary: String,
    standing: Option<&'a Standing>,
    /// Its own faults, each with the number of its game.
    faults: Vec<(u64, &'a Fault)>,
    worst_moves: Vec<&'a WorstMove>,
    games: Vec<GameRow<'a>>,
}

#[derive(Template)]
#[template(path = "private_game.html")]
struct GamePage<'a> {
    site: &'a Site<'a>,
    name: &'a str,
    row: &'a GameRow<'a>,
    fault: Option<&'a Fault>,
    replay: Replay,
    log: String,
}

/// Adds an entrant's folder to `edition`. Its programs' logs are in the folder `logs`.
pub(super) fn add(edition: &Edition, site: &Site, entrant: &Entrant, logs: &Path) -> io::Result<()> {
    let key = entrant.dossier.name.as_str();
    let (folder, name) = (PathBuf::from(folders::name_for(key)), &printable(key));
    let listed = site.bots.find(key);

    let mut page = EntrantPage {
        site,
        name,
        entrant,
        summary: summary(entrant),
        standing: listed.and_then(|bot| bot.standing),
        faults: Vec::new(),
        worst_moves: entrant.dossier.reviews.values().flatten().collect(),
        games: Vec::new(),
    };
    page.worst_moves.sort_by(|a, b| b.loss.0.total_cmp(&a.loss.0));
    page.worst_moves.truncate(WORST_MOVES_SHOWN);

    for (bot, game) in listed.iter().flat_map(|&bot| bot.games.iter().map(move |&game| (bot, game))) {
        let row = GameRow::new(site, bot, game);
        let fault = game.fault.as_deref().filter(|_| row.fault.is_some());
        let (replay, log) = (Replay::of(site.game_type, game)?, read_log(logs, key, game));
        let text = GamePage { site, name, row: &row, fault, replay, log }.render()?;
        edition.add(&folder.join(page_path(GAMES, row.number)), &text)?;

        page.faults.extend(fault.map(|fault| (row.number, fault)));
        page.games.push(row);
    }
    for (file, text) in ASSETS.into_iter().chain([FIGURES]) {
        edition.add(&folder.join(file), text)?;
    }
    edition.add(&folder.join(INDEX), &page.render()?)
}

/// A program that wrote nothing has no log.
fn read_log(logs: &Path, bot: &str, game: &TournamentGame) -> String {
    let path = game.game_id.as_ref().map(|id| log::path(logs, bot, id));
    path.and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default()
}

fn summary(Entrant { dossier, status }: &Entrant) -> String {
    let playing = dossier.playing().and_then(|attempt| attempt.version.as_ref());
    let playing = playing.map(|version| format!(", {version},")).unwrap_or_default();
    match status {
        Status::Ok => format!("Your latest version{playing} has passed its checks, and plays."),
        Status::Outdated => {
            format!("Your latest version cannot play, so your last good one{playing} stays in place.")
        }
        Status::Failed => "Your bot cannot play yet. Mend it, and hand it in again.".to_owned(),
        Status::Absent(cause) => format!("Your bot keeps its games, but cannot play more for now. {cause}"),
        Status::Withdrawn => "Your bot is no longer among the submissions, so it is not ranked.".to_owned(),
        Status::Missing => "Nothing has been handed in under this name.".to_owned(),
    }
}
