//! The board as SVG. White's home is at the bottom right. The points are numbered, and their spots
//! named, from the side of the player to move, as that player's moves are.

use outflank_rules::backgammon::position::{BAR, HalfBoard, OFF};
use outflank_rules::backgammon::turn::{Place, Step, orders};
use outflank_rules::backgammon::{Backgammon, Dice, Turn};
use outflank_rules::game::{Cause, Game, Refusal, Side};

use crate::Drawable;
use crate::svg::Picture;

/// The width of a point, of the bar and of the tray.
const LANE: u32 = 44;
const FRAME: u32 = 28;
const RADIUS: u32 = 19;
/// The height of half of the playing field.
const HALF: u32 = 230;
const BAR_X: u32 = FRAME + 6 * LANE;
const TRAY_X: u32 = FRAME + 13 * LANE + 14;
const WIDTH: u32 = TRAY_X + LANE + 14;
const HEIGHT: u32 = 2 * (FRAME + HALF);
/// The most checkers that are drawn on a point. The top one then shows the count.
const STACK: u32 = 5;

const WOOD: &str = "#4a2f1d";
const FELT: &str = "#1f5c46";
const POINT_COLOURS: [&str; 2] = ["#d9c39a", "#a8452f"];
const LETTERING: &str = "#f0e4c8";
const MARK: &str = "#ffc933";

/// A side's fill and outline.
fn colours(side: Side) -> (&'static str, &'static str) {
    match side {
        Side::White => ("#f8f5ec", "#5c574b"),
        Side::Black => ("#1d1d21", "#a9a9b3"),
    }
}

/// Where a side's place is: a lane's left edge, and the half that it is in.
#[derive(Clone, Copy)]
struct Lane {
    x: u32,
    is_top: bool,
}

impl Lane {
    fn of(side: Side, place: u8) -> Lane {
        let is_white = side == Side::White;
        match place {
            OFF => Lane { x: TRAY_X, is_top: !is_white },
            BAR => Lane { x: BAR_X, is_top: is_white },
            point => {
                let from_left = u32::from(if point > 12 { point - 13 } else { 12 - point });
                Lane { x: FRAME + LANE * (from_left + from_left / 6), is_top: (point > 12) == is_white }
            }
        }
    }

    fn centre(self) -> u32 {
        self.x + LANE / 2
    }

    /// The height that lies `depth` in from the picture's edge.
    fn y(self, depth: u32) -> u32 {
        if self.is_top { depth } else { HEIGHT - depth }
    }

    /// The centre of a stack's checker, from 0.
    fn checker_y(self, index: u32) -> u32 {
        self.y(FRAME + RADIUS + 2 + 2 * RADIUS * index.min(STACK - 1))
    }
}

impl Drawable for Backgammon {
    fn picture(&self, last: Option<&Turn>) -> Picture {
        let mover = self.board.mover;
        let mut picture = draw_position(self, mover);
        if let Some(turn) = last {
            mark_arrivals(&mut picture, self, turn);
        }
        if let Some(dice) = self.dice {
            draw_dice(&mut picture, mover, dice, &[]);
        }
        picture
    }

    /// The picture has the roll and the numbers of the side that played `last`.
    fn picture_for_last_mover(&self, last: &Turn) -> Picture {
        let side = !self.board.mover;
        let mut picture = draw_position(self, side);
        mark_arrivals(&mut picture, self, last);
        draw_dice(&mut picture, side, last.dice(), &[]);
        picture
    }

    fn picture_in_move(&self, spots: &[String]) -> Result<Picture, Refusal> {
        for turn in self.legal() {
            let mut orders = orders(self.board.position, &turn).into_iter();
            if let Some(steps) = orders.find(|steps| spots_of(steps).starts_with(spots)) {
                return Ok(draw_in_turn(self, turn.dice(), &steps[..spots.len() / 2]));
            }
        }
        Err(Refusal::new(Cause::NotLegal, "No legal turn begins with the spots in `clicked`."))
    }

