//! The network in floating point, with backpropagation.
//!
//! The stages' layers are dense, and take Adam steps on batches. An embedding is touched by few
//! samples, so it takes its own step at once, by row-wise AdaGrad: rare patterns move most.

use std::array::from_fn;

use outflank_compute::layers::add_scaled;
use outflank_compute::weights::{self, Reader, Writer};
use outflank_compute::{AlignedVec, InstructionSet, compiled_for, prefetch, with_simd};
use outflank_engines::reversi::kernels::Kernel;
use outflank_engines::reversi::network::{
    DISCS_PER_OUTPUT, EMBEDDING_ONE, HIDDEN, HIDDEN_ONE, POOLED_ONE, STAGES, WEIGHT_ONE, WIDTH, Weights,
    stage_of,
};
use outflank_engines::reversi::patterns::{
    CORNER_SHAPES, CORNER_VIEWS, EDGE_SHAPES, EDGE_VIEWS, EMBEDDINGS, Features, Inputs, MOVE_ROWS, VIEWS,
    mirror_images,
};
use outflank_rules::game::rng::Rng;
use outflank_rules::reversi::bits::Discs;

use super::samples::Sample;
use crate::adam::{Adam, Parameters};

const ADAM: Adam = Adam { beta1: 0.9, beta2: 0.995, epsilon: 1e-5, weight_decay: 0.0, initial_variance: 1.0 };
/// An embedding's rate, as a multiple of Adam's.
const EMBEDDING_RATE: f32 = 40.0;
/// Each step also pulls an embedding towards zero, so that a rare pattern does not learn noise.
const EMBEDDING_DECAY: f32 = 0.001;
/// AdaGrad's sums start here, and each step keeps this share, so that common patterns go on learning.
const INITIAL_SQUARES: f32 = 0.3;
const SQUARES_KEPT: f32 = 0.9999;
/// The greatest sum that the quantised network holds.
const CLIP: f32 = i8::MAX as f32 / EMBEDDING_ONE as f32;
/// How many samples ahead the embeddings are fetched from memory.
const LOOKAHEAD: usize = 2;

// A stage's rows: the hidden layer's weights for each input, and then these.
const HIDDEN_BIASES: usize = WIDTH;
const OUTPUT_WEIGHTS: usize = WIDTH + 1;
/// Only the first of the row is used.
const OUTPUT_BIAS: usize = WIDTH + 2;

type Vector = [f32; WIDTH];
type StageRows = [[f32; HIDDEN]; WIDTH + 3];

const PER_VIEW: usize = CORNER_SHAPES + EDGE_SHAPES + MOVE_ROWS + 1;

/// The numbers of the embeddings that a position selects.
#[derive(Clone, Copy, Default)]
struct Active {
    shared: [usize; 2],
    views: [[u32; PER_VIEW]; VIEWS],
    stage: usize,
}

pub(super) struct Learner {
    embeddings: AlignedVec<Vector>,
    /// By embedding: the running sum of its gradients' squares.
    squares: AlignedVec<f32>,
    stages: Parameters<StageRows>,
    mirror_images: Vec<u32>,
}

impl Learner {
    fn new(embeddings: AlignedVec<Vector>, stages: AlignedVec<StageRows>) -> Learner {
        Learner {
            embeddings,
            squares: AlignedVec::from_fn(EMBEDDINGS, |_| INITIAL_SQUARES),
            stages: Parameters::new(stages, ADAM),
            mirror_images: mirror_images(),
        }
    }

    /// A network that knows nothing. Its stages start alike, so that they ask the same of the embeddings.
    pub(super) fn random(rng: &mut Rng) -> Learner {
        let mut stage: StageRows = from_fn(|_| from_fn(|_| 0.5 * rng.unit() as f32 - 0.25));
        stage[HIDDEN_BIASES] = [0.0; HIDDEN];
        stage[OUTPUT_BIAS] = [0.0; HIDDEN];

        // The embeddings for the count of empty squares come first. They make every unit active.
        let embeddings =
            AlignedVec::from_fn(EMBEDDINGS, |number| [if number <= 64 { 0.1 } else { 0.0 }; WIDTH]);
        Learner::new(embeddings, AlignedVec::from_fn(STAGES, |_| stage))
    }

