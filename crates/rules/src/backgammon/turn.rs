//! Whole turns, and which of them are legal.

use std::collections::HashSet;
use std::fmt;

use super::Dice;
use super::position::{BAR, HalfBoard, OFF, Places, Position, each, sources};

/// One checker moved by one die. Points are numbered from the mover's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// A point, or 25 for the bar.
    pub from: u8,
    /// A point, or 0 for off the board.
    pub to: u8,
    /// Whether it sends a checker to the bar.
    pub hit: bool,
}

/// A roll and all that is played with it. It is written as `13/7(2) 24/18*`, or `(no play)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    dice: Dice,
    steps: [Step; 4],
    count: usize,
}

impl Turn {
    /// The roll.
    pub fn dice(&self) -> Dice {
        self.dice
    }

    /// The steps, in an order in which they can be played; none where the roll cannot be.
    pub fn steps(&self) -> &[Step] {
        &self.steps[..self.count]
    }

    /// The position after this turn, which must be legal in it, with the same side to move.
    #[doc(hidden)]
    pub fn applied_to(&self, position: Position) -> Position {
        self.steps().iter().fold(position, |position, step| position.stepped(step.from, step.to))
    }
}

/// A point's name in the notation.
pub struct Place(pub u8);

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            OFF => f.write_str("off"),
            BAR => f.write_str("bar"),
            point => point.fmt(f),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}{}", Place(self.from), Place(self.to), if self.hit { "*" } else { "" })
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.count == 0 {
            return f.write_str("(no play)");
        }
        for (index, run) in self.steps().chunk_by(Step::eq).enumerate() {
            write!(f, "{}{}", if index > 0 { " " } else { "" }, run[0])?;
            if run.len() > 1 {
                write!(f, "({})", run.len())?;
            }
        }
        Ok(())
    }
}

/// A legal turn, and where it leaves the checkers, with the same side to move.
#[derive(Clone, Copy)]
pub struct Sequence {
    pub turn: Turn,
    pub end: Position,
}

/// The legal sequences of steps, in the order of a depth-first search: the dice as listed and then
/// reversed, source points ascending. Of the orders of a double's steps, only the first is given.
pub fn sequences(position: Position, dice: Dice) -> Vec<Sequence> {
    let [first, second] = dice.faces();
    let start = Sequence { turn: Turn { dice, steps: Default::default(), count: 0 }, end: position };
    let mut search = Search { open: position.open_points(), found: Vec::new() };
    if dice.is_double() {
        search.extend(start, &[first; 4], 0);
    } else {
        search.extend(start, &[first, second], 0);
        search.extend(start, &[second, first], 0);
    }
    let Search { open, mut found } = search;

    // As many dice must be played as can be; and where that is one, the higher if it can be.
    let playable = found.iter().map(|sequence| sequence.turn.count).max().unwrap_or(0);
    let high_die = first.max(second);
    let high_die_sources = sources(position.mover.occupied(), open, high_die);
    let uses_high_die =
        |step: Step| high_die_sources & 1 << step.from != 0 && step.to == step.from.saturating_sub(high_die);

    // The last checker may go straight off, where playing both dice would come to the same.
    let finish = found
        .iter()
        .find(|full| full.turn.count == playable && full.end.mover == HalfBoard::ALL_OFF)
        .copied();

    found.retain(|Sequence { turn, end }| match *turn.steps() {
        [step] if playable == 1 && high_die_sources != 0 => uses_high_die(step),
        _ => turn.count == playable || finish.is_some_and(|full| full.end == *end),
    });
    found
}

/// The first sequence that leads to each position.
pub(super) fn distinct(mut sequences: Vec<Sequence>) -> Vec<Turn> {
    let mut seen = HashSet::with_capacity(sequences.len());
    sequences.retain(|sequence| seen.insert(sequence.end));
    sequences.into_iter().map(|sequence| sequence.turn).collect()
}

struct Search {
    open: Places,
    /// The sequences that cannot go on, whether or not others are longer.
    found: Vec<Sequence>,
}

impl Search {
    /// Plays on with `dice`, but not from `tried`: the sources that an earlier branch has covered.
    fn extend(&mut self, so_far: Sequence, dice: &[u8], mut tried: Places) {
        let Sequence { turn, end: position } = so_far;
        let movable = dice.first().map_or(0, |&die| sources(position.mover.occupied(), self.open, die));
        if movable == 0 {
            self.found.push(so_far);
        }

        for from in each(movable & !tried) {
            let to = from.saturating_sub(dice[0]);
            let mut longer = Turn { count: turn.count + 1, ..turn };
            longer.steps[turn.count] = Step { from, to, hit: position.has_blot(to) };
            self.extend(Sequence { turn: longer, end: position.stepped(from, to) }, &dice[1..], tried);
            if turn.dice.is_double() {
                tried |= 1 << from;
            }
        }
    }
}

/// Every order of steps that has the same effect as the legal `turn`.
pub fn orders(position: Position, turn: &Turn) -> Vec<Vec<Step>> {
    if !turn.dice.is_double() {
        let end = turn.applied_to(position);
        let same = sequences(position, turn.dice).into_iter().filter(|other| other.end == end);
        return same.map(|other| other.turn.steps().to_vec()).collect();
    }

    let open = position.open_points();
    let die = turn.dice.faces()[0];
    // Breadth first, using each source as often as the turn does.
    let mut partial = vec![(position, Vec::new())];
    for _ in turn.steps() {
        let mut longer = Vec::new();
        for (now, done) in partial {
            for from in each(sources(now.mover.occupied(), open, die)) {
                let uses = |steps: &[Step]| steps.iter().filter(|step| step.from == from).count();
                if uses(&done) < uses(turn.steps()) {
                    let to = from.saturating_sub(die);
                    let step = Step { from, to, hit: now.has_blot(to) };
                    longer.push((now.stepped(from, to), [&done[..], &[step]].concat()));
                }
            }
        }
        partial = longer;
    }
    partial.into_iter().map(|(_, steps)| steps).collect()
}
