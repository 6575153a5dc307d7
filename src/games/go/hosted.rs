//! Go's entry in the catalog.

use super::position::Stage;
use super::{Go, Move, gtp, illegal, picture, sgf, transcript};
use crate::game::console::Dialect;
use crate::game::hosted::{FileGames, Fit, GameFile, Hosted, Openings, Probe};
use crate::game::svg::Picture;
use crate::game::{BySide, Cause, Game, Outcome, Record, Refusal, Settings, Setup, diagram};

/// A finished 9x9 game in which White has one dead stone, on B5.
const FINISHED: &str = "(;SZ[9]AB[ea:ei][ba:bc][bg:bi]AW[fa:fi][be][ha:hc][hg:hi]";

/// What each probe tests, and its game.
const PROBES: [(&str, &[&str]); 8] = [
    ("opening", &["(;SZ[9])"]),
    ("white", &["(;SZ[9];B[ee])"]),
    ("large board", &["(;SZ[19]HA[2]AB[pd][dp];W[qp];B[dd])"]),
    ("ko", &["(;SZ[9]AB[de][ed][ef]AW[ee][fd][ff][ge];B[fe])"]),
    ("suicide", &["(;SZ[9]AW[ab][ba][hi][ih]AB[ee][cc][gg]PL[B])"]),
    ("endgame", &[FINISHED, ";B[])"]),
    ("marking", &[FINISHED, ";B[];W[])"]),
    ("answering", &[FINISHED, ";B[];W[])"]),
];

impl Hosted for Go {
    const TITLE: &'static str = "Go";
    const SCORE_UNIT: &'static str = "expected result, from -1 for a loss to 1 for a win";
    const COUNT_UNIT: &'static str = "captures";
    const FILE_EXTENSION: &'static str = "sgf";
    const RULE_CAUSES: &'static [Cause] = illegal::ALL;
    const DIALECTS: &'static [Dialect<Go>] = &[gtp::GTP];

    fn apply_scale_defaults(settings: &mut Settings) {
        settings.size.get_or_insert(9);
    }

    fn openings(settings: &Settings) -> Openings {
        match settings.size {
            // White moves first after a handicap, and the lists are for even games.
            _ if settings.handicap.is_some_and(|stones| stones >= 2) => Openings::BARE_START,
            Some(9) => Openings { name: "go-9-v1", lines: include_str!("openings/9.txt") },
            Some(13) => Openings { name: "go-13-v1", lines: include_str!("openings/13.txt") },
            _ => Openings { name: "go-19-v1", lines: include_str!("openings/19.txt") },
        }
    }

    fn probes() -> Vec<Probe<Go>> {
        let probe = |(name, parts): (&'static str, &[&str])| {
            let mut record = Record::from_transcript(&parts.concat(), &Setup::default())?;
            if name == "answering" {
                record.play_text(None, "mark B5")?;
                record.play_text(None, "done")?;
            }
            Ok::<_, Refusal>(Probe { name, record })
        };
        PROBES.into_iter().map(|parts| probe(parts).expect("the probes are legal games")).collect()
    }

    /// Ends a proposal that goes on too long, and steers an overlong game to area counting.
    fn automatic_move(&self) -> Option<Move> {
        let points = self.terms.size.area();
        let is_overlong = self.moves >= 3 * points;
        match self.stage {
            Stage::Playing { .. } => is_overlong.then_some(Move::Pass),
            Stage::Proposing(proposal) => (is_overlong || proposal.changes >= points).then_some(Move::Done),
            Stage::Answering(_) => is_overlong.then_some(Move::Dispute),
            Stage::Scored(..) => None,
        }
    }

    fn moves_left(&self) -> u32 {
        self.turns_left()
    }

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

    fn picture(&self, last: Option<&Move>) -> Picture {
        picture::draw(self, last.copied())
    }

    fn proposed_score(&self) -> Option<BySide<f64>> {
        self.score().map(|score| score.totals)
    }

    fn diagram(&self) -> String {
        let columns = &"ABCDEFGHJKLMNOPQRST"[..self.size().into()];
        diagram::grid(&Game::board(self), columns, (1..=self.size()).rev())
    }

    fn clicks(&self, chosen: &Move) -> Vec<Vec<String>> {
        let size = self.terms.size;
        let Some(cell) = chosen.point().and_then(|point| size.cell(point).ok()) else { return Vec::new() };
        let click = |cell| vec![size.point(cell).to_string()];
        match chosen {
            Move::Mark(_) | Move::Unmark(_) => self.board.component_at(cell).iter().map(click).collect(),
            _ => vec![click(cell)],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::game::rng::Rng;

    #[test]
    fn every_probe_has_a_choice_to_make() {
        assert!(Go::probes().iter().all(|probe| probe.record.legal().len() > 1));
    }

    #[test]
    fn every_opening_is_legal() {
        for size in [9, 13, 19] {
            let setup =
                Setup { settings: Settings { size: Some(size), ..Settings::default() }, ..Setup::default() };
            let lines = Go::openings(&setup.settings).lines.lines();
            let plies = lines.map(|line| Record::<Go>::from_transcript(line, &setup).unwrap().plies().len());
            assert_eq!(plies.collect::<Vec<_>>(), [4; 50]);
        }
    }

    #[test]
    fn random_first_entry_and_ever_marking_bots_all_finish() {
        let bots: [fn(&[Move], &mut Rng) -> Move; 3] = [
            |legal, rng| legal[rng.below(legal.len())],
            |legal, _| legal[0],
            |legal, _| if legal.contains(&Move::Pass) { Move::Pass } else { legal[1] },
        ];
        for (pairing, ko) in (0..9).flat_map(|pairing| [(pairing, "simple"), (pairing, "positional")]) {
            let settings = Settings { size: Some(9), ko: Some(ko.into()), ..Settings::default() };
            let mut record = Record::<Go>::start(&Setup { settings, ..Setup::default() }).unwrap();
            let mut rng = Rng::new(pairing as u64);
            while let Some(turn) = record.turn() {
                let bot = bots[[pairing / 3, pairing % 3][turn as usize]];
                let chosen = record.game().automatic_move().unwrap_or_else(|| bot(&record.legal(), &mut rng));
                record.play(turn, chosen).unwrap();
                assert!(record.plies().len() < 7 * 81, "pairing {pairing} with {ko} ko goes on");
            }
            assert!(record.game().outcome().is_some());
        }
    }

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