    /// Each side's checkers, by its own numbers of the points.
    fn diagram(&self) -> String {
        let line = |side: Side, checkers: HalfBoard| {
            let places = (OFF..=BAR).rev().filter(|&place| checkers.count(place) > 0);
            let places: Vec<_> =
                places.map(|place| format!("{}({})", Place(place), checkers.count(place))).collect();
            format!("{side}: {}", places.join(" "))
        };
        let position = self.board.position;
        [line(self.board.mover, position.mover), line(!self.board.mover, position.opponent)].join("\n")
    }

    fn clicks(&self, chosen: &Turn) -> Vec<Vec<String>> {
        let mut clicks: Vec<Vec<String>> = Vec::new();
        for steps in orders(self.board.position, chosen) {
            let spots = spots_of(&steps);
            if !spots.is_empty() && !clicks.contains(&spots) {
                clicks.push(spots);
            }
        }
        clicks
    }
}

/// Where each step starts and ends, as the notation names them.
fn spots_of(steps: &[Step]) -> Vec<String> {
    steps.iter().flat_map(|step| [step.from, step.to]).map(|at| Place(at).to_string()).collect()
}

/// Draws the position after the first `steps` of a legal turn, with the dice that they use faded.
fn draw_in_turn(game: &Backgammon, dice: Dice, steps: &[Step]) -> Picture {
    let mut so_far = game.clone();
    let mut used = Vec::new();
    let [first, second] = dice.faces();
    for &Step { from, to, .. } in steps {
        so_far.board.position = so_far.board.position.stepped(from, to);
        // A checker may be borne off with more than it needs.
        used.push(if from - to == first.min(second) { from - to } else { first.max(second) });
    }

    let mut picture = draw_position(&so_far, game.board.mover);
    draw_dice(&mut picture, game.board.mover, dice, &used);
    picture
}

/// Draws the board and the checkers, with the points numbered for `viewer`.
fn draw_position(game: &Backgammon, viewer: Side) -> Picture {
    let mut picture = Picture::new(WIDTH, HEIGHT);
    picture.note("bottom", Side::White.name());
    picture.note("clicks_in_pairs", true);
    draw_table(&mut picture, viewer);

    for side in Side::BOTH {
        draw_borne_off(&mut picture, side, game.checkers(side, OFF).into());
        for place in 1..=BAR {
            draw_stack(&mut picture, side, place, game.checkers(side, place).into());
        }
        let bar = Lane::of(!side, BAR);
        picture.label(bar.centre(), bar.y(FRAME / 2), 12, MARK, format_args!("{} pips", game.counts()[side]));
    }
    picture
}

