//! Errors, as RFC 9457 describes them. This is the one place that gives each code its status.

use std::fmt;

use serde::{Serialize, Serializer};
use utoipa::ToSchema;

use crate::game::{Cause, Refusal};

/// Why an operation failed. Callers see its name, which is stable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ErrorCode {
    /// The request, or the game that it names, was refused.
    Refused(Cause),
    Unauthorized,
    AddressNotAllowed,
    NotFound,
    MethodNotAllowed,
    RequestTimeout,
    UnsupportedMediaType,
    Internal,
    /// A program behind `outflank bridge` gave no move.
    EngineFailed,
    Overloaded,
}

impl ErrorCode {
    /// Every code that is not a game's refusal.
    pub(crate) const OF_THE_SERVICE: [ErrorCode; 9] = [
        ErrorCode::Unauthorized,
        ErrorCode::AddressNotAllowed,
        ErrorCode::NotFound,
        ErrorCode::MethodNotAllowed,
        ErrorCode::RequestTimeout,
        ErrorCode::UnsupportedMediaType,
        ErrorCode::Internal,
        ErrorCode::EngineFailed,
        ErrorCode::Overloaded,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            ErrorCode::Refused(cause) => cause.code(),
            ErrorCode::Unauthorized => "unauthorized",
            ErrorCode::AddressNotAllowed => "address_not_allowed",
            ErrorCode::NotFound => "not_found",
            ErrorCode::MethodNotAllowed => "method_not_allowed",
            ErrorCode::RequestTimeout => "request_timeout",
            ErrorCode::UnsupportedMediaType => "unsupported_media_type",
            ErrorCode::Internal => "internal_error",
            ErrorCode::EngineFailed => "engine_failed",
            ErrorCode::Overloaded => "overloaded",
        }
    }

    /// The HTTP status, and its name.
    pub(crate) fn status(self) -> (u16, &'static str) {
        match self {
            ErrorCode::Refused(Cause::BadRequest) => (400, "Bad Request"),
            ErrorCode::Unauthorized => (401, "Unauthorized"),
            ErrorCode::AddressNotAllowed => (403, "Forbidden"),
            ErrorCode::NotFound => (404, "Not Found"),
            ErrorCode::MethodNotAllowed => (405, "Method Not Allowed"),
            ErrorCode::RequestTimeout => (408, "Request Timeout"),
            ErrorCode::Refused(Cause::TooLarge) => (413, "Content Too Large"),
            ErrorCode::UnsupportedMediaType => (415, "Unsupported Media Type"),
            ErrorCode::Refused(_) => (422, "Unprocessable Content"),
            ErrorCode::Internal => (500, "Internal Server Error"),
            ErrorCode::EngineFailed => (502, "Bad Gateway"),
            ErrorCode::Overloaded => (503, "Service Unavailable"),
        }
    }
}

impl Serialize for ErrorCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// An error, sent as `application/problem+json`.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct Problem {
    /// The name of the HTTP status.
    pub title: &'static str,
    /// The HTTP status.
    pub status: u16,
    /// A sentence that names the cause and the place.
    pub detail: String,
    /// A stable name for the cause, such as `bad_request` or `no_flip`.
    #[schema(value_type = String)]
    pub code: ErrorCode,
    /// The moves that were open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legal: Option<Vec<String>>,
    /// The move, event or entry at fault, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<usize>,
}

impl Problem {
    pub(crate) fn new(code: ErrorCode, detail: impl Into<String>) -> Problem {
        let (status, title) = code.status();
        Problem { title, status, detail: detail.into(), code, legal: None, at: None }
    }

    pub(crate) fn bad_request(detail: impl Into<String>) -> Problem {
        Problem::new(ErrorCode::Refused(Cause::BadRequest), detail)
    }

    pub(crate) fn too_large(detail: impl Into<String>) -> Problem {
        Problem::new(ErrorCode::Refused(Cause::TooLarge), detail)
    }

    pub(crate) fn overloaded(what: &str) -> Problem {
        let detail = format!("The server has all the {what} that it can take: try again shortly.");
        Problem::new(ErrorCode::Overloaded, detail)
    }

    /// A bug, such as a panic on another thread.
    pub(crate) fn internal() -> Problem {
        Problem::new(ErrorCode::Internal, "The server failed; its log has the cause.")
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Problem {
        let code = ErrorCode::Refused(refusal.cause());
        Problem { legal: refusal.legal, at: refusal.at, ..Problem::new(code, refusal.detail) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

impl std::error::Error for Problem {}