    pub(super) fn from_weights(weights: &Weights) -> Learner {
        let real = |value: i32, one: i32| value as f32 / one as f32;
        let embedding =
            |number: usize| weights.embeddings[number].map(|value| real(value.into(), EMBEDDING_ONE));

        let stage = |stage: usize| {
            let mut rows: StageRows = [[0.0; HIDDEN]; _];
            for (input, row) in rows[..WIDTH].iter_mut().enumerate() {
                *row = weights.hidden_weights[stage][input / 2]
                    .map(|pair| real(pair[input % 2].into(), WEIGHT_ONE));
            }
            rows[HIDDEN_BIASES] =
                weights.hidden_biases[stage].map(|bias| real(bias, POOLED_ONE * WEIGHT_ONE));
            rows[OUTPUT_WEIGHTS] =
                weights.output_weights[stage].map(|weight| real(weight.into(), WEIGHT_ONE));
            rows[OUTPUT_BIAS][0] = real(weights.output_biases[stage], HIDDEN_ONE * WEIGHT_ONE);
            rows
        };
        Learner::new(AlignedVec::from_fn(EMBEDDINGS, embedding), AlignedVec::from_fn(STAGES, stage))
    }

    pub(super) fn quantised(&self) -> Weights {
        // A cast from a float saturates.
        let scaled = |value: f32, one: i32| (value * one as f32).round();
        let weight = |value: f32| scaled(value, WEIGHT_ONE) as i16;
        let stages = &self.stages.values;
        let weight_pairs = |stage: usize, pair: usize| {
            from_fn(|unit| [weight(stages[stage][2 * pair][unit]), weight(stages[stage][2 * pair + 1][unit])])
        };

        Weights {
            embeddings: AlignedVec::from_fn(EMBEDDINGS, |number| {
                self.embeddings[number].map(|value| scaled(value, EMBEDDING_ONE) as i8)
            }),
            hidden_weights: AlignedVec::from_fn(STAGES, |stage| from_fn(|pair| weight_pairs(stage, pair))),
            hidden_biases: AlignedVec::from_fn(STAGES, |stage| {
                stages[stage][HIDDEN_BIASES].map(|bias| scaled(bias, POOLED_ONE * WEIGHT_ONE) as i32)
            }),
            output_weights: AlignedVec::from_fn(STAGES, |stage| stages[stage][OUTPUT_WEIGHTS].map(weight)),
            output_biases: AlignedVec::from_fn(STAGES, |stage| {
                scaled(stages[stage][OUTPUT_BIAS][0], HIDDEN_ONE * WEIGHT_ONE) as i32
            }),
        }
    }

    pub(super) fn save(&self, file: &mut Writer) {
        file.tensor("embeddings", &self.embeddings);
        file.tensor("embeddings.squares", &self.squares);
        self.stages.save("stages", file);
    }

    pub(super) fn restore(&mut self, file: &mut Reader) -> Result<(), weights::Error> {
        file.fill("embeddings", &mut self.embeddings)?;
        file.fill("embeddings.squares", &mut self.squares)?;
        self.stages.restore("stages", file)
    }

    /// Learns from one batch, and returns the sum of its squared errors, in discs.
    pub(super) fn train(&mut self, batch: &[Sample], rate: f32) -> f64 {
        let learner = &mut *self;
        let squared_errors = with_simd!(InstructionSet::best(), |kernel| {
            compiled_for!(kernel, learner.train_with(kernel, batch, rate * EMBEDDING_RATE))
        });
        self.stages.step(rate);
        squared_errors
    }

