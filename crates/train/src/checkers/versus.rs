//! Matches between two settings of the engine, from the tournament openings.

use std::str::FromStr;
use std::time::{Duration, Instant};

use outflank_engines::checkers::ranking::search_with;
use outflank_engines::checkers::tablebase::Tablebase;
use outflank_engines::engine::{Budget, Engine, TOP_LEVEL};
use outflank_engines::erased::Playable;
use outflank_engines::strength::Strength;
use outflank_rules::checkers::{Checkers, Move};
use outflank_rules::game::rng::Rng;
use outflank_rules::game::{Game, Record, Settings, Setup};

use super::material::Material;
use crate::Outcome;
use crate::duel::Duel;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A level such as `7`, or a time such as `100ms`. Put `material:` before it to count only material.
    first: Player,
    /// The second player, written in the same way as the first.
    second: Player,
    /// Each round is one opening, played with both colours.
    #[arg(long, default_value_t = 100)]
    rounds: usize,
    /// Chooses the openings.
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(Clone)]
struct Player {
    strength: Strength,
    material_only: bool,
    moves: u64,
    nodes: u64,
    spent: Duration,
}

impl FromStr for Player {
    type Err = String;

    fn from_str(text: &str) -> Result<Player, String> {
        let bare = text.strip_prefix("material:").unwrap_or(text);
        let strength = match bare.strip_suffix("ms") {
            Some(time) => {
                time.parse::<u32>().ok().map(|time| Strength::Time(Duration::from_millis(time.into())))
            }
            None => bare.parse().ok().filter(|&level| level <= TOP_LEVEL).map(Strength::Level),
        };
        let strength = strength.ok_or("write a level from 0 to 10, or a time such as 100ms")?;
        Ok(Player { strength, material_only: bare != text, moves: 0, nodes: 0, spent: Duration::ZERO })
    }
}

impl Player {
    fn choose(&mut self, game: &Checkers) -> Move {
        let legal = game.legal();
        let began = Instant::now();
        if self.strength == Strength::BASELINE {
            return legal[game.baseline(&legal)];
        }
        let budget = Budget::new(self.strength.effort(|time| began + time));
        let ranking = if self.material_only {
            search_with(game, Material, &legal, &budget, None)
        } else {
            game.search(&legal, &budget)
        };

        self.moves += 1;
        self.nodes += ranking.nodes;
        self.spent += began.elapsed();
        ranking.moves[0].chosen
    }

    fn summary(&self) -> String {
        let moves = self.moves.max(1);
        format!("{} nodes and {:.2?} a move", self.nodes / moves, self.spent.div_f64(moves as f64))
    }
}

/// Prints the first player's score.
pub(super) fn run(Options { mut first, mut second, rounds, seed }: Options) -> Outcome {
    if rounds < 2 {
        return Err("--rounds must be at least 2".into());
    }
    let mut openings: Vec<&str> = (Checkers::TYPE.openings)(&Settings::default()).lines.lines().collect();
    Rng::new(seed).shuffle(&mut openings);
    // Built now, so that no timed move goes without it.
    Tablebase::get();

    let mut duel = Duel::default();
    for (round, opening) in (1..=rounds).zip(openings.iter().cycle()) {
        let opening = Record::from_transcript(opening, &Setup::default())?;
        duel.play_round(&opening, &mut |game| first.choose(game), &mut |game| second.choose(game));
        if round % 10 == 0 {
            eprintln!("so far: {duel}");
        }
    }
    println!("{duel}; first: {}; second: {}", first.summary(), second.summary());
    Ok(())
}
