//! A tournament's games in their game's usual file format.

use std::io::{self, Write};

use crate::files::stored_game;
use crate::game::header::Field;
use crate::game::{Setup, Side};
use crate::games::any::Kind;
use crate::wire::tournament::TournamentReport;

/// Each game has its bots' names, and `title` as its event.
pub(crate) fn write(
    report: &TournamentReport,
    kind: Kind,
    title: Option<&str>,
    out: &mut impl Write,
) -> io::Result<()> {
    for game in &report.games {
        let mut record = stored_game::replay(kind, game, &Setup::default()).map_err(io::Error::other)?;
        let header = record.header_mut();
        header.set(Field::Player(Side::Black), &game.black);
        header.set(Field::Player(Side::White), &game.white);
        header.set(Field::Event, title.unwrap_or_default());
        out.write_all(record.export().as_bytes())?;
    }
    Ok(())
}
