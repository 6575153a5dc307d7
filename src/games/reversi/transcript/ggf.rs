//! The Generic Game Format of the game servers: `(;GM[Othello]BO[8 … *]B[d3//0.01]W[c5];)`.

use super::scanner::Scanner;
use super::written::{WrittenGame, WrittenMove};
use crate::game::Refusal;
use crate::game::text::{is_blank, quote};

/// What stands between games is skipped.
pub(super) fn next_game<'a>(scanner: &mut Scanner<'a>) -> Option<WrittenGame<'a>> {
    scanner.take(scanner.rest.find("(;")? + 2);
    let mut game = WrittenGame { line: scanner.line, ..WrittenGame::default() };
    loop {
        scanner.take_while(|letter| is_blank(letter) || letter == ';');
        if scanner.rest.starts_with(')') {
            return Some(game);
        }

        let line = scanner.line;
        let name = scanner.take_while(|letter| letter.is_ascii_alphabetic());
        scanner.take_while(is_blank);
        let Some(value) = value(scanner) else {
            game.refuse(line, Refusal::bad_transcript("The game breaks off before its closing `;)`."));
            return Some(game);
        };

        match name.to_ascii_uppercase().as_str() {
            "GM" if !["othello", "reversi"].contains(&value.to_ascii_lowercase().as_str()) => {
                game.refuse(
                    line,
                    Refusal::bad_transcript(format!("The game is {}, not Othello.", quote(value))),
                );
            }
            "BO" => game.board = Some(value.strip_prefix('8').unwrap_or(value)),
            "RE" => game.result = Some(value.to_owned()),
            mover @ ("B" | "W") if game.fault.is_none() => {
                // An evaluation and a time may follow the move.
                match value.split('/').next().unwrap_or(value).parse() {
                    Ok(chosen) => {
                        game.moves.push(WrittenMove { line: Some(line), side: mover.parse().ok(), chosen })
                    }
                    Err(refusal) => game.refuse(line, refusal),
                }
            }
            _ => {}
        }
    }
}

/// The text in square brackets. One that is not closed stops at the start of the next game.
fn value<'a>(scanner: &mut Scanner<'a>) -> Option<&'a str> {
    let inside = scanner.rest.strip_prefix('[')?;
    let is_end = |&(at, mark): &(usize, &str)| mark == "]" || inside[at..].starts_with("(;");
    let (length, "]") = inside.match_indices([']', '(']).find(is_end)? else { return None };

    scanner.take(length + "[]".len());
    Some(inside[..length].trim())
}
