//! The settings of a game: as declared, and checked.

use super::Counting;
use super::board::Board;
use super::point::Size;
use super::rule_set::RuleSet;
use crate::game::settings::{Setting, ValueType};
use crate::game::text::{quote, tidy};
use crate::game::{Refusal, Settings, Side};

pub(super) const SETTINGS: &[Setting] = &[
    // The usual sizes come first.
    Setting::new("size", "Size", "from 5 to 19", ValueType::Count).with_choices(&[
        ("9", "9×9"),
        ("13", "13×13"),
        ("19", "19×19"),
        ("5", "5×5"),
        ("6", "6×6"),
        ("7", "7×7"),
        ("8", "8×8"),
        ("10", "10×10"),
        ("11", "11×11"),
        ("12", "12×12"),
        ("14", "14×14"),
        ("15", "15×15"),
        ("16", "16×16"),
        ("17", "17×17"),
        ("18", "18×18"),
    ]),
    Setting::new("komi", "Komi", "a multiple of 0.5", ValueType::Number { step: 0.5 }).told_to_bots(),
    Setting::new("handicap", "Handicap", "Black's handicap stones", ValueType::Count),
    Setting::new("ko", "Ko", "positional or simple", ValueType::Word)
        .with_choices(&[("positional", "Superko"), ("simple", "Simple")]),
    Setting::new("scoring", "Scoring", "territory or area", ValueType::Word)
        .with_choices(&[("territory", "Territory"), ("area", "Area")])
        .told_to_bots_unless("territory"),
];

const MAX_KOMI: f64 = 1000.0;

pub(super) fn is_komi(points: f64) -> bool {
    points.abs() <= MAX_KOMI && (2.0 * points).fract() == 0.0
}

/// The side that usually moves first.
pub(super) fn first_turn(handicap: u8) -> Side {
    if handicap >= 2 { Side::White } else { Side::Black }
}

/// Which repetitions are forbidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ko {
    /// No earlier arrangement of stones may recur.
    Positional,
    /// A single stone may not be taken back at once.
    Simple,
}

impl Ko {
    pub(super) fn name(self) -> &'static str {
        match self {
            Ko::Positional => "positional",
            Ko::Simple => "simple",
        }
    }

    fn read(text: &str) -> Result<Ko, Refusal> {
        let known =
            [Ko::Positional, Ko::Simple].into_iter().find(|ko| tidy(text).eq_ignore_ascii_case(ko.name()));
        known.ok_or_else(|| {
            Refusal::bad_request(format!("`ko` is {}: write positional or simple.", quote(text))).about("ko")
        })
    }
}

fn read_scoring(text: &str) -> Result<Counting, Refusal> {
    let is_named = |counting: &Counting| tidy(text).eq_ignore_ascii_case(counting.name());
    [Counting::Territory, Counting::Area].into_iter().find(is_named).ok_or_else(|| {
        Refusal::bad_request(format!("`scoring` is {}: write territory or area.", quote(text)))
            .about("scoring")
    })
}

/// What the players agreed before the game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terms {
    pub size: Size,
    pub komi: f64,
    pub handicap: u8,
    pub ko: Ko,
    pub rule_set: RuleSet,
}

impl Terms {
    /// Checks the settings and fills in their defaults. With a `board` to begin on, the handicap
    /// places nothing, and so is only a note of what that board shows.
    pub(super) fn new(settings: &Settings, board: Option<&Board>) -> Result<Terms, Refusal> {
        let lines = settings.size.map(usize::from).or(board.map(|board| board.size.lines())).unwrap_or(19);
        let size = Size::with_lines(lines).ok_or_else(|| {
            Refusal::bad_request(format!("`size` is {lines}: it must be from 5 to 19.")).about("size")
        })?;
        if let Some(actual) = board.map(|board| board.size.lines()).filter(|&actual| actual != lines) {
            return Err(
                Refusal::mismatch(format!("`size` is {lines}, but the board's is {actual}.")).about("size")
            );
        }

        let handicap = settings.handicap.unwrap_or(0);
        let max = size.max_handicap();
        if handicap > max && board.is_none() {
            return Err(Refusal::bad_request(format!(
                "`handicap` is {handicap}, but the most on {lines}x{lines} is {max}."
            ))
            .about("handicap"));
        }

        let komi = settings.komi.unwrap_or(if handicap > 0 { 0.5 } else { 6.5 });
        if !is_komi(komi) {
            return Err(Refusal::bad_request(format!(
                "`komi` is {komi:?}: it must be a multiple of 0.5 from -{MAX_KOMI} to {MAX_KOMI}."
            ))
            .about("komi"));
        }

        let ko = settings.ko.as_deref().map_or(Ok(Ko::Positional), Ko::read)?;
        let scoring = settings.scoring.as_deref().map_or(Ok(Counting::Territory), read_scoring)?;
        // Adding zero turns -0 into 0.
        Ok(Terms { size, komi: komi + 0.0, handicap, ko, rule_set: RuleSet::usual_for(scoring) })
    }

    /// Adopts the name that a record gives its rules, if those rules count the same way as these terms.
    pub(super) fn named(self, rule_set: Option<RuleSet>) -> Terms {
        let fitting = rule_set.filter(|named| named.counting() == self.scoring());
        Terms { rule_set: fitting.unwrap_or(self.rule_set), ..self }
    }

    pub fn scoring(&self) -> Counting {
        self.rule_set.counting()
    }

    pub(super) fn settings(&self) -> Settings {
        Settings {
            size: Some(self.size.lines() as u8),
            komi: Some(self.komi),
            handicap: Some(self.handicap),
            ko: Some(self.ko.name().to_owned()),
            scoring: Some(self.scoring().name().to_owned()),
            ..Settings::default()
        }
    }
}
