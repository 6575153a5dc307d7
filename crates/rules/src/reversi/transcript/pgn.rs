//! Reading Othello PGN. A plain list of moves is the same without the tags, and may follow a board.

use std::iter::Peekable;

use super::tokens::{Token, Tokens};
use super::written::WrittenGame;
use crate::game::header::Field;
use crate::game::text::quote;
use crate::game::{Refusal, tag_pair};
use crate::reversi::{Move, Square};

/// The centre, and the four squares beside it on which Othello can begin.
const FIRST_MOVES: u64 = 0x0000_1038_1c08_0000;
/// Parts of the names that servers give to games under other rules, in lower case.
const OTHER_VARIANTS: [&str; 9] = ["anti", "reverse", "los", "10", "6x6", "4x4", "grand", "oct", "hex"];

/// Reads the next game. With `one_a_line`, a text with no tags may hold a move list on each line.
pub(super) fn next_game<'a>(tokens: &mut Peekable<Tokens<'a>>, one_a_line: bool) -> Option<WrittenGame<'a>> {
    let first_line = tokens.peek()?.0;
    let game = WrittenGame { line: first_line, ..WrittenGame::default() };
    let mut reader = GameReader { game, one_a_line, ..GameReader::default() };

    while let Some((line, token)) = tokens.next_if(|(line, token)| !reader.ends_before(*line, token)) {
        reader.add(line, token);
    }
    if let Some((line, _)) = reader.variation {
        reader.game.refuse(line, Refusal::bad_transcript("A variation is never closed."));
    }
    Some(reader.game)
}

/// A game whose tokens are still coming.
#[derive(Default)]
struct GameReader<'a> {
    game: WrittenGame<'a>,
    one_a_line: bool,
    has_tags: bool,
    has_event_tag: bool,
    /// Whether its result has come after its moves.
    is_closed: bool,
    /// The line of its last token, if it has one.
    last_line: Option<usize>,
    /// The line on which an open variation began, and its depth.
    variation: Option<(usize, usize)>,
    /// The squares that it has played, and the first of them.
    played: u64,
    first_square: Option<Square>,
}

impl<'a> GameReader<'a> {
    /// Whether `token` belongs to the next game.
    fn ends_before(&self, line: usize, token: &Token) -> bool {
        let Some(last_line) = self.last_line else { return false };
        let is_on_new_line = line > last_line;
        let has_moves = !self.game.moves.is_empty();
        let is_listed = self.one_a_line && !self.has_tags;

        // A heading is a fault of its own, and a position has no text below it but its moves.
        let is_heading = is_listed && !has_moves && self.game.fault.is_some();
        let is_position = is_listed && !has_moves && self.game.board.is_some();
        match token {
            _ if is_on_new_line && (self.is_closed || is_heading) => true,
            Token::Tag { name, .. } => self.is_closed || has_moves || self.repeats(name),
            Token::Board(_) => has_moves || self.game.board.is_some(),
            Token::Move(Move::Place(square)) if is_listed && is_on_new_line => self.is_first_move(*square),
            Token::Unreadable(_) => is_on_new_line && (is_position || is_listed && self.fills_a_line()),
            _ => false,
        }
    }

    /// A game has one board. It may name its event twice, but not after its board.
    fn repeats(&self, tag: &str) -> bool {
        let is_event_again = self.has_event_tag && tag.eq_ignore_ascii_case("event");
        self.game.board.is_some() && (is_event_again || is_board_tag(tag))
    }

    /// Whether a move at the start of a line begins another game: no game plays a square twice, and each
    /// opens in or beside the centre.
    fn is_first_move(&self, square: Square) -> bool {
        let is_played = self.played & square.bit() != 0;
        let could_open = square.bit() & FIRST_MOVES != 0;
        could_open && (is_played || self.fills_a_line()) || self.first_square == Some(square)
    }

    /// Whether it has so many moves on its one line that it is unlikely to go on below.
    fn fills_a_line(&self) -> bool {
        self.game.moves.len() > 8 && self.last_line == Some(self.game.line)
    }

    fn add(&mut self, line: usize, token: Token<'a>) {
        self.last_line = Some(line);
        match (token, self.variation) {
            // In a plain list, brackets only surround a number or a pass.
            (Token::OpeningBracket, None) if self.has_tags => self.variation = Some((line, 1)),
            (Token::OpeningBracket, Some((opened, depth))) => self.variation = Some((opened, depth + 1)),
            (Token::ClosingBracket, Some((opened, depth))) => {
                self.variation = (depth > 1).then_some((opened, depth - 1));
            }
            (Token::OpeningBracket | Token::ClosingBracket, None) | (_, Some(_)) => {}

            (Token::Tag { name, value }, None) => self.add_tag(line, name, value),
            (Token::Board(board), None) => self.game.board = Some(board),
            (Token::Move(chosen), None) => {
                self.played |= chosen.square().map_or(0, Square::bit);
                self.first_square = self.first_square.or(chosen.square());
                self.game.add_move(line, None, chosen);
            }
            (Token::Result(score), None) => {
                self.game.header.fill(Field::Result, score);
                self.is_closed = true;
            }
            (Token::Name(_), None) if self.one_a_line && !self.has_tags => self.is_closed = true,
            (Token::Name(word) | Token::Unreadable(word), None) => {
                let detail = format!("{} is not a move, a tag or a comment.", quote(word));
                self.game.refuse(line, Refusal::bad_transcript(detail));
            }
        }
    }

    fn add_tag(&mut self, line: usize, name: &str, value: &'a str) {
        self.has_tags = true;
        tag_pair::read_into(&mut self.game.header, name, value);

        match name.to_ascii_lowercase().as_str() {
            "event" => self.has_event_tag = true,
            "result" => self.game.header.set(Field::Result, &tag_pair::unescape(value)),
            "variant" if OTHER_VARIANTS.iter().any(|part| value.to_lowercase().contains(part)) => {
                self.game.refuse_as(line, &quote(value));
            }
            "variant" => self.game.variant = value.parse().ok(),
            "size" | "boardsize" if !matches!(value, "" | "?" | "8" | "8x8") => {
                self.game.refuse_as(line, &format!("on a board of size {}", quote(value)));
            }
            _ if is_board_tag(name) => self.game.board = Some(value),
            _ => {}
        }
    }
}

fn is_board_tag(name: &str) -> bool {
    name.eq_ignore_ascii_case("fen") || name.eq_ignore_ascii_case("board")
}
