//! Errors, as RFC 9457 describes them. This is the one place that gives each code its status.

use std::fmt;
use std::num::NonZeroUsize;

use outflank_rules::game::{Cause, Refusal};
use serde::{Serialize, Serializer};
use utoipa::ToSchema;

use super::{Detail, Remedy};

/// Why an operation failed. Callers see its name, which is stable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorCode {
    /// The request, or the game that it names, was refused.
    Refused(Cause),
    Unauthorized,
    /// The request's `Host`, or the page that sent it, is not one that the server answers to.
    Forbidden,
    AddressNotAllowed,
    NotFound,
    MethodNotAllowed,
    RequestTimeout,
    UnsupportedMediaType,
    /// The caller has had all the thinking time that its key allows.
    OverBudget {
        retry_after_seconds: u32,
    },
    Internal,
    /// A program behind `outflank bridge` gave no move.
    EngineFailed,
    Overloaded,
}

impl ErrorCode {
    /// Every code that is not a game's refusal.
    pub const SERVICE_CODES: [ErrorCode; 11] = [
        ErrorCode::Unauthorized,
        ErrorCode::Forbidden,
        ErrorCode::AddressNotAllowed,
        ErrorCode::NotFound,
        ErrorCode::MethodNotAllowed,
        ErrorCode::RequestTimeout,
        ErrorCode::UnsupportedMediaType,
        ErrorCode::OverBudget { retry_after_seconds: 1 },
        ErrorCode::Internal,
        ErrorCode::EngineFailed,
        ErrorCode::Overloaded,
    ];

    pub fn name(self) -> &'static str {
        match self {
            ErrorCode::Refused(cause) => cause.code(),
            ErrorCode::Unauthorized => "unauthorized",
            ErrorCode::Forbidden => "forbidden",
            ErrorCode::AddressNotAllowed => "address_not_allowed",
            ErrorCode::NotFound => "not_found",
            ErrorCode::MethodNotAllowed => "method_not_allowed",
            ErrorCode::RequestTimeout => "request_timeout",
            ErrorCode::UnsupportedMediaType => "unsupported_media_type",
            ErrorCode::OverBudget { .. } => "over_budget",
            ErrorCode::Internal => "internal_error",
            ErrorCode::EngineFailed => "engine_failed",
            ErrorCode::Overloaded => "overloaded",
        }
    }

    /// The HTTP status, and its name.
    pub fn status(self) -> (u16, &'static str) {
        match self {
            ErrorCode::Refused(Cause::BadRequest) => (400, "Bad Request"),
            ErrorCode::Unauthorized => (401, "Unauthorized"),
            ErrorCode::Forbidden | ErrorCode::AddressNotAllowed => (403, "Forbidden"),
            ErrorCode::NotFound => (404, "Not Found"),
            ErrorCode::MethodNotAllowed => (405, "Method Not Allowed"),
            ErrorCode::RequestTimeout => (408, "Request Timeout"),
            ErrorCode::Refused(Cause::TooLarge) => (413, "Content Too Large"),
            ErrorCode::UnsupportedMediaType => (415, "Unsupported Media Type"),
            ErrorCode::Refused(_) => (422, "Unprocessable Content"),
            ErrorCode::OverBudget { .. } => (429, "Too Many Requests"),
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
pub struct Problem {
    /// The name of the HTTP status.
    pub title: &'static str,
    /// The HTTP status.
    pub status: u16,
    /// A sentence that names the cause and the place.
    #[schema(value_type = String)]
    pub detail: Box<Detail>,
    /// A stable name for the cause, such as `bad_request` or `no_flip`.
    #[schema(value_type = String)]
    pub code: ErrorCode,
    /// The moves that were open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legal: Option<Vec<String>>,
    /// The move, event or entry at fault, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<usize>,
    /// The line on which the cause is, from 1: of the text in `field`, or else of the body or the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<u32>)]
    pub line: Option<NonZeroUsize>,
    /// The field in which the cause is, as a path such as `bots[2].url`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub field: Option<Box<str>>,
}

impl Problem {
    pub fn new(code: ErrorCode, detail: impl Into<Detail>) -> Problem {
        let (status, title) = code.status();
        let detail = Box::new(detail.into());
        let field = detail.remedy.and_then(Remedy::field).map(Box::from);
        Problem { title, status, detail, code, legal: None, at: None, line: None, field }
    }

    pub fn bad_request(detail: impl Into<Detail>) -> Problem {
        Problem::new(ErrorCode::Refused(Cause::BadRequest), detail)
    }

    /// Makes a bad request about one field. Its sentence begins with the field's name, and goes on with
    /// `predicate`.
    pub fn bad_field(field: &str, predicate: impl fmt::Display) -> Problem {
        Problem::bad_request(format!("`{field}` {predicate}")).about(field)
    }

    /// Reports that two parts of one request contradict each other.
    pub(crate) fn mismatch(detail: impl Into<Detail>) -> Problem {
        Problem::new(ErrorCode::Refused(Cause::Mismatch), detail)
    }

    pub fn too_large(detail: impl Into<Detail>) -> Problem {
        Problem::new(ErrorCode::Refused(Cause::TooLarge), detail)
    }

    pub fn overloaded(what: &str) -> Problem {
        let detail = format!("The server has all the {what} that it can take: try again shortly.");
        Problem::new(ErrorCode::Overloaded, detail)
    }

    /// Reports a bug, such as a panic on another thread.
    pub fn internal() -> Problem {
        Problem::new(ErrorCode::Internal, "The server failed; its log has the cause.")
    }

    /// Names the field in which the cause is, unless the problem has a more exact one.
    pub fn about(mut self, field: &str) -> Problem {
        self.field.get_or_insert_with(|| field.into());
        self
    }

    /// Makes `field` a path from the object at `path`, and leaves the sentence as it is: under `clock`,
    /// `time_ms` becomes `clock.time_ms`.
    pub(crate) fn under(self, path: &str) -> Problem {
        let field = self.field.as_ref().map_or_else(|| path.into(), |inner| format!("{path}.{inner}").into());
        Problem { field: Some(field), ..self }
    }

    /// Says that the cause is inside the object at `path`, in both the sentence and the field.
    pub fn inside(self, path: &str) -> Problem {
        self.under(path).within(format_args!("In `{path}`"))
    }

    /// Puts a place, such as a file's name, before the sentence.
    pub fn within(mut self, place: impl fmt::Display) -> Problem {
        self.detail.cause = format!("{place}: {}", self.detail.cause);
        self
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Problem {
        let code = ErrorCode::Refused(refusal.cause());
        let line = refusal.line().and_then(NonZeroUsize::new);
        let field = refusal.field().map(Box::from);
        Problem { legal: refusal.legal, at: refusal.at, line, field, ..Problem::new(code, refusal.detail) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.detail.fmt(f)
    }
}

impl std::error::Error for Problem {}