fn draw_table(picture: &mut Picture, viewer: Side) {
    picture.draw(format_args!(r#"<rect width="{WIDTH}" height="{HEIGHT}" rx="10" fill="{WOOD}"/>"#));
    for (x, width, fill) in
        [(FRAME, 6 * LANE, FELT), (BAR_X + LANE, 6 * LANE, FELT), (TRAY_X, LANE, "#2f1d11")]
    {
        picture.draw(format_args!(
            r#"<rect x="{x}" y="{FRAME}" width="{width}" height="{}" fill="{fill}"/>"#,
            2 * HALF
        ));
    }

    for point in 1..BAR {
        let lane = Lane::of(Side::White, point);
        let base = lane.y(FRAME);
        let tip = lane.y(HALF - 10);
        let fill = POINT_COLOURS[usize::from(point % 2)];
        let left = lane.x + 1;
        let centre = lane.centre();
        let right = lane.x + LANE - 1;
        picture
            .draw(format_args!(r#"<path d="M{left} {base}L{centre} {tip}L{right} {base}z" fill="{fill}"/>"#));

        let lane = Lane::of(viewer, point);
        picture.label(lane.centre(), lane.y(FRAME / 2), 14, LETTERING, point);
        picture.spot(point, lane.x, if lane.is_top { FRAME } else { FRAME + HALF }, LANE, HALF);
    }

    for place in [BAR, OFF] {
        picture.spot(Place(place), Lane::of(viewer, place).x, FRAME, LANE, 2 * HALF);
    }
}

fn draw_stack(picture: &mut Picture, side: Side, place: u8, count: u32) {
    let lane = Lane::of(side, place);
    let (fill, outline) = colours(side);
    let checker = format!(
        r#"<g stroke="{outline}" fill="{fill}"><circle r="{}"/><circle r="12" stroke-opacity=".35"/></g>"#,
        RADIUS - 1
    );
    // Those beyond a full stack lie on its top one.
    for index in 0..count {
        picture.piece(side, lane.centre(), lane.checker_y(index), format_args!("{checker}"));
    }
    if count > STACK {
        picture.label(lane.centre(), lane.checker_y(count), 16, colours(!side).0, count);
    }
}

fn draw_borne_off(picture: &mut Picture, side: Side, count: u32) {
    let lane = Lane::of(side, OFF);
    let (fill, outline) = colours(side);
    let edge = format!(
        r#"<rect x="-{RADIUS}" y="-5" width="{}" height="10" rx="3" fill="{fill}" stroke="{outline}"/>"#,
        2 * RADIUS
    );
    for index in 0..count {
        picture.piece(side, lane.centre(), lane.y(FRAME + 8 + 13 * index), format_args!("{edge}"));
    }
}

/// Rings the checkers that the last turn left on new points.
fn mark_arrivals(picture: &mut Picture, game: &Backgammon, turn: &Turn) {
    let side = !game.board.mover;
    for point in 1..BAR {
        let net = turn.steps().iter().map(|step| i32::from(step.to == point) - i32::from(step.from == point));
        let arrived = u32::try_from(net.sum::<i32>()).unwrap_or(0);
        let lane = Lane::of(side, point);
        let shown = u32::from(game.checkers(side, point)).min(STACK);
        for index in shown.saturating_sub(arrived)..shown {
            let (x, y) = (lane.centre(), lane.checker_y(index));
            picture.draw(format_args!(
                r#"<circle cx="{x}" cy="{y}" r="{}" fill="none" stroke="{MARK}" stroke-width="3"/>"#,
                RADIUS - 2
            ));
        }
    }
}

/// Each player throws into the half of the board on their right. `used` has the face that each step has taken.
fn draw_dice(picture: &mut Picture, mover: Side, dice: Dice, used: &[u8]) {
    /// Each face has a bit for each of the nine places of a pip, row by row.
    const PIPS: [u16; 6] = [0o020, 0o104, 0o124, 0o505, 0o525, 0o555];
    let (fill, outline) = colours(mover);
    let pip_colour = colours(!mover).0;
    let middle = if mover == Side::White { BAR_X + 4 * LANE } else { FRAME + 3 * LANE };

    // Each die of a double is good for two steps.
    let halves_used = if dice.is_double() {
        [used.len().min(2), used.len().saturating_sub(2)]
    } else {
        dice.faces().map(|face| if used.contains(&face) { 2 } else { 0 })
    };

    for ((face, x), halves) in dice.faces().into_iter().zip([middle - 46, middle + 6]).zip(halves_used) {
        let y = HEIGHT / 2 - 20;
        picture.draw(format_args!(r#"<g data-die="{face}" opacity="{}">"#, [1.0, 0.6, 0.25][halves]));
        picture.draw(format_args!(
            r#"<rect x="{x}" y="{y}" width="40" height="40" rx="7" fill="{fill}" stroke="{outline}"/>"#
        ));
        for pip in (0..9).filter(|pip| PIPS[usize::from(face) - 1] >> pip & 1 == 1) {
            let (x, y) = (x + 10 + pip % 3 * 10, y + 10 + pip / 3 * 10);
            picture.draw(format_args!(r#"<circle cx="{x}" cy="{y}" r="3.6" fill="{pip_colour}"/>"#));
        }
        picture.draw(format_args!("</g>"));
    }
}
