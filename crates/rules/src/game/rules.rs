//! The traits that a game's rules implement.

use std::fmt::{Debug, Display};

use super::match_score::MatchScore;
use super::settings::Setting;
use super::{BySide, Cause, Event, Outcome, Record, Refusal, Seed, Settings, Setup, Side};

/// A position and the rules that apply to it. It is pure, and never holds a seed.
///
/// Moves are made through a [`Record`], which adds the log, resignation and the host's endings.
/// Only Outflank's own games implement the trait.
pub trait Game: Clone + Debug + Send + Sync + 'static + Rules<<Self as Game>::Move> {
    /// A move. `Display` gives its canonical notation.
    type Move: Clone + Debug + Display + PartialEq + Send + Sync;

    /// The game's name in routes and on the command line.
    const NAME: &'static str;

    /// The side to move, or `None` once the board has ended the game. Sides need not alternate.
    fn turn(&self) -> Option<Side>;

    /// Every move that the side to move may make. Resignation is not listed.
    fn legal(&self) -> Vec<Self::Move>;

    /// Reads a move's notation against this position. The move is not always legal: play checks it.
    fn read_move(&self, text: &str) -> Result<Self::Move, Refusal>;

    /// The position as board text.
    fn board(&self) -> String;

    /// What each side has: discs, pieces, pips or captures.
    fn counts(&self) -> BySide<u32>;

    /// The result, once the board has ended the game.
    fn outcome(&self) -> Option<Outcome>;

    /// The part of the game that play has reached.
    fn phase(&self) -> &'static str {
        "play"
    }

    /// The settings in force.
    fn settings(&self) -> Settings {
        Settings::default()
    }

    /// The roll that is waiting to be played.
    fn dice(&self) -> Option<[u8; 2]> {
        None
    }
}

/// What a [`Record`] needs of a game whose moves are `M`. It is no part of the public API.
pub trait Rules<M>: Sized {
    /// The [`Settings`] that the game takes.
    const SETTINGS: &'static [Setting] = &[];
    /// The game's own causes of a refusal, which the spec lists.
    const RULE_CAUSES: &'static [Cause] = &[];
    /// Whether a seed rolls dice, rather than just varying the engine's play.
    const ROLLS_DICE: bool = false;
    /// The kinds of win, smallest first. A stopped game concedes the first.
    const MARGINS: &'static [&'static str] = &[];
    /// The payload key of a `timeout` event's side.
    const TIMEOUT_KEY: &'static str = "colour";

    /// Sets up the first position. It logs `start`, and any other event that precedes the first move.
    fn start(setup: &Setup, log: &mut Vec<Event>) -> Result<Self, Refusal>;

    /// Sets up the first position that the head of a `given` log describes, and logs it as `start` does. The
    /// first given event is always a `start` by the system.
    fn start_from_log(given: &[Event], seed: Option<&Seed>, log: &mut Vec<Event>) -> Result<Self, Refusal>;

    /// Reads the move that an event makes. Returns `None` for a system event that the rules generate. It is
    /// never called for a resignation or for the host's endings.
    fn read_event(&self, event: &Event) -> Result<Option<M>, Refusal>;

    /// Checks and makes a move, in a game that is not over. It logs the move and everything that follows from
    /// it, except `game_end`. A refusal changes nothing.
    fn play(&mut self, side: Side, chosen: &M, log: &mut Vec<Event>) -> Result<(), Refusal>;

    /// Reads one game, as a move list or in a file format that is recognised from the content.
    fn read_transcript(text: &str, setup: &Setup) -> Result<Record<Self>, Refusal>
    where
        Self: Game;

    /// The canonical transcript.
    fn write_transcript(record: &Record<Self>) -> String
    where
        Self: Game;

    /// Whether `text` is this position, however it is spelled.
    fn has_board(&self, text: &str) -> Result<bool, Refusal>;

    /// Fills in the settings that a new game's first move gives away.
    fn infer_settings(_setup: &mut Setup, _first_move: &str) {}

    /// Whether only the host may make this move. The turn is then not checked.
    fn is_ruling(_chosen: &M) -> bool {
        false
    }

    /// Rolls for the side to move. Called at the start and after each move of a seeded game.
    fn roll(&mut self, _seed: &Seed) {}

    /// Sets the roll of a game that has none waiting.
    fn give_dice(&mut self, _dice: [u8; 2]) -> Result<(), Refusal> {
        Err(Refusal::bad_request("This game has no `dice`.").about("dice"))
    }

    /// The score of the match that the game belongs to, if it is known.
    fn match_score(&self) -> Option<MatchScore> {
        None
    }

    /// Makes the game one of a match, whose score has been checked.
    fn give_match_score(&mut self, _score: MatchScore) -> Result<(), Refusal> {
        Err(Refusal::bad_request("This game has no `match`."))
    }

    /// Adds what the player knew on making `chosen`, such as a roll that came with the move.
    fn prepare_for(&mut self, _chosen: &M) {}

    /// Adds the game's own fields to `game_end`, for a stopped game too.
    fn describe_end(&self, end: Event) -> Event {
        end
    }
}

/// Refuses a move by `side` unless it is that side's turn.
pub fn check_turn(side: Side, turn: Side) -> Result<(), Refusal> {
    if side == turn {
        return Ok(());
    }
    Err(Refusal::new(Cause::NotYourTurn, format!("It is {turn}'s turn, not {side}'s.")).with_legal(Vec::new))
}
