//! Backgammon's entry in the catalog.

use outflank_rules::backgammon::Backgammon;
use outflank_rules::game::{Record, Refusal, Setup};

use crate::erased::{CatalogEntry, GameType, Playable, Probe};

/// Each probe's name, and its position and roll as an XGID.
const PROBES: [(&str, &str); 7] = [
    ("opening", "-b----E-C---eE---c-e----B-:0:0:1:31"),
    ("black", "-b---BD-B---eE---c-e----B-:0:0:-1:64"),
    ("double", "-b---BD-B---eE---c-e----B-:0:0:-1:44"),
    ("bar", "-b----E-C---eE---b-db---AA:0:0:1:53"),
    // The 5 is blocked before and after either 6.
    ("one_die", "-M---------b-b---b-b--A-A-:0:0:1:65"),
    ("bearing_off", "-BBCBAB------------bbbcba-:0:0:-1:52"),
    ("endgame", "-AA-A-----------------aab-:0:0:1:21"),
];

impl Playable for Backgammon {
    /// It has no list of openings, since the dice give each game an opening of its own.
    const TYPE: GameType = &CatalogEntry {
        score_unit: "cubeless equity",
        count_unit: "pips",
        ..CatalogEntry::of::<Backgammon>("Backgammon", probes)
    };
}

fn start(xgid: &str) -> Result<Record<Backgammon>, Refusal> {
    Record::start(&Setup { board: Some(format!("XGID={xgid}")), ..Setup::default() })
}

fn probes() -> Vec<Probe> {
    PROBES.map(|(name, xgid)| Probe::new(name, start(xgid))).into()
}

#[cfg(test)]
mod tests {
    use outflank_pictures::Drawable;
    use outflank_rules::game::refereed::Refereed;
    use outflank_rules::game::{Game, Side};

    use super::*;

    #[test]
    fn every_probe_offers_a_choice_that_can_be_clicked() {
        for (name, xgid) in PROBES {
            let record = start(xgid).unwrap();
            let game = record.game();
            let legal = record.legal();
            assert!(legal.len() > 1 && game.automatic_move().is_none(), "{name}");
            let svg = game.picture(None).finish("");
            for turn in legal {
                let clicks = game.clicks(&turn);
                assert!(!clicks.is_empty(), "{name}: {turn}");
                for spots in clicks {
                    assert!(spots.iter().all(|spot| svg.contains(&format!("data-spot=\"{spot}\""))));
                    let steps: Vec<String> = spots.chunks(2).map(|step| step.join("/")).collect();
                    let clicked = game.read_move(&steps.join(" ")).unwrap();
                    assert_eq!(clicked.applied_to(game.board.position), turn.applied_to(game.board.position));
                }
            }
        }
    }

    #[test]
    fn steps_can_be_clicked_in_any_order_that_is_legal() {
        let mut record = Record::<Backgammon>::start(&Setup::default()).unwrap();
        record.give_dice([2, 2]).unwrap();
        let turn = record.game().read_move("24/20 6/4(2)").unwrap();
        assert_eq!(record.game().clicks(&turn).len(), 6);
    }

    #[test]
    fn a_referee_plays_only_a_turn_with_no_play() {
        let closed_out = "0,0,0,0,0,0,14,0,0,0,0,0,0,0,0,0,0,0,0,-2,-2,-2,-2,-2,-2,1";
        let mut record = Record::<Backgammon>::start(&Setup::from_board(closed_out, Side::White)).unwrap();
        assert_eq!(record.game().automatic_move(), None);
        record.give_dice([6, 1]).unwrap();
        let turn = record.game().automatic_move().unwrap();
        assert_eq!((turn.to_string(), record.game().clicks(&turn)), ("(no play)".to_owned(), vec![]));
    }
}
