//! Tuning the search's constants together, by games or by problems.

use std::path::PathBuf;

use outflank_engines::reversi::model::Model;
use outflank_engines::reversi::tuning::Tuning;
use outflank_rules::game::rng::{Rng, mix};

use super::contestant::{Contestant, Work, play_round};
use super::duel::Openings;
use super::player::Player;
use super::problems;
use crate::tuning::Tuner;

/// A game counts by its disc difference, which says more than its winner does, up to this many discs.
const DECISIVE: i32 = 6;
/// About what twice the time adds to a round's two disc differences.
const DISCS_PER_DOUBLING: f64 = 2.0;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[command(flatten)]
    pub tuner: Tuner<Tuning>,
    /// Judge a trial by one problem from this file, in place of a round of two games.
    #[arg(long, value_name = "FILE")]
    pub problems: Option<PathBuf>,
    #[command(flatten)]
    pub openings: Openings,
    #[command(flatten)]
    pub work: Work,
}

/// Returns the tuned constants, in the form that `parse_tuning` reads.
pub(super) fn run(options: &Options) -> Result<String, String> {
    let problems = options.problems.as_deref().map(problems::read).transpose()?;
    let contestant = || Contestant::new(None, options.tuner.from, options.work);
    let mut sides = [contestant()?, contestant()?];
    let mut opener = Player::new(Model::embedded(), 1);
    let mut rng = Rng::new(options.openings.seed);

    let compare = |settings: [Tuning; 2]| {
        let [first, second] = &mut sides;
        [first.model.tuning, second.model.tuning] = settings;
        if let Some(problems) = &problems {
            // A reflection changes the order of equal moves, so a problem that comes again is not a repeat.
            let problem = problems[rng.below(problems.len())].reflected(rng.below(8) as u8);
            return problem.put_to(second).doublings() - problem.put_to(first).doublings();
        }
        let round = play_round(opener.level_position(options.openings.empties, &mut rng), first, second);
        f64::from(round.map(|discs| discs.clamp(-DECISIVE, DECISIVE)).iter().sum::<i32>())
            / DISCS_PER_DOUBLING
    };
    Ok(options.tuner.tune(&mut Rng::new(mix(options.openings.seed)), compare))
}
