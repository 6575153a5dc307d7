//! JSON values one after another, as in NDJSON, each with its line.

use outflank_rules::game::Refusal;
use serde_json::value::RawValue;

/// Whether a file is JSON. PGN and PDN may begin with a bracket or a brace too, but not with a quotation mark
/// after it.
pub(super) fn is_json(text: &str) -> bool {
    let start: String =
        skip_comments(text).chars().filter(|character| !character.is_whitespace()).take(3).collect();
    start.starts_with("{\"") || start == "[{\""
}

/// Skips any leading blank lines, comments, and fences of a pasted code block.
fn skip_comments(text: &str) -> &str {
    let mut rest = text.trim_start();
    while rest.starts_with(['#', '`']) {
        rest = rest.split_once('\n').map_or("", |(_, below)| below.trim_start());
    }
    rest
}

/// The text of a value, and the line on which it begins; or what is broken there.
pub(super) type Located<'a> = (usize, Result<&'a str, Refusal>);

/// Iterates over the values of a text. A broken value does not hide those after it.
pub(super) struct JsonValues<'a> {
    rest: &'a str,
    line: usize,
    /// Whether these are the items of a list, which is known to be sound.
    is_list: bool,
}

impl<'a> JsonValues<'a> {
    pub(super) fn of_file(text: &'a str) -> JsonValues<'a> {
        JsonValues { rest: text, line: 1, is_list: false }
    }

    /// Iterates over the items of a `list` that begins on this `line`.
    pub(super) fn of_list(list: &'a str, line: usize) -> JsonValues<'a> {
        let items = list.strip_prefix('[').and_then(|list| list.strip_suffix(']'));
        JsonValues { rest: items.unwrap_or_default(), line, is_list: true }
    }

    fn advance(&mut self, bytes: usize) {
        self.line += self.rest[..bytes].matches('\n').count();
        self.rest = &self.rest[bytes..];
    }

    /// Goes on to the next line that begins a value. A torn line is noticed at most two lines further on,
    /// and to go further back than that would read a long broken value again and again.
    fn skip_broken(&mut self, lines_to_error: usize) {
        let line_starts = self.rest.match_indices('\n').map(|(at, _)| at + 1);
        let mut candidates = line_starts.skip(lines_to_error.saturating_sub(2));
        let next = candidates.find(|&at| self.rest[at..].starts_with(['{', '[']));
        self.advance(next.unwrap_or(self.rest.len()));
    }
}

impl<'a> Iterator for JsonValues<'a> {
    type Item = Located<'a>;

    fn next(&mut self) -> Option<Located<'a>> {
        // After a crash, a file system may have filled the end of a journal with zeros.
        let is_gap = |character: char| {
            character.is_whitespace() || character == '\0' || self.is_list && character == ','
        };
        self.advance(self.rest.len() - skip_comments(self.rest.trim_start_matches(is_gap)).len());
        let line = self.line;

        let mut stream = serde_json::Deserializer::from_str(self.rest).into_iter::<&RawValue>();
        match stream.next()? {
            Ok(value) => {
                self.advance(stream.byte_offset());
                Some((line, Ok(value.get())))
            }
            Err(error) => {
                let lines_to_error = error.line().saturating_sub(1);
                let refusal = if error.is_eof() {
                    Refusal::bad_transcript("The JSON that begins here is cut short.").on_line(line)
                } else {
                    Refusal::bad_transcript(format!("The JSON is broken at column {}.", error.column()))
                        .on_line(line + lines_to_error)
                };
                self.skip_broken(lines_to_error);
                Some((line, Err(refusal)))
            }
        }
    }
}

/// The line of `part`, which is a slice of a `whole` that begins on `line`.
pub(super) fn line_within(whole: &str, line: usize, part: &str) -> usize {
    let offset = part.as_ptr().addr() - whole.as_ptr().addr();
    line + whole[..offset].matches('\n').count()
}
