//! A tournament's games in their game's usual file format.

use std::io::{self, Write};

use outflank_engines::erased::GameType;
use outflank_rules::game::header::Field;
use outflank_rules::game::{Setup, Side};

use super::bot_list::BotList;
use crate::files::records::RecordFile;
use crate::files::stored_game;
use crate::wire::names::has_email_address;
use crate::wire::tournament::TournamentReport;

/// Writes every game, with its bots' names as the players and `title` as the event. A name that holds an
/// e-mail address gives way to the bot's alias on the site.
pub fn write(
    report: &TournamentReport,
    game_type: GameType,
    title: Option<&str>,
    out: &mut (impl Write + ?Sized),
) -> io::Result<()> {
    let bots = BotList::of(report);
    for game in &report.games {
        let mut record = stored_game::replay(game_type, game, &Setup::default()).map_err(io::Error::other)?;
        let header = record.header_mut();
        for (side, name) in [Side::Black, Side::White].into_iter().zip(game.names()) {
            header
                .set(Field::Player(side), if has_email_address(name) { &bots.get(name).name } else { name });
        }
        header.set(Field::Event, title.unwrap_or_default());
        out.write_all(record.export().as_bytes())?;
    }
    Ok(())
}

/// Whether a file is one that [`write`] wrote. SGF names the program that wrote it. The other formats do not,
/// so such a file must be just what its own games are exported as, with no remark or game of anyone else's.
pub fn is_export(file: Vec<u8>) -> bool {
    let Ok(text) = String::from_utf8(file.clone()) else { return false };
    if text.lines().next().is_some_and(|root| root.starts_with("(;") && root.contains("AP[Outflank:")) {
        return true;
    }

    let Ok(file) = RecordFile::open(file, None, Setup::default()) else { return false };
    let rest =
        file.games().try_fold(text.as_str(), |rest, game| rest.strip_prefix(&game.record.ok()?.export()));
    rest == Some("")
}
