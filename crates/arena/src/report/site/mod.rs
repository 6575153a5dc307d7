//! A tournament's results as a static web site, which `templates/` lays out.
//!
//! It is for publishing, so it holds nothing that says where a bot is or how to call it: no address, command,
//! fault's `detail` or seed, and no e-mail address. Its files are named by numbers, and the templates escape every text.
//! Only a league's `private` pages say more, and those are kept apart.

mod bars;
mod bot;
mod draft;
mod edition;
mod explain;
mod game;
mod index;
mod private;
mod replay;
mod seal;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use askama::Template;
use outflank_engines::erased::GameType;

use super::bot_list::BotList;
use crate::tournament::league::{EarlierVersion, Results};
use crate::wire::league::Entrant;
use crate::wire::tournament::TournamentReport;
use bot::BotPage;
use draft::{BOTS, Draft, GAMES, page_path};
use edition::Edition;
use game::GamePage;
use index::IndexPage;

const INDEX: &str = "index.html";
const ASSETS: [(&str, &str); 3] = [
    ("site.css", include_str!("../../../templates/site.css")),
    ("boards.js", include_str!("../../../templates/boards.js")),
    ("game.js", include_str!("../../../templates/game.js")),
];

/// What every page draws on.
struct Site<'a> {
    report: &'a TournamentReport,
    game_type: GameType,
    title: String,
    bots: BotList<'a>,
    /// In a league, each bot's earlier versions.
    earlier: Option<&'a HashMap<Arc<str>, Vec<EarlierVersion>>>,
}

/// Returns a file that is not Outflank's, if any site that is written to this folder would overwrite one.
pub fn foreign_file(folder: &Path) -> Option<PathBuf> {
    let names = [INDEX].into_iter().chain(ASSETS.map(|(name, _)| name));
    names.map(|name| folder.join(name)).find(|path| seal::is_foreign(path))
}

/// Writes the site into `folder`, in place of any that was written there before. It touches no other file,
/// and on an error it leaves the folder's files as they were.
pub fn write(
    report: &TournamentReport,
    game_type: GameType,
    title: Option<&str>,
    folder: &Path,
) -> io::Result<()> {
    let title = title.map_or_else(|| format!("{} tournament", game_type.title), str::to_owned);
    let site = Site { report, game_type, title, bots: BotList::of(report), earlier: None };
    let mut draft = Draft::begin(folder)?;
    site.write(|path, text| draft.add(path, text))?;
    draft.publish()
}

/// A league's pages. Each folder of them is replaced in one step, and keeps the files that Outflank did not write.
pub struct LeaguePages<'a>(Site<'a>);

impl<'a> LeaguePages<'a> {
    pub fn new(results: &'a Results, game_type: GameType, title: Option<&str>) -> LeaguePages<'a> {
        let Results { report, earlier, .. } = results;
        let title = title.map_or_else(|| format!("{} league", game_type.title), str::to_owned);
        LeaguePages(Site { report, game_type, title, bots: BotList::of(report), earlier: Some(earlier) })
    }

    pub fn write_public(&self, folder: &Path) -> io::Result<()> {
        let edition = Edition::begin(folder)?;
        self.0.write(|path, text| edition.add(&path, text))?;
        edition.publish()
    }

    /// Writes a folder for each entrant, with its logs from the folder `logs`.
    pub fn write_private(&self, entrants: &[Entrant], logs: &Path, folder: &Path) -> io::Result<()> {
        let edition = Edition::begin(folder)?;
        edition.make_private()?;
        entrants.iter().try_for_each(|entrant| private::add(&edition, &self.0, entrant, logs))?;
        edition.publish()
    }
}

impl Site<'_> {
    /// Gives `add` the path and the text of each public file.
    fn write(&self, mut add: impl FnMut(PathBuf, &str) -> io::Result<()>) -> io::Result<()> {
        for (name, text) in ASSETS {
            add(name.into(), text)?;
        }
        for bot in &self.bots.entries {
            add(page_path(BOTS, bot.number), &BotPage::new(self, bot).render()?)?;
        }
        for game in &self.report.games {
            add(page_path(GAMES, explain::game_number(game.index)), &GamePage::new(self, game)?.render()?)?;
        }
        // The front page comes last, so that it never links to a page that is not there yet.
        add(INDEX.into(), &IndexPage::new(self).render()?)
    }
}

#[cfg(test)]
mod tests {
    use outflank_engines::catalog;

    use super::*;

    /// A game without a drawing is shown as text, which is not good enough for a built-in one.
    #[test]
    fn each_built_in_game_has_a_drawing() {
        let (_, script) = ASSETS.into_iter().find(|&(name, _)| name == "boards.js").unwrap();
        let (_, drawings) = script.split_once("const DRAWINGS = {").unwrap();
        let (drawings, _) = drawings.split_once('}').unwrap();
        let drawn: Vec<_> =
            drawings.split(',').filter_map(|entry| Some(entry.split_once(':')?.0.trim())).collect();
        for game_type in catalog::games() {
            assert!(drawn.contains(&game_type.name), "boards.js does not draw {}", game_type.name);
        }
    }
}
