use std::path::Path;

use outflank_compute::weights::{Reader, Writer};
use outflank_engines::reversi::book::Book;
use outflank_engines::reversi::model::Model;
use outflank_engines::reversi::network::Network;
use outflank_engines::reversi::score::DISC;
use outflank_engines::reversi::tuning::Tuning;
use outflank_engines::tuning::Tunable;
use outflank_rules::game::rng::Rng;
use outflank_rules::reversi::bits::Discs;

use super::contestant::{Contestant, Work};
use super::learner::Learner;
use super::player::{Player, random_move, read_weights, static_eval};
use super::samples::{self, Sample};
use super::{book, duel, fit, problems, selfplay, tune};
use crate::checkpoint::Checkpoint;
use crate::tuning::{Tuner, parse_tuning};

const EMBEDDED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../engines/src/reversi/data/weights.bin");
const SOLVE: u32 = 8;

fn play(folder: &Path, games: u64, seed: u64) -> Vec<Sample> {
    let out = folder.to_owned();
    let options =
        selfplay::Options { weights: EMBEDDED.into(), out, batches: 1, games, depth: 1, solve: SOLVE, seed };
    selfplay::run(&options).unwrap();
    samples::read_folders(&[options.out]).unwrap()
}

#[test]
fn self_play_labels_the_last_positions_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let player = Player::new(Model::embedded(), 1);

    let mut exact = 0;
    for Sample { discs, label } in play(folder.path(), 20, 1) {
        if discs.empty_count() <= SOLVE {
            assert_eq!(label * DISC as f32, player.best(discs, 1, 64).score as f32, "{discs:?}");
            exact += 1;
        }
    }
    assert!(exact > 100, "only {exact} labels were exact");
}

#[test]
fn a_fit_from_nothing_learns_what_holds_in_other_games() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    play(&path("games"), 1000, 1);
    let unseen = play(&path("unseen"), 100, 2);

    let options = fit::Options {
        folders: vec![path("games")],
        from: None,
        out: path("weights"),
        held_out: None,
        epochs: 1,
        rate: 0.002,
        seed: 1,
        checkpoint: Checkpoint { path: Some(path("checkpoint")) },
    };
    fit::run(&options).unwrap();
    let error = |weights| fit::error(&Network::new(weights), unseen.iter()).unwrap();
    let before = error(Learner::random(&mut Rng::new(1)).quantised());
    let after = error(read_weights(&options.out).unwrap());
    assert!(after < 0.6 * before, "the error went from {before} to {after}");

    // The checkpoint holds the finished run, so resuming it must take no further step.
    let first = std::fs::read(&options.out).unwrap();
    fit::run(&options).unwrap();
    assert!(std::fs::read(&options.out).unwrap() == first);
}

#[test]
fn a_restored_learner_goes_on_as_the_saved_one_does() {
    let folder = tempfile::tempdir().unwrap();
    let samples = play(folder.path(), 20, 3);
    let mut saved = Learner::random(&mut Rng::new(1));
    saved.train(&samples, 0.002);

    let mut file = Writer::new("learner", "a test").uncompressed();
    saved.save(&mut file);
    let mut restored = Learner::random(&mut Rng::new(2));
    Reader::read_file(&file.finish(), "learner", |file| restored.restore(file)).unwrap();
    for _ in 0..2 {
        assert_eq!(restored.train(&samples, 0.002), saved.train(&samples, 0.002));
    }
}

#[test]
fn the_learner_and_the_engine_run_the_same_network() {
    let folder = tempfile::tempdir().unwrap();
    let network = &Model::embedded().network;
    let mut samples = play(folder.path(), 20, 4);
    for sample in &mut samples {
        sample.label = static_eval(network, sample.discs) as f32 / DISC as f32;
    }
    // The engine clamps a score that is near a wipe-out.
    samples.retain(|sample| sample.label.abs() < 60.0);

    let mut learner = Learner::from_weights(&read_weights(EMBEDDED.as_ref()).unwrap());
    let difference = (learner.train(&samples, 0.0) / samples.len() as f64).sqrt();
    assert!(difference < 0.25, "they differ by {difference} discs");
}

/// Settings that cut and reduce nearly every line, and so play badly.
const RECKLESS: &str = "unprobed_confidence=50,probe_confidence=50,probe_bias=512,static_bias=512,\
                        static_confidence_1=10,static_confidence_2=10,static_confidence_3=10";

fn duel_between(first: &str, second: &str, rounds: u32, work: Work) -> crate::duel::Duel {
    let options = duel::Options {
        first: None,
        second: None,
        first_with: parse_tuning(first).unwrap(),
        second_with: parse_tuning(second).unwrap(),
        rounds,
        sprt: Some(100),
        openings: duel::Openings { empties: 36, seed: 1 },
        work,
    };
    duel::run(&options).unwrap()
}

