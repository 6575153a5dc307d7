//! A text that is consumed from the front, with a count of its lines.

pub(crate) struct Scanner<'a> {
    pub rest: &'a str,
    /// The line on which `rest` begins, from 1.
    pub line: usize,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str) -> Scanner<'a> {
        Scanner { rest: text, line: 1 }
    }

    pub(crate) fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        taken
    }

    pub(crate) fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|character| !belongs(character)).unwrap_or(self.rest.len()))
    }
}
