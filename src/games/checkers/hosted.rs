//! What checkers supplies to the service.

use super::board::Board;
use super::{Checkers, Move, Square, illegal, pdn, perft, picture};
use crate::game::hosted::{FileGames, Fit, GameFile, Hosted, Openings, Probe};
use crate::game::svg::Picture;
use crate::game::{BySide, Cause, Outcome, Record, Settings, Setup};

/// Each probe's name and transcript.
const PROBES: [(&str, &str); 7] = [
    ("opening", ""),
    ("white", "11-15"),
    ("compulsory jump", "11-15 22-18 15x22"),
    ("two routes to one square", r#"[FEN "B:W6,7,14,15,30:B2"]"#),
    ("jump that crowns", r#"[FEN "W:W10,29:B6,7,20"]"#),
    ("king's jump backwards", r#"[FEN "B:W14,15,32:BK18"]"#),
    ("endgame", r#"[FEN "W:WK14,K19,28:BK1,5"]"#),
];

impl Hosted for Checkers {
    const TITLE: &'static str = "Checkers";
    const SCORE_UNIT: &'static str = "men";
    const FILE_EXTENSION: &'static str = "pdn";
    const RULE_CAUSES: &'static [Cause] = illegal::ALL;

    fn openings(_settings: &Settings) -> Openings {
        Openings { name: "three-move-1", lines: include_str!("openings.txt") }
    }

    fn probes() -> Vec<Probe<Self>> {
        let read =
            |transcript| Record::from_transcript(transcript, &Setup::default()).expect("a probe is legal");
        PROBES.into_iter().map(|(name, transcript)| Probe { name, record: read(transcript) }).collect()
    }

    /// A refereed game has to end, though it began as a record that went on past a draw.
    fn automatic_move(&self) -> Option<Move> {
        self.unenforced_history.as_ref()?.draw().map(|_| Move::DRAW)
    }

    fn recognise(file: &GameFile) -> Fit {
        pdn::recognise(file.text)
    }

    fn read_file<'a>(file: &GameFile<'a>, setup: &'a Setup) -> FileGames<'a, Record<Self>> {
        Box::new(pdn::read_all(file.text, setup))
    }

    fn export(record: &Record<Self>) -> String {
        pdn::export(record)
    }

    fn contradicts(&self, outcome: &Outcome, recorded: &str) -> bool {
        pdn::contradicts(outcome, recorded)
    }

    fn perft(depth: u32) -> Option<u64> {
        Some(perft::perft(Board::START, depth))
    }

    fn picture(&self, last: Option<&Move>) -> Picture {
        picture::draw(&self.position(), last)
    }

    /// A capital letter is a king, and an empty square shows its number.
    fn diagram(&self) -> String {
        let mut rows = [const { [const { String::new() }; 8] }; 8];
        for square in Square::all() {
            rows[usize::from(square.row())][usize::from(square.column())] =
                match self.position().piece_at(square) {
                    Some(piece) if piece.is_king() => format!("({})", piece.side().letter().to_uppercase()),
                    Some(piece) => format!("({})", piece.side().letter()),
                    None => square.to_string(),
                };
        }
        let line = |row: [String; 8]| row.map(|text| format!("{text:^3}")).concat().trim_end().to_owned();
        rows.map(line).join("\n")
    }

    fn clicks(&self, chosen: &Move) -> Vec<Vec<String>> {
        let squares: Vec<String> = chosen.path().iter().map(ToString::to_string).collect();
        if squares.is_empty() { Vec::new() } else { vec![squares] }
    }

    fn extra_counts(&self) -> Vec<(&'static str, BySide<u32>)> {
        let position = self.position();
        vec![
            ("men", BySide::from_fn(|side| position.men(side))),
            ("kings", BySide::from_fn(|side| position.kings(side))),
        ]
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::game::Game;
    use crate::game::hosted::FileGame;
    use crate::game::rng::Rng;

    fn read_file(text: &str) -> impl Iterator<Item = FileGame<Record<Checkers>>> + use<> {
        Checkers::read_file(&GameFile::of_text(text), &Setup::default()).collect::<Vec<_>>().into_iter()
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
            assert_eq!(Checkers::recognise(&GameFile::of_text(text)), fit, "{text}");
        }
    }

    #[test]
    fn openings_are_distinct_positions_after_three_moves() {
        let lines = Checkers::openings(&Settings::default()).lines.lines();
        let records = lines.map(|line| Record::<Checkers>::from_transcript(line, &Setup::default()).unwrap());
        let mut boards = HashSet::new();
        for record in records {
            assert!(record.plies().len() == 3 && boards.insert(record.game().board()));
        }
        assert!(boards.len() >= 100);
    }

    #[test]
    fn each_probe_has_a_choice_of_moves_that_can_be_clicked() {
        for Probe { name, record } in Checkers::probes() {
            assert!(record.legal().len() > 1, "{name}");
            let picture = record.game().picture(None).finish("");
            for spot in record.legal().iter().flat_map(|chosen| record.game().clicks(chosen)).flatten() {
                assert!(picture.contains(&format!("data-spot=\"{spot}\"")), "{name}");
            }
        }
    }
}
