//! Labelled positions as CSV, for a program that learns from them.

use std::io::{self, Write};

use crate::wire::labelled::{GamePosition, LabelledPosition};

const TITLES: &str = "number ply board turn dice played played_score best score win_probability exact depth \
    winner black_score white_score";

/// Writes a row for each position. No cell holds any text of the file's own.
pub struct Table<W: Write>(csv::Writer<W>);

impl<W: Write> Table<W> {
    pub fn new(out: W) -> io::Result<Table<W>> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(TITLES.split(' '))?;
        Ok(Table(writer))
    }

    pub fn write(&mut self, LabelledPosition { position, analysis }: &LabelledPosition) -> io::Result<()> {
        let GamePosition { number, ply, board, turn, dice, played, result } = position;
        let dice = dice.map(|[first, second]| format!("{first}{second}"));
        let own = analysis.moves.iter().find(|scored| Some(&scored.chosen) == played.as_ref());
        let best = &analysis.moves[0];

        let ended = result.as_ref().filter(|result| result.winner.is_some() || result.reason != "abandoned");
        let winner = ended.map(|result| result.winner.map_or("draw", |side| side.name()));
        let score = result.as_ref().and_then(|result| result.score);
        let written = self.0.serialize((
            (number, ply, board, turn, dice),
            (played, own.map(|own| own.score)),
            (&best.chosen, best.score, best.win_probability, best.exact, analysis.depth),
            (winner, score.map(|score| score.black), score.map(|score| score.white)),
        ));
        // The error's own kind tells a reader that has left from a disk that is full.
        written.map_err(|error| match error.kind() {
            csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
            _ => error.into(),
        })
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
