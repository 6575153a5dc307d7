//! Short openings that leave both sides a fair game.

use std::collections::HashSet;

use outflank_engines::engine::{Budget, Effort, Engine};
use outflank_rules::game::Game;
use outflank_rules::game::rng::Rng;
use outflank_rules::go::{Move, Point};

use super::start::new_game;
use crate::Outcome;

#[derive(clap::Args)]
pub(crate) struct Options {
    #[arg(long)]
    size: u8,
    #[arg(long, default_value_t = 50)]
    count: usize,
    /// The level that judges each opening.
    #[arg(long, default_value_t = 7)]
    level: u8,
    /// The furthest from 0 that an opening's score may be.
    #[arg(long, default_value_t = 0.1)]
    within: f64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// An opening is four stones, one in each quarter of the board.
pub(super) fn list(options: &Options) -> Outcome {
    let start = new_game(options.size)?;
    let mut rng = Rng::new(options.seed);
    let mut seen = HashSet::new();
    let mut listed = 0;
    for _ in 0..100 * options.count {
        let stones = draw(options.size, &mut rng);
        if !seen.insert(canonical(&stones, options.size)) {
            continue;
        }

        let mut record = start.clone();
        for &(column, row) in &stones {
            let point = Point::new(column, row).ok_or("a stone is off the board")?;
            record.play(record.require_turn()?, Move::Play(point))?;
        }

        let ranking =
            record.game().search(&record.game().legal(), &Budget::new(Effort::Level(options.level)));
        if ranking.moves[0].score.abs() <= options.within {
            let moves: Vec<String> = record.plies().iter().map(|ply| ply.played.to_string()).collect();
            println!("{}", moves.join(" "));
            listed += 1;
        }
        if listed == options.count {
            return Ok(());
        }
    }
    Err(format!("only {listed} openings are that well balanced").into())
}

/// Columns and rows of four stones on the third and fourth lines.
fn draw(size: u8, rng: &mut Rng) -> [(u8, u8); 4] {
    let mut quarters = [(false, false), (false, true), (true, false), (true, true)];
    rng.shuffle(&mut quarters);
    let mut line = |is_far: bool| {
        let from_edge = 2 + rng.below(2) as u8;
        if is_far { size - 1 - from_edge } else { from_edge }
    };
    quarters.map(|(is_right, is_top)| (line(is_right), line(is_top)))
}

/// Returns a key that is equal for openings that differ only by symmetry or by the order of a side's stones.
fn canonical(stones: &[(u8, u8); 4], size: u8) -> Option<[(u8, u8); 4]> {
    let image = |symmetry: u8| {
        let flip = |line: u8, bit: u8| if symmetry & bit == 0 { line } else { size - 1 - line };
        let [a, b, c, d] = stones.map(|(column, row)| {
            let (column, row) = (flip(column, 1), flip(row, 2));
            if symmetry & 4 == 0 { (column, row) } else { (row, column) }
        });
        [a.min(c), a.max(c), b.min(d), b.max(d)]
    };
    (0..8).map(image).min()
}
