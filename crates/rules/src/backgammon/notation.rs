//! Reading a turn: first its syntax, and then which legal sequence of steps it means.

use std::cmp::Reverse;

use super::position::{BAR, HalfBoard, OFF, Places, Position};
use super::turn::{Place, Sequence, distinct, sequences};
use super::{Dice, Step, Turn};
use crate::game::text::{is_blank, quote, tidy};
use crate::game::{Cause, Refusal};

const NO_PLAY: [&str; 5] = ["", "(no play)", "no play", "cannot move", "pass"];
const MAX_STEPS: usize = 4;

/// One `from/to` as it is written. It may take several dice.
#[derive(Clone, Copy)]
struct Leg {
    from: u8,
    to: u8,
    starred: bool,
}

/// A turn's text that is well formed.
pub(super) struct WrittenTurn<'a> {
    text: &'a str,
    legs: Vec<Leg>,
}

impl<'a> WrittenTurn<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, Refusal> {
        let lower = text.to_ascii_lowercase();
        let words: Vec<&str> = lower.split(is_blank).filter(|word| !word.is_empty()).collect();
        let plain = words.join(" ");

        let mut legs = Vec::new();
        let mut scanner = Scanner(if NO_PLAY.contains(&plain.as_str()) { "" } else { &plain });
        while !scanner.0.is_empty() {
            scanner.read_path(&mut legs).map_err(|cause| {
                Refusal::not_a_move(format!(
                    "{} is not a move like `24/18 13/11`: {cause}.",
                    quote(tidy(text))
                ))
            })?;
        }
        Ok(WrittenTurn { text: tidy(text), legs })
    }

    /// The legal turn that this text means.
    pub(super) fn resolve(&self, position: Position, dice: Dice) -> Result<Turn, Refusal> {
        self.choose(position, dice, &sequences(position, dice))
    }

    /// Where the text leaves the mover's checkers, if they are there to move.
    pub(super) fn mover_after(&self, mover: HalfBoard) -> Option<HalfBoard> {
        // A checker that moves twice leaves the higher point first.
        let mut legs = self.legs.clone();
        legs.sort_by_key(|leg| Reverse(leg.from));
        legs.iter()
            .try_fold(mover, |half, leg| (half.count(leg.from) > 0).then(|| half.moved(1, leg.from, leg.to)))
    }

    /// The turn that this text means, among legal sequences.
    pub(super) fn choose(&self, position: Position, dice: Dice, legal: &[Sequence]) -> Result<Turn, Refusal> {
        let not_legal = |cause: String| {
            Refusal::new(Cause::NotLegal, format!("{} is not legal with {dice}: {cause}.", quote(self.text)))
        };
        if let Some(cause) = self.false_star(position) {
            return Err(not_legal(cause));
        }

        let mut readings = legal.to_vec();
        let playable = readings.iter().map(|reading| reading.turn.steps().len()).max().unwrap_or(0);
        readings.retain(|reading| covers(&self.legs, reading.turn.steps()));
        if readings.is_empty() {
            return Err(not_legal(self.fault(position, playable)));
        }

        // Between the points that it names, a move takes a route with no hit where there is one.
        let named: Places = self.legs.iter().fold(0, |named, leg| named | 1 << leg.to);
        let hits_only_as_named = |reading: &Sequence| {
            reading.turn.steps().iter().all(|step| !step.hit || named & 1 << step.to != 0)
        };
        if readings.iter().any(hits_only_as_named) {
            readings.retain(hits_only_as_named);
        }

        if readings.iter().any(|reading| reading.end != readings[0].end) {
            let turns: Vec<String> = distinct(readings).iter().map(Turn::to_string).collect();
            let detail = format!("{} could be `{}`.", quote(self.text), turns.join("` or `"));
            return Err(Refusal::new(Cause::Ambiguous, detail).with_legal(|| turns));
        }

        // All that are left reach one position. The one that is closest to the text is recorded.
        let turns = readings.iter().map(|reading| reading.turn);
        Ok(turns.min_by_key(|turn| (turn.steps().len(), self.moved_stars(turn))).unwrap_or(readings[0].turn))
    }

    /// The stars that `turn` puts on another checker's step to the same point.
    fn moved_stars(&self, turn: &Turn) -> usize {
        let is_moved = |leg: &&Leg| turn.steps().contains(&Step { from: leg.from, to: leg.to, hit: false });
        self.legs.iter().filter(|leg| leg.starred).filter(is_moved).count()
    }

    /// A star that marks no hit, in words.
    fn false_star(&self, position: Position) -> Option<String> {
        let mut hit: Places = 0;
        for leg in self.legs.iter().filter(|leg| leg.starred) {
            if !position.has_blot(leg.to) || hit & 1 << leg.to != 0 {
                return Some(format!("{}/{} hits nothing", Place(leg.from), Place(leg.to)));
            }
            hit |= 1 << leg.to;
        }
        None
    }

    /// Why no sequence fits, where the roll allows `playable` steps.
    fn fault(&self, position: Position, playable: usize) -> String {
        let Position { mover, opponent } = position;
        let leaving = |place| self.legs.iter().filter(|leg| leg.from == place).count();
        let arriving = |place| self.legs.iter().filter(|leg| leg.to == place).count();
        let is_short = |place| leaving(place) > arriving(place) + usize::from(mover.count(place));
        let is_blocked = |place| place != OFF && opponent.count(BAR - place) > 1;

        if playable == 0 {
            "nothing can be played, so the turn is `(no play)`".to_owned()
        } else if let Some(leg) = self.legs.iter().find(|leg| is_short(leg.from)) {
            format!("there is no checker to move from `{}`", Place(leg.from))
        } else if let Some(leg) = self.legs.iter().find(|leg| is_blocked(leg.to)) {
            format!("point {} is blocked", leg.to)
        } else if leaving(BAR) < playable.min(mover.count(BAR).into()) {
            "checkers on the bar must enter first".to_owned()
        } else if arriving(OFF) > 0 && !mover.is_home() {
            "bearing off needs every checker at home, and a die that fits".to_owned()
        } else if playable == 1 {
            "exactly one die must be played, and the larger if it can be".to_owned()
        } else {
            format!("exactly {playable} dice must be played, each by its full count and to an open point")
        }
    }
}

