//! The Generic Game Format of the game servers: `(;GM[Othello]BO[8 … *]B[d3//0.01]W[c5];)`.

use super::written::WrittenGame;
use crate::game::header::Field;
use crate::game::scanner::Scanner;
use crate::game::text::{clip, is_blank, quote};
use crate::game::{Refusal, Side};

/// Reads the next game, and skips any text before it.
pub(super) fn next_game<'a>(scanner: &mut Scanner<'a>) -> Option<WrittenGame<'a>> {
    scanner.take(scanner.rest.find("(;")? + 2);
    let mut game = WrittenGame { line: scanner.line, ..WrittenGame::default() };
    loop {
        scanner.take_while(|character| is_blank(character) || character == ';');
        if scanner.rest.starts_with(')') {
            return Some(game);
        }

        let line = scanner.line;
        let name = scanner.take_while(|character| character.is_ascii_alphabetic());
        scanner.take_while(is_blank);
        let Some(value) = value(scanner) else {
            game.refuse(line, Refusal::bad_transcript("The game breaks off before its closing `;)`."));
            return Some(game);
        };

        match name.to_ascii_uppercase().as_str() {
            "GM" if !["othello", "reversi"].contains(&value.to_ascii_lowercase().as_str()) => {
                game.refuse_as(line, &quote(value));
            }
            "TY" => {
                // As in `s8ra20`: synchronous, the size, a random start, anti-Othello, and the discs drawn.
                let options = after_size(&mut game, line, value.trim_start_matches(['s', 'S']));
                if options.contains(['a', 'A']) {
                    game.refuse_as(line, "anti-Othello");
                }
            }
            "BO" => game.board = Some(after_size(&mut game, line, value)),
            "PB" => game.header.set(Field::Player(Side::Black), value),
            "PW" => game.header.set(Field::Player(Side::White), value),
            "EV" => game.header.set(Field::Event, value),
            "DT" => game.header.set(Field::Date, value),
            "KM" => game.header.set(Field::Komi, value),
            "RE" => game.header.set(Field::Result, value),
            mover @ ("B" | "W") if game.fault.is_none() => {
                // An evaluation and a time may follow the move.
                match value.split('/').next().unwrap_or(value).parse() {
                    Ok(chosen) => game.add_move(line, mover.parse().ok(), chosen),
                    Err(refusal) => game.refuse(line, refusal),
                }
            }
            _ => {}
        }
    }
}

/// Returns what follows the board's size, with which `value` may begin. Any size other than 8 is refused.
fn after_size<'a>(game: &mut WrittenGame, line: usize, value: &'a str) -> &'a str {
    let rest = value.trim_start_matches(|character: char| character.is_ascii_digit());
    match &value[..value.len() - rest.len()] {
        "" | "8" => {}
        "88" => game.refuse_as(line, "Othello on the octagonal board"),
        size => game.refuse_as(line, &format!("{0}x{0} Othello", clip(size, 3))),
    }
    rest
}

/// The text in square brackets. One that is not closed stops at the start of the next game.
fn value<'a>(scanner: &mut Scanner<'a>) -> Option<&'a str> {
    let inside = scanner.rest.strip_prefix('[')?;
    let is_end = |&(at, mark): &(usize, &str)| mark == "]" || inside[at..].starts_with("(;");
    let (length, "]") = inside.match_indices([']', '(']).find(is_end)? else { return None };

    scanner.take(length + "[]".len());
    Some(inside[..length].trim())
}
