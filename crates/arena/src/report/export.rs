//! A tournament's games in their game's usual file format.

use std::io::{self, Write};

use outflank_engines::erased::GameType;
use outflank_rules::game::header::Field;
use outflank_rules::game::{Setup, Side};

use crate::files::stored_game;
use crate::wire::tournament::TournamentReport;

/// Writes every game, with its bots' names as the players and `title` as the event.
pub fn write(
    report: &TournamentReport,
    game_type: GameType,
    title: Option<&str>,
    out: &mut impl Write,
) -> io::Result<()> {
    for game in &report.games {
        let mut record = stored_game::replay(game_type, game, &Setup::default()).map_err(io::Error::other)?;
        let header = record.header_mut();
        header.set(Field::Player(Side::Black), &game.black);
        header.set(Field::Player(Side::White), &game.white);
        header.set(Field::Event, title.unwrap_or_default());
        out.write_all(record.export().as_bytes())?;
    }
    Ok(())
}