/// Whether `steps` can be shared out among `legs`, so that each leg is an unbroken path. It backtracks,
/// which is cheap for four steps.
fn covers(legs: &[Leg], steps: &[Step]) -> bool {
    /// `at` is how far the first leg has come, and `unused` has a bit for each step.
    fn follow(legs: &[Leg], at: u8, steps: &[Step], unused: u8) -> bool {
        match legs {
            [] => unused == 0,
            [leg, rest @ ..] if at == leg.to => {
                follow(rest, rest.first().map_or(OFF, |leg| leg.from), steps, unused)
            }
            _ => steps.iter().enumerate().any(|(index, step)| {
                unused & 1 << index != 0
                    && step.from == at
                    && follow(legs, step.to, steps, unused ^ 1 << index)
            }),
        }
    }
    follow(legs, legs.first().map_or(OFF, |leg| leg.from), steps, (1 << steps.len()) - 1)
}

/// What is left of a lower-case text.
struct Scanner<'a>(&'a str);

impl Scanner<'_> {
    fn take(&mut self, mark: &str) -> bool {
        let rest = self.0.strip_prefix(mark);
        self.0 = rest.map_or(self.0, str::trim_start);
        rest.is_some()
    }

    fn number(&mut self) -> Option<u8> {
        let (digits, rest) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        self.0 = rest.trim_start();
        digits.parse().ok()
    }

    fn place(&mut self) -> Result<u8, &'static str> {
        let word = [("bar", BAR), ("off", OFF)].into_iter().find(|(word, _)| self.take(word));
        let place = word.map(|(_, place)| place).or_else(|| self.number());
        place.filter(|&place| place <= BAR).ok_or("a place is `bar`, `off` or a point from 1 to 24")
    }

    /// Reads the likes of `24/18*/13(2)`.
    fn read_path(&mut self, legs: &mut Vec<Leg>) -> Result<(), &'static str> {
        let first = legs.len();
        let mut from = self.place()?;
        while self.take("/") {
            let to = self.place()?;
            if to >= from {
                return Err("checkers move from higher points to lower ones");
            }
            legs.push(Leg { from, to, starred: self.take("*") });
            from = to;
        }

        let last = legs.len().checked_sub(1).filter(|&last| last >= first).ok_or("a `/` is missing")?;
        if self.take("(") {
            let count = self.number().map(usize::from).filter(|count| (1..=MAX_STEPS).contains(count));
            let count = count.filter(|_| self.take(")")).ok_or("a repeat is `(2)`, `(3)` or `(4)`")?;
            legs[last].starred |= self.take("*");
            // Only the first of the checkers can hit.
            let again: Vec<Leg> = legs[first..].iter().map(|leg| Leg { starred: false, ..*leg }).collect();
            legs.extend(again.repeat(count - 1));
        }

        self.take(",");
        // One leg too many is enough to refuse the turn, and keeps the work small.
        legs.truncate(MAX_STEPS + 1);
        Ok(())
    }
}
