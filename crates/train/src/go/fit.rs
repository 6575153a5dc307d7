//! Fits the network to recorded games, and to those that it plays as it learns.

use std::path::PathBuf;
use std::time::Instant;

use outflank_engines::go::network::Network;
use outflank_rules::game::rng::Rng;

use super::backprop::BATCH_POINTS;
use super::labelled::{self, LabelledGame};
use super::learner::Learner;
use super::loss::Losses;
use super::model::Model;
use super::records::{TRAINING_FILE, VALIDATION_FILE};
use super::sample::Sample;
use super::source::{Recipe, Source, restock_during};
use super::start::read_network;
use crate::Outcome;
use crate::checkpoint::{Checkpoint, write_whole};

const WARM_UP_STEPS: f32 = 200.0;
const STEPS_PER_CHECKPOINT: u32 = 2000;
/// While the network learns for a round of this many steps, its weights from before the round play new games.
const STEPS_PER_ROUND: u32 = 100;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Where the positions come from, each with its share of the steps: `records:19=0.6` for the recorded
    /// games on 19x19, `selfplay:9:24=0.2` for new games on 9x9 with 24 visits a move, or
    /// `continued:19:24=0.2` for the recorded games played on from any position, with 24 visits for the
    /// moves that are searched for.
    #[arg(required = true, value_name = "SOURCE=SHARE")]
    sources: Vec<Recipe>,
    /// The folder that `records` has written.
    #[arg(long, value_name = "FOLDER")]
    records: PathBuf,
    /// The file for the weights. It is rewritten at each checkpoint.
    #[arg(long)]
    out: PathBuf,
    /// The weights to start from, in place of random ones.
    #[arg(long)]
    from: Option<PathBuf>,
    /// Each learns from 32 positions of 19x19, or as many points of a smaller size.
    #[arg(long)]
    steps: u32,
    /// The first learning rate, which falls evenly to 0.
    #[arg(long, default_value_t = 0.0012)]
    rate: f32,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    checkpoint: Checkpoint,
}

impl Options {
    fn rate_after(&self, steps: u32) -> f32 {
        let warmth = ((steps + 1) as f32 / WARM_UP_STEPS).min(1.0);
        self.rate * warmth * (self.steps - steps) as f32 / self.steps as f32
    }

    fn describe(&self) -> String {
        let sources: Vec<String> = self.sources.iter().map(Recipe::to_string).collect();
        format!("{} steps from rate {}, seed {}, on {}", self.steps, self.rate, self.seed, sources.join(" "))
    }
}

/// A checkpoint does not hold the positions in hand, so a run that is resumed goes on with new ones.
pub(super) fn fit(options: &Options) -> Outcome {
    let games = labelled::read(&options.records.join(TRAINING_FILE))?;
    let validation = Validation::new(&labelled::read(&options.records.join(VALIDATION_FILE))?);
    let sources = options.sources.iter().map(|&recipe| Source::new(recipe, &games));
    let mut sources = sources.collect::<Result<Vec<_>, _>>()?;
    let shares: Vec<f32> = options.sources.iter().map(|recipe| recipe.share).collect();

    let mut rng = Rng::new(options.seed);
    let (model, provenance) = match &options.from {
        Some(path) => {
            let weights = read_network(path)?.weights;
            (Model::from_weights(&weights), format!("{}; then {}", weights.provenance, options.describe()))
        }
        None => (Model::random(&mut rng), options.describe()),
    };
    let mut learner = Learner::new(model);
    options.checkpoint.resume(&provenance, &mut learner, &mut rng)?;
    validation.report(&mut learner);

    let started = Instant::now();
    let player_of = |learner: &Learner| Network::new(learner.model.to_weights(provenance.clone()));
    let mut losses = vec![Losses::default(); sources.len()];
    while sources.iter().any(|source| source.games_wanted(options.steps - learner.steps) > 0) {
        restock_during(&mut sources, &player_of(&learner), options.steps - learner.steps, &mut rng, || {})?;
    }
    while learner.steps < options.steps {
        let player = player_of(&learner);
        let round = STEPS_PER_ROUND.min(options.steps - learner.steps);
        let mut batches = Vec::new();
        for _ in 0..round {
            let drawn = rng.weighted(&shares);
            batches.push((drawn, sources[drawn].batch(&player, &mut rng)?));
        }
        restock_during(&mut sources, &player, options.steps - learner.steps - round, &mut rng, || {
            for (drawn, batch) in batches {
                losses[drawn] += learner.learn(&batch, options.rate_after(learner.steps));
            }
        })?;

        if learner.steps.is_multiple_of(STEPS_PER_CHECKPOINT) || learner.steps == options.steps {
            let seconds = started.elapsed().as_secs();
            println!("{} steps, {seconds} s, {} dead channels", learner.steps, learner.dead_channels());
            for (recipe, losses) in options.sources.iter().zip(&mut losses) {
                println!("  {recipe}: {}", std::mem::take(losses));
            }
            validation.report(&mut learner);
            write_whole(&options.out, &player_of(&learner).weights.to_file())?;
            options.checkpoint.save(&provenance, &learner, &mut rng)?;
        }
    }
    Ok(())
}

/// Fixed positions from games on 19x19 that are not learned from.
struct Validation {
    anywhere: Vec<Sample>,
    /// The last positions of the counted games.
    last: Vec<Sample>,
}

impl Validation {
    fn new(games: &[LabelledGame]) -> Validation {
        let mut rng = Rng::new(0);
        let mut validation = Validation { anywhere: Vec::new(), last: Vec::new() };
        for game in games.iter().filter(|game| game.lines == 19 && !game.moves.is_empty()) {
            let ownership = game.confirmed_ownership();
            let sample = |moves| game.sample(moves, ownership.as_deref());
            validation.anywhere.extend([(); 2].map(|()| sample(rng.below(game.moves.len()))));
            validation.last.extend(ownership.is_some().then(|| sample(game.moves.len())));
        }
        validation
    }

    fn report(&self, learner: &mut Learner) {
        for (name, samples) in [("validation", &self.anywhere), ("its last positions", &self.last)] {
            let mut losses = Losses::default();
            samples.chunks(BATCH_POINTS / 361).for_each(|batch| losses += learner.measure(batch));
            println!("  {name}: {losses}");
        }
    }
}
