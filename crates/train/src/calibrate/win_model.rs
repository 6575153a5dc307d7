//! Fitting win probabilities to the results of the engine's games against itself.

use std::ops::Range;

use outflank_engines::calibration::WinModel;
use outflank_engines::engine::{Budget, Effort, TOP_LEVEL};
use outflank_engines::erased::Playable;
use outflank_engines::scale::Rung;
use outflank_rules::game::rng::Rng;
use outflank_rules::game::{Record, Refusal, Settings, Side};

use super::games;
use super::ladder::move_of;

/// One game in so many is held back for measuring.
const HELD_BACK_ONE_IN: u64 = 3;
/// A game begins with fewer weak moves than this, so that it may be lopsided.
const WEAK_MOVES: usize = 8;

#[derive(clap::Args)]
pub(super) struct Options {
    #[arg(long, default_value_t = 3000)]
    games: u64,
    /// The level that plays, and whose scores are fitted.
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=i64::from(TOP_LEVEL)))]
    pub level: u8,
    /// The number of the first game, which fixes its opening and its chance.
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// Go's board, where it is not that of the rating scale.
    #[arg(long)]
    size: Option<u8>,
}

impl Options {
    /// The variant whose models these games are for.
    pub(super) fn variant<G: Playable>(&self) -> Result<Option<&'static str>, Refusal> {
        Ok(self.start::<G>(self.first)?.game().variant())
    }

    fn start<G: Playable>(&self, number: u64) -> Result<Record<G>, Refusal> {
        games::start::<G>(number, &Settings { size: self.size, ..Settings::default() })
    }

    fn numbers(&self) -> Range<u64> {
        self.first..self.first.saturating_add(self.games)
    }
}

/// A move whose score was not proven, and how the game ended for its player.
struct Sample {
    advantage: f64,
    moves_left: u32,
    result: f64,
}

impl Sample {
    fn forecast(&self, model: &WinModel) -> f64 {
        model.expected_result(self.advantage, self.moves_left)
    }
}

pub(super) fn fit<G: Playable>(options: &Options) -> Result<WinModel, Refusal> {
    let mut fitted = Vec::new();
    let mut held_back = Vec::new();
    for number in options.numbers() {
        let samples = if number % HELD_BACK_ONE_IN == 0 { &mut held_back } else { &mut fitted };
        samples.extend(play::<G>(number, options)?);
    }

    let model = likeliest(&fitted);
    println!("{model:?}");
    print_reliability(&model, &held_back);
    Ok(model)
}

/// Measures a model that has been fitted already.
pub(super) fn check<G: Playable>(options: &Options, model: &WinModel) -> Result<(), Refusal> {
    let mut samples = Vec::new();
    for number in options.numbers() {
        samples.extend(play::<G>(number, options)?);
    }
    print_reliability(model, &samples);
    Ok(())
}

fn play<G: Playable>(number: u64, options: &Options) -> Result<Vec<Sample>, Refusal> {
    let start = options.start::<G>(number)?;
    let careful_from = start.plies().len() + Rng::new(number).below(WEAK_MOVES);

    let mut moves = Vec::new();
    let black_points = games::play_out(start, number, |record: &Record<G>, side, budget| {
        if record.plies().len() < careful_from {
            return move_of(Rung::Level(1), record, &budget);
        }
        let game = record.game();
        let budget = Budget { effort: Effort::Level(options.level), ..budget };
        let best = game.search(&game.legal(), &budget).moves.swap_remove(0);
        if !best.exact && game.phase() == "play" {
            moves.push((side, game.advantage(&best), game.moves_left()));
        }
        best.chosen
    })?;

    let sample = |(side, advantage, moves_left)| {
        let result = if side == Side::Black { black_points } else { 1.0 - black_points };
        Sample { advantage, moves_left, result }
    };
    Ok(moves.into_iter().map(sample).collect())
}

/// The model of least cross-entropy, by compass search: it tries a step in each direction, and halves the step
/// when none helps.
fn likeliest(samples: &[Sample]) -> WinModel {
    let cross_entropy = |model: &WinModel| -> f64 {
        let of_one = |sample: &Sample| {
            let forecast = sample.forecast(model).clamp(1e-3, 1.0 - 1e-3);
            -sample.result * forecast.ln() - (1.0 - sample.result) * (1.0 - forecast).ln()
        };
        samples.iter().map(of_one).sum()
    };

    let mut best = WinModel::default();
    let mut least = cross_entropy(&best);
    let mut step = 0.5_f64;
    while step > 0.005 {
        let neighbours = [step, -step].into_iter().flat_map(|step| {
            let slope = best.slope * step.exp();
            [
                WinModel { slope, ..best },
                WinModel { power: best.power * (step / 2.0).exp(), ..best },
                // The slope in the middle of a game stays about the same.
                WinModel { slope, fading: best.fading + step / 3.0, ..best },
            ]
        });
        let scored = neighbours.map(|model| (model, cross_entropy(&model)));
        match scored.min_by(|(_, a), (_, b)| a.total_cmp(b)).filter(|&(_, loss)| loss < least) {
            Some(better) => (best, least) = better,
            None => step /= 2.0,
        }
    }
    best
}

/// The forecasts by tenths against the results, and the Brier score beside that of a constant half.
fn print_reliability(model: &WinModel, samples: &[Sample]) {
    let mut errors = Vec::new();
    for tenth in 0..10 {
        let is_in_tenth = |sample: &&Sample| ((10.0 * sample.forecast(model)) as usize).min(9) == tenth;
        let members: Vec<&Sample> = samples.iter().filter(is_in_tenth).collect();
        if members.is_empty() {
            println!("no positions");
            continue;
        }
        let forecast = mean(members.iter().map(|sample| sample.forecast(model)));
        let result = mean(members.iter().map(|sample| sample.result));
        println!("{} positions: forecast {forecast:.3}, result {result:.3}", members.len());
        errors.push((forecast - result).abs());
    }

    let brier = mean(samples.iter().map(|sample| (sample.forecast(model) - sample.result).powi(2)));
    let constant = mean(samples.iter().map(|sample| (0.5 - sample.result).powi(2)));
    println!(
        "off by {:.3} on average; Brier score {brier:.3}, and a constant's {constant:.3}",
        mean(errors.into_iter())
    );
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_curve_that_made_the_results() {
        let truth = WinModel { slope: 0.8, power: 1.3, fading: 0.5 };
        let mut rng = Rng::new(1);
        let sample = |_| {
            let advantage = 20.0 * (rng.unit() - 0.5);
            let moves_left = rng.below(30) as u32;
            let result = f64::from(rng.unit() < truth.expected_result(advantage, moves_left));
            Sample { advantage, moves_left, result }
        };
        let samples: Vec<Sample> = (0..4000).map(sample).collect();

        let model = likeliest(&samples);
        let error =
            mean(samples.iter().map(|sample| (sample.forecast(&model) - sample.forecast(&truth)).abs()));
        assert!(error < 0.015, "{model:?}");
    }
}
