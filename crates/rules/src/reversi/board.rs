//! The discs on the board, and the board as text.

use super::bits::Discs;
use super::square::{Square, Squares};
use crate::game::text::{is_blank, quote, tidy};
use crate::game::{BySide, Refusal, Side};

/// Each side's discs. No square is in both sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board(BySide<u64>);

impl Board {
    pub(super) fn new(discs: Discs, mover: Side) -> Board {
        Board(BySide::from_fn(|side| if side == mover { discs.own } else { discs.other }))
    }

    pub fn seen_by(self, side: Side) -> Discs {
        Discs { own: self.0[side], other: self.0[!side] }
    }

    pub(super) fn disc(self, square: Square) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.0[side] & square.bit() != 0)
    }

    pub(super) fn counts(self) -> BySide<u32> {
        self.0.map(u64::count_ones)
    }

    /// The board with row 8 first, as Game::Reversi lists it; and the other way round.
    pub(super) fn upside_down(self) -> Board {
        Board(self.0.map(u64::swap_bytes))
    }

    /// 64 characters, with these for Black's and White's discs.
    pub(super) fn spelled(self, characters: BySide<u8>) -> String {
        let mut text = [b'.'; 64];
        for side in Side::BOTH {
            Squares(self.0[side]).for_each(|square| text[square.index()] = characters[side]);
        }
        String::from_utf8(text.into()).expect("the letters are ASCII")
    }

    pub(super) fn text(self) -> String {
        self.spelled(BySide { black: b'X', white: b'O' })
    }

    /// Reads a board that is exactly as `text` writes it. Every call to or from a bot has one, so this
    /// works on eight characters at a time.
    pub fn read_canonical(text: &str) -> Option<Board> {
        let characters: &[u8; 64] = text.as_bytes().try_into().ok()?;
        // Unlike `all`, a fold has no early exit, so it compiles to vector comparisons.
        let is_canonical = characters.iter().fold(true, |so_far, &character| {
            so_far & ((character == b'X') | (character == b'O') | (character == b'.'))
        });

        // Of the three characters, only `X` has bit 4 and only `O` has bit 0. The multiplication gathers
        // the lowest bit of each byte into the top byte.
        let squares_with_bit = |bit: u32| {
            let (rows, _) = characters.as_chunks::<8>();
            u64::from_le_bytes(std::array::from_fn(|row| {
                let flags = u64::from_le_bytes(rows[row]) >> bit & 0x0101_0101_0101_0101;
                (flags.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
            }))
        };
        is_canonical.then(|| Board(BySide { black: squares_with_bit(4), white: squares_with_bit(0) }))
    }

    /// Reads a board in any accepted spelling, with the side to move if the text ends with one.
    pub fn read(text: &str) -> Result<(Board, Option<Side>), Refusal> {
        if let Some(board) = Board::read_canonical(text) {
            return Ok((board, None));
        }

        // An OBF line goes on after a `;`.
        let text = text.split(';').next().unwrap_or_default();
        let text = inside_ggs_brackets(text).unwrap_or(text);
        let is_b_or_w = |character: char| matches!(character, 'b' | 'B' | 'w' | 'W');
        let mut board = Board::default();
        let mut filled = 0;
        let mut first_character = None;
        let mut trailing = "";
        for (offset, character) in text.char_indices().filter(|&(_, character)| !is_blank(character)) {
            if filled >= 64 {
                trailing = &text[offset..];
                break;
            }

            let side = match character {
                'X' | 'x' | '*' | 'b' | 'B' => Side::Black,
                'O' | 'o' | 'w' | 'W' => Side::White,
                '.' | '-' | '…' => {
                    filled += if character == '…' { 3 } else { 1 };
                    continue;
                }
                _ => {
                    let character = quote(&character.to_string());
                    let square = Square::first_of(1 << filled);
                    return Err(Refusal::bad_board(format!(
                        "The board has {character} on {square}: use X, O and `.`."
                    )));
                }
            };

            if is_b_or_w(*first_character.get_or_insert(character)) != is_b_or_w(character) {
                let square = Square::first_of(1 << filled);
                return Err(Refusal::bad_board(format!(
                    "The board mixes X and O, which run from a1, with b and w, which run from a8, on {square}."
                )));
            }
            board.0[side] |= 1 << filled;
            filled += 1;
        }

        // A 65th character that touches the 64th is a miscount, not a side.
        let stands_apart = text[..text.len() - trailing.len()].ends_with(is_blank);
        let turn = if trailing.trim() == "*" { Some(Side::Black) } else { trailing.parse().ok() };
        if filled != 64 || !(trailing.is_empty() || turn.is_some() && stands_apart) {
            let squares = filled + trailing.chars().filter(|&character| !is_blank(character)).count();
            return Err(Refusal::bad_board(format!("The board has {squares} squares, not 64.")));
        }

        let runs_from_a8 = first_character.is_some_and(is_b_or_w);
        Ok((if runs_from_a8 { board.upside_down() } else { board }, turn))
    }
}

/// The squares and the side to move of a board as the game servers write it: `[8 … *]`, perhaps after `BO`.
pub(super) fn inside_ggs_brackets(text: &str) -> Option<&str> {
    let text = tidy(text);
    text.strip_prefix("BO").unwrap_or(text).strip_prefix("[8 ")?.strip_suffix(']')
}
