//! WTHOR, the French federation's binary base. A `.wtb` file has a year's games, and numbers their players and
//! tournaments, whose names are in two files beside it.

use super::square::Square;
use super::transcript::{WrittenGame, WrittenMove};
use super::{Move, Reversi, Variant};
use crate::game::files::{Companion, FileGame, FileGames, GameFile};
use crate::game::header::{Field, Header};
use crate::game::{Record, Refusal, Setup, Side};

const HEADER_BYTES: usize = 16;
const GAME_BYTES: usize = 68;

/// A file of names: after its header, each takes so many bytes of Latin-1, and ends at a zero.
struct NameList {
    file_name: &'static str,
    name_bytes: usize,
}

const PLAYERS: NameList = NameList { file_name: "WTHOR.JOU", name_bytes: 20 };
const TOURNAMENTS: NameList = NameList { file_name: "WTHOR.TRN", name_bytes: 26 };
pub(super) const COMPANIONS: [&str; 2] = [PLAYERS.file_name, TOURNAMENTS.file_name];

impl NameList {
    fn name(&self, number: u16, companions: &[Companion]) -> Option<String> {
        let file = companions.iter().find(|file| file.name == self.file_name)?;
        let padded = file.bytes.get(HEADER_BYTES..)?.chunks_exact(self.name_bytes).nth(number.into())?;
        Some(padded.iter().take_while(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect())
    }
}

/// A `.wtb` file.
#[derive(Clone, Copy)]
pub(super) struct Database<'a> {
    /// How many games its header promises.
    count: usize,
    year: u16,
    is_10x10: bool,
    games: &'a [u8],
    companions: &'a [Companion],
}

impl<'a> Database<'a> {
    /// Returns `None` for any other kind of file.
    pub(super) fn open(file: &GameFile<'a>) -> Option<Database<'a>> {
        let (header, games) = file.bytes.split_first_chunk::<HEADER_BYTES>()?;
        match *header {
            // The file's date, the count, no player records, the games' year, and the board's size.
            [19..=21, 0..=99, 1..=12, 1..=31, a, b, c, d, 0, 0, e, f, size @ (0 | 8 | 10), ..] => {
                Some(Database {
                    count: u32::from_le_bytes([a, b, c, d]) as usize,
                    year: u16::from_le_bytes([e, f]),
                    is_10x10: size == 10,
                    games,
                    companions: file.companions,
                })
            }
            _ => None,
        }
    }

    pub(super) fn games(self) -> FileGames<'a, Record<Reversi>> {
        let fault = |detail: String| FileGame {
            line: None,
            header: Header::default(),
            record: Err(Refusal::bad_transcript(detail)),
        };
        if self.is_10x10 {
            return Box::new(std::iter::once(fault(
                "The file's games are 10x10 Othello, not 8x8.".to_owned(),
            )));
        }

        let (games, remainder) = self.games.as_chunks::<GAME_BYTES>();
        let missing = (games.len() < self.count || !remainder.is_empty()).then(|| {
            fault(format!("The file ends after {} whole games; its header has {}.", games.len(), self.count))
        });
        Box::new(games.iter().map(move |bytes| self.game(bytes)).chain(missing))
    }

    /// A game has 16-bit numbers for its tournament, Black and White; Black's score and the best score; and then
    /// its moves.
    fn game(self, bytes: &[u8; GAME_BYTES]) -> FileGame<Record<Reversi>> {
        let mut header = Header::default();
        let named = [
            (Field::Event, TOURNAMENTS),
            (Field::Player(Side::Black), PLAYERS),
            (Field::Player(Side::White), PLAYERS),
        ];
        for ((field, list), &number) in named.into_iter().zip(bytes.as_chunks().0) {
            header.set(field, &list.name(u16::from_le_bytes(number), self.companions).unwrap_or_default());
        }
        header.set(Field::Date, &self.year.to_string());
        header.set(Field::Result, &format!("{}-{}", bytes[6], 64u8.saturating_sub(bytes[6])));
        FileGame { line: None, record: replay(&bytes[8..], header.clone()), header }
    }
}

/// Each move is a byte, which is 10 × row + column.
fn replay(moves: &[u8], header: Header) -> Result<Record<Reversi>, Refusal> {
    let mut game = WrittenGame { header, ..WrittenGame::default() };

    for (index, &code) in moves.iter().take_while(|&&code| code != 0).enumerate() {
        let square = Square::from_ascii(b'a' - 1 + code % 10, b'0' + code / 10).ok_or_else(|| {
            Refusal::not_a_move(format!("Move {} is {code}, which is no square's number.", index + 1))
                .at(index)
        })?;
        game.moves.push(WrittenMove { line: None, side: None, chosen: Move::Place(square) });
    }
    game.replay(&Setup::default().with_variant(Variant::Othello))
}
