use std::path::Path;

use outflank_compute::weights::{Reader, Writer};
use outflank_engines::reversi::model::Model;
use outflank_engines::reversi::network::Network;
use outflank_engines::reversi::score::DISC;
use outflank_rules::game::rng::Rng;

use super::learner::Learner;
use super::player::{Player, read_weights, static_eval};
use super::samples::{self, Sample};
use super::{fit, selfplay};
use crate::checkpoint::Checkpoint;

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
