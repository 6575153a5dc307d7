//! The parts of an Othello PGN text or a list of moves, without its comments and move numbers.

use crate::game::Side;
use crate::game::scanner::Scanner;
use crate::game::tag_pair::{bracket_length, unquote};
use crate::game::text::{clip, is_blank};
use crate::reversi::board::inside_ggs_brackets;
use crate::reversi::{Move, Square};

const DISCS: &str = "XxOo*BbWw";
const EMPTY_SQUARES: &str = ".-…";
/// A run of this many squares is taken for a board, though perhaps a faulty one.
const MIN_BOARD_SQUARES: usize = 16;
const MAX_NAME_CHARACTERS: usize = 100;

pub(super) enum Token<'a> {
    Tag {
        name: &'a str,
        value: &'a str,
    },
    /// A board at the start of a line, with its side to move.
    Board(&'a str),
    Move(Move),
    Result(&'a str),
    /// Words that end a line of moves, such as an opening's name.
    Name(&'a str),
    OpeningBracket,
    ClosingBracket,
    Unreadable(&'a str),
}

/// Gives each token with its line.
pub(super) struct Tokens<'a> {
    scanner: Scanner<'a>,
    /// The last line whose start was searched for a board.
    searched_line: usize,
    /// The last line that had a move.
    line_of_moves: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Tokens<'a> {
        Tokens { scanner: Scanner::new(text), searched_line: 0, line_of_moves: 0 }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (usize, Token<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let Tokens { scanner, searched_line, line_of_moves } = self;
        loop {
            let is_set_apart = !scanner.take_while(is_blank).is_empty();
            let line = scanner.line;
            if scanner.rest.is_empty() {
                return None;
            }

            let begins_line = std::mem::replace(searched_line, line) < line;
            let whole = match (begins_line, is_set_apart && line == *line_of_moves) {
                (true, _) => take_board(scanner),
                (false, true) => take_name(scanner),
                (false, false) => None,
            };
            if let Some(token) = whole.or_else(|| take_word(scanner)) {
                if matches!(token, Token::Move(_)) {
                    *line_of_moves = line;
                }
                return Some((line, token));
            }
        }
    }
}

/// Takes a token, or else a comment, a move number or a separator.
fn take_word<'a>(scanner: &mut Scanner<'a>) -> Option<Token<'a>> {
    let rest = scanner.rest;
    let starts_with =
        |word: &&str| rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));

    if let [column, row, ..] = *rest.as_bytes()
        && let Some(square) = Square::from_ascii(column, row)
    {
        scanner.take(2);
        return Some(Token::Move(Move::Place(square)));
    }
    if let Some(word) = ["pass", "pa", "--"].into_iter().find(starts_with) {
        scanner.take(word.len());
        return Some(Token::Move(Move::Pass));
    }

    match rest.chars().next()? {
        '[' => Some(take_tag(scanner)),
        '{' => {
            let comment = scanner.take_while(|character| character != '}');
            if scanner.rest.is_empty() {
                return Some(Token::Unreadable(comment));
            }
            scanner.take(1);
            None
        }
        '#' | '%' => {
            scanner.take_while(|character| character != '\n');
            None
        }
        bracket @ ('(' | ')') => {
            scanner.take(1);
            Some(if bracket == '(' { Token::OpeningBracket } else { Token::ClosingBracket })
        }
        '*' => Some(Token::Result(scanner.take(1))),
        '0'..='9' if has_moves_in_digits(rest) => {
            Some(Token::Unreadable(scanner.take_while(|character| character != '\n')))
        }
        '0'..='9' => {
            let number =
                scanner.take_while(|character| character.is_ascii_digit() || "-/".contains(character));
            number.trim_end_matches('-').contains('-').then_some(Token::Result(number))
        }
        separator if ",;.:/|-–—…!?\"'".contains(separator) => {
            scanner.take(separator.len_utf8());
            None
        }
        _ => Some(Token::Unreadable(scanner.take_while(|character| !is_blank(character)))),
    }
}

