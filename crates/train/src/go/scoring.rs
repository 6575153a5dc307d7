//! The engine's dead stones against final positions with known owners, in the format of the
//! scoring tests of online-go.com's `goban`.

use std::path::{Path, PathBuf};

use outflank_engines::go::counting;
use outflank_rules::game::{Game, Record, Setup, Side};
use outflank_rules::go::{Go, Point};

use crate::Outcome;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// JSON files, each with `board` and `correct_ownership`.
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

/// Rows from the top. Stones are `b` and `W`; owners are `B`, `W`, a space for nobody, or `*` or `s`
/// where any will do.
#[derive(serde::Deserialize)]
struct Case {
    board: Vec<String>,
    correct_ownership: Vec<String>,
}

pub(super) fn check(options: &Options) -> Outcome {
    let mut right = 0;
    for file in &options.files {
        let wrong = misjudged(file).map_err(|error| format!("{}: {error}", file.display()))?;
        if wrong.is_empty() {
            right += 1;
        } else {
            println!("{}: wrong about {}", file.display(), wrong.join(" "));
        }
    }
    println!("every stone right in {right} of {} positions", options.files.len());
    Ok(())
}

/// The stones that the engine gets wrong. A stone is dead unless its own side owns its point.
fn misjudged(file: &Path) -> Result<Vec<String>, Box<dyn std::error::Error>> {
    let case: Case = serde_json::from_slice(&std::fs::read(file)?)?;
    let board = case.board.concat().replace('b', "X").replace('W', "O").replace(' ', ".");
    let mut record = Record::<Go>::from_transcript("pass pass", &Setup::from_board(board, Side::Black))?;
    counting::count(&mut record)?;

    let game = record.game();
    let size = usize::from(game.size());
    let dead = game.dead();
    let owners = case.correct_ownership.concat();

    let mut wrong = Vec::new();
    for (index, (stone, owner)) in game.board().chars().zip(owners.chars()).enumerate() {
        let is_alive = match (stone, owner) {
            ('.', _) | (_, '*' | 's') => continue,
            ('X', 'B') | ('O', 'W') => true,
            _ => false,
        };
        if let Some(point) = Point::new((index % size) as u8, (size - 1 - index / size) as u8)
            && is_alive == dead.contains(&point)
        {
            wrong.push(point.to_string());
        }
    }
    Ok(wrong)
}
