//! The board as SVG, with Black's side at the top as in printed diagrams.

use outflank_rules::checkers::{Checkers, Move, Piece, Square};
use outflank_rules::game::Side;

use crate::Drawable;
use crate::svg::Picture;

const CELL: u32 = 60;
const FRAME: u32 = 28;
const SIZE: u32 = 8 * CELL + 2 * FRAME;
const LIGHT: &str = "#eee0c0";
const GOLD: &str = "#f2c14e";

fn corner(square: Square) -> (u32, u32) {
    (FRAME + CELL * u32::from(square.column()), FRAME + CELL * u32::from(square.row()))
}

fn centre(square: Square) -> (u32, u32) {
    let (x, y) = corner(square);
    (x + CELL / 2, y + CELL / 2)
}

impl Drawable for Checkers {
    fn picture(&self, last: Option<&Move>) -> Picture {
        let position = self.position();
        let path = last.map_or(&[][..], Move::path);
        let mut picture = Picture::new(SIZE, SIZE);
        picture.note("bottom", Side::White.name());
        draw_frame(&mut picture);

        for square in Square::all() {
            let (x, y) = corner(square);
            let fill = if path.contains(&square) { "#8c9a48" } else { "#4e7d5b" };
            picture.draw(format_args!(
                r#"<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" fill="{fill}"/>"#
            ));
            picture.label(x + 8, y + 7, 10, LIGHT, square);
            picture.spot(square, x, y, CELL, CELL);
        }

        if !path.is_empty() {
            let points: Vec<String> =
                path.iter().map(|&square| centre(square)).map(|(x, y)| format!("{x},{y}")).collect();
            picture.draw(format_args!(
            r#"<polyline points="{}" fill="none" stroke="{GOLD}" stroke-width="4" stroke-linecap="round" stroke-linejoin="round"/>"#,
            points.join(" ")
        ));
        }

        for (square, piece) in Side::BOTH.into_iter().flat_map(|side| position.pieces(side)) {
            draw_piece(&mut picture, square, piece);
        }
        picture
    }

    /// A capital letter is a king, and an empty square shows its number.
    fn diagram(&self) -> String {
        let mut rows = [const { [const { String::new() }; 8] }; 8];
        for square in Square::all() {
            rows[usize::from(square.row())][usize::from(square.column())] =
                match self.position().piece_at(square) {
                    Some(piece) if piece.is_king() => format!("({})", piece.side().letter().to_uppercase()),
                    Some(piece) => format!("({})", piece.side().letter()),
                    None => square.to_string(),
                };
        }
        let line = |row: [String; 8]| row.map(|text| format!("{text:^3}")).concat().trim_end().to_owned();
        rows.map(line).join("\n")
    }

    fn clicks(&self, chosen: &Move) -> Vec<Vec<String>> {
        let squares: Vec<String> = chosen.path().iter().map(ToString::to_string).collect();
        if squares.is_empty() { Vec::new() } else { vec![squares] }
    }
}

fn draw_frame(picture: &mut Picture) {
    let inside = 8 * CELL;
    picture.draw(format_args!(r##"<rect width="{SIZE}" height="{SIZE}" rx="8" fill="#4a3323"/>"##));
    picture.draw(format_args!(
        r#"<rect x="{FRAME}" y="{FRAME}" width="{inside}" height="{inside}" fill="{LIGHT}"/>"#
    ));

    for (index, file) in (0..8).zip('a'..='h') {
        let middle = FRAME + CELL * index + CELL / 2;
        picture.label(middle, SIZE - FRAME / 2, 14, LIGHT, file);
        picture.label(FRAME / 2, middle, 14, LIGHT, 8 - index);
    }
}

fn draw_piece(picture: &mut Picture, square: Square, piece: Piece) {
    let (x, y) = centre(square);
    let (face, rim, groove, crown) = match piece.side() {
        Side::Black => ("#2b2b30", "#0e0e10", "#55555e", GOLD),
        Side::White => ("#f8f3e6", "#a89c80", "#cfc4a8", "#b8860b"),
    };
    let body = format!(
        r#"<circle cy="3" r="22" fill="{rim}"/><circle r="22" fill="{face}" stroke="{rim}"/><circle r="17" fill="none" stroke="{groove}" stroke-width="1.5"/>"#
    );
    let middle = if piece.is_king() {
        format!(r#"<path d="M-9 8-12-6-5 0 0-10 5 0 12-6 9 8z" fill="{crown}"/>"#)
    } else {
        format!(r#"<circle r="10" fill="none" stroke="{groove}" stroke-width="1.5"/>"#)
    };
    picture.piece(piece.side(), x, y, format_args!("{body}{middle}"));
}
