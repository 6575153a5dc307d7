//! Files of Go games: SGF, and lists of moves.

use super::{Go, sgf, transcript};
use crate::game::files::{FileGames, Fit, GameFile, GameFiles};
use crate::game::{Outcome, Record, Setup};

impl GameFiles for Go {
    const FILE_EXTENSION: &'static str = "sgf";

    fn recognise(file: &GameFile) -> Fit {
        transcript::recognise(file.text)
    }

    fn read_file<'a>(file: &GameFile<'a>, setup: &'a Setup) -> FileGames<'a, Record<Go>> {
        transcript::read_all(file.text, setup)
    }

    fn export(record: &Record<Go>) -> String {
        sgf::export(record)
    }

    fn contradicts(&self, outcome: &Outcome, recorded: &str) -> bool {
        sgf::contradicts(outcome, recorded)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_game_does_not_hide_the_next() {
        let text = "(;B[aa])\n(;B[aa] ! ;W[bb])\n(;B[aa];W[aa])\n\n(;SZ[9])";
        let setup = Setup::default();
        let games = Go::read_file(&GameFile::of_text(text), &setup)
            .map(|game| (game.line.unwrap(), game.record.err().map(|refusal| refusal.code)));
        let expected = [(1, None), (2, Some("bad_transcript")), (3, Some("point_taken")), (5, None)];
        assert_eq!(games.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn other_games_files_are_not_taken_for_go() {
        let fit = |text: &str| Go::recognise(&GameFile::of_text(text));
        assert_eq!([fit("(;B[aa])"), fit("Q16 D4 pass")], [Fit::Certain, Fit::Likely]);
        assert_eq!([fit("(;GM[Othello]B[d3];)"), fit("f5 d6"), fit("1. 11-15"), fit("")], [Fit::No; 4]);
    }
}
