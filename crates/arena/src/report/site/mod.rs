//! A tournament's results as a static web site, which `templates/` lays out.
//!
//! It is for publishing, so it holds nothing that says where a bot is or how to call it: no address, command,
//! fault's `detail` or seed. Its files are named by numbers, and the templates escape every text.

mod bot;
mod explain;
mod game;
mod index;
mod roll;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use askama::Template;
use outflank_engines::erased::GameType;

use crate::wire::tournament::TournamentReport;
use bot::BotPage;
use game::GamePage;
use index::IndexPage;
use roll::Roll;

/// What `base.html` marks every page with.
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
    roll: Roll<'a>,
}

/// The first page of another site, if writing to this folder would overwrite one.
pub fn foreign_index(folder: &Path) -> Option<PathBuf> {
    Some(folder.join("index.html")).filter(|index| index.exists() && !is_our_page(index))
}

fn is_our_page(path: &Path) -> bool {
    fs::read_to_string(path).is_ok_and(|page| page.contains(GENERATOR))
}

pub fn write(
    report: &TournamentReport,
    game_type: GameType,
    title: Option<&str>,
    folder: &Path,
) -> io::Result<()> {
    let title = title.map_or_else(|| format!("{} tournament", game_type.title), str::to_owned);
    let site = Site { report, game_type, title, roll: Roll::of(report) };

    fs::create_dir_all(folder)?;
    fs::write(folder.join("index.html"), render(&IndexPage::new(&site))?)?;
    for (name, text) in ASSETS {
        fs::write(folder.join(name), text)?;
    }

    let bots = site.roll.entries().map(|bot| Ok((bot.number, render(&BotPage::new(&site, bot))?)));
    write_pages(&folder.join("bots"), bots)?;
    let games =
        report.games.iter().map(|game| Ok((game::number(game.index), render(&GamePage::new(&site, game)?)?)));
    write_pages(&folder.join("games"), games)
}

fn render(page: &impl Template) -> io::Result<String> {
    page.render().map_err(io::Error::other)
}

/// Writes numbered pages, and removes any others that an earlier site has left in `folder`.
fn write_pages(folder: &Path, pages: impl Iterator<Item = io::Result<(u64, String)>>) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut written = HashSet::new();
    for page in pages {
        let (number, text) = page?;
        let path = folder.join(format!("{number}.html"));
        fs::write(&path, text)?;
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
