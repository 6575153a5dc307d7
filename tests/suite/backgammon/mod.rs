//! Backgammon's rules and notations.

mod boards;
mod moves;
mod records;
mod vectors;

use outflank::backgammon::Backgammon;
use outflank::game::{Record, Refusal, Setup, Side};

type Game = Record<Backgammon>;

const START: &str = "0,-2,0,0,0,0,5,0,3,0,0,0,-5,5,0,0,0,-3,0,-5,0,0,0,0,2,0";

/// Board text with these counts on White's points, and nothing elsewhere.
fn board(counts: &[(usize, i8)]) -> String {
    let on = |point| counts.iter().find(|&&(at, _)| at == point).map_or(0, |&(_, count)| count);
    (0..26).map(|point| on(point).to_string()).collect::<Vec<_>>().join(",")
}

fn white_to_play(board: &str, dice: [u8; 2]) -> Game {
    let mut game = Game::start(&Setup::from_board(board, Side::White)).unwrap();
    game.give_dice(dice).unwrap();
    game
}

/// The turn as it is recorded, or the refusal's code.
fn played(game: &Game, text: &str) -> String {
    let mut game = game.clone();
    match game.play_text(None, text) {
        Ok(()) => game.plies().last().unwrap().played.to_string(),
        Err(refusal) => refusal.code.to_owned(),
    }
}

fn read(text: &str) -> Result<Game, Refusal> {
    Game::from_transcript(text, &Setup::default())
}
