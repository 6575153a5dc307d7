//! A match between two sets of weights.

use std::path::PathBuf;

use outflank_engines::erased::Playable;
use outflank_engines::reversi::iteration::Limits;
use outflank_rules::game::{Record, Settings, Setup};
use outflank_rules::reversi::{Move, Reversi};

use super::player::{self, Player};
use crate::Outcome;
use crate::duel::Duel;

#[derive(clap::Args)]
pub(crate) struct Options {
    first: PathBuf,
    second: PathBuf,
    #[arg(long, default_value_t = 500)]
    rounds: usize,
    #[arg(long, default_value_t = 10_000)]
    nodes: u64,
}

pub(super) fn run(options: &Options) -> Outcome {
    let models = [player::load(&options.first)?, player::load(&options.second)?];
    let limits = Limits { nodes: options.nodes, ..Limits::NONE };
    let [mut first, mut second] = models.each_ref().map(|model| {
        let mut player = Player::new(model, 4);
        move |game: &Reversi| {
            player.table.age();
            Move::Place(player.search(game.discs(), limits).moves[0].square)
        }
    });

    // The historic list, so that the Othello one stays fresh for the matches that are reported.
    let historic = Settings { variant: Some("historic".to_owned()), ..Settings::default() };
    let mut duel = Duel::default();
    for opening in (Reversi::TYPE.openings)(&historic).lines.lines().take(options.rounds) {
        duel.play_round(&Record::from_transcript(opening, &Setup::default())?, &mut first, &mut second);
    }
    println!("{duel}");
    Ok(())
}
