//! Prints the engines' moves, scores and node counts in a few positions, so that two builds can be compared.
//!
//! With a game's name and a number of nodes, it makes only one search of that size.

use outflank_compute::InstructionSet;
use outflank_engines::catalog;
use outflank_engines::engine::Budget;
use outflank_engines::erased::{BoxedRecord, GameType};
use outflank_engines::strength::Strength;
use outflank_rules::game::{Refusal, Seed, Setup};

/// Emulation is slow, so the games are short.
const PLIES: usize = 12;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    eprintln!("The instruction set is {}.", InstructionSet::best().name());
    if let [_, game, nodes] = &std::env::args().collect::<Vec<_>>()[..] {
        let mut record = start(catalog::find(game).ok_or("there is no such game")?)?;
        for _ in 0..PLIES {
            record.play_text(None, &record.position().baseline(&[]))?;
        }
        search(&record, Strength::Nodes(nodes.parse()?));
        return Ok(());
    }

    for &game_type in catalog::games() {
        let mut record = start(game_type)?;
        for level in (3..=7).rev().cycle().take(PLIES) {
            let best = search(&record, Strength::Level(level));
            record.play_text(None, &best)?;
        }
    }
    Ok(())
}

fn start(game_type: GameType) -> Result<BoxedRecord, Refusal> {
    let mut setup = Setup::default().with_seed(Seed::from([7; 32]));
    (game_type.apply_scale_defaults)(&mut setup.settings);
    game_type.rules.start(&setup)
}

/// Prints what a search finds, and returns its move.
fn search(record: &BoxedRecord, strength: Strength) -> String {
    let effort = strength.effort(|_| unreachable!("no search here is timed"));
    let budget = Budget { book: false, ..Budget::new(effort) };
    let mut ranking = record.position().search(&[], strength, &budget, None);
    let best = ranking.moves.swap_remove(0);
    println!(
        "{} {strength:?}: {}, {}, {} nodes",
        record.game_type().name,
        best.chosen,
        best.score,
        ranking.nodes
    );
    best.chosen
}