    #[inline(always)]
    fn train_with<K: Kernel>(&mut self, kernel: K, batch: &[Sample], embedding_rate: f32) -> f64 {
        // With the hidden weights by unit, the backward pass needs no horizontal sums.
        let by_unit: AlignedVec<[Vector; HIDDEN]> = AlignedVec::from_fn(STAGES, |stage| {
            from_fn(|unit| from_fn(|input| self.stages.values[stage][input][unit]))
        });

        let mut upcoming = [Active::default(); LOOKAHEAD + 1];
        let mut squared_errors = 0.0;
        for index in 0..batch.len() + LOOKAHEAD {
            if let Some(sample) = batch.get(index) {
                upcoming[index % (LOOKAHEAD + 1)] = self.select(kernel, sample.discs);
            }
            if let Some(index) = index.checked_sub(LOOKAHEAD) {
                let active = &upcoming[index % (LOOKAHEAD + 1)];
                let error = self.learn(active, batch[index].label, &by_unit[active.stage], embedding_rate);
                squared_errors += f64::from(error * error);
            }
        }
        squared_errors
    }

    /// Finds a position's embeddings, and starts to fetch them.
    #[inline(always)]
    fn select<K: Kernel>(&self, kernel: K, discs: Discs) -> Active {
        let moves = [kernel.moves(discs), kernel.moves(discs.passed())];
        let inputs = Inputs::new(&Features::of(discs), moves, discs.empty_count());

        let mut views = [[0; PER_VIEW]; VIEWS];
        let mut share = |[first, second]: [usize; 2], slot: usize, number: usize| {
            views[first][slot] = number as u32;
            views[second][slot] = self.mirror_images[number];
        };
        for place in 0..4 {
            for shape in 0..CORNER_SHAPES {
                share(CORNER_VIEWS[place], shape, inputs.corner(place, shape));
            }
            for shape in 0..EDGE_SHAPES {
                share(EDGE_VIEWS[place], CORNER_SHAPES + shape, inputs.edge(place, shape));
            }
            for row in 0..MOVE_ROWS {
                share(EDGE_VIEWS[place], CORNER_SHAPES + EDGE_SHAPES + row, inputs.move_row(place, row));
            }
        }
        for (view, numbers) in views.iter_mut().enumerate() {
            numbers[PER_VIEW - 1] = inputs.block(view) as u32;
        }

        for &number in views.as_flattened() {
            for cache_line in self.embeddings[number as usize].as_chunks::<16>().0 {
                prefetch(cache_line);
            }
        }
        Active { shared: inputs.shared(), views, stage: stage_of(inputs.empties()) }
    }

    /// One sample's forward and backward pass. It returns the error, in discs.
    #[inline(always)]
    fn learn(&mut self, active: &Active, label: f32, by_unit: &[Vector; HIDDEN], embedding_rate: f32) -> f32 {
        let activations = self.activations(active);
        let mut pooled = [0.0; WIDTH];
        for view in &activations {
            for (pooled, activation) in pooled.iter_mut().zip(view) {
                *pooled += activation * activation;
            }
        }

        let weights = &self.stages.values[active.stage];
        let mut hidden = weights[HIDDEN_BIASES];
        add_rows(&mut hidden, &pooled, &weights[..WIDTH]);
        hidden.iter_mut().for_each(|unit| *unit = unit.max(0.0));
        let output = dot(&hidden, &weights[OUTPUT_WEIGHTS]) + weights[OUTPUT_BIAS][0];
        let error = output - label / DISCS_PER_OUTPUT as f32;

        // The Huber loss: clipping the gradient keeps one wild game from dragging common patterns about.
        let output_gradient = error.clamp(-1.0, 1.0);
        let mut hidden_gradient = weights[OUTPUT_WEIGHTS];
        for (gradient, &unit) in hidden_gradient.iter_mut().zip(&hidden) {
            *gradient *= if unit > 0.0 { output_gradient } else { 0.0 };
        }

        let gradients = &mut self.stages.gradients[active.stage];
        gradients[OUTPUT_BIAS][0] += output_gradient;
        add_scaled(&mut gradients[OUTPUT_WEIGHTS], output_gradient, &hidden);
        add_scaled(&mut gradients[HIDDEN_BIASES], 1.0, &hidden_gradient);
        for (row, &input) in gradients.iter_mut().zip(&pooled) {
            // `black_box` keeps the optimiser from vectorising across the rows, with gathers.
            add_scaled(std::hint::black_box(row), input, &hidden_gradient);
        }

        let mut pooled_gradient = [0.0; WIDTH];
        add_rows(&mut pooled_gradient, &hidden_gradient, by_unit);
        self.step_embeddings(active, &activations, &pooled_gradient, embedding_rate);
        error * DISCS_PER_OUTPUT as f32
    }

