//! Why a game did not take an input.

use std::fmt;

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
}

impl Refusal {
    pub(crate) fn new(code: &'static str, detail: impl Into<String>) -> Refusal {
        Refusal { code, detail: detail.into(), legal: None, at: None }
    }

    /// A setting that is out of range, missing, or not of this game.
    pub(crate) fn bad_request(detail: impl Into<String>) -> Refusal {
        Refusal::new("bad_request", detail)
    }

    pub(crate) fn bad_board(detail: impl Into<String>) -> Refusal {
        Refusal::new("bad_board", detail)
    }

    pub(crate) fn bad_transcript(detail: impl Into<String>) -> Refusal {
        Refusal::new("bad_transcript", detail)
    }

    pub(crate) fn not_a_move(detail: impl Into<String>) -> Refusal {
        Refusal::new("not_a_move", detail)
    }

    pub(crate) fn log_mismatch(detail: impl Into<String>) -> Refusal {
        Refusal::new("log_mismatch", detail)
    }

    /// Two parts of one input that contradict each other.
    pub(crate) fn mismatch(detail: impl Into<String>) -> Refusal {
        Refusal::new("mismatch", detail)
    }

    pub(crate) fn game_over() -> Refusal {
        Refusal::new("game_over", "The game is over.").with_legal(Vec::new)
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
