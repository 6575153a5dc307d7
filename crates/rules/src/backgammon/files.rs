//! Files of backgammon games: transcripts, `.mat` files and GNU Backgammon's SGF.

use super::position::Position;
use super::{Backgammon, mat_export, transcript};
use crate::game::export::Export;
use crate::game::files::{FileGames, Fit, GameFile, GameFiles};
use crate::game::{Record, Setup, Side};

impl GameFiles for Backgammon {
    const FILE_EXTENSION: &'static str = "mat";
    const EXPORTS_MATCHES: bool = true;

    /// The lines are indexed before they are split into games, and each may be a turn.
    const READER_BYTES_PER_LINE: usize = 192;

    fn recognise(file: &GameFile) -> Fit {
        transcript::recognise(file.text)
    }

    fn read_file<'a>(file: &GameFile<'a>, setup: &'a Setup) -> FileGames<'a, Record<Self>> {
        Box::new(transcript::split(file.text).map(|game| game.and_then(|listing| listing.replay(setup))))
    }

    /// A game with no turns gets a `[board …]` tag, so that it still says who begins.
    fn standalone_transcript(record: &Record<Self>) -> String {
        let text = record.transcript();
        let first = record.first_position().board;
        let shows_start =
            !record.plies().is_empty() || record.seed().is_some() || first.position != Position::START;
        if shows_start { text } else { transcript::board_tag(first) + &text }
    }

    /// Writes a `.mat` file where that can hold the game's start, and otherwise the transcript below the
    /// same tags.
    fn export(record: &Record<Self>, export: &mut Export) -> String {
        let first = record.first_position().board;
        if first.position == Position::START && (first.mover == Side::White || !record.plies().is_empty()) {
            return mat_export::write(record, export);
        }
        if export.open_match.is_some() || !export.has_games {
            export.begin_part(None);
        }
        format!("{}{}\n", mat_export::tags(record.header()), Self::standalone_transcript(record))
    }

    /// A result is written like `black: Wins 2 points` or `B+2`.
    fn winner_in(recorded: &str) -> Option<Option<Side>> {
        recorded.split_once([':', '+'])?.0.parse().ok().map(Some)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_file(text: &str) -> Vec<(Option<usize>, Result<usize, String>)> {
        let file = GameFile::from_text(text);
        let setup = Setup::default();
        assert_eq!(Backgammon::recognise(&file), Fit::Certain);
        let turns = |record: Record<Backgammon>| record.plies().len();
        let games = Backgammon::read_file(&file, &setup);
        games.map(|game| (game.line, game.record.map(turns).map_err(|refusal| refusal.detail))).collect()
    }

    #[test]
    fn a_bad_game_does_not_hide_the_next() {
        let match_file =
            "3 point match\n\n Game 1\n  1) 31: 8/5 6/4\n Game 2\n  1) 31: 8/5 6/5   42: 8/4 6/4\n";
        let texts = format!(
            "\n\n1. white 31: 8/5 6/5\n2. white 31: 8/5 6/5\n[seed {}]\n1. black 63: 24/15\n2. white 66: 13/7(4)\n",
            "00".repeat(32)
        );
        for text in [match_file, &texts] {
            let games = read_file(text);
            assert!(
                matches!(&games[0], (Some(3), Err(detail)) if detail.starts_with("Line 4: ")),
                "{games:?}"
            );
            assert_eq!(games[1..], [(Some(5), Ok(2))]);
        }
    }

    #[test]
    fn other_games_files_are_not_recognised() {
        for text in ["f5d6c3", "1. 11-15 23-19", "[Event \"x\"]\n1. e6 f4", "(;SZ[9];B[aa])", "B:W21:B1", ""]
        {
            assert_eq!(Backgammon::recognise(&GameFile::from_text(text)), Fit::No, "{text}");
        }
    }
}