    /// Each view's sum of embeddings, after the clipped ReLU.
    #[inline(always)]
    fn activations(&self, active: &Active) -> [Vector; VIEWS] {
        let mut shared = self.embeddings[active.shared[0]];
        add_scaled(&mut shared, 1.0, &self.embeddings[active.shared[1]]);

        let mut sums = [shared; VIEWS];
        for (slot, numbers) in sums.iter_mut().zip(&active.views) {
            let mut sum = shared;
            for &number in numbers {
                add_scaled(&mut sum, 1.0, &self.embeddings[number as usize]);
            }
            sum.iter_mut().for_each(|unit| *unit = unit.clamp(0.0, CLIP));
            *std::hint::black_box(slot) = sum;
        }
        sums
    }

    #[inline(always)]
    fn step_embeddings(
        &mut self,
        active: &Active,
        activations: &[Vector; VIEWS],
        pooled_gradient: &Vector,
        rate: f32,
    ) {
        let mut shared_gradient = [0.0; WIDTH];
        for (numbers, activations) in active.views.iter().zip(activations) {
            let mut gradient = *pooled_gradient;
            for (gradient, &activation) in gradient.iter_mut().zip(activations) {
                *gradient *= if activation < CLIP { 2.0 * activation } else { 0.0 };
            }
            add_scaled(&mut shared_gradient, 1.0, &gradient);
            self.adagrad_step(numbers, &gradient, rate);
        }
        self.adagrad_step(&active.shared.map(|number| number as u32), &shared_gradient, rate);
    }

    /// Steps some embeddings that have the same gradient.
    #[inline(always)]
    fn adagrad_step<const N: usize>(&mut self, numbers: &[u32; N], gradient: &Vector, rate: f32) {
        let square = dot(gradient, gradient);
        let mut steps = [0.0; N];
        for (step, &number) in steps.iter_mut().zip(numbers) {
            let squares = &mut self.squares[number as usize];
            *squares = *squares * SQUARES_KEPT + square;
            *step = *squares;
        }
        steps.iter_mut().for_each(|step| *step = rate / step.sqrt());

        for (&number, step) in numbers.iter().zip(steps) {
            let kept = 1.0 - step * EMBEDDING_DECAY;
            for (weight, gradient) in self.embeddings[number as usize].iter_mut().zip(gradient) {
                *weight = *weight * kept - step * gradient;
            }
        }
    }
}

/// Adds each row, times its factor. Two sums at once hide the latency of the additions.
#[inline(always)]
fn add_rows<const N: usize>(sum: &mut [f32; N], factors: &[f32], rows: &[[f32; N]]) {
    let mut second_sum = [0.0; N];
    for (factors, rows) in factors.as_chunks::<2>().0.iter().zip(rows.as_chunks::<2>().0) {
        let [first, second] = std::hint::black_box(rows);
        add_scaled(sum, factors[0], first);
        add_scaled(&mut second_sum, factors[1], second);
    }
    add_scaled(sum, 1.0, &second_sum);
}

/// Sums in eight lanes, since the compiler may not reorder one running sum into vectors.
#[inline(always)]
fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.iter().sum()
}
