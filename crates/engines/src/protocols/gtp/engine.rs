//! The engine's side of the Go Text Protocol, version 2: what a game supplies, and how values are written.

use std::str::FromStr;
use std::time::Duration;

use outflank_pictures::Drawable;
use outflank_rules::game::Side;

use super::clock::Period;
use crate::engine::Engine;
use crate::protocols::console::EngineOptions;

/// The text of a success, or of a failure.
pub(crate) type Response = Result<String, String>;

/// A game as a controller builds it up. Unlike a record, it lets either side move at any time.
pub(crate) trait GtpSession: Default {
    type Game: Engine + Drawable;

    /// The commands that this game adds to those of every game.
    const OWN_COMMANDS: &[&str];

    /// Begins a session, with any of the `options` that are about this game.
    fn under(_options: EngineOptions) -> Self {
        Self::default()
    }

    /// Clears the board. Returns whether the game has that size.
    fn set_size(&mut self, size: u8) -> bool;
    fn clear(&mut self);
    /// Returns whether the game can have that komi.
    fn set_komi(&mut self, komi: f64) -> bool;
    /// Makes a move for `side`. `vertex` may be `pass`.
    fn play(&mut self, side: Side, vertex: &str) -> Response;
    /// Returns whether there was a move to take back.
    fn undo(&mut self) -> bool;
    fn game(&self) -> &Self::Game;
    /// The position with `side` to move, unless it can only pass.
    fn position_for(&self, side: Side) -> Option<Self::Game>;
    /// Whether the controller may count the board as it stands, with no stones removed.
    fn may_count_dead_stones_as_alive(&self) -> bool {
        false
    }
    /// Returns the position in which `side` has to capture the dead stones before it passes.
    fn position_for_cleanup(&self, side: Side) -> Option<Self::Game> {
        self.position_for(side)
    }
    /// Black's lead, if the game ended now.
    fn final_lead(&self) -> Result<f64, String>;
    /// Runs one of the game's own commands. Any other fails as unknown.
    fn run(&mut self, command: &str, arguments: &Arguments) -> Response;
}

/// The words after a command's name.
pub(crate) struct Arguments<'a>(pub &'a [&'a str]);

impl Arguments<'_> {
    pub(crate) fn get<T: FromStr>(&self, place: usize) -> Result<T, String> {
        self.0.get(place).and_then(|word| word.parse().ok()).ok_or_else(syntax_error)
    }

    /// The protocol has whole seconds, but some controllers send fractions, or less than none.
    pub(super) fn seconds(&self, place: usize) -> Result<Duration, String> {
        Duration::try_from_secs_f64(self.get::<f64>(place)?.clamp(0.0, 1e7)).map_err(|_| syntax_error())
    }

    pub(super) fn period(&self, place: usize) -> Result<Period, String> {
        Ok(Period { time: self.seconds(place)?, stones: self.get(place + 1)? })
    }
}

pub(crate) fn syntax_error() -> String {
    "syntax error".to_owned()
}

/// An empty success, or else this failure.
pub(crate) fn succeed_if(condition: bool, failure: &str) -> Response {
    if condition { Ok(String::new()) } else { Err(failure.to_owned()) }
}

/// Writes a move as GTP spells it: a vertex in capitals, or `pass`.
pub(crate) fn write_vertex(chosen: &impl ToString) -> String {
    let text = chosen.to_string();
    if text == "pass" { text } else { text.to_ascii_uppercase() }
}

/// Writes a score such as `B+4.5`.
pub(crate) fn write_score(black_lead: f64) -> String {
    match black_lead {
        lead if lead > 0.0 => format!("B+{lead}"),
        lead if lead < 0.0 => format!("W+{}", -lead),
        _ => "0".to_owned(),
    }
}
