//! Why a game did not take an input.

use std::fmt;

use super::Event;

/// The causes for which a game refuses an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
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
    /// The breach of one game's own rule, which that game lists in `Hosted::RULE_CAUSES`.
    Rule(&'static str),
}

impl Cause {
    /// Every cause that is not one game's own.
    pub(crate) const SHARED: [Cause; 12] = [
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
    pub(crate) const fn code(self) -> &'static str {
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
    /// The moves that were open; for an `ambiguous` move, its readings.
    pub legal: Option<Vec<String>>,
    /// The move of a transcript, or the event of a log, counted from 0.
    pub at: Option<usize>,
    /// The log of a record as far as it could be read.
    pub(crate) events_before: Option<Box<[Event]>>,
}

impl Refusal {
    pub(crate) fn new(cause: Cause, detail: impl Into<String>) -> Refusal {
        Refusal { code: cause.code(), detail: detail.into(), legal: None, at: None, events_before: None }
    }

    pub(crate) fn bad_request(detail: impl Into<String>) -> Refusal {
        Refusal::new(Cause::BadRequest, detail)
    }

    pub(crate) fn bad_board(detail: impl Into<String>) -> Refusal {
        Refusal::new(Cause::BadBoard, detail)
    }

    pub(crate) fn bad_transcript(detail: impl Into<String>) -> Refusal {
        Refusal::new(Cause::BadTranscript, detail)
    }

    pub(crate) fn not_a_move(detail: impl Into<String>) -> Refusal {
        Refusal::new(Cause::NotAMove, detail)
    }

    pub(crate) fn log_mismatch(detail: impl Into<String>) -> Refusal {
        Refusal::new(Cause::LogMismatch, detail)
    }

    pub(crate) fn mismatch(detail: impl Into<String>) -> Refusal {
        Refusal::new(Cause::Mismatch, detail)
    }

    pub(crate) fn too_many_events(most: usize) -> Refusal {
        Refusal::new(
            Cause::TooLarge,
            format!("The game has more than the {most} events that this server takes."),
        )
    }

    pub(crate) fn game_over() -> Refusal {
        Refusal::new(Cause::GameOver, "The game is over.").with_legal(Vec::new)
    }

    /// The public `code`, as the enum that the crate matches on.
    pub(crate) fn cause(&self) -> Cause {
        let shared = Cause::SHARED.into_iter().find(|cause| cause.code() == self.code);
        shared.unwrap_or(Cause::Rule(self.code))
    }

    /// Lists the open moves, unless the refusal already has a list.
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
    pub(crate) fn after(self, events: &[Event]) -> Refusal {
        Refusal { events_before: Some(events.into()), ..self }
    }

    /// Puts `place`, such as `Line 3`, before the sentence.
    pub(crate) fn within(mut self, place: impl fmt::Display) -> Refusal {
        self.detail = format!("{place}: {}", self.detail);
        self
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

impl std::error::Error for Refusal {}
