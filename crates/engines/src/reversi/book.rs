//! The opening book: positions that the engine has searched deeply, with every move's score.

use std::collections::HashMap;
use std::sync::LazyLock;

use outflank_rules::reversi::bits::{Discs, reflect};
use outflank_rules::reversi::square::{Square, Squares};

use super::iteration::Iteration;
use super::root::RootMove;

/// Each move was searched at least this deep, unless it is a blunder.
pub const BOOK_DEPTH: u32 = 22;

/// By canonical position: its moves and their scores.
#[derive(Default)]
pub struct Book(pub HashMap<Discs, Vec<(Square, i32)>>);

impl Book {
    /// A line is the mover's and the other side's discs in hexadecimal, then `move:score` pairs.
    pub fn read(text: &str) -> Option<Book> {
        let entry = |line: &str| {
            let mut words = line.split(' ');
            let mut set = || u64::from_str_radix(words.next()?, 16).ok();
            let discs = Discs { own: set()?, other: set()? };
            let scored = |word: &str| {
                let (square, score) = word.split_once(':')?;
                Some((square.parse().ok()?, score.parse().ok()?))
            };
            Some((discs, words.map(scored).collect::<Option<_>>()?))
        };
        text.lines().map(entry).collect::<Option<_>>().map(Book)
    }

    pub(super) fn embedded() -> &'static Book {
        static EMBEDDED: LazyLock<Book> =
            LazyLock::new(|| Book::read(include_str!("data/book.txt")).expect("the embedded book is valid"));
        &EMBEDDED
    }

    /// `moves` with their scores, if the position is in the book.
    pub(super) fn score(&self, discs: Discs, moves: &[RootMove]) -> Option<Vec<RootMove>> {
        let (image, symmetry) = discs.canonical();
        let known = self.0.get(&image)?;
        let scored = |root: &RootMove| {
            let &(_, score) =
                known.iter().find(|(square, _)| square.bit() == reflect(root.square.bit(), symmetry))?;
            Some(RootMove { score, iteration: Iteration::Midgame(BOOK_DEPTH), ..*root })
        };
        moves.iter().map(scored).collect()
    }

    /// The best play that the book knows after `first`, beginning with it.
    pub(super) fn line(&self, mut discs: Discs, first: Square) -> Vec<Square> {
        let next = |&square: &Square| {
            discs = discs.played(square);
            let moves: Vec<_> = Squares(discs.legal()).map(RootMove::new).collect();
            Some(self.score(discs, &moves)?.iter().min_by_key(|root| -root.score)?.square)
        };
        std::iter::successors(Some(first), next).collect()
    }
}