/// Takes the rest of a line if it begins with a word, and has nothing in it that could be meant for a move.
fn take_name<'a>(scanner: &mut Scanner<'a>) -> Option<Token<'a>> {
    let first_word = scanner.rest.split(|character: char| !character.is_alphabetic()).next()?;
    if first_word.len() < 3 || first_word.eq_ignore_ascii_case("pass") {
        return None;
    }

    let name = clip(scanner.rest, MAX_NAME_CHARACTERS).lines().next()?;
    let ends_line = matches!(scanner.rest.as_bytes().get(name.len()), None | Some(b'\n'));
    let has_square =
        name.as_bytes().windows(2).any(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_digit());
    (ends_line && !has_square).then(|| Token::Name(scanner.take(name.len())))
}

/// Whether a line goes on with a game's first two moves as row and column, such as `56 64`. They would
/// otherwise pass for move numbers.
fn has_moves_in_digits(rest: &str) -> bool {
    let line = || rest.bytes().take(200).take_while(|&byte| byte != b'\n');
    let mut digits = line().filter(|byte| !b" ,".contains(byte));
    let start: [u8; 4] = std::array::from_fn(|_| digits.next().unwrap_or(0));

    let opens = [b"34", b"43", b"56", b"65"].iter().any(|first| start.starts_with(*first));
    let is_answered = start[2..].iter().all(|digit| (b'3'..=b'6').contains(digit));
    opens && is_answered && !line().any(|byte| byte.is_ascii_alphabetic())
}

/// Takes a tag of the form `[Name "value"]`, which must be on one line.
fn take_tag<'a>(scanner: &mut Scanner<'a>) -> Token<'a> {
    let text = scanner.take(bracket_length(scanner.rest));
    let inside = text.trim_end().strip_suffix(']').map(|unclosed| unclosed[1..].trim());
    match inside.and_then(|inside| Some(inside.split_at(inside.find([' ', '\t', '"'])?))) {
        Some((name, value)) => Token::Tag { name, value: unquote(value) },
        None => Token::Unreadable(text),
    }
}

/// Takes a board and its side to move, if a line begins with them. What follows a `;` is OBF's annotation.
fn take_board<'a>(scanner: &mut Scanner<'a>) -> Option<Token<'a>> {
    let line = scanner.rest.lines().next()?;
    if let Some(board) = inside_ggs_brackets(line) {
        scanner.take(line.len());
        return Some(Token::Board(board));
    }

    let is_of_board =
        |character| DISCS.contains(character) || EMPTY_SQUARES.contains(character) || is_blank(character);
    let after_run = line.trim_start_matches(is_of_board);
    let run = &line[..line.len() - after_run.len()];

    let is_long = run.chars().map(squares_in).sum::<usize>() >= MIN_BOARD_SQUARES;
    let has_disc = run.contains(|character| DISCS.contains(character));
    if !(has_disc && (is_long || after_run.starts_with(';'))) {
        return None;
    }

    let board = scanner.take(board_length(line));
    if scanner.rest.trim_start_matches([' ', '\t']).starts_with(';') {
        scanner.take_while(|character| character != '\n');
    }
    Some(Token::Board(board))
}

/// The length of the 64 squares with which a line begins, and of the word after them if it is a side.
fn board_length(line: &str) -> usize {
    let line = line.split([';', '%', '#']).next().unwrap_or(line);

    let mut squares = 0;
    let mut words = line.split_inclusive(is_blank);
    let mut length = 0;
    while squares < 64
        && let Some(word) = words.next()
    {
        squares += word.chars().map(squares_in).sum::<usize>();
        length += word.len();
    }

    let after_squares = line[length..].trim_start_matches(is_blank);
    let word = after_squares.split(is_blank).next().unwrap_or_default();
    let is_side = word == "*" || word.parse::<Side>().is_ok();
    if is_side { line.len() - after_squares.len() + word.len() } else { length }
}

/// Counts the squares that a character stands for. Word processors turn three full stops into one character.
fn squares_in(character: char) -> usize {
    if character == '…' { 3 } else { usize::from(!is_blank(character)) }
}
