//! Files of checkers games, which are in PDN.

use super::game_text::{GameText, games};
use super::replay::{header_of, replay};
use super::variant::Rules;
use super::write::{self, recorded_winner};
use crate::checkers::notation::WrittenMove;
use crate::checkers::{Checkers, Position};
use crate::game::export::Export;
use crate::game::files::{FileGame, FileGames, Fit, GameFile, GameFiles};
use crate::game::text::clip;
use crate::game::{Record, Setup, Side};

impl GameFiles for Checkers {
    const FILE_EXTENSION: &'static str = "pdn";

    /// A file is judged by its first few games.
    fn recognise(file: &GameFile) -> Fit {
        games(clip(file.text, 1 << 16)).take(8).map(|game| fit(&game)).max().unwrap_or(Fit::No)
    }

    fn read_file<'a>(file: &GameFile<'a>, setup: &'a Setup) -> FileGames<'a, Record<Self>> {
        Box::new(games(file.text).map(|game| FileGame {
            line: Some(game.first_line),
            header: header_of(&game, setup),
            record: replay(&game, setup),
        }))
    }

    fn export(record: &Record<Self>, _export: &mut Export) -> String {
        write::export(record)
    }

    fn winner_in(recorded: &str) -> Option<Option<Side>> {
        recorded_winner(recorded)
    }
}

fn fit(game: &GameText) -> Fit {
    let has_fen = game.fen.is_some_and(|(_, fen)| Position::from_fen(fen).is_ok());
    match game.rules() {
        (_, Rules::English) => Fit::Certain,
        // Another kind of draughts is refused here, by name.
        (_, Rules::Other(_)) => Fit::Likely,
        (_, Rules::Unstated) if has_fen => Fit::Certain,
        (_, Rules::Unstated) if game.move_texts().take(4).any(is_checkers_move) => Fit::Likely,
        (_, Rules::Unstated) => Fit::No,
    }
}

fn is_checkers_move(text: &str) -> bool {
    let Ok(written) = WrittenMove::read(text) else { return false };
    if !written.is_algebraic() {
        return written.has_hops_of(1);
    }

    // Othello has squares with the same names, and some of them are neighbours.
    written.resolve(&Position::START).is_ok() || written.turned().resolve(&Position::START).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::rng::Rng;

    fn read_file(text: &str) -> impl Iterator<Item = FileGame<Record<Checkers>>> + use<> {
        Checkers::read_file(&GameFile::from_text(text), &Setup::default()).collect::<Vec<_>>().into_iter()
    }

    #[test]
    fn a_bad_game_does_not_hide_those_after_it() {
        let text = "[Event \"1\"]\n11-15 {never closed\n\
                    [Event \"2\"]\n11-15 {fine} 0-1[Event \"3\"] 11-18 22-18 *\n\
                    [Event \"4\"] 11-15 (9-13\n\
                    [FEN \"W:W5:B9\"]\n[FEN \"B:W5:B9\"] *\n\
                    9-13 22-18\n";
        let games: Vec<_> = read_file(text)
            .map(|game| {
                (game.line.unwrap(), game.record.map(|record| record.plies().len()).map_err(|no| no.code))
            })
            .collect();
        let unclosed = Err("bad_transcript");
        let expected = [
            (1, unclosed),
            (3, Ok(1)),
            (4, Err("not_legal")),
            (5, unclosed),
            (6, Ok(0)),
            (7, Ok(0)),
            (8, Ok(2)),
        ];
        assert_eq!(games, expected);
    }

    #[test]
    fn any_jumble_of_pdn_is_read_or_refused() {
        let parts: Vec<&str> =
            "[|]|{|}|(|)|\"|\\|\n| |-|x|×|*|%|.|1|11-15|22|a1|é|FEN|B:W5:B|K|1-0|½|/|FEN|f6|e5|#"
                .split('|')
                .collect();
        let mut rng = Rng::new(1);
        for _ in 0..5000 {
            let text: String = (0..rng.below(24)).map(|_| parts[rng.below(parts.len())]).collect();
            for refusal in read_file(&text).filter_map(|game| game.record.err()) {
                assert!(refusal.detail.starts_with("Line "), "{text:?}: {refusal}");
            }
        }
    }

    #[test]
    fn pdn_is_told_from_the_files_of_other_games() {
        for (text, fit) in [
            ("[GameType \"21\"] *", Fit::Certain),
            ("[FEN \"W:W31,27:B5.\"]", Fit::Certain),
            ("[Event \"?\"]\n1. 11x15 22-18", Fit::Likely),
            ("f6-e5 c3-d4", Fit::Likely),
            ("[Result \"34-30\"]\n1. F5 D6\n34-30", Fit::No),
            ("d4-e5 e4-d5", Fit::No),
            ("(;GM[1]DT[11-15];B[aa])", Fit::No),
            ("ada1 : 6   bob2 : 0\n 1) 31: 8/5 6/5    62: 24/18 13/11", Fit::No),
            ("", Fit::No),
        ] {
            assert_eq!(Checkers::recognise(&GameFile::from_text(text)), fit, "{text}");
        }
    }
}
