//! Files of Go games: SGF, and lists of moves.

use super::{Go, move_list, sgf};
use crate::game::export::Export;
use crate::game::files::{FileGame, FileGames, Fit, GameFile, GameFiles, Guess, Verdict};
use crate::game::sgf::{Trees, first_tree};
use crate::game::{Record, Setup, Side};

impl GameFiles for Go {
    const FILE_EXTENSION: &'static str = "sgf";

    fn recognise(file: &GameFile) -> Fit {
        match first_tree(file.text) {
            Some(Ok(tree)) if tree.game() == "Go" => Fit::Certain,
            // SGF of a game that has no reader is refused here, by name. Othello's GGF names its game in words.
            Some(Ok(tree)) if tree.find("GM").is_some_and(|game| game.text().parse::<u8>().is_err()) => {
                Fit::No
            }
            Some(_) => Fit::Likely,
            None => move_list::recognise(file.text),
        }
    }

    fn read_file<'a>(file: &GameFile<'a>, setup: &'a Setup) -> FileGames<'a, Record<Go>> {
        let trees = Trees::new(file.text);
        if trees.is_empty() {
            let read = |(line, list)| FileGame::on_line(line, move_list::read(list, line, setup));
            return Box::new(move_list::split(file.text).map(read));
        }

        trees.games(|game| sgf::read(game, setup))
    }

    fn first_guess(file: &GameFile, setup: &Setup) -> Option<Guess> {
        if setup.settings.komi.is_some() {
            return None;
        }
        let (line, _) = Trees::new(file.text).find(|(_, game)| game.as_ref().is_ok_and(sgf::lacks_komi))?;
        Some(Guess { line, setting: "komi", account: sgf::KOMI_GUESS.to_owned() })
    }

    fn export(record: &Record<Go>, _export: &mut Export) -> String {
        sgf::export(record)
    }

    fn winner_in(recorded: &str) -> Option<Option<Side>> {
        if is_draw(recorded) { Some(None) } else { recorded.split_once('+')?.0.parse().ok().map(Some) }
    }

    fn verdict_in(recorded: &str) -> Option<Verdict> {
        if is_draw(recorded) {
            return Some(Verdict::Counted { black_lead: 0.0 });
        }
        let (winner, margin) = recorded.split_once('+')?;
        let (winner, margin) = (winner.parse::<Side>().ok()?, margin.trim());
        if ["r", "resign"].contains(&margin.to_lowercase().as_str()) {
            return Some(Verdict::Resigned(!winner));
        }
        let points = margin
            .replace(',', ".")
            .parse::<f64>()
            .ok()
            .filter(|points| points.is_finite() && *points > 0.0)?;
        Some(Verdict::Counted { black_lead: if winner == Side::Black { points } else { -points } })
    }
}

fn is_draw(recorded: &str) -> bool {
    ["0", "draw", "jigo"].contains(&recorded.to_lowercase().as_str())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Settings;

    #[test]
    fn a_bad_game_does_not_hide_the_next() {
        let text = "(;B[aa])\n(;B[aa] ! ;W[bb])\n(;B[aa];W[aa])\n\n(;SZ[9])";
        let setup = Setup::default();
        let games = Go::read_file(&GameFile::from_text(text), &setup)
            .map(|game| (game.line.unwrap(), game.record.err().map(|refusal| refusal.code)));
        let expected = [(1, None), (2, Some("bad_transcript")), (3, Some("point_taken")), (5, None)];
        assert_eq!(games.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_missing_komi_follows_the_result_and_is_named_as_a_guess() {
        let text = "(;KM[7.5])\n(;RE[B+3])(;RE[Jigo])(;HA[2]RE[W+R])(;RE[W+2.5])(;RE[?])(;B[aa])";
        let file = GameFile::from_text(text);
        let read = |setup: &Setup| {
            let komis = Go::read_file(&file, setup).skip(1).map(|game| game.record.unwrap().game().komi());
            (komis.collect::<Vec<_>>(), Go::first_guess(&file, setup).map(|guess| guess.line))
        };
        assert_eq!(read(&Setup::default()), (vec![0.0, 0.0, 0.0, 6.5, 6.5, 6.5], Some(2)));

        let settings = Settings { komi: Some(5.5), ..Settings::default() };
        assert_eq!(read(&Setup { settings, ..Setup::default() }), (vec![5.5; 6], None));
    }

    #[test]
    fn only_a_count_or_a_resignation_tells_of_the_board() {
        for (recorded, black_lead) in [("B+13.5", 13.5), ("W+0,5", -0.5), ("Jigo", 0.0)] {
            assert_eq!(Go::verdict_in(recorded), Some(Verdict::Counted { black_lead }));
        }
        assert_eq!(Go::verdict_in("B+Resign"), Some(Verdict::Resigned(Side::White)));
        assert_eq!(["B+T", "W+F", "B+", "Void", "B+inf", "W+-3"].map(Go::verdict_in), [None; 6]);
    }

    #[test]
    fn other_games_files_are_not_taken_for_go() {
        let fit = |text: &str| Go::recognise(&GameFile::from_text(text));
        assert_eq!([fit("(;B[aa])"), fit("Q16 D4 pass")], [Fit::Certain, Fit::Likely]);
        assert_eq!([fit("(;GM[Othello]B[d3];)"), fit("f5 d6"), fit("1. 11-15"), fit("")], [Fit::No; 4]);
    }
}
