//! The list of tournament openings: the three-move ones that are near level.

use std::collections::HashSet;

use outflank_engines::engine::{Budget, Effort, Engine, Goal};
use outflank_rules::checkers::Checkers;
use outflank_rules::game::{Game, Record, Setup};

use crate::Outcome;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The level that judges each opening.
    #[arg(long, default_value_t = 9)]
    level: u8,
    /// The greatest advantage to either side, in men.
    #[arg(long, default_value_t = 0.3)]
    within: f64,
}

/// Prints one opening for each distinct position.
pub(super) fn run(Options { level, within }: Options) -> Outcome {
    let mut records = vec![Record::<Checkers>::start(&Setup::default())?];
    for _ in 0..3 {
        let mut longer = Vec::new();
        for record in &records {
            for chosen in record.legal() {
                let mut next = record.clone();
                next.play(record.require_turn()?, chosen)?;
                longer.push(next);
            }
        }
        records = longer;
    }

    let mut boards = HashSet::new();
    records.retain(|record| boards.insert(record.game().board()));

    for record in records {
        // A forced move is searched in full only where every move is asked for.
        let goal = if record.legal().len() == 1 { Goal::EVERY_MOVE } else { Goal::BestMove };
        let budget = Budget { goal, ..Budget::new(Effort::Level(level)) };
        let ranking = record.game().search(&record.legal(), &budget);
        if ranking.moves[0].score.abs() <= within {
            let moves: Vec<String> = record.plies().iter().map(|ply| ply.played.to_string()).collect();
            println!("{}", moves.join(" "));
        }
    }
    Ok(())
}
