//! Reinforcement learning of the network: rounds of self-play, each followed by fitting.

use std::path::PathBuf;
use std::time::Instant;

use outflank_compute::weights::{self, Reader, Writer};
use outflank_rules::checkers::board::Board;
use outflank_rules::game::rng::Rng;

use super::learner::Learner;
use super::material::Material;
use super::selfplay::{self, Sample};
use crate::Outcome;
use crate::checkpoint::{Checkpoint, Resumable, write_whole};

const BATCH: usize = 1024;
/// How many times a sample is learned, on average, before the last fit.
const REUSE: usize = 10;
const RATE: f32 = 0.002;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value_t = 95)]
    rounds: usize,
    /// New positions in each round.
    #[arg(long, default_value_t = 100_000)]
    positions: usize,
    /// The nodes for a move in the last round. The first has a quarter as many.
    #[arg(long, default_value_t = 360)]
    nodes: u64,
    /// Written after every round.
    #[arg(long)]
    out: PathBuf,
    #[command(flatten)]
    checkpoint: Checkpoint,
}

impl Options {
    fn command(&self) -> String {
        let Options { seed, rounds, positions, nodes, .. } = self;
        format!(
            "outflank-train checkers weights --seed {seed} --rounds {rounds} --positions {positions} --nodes {nodes}"
        )
    }
}

pub(super) fn run(options: Options) -> Outcome {
    if options.rounds == 0 || options.positions == 0 {
        return Err("--rounds and --positions must be at least 1".into());
    }
    let command = options.command();
    let mut rng = Rng::new(options.seed);
    let mut trainer = Trainer::new(&mut rng);
    options.checkpoint.resume(&command, &mut trainer, &mut rng)?;

    while trainer.rounds_done < options.rounds {
        trainer.play_and_fit(&options, &mut rng);
        write_whole(&options.out, &trainer.learner.network().to_file(&command))?;
        options.checkpoint.save(&command, &trainer, &mut rng)?;
    }

    let error = trainer.fit(REUSE * trainer.samples.len() / 2, RATE / 2.0, 0.0, &mut rng);
    eprintln!("last fit: error {error:.5}");
    Ok(write_whole(&options.out, &trainer.learner.network().to_file(&command))?)
}

struct Trainer {
    learner: Learner,
    /// The replay buffer, oldest first.
    samples: Vec<Sample>,
    rounds_done: usize,
}

impl Trainer {
    fn new(rng: &mut Rng) -> Trainer {
        Trainer { learner: Learner::new(rng), samples: Vec::new(), rounds_done: 0 }
    }

    fn play_and_fit(&mut self, &Options { rounds, positions, nodes, .. }: &Options, rng: &mut Rng) {
        let round = self.rounds_done + 1;
        let nodes = nodes * (rounds + 3 * round) as u64 / (4 * rounds) as u64;
        let network = self.learner.network();
        let started = Instant::now();

        let mut games = 0;
        while self.samples.len() < round * positions {
            if round == 1 {
                // The network is still random.
                selfplay::play(Material, nodes, rng, &mut self.samples);
            } else {
                selfplay::play(network.evaluator(), nodes, rng, &mut self.samples);
            }
            games += 1;
        }
        let playing = started.elapsed();

        let error = self.fit(REUSE * positions, RATE, RATE / 8.0, rng);
        self.rounds_done = round;
        eprintln!(
            "round {round}: {games} games in {playing:.1?}, error {error:.5}, {:.1?} in all",
            started.elapsed()
        );
    }

    /// Learns `count` random samples, at a rate that falls evenly. Returns the mean squared error.
    fn fit(&mut self, count: usize, first_rate: f32, last_rate: f32, rng: &mut Rng) -> f32 {
        // The older samples were labelled by a weaker network.
        let recent = &self.samples[self.samples.len() * 2 / 5..];
        let steps = count.div_ceil(BATCH);

        let mut total_error = 0.0;
        for step in 0..steps {
            let batch: Vec<Sample> = (0..BATCH).map(|_| recent[rng.below(recent.len())]).collect();
            let rate = first_rate + (last_rate - first_rate) * step as f32 / steps as f32;
            total_error += self.learner.learn(&batch, rate);
        }
        total_error / steps as f32
    }
}

impl Resumable for Trainer {
    type Progress = usize;

    fn save(&self, file: &mut Writer) -> usize {
        let as_row = |&Sample { board, label }: &Sample| [board.own, board.foe, board.kings, label.to_bits()];
        self.learner.save(file);
        file.tensor("samples", &self.samples.iter().map(as_row).collect::<Vec<_>>());
        self.rounds_done
    }

    fn restore(&mut self, rounds_done: usize, file: &mut Reader) -> Result<(), weights::Error> {
        let as_sample = |&[own, foe, kings, label]: &[u32; 4]| Sample {
            board: Board { own, foe, kings },
            label: f32::from_bits(label),
        };
        self.learner.restore(file)?;
        self.samples = file.list("samples")?.iter().map(as_sample).collect();
        self.rounds_done = rounds_done;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use outflank_engines::checkers::network::Network;
    use outflank_engines::checkers::ranking::search_with;
    use outflank_engines::engine::{Budget, Effort};
    use outflank_engines::erased::Playable;
    use outflank_rules::checkers::Checkers;
    use outflank_rules::game::{Game, Record, Settings, Setup};

    use super::*;
    use crate::duel::Duel;

    fn options(folder: &Path, positions: usize) -> Options {
        let checkpoint = Checkpoint { path: Some(folder.join("checkpoint")) };
        Options { seed: 1, rounds: 2, positions, nodes: 40, out: folder.join("weights"), checkpoint }
    }

    #[test]
    fn a_short_run_beats_the_network_that_it_began_with() {
        let folder = tempfile::tempdir().unwrap();
        run(options(folder.path(), 3000)).unwrap();
        let trained = Network::read(&std::fs::read(folder.path().join("weights")).unwrap()).unwrap();
        let untrained = Learner::new(&mut Rng::new(1)).network();

        let choose = |network: &Network, game: &Checkers| {
            search_with(game, network.evaluator(), &game.legal(), &Budget::new(Effort::Level(4)), None).moves
                [0]
            .chosen
        };
        let mut duel = Duel::default();
        for opening in (Checkers::TYPE.openings)(&Settings::default()).lines.lines().take(10) {
            let opening = Record::from_transcript(opening, &Setup::default()).unwrap();
            duel.play_round(&opening, &mut |game| choose(&trained, game), &mut |game| {
                choose(&untrained, game)
            });
        }
        assert!(duel.score() - duel.margin() > 0.5, "{duel}");
    }

    #[test]
    fn an_interrupted_run_ends_with_the_same_weights() {
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let [whole, interrupted] = folders.each_ref().map(|folder| options(folder.path(), 200));

        let mut rng = Rng::new(interrupted.seed);
        let mut trainer = Trainer::new(&mut rng);
        trainer.play_and_fit(&interrupted, &mut rng);
        interrupted.checkpoint.save(&interrupted.command(), &trainer, &mut rng).unwrap();

        run(whole).unwrap();
        run(interrupted).unwrap();
        let [whole, resumed] =
            folders.each_ref().map(|folder| std::fs::read(folder.path().join("weights")).unwrap());
        assert!(whole == resumed);
    }
}
