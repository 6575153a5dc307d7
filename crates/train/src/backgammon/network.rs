//! Reinforcement learning of the network and the move filter: short rounds of self-play, each
//! followed by a few steps of both learners.

use std::path::PathBuf;
use std::time::Instant;

use outflank_compute::weights::{self, Reader, Writer};
use outflank_engines::backgammon::chances::Chances;
use outflank_engines::backgammon::lookahead::Play;
use outflank_engines::backgammon::weights::Weights;
use outflank_rules::backgammon::position::{BAR, HalfBoard, OFF, Position};
use outflank_rules::game::rng::Rng;
use serde::{Deserialize, Serialize};

use super::ranking::RankingLearner;
use super::selfplay::ReplayBuffer;
use super::value::ValueLearner;
use crate::Outcome;
use crate::checkpoint::{Checkpoint, Resumable, write_whole};

/// The positions that are played between two refreshes of the player's weights.
const ROUND: usize = 2048;
const BATCH: usize = 1024;
const BATCHES_PER_ROUND: usize = 10;
const GROUPS_PER_BATCH: usize = 256;
/// Labels go stale as the network improves: only the latest part of them, one in this many, is used.
const FRESH_PART: usize = 24;
const VALUE_RATE: f32 = 1.2e-3;
const FILTER_RATE: f32 = 4e-3;
const WARM_UP_ROUNDS: f32 = 50.0;
/// How often in a run the weights are written, and a line is printed.
const REPORTS: usize = 50;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The positions to play.
    #[arg(long)]
    positions: usize,
    /// The file for the weights.
    #[arg(long)]
    out: PathBuf,
    #[command(flatten)]
    checkpoint: Checkpoint,
}

impl Options {
    fn command(&self) -> String {
        format!("outflank-train backgammon network --seed {} --positions {}", self.seed, self.positions)
    }
}

