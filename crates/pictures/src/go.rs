//! The board as SVG.

use outflank_rules::game::{Game, Side};
use outflank_rules::go::point::Size;
use outflank_rules::go::position::Stage;
use outflank_rules::go::score::territories;
use outflank_rules::go::{Go, Move};

use crate::svg::Picture;
use crate::{Drawable, diagram};

/// The distance between lines, and from the picture's edge to the first of them.
const STEP: u32 = 40;
const MARGIN: u32 = 52;
const INK: &str = "#3b2a12";

/// Dead stones are faint, territory has small squares, and a seki mark is a triangle.
impl Drawable for Go {
    fn picture(&self, last: Option<&Move>) -> Picture {
        let size = self.terms.size;
        let marks = self.marks();
        let mut picture = draw_goban(size);

        for cell in size.cells().iter() {
            let (x, y) = centre(size, cell);
            if let Some(side) = self.board.stone(cell) {
                let opacity = if marks.dead.contains(cell) { 0.4 } else { 1.0 };
                picture.piece(side, x, y, format_args!(
                r##"<circle r="19" fill="url(#go-{side})" stroke="#000" stroke-opacity="0.35" opacity="{opacity}"/>"##
            ));
            }
            if marks.seki.contains(cell) {
                picture.draw(format_args!(r##"<path d="M{x} {y}m0-10l9 16h-18z" fill="#b3261e"/>"##));
            }
            picture.spot(size.point(cell), x - STEP / 2, y - STEP / 2, STEP, STEP);
        }

        if !matches!(self.stage, Stage::Playing { .. }) {
            let owned = territories(self.counting(), &self.board, &marks);
            for side in Side::BOTH {
                for (x, y) in owned[side].iter().map(|cell| centre(size, cell)) {
                    picture
                        .draw(format_args!(r#"<path d="M{x} {y}m-6-6h12v12h-12z" fill="{}"/>"#, plain(side)));
                }
            }
        }

        if let Some(&Move::Play(point)) = last
            && let (Some(side), Ok(cell)) = (self.stone(point), size.cell(point))
        {
            let (x, y) = centre(size, cell);
            let colour = plain(!side);
            picture.draw(format_args!(
                r#"<circle cx="{x}" cy="{y}" r="9" fill="none" stroke="{colour}" stroke-width="2.5"/>"#
            ));
        }
        picture
    }

    fn diagram(&self) -> String {
        let columns = &"ABCDEFGHJKLMNOPQRST"[..self.size().into()];
        diagram::grid(&Game::board(self), columns, (1..=self.size()).rev())
    }

    fn clicks(&self, chosen: &Move) -> Vec<Vec<String>> {
        let size = self.terms.size;
        let Some(cell) = chosen.point().and_then(|point| size.cell(point).ok()) else { return Vec::new() };
        let click = |cell| vec![size.point(cell).to_string()];
        match chosen {
            Move::Mark(_) | Move::Unmark(_) => self.board.component_at(cell).iter().map(click).collect(),
            _ => vec![click(cell)],
        }
    }
}

/// The wood, the lines, the star points and the coordinates.
fn draw_goban(size: Size) -> Picture {
    let lines = size.lines() as u32;
    let length = STEP * (lines - 1);
    let width = length + 2 * MARGIN;
    let mut picture = Picture::new(width, width);

    for (side, shine, shade) in [(Side::Black, "#5c5c5c", "#0c0c0c"), (Side::White, "#fff", "#d5d3cb")] {
        picture.draw(format_args!(
            r#"<radialGradient id="go-{side}" cx="0.36" cy="0.3" r="0.75"><stop stop-color="{shine}"/><stop offset="1" stop-color="{shade}"/></radialGradient>"#
        ));
    }
    picture.draw(format_args!(r##"<rect width="{width}" height="{width}" rx="10" fill="#e2b668"/>"##));

    for line in 0..size.lines() {
        let diagonal = size.cell_at(line, line);
        let (at, _) = centre(size, diagonal);
        let point = size.point(diagonal);
        let thickness = if line == 0 || line + 1 == size.lines() { 2 } else { 1 };
        picture.draw(format_args!(
            r#"<path d="M{MARGIN} {at}h{length}M{at} {MARGIN}v{length}" stroke="{INK}" stroke-width="{thickness}" stroke-linecap="square"/>"#
        ));
        for edge in [17, width - 17] {
            picture.label(at, edge, 15, INK, point.column_letter());
            picture.label(edge, at, 15, INK, point.row() + 1);
        }
    }

    for (x, y) in size.handicap_cells(size.max_handicap()).into_iter().map(|cell| centre(size, cell)) {
        picture.draw(format_args!(r#"<circle cx="{x}" cy="{y}" r="4" fill="{INK}"/>"#));
    }
    picture
}

fn centre(size: Size, cell: usize) -> (u32, u32) {
    let (column, row) = size.coordinates(cell);
    (MARGIN + STEP * column as u32, MARGIN + STEP * row as u32)
}

fn plain(side: Side) -> &'static str {
    if side == Side::Black { "#111" } else { "#fafafa" }
}
