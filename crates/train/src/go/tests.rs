//! The trainer against the engine's own forward pass, and against finite differences.

use outflank_compute::InstructionSet;
use outflank_engines::go::labels;
use outflank_engines::go::network::EMBEDDED;
use outflank_engines::go::planes::ILLEGAL;
use outflank_engines::go::weights::LAYERS;
use outflank_rules::game::Game;
use outflank_rules::game::rng::Rng;

use super::learner::Learner;
use super::loss::{OWNERSHIP, POLICY, SPREAD};
use super::model::Model;
use super::samples::{Point, Sample};
use super::start::new_game;

/// A position of random stones, whose first legal point is the move to learn, and whose upper half is the mover's.
fn random_sample(size: u8, rng: &mut Rng) -> Sample {
    let mut record = new_game(size).unwrap();
    for _ in 0..2 * size {
        let legal = record.legal();
        record.play(record.turn().unwrap(), legal[rng.below(legal.len() - 1)]).unwrap();
    }

    let planes = labels::planes(record.game(), record.game().turn().unwrap());
    let target = planes.iter().position(|planes| planes & ILLEGAL == 0);
    let point = |index: usize| Point {
        planes: planes[index],
        policy: u8::from(Some(index) == target),
        ownership: if 2 * index < planes.len() { 1.0 } else { -1.0 },
    };
    (0..planes.len()).map(point).collect()
}

fn embedded_learner() -> Learner {
    Learner::new(Model::from_weights(&EMBEDDED.weights))
}

#[test]
fn the_weights_come_back_from_floating_point_as_they_were() {
    let weights = &EMBEDDED.weights;
    let file = Model::from_weights(weights).to_weights(weights.provenance.clone()).to_file();
    assert!(file == weights.to_file());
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
    let mut learner = embedded_learner();
    for size in [9, 13, 19] {
        let sample = random_sample(size, &mut Rng::new(size.into()));
        let planes: Vec<_> = sample.iter().map(|point| point.planes).collect();
        let predicted = EMBEDDED.predict(InstructionSet::best(), &planes);
        learner.measure(&[sample]);

        let outputs = &learner.passes.outputs;
        let policy_error =
            relative_error(outputs.iter().map(|outputs| outputs[POLICY]), &predicted.policy_logits);
        let ownership_error =
            relative_error(outputs.iter().map(|outputs| outputs[OWNERSHIP].tanh()), &predicted.ownership);
        assert!(policy_error < 0.1 && ownership_error < 0.1, "{size}: {policy_error}, {ownership_error}");

        let spread = outputs.iter().map(|outputs| outputs[SPREAD].powi(2)).sum::<f32>().sqrt();
        assert!((spread / predicted.spread - 1.0).abs() < 0.05, "{spread} against {}", predicted.spread);
    }
}

/// A bias's gradient has come back through every layer above it. Winograd's own tests cover the kernels'.
/// A layer whose units have all died fails too, since it costs time and adds nothing.
#[test]
fn the_gradients_are_the_slopes_of_the_loss() {
    const NUDGE: f32 = 0.002;

    let batch = [random_sample(9, &mut Rng::new(1))];
    let mut learner = embedded_learner();
    learner.measure(&batch);
    learner.find_gradients();

    for layer in 0..LAYERS {
        let gradient = learner.model.biases.gradients[layer];
        let length = gradient.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
        let biases = learner.model.biases.values[layer];
        let [below, above] = [-NUDGE, NUDGE].map(|step| {
            learner.model.biases.values[layer] =
                std::array::from_fn(|at| biases[at] + step * gradient[at] / length);
            learner.measure(&batch).total()
        });
        learner.model.biases.values[layer] = biases;

        let slope = (above - below) / (2.0 * NUDGE);
        assert!((slope / length - 1.0).abs() < 0.05, "layer {layer}: {slope} against {length}");
    }
}

#[test]
fn a_new_network_learns_a_few_positions() {
    let mut rng = Rng::new(2);
    let batch = [(); 2].map(|()| random_sample(9, &mut rng));
    let mut learner = Learner::new(Model::random(&mut rng));

    let first = learner.measure(&batch).total();
    for _ in 0..20 {
        learner.learn(&batch, 0.01);
    }
    let last = learner.measure(&batch).total();
    assert!(last < first / 2.0, "from {first} to {last}");
}
