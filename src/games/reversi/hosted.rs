//! Reversi's entry in the catalog.

use super::board::Board;
use super::{Move, Reversi, Variant};
use super::{dialects, files, fragment, illegal, perft, picture, transcript};
use crate::compute::InstructionSet;
use crate::game::console::Dialect;
use crate::game::fragment::FragmentCodec;
use crate::game::hosted::{FileGames, Fit, GameFile, Hosted, Openings, Probe};
use crate::game::svg::Picture;
use crate::game::{Cause, Game, Outcome, Record, Refusal, Settings, Setup, Side, diagram};

const OTHELLO_OPENINGS: Openings =
    Openings { name: "othello-1", lines: include_str!("openings/othello-1.txt") };
const HISTORIC_OPENINGS: Openings =
    Openings { name: "historic-1", lines: include_str!("openings/historic-1.txt") };

const PROBES: [(&str, &str); 5] = [
    ("opening move", ""),
    ("playing white", "f5"),
    ("midgame", "f5d6c3d3c4f4f6f3e6e7d7g6"),
    ("after a pass", "d3c3b3b2f5a3a1c1"),
    (
        "endgame",
        "d3c3c4c5d6e6b5d2f5f6e2e3d1b6c6g6g5d7f2a4h7b4a7h6d8e1b2h8g7h5h4c8a3b3c7f4g3a1c1g4b8f8f1g2h3a2h2e7e8f7g8f3a5g1",
    ),
];

impl Hosted for Reversi {
    const TITLE: &'static str = "Reversi";
    const SCORE_UNIT: &'static str = "discs";
    const COUNT_UNIT: &'static str = "discs";
    const FILE_EXTENSION: &'static str = "pgn";
    const DISCS: Option<u32> = Some(64);
    const RULE_CAUSES: &'static [Cause] = illegal::ALL;
    const DIALECTS: &'static [Dialect<Reversi>] = &[dialects::GTP, dialects::NBOARD];
    const FRAGMENT: Option<&'static dyn FragmentCodec> = Some(&fragment::Fragment);

    fn apply_match_defaults(settings: &mut Settings) {
        settings.variant.get_or_insert_with(|| Variant::Othello.to_string());
    }

    fn openings(settings: &Settings) -> Openings {
        match settings.variant.as_deref().map(str::parse) {
            Some(Ok(Variant::Historic)) => HISTORIC_OPENINGS,
            _ => OTHELLO_OPENINGS,
        }
    }

    fn probes() -> Vec<Probe<Reversi>> {
        let setup = Setup::default().with_variant(Variant::Othello);
        let probe = |(name, moves)| Probe {
            name,
            record: Record::from_transcript(moves, &setup).expect("the probes are legal"),
        };
        PROBES.map(probe).into()
    }

    fn moves_left(&self) -> u32 {
        self.turns_left()
    }

    fn forced_pass(&self, asked: Side) -> Option<Move> {
        (self.turn() == Some(!asked)).then_some(Move::Pass)
    }

    /// Every `fragment` request comes here, so it is spared the log's first event.
    fn from_board(board: &str, asked: Side) -> Result<Reversi, Refusal> {
        let (board, _) = Board::read(board)?;
        Ok(Reversi::new(board, asked, Variant::shown_by(board)))
    }

    fn recognise(file: &GameFile) -> Fit {
        files::recognise(file)
    }

    fn read_file<'a>(file: &GameFile<'a>, setup: &'a Setup) -> FileGames<'a, Record<Reversi>> {
        files::read(file, setup)
    }

    fn standalone_transcript(record: &Record<Reversi>) -> String {
        transcript::standalone(record)
    }

    fn export(record: &Record<Reversi>) -> String {
        transcript::write_pgn(record)
    }

    fn contradicts(&self, outcome: &Outcome, recorded: &str) -> bool {
        transcript::contradicts(outcome, self.counts(), recorded)
    }

    fn perft(depth: u32) -> Option<u64> {
        Some(perft::perft(InstructionSet::best(), depth))
    }

    fn picture(&self, last: Option<&Move>) -> Picture {
        picture::draw(self, last.and_then(|last| last.square()))
    }

    fn diagram(&self) -> String {
        diagram::grid(&self.board(), "abcdefgh", 1..=8)
    }

    fn clicks(&self, chosen: &Move) -> Vec<Vec<String>> {
        vec![vec![chosen.to_string()]]
    }
}
