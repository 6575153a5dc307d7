//! The trainer against the engine's own forward pass, and against finite differences.

use outflank_compute::InstructionSet;
use outflank_engines::go::labels::{self, Replay};
use outflank_engines::go::network::Network;
use outflank_engines::go::planes::ILLEGAL;
use outflank_engines::go::weights::{
    LAYERS, MIN_VARIANCE, OWNERSHIP, POINTS_PER_SCORE, POLICY, SCORE, SPREAD,
};
use outflank_rules::game::rng::Rng;
use outflank_rules::game::{Game, Record, Side};
use outflank_rules::go::Go;
use outflank_rules::go::point::Size;

use super::labelled::LabelledGame;
use super::learner::Learner;
use super::loss::Outputs;
use super::model::Model;
use super::sample::{Ending, Sample, only};
use super::selfplay;
use super::source::{Source, restock_during};
use super::start::new_game;

/// A position of random stones, whose first legal point is the move to learn, and whose upper half is the mover's.
fn random_sample(size: u8, ending: Ending, rng: &mut Rng) -> Sample {
    let mut record = new_game(size).unwrap();
    let mut replay = Replay::new(&record.game().board, Side::Black);
    for _ in 0..4 * size {
        let legal = record.legal();
        let stone = legal[rng.below(legal.len() - 1)];
        record.play(replay.turn(), stone).unwrap();
        replay.play(labels::index(record.game(), stone));
    }

    let planes = replay.planes();
    let area = planes.len();
    let target = planes.iter().position(|planes| planes & ILLEGAL == 0).unwrap();
    Sample {
        planes,
        policy: Some(only(target, area)),
        reply: Some(only(area - 1, area)),
        ownership: Some((0..area).map(|point| if 2 * point < area { 1.0 } else { -1.0 }).collect()),
        area_lead: None,
        ending: Some(ending),
    }
}

fn embedded(lines: u8) -> &'static Network {
    Network::embedded(Size::with_lines(lines.into()).unwrap())
}

fn learner_from(network: &Network) -> Learner {
    Learner::new(Model::from_weights(&network.weights))
}

#[test]
fn the_weights_come_back_from_floating_point_as_they_were() {
    for Network { weights, .. } in [9, 19].map(embedded) {
        let file = Model::from_weights(weights).to_weights(weights.provenance.clone()).to_file();
        assert!(file == weights.to_file());
    }
}

/// The size of the differences, as a share of the size of the expected values' deviations from their mean.
fn relative_error(found: impl Iterator<Item = f32>, expected: &[f32]) -> f32 {
    let mean = expected.iter().sum::<f32>() / expected.len() as f32;
    let deviations: f32 = expected.iter().map(|expected| (expected - mean).powi(2)).sum();
    let differences: f32 = found.zip(expected).map(|(found, expected)| (found - expected).powi(2)).sum();
    (differences / deviations).sqrt()
}

/// They differ only in that the engine rounds its activations.
#[test]
fn the_two_forward_passes_agree() {
    for size in [6, 9, 19] {
        let mut learner = learner_from(embedded(size));
        let sample = random_sample(size, Ending::Exactly(0.0), &mut Rng::new(size.into()));
        let predicted = embedded(size).predict(InstructionSet::best(), &sample.planes);
        learner.measure(&[sample]);

        let outputs = &learner.passes.outputs;
        let policy_error =
            relative_error(outputs.iter().map(|outputs| outputs[POLICY]), &predicted.policy_logits);
        let ownership_error =
            relative_error(outputs.iter().map(|outputs| outputs[OWNERSHIP].tanh()), &predicted.ownership);
        assert!(policy_error < 0.1 && ownership_error < 0.1, "{size}: {policy_error}, {ownership_error}");

        let lead_at = |outputs: &Outputs| outputs[OWNERSHIP].tanh() + POINTS_PER_SCORE * outputs[SCORE];
        let lead: f32 = outputs.iter().map(lead_at).sum();
        assert!((lead - predicted.area_lead).abs() < 1.0, "{lead} against {}", predicted.area_lead);
    }
}

/// A small spread may come from a single point, whose rounding nothing evens out. So it is measured over
/// several positions, as the priors and the ownership are over several points.
#[test]
fn the_two_forward_passes_agree_on_the_spread() {
    const POSITIONS: u8 = 8;

    let mut rng = Rng::new(1);
    for size in [6, 9, 19] {
        let mut learner = learner_from(embedded(size));
        let error = |_| {
            let sample = random_sample(size, Ending::Exactly(0.0), &mut rng);
            let predicted = embedded(size).predict(InstructionSet::best(), &sample.planes);
            learner.measure(&[sample]);
            let variance: f32 = learner.passes.outputs.iter().map(|outputs| outputs[SPREAD].powi(2)).sum();
            ((MIN_VARIANCE + variance).sqrt() / predicted.spread - 1.0).abs()
        };
        let mean_error = (0..POSITIONS).map(error).sum::<f32>() / f32::from(POSITIONS);
        assert!(mean_error < 0.05, "{size}: {mean_error}");
    }
}

