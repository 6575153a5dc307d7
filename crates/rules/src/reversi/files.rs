//! Files of many games: the text formats, and WTHOR.

use super::Reversi;
use super::board::Board;
use super::claim::Claim;
use super::transcript::{self, WrittenGame};
use super::wthor::{self, Database};
use crate::game::export::Export;
use crate::game::files::{FileGames, Fit, GameFile, GameFiles};
use crate::game::text::clip;
use crate::game::{Outcome, Record, Setup, Side};

/// A text file is recognised by this many of its first characters.
const SAMPLE_CHARACTERS: usize = 1 << 16;

impl GameFiles for Reversi {
    const FILE_EXTENSION: &'static str = "pgn";

    fn recognise(file: &GameFile) -> Fit {
        if Database::open(file).is_some() {
            return Fit::Certain;
        }

        let sample = clip(file.text, SAMPLE_CHARACTERS);
        if transcript::is_ggf(sample) {
            let start = clip(sample, 4096).to_ascii_lowercase();
            let names_it = start.contains("gm[othello]") || start.contains("gm[reversi]");
            return if names_it { Fit::Certain } else { Fit::No };
        }
        if transcript::split(sample, true).take(20).any(looks_like_reversi) { Fit::Likely } else { Fit::No }
    }

    fn companions(file: &GameFile) -> &'static [&'static str] {
        if Database::open(file).is_some() { &wthor::COMPANIONS } else { &[] }
    }

    fn read_file<'a>(file: &GameFile<'a>, setup: &'a Setup) -> FileGames<'a, Record<Reversi>> {
        match Database::open(file) {
            Some(database) => database.games(),
            None => Box::new(transcript::split(file.text, true).map(|game| game.into_file_game(setup))),
        }
    }

    fn standalone_transcript(record: &Record<Reversi>) -> String {
        transcript::standalone(record)
    }

    fn export(record: &Record<Reversi>, _export: &mut Export) -> String {
        transcript::write_pgn(record)
    }

    fn contradicts(record: &Record<Reversi>, outcome: &Outcome, recorded: &str) -> bool {
        Claim::read(recorded).is_some_and(|claim| !claim.fits(record, outcome))
    }

    fn winner_in(recorded: &str) -> Option<Option<Side>> {
        Claim::read(recorded).map(Claim::winner)
    }
}

/// Returns whether a game begins legally. Other games' move lists can begin with a square too, but not with a
/// legal run of squares.
fn looks_like_reversi(mut game: WrittenGame) -> bool {
    if game.board.is_none() && game.moves.is_empty() {
        return game.variant.is_some();
    }
    if game.board.is_some_and(|board| Board::read(board).is_ok()) && game.moves.is_empty() {
        return true;
    }
    if game.other_game.is_some() && !game.moves.is_empty() {
        return true;
    }

    if game.moves.len() >= 4 {
        game.moves.truncate(4);
        game.fault = None;
    }
    game.replay(&Setup::default()).is_ok()
}
