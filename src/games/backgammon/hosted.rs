//! Backgammon's entry in the catalog.

use std::collections::HashMap;

use super::notation::WrittenTurn;
use super::position::{BAR, HalfBoard, OFF};
use super::turn::{Place, Step, orders, sequences};
use super::{Backgammon, Turn, picture, transcript};
use crate::game::hosted::{FileGame, FileGames, Fit, GameFile, Hosted, Openings, Probe};
use crate::game::svg::Picture;
use crate::game::{BySide, Cause, Game, Outcome, Record, Refusal, Settings, Setup, Side};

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

impl Hosted for Backgammon {
    const TITLE: &'static str = "Backgammon";
    const SCORE_UNIT: &'static str = "cubeless equity";
    const COUNT_UNIT: &'static str = "pips";
    const FILE_EXTENSION: &'static str = "mat";
    /// The lines are indexed before they are split into games, and each may be a turn.
    const READER_BYTES_PER_LINE: usize = 192;

    /// The dice give each game an opening of its own.
    fn openings(_: &Settings) -> Openings {
        Openings::BARE_START
    }

    fn probes() -> Vec<Probe<Self>> {
        let probe = |(name, xgid): (&'static str, &str)| {
            let setup = Setup { board: Some(format!("XGID={xgid}")), ..Setup::default() };
            Probe { name, record: Record::start(&setup).expect("a probe is a valid position") }
        };
        PROBES.map(probe).into()
    }

    fn automatic_move(&self) -> Option<Turn> {
        let position = self.board.position;
        let is_stuck = self.dice?.faces().into_iter().all(|die| !position.can_play(die));
        if is_stuck { self.legal().pop() } else { None }
    }

    /// A roll averages 8 pips, and a hit adds to them.
    fn moves_left(&self) -> u32 {
        self.board.position.mover.pips() / 8 + 12
    }

    /// `legal` has one turn for each position that can be reached, and any route there names it. A double
    /// can have thousands, so each text is tried only against those that leave the checkers where it does.
    fn find_among(&self, legal: &[Turn], texts: &[&str]) -> Vec<Option<Turn>> {
        let position = self.board.position;
        let Some(dice) = self.dice else { return vec![None; texts.len()] };

        let listed: HashMap<_, _> = legal.iter().map(|&turn| (turn.applied_to(position), turn)).collect();
        let mut by_checkers = HashMap::<_, Vec<_>>::new();
        for sequence in sequences(position, dice) {
            by_checkers.entry(sequence.end.mover).or_default().push(sequence);
        }

        let find = |text: &&str| {
            let written = WrittenTurn::parse(text).ok()?;
            let routes = by_checkers.get(&written.mover_after(position.mover)?)?;
            let named = written.choose(position, dice, routes).ok()?;
            listed.get(&named.applied_to(position)).copied()
        };
        texts.iter().map(find).collect()
    }

    fn extra_counts(&self) -> Vec<(&'static str, BySide<u32>)> {
        let on = |place| self.board.halves().map(|half| half.count(place).into());
        vec![("bar", on(BAR)), ("off", on(OFF))]
    }

    fn recognise(file: &GameFile) -> Fit {
        transcript::recognise(file.text)
    }

    fn read_file<'a>(file: &GameFile<'a>, setup: &'a Setup) -> FileGames<'a, Record<Self>> {
        Box::new(transcript::split(file.text).map(|FileGame { line, header, record }| FileGame {
            line,
            header,
            record: record.and_then(|listing| listing.replay(setup)),
        }))
    }

    fn standalone_transcript(record: &Record<Self>) -> String {
        transcript::standalone(record)
    }

    fn export(record: &Record<Self>) -> String {
        transcript::export(record)
    }

    fn contradicts(&self, outcome: &Outcome, recorded: &str) -> bool {
        transcript::contradicts(outcome, recorded)
    }

    fn picture(&self, last: Option<&Turn>) -> Picture {
        picture::draw(self, last)
    }

    fn picture_for_last_mover(&self, last: &Turn) -> Picture {
        picture::draw_for_last_mover(self, last)
    }

    fn picture_in_move(&self, spots: &[String]) -> Result<Picture, Refusal> {
        for turn in self.legal() {
            let mut orders = orders(self.board.position, &turn).into_iter();
            if let Some(steps) = orders.find(|steps| spots_of(steps).starts_with(spots)) {
                return Ok(picture::draw_in_turn(self, turn.dice(), &steps[..spots.len() / 2]));
            }
        }
        Err(Refusal::new(Cause::NotLegal, "No legal turn begins with the spots in `clicked`."))
    }

    /// Each side's checkers, by its own numbers of the points.
    fn diagram(&self) -> String {
        let line = |side: Side, checkers: HalfBoard| {
            let places = (OFF..=BAR).rev().filter(|&place| checkers.count(place) > 0);
            let places: Vec<_> =
                places.map(|place| format!("{}({})", Place(place), checkers.count(place))).collect();
            format!("{side}: {}", places.join(" "))
        };
        let position = self.board.position;
        [line(self.board.mover, position.mover), line(!self.board.mover, position.opponent)].join("\n")
    }

    fn clicks(&self, chosen: &Turn) -> Vec<Vec<String>> {
        let mut clicks: Vec<Vec<String>> = Vec::new();
        for steps in orders(self.board.position, chosen) {
            let spots = spots_of(&steps);
            if !spots.is_empty() && !clicks.contains(&spots) {
                clicks.push(spots);
            }
        }
        clicks
    }
}

/// Where each step starts and ends, as the notation names them.
fn spots_of(steps: &[Step]) -> Vec<String> {
    steps.iter().flat_map(|step| [step.from, step.to]).map(|at| Place(at).to_string()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Side;

    fn read_file(text: &str) -> Vec<(Option<usize>, Result<usize, String>)> {
        let file = GameFile::of_text(text);
        let setup = Setup::default();
        assert_eq!(Backgammon::recognise(&file), Fit::Certain);
        let turns = |record: Record<Backgammon>| record.plies().len();
        let games = Backgammon::read_file(&file, &setup);
        games.map(|game| (game.line, game.record.map(turns).map_err(|refusal| refusal.detail))).collect()
    }

    #[test]
    fn a_bad_game_does_not_hide_the_next() {
        let match_file =
            "3 point match\n\n Game 1\n  1) 31: 8/5 6/4\n Game 2\n  1) 31: 8/5 6/5   42: 8/4 6/4\n";
        let texts = format!(
            "\n\n1. white 31: 8/5 6/5\n2. white 31: 8/5 6/5\n[seed {}]\n1. black 63: 24/15\n2. white 66: 13/7(4)\n",
            "00".repeat(32)
        );
        for text in [match_file, &texts] {
            let games = read_file(text);
            assert!(
                matches!(&games[0], (Some(3), Err(detail)) if detail.starts_with("Line 4: ")),
                "{games:?}"
            );
            assert_eq!(games[1..], [(Some(5), Ok(2))]);
        }
    }

    #[test]
    fn other_games_files_are_not_recognised() {
        for text in ["f5d6c3", "1. 11-15 23-19", "[Event \"x\"]\n1. e6 f4", "(;SZ[9];B[aa])", "B:W21:B1", ""]
        {
            assert_eq!(Backgammon::recognise(&GameFile::of_text(text)), Fit::No, "{text}");
        }
    }

    #[test]
    fn every_probe_offers_a_choice_that_can_be_clicked() {
        for Probe { name, record } in Backgammon::probes() {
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
