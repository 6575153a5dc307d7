//! Games as text: move lists, Othello PGN and GGF.

use std::iter::Peekable;

use super::rules::{Move, Reversi};
use super::square::Square;
use crate::game::rules::Rules;
use crate::game::text::{is_blank, normalise, quote};
use crate::game::{Game, Record, Refusal, Setup, Side};

/// A game as it was written, before the rules have seen it.
#[derive(Default)]
pub(super) struct Written<'a> {
    /// Where it begins.
    pub line: usize,
    pub board: Option<&'a str>,
    pub moves: Vec<WrittenMove>,
    pub result: Option<String>,
    /// The first thing in it that could not be read.
    pub fault: Option<Refusal>,
}

pub(super) struct WrittenMove {
    pub line: Option<usize>,
    /// The mover, in formats that name it.
    pub side: Option<Side>,
    pub chosen: Move,
}

impl Written<'_> {
    fn refuse(&mut self, line: usize, refusal: Refusal) {
        self.fault.get_or_insert(refusal.within(format!("Line {line}")).at(self.moves.len()));
    }

    pub(super) fn replay(self, setup: &Setup) -> Result<Record<Reversi>, Refusal> {
        let mut setup = setup.clone();
        if let Some(board) = self.board {
            let start = |setup: &Setup| Record::<Reversi>::start(setup).map(|record| record.game().board());
            let own = Setup { board: Some(board.to_owned()), turn: setup.turn, ..Setup::default() };
            let first = start(&own).map_err(|refusal| refusal.within(format!("Line {}", self.line)))?;
            if setup.board.is_some() && start(&setup)? != first {
                return Err(Refusal::mismatch(
                    "`start_board` is not the board on which the transcript begins.",
                ));
            }
            setup.board = own.board;
            // The usual start needs no board in the log, and its transcript then stands alone.
            let usual = Setup::default().with_variant(super::Variant::Othello);
            if first == start(&usual)?
                && self.moves.first().is_some_and(|first| first.side == Some(Side::Black))
            {
                setup.board = None;
            }
        }
        if let Some(first) = self.moves.first() {
            Reversi::infer_settings(&mut setup, &first.chosen.to_string());
        }
        let mut record = Record::<Reversi>::start(&setup)?;
        // A pass may be written once where the rules have just made one.
        let asked = record.events()[0].field("first")?;
        let mut may_pass = record.turn() != asked;
        for (index, WrittenMove { line, side, chosen }) in self.moves.into_iter().enumerate() {
            if chosen == Move::Pass && (std::mem::take(&mut may_pass) || record.turn().is_none()) {
                continue;
            }
            let mover = side.or(record.turn()).unwrap_or(Side::Black);
            record.play(mover, chosen).map_err(|refusal| {
                let line = line.map(|line| format!(" on line {line}")).unwrap_or_default();
                refusal.within(format!("Move {} ({chosen}){line}", index + 1)).at(index)
            })?;
            may_pass = record.turn() == Some(mover);
        }
        record.set_recorded_result(self.result);
        self.fault.map_or(Ok(record), Err)
    }
}

/// Reads exactly one game, or none as a game with no moves.
pub(super) fn read(text: &str, setup: &Setup) -> Result<Record<Reversi>, Refusal> {
    let text = normalise(text);
    let mut games = split(&text, false);
    let game = games.next().unwrap_or_default();
    match games.next() {
        Some(second) => {
            Err(Refusal::bad_transcript(format!("A second game begins on line {}.", second.line)))
        }
        None => game.replay(setup),
    }
}

/// The games of a text. With `one_a_line`, a text with no tags may hold a move list on each line.
pub(super) fn split(text: &str, one_a_line: bool) -> Box<dyn Iterator<Item = Written<'_>> + '_> {
    if text.contains("(;") {
        let mut scanner = Scanner { rest: text, line: 1 };
        return Box::new(std::iter::from_fn(move || next_ggf_game(&mut scanner)));
    }
    let mut tokens = Scanner { rest: text, line: 1 }.peekable();
    Box::new(std::iter::from_fn(move || next_listed_game(&mut tokens, one_a_line)))
}

struct Scanner<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Scanner<'a> {
    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        (self.rest, self.line) = (rest, self.line + taken.matches('\n').count());
        taken
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|letter| !belongs(letter)).unwrap_or(self.rest.len()))
    }
}

