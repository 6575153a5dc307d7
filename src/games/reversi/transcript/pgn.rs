//! Othello PGN. A plain list of moves is the same, without the tags.

use std::iter::Peekable;

use super::scanner::Scanner;
use super::written::{WrittenGame, WrittenMove};
use crate::game::Refusal;
use crate::game::text::{is_blank, quote};
use crate::games::reversi::{Move, Square};

/// The centre, and the four squares beside it on which Othello can begin.
const FIRST_MOVES: u64 = 0x0000_1038_1c08_0000;

pub(super) enum Token<'a> {
    Tag { name: &'a str, value: &'a str },
    Move(Move),
    Result(&'a str),
    Unreadable(&'a str),
}

/// Gives each token with its line.
pub(super) struct Tokens<'a>(pub Scanner<'a>);

impl<'a> Iterator for Tokens<'a> {
    type Item = (usize, Token<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let Tokens(scanner) = self;
        let is_separator = |letter| is_blank(letter) || ",;.:/|-–—…()!?\"'".contains(letter);
        loop {
            let line = scanner.line;
            let starts_with = |word: &str| {
                scanner.rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
            };
            let pass = ["pass", "pa", "--"].into_iter().find(|word| starts_with(word));

            let token = match (*scanner.rest.as_bytes().first()?, scanner.rest.as_bytes().get(1).copied()) {
                (column, Some(row)) if let Some(square) = Square::from_ascii(column, row) => {
                    scanner.take(2);
                    Token::Move(Move::Place(square))
                }
                _ if let Some(word) = pass => {
                    scanner.take(word.len());
                    Token::Move(Move::Pass)
                }
                (b'[', _) => tag(scanner),
                (b'{', _) => {
                    let comment = scanner.take_while(|letter| letter != '}');
                    if scanner.rest.is_empty() {
                        return Some((line, Token::Unreadable(comment)));
                    }
                    scanner.take(1);
                    continue;
                }
                (b'#' | b'%', _) => {
                    scanner.take_while(|letter| letter != '\n');
                    continue;
                }
                (b'*', _) => Token::Result(scanner.take(1)),
                (b'0'..=b'9', _) => {
                    match scanner.take_while(|letter| letter.is_ascii_digit() || "-/".contains(letter)) {
                        score if score.trim_end_matches('-').contains('-') => Token::Result(score),
                        _move_number => continue,
                    }
                }
                _ if scanner.rest.starts_with(is_separator) => {
                    scanner.take(scanner.rest.ceil_char_boundary(1));
                    continue;
                }
                _ => Token::Unreadable(scanner.take_while(|letter| !is_blank(letter))),
            };
            return Some((line, token));
        }
    }
}

/// `[Name "value"]`, on one line.
fn tag<'a>(scanner: &mut Scanner<'a>) -> Token<'a> {
    let mut is_quoted = false;
    let mut is_escaped = false;
    let end = scanner.rest.find(|letter| {
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        letter == '\n' || letter == ']' && !is_quoted
    });
    let is_closed = end.is_some_and(|end| scanner.rest[end..].starts_with(']'));
    let text = scanner.take(end.unwrap_or(scanner.rest.len()) + usize::from(is_closed));

    let inside = text.trim_end().strip_suffix(']').map(|unclosed| unclosed[1..].trim());
    match inside.and_then(|inside| inside.split_once([' ', '\t', '"'])) {
        Some((name, value)) => Token::Tag { name, value: value.trim().trim_matches('"') },
        None => Token::Unreadable(text),
    }
}

pub(super) fn next_game<'a>(tokens: &mut Peekable<Tokens<'a>>, one_a_line: bool) -> Option<WrittenGame<'a>> {
    let mut game = WrittenGame { line: tokens.peek()?.0, ..WrittenGame::default() };
    let mut has_tags = false;
    let mut is_closed = false;
    let mut last_line = game.line;
    let mut played = 0u64;
    let mut first_square = None;

    while let Some((line, token)) = tokens.peek() {
        let begins_next_game = match token {
            Token::Tag { .. } => is_closed || !game.moves.is_empty(),
            // No game plays a square twice, and each opens in or beside the centre.
            Token::Move(Move::Place(square)) if one_a_line && !has_tags && *line > last_line => {
                let is_whole_line = game.moves.len() > 8 && last_line == game.line;
                let is_played = played & square.bit() != 0;
                let could_open = square.bit() & FIRST_MOVES != 0;
                is_closed || could_open && (is_played || is_whole_line) || first_square == Some(*square)
            }
            _ => is_closed && *line > last_line,
        };
        if begins_next_game {
            break;
        }

        let (line, token) = tokens.next()?;
        last_line = line;
        match token {
            Token::Tag { name, value } => {
                has_tags = true;
                match name.to_ascii_lowercase().as_str() {
                    "result" => game.result = Some(value.to_owned()),
                    "fen" | "board" => game.board = Some(value),
                    _ => {}
                }
            }
            Token::Move(chosen) => {
                played |= chosen.square().map_or(0, Square::bit);
                first_square = first_square.or(chosen.square());
                if game.fault.is_none() {
                    game.moves.push(WrittenMove { line: Some(line), side: None, chosen });
                }
            }
            Token::Result(score) => {
                game.result.get_or_insert_with(|| score.to_owned());
                is_closed = true;
            }
            Token::Unreadable(word) => {
                let detail = format!("{} is not a move, a tag or a comment.", quote(word));
                game.refuse(line, Refusal::bad_transcript(detail));
            }
        }
    }
    Some(game)
}