/// A bias's gradient has come back through every layer above it. Winograd's own tests cover the kernels'.
/// A layer whose units have all died fails too, since it costs time and adds nothing.
#[test]
fn the_gradients_are_the_slopes_of_the_loss() {
    const NUDGE: f32 = 0.002;

    let mut rng = Rng::new(1);
    let endings = [Ending::Exactly(3.0), Ending::Above(3.0), Ending::Below(-3.0)];
    let batch = endings.map(|ending| random_sample(9, ending, &mut rng));
    let mut learner = learner_from(embedded(9));
    learner.measure(&batch);
    learner.find_gradients();

    for layer in 0..LAYERS {
        let gradient = learner.model.biases.gradients[layer];
        let length = gradient.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
        let biases = learner.model.biases.values[layer];
        let [below, above] = [-NUDGE, NUDGE].map(|step| {
            learner.model.biases.values[layer] =
                std::array::from_fn(|at| biases[at] + step * gradient[at] / length);
            learner.measure(&batch).total() / batch.len() as f32
        });
        learner.model.biases.values[layer] = biases;

        let slope = (above - below) / (2.0 * NUDGE);
        assert!((slope / length - 1.0).abs() < 0.05, "layer {layer}: {slope} against {length}");
    }
}

#[test]
fn a_new_network_learns_a_few_positions() {
    let mut rng = Rng::new(2);
    let batch = [(); 2].map(|()| random_sample(9, Ending::Exactly(1.0), &mut rng));
    let mut learner = Learner::new(Model::random(&mut rng));

    let first = learner.measure(&batch).total();
    for _ in 0..20 {
        learner.learn(&batch, 0.01);
    }
    let last = learner.measure(&batch).total();
    assert!(last < first / 2.0, "from {first} to {last}");
}

#[test]
fn a_dead_channel_is_counted_and_its_bias_raised() {
    let mut rng = Rng::new(3);
    let batch = [random_sample(9, Ending::Exactly(1.0), &mut rng)];
    let mut learner = Learner::new(Model::random(&mut rng));
    learner.model.biases.values[1][0] = -4.0;

    for _ in 0..20 {
        learner.learn(&batch, 0.002);
    }
    assert!(learner.passes.activity(1)[0] == 0.0 && learner.dead_channels() > 0);
    assert!(learner.model.biases.values[1][0] > -3.99);
}

#[test]
fn a_game_of_self_play_labels_each_position_for_its_mover() {
    let size = Size::with_lines(7).unwrap();
    let samples = selfplay::play(size, 8, embedded(7), &mut Rng::new(4)).unwrap();
    // The last position comes first, and its labels are the count itself.
    let Sample { ownership: Some(ownership), area_lead: Some(lead), ending, .. } = &samples[0] else {
        panic!("a position has no labels");
    };
    assert_eq!((ownership.iter().sum::<f32>(), *ending), (*lead, Some(Ending::Exactly(*lead))));
    assert_eq!(samples[1].ending, Some(Ending::Exactly(-lead)));
    assert!(samples.iter().any(|sample| sample.policy.is_some()));
}

#[test]
fn a_recorded_game_is_played_on_from_one_of_its_own_positions() {
    let moves = [60, 300, 72, 288, 180, 40];
    let game = LabelledGame {
        lines: 19,
        setup: [vec![0], Vec::new()],
        black_begins: false,
        moves: moves.map(Some).to_vec(),
        ending: Ending::Above(2.0),
        owners: None,
    };

    let mut rng = Rng::new(5);
    let records: Vec<_> = (0..60).map(|_| game.cut_short(&mut rng).unwrap()).collect();
    for record in &records {
        assert!(record.first_position().board().starts_with("X."));
        for (number, ply) in record.plies().iter().enumerate() {
            assert_eq!(labels::index(record.game(), ply.played), Some(moves[number].into()));
            assert_eq!(ply.side == Side::White, number % 2 == 0);
        }
    }
    let is_whole = |record: &Record<Go>| record.plies().len() == moves.len();
    assert!(records.iter().any(is_whole) && !records.iter().all(is_whole));

    let samples = selfplay::play_on(records[0].clone(), 8, embedded(19), &mut rng).unwrap();
    let searched = samples.iter().filter(|sample| sample.policy.is_some()).count();
    assert!(0 < searched && searched < samples.len() / 2, "{searched} of {}", samples.len());
    assert!(samples.iter().all(|sample| sample.ending.is_some()));
}

#[test]
fn the_positions_do_not_depend_on_the_number_of_threads() {
    let batch_with = |threads| {
        let mut rng = Rng::new(6);
        let mut sources = [Source::new("selfplay:5:1=1".parse().unwrap(), &[]).unwrap()];
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            for _ in 0..4 {
                restock_during(&mut sources, embedded(5), 100, &mut rng, || {}).unwrap();
            }
        });
        let batch = sources[0].batch(embedded(5), &mut rng).unwrap();
        batch.into_iter().map(|sample| (sample.planes, sample.area_lead)).collect::<Vec<_>>()
    };
    assert!(batch_with(1) == batch_with(3));
}
