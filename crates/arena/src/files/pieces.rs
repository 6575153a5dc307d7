//! A long file of games, read a piece at a time, so that its length does not decide the memory.
//!
//! A file is cut only at a line on which a game begins, and only where its two sides give the same games as they do
//! together. Where no such line is found, the piece grows, if need be to the whole file.

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use outflank_engines::erased::GameType;
use outflank_rules::encoding::Encoding;
use outflank_rules::game::Setup;

use super::read_game::ReadGame;
use super::records::RecordFile;
use super::source::Source;
use crate::wire::Problem;

/// This is more than the start of a file from which its layout is judged.
const PIECE_BYTES: usize = 1 << 18;

/// The pieces of a file. Their games, in order, are those that [`RecordFile::open`] finds in the whole.
pub struct Pieces {
    path: PathBuf,
    encoding: Option<Encoding>,
    game_type: Option<GameType>,
    setup: Setup,
    piece_bytes: usize,
    /// It is `None` after the last piece.
    input: Option<Box<dyn BufRead>>,
    /// What has been read, but is in no piece yet.
    window: Vec<u8>,
    lines_before: usize,
    /// An empty piece, which shows how the others are read. It is `None` until the first cut.
    model: Option<RecordFile>,
}

impl Pieces {
    /// `path` is as for [`super::read`], and the last two are as for [`RecordFile::open`].
    pub fn open(
        path: &Path,
        encoding: Option<Encoding>,
        game_type: Option<GameType>,
        setup: Setup,
    ) -> io::Result<Pieces> {
        Ok(Pieces {
            path: path.to_owned(),
            encoding,
            game_type,
            setup,
            piece_bytes: PIECE_BYTES,
            input: Some(super::open(path)?),
            window: Vec::new(),
            lines_before: 0,
            model: None,
        })
    }

    fn read_piece(&mut self, mut input: Box<dyn BufRead>) -> Result<RecordFile, Problem> {
        loop {
            let has_more = self
                .widen_window(&mut input)
                .map_err(|cause| Problem::bad_request(super::unreadable(&self.path, &cause).to_string()))?;
            if !has_more {
                let rest = std::mem::take(&mut self.window);
                return self.read(rest);
            }
            if let Some(piece) = self.cut() {
                self.input = Some(input);
                return Ok(piece);
            }
        }
    }

    /// Reads on to the end of a line, and returns whether more follows. The window at least doubles, so a file that
    /// cannot be cut still takes a time in proportion to its length.
    fn widen_window(&mut self, input: &mut dyn BufRead) -> io::Result<bool> {
        input.take(self.piece_bytes.max(self.window.len()) as u64).read_to_end(&mut self.window)?;
        input.read_until(b'\n', &mut self.window)?;
        Ok(!input.fill_buf()?.is_empty())
    }

    /// Opens bytes that begin where the window does.
    fn read(&self, bytes: Vec<u8>) -> Result<RecordFile, Problem> {
        let source = Source::read_from(&self.path, bytes, self.encoding);
        match &self.model {
            Some(model) => Ok(model.piece(source, self.lines_before).expect("the model is a piece itself")),
            None => RecordFile::open(source, self.game_type, self.setup.clone())
                .map_err(|problem| problem.within(self.path.display())),
        }
    }

    /// Takes all but the last two games out of the window. The last may be cut short, so it is the one before it that
    /// shows whether a game reads the same at the start of a piece.
    fn cut(&mut self) -> Option<RecordFile> {
        // Another encoding has to be guessed from the whole text.
        let text = str::from_utf8(&self.window).ok().filter(|text| !text.contains('\0'))?;
        let together = self.read(self.window.clone()).ok()?;
        let piece = |bytes: &[u8], lines_before| {
            together.piece(Source::uploaded(bytes.to_vec(), self.encoding), lines_before)
        };
        let model = piece(&[], 0)?;

        let lines: Vec<_> = together.games().map(|game| game.line).collect();
        let [_, .., Some(line), _] = lines[..] else { return None };
        let length = text.split_inclusive('\n').take(line - 1 - self.lines_before).map(str::len).sum();
        let (before, after) = self.window.split_at(length);
        let (first, second) = (piece(before, self.lines_before)?, piece(after, line - 1)?);
        if length == 0 || !first.games().chain(second.games()).map(gist).eq(together.games().map(gist)) {
            return None;
        }

        self.window.drain(..length);
        self.lines_before = line - 1;
        self.model = Some(model);
        Some(first)
    }
}

impl Iterator for Pieces {
    type Item = Result<RecordFile, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        let input = self.input.take()?;
        Some(self.read_piece(input))
    }
}

/// All that tells one reading of a game from another.
fn gist(ReadGame { line, header, record, .. }: ReadGame) -> impl PartialEq + std::fmt::Debug {
    (line, header, record.map(|record| record.standalone_transcript()).map_err(|refusal| refusal.detail))
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;

    use super::*;

    /// For each kind of file: whether it can be cut, and parts of which any sequence is such a file.
    const KINDS: [(bool, &[&str]); 7] = [
        (true, &["f5d6c3\n", "f5 f6 e6\r\n", "\n", "# note\n", "f5f5\n"]),
        (true, &["[Black \"Zoé\"]\n[White \"Bo\"]\n1. F5 D6\n2. C3\n\n", "[Black \"A\"]\n1. F5\nA1\n\n"]),
        (true, &["[Event \"x\"]\n1. 11-15 {a\n\nb} 23-19 *\n", "[White \"y\"]\n\n1. 9-13\n9-14 1-0\n"]),
        (true, &["(;SZ[9];B[aa]\n;W[bb])\n", "(;SZ[9]C[\n(;B[cc\\])\n];B[dd])", "(;B[aa]\n;W[aa])\n"]),
        (false, &["(;SZ[9];B[aa]\n;W[bb])"]),
        (false, &["f5d6c3\r", "f5f6\r"]),
        (false, &[" 3 point match\n\n Game 1\n a : 0     b : 0\n  1) 31: 8/5 6/5\n\n"]),
    ];

    #[test]
    fn the_pieces_have_the_games_of_the_whole_file() {
        let mut rng = Rng::new(1);
        let file = tempfile::NamedTempFile::new().unwrap();
        for (can_be_cut, parts) in KINDS.repeat(8) {
            let mut text = parts[0].repeat(30);
            text.extend((0..200).map(|_| parts[rng.below(parts.len())]));
            std::fs::write(&file, &text).unwrap();

            let whole = RecordFile::open(text.clone().into_bytes(), None, Setup::default()).unwrap();
            let pieces = Pieces::open(file.path(), None, None, Setup::default()).unwrap();
            let pieces: Vec<_> = Pieces { piece_bytes: 100 + rng.below(200), ..pieces }.flatten().collect();
            let games: Vec<_> = pieces.iter().flat_map(RecordFile::games).map(gist).collect();
            assert_eq!(games, whole.games().map(gist).collect::<Vec<_>>(), "{text}");
            assert_eq!(pieces.len() > 1, can_be_cut, "{text}");
        }
    }
}