pub(super) fn run(options: &Options) -> Outcome {
    let command = options.command();
    let rounds = options.positions.div_ceil(ROUND);
    let mut rng = Rng::new(options.seed);
    let mut trainer = Trainer::new(&mut rng);
    options.checkpoint.resume(&command, &mut trainer, &mut rng)?;

    let started = Instant::now();
    while trainer.progress.rounds < rounds {
        let stretch = rounds.div_ceil(REPORTS).min(rounds - trainer.progress.rounds);
        let squared_error: f64 = (0..stretch).map(|_| trainer.play_and_fit(rounds, &mut rng)).sum();
        write_whole(&options.out, &trainer.weights().to_file(&command))?;
        options.checkpoint.save(&command, &trainer, &mut rng)?;

        let Progress { positions, games, .. } = trainer.progress;
        let error = (squared_error / stretch as f64).sqrt();
        eprintln!(
            "{positions} positions, {games} games, equity error {error:.4}, {} s",
            started.elapsed().as_secs()
        );
    }
    Ok(())
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Progress {
    rounds: usize,
    games: usize,
    positions: usize,
}

struct Trainer {
    value: ValueLearner,
    ranking: RankingLearner,
    buffer: ReplayBuffer,
    progress: Progress,
}

impl Trainer {
    fn new(rng: &mut Rng) -> Trainer {
        Trainer {
            value: ValueLearner::new(rng),
            ranking: RankingLearner::new(rng),
            buffer: ReplayBuffer::default(),
            progress: Progress::default(),
        }
    }

    fn weights(&self) -> Weights {
        Weights { network: self.value.network(), filter: self.ranking.filter() }
    }

    /// The next round, of so many `rounds` in all. Returns the mean squared error in equity.
    fn play_and_fit(&mut self, rounds: usize, rng: &mut Rng) -> f64 {
        self.progress.rounds += 1;
        let round = self.progress.rounds;

        let weights = self.weights();
        while self.progress.positions < round * ROUND {
            self.progress.positions += self.buffer.play_game(&weights, rng);
            self.progress.games += 1;
        }
        self.buffer.keep_latest(8 * ROUND + self.progress.positions / FRESH_PART);

        // The learning rates warm up, and then decay linearly to nothing.
        let schedule = (round as f32 / WARM_UP_ROUNDS).min(1.0 - round as f32 / (rounds + 1) as f32);
        let mut squared_error = 0.0;
        for _ in 0..BATCHES_PER_ROUND {
            let batch = self.buffer.draw(BATCH, rng);
            squared_error += f64::from(self.value.learn(&batch, VALUE_RATE * schedule));
        }
        for groups in std::mem::take(&mut self.buffer.rivals).chunks(GROUPS_PER_BATCH) {
            self.ranking.learn(groups, FILTER_RATE * schedule);
        }
        squared_error / (BATCHES_PER_ROUND * BATCH) as f64
    }
}

impl Resumable for Trainer {
    type Progress = Progress;

    fn save(&self, file: &mut Writer) -> Progress {
        self.value.save(file);
        self.ranking.0.save("filter", file);

        let as_rows = |play: &Play| (to_counts(play.position), play.chances.0);
        let (positions, chances): (Vec<_>, Vec<_>) = self.buffer.labelled.iter().map(as_rows).unzip();
        file.tensor("positions", &positions);
        file.tensor("chances", &chances);
        self.progress
    }

    fn restore(&mut self, progress: Progress, file: &mut Reader) -> Result<(), weights::Error> {
        self.value.restore(file)?;
        self.ranking.0.restore("filter", file)?;

        let positions = file.list::<Counts>("positions")?;
        let chances = file.tensor("chances", positions.len())?;
        let as_play = |(&counts, &chances)| Play { position: from_counts(counts), chances: Chances(chances) };
        self.buffer.labelled = positions.iter().zip(chances.iter()).map(as_play).collect();
        self.progress = progress;
        Ok(())
    }
}

/// The checkers on each place, for the mover and the opponent.
type Counts = [[u8; BAR as usize + 1]; 2];

fn to_counts(position: Position) -> Counts {
    [position.mover, position.opponent].map(|half| std::array::from_fn(|place| half.count(place as u8)))
}

fn from_counts(counts: Counts) -> Position {
    let [mover, opponent] = counts.map(|counts| {
        (1..=BAR).fold(HalfBoard::ALL_OFF, |half, place| half.moved(counts[usize::from(place)], OFF, place))
    });
    Position { mover, opponent }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use outflank_engines::backgammon::search::search_with;
    use outflank_engines::engine::{Budget, Effort};
    use outflank_rules::backgammon::Backgammon;
    use outflank_rules::game::{Game, Record, Setup};

    use super::*;
    use crate::duel::Duel;

    fn options(folder: &Path, rounds: usize) -> Options {
        let checkpoint = Checkpoint { path: Some(folder.join("checkpoint")) };
        Options { seed: 1, positions: rounds * ROUND, out: folder.join("weights"), checkpoint }
    }

    #[test]
    fn a_short_run_beats_the_network_that_it_began_with() {
        let mut rng = Rng::new(1);
        let mut trainer = Trainer::new(&mut rng);
        let untrained = trainer.weights();
        for _ in 0..4 {
            trainer.play_and_fit(100, &mut rng);
        }
        let trained = Weights::read(&trainer.weights().to_file("a test")).unwrap();

        let choose = |weights: &Weights, game: &Backgammon| {
            search_with(game, weights, &game.legal(), &Budget::new(Effort::Level(7)), None).moves[0].chosen
        };
        let mut duel = Duel::default();
        for seed in 0..20 {
            let start = Record::start(&Setup::default().with_seed([seed; 32].into())).unwrap();
            duel.play_round(&start, &mut |game| choose(&trained, game), &mut |game| choose(&untrained, game));
        }
        assert!(duel.score() - duel.margin() > 0.5, "{duel}");
    }

    #[test]
    fn an_interrupted_run_ends_with_the_same_weights() {
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let [whole, interrupted] = folders.each_ref().map(|folder| options(folder.path(), 2));

        let mut rng = Rng::new(interrupted.seed);
        let mut trainer = Trainer::new(&mut rng);
        trainer.play_and_fit(2, &mut rng);
        interrupted.checkpoint.save(&interrupted.command(), &trainer, &mut rng).unwrap();

        run(&whole).unwrap();
        run(&interrupted).unwrap();
        assert!(std::fs::read(whole.out).unwrap() == std::fs::read(interrupted.out).unwrap());
    }
}
