//! Tuning the search's constants together, by games or by problems.

use std::path::PathBuf;

use outflank_engines::reversi::model::Model;
use outflank_engines::reversi::tuning::{Constant, Tuning};
use outflank_rules::game::rng::{Rng, mix};

use super::contestant::{Contestant, Work, constant_named, parse_tuning, play_round};
use super::duel::Openings;
use super::player::Player;
use super::problems;
use crate::spsa::{self, Parameter};

/// A game counts by its disc difference, which says more than its winner does, up to this many discs.
const DECISIVE: i32 = 6;
/// About what twice the time adds to a round's two disc differences.
const DISCS_PER_DOUBLING: f64 = 2.0;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The constants to tune [default: all].
    #[arg(value_parser = constant_named)]
    pub constants: Vec<&'static Constant>,
    /// Changes to the constants, from which to begin.
    #[arg(long, value_name = "NAME=VALUE,...", default_value = "", value_parser = parse_tuning)]
    pub from: Tuning,
    /// Judge a trial by one problem from this file, in place of a round of two games.
    #[arg(long, value_name = "FILE")]
    pub problems: Option<PathBuf>,
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    pub trials: u32,
    /// The steps that a constant moves when a trial is won by as much as twice the time would gain.
    #[arg(long, default_value_t = 0.0005)]
    pub rate: f64,
    #[command(flatten)]
    pub openings: Openings,
    #[command(flatten)]
    pub work: Work,
}

/// Returns the tuned constants, in the form that `parse_tuning` reads.
pub(super) fn run(options: &Options) -> Result<String, String> {
    let mut constants = options.constants.clone();
    if constants.is_empty() {
        constants.extend(Tuning::CONSTANTS);
    }
    let parameter = |Constant { step, range, field, .. }: &Constant| Parameter {
        value: (*field(&mut { options.from })).into(),
        step: (*step).into(),
        range: (*range.start()).into()..=(*range.end()).into(),
    };
    let parameters = constants.iter().copied().map(parameter).collect();

    let problems = options.problems.as_deref().map(problems::read).transpose()?;
    let contestant = || Contestant::new(None, options.from, options.work);
    let mut sides = [contestant()?, contestant()?];
    let mut opener = Player::new(Model::embedded(), 1);
    let mut rng = Rng::new(options.openings.seed);

    let compare = |settings: [Vec<f64>; 2]| {
        for (side, setting) in sides.iter_mut().zip(settings) {
            for (constant, value) in constants.iter().zip(setting) {
                *(constant.field)(&mut side.model.tuning) = value.round() as i32;
            }
        }

        let [first, second] = &mut sides;
        if let Some(problems) = &problems {
            // A reflection changes the order of equal moves, so a problem that comes again is not a repeat.
            let problem = problems[rng.below(problems.len())].reflected(rng.below(8) as u8);
            return problem.put_to(second).doublings() - problem.put_to(first).doublings();
        }
        let round = play_round(opener.level_position(options.openings.empties, &mut rng), first, second);
        f64::from(round.map(|discs| discs.clamp(-DECISIVE, DECISIVE)).iter().sum::<i32>())
            / DISCS_PER_DOUBLING
    };
    let mut signs = Rng::new(mix(options.openings.seed));
    let values = spsa::tune(parameters, options.trials, options.rate, &mut signs, compare);

    let changes = constants.iter().zip(values).map(|(constant, value)| (constant.name, value.round() as i32));
    Ok(changes.map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(","))
}