enum Token<'a> {
    Tag { name: &'a str, value: &'a str },
    Move(Move),
    Result(&'a str),
    Unreadable(&'a str),
}

/// The tokens of a move list or PGN file, each with its line.
impl<'a> Iterator for Scanner<'a> {
    type Item = (usize, Token<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let is_separator = |letter| is_blank(letter) || ",;.:/|-–—…()!?\"'".contains(letter);
        loop {
            let line = self.line;
            let starts_with = |word: &str| {
                self.rest.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
            };
            let pass = ["pass", "pa", "--"].into_iter().find(|word| starts_with(word));
            let token = match (*self.rest.as_bytes().first()?, self.rest.as_bytes().get(1).copied()) {
                (column, Some(row)) if let Some(square) = Square::from_ascii(column, row) => {
                    self.take(2);
                    Token::Move(Move::Place(square))
                }
                _ if let Some(word) = pass => {
                    self.take(word.len());
                    Token::Move(Move::Pass)
                }
                (b'[', _) => self.tag(),
                (b'{', _) => {
                    let comment = self.take_while(|letter| letter != '}');
                    if self.rest.is_empty() {
                        return Some((line, Token::Unreadable(comment)));
                    }
                    self.take(1);
                    continue;
                }
                (b'#' | b'%', _) => {
                    self.take_while(|letter| letter != '\n');
                    continue;
                }
                (b'*', _) => Token::Result(self.take(1)),
                (b'0'..=b'9', _) => {
                    match self.take_while(|letter| letter.is_ascii_digit() || "-/".contains(letter)) {
                        score if score.trim_end_matches('-').contains('-') => Token::Result(score),
                        _move_number => continue,
                    }
                }
                _ if self.rest.starts_with(is_separator) => {
                    self.take(self.rest.ceil_char_boundary(1));
                    continue;
                }
                _ => Token::Unreadable(self.take_while(|letter| !is_blank(letter))),
            };
            return Some((line, token));
        }
    }
}

impl<'a> Scanner<'a> {
    /// A GGF value. One that is not closed stops at the start of the next game.
    fn bracketed(&mut self) -> Option<&'a str> {
        let inside = self.rest.strip_prefix('[')?;
        let is_end = |&(at, mark): &(usize, &str)| mark == "]" || inside[at..].starts_with("(;");
        let (end, _) = inside.match_indices([']', '(']).find(is_end).filter(|&(_, mark)| mark == "]")?;
        Some(self.take(end + 2)[1..end + 1].trim())
    }

    /// `[Name "value"]`, on one line.
    fn tag(&mut self) -> Token<'a> {
        let (mut is_quoted, mut is_escaped) = (false, false);
        let end = self.rest.find(|letter| {
            is_quoted ^= letter == '"' && !is_escaped;
            is_escaped = letter == '\\' && !is_escaped;
            letter == '\n' || letter == ']' && !is_quoted
        });
        let is_closed = end.is_some_and(|end| self.rest[end..].starts_with(']'));
        let text = self.take(end.unwrap_or(self.rest.len()) + usize::from(is_closed));
        match text
            .trim_end()
            .strip_suffix(']')
            .and_then(|inside| inside[1..].trim().split_once([' ', '\t', '"']))
        {
            Some((name, value)) => Token::Tag { name, value: value.trim().trim_matches('"') },
            None => Token::Unreadable(text),
        }
    }
}

fn next_listed_game<'a>(tokens: &mut Peekable<Scanner<'a>>, one_a_line: bool) -> Option<Written<'a>> {
    let mut game = Written { line: tokens.peek()?.0, ..Written::default() };
    let (mut has_tags, mut is_closed, mut last_line) = (false, false, game.line);
    let (mut played, mut first_square) = (0u64, None);
    while let Some((line, token)) = tokens.peek() {
        let begins_next_game = match token {
            Token::Tag { .. } => is_closed || !game.moves.is_empty(),
            // No game plays a square twice, and each opens in or beside the centre.
            Token::Move(Move::Place(square)) if one_a_line && !has_tags && *line > last_line => {
                const FIRST_MOVES: u64 = 0x0000_1038_1c08_0000;
                let is_whole_line = game.moves.len() > 8 && last_line == game.line;
                is_closed
                    || square.bit() & FIRST_MOVES != 0 && (played & square.bit() != 0 || is_whole_line)
                    || first_square == Some(*square)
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

/// `(;GM[Othello]BO[8 … *]B[d3//0.01]W[c5];)`. What stands between games is skipped.
fn next_ggf_game<'a>(scanner: &mut Scanner<'a>) -> Option<Written<'a>> {
    scanner.take(scanner.rest.find("(;")? + 2);
    let mut game = Written { line: scanner.line, ..Written::default() };
    loop {
        scanner.take_while(|letter| is_blank(letter) || letter == ';');
        if scanner.rest.starts_with(')') {
            return Some(game);
        }
        let (line, name) = (scanner.line, scanner.take_while(|letter| letter.is_ascii_alphabetic()));
        scanner.take_while(is_blank);
        let Some(value) = scanner.bracketed() else {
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