#[test]
fn a_duel_is_even_between_equals_and_shows_a_worse_setting() {
    let work = Work { nodes: 600, cpu_us: None, clock_ms: None };
    assert_eq!(duel_between("", "", 4, work).score(), 0.5);

    let duel = duel_between("", RECKLESS, 400, work);
    assert_eq!(duel.sprt(100.0), Some(true), "{duel}");
}

#[test]
fn cpu_time_ends_a_search_that_has_no_other_limit() {
    let duel = duel_between("", "", 2, Work { nodes: u64::MAX, cpu_us: Some(100), clock_ms: None });
    assert!(duel.to_string().ends_with("over 4 games"), "{duel}");
}

#[test]
fn a_setting_must_name_a_constant_and_keep_to_its_range() {
    assert_eq!(parse_tuning(""), Ok(Tuning::BEST));
    assert_ne!(parse_tuning("aspiration=17"), Ok(Tuning::BEST));
    for (text, cause) in
        [("speed=1", "`speed` is not"), ("lean", "NAME=VALUE"), ("blend_1=64", "from 0 to 48")]
    {
        assert!(parse_tuning::<Tuning>(text).unwrap_err().contains(cause), "{text}");
    }
}

#[test]
fn more_nodes_get_better_marks_on_problems() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("problems");
    let options = problems::Options { count: 80, nodes: 3000, from_empties: 36, to_empties: 44, seed: 1 };
    let made = problems::make(&mut Player::new(Model::embedded(), 1), &options).unwrap();
    std::fs::write(&path, book::text(&made)).unwrap();

    let problems = problems::read(&path).unwrap();
    let [quick, slow] = [50, 3000].map(|nodes| {
        let mut contestant =
            Contestant::new(None, Tuning::BEST, Work { nodes, cpu_us: None, clock_ms: None }).unwrap();
        let marks = problems.iter().map(|problem| problem.reflected(5).put_to(&mut contestant));
        marks.fold([0.0; 2], |[loss, error], marks| [loss + marks.loss, error + marks.error])
    });
    assert!(slow[0] < quick[0] / 2.0 && slow[1] < quick[1] / 2.0, "{slow:?} against {quick:?}");
}

#[test]
fn tuning_by_games_gives_a_new_setting_of_the_named_constant() {
    let options = tune::Options {
        tuner: Tuner {
            constants: Tuning::CONSTANTS.iter().filter(|constant| constant.name == "static_bias").collect(),
            from: parse_tuning("static_bias=450").unwrap(),
            trials: 6,
            rate: 0.2,
        },
        problems: None,
        openings: duel::Openings { empties: 30, seed: 1 },
        work: Work { nodes: 400, cpu_us: None, clock_ms: None },
    };
    let tuned = tune::run(&options).unwrap();
    assert!(tuned.starts_with("static_bias=") && !tuned.contains(','), "{tuned}");
    assert_ne!(parse_tuning(&tuned), Ok(options.tuner.from));
}

#[test]
fn the_book_follows_frequent_games_and_backs_its_scores_up() {
    let folder = tempfile::tempdir().unwrap();
    let random_line = |seed| {
        let (mut discs, mut rng) = (Discs::OTHELLO, Rng::new(seed));
        let mut play = |_| {
            let square = random_move(discs, &mut rng);
            discs = discs.played(square);
            square.to_string()
        };
        (0..7).map(&mut play).collect::<String>()
    };
    let (frequent, rare) = (&random_line(1), &random_line(2));
    let write = |(name, line): (&str, &String)| {
        std::fs::write(folder.path().join(name), line).unwrap();
        folder.path().join(name)
    };
    let games = [("first", frequent), ("second", frequent), ("third", rare)].map(write).into();

    let file = folder.path().join("book");
    let mut options = book::Options { file, positions: 0, games, reached_by: 2, depth: 3 };
    for positions in [20, 60] {
        options.positions = positions;
        book::grow_file(&options, &mut Player::new(Model::embedded(), 1)).unwrap();
    }
    let Book(book) = Book::read(&std::fs::read_to_string(&options.file).unwrap()).unwrap();
    assert_eq!(book.len(), 60);

    let has_six_moves_of = |line: &str| {
        let squares = (0..6).map(|ply| line[2 * ply..][..2].parse().unwrap());
        book.contains_key(&squares.fold(Discs::OTHELLO, Discs::played).canonical().0)
    };
    assert!(has_six_moves_of(frequent) && !has_six_moves_of(rare));
    assert!(book.contains_key(&Discs::default()), "the historic start is missing");

    for (discs, moves) in &book {
        assert_eq!(moves.iter().map(|(square, _)| square.bit()).sum::<u64>(), discs.legal());
        for &(square, score) in moves {
            if let Some(replies) = book.get(&discs.played(square).canonical().0) {
                assert_eq!(replies.iter().map(|&(_, score)| -score).min(), Some(score), "{discs:?}");
            }
        }
    }
}
