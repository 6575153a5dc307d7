//! Checkers' entry in the catalog.

use outflank_rules::checkers::Checkers;
use outflank_rules::checkers::board::Board;
use outflank_rules::game::{Record, Setup};

use crate::checkers::perft::perft;
use crate::erased::{CatalogEntry, GameType, Openings, Playable, Probe};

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

impl Playable for Checkers {
    const TYPE: GameType = &CatalogEntry {
        score_unit: "men",
        openings: |_| Openings { name: "three-move-1", lines: include_str!("../checkers/openings.txt") },
        perft: Some(|depth| perft(Board::START, depth)),
        ..CatalogEntry::of::<Checkers>("Checkers", probes)
    };
}

fn probes() -> Vec<Probe> {
    let read = |transcript| Record::<Checkers>::from_transcript(transcript, &Setup::default());
    PROBES.map(|(name, transcript)| Probe::new(name, read(transcript))).into()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use outflank_pictures::Drawable;
    use outflank_rules::game::{Game, Settings};

    use super::*;

    #[test]
    fn openings_are_distinct_positions_after_three_moves() {
        let lines = (Checkers::TYPE.openings)(&Settings::default()).lines.lines();
        let records = lines.map(|line| Record::<Checkers>::from_transcript(line, &Setup::default()).unwrap());
        let mut boards = HashSet::new();
        for record in records {
            assert!(record.plies().len() == 3 && boards.insert(record.game().board()));
        }
        assert!(boards.len() >= 100);
    }

    #[test]
    fn each_probe_has_a_choice_of_moves_that_can_be_clicked() {
        for (name, transcript) in PROBES {
            let record = Record::<Checkers>::from_transcript(transcript, &Setup::default()).unwrap();
            assert!(record.legal().len() > 1, "{name}");
            let picture = record.game().picture(None).finish("");
            for spot in record.legal().iter().flat_map(|chosen| record.game().clicks(chosen)).flatten() {
                assert!(picture.contains(&format!("data-spot=\"{spot}\"")), "{name}");
            }
        }
    }
}
