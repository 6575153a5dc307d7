//! A tournament's games in their game's usual file format.

use std::io::{self, Write};

use outflank_engines::erased::GameType;
use outflank_rules::game::export::Export;
use outflank_rules::game::header::Field;
use outflank_rules::game::{Setup, Side};

use super::bot_list::BotList;
use crate::files::read_game::ReadGame;
use crate::files::records::RecordFile;
use crate::files::stored_game;
use crate::wire::names::has_email_address;
use crate::wire::tournament::TournamentReport;

/// How an SGF export's `AP` property begins. The release's version follows.
const SGF_APPLICATION: &str = "AP[Outflank:";

/// Writes every game, with its bots' names as the players and `title` as the event. A name that holds an
/// e-mail address gives way to the bot's alias on the site. Returns the number of [`parts`].
pub fn write(
    report: &TournamentReport,
    game_type: GameType,
    title: Option<&str>,
    out: &mut (impl Write + ?Sized),
) -> io::Result<usize> {
    let mut parts = 0;
    for game in exported_games(report, game_type, title) {
        let (part, text) = game?;
        out.write_all(text.as_bytes())?;
        parts = part + 1;
    }
    Ok(parts)
}

/// Returns what [`write`] writes, in the parts that other programs need as files of their own. Each match of a
/// `.mat` file is a part.
pub fn parts(report: &TournamentReport, game_type: GameType, title: Option<&str>) -> io::Result<Vec<String>> {
    let mut parts = Vec::new();
    for game in exported_games(report, game_type, title) {
        let (part, text) = game?;
        parts.resize(part + 1, String::new());
        parts[part] += &text;
    }
    Ok(parts)
}

/// Returns each game's text, with the number of its part.
fn exported_games<'a>(
    report: &'a TournamentReport,
    game_type: GameType,
    title: Option<&'a str>,
) -> impl Iterator<Item = io::Result<(usize, String)>> {
    let bots = BotList::of(report);
    let mut games: Vec<_> = report.games.iter().collect();
    if game_type.exports_matches {
        games.sort_by_key(|game| {
            let [black, white] = game.names().map(|name| bots.get(name).number);
            (black.min(white), black.max(white))
        });
    }

    let mut export = Export::default();
    games.into_iter().map(move |game| {
        let mut record = stored_game::replay(game_type, game, &Setup::default()).map_err(io::Error::other)?;
        let header = record.header_mut();
        for (side, name) in [Side::Black, Side::White].into_iter().zip(game.names()) {
            header
                .set(Field::Player(side), if has_email_address(name) { &bots.get(name).name } else { name });
        }
        header.set(Field::Event, title.unwrap_or_default());
        let text = record.export(&mut export);
        Ok((export.part(), text))
    })
}

/// Whether a file is one that [`write`] wrote. It must be just what its own games are exported as, with no
/// remark, variation or game of anyone else's.
pub fn is_export(file: Vec<u8>) -> bool {
    let Ok(text) = String::from_utf8(file.clone()) else { return false };
    let Ok(file) = RecordFile::open(file, None, Setup::default()) else { return false };

    let mut lines = text.split_inclusive('\n');
    let mut export = Export::default();
    let is_next = |game: ReadGame| {
        let Ok(record) = game.record else { return false };
        let exported = record.export(&mut export);
        exported.split_inclusive('\n').all(|own| lines.next().is_some_and(|line| is_same_line(line, own)))
    };
    file.games().all(is_next) && lines.next().is_none()
}

/// SGF's root node cannot be compared as text. It names the release that wrote it, and since the marks of dead
/// stones are not kept, a game that was counted reads back as an open one, whose result is written elsewhere in it.
fn is_same_line(line: &str, own: &str) -> bool {
    /// Splits a root node at each closing bracket, and leaves out what may differ.
    fn properties(root: &str) -> Vec<&str> {
        let without_release =
            |part| if str::starts_with(part, SGF_APPLICATION) { SGF_APPLICATION } else { part };
        let mut parts: Vec<_> = root.split(']').map(without_release).collect();
        parts.sort_unstable();
        parts
    }
    line == own || own.starts_with("(;") && properties(line) == properties(own)
}
