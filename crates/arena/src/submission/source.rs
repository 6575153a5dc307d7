//! The few facts about source code that decide how it is built. The compiler judges everything else.

use super::{Language, kind};

/// A Java file is read no further than this many types, which bounds the memory that it takes.
const MAX_JAVA_TYPES: usize = 1_000;

/// The words and marks of code in a language with C's syntax, without its comments and literals.
struct Tokens<'a>(&'a [u8]);

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        loop {
            let text = self.0.trim_ascii_start();
            let until = |start: usize, end: &[u8]| {
                let found = text[start..].windows(end.len()).position(|window| window == end);
                found.map_or(text.len(), |at| start + at + end.len())
            };
            let (length, is_token) = match text {
                [] => return None,
                [b'/', b'/', ..] => (until(2, b"\n"), false),
                [b'/', b'*', ..] => (until(2, b"*/"), false),
                [b'"', b'"', b'"', ..] => (until(3, b"\"\"\""), false),
                [b'`', ..] => (until(1, b"`"), false),
                [b'"' | b'\'', ..] => (literal_length(text), false),
                _ => (text.iter().take_while(|&&byte| is_in_word(byte)).count().max(1), true),
            };
            self.0 = &text[length..];
            if let (true, Ok(token)) = (is_token, str::from_utf8(&text[..length])) {
                return Some(token);
            }
        }
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn is_word(token: &str) -> bool {
    token.bytes().all(is_in_word)
}

/// A literal ends with its line at the latest, since a quote may also mark a lifetime or group digits.
fn literal_length(text: &[u8]) -> usize {
    let mut at = 1;
    while at < text.len() && text[at] != text[0] && text[at] != b'\n' {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len().min(at + 1)
}

pub(super) fn contains(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

/// Whether a file has the place where a program starts.
pub(super) fn has_main(language: Language, bytes: &[u8]) -> bool {
    let before = match language {
        Language::Python => return contains(bytes, "__main__"),
        Language::JavaScript => return contains(bytes, "process.stdin"),
        Language::Java => "void",
        Language::C | Language::Cpp => "int void auto signed int32_t",
        Language::Rust => "fn",
        Language::Go => "func",
    };
    let mut last = ["", ""];
    Tokens(bytes).any(|token| {
        let is_main = token == "(" && last[1] == "main" && kind::is_one_of(last[0], before);
        last = [last[1], token];
        is_main
    })
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &str> {
    bytes.split(|&byte| byte == b'\n').flat_map(str::from_utf8)
}

/// Returns the paths that C or C++ code names in `#include "…"`.
pub(super) fn includes(bytes: &[u8]) -> impl Iterator<Item = &str> {
    lines(bytes).filter_map(|line| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        rest.trim_start().strip_prefix('"')?.split('"').next()
    })
}

/// Whether JavaScript has a line that only an ES module may have.
pub(super) fn is_es_module(bytes: &[u8]) -> bool {
    let starts = ["import ", "import{", "export ", "await ", "for await "];
    lines(bytes).any(|line| starts.iter().any(|start| line.starts_with(start)))
}

/// What a Java file declares.
#[derive(Default)]
pub(super) struct JavaFile<'a> {
    /// The package, with a dot at its end unless it is empty.
    pub package: String,
    /// The types at the top level.
    pub types: Vec<&'a str>,
    pub public_type: Option<&'a str>,
    /// The first type with a `main` method, as `java` takes it, such as `Outer$Inner`.
    pub main_type: Option<String>,
}

impl JavaFile<'_> {
    pub fn read(bytes: &[u8]) -> JavaFile<'_> {
        let mut file = JavaFile::default();
        // Each type that is open, with the depth of braces at which it was declared.
        let mut open: Vec<(&str, usize)> = Vec::new();
        let (mut depth, mut is_public, mut last) = (0_usize, false, ["", ""]);

        let mut tokens = Tokens(bytes);
        while file.types.len() + open.len() < MAX_JAVA_TYPES
            && let Some(token) = tokens.next()
        {
            match (last, token) {
                (_, "package") if depth == 0 => {
                    let parts =
                        tokens.by_ref().take_while(|&token| token != ";").filter(|part| is_word(part));
                    file.package = parts.flat_map(|part| [part, "."]).collect();
                }
                (_, "public") if depth == 0 => is_public = true,
                (_, "{") => depth += 1,
                (_, "}") => {
                    depth = depth.saturating_sub(1);
                    open.pop_if(|&mut (_, declared)| declared >= depth);
                }
                (["void", "main"], "(") if file.main_type.is_none() && !open.is_empty() => {
                    file.main_type = Some(open.iter().map(|&(name, _)| name).collect::<Vec<_>>().join("$"));
                }
                ([before, "class" | "interface" | "enum" | "record"], name)
                    if before != "." && is_word(name) && open.len() == depth =>
                {
                    open.push((name, depth));
                    if depth == 0 {
                        file.types.push(name);
                        file.public_type = file.public_type.or(is_public.then_some(name));
                        is_public = false;
                    }
                }
                _ => {}
            }
            last = [last[1], token];
        }
        file
    }
}
