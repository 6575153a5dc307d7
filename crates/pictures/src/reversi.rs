//! The board as SVG.

use outflank_rules::game::{Game, Side};
use outflank_rules::reversi::square::Squares;
use outflank_rules::reversi::{Move, Reversi};

use crate::svg::Picture;
use crate::{Drawable, diagram};

const CELL: u32 = 56;
const BORDER: u32 = 26;
const SIZE: u32 = 8 * CELL + 2 * BORDER;

impl Drawable for Reversi {
    fn picture(&self, last: Option<&Move>) -> Picture {
        let mut picture = Picture::new(SIZE, SIZE);
        let inner = 8 * CELL;
        let far = SIZE - BORDER;
        picture.draw(format_args!(r##"<rect width="{SIZE}" height="{SIZE}" rx="10" fill="#17352a"/>"##));
        picture.draw(format_args!(
            r##"<rect x="{BORDER}" y="{BORDER}" width="{inner}" height="{inner}" fill="#2e8b5c"/>"##
        ));

        for line in 0..8 {
            let edge = BORDER + line * CELL;
            let middle = BORDER + line * CELL + CELL / 2;
            picture.draw(format_args!(r##"<path d="M{edge} {BORDER}V{far}M{BORDER} {edge}H{far}" stroke="#17352a" stroke-width="1.5"/>"##));
            picture.label(middle, BORDER / 2, 13, "#b9d6c6", char::from(b'a' + line as u8));
            picture.label(BORDER / 2, middle, 13, "#b9d6c6", line + 1);
        }

        for (x, y) in [(2, 2), (2, 6), (6, 2), (6, 6)].map(|(x, y)| (BORDER + x * CELL, BORDER + y * CELL)) {
            picture.draw(format_args!(r##"<circle cx="{x}" cy="{y}" r="4" fill="#17352a"/>"##));
        }

        for square in Squares(!0) {
            let (left, top) = (BORDER + square.column() as u32 * CELL, BORDER + square.row() as u32 * CELL);
            let (x, y) = (left + CELL / 2, top + CELL / 2);
            if let Some(side) = self.disc(square) {
                let (fill, rim) =
                    if side == Side::Black { ("#1b1d20", "#000") } else { ("#f6f4ee", "#b8b5aa") };
                let shadow = r##"<circle cy="2" r="23" fill="#000" opacity=".25"/>"##;
                picture.piece(
                    side,
                    x,
                    y,
                    format_args!(r#"{shadow}<circle r="23" fill="{fill}" stroke="{rim}"/>"#),
                );
            }
            if last == Some(&Move::Place(square)) {
                picture.draw(format_args!(r##"<circle cx="{x}" cy="{y}" r="5" fill="#e5533d"/>"##));
            }
            picture.spot(square, left, top, CELL, CELL);
        }
        picture
    }

    fn diagram(&self) -> String {
        diagram::grid(&self.board(), "abcdefgh", 1..=8)
    }

    fn clicks(&self, chosen: &Move) -> Vec<Vec<String>> {
        vec![vec![chosen.to_string()]]
    }
}
