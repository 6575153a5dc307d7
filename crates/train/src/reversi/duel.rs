//! A match between two sets of weights, or two settings of the search.

use std::path::PathBuf;

use outflank_engines::reversi::model::Model;
use outflank_engines::reversi::tuning::Tuning;
use outflank_rules::game::rng::Rng;

use super::contestant::{Contestant, Work, play_round, share_of_points};
use super::player::Player;
use crate::duel::Duel;
use crate::tuning::parse_tuning;

const ROUNDS_PER_REPORT: usize = 200;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The first side's weights [default: the embedded ones].
    pub first: Option<PathBuf>,
    /// The second side's weights [default: the embedded ones].
    pub second: Option<PathBuf>,
    /// Changes to the first side's constants.
    #[arg(long, value_name = "NAME=VALUE,...", default_value = "", value_parser = parse_tuning::<Tuning>)]
    pub first_with: Tuning,
    /// Changes to the second side's constants.
    #[arg(long, value_name = "NAME=VALUE,...", default_value = "", value_parser = parse_tuning::<Tuning>)]
    pub second_with: Tuning,
    /// The most openings to play, each with both colours.
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u32).range(2..))]
    pub rounds: u32,
    /// Stop once an SPRT decides between equal strength and a lead of this much for the first side.
    #[arg(long, value_name = "ELO", value_parser = clap::value_parser!(u16).range(1..400))]
    pub sprt: Option<u16>,
    #[command(flatten)]
    pub openings: Openings,
    #[command(flatten)]
    pub work: Work,
}

/// Level positions from self-play. They are made afresh, so that the tournament lists are never tuned on.
#[derive(clap::Args)]
pub(crate) struct Openings {
    /// The empty squares at which games begin. From about 24, they test the endgame at little cost.
    #[arg(long, default_value_t = 52, value_parser = clap::value_parser!(u32).range(10..=52))]
    pub empties: u32,
    /// Chooses the openings. Confirm a result with a seed that did not help to find it.
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

pub(super) fn run(options: &Options) -> Result<Duel, String> {
    let mut first = Contestant::new(options.first.as_deref(), options.first_with, options.work)?;
    let mut second = Contestant::new(options.second.as_deref(), options.second_with, options.work)?;
    let mut opener = Player::new(Model::embedded(), 1);
    let mut rng = Rng::new(options.openings.seed);

    let mut duel = Duel::default();
    for round in 1..=options.rounds as usize {
        let opening = opener.level_position(options.openings.empties, &mut rng);
        duel.add_round(share_of_points(play_round(opening, &mut first, &mut second)));
        if options.sprt.is_some_and(|elo| duel.sprt(elo.into()).is_some()) {
            break;
        } else if round.is_multiple_of(ROUNDS_PER_REPORT) {
            eprintln!("so far: {duel}");
        }
    }
    Ok(duel)
}

pub(super) fn print(duel: &Duel, options: &Options) {
    let [low, elo, high] = duel.elo();
    println!("{duel}: {elo:+.0} Elo ({low:+.0} to {high:+.0})");
    match options.sprt.map(|elo| duel.sprt(elo.into())) {
        Some(Some(true)) => println!("SPRT: accepted"),
        Some(Some(false)) => println!("SPRT: rejected"),
        Some(None) => println!("SPRT: undecided"),
        None => {}
    }
}
