//! Why a game did not take an input.

use std::fmt;

use super::{Event, Place};

/// The causes for which a game refuses an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Cause {
    /// A field or a setting that is out of range, missing, or not of this game.
    BadRequest,
    BadBoard,
    BadTranscript,
    /// Text that is no move in the game's notation.
    NotAMove,
    /// A move that the rules forbid, where the game has no more exact code.
    NotLegal,
    /// Notation that fits several legal moves.
    Ambiguous,
    NotYourTurn,
    GameOver,
    /// There is no roll to play.
    NoDice,
    /// An event that the rules do not bear out.
    LogMismatch,
    /// Two parts of one input that contradict each other.
    Mismatch,
    /// An input beyond a limit.
    TooLarge,
    /// The breach of one game's own rule, which that game lists in `Rules::RULE_CAUSES`.
    Rule(&'static str),
}

impl Cause {
    /// Every cause that is not one game's own.
    pub const SHARED: [Cause; 12] = [
        Cause::BadRequest,
        Cause::BadBoard,
        Cause::BadTranscript,
        Cause::NotAMove,
        Cause::NotLegal,
        Cause::Ambiguous,
        Cause::NotYourTurn,
        Cause::GameOver,
        Cause::NoDice,
        Cause::LogMismatch,
        Cause::Mismatch,
        Cause::TooLarge,
    ];

    /// The stable name that callers see.
    pub const fn code(self) -> &'static str {
        match self {
            Cause::BadRequest => "bad_request",
            Cause::BadBoard => "bad_board",
            Cause::BadTranscript => "bad_transcript",
            Cause::NotAMove => "not_a_move",
            Cause::NotLegal => "not_legal",
            Cause::Ambiguous => "ambiguous",
            Cause::NotYourTurn => "not_your_turn",
            Cause::GameOver => "game_over",
            Cause::NoDice => "no_dice",
            Cause::LogMismatch => "log_mismatch",
            Cause::Mismatch => "mismatch",
            Cause::TooLarge => "too_large",
            Cause::Rule(code) => code,
        }
    }
}

/// An input that a game refuses: a stable code for programs, and a sentence for people.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    /// A stable name for the cause, such as `no_flip` or `bad_board`.
    pub code: &'static str,
    /// A sentence that names the cause and the place.
    pub detail: String,
    /// The moves that were legal. An `ambiguous` move has its possible readings here instead.
    pub legal: Option<Vec<String>>,
    /// The move of a transcript, or the event of a log, counted from 0.
    pub at: Option<usize>,
    diagnosis: Box<Diagnosis>,
}

/// The data from which a refusal's `code` and `detail` are worded.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Diagnosis {
    cause: Cause,
    /// The sentence, without its places.
    reason: String,
    /// Where the fault is, from the outermost place to the innermost.
    places: Vec<Place>,
    field: Option<String>,
    /// The log of a record as far as it could be read.
    events_before: Option<Box<[Event]>>,
}

impl Refusal {
    /// The line of the text on which the cause is, from 1.
    pub fn line(&self) -> Option<usize> {
        self.diagnosis.places.iter().rev().find_map(Place::line)
    }

    /// The setting or other field in which the cause is, such as `komi`.
    pub fn field(&self) -> Option<&str> {
        self.diagnosis.field.as_deref()
    }
}

#[doc(hidden)]
impl Refusal {
    pub fn new(cause: Cause, reason: impl Into<String>) -> Refusal {
        let reason = reason.into();
        let detail = reason.clone();
        let diagnosis = Diagnosis { cause, reason, places: Vec::new(), field: None, events_before: None };
        Refusal { code: cause.code(), detail, legal: None, at: None, diagnosis: Box::new(diagnosis) }
    }

    pub fn bad_request(detail: impl Into<String>) -> Refusal {
        Refusal::new(Cause::BadRequest, detail)
    }

    pub fn bad_board(detail: impl Into<String>) -> Refusal {
        Refusal::new(Cause::BadBoard, detail)
    }

    pub fn bad_transcript(detail: impl Into<String>) -> Refusal {
        Refusal::new(Cause::BadTranscript, detail)
    }

    pub fn not_a_move(detail: impl Into<String>) -> Refusal {
        Refusal::new(Cause::NotAMove, detail)
    }

    pub(crate) fn log_mismatch(detail: impl Into<String>) -> Refusal {
        Refusal::new(Cause::LogMismatch, detail)
    }

    pub fn mismatch(detail: impl Into<String>) -> Refusal {
        Refusal::new(Cause::Mismatch, detail)
    }

    pub fn too_many_events(max: usize) -> Refusal {
        Refusal::new(
            Cause::TooLarge,
            format!("The game has more than the {max} events that this server takes."),
        )
    }

    pub fn game_over() -> Refusal {
        Refusal::new(Cause::GameOver, "The game is over.").with_legal(Vec::new)
    }

    pub fn cause(&self) -> Cause {
        self.diagnosis.cause
    }

    pub fn events_before(&self) -> Option<&[Event]> {
        self.diagnosis.events_before.as_deref()
    }

    /// Lists the legal moves, unless the refusal already has a list.
    pub(crate) fn with_legal(mut self, legal: impl FnOnce() -> Vec<String>) -> Refusal {
        self.legal.get_or_insert_with(legal);
        self
    }

    /// Sets `at`, unless the refusal already has a more exact one.
    pub(crate) fn at(mut self, index: usize) -> Refusal {
        self.at.get_or_insert(index);
        self
    }

    /// Keeps the `events` that came before the fault in a record.
    pub(crate) fn after(mut self, events: &[Event]) -> Refusal {
        self.diagnosis.events_before = Some(events.into());
        self
    }

    /// Names the field that the sentence is about, unless the refusal already has one.
    pub fn about(mut self, field: impl Into<String>) -> Refusal {
        self.diagnosis.field.get_or_insert_with(|| field.into());
        self
    }

    /// Adds a place that encloses all the places so far, and puts it at the front of `detail`.
    pub fn within(mut self, place: Place) -> Refusal {
        // A setting that is refused inside a text or a log is no field of the request.
        self.diagnosis.field = if let Place::Field(path) = &place { Some(path.clone()) } else { None };
        self.diagnosis.places.insert(0, place);
        self.reworded()
    }

    /// Adds a sentence to the reason.
    pub fn noting(mut self, sentence: &str) -> Refusal {
        self.diagnosis.reason.extend([" ", sentence]);
        self.reworded()
    }

    pub fn on_line(self, line: usize) -> Refusal {
        self.within(Place::Line(line))
    }

    /// Renumbers the lines for a file in which the refused text begins on `first_line`. Line 2 of a text that
    /// begins on line 10 becomes line 11.
    pub fn in_file_from_line(mut self, first_line: usize) -> Refusal {
        if self.line().is_none() {
            return self.on_line(first_line);
        }
        self.diagnosis.places.iter_mut().for_each(|place| place.move_down(first_line - 1));
        self.reworded()
    }

    fn reworded(self) -> Refusal {
        let places: String = self.diagnosis.places.iter().map(|place| format!("{place}: ")).collect();
        Refusal { detail: places + &self.diagnosis.reason, ..self }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

impl std::error::Error for Refusal {}
