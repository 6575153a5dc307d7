//! Reversi's entry in the catalog.

use outflank_compute::InstructionSet;
use outflank_rules::game::{Record, Settings, Setup};
use outflank_rules::reversi::{Reversi, Variant};

use crate::erased::{CatalogEntry, GameType, OpeningNamer, Openings, Playable, Probe};
use crate::protocols::console::Controller;
use crate::protocols::reversi::controller::{GTP, NBOARD};
use crate::protocols::reversi::fragment::Fragment;
use crate::reversi::names::opening_name;
use crate::reversi::perft::perft;

const OTHELLO_OPENINGS: Openings =
    Openings { name: "othello-1", lines: include_str!("../reversi/openings/othello-1.txt") };
const HISTORIC_OPENINGS: Openings =
    Openings { name: "historic-1", lines: include_str!("../reversi/openings/historic-1.txt") };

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

impl Playable for Reversi {
    const TYPE: GameType = &CatalogEntry {
        score_unit: "discs",
        count_unit: "discs",
        apply_match_defaults,
        openings,
        discs: Some(64),
        fragment: Some(&Fragment),
        perft: Some(|depth| perft(InstructionSet::best(), depth)),
        ..CatalogEntry::of::<Reversi>("Reversi", probes)
    };
    const CONTROLLERS: &'static [Controller<Reversi>] = &[GTP, NBOARD];
    const OPENING_NAME: Option<OpeningNamer<Reversi>> = Some(opening_name);
}

fn apply_match_defaults(settings: &mut Settings) {
    settings.variant.get_or_insert_with(|| Variant::Othello.to_string());
}

fn openings(settings: &Settings) -> Openings {
    match settings.variant.as_deref().map(str::parse) {
        Some(Ok(Variant::Historic)) => HISTORIC_OPENINGS,
        _ => OTHELLO_OPENINGS,
    }
}

fn probes() -> Vec<Probe> {
    let setup = Setup::default().with_variant(Variant::Othello);
    PROBES.map(|(name, moves)| Probe::new::<Reversi>(name, Record::from_transcript(moves, &setup))).into()
}
