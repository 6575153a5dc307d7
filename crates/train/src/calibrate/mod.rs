//! Measuring an engine's rating scale and its win probabilities, into its `calibration.json`.

mod games;
mod ladder;
mod win_model;

use std::path::{Path, PathBuf};

use outflank_engines::calibration::Calibration;
use outflank_engines::erased::Playable;
use outflank_rules::backgammon::Backgammon;
use outflank_rules::checkers::Checkers;
use outflank_rules::go::Go;
use outflank_rules::reversi::Reversi;

use crate::Outcome;

#[derive(clap::Args)]
pub(super) struct Options {
    game: GameName,
    /// The game's `calibration.json`, which is read and rewritten.
    file: PathBuf,
    #[command(subcommand)]
    part: Part,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum GameName {
    Reversi,
    Checkers,
    Backgammon,
    Go,
}

#[derive(clap::Subcommand)]
enum Part {
    /// Plays each rung of the scale against the one below, adding to the games that the file has.
    Scale(ladder::Options),
    /// Fits one level's win probabilities to the results of its games, and measures them on others.
    WinModel(win_model::Options),
    /// Measures the file's win probabilities, as at another level or on another board, and changes nothing.
    CheckWinModel(win_model::Options),
}

pub(super) fn run(options: &Options) -> Outcome {
    match options.game {
        GameName::Reversi => calibrate::<Reversi>(options),
        GameName::Checkers => calibrate::<Checkers>(options),
        GameName::Backgammon => calibrate::<Backgammon>(options),
        GameName::Go => calibrate::<Go>(options),
    }
}

fn calibrate<G: Playable>(Options { file, part, .. }: &Options) -> Outcome {
    let name_file = |error: &dyn std::error::Error| format!("{}: {error}", file.display());
    let text = std::fs::read(file).map_err(|error| name_file(&error))?;
    let mut calibration: Calibration = serde_json::from_slice(&text).map_err(|error| name_file(&error))?;

    G::load();
    match part {
        Part::Scale(options) => ladder::measure::<G>(options, calibration.scale.clone(), |scale| {
            save(file, &Calibration { scale: scale.clone(), ..calibration.clone() })
        }),
        Part::WinModel(options) => {
            calibration.set_win_model(options.variant::<G>()?, options.level, win_model::fit::<G>(options)?);
            save(file, &calibration)
        }
        Part::CheckWinModel(options) => Ok(win_model::check::<G>(
            options,
            &calibration.win_model(options.variant::<G>()?, options.level),
        )?),
    }
}

fn save(file: &Path, calibration: &Calibration) -> Outcome {
    Ok(std::fs::write(file, serde_json::to_string_pretty(calibration)? + "\n")?)
}
