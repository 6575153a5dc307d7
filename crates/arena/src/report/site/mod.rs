//! A tournament's results as a static web site, which `templates/` lays out.
//!
//! It is for publishing, so it holds nothing that says where a bot is or how to call it: no address, command,
//! fault's `detail` or seed. Its files are named by numbers, and the templates escape every text.

mod bot;
mod bot_list;
mod explain;
mod game;
mod index;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use askama::Template;
use outflank_engines::erased::GameType;

use crate::wire::tournament::TournamentReport;
use bot::BotPage;
use bot_list::BotList;
use game::GamePage;
use index::IndexPage;

/// `base.html` puts this in every page, which tells our pages from files that must not be overwritten or
/// removed.
const GENERATOR: &str = r#"<meta name="generator" content="Outflank">"#;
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

/// Returns the first page of another site, if writing to this folder would overwrite one.
pub fn foreign_index(folder: &Path) -> Option<PathBuf> {
    Some(folder.join("index.html")).filter(|index| index.exists() && !is_our_page(index))
}

fn is_our_page(path: &Path) -> bool {
    fs::read_to_string(path).is_ok_and(|page| page.contains(GENERATOR))
}

/// Writes the site into `folder`, in place of any that was written there before.
pub fn write(
    report: &TournamentReport,
    game_type: GameType,
    title: Option<&str>,
    folder: &Path,
) -> io::Result<()> {
    let title = title.map_or_else(|| format!("{} tournament", game_type.title), str::to_owned);
    let site = Site { report, game_type, title, bots: BotList::of(report) };

    fs::create_dir_all(folder)?;
    fs::write(folder.join("index.html"), IndexPage::new(&site).render()?)?;
    for (name, text) in ASSETS {
        fs::write(folder.join(name), text)?;
    }

    let bots = site.bots.entries.iter().map(|bot| Ok((bot.number, BotPage::new(&site, bot))));
    write_pages(&folder.join("bots"), bots)?;
    let games = report.games.iter().map(|game| Ok((game::number(game.index), GamePage::new(&site, game)?)));
    write_pages(&folder.join("games"), games)
}

/// Writes numbered pages, and removes any others that an earlier site has left in `folder`.
fn write_pages(
    folder: &Path,
    pages: impl Iterator<Item = io::Result<(u64, impl Template)>>,
) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut written = HashSet::new();
    for page in pages {
        let (number, page) = page?;
        let path = folder.join(format!("{number}.html"));
        fs::write(&path, page.render()?)?;
        written.insert(path);
    }

    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if !written.contains(&path) && is_our_page(&path) {
            fs::remove_file(path)?;
        }
    }
    Ok(())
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
