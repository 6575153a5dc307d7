//! Go's entry in the catalog.

use outflank_rules::game::{Record, Refusal, Settings, Setup};
use outflank_rules::go::Go;

use crate::erased::{CatalogEntry, GameType, Openings, Playable, Probe};
use crate::protocols::console::Controller;
use crate::protocols::go::controller::GTP;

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

impl Playable for Go {
    const TYPE: GameType = &CatalogEntry {
        score_unit: "expected result, from -1 for a loss to 1 for a win",
        count_unit: "captures",
        apply_scale_defaults: |settings| _ = settings.size.get_or_insert(9),
        openings,
        ..CatalogEntry::of::<Go>("Go", probes)
    };
    const CONTROLLERS: &'static [Controller<Go>] = &[GTP];
}

fn openings(settings: &Settings) -> Openings {
    macro_rules! by_size {
        ($($size:literal)+) => {
            match settings.size.unwrap_or(19) {
                // White moves first after a handicap, and the lists are for even games.
                _ if settings.handicap.is_some_and(|stones| stones >= 2) => Openings::BARE_START,
                $($size => Openings {
                    name: concat!("go-", $size, "-v1"),
                    lines: include_str!(concat!("../go/openings/", $size, ".txt")),
                },)+
                // Four stones would all but decide a game on a smaller board.
                _ => Openings::BARE_START,
            }
        };
    }
    by_size!(8 9 10 11 12 13 14 15 16 17 18 19)
}

fn probes() -> Vec<Probe> {
    let read = |name, parts: &[&str]| {
        let mut record = Record::<Go>::from_transcript(&parts.concat(), &Setup::default())?;
        if name == "answering" {
            record.play_text(None, "mark B5")?;
            record.play_text(None, "done")?;
        }
        Ok::<_, Refusal>(record)
    };
    PROBES.map(|(name, parts)| Probe::new(name, read(name, parts))).into()
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::Game;
    use outflank_rules::game::refereed::Refereed;
    use outflank_rules::game::rng::Rng;
    use outflank_rules::go::Move;

    use super::*;

    #[test]
    fn every_probe_has_a_choice_to_make() {
        assert!(probes().iter().all(|probe| probe.record.legal().len() > 1));
    }

    #[test]
    fn every_opening_is_legal() {
        for size in 8..=19 {
            let setup =
                Setup { settings: Settings { size: Some(size), ..Settings::default() }, ..Setup::default() };
            let lines = openings(&setup.settings).lines.lines();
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
}
