//! A tournament's results as a static web site, which `templates/` lays out.
//!
//! It is for publishing, so it holds nothing that says where a bot is or how to call it: no address, command,
//! fault's `detail` or seed, and no e-mail address. Its files are named by numbers, and the templates escape every text.

mod bot;
mod draft;
mod explain;
mod game;
mod index;
mod seal;

use std::io;
use std::path::{Path, PathBuf};

use askama::Template;
use outflank_engines::erased::GameType;

use super::bot_list::BotList;
use crate::wire::tournament::TournamentReport;
use bot::BotPage;
use draft::{BOTS, Draft, GAMES, page_path};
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
    let site = Site { report, game_type, title, bots: BotList::of(report) };

    let mut draft = Draft::begin(folder)?;
    for (name, text) in ASSETS {
        draft.add(name.into(), text)?;
    }
    for bot in &site.bots.entries {
        draft.add(page_path(BOTS, bot.number), &BotPage::new(&site, bot).render()?)?;
    }
    for game in &report.games {
        draft.add(page_path(GAMES, game::number(game.index)), &GamePage::new(&site, game)?.render()?)?;
    }
    // The front page comes last, so that it never links to a page that is not there yet.
    draft.add(INDEX.into(), &IndexPage::new(&site).render()?)?;
    draft.publish()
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
