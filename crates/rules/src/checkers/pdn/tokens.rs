//! The parts of a PDN text that matter, without its comments, variations, numbers and stray words.

use crate::checkers::Square;
use crate::checkers::notation::{SEPARATORS, WrittenMove};
use crate::game::tag_pair::{bracket_length, unquote};
use crate::game::text::{is_blank, tidy};

const RESULTS: [&str; 9] = ["1/2-1/2", "½-½", "1-0", "0-1", "2-0", "0-2", "1-1", "0-0", "*"];
/// The tags that are read. They count even with no quotes, which other tags need.
const KNOWN_TAGS: [&str; 3] = ["FEN", "GameType", "Result"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Tag {
        name: &'a str,
        value: &'a str,
    },
    /// Squares with separators. They may not be on the board.
    Move(&'a str),
    /// Something that may be meant as a move, but is in no notation, such as `11/15`.
    Garbled(&'a str),
    /// The FEN of a `/FEN "…"/`, which sets the board up again.
    Setup(&'a str),
    Result(&'a str),
    /// A comment or a variation that has no end.
    Unclosed(&'static str),
}

/// Gives each token with its line, from 1.
pub(super) struct Tokens<'a> {
    rest: &'a str,
    line: usize,
    /// Whether the last character was blank, or ended a tag or a comment.
    after_gap: bool,
    /// Whether its line has only blanks before `rest`.
    at_line_start: bool,
}

fn is_space(character: char) -> bool {
    character != '\n' && is_blank(character)
}

/// The text after the number or algebraic square with which it begins.
fn skip_square(text: &str) -> Option<&str> {
    let digits = text.strip_prefix(|character| matches!(character, 'a'..='h' | 'A'..='H')).unwrap_or(text);
    let rest = digits.trim_start_matches(|character: char| character.is_ascii_digit());
    (rest.len() < digits.len()).then_some(rest)
}

/// The text after the separator and square with which it begins.
fn skip_hop(text: &str) -> Option<&str> {
    let after = skip_separator(text)?;
    let rest = skip_square(after.trim_start_matches(is_space))?;

    // In `11-15: 22-18` or `11-15 - 22-18` the mark is punctuation: what follows is a move of its own.
    let is_punctuation = after.starts_with(is_space)
        && (rest.strip_prefix(SEPARATORS).and_then(skip_square).is_some()
            || text.trim_start().starts_with(':'));
    (!is_punctuation).then_some(rest)
}

fn skip_separator(text: &str) -> Option<&str> {
    text.trim_start_matches(is_space).strip_prefix(SEPARATORS)
}

/// The result with which a text begins, and the text after it.
fn skip_result(text: &str) -> Option<(&'static str, &str)> {
    RESULTS.into_iter().find_map(|result| {
        let rest = match result.split_once('-') {
            Some((black, white)) => {
                skip_separator(text.strip_prefix(black)?)?.trim_start_matches(is_space).strip_prefix(white)?
            }
            None => text.strip_prefix(result)?,
        };

        // `1-0` is a result, but the `1-1` of `1-10` is not.
        let goes_on =
            rest.strip_prefix(SEPARATORS).unwrap_or(rest).starts_with(|next: char| next.is_ascii_digit());
        (!goes_on).then_some((result, rest))
    })
}

/// The text after the FEN with which it begins, where that is in no tag.
fn skip_fen(text: &str) -> Option<&str> {
    let [b'B' | b'W' | b'b' | b'w', b':', b'B' | b'W' | b'b' | b'w', ..] = text.as_bytes() else {
        return None;
    };

    // A space ends it, unless a list goes on there.
    let mut previous = ':';
    let end = text.find(|character: char| {
        let is_inside = character.is_ascii_alphanumeric()
            || ",:-".contains(character)
            || character == ' ' && previous == ',';
        previous = character;
        !is_inside
    });
    Some(&text[end.unwrap_or(text.len())..])
}

/// The FEN of the `/FEN "…"/` with which a text begins, and the text after it.
fn skip_setup(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.strip_prefix('/')?.trim_start_matches(is_space).split_at_checked(3)?;
    if !name.eq_ignore_ascii_case("fen") {
        return None;
    }
    let (fen, after) = rest.split_at(rest.find(['/', '\n']).unwrap_or(rest.len()));
    Some((unquote(fen), after.strip_prefix('/').unwrap_or(after)))
}

/// The text after two or more algebraic squares with nothing between them, as in `f6e5`.
fn skip_run_together(text: &str) -> Option<&str> {
    let is_square = |name: &&[u8; 2]| matches!(name, [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8']);
    let count = text.as_bytes().as_chunks().0.iter().take_while(is_square).count();
    (count >= 2).then(|| &text[2 * count..])
}

/// The text after two squares that are a step or a jump apart, but are not joined as a move is: `1115`,
/// `11 15`, `11/15` or `11 to 15`.
fn skip_garbled(text: &str) -> Option<&str> {
    let could_be_move = |from: &str, to: &str| match (Square::read(from), Square::read(to)) {
        (Some(from), Some(to)) => from.is_steps_from(to, 1) || from.is_steps_from(to, 2),
        _ => false,
    };

    let after_first = skip_square(text)?;
    let first = &text[..text.len() - after_first.len()];
    let is_year = first.parse().is_ok_and(|number: u16| (1800..2100).contains(&number));
    if (3..=4).contains(&first.len()) && !is_year && !after_first.starts_with(['.', ')']) {
        let (from, to) = first.split_at(first.len() - 2);
        return could_be_move(from, to).then_some(after_first);
    }

    let gap = after_first.trim_start_matches(is_space);
    let after_joint = gap
        .strip_prefix("to")
        .or_else(|| gap.strip_prefix(['/', '\\', '_', '>', '→', '*', '~', '=', '+', ',']));
    let second = after_joint.unwrap_or(gap).trim_start_matches(is_space);
    let after_second = skip_square(second)?;

    // A move number may have no full stop, and then a move or another number follows it.
    let is_own_word = skip_hop(after_second).is_some() || after_second.starts_with(['.', ')', '/']);
    let second = &second[..second.len() - after_second.len()];
    (!is_own_word && could_be_move(first, second)).then_some(after_second)
}

/// Returns whether this is a full-width digit, which East Asian keyboards type.
fn is_wide_digit(character: char) -> bool {
    ('０'..='９').contains(&character)
}

fn read_tag(bracketed: &str) -> Option<Token<'_>> {
    let inside = tidy(tidy(bracketed).strip_prefix('[')?.trim_end_matches(']'));
    let name_length = inside.find(|character: char| !character.is_alphanumeric() && character != '_')?;
    let (name, value) = inside.split_at(name_length);

    let is_known = KNOWN_TAGS.iter().any(|known| known.eq_ignore_ascii_case(name));
    let is_tag = is_known || (!name.is_empty() && tidy(value).starts_with('"'));
    is_tag.then(|| Token::Tag { name, value: unquote(value) })
}

impl<'a> Tokens<'a> {
    /// The text's lines must end in `\n`.
    pub(super) fn new(text: &'a str) -> Tokens<'a> {
        Tokens { rest: text, line: 1, after_gap: true, at_line_start: true }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.after_gap =
            taken.ends_with(|character| is_blank(character) || matches!(character, ']' | '}' | ')'));
        let is_blank_after_line_end = |last_line: &str| tidy(last_line).is_empty();
        self.at_line_start = match taken.rsplit_once('\n') {
            Some((_, last_line)) => is_blank_after_line_end(last_line),
            None => self.at_line_start && is_blank_after_line_end(taken),
        };
        taken
    }

    fn take_until(&mut self, rest: &str) -> &'a str {
        self.take(self.rest.len() - rest.len())
    }

    /// Skips a comment, and tells whether it was closed. One that runs over a line of tags and on
    /// into another comment was not, and ends there, so that the next game is still read.
    fn skip_comment(&mut self) -> bool {
        let mut first_tag = None;
        for (index, character) in self.rest.char_indices().skip(1) {
            match character {
                '}' => {
                    self.take(index + 1);
                    return true;
                }
                '{' if first_tag.is_some() => break,
                '\n' if first_tag.is_none() => {
                    let line = self.rest[index + 1..].trim_start_matches(is_space);
                    let is_tag = line.starts_with('[') && read_tag(&line[..bracket_length(line)]).is_some();
                    first_tag = is_tag.then_some(index);
                }
                _ => {}
            }
        }
        self.take(first_tag.unwrap_or(self.rest.len()));
        false
    }

    /// Takes a result, a move, or something stray.
    fn take_word(&mut self, first: char) -> Option<Token<'a>> {
        // Straight after a move, a star says that it was forced.
        if let Some((result, rest)) = skip_result(self.rest).filter(|_| first != '*' || self.after_gap) {
            self.take_until(rest);
            return Some(Token::Result(result));
        }

        if let Some(after_fen) = skip_fen(self.rest).filter(|_| self.at_line_start) {
            return Some(Token::Tag { name: "FEN", value: self.take_until(after_fen) });
        }
        if let Some((fen, rest)) = skip_setup(self.rest) {
            self.take_until(rest);
            return Some(Token::Setup(fen));
        }

        let Some(after_square) = skip_square(self.rest) else {
            if is_wide_digit(first) {
                return Some(Token::Garbled(
                    self.take_until(self.rest.trim_start_matches(|character| !is_blank(character))),
                ));
            }
            let after_word = self.rest.trim_start_matches(char::is_alphabetic);
            self.take((self.rest.len() - after_word.len()).max(first.len_utf8()));
            return None;
        };

        let after_each_hop = std::iter::successors(skip_hop(after_square), |rest| skip_hop(rest));
        if let Some(after_move) = after_each_hop.last() {
            return Some(Token::Move(self.take_until(after_move)));
        }

        if let Some(after_run) = skip_run_together(self.rest) {
            let run = self.take_until(after_run);
            return Some(if WrittenMove::read(run).is_ok() { Token::Move(run) } else { Token::Garbled(run) });
        }
        if let Some(after_garbled) = skip_garbled(self.rest) {
            return Some(Token::Garbled(self.take_until(after_garbled)));
        }

        // `11-` is a broken move, though `3-move` is a word.
        let broken =
            after_square.strip_prefix(['-', 'x', 'X']).filter(|rest| !rest.starts_with(char::is_alphabetic));
        let taken = self.take_until(broken.unwrap_or(after_square));
        broken.map(|_| Token::Move(taken))
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (usize, Token<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let mut open_variations = 0_usize;
        let mut opened_on = 0;
        while let Some(first) = self.rest.chars().next() {
            let line = self.line;
            match first {
                '{' => {
                    if !self.skip_comment() {
                        return Some((line, Token::Unclosed("comment")));
                    }
                }
                '[' => {
                    let length = bracket_length(self.rest);
                    let tag = read_tag(&self.rest[..length]);
                    // A tag inside a variation begins the next game, so the variation was never closed.
                    if tag.is_some() && open_variations > 0 {
                        break;
                    }
                    self.take(length);
                    if let Some(tag) = tag {
                        return Some((line, tag));
                    }
                }
                '%' | '#' if self.at_line_start || first == '%' && self.after_gap => {
                    _ = self.take(self.rest.find('\n').unwrap_or(self.rest.len()))
                }
                '(' => {
                    opened_on = if open_variations == 0 { line } else { opened_on };
                    open_variations += 1;
                    self.take(1);
                }
                ')' => {
                    open_variations = open_variations.saturating_sub(1);
                    self.take(1);
                }
                _ => {
                    if let Some(token) = self.take_word(first).filter(|_| open_variations == 0) {
                        return Some((line, token));
                    }
                }
            }
        }
        (open_variations > 0).then_some((opened_on, Token::Unclosed("variation")))
    }
}
