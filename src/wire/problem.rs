//! Errors, as RFC 9457 describes them. This is the one place that gives each code its status.

use serde::Serialize;
use utoipa::ToSchema;

use crate::game::Refusal;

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
    pub code: &'static str,
    /// The moves that were open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legal: Option<Vec<String>>,
    /// The move, event or entry at fault, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<usize>,
}

impl Problem {
    pub(crate) fn new(code: &'static str, detail: impl Into<String>) -> Problem {
        Refusal::new(code, detail).into()
    }

    pub(crate) fn bad_request(detail: impl Into<String>) -> Problem {
        Refusal::bad_request(detail).into()
    }

    pub(crate) fn overloaded(what: &str) -> Problem {
        Problem::new(
            "overloaded",
            format!("The server has all the {what} that it can take: try again shortly."),
        )
    }

    /// A panic on another thread, which is a bug.
    pub(crate) fn internal() -> Problem {
        Problem::new("internal_error", "The server failed; its log has the cause.")
    }
}

impl From<Refusal> for Problem {
    fn from(Refusal { code, detail, legal, at }: Refusal) -> Problem {
        let (status, title) = match code {
            "bad_request" => (400, "Bad Request"),
            "unauthorized" => (401, "Unauthorized"),
            "address_not_allowed" => (403, "Forbidden"),
            "not_found" => (404, "Not Found"),
            "method_not_allowed" => (405, "Method Not Allowed"),
            "request_timeout" => (408, "Request Timeout"),
            "too_large" => (413, "Content Too Large"),
            "unsupported_media_type" => (415, "Unsupported Media Type"),
            "internal_error" => (500, "Internal Server Error"),
            "engine_failed" => (502, "Bad Gateway"),
            "overloaded" => (503, "Service Unavailable"),
            _ => (422, "Unprocessable Content"),
        };
        Problem { title, status, detail, code, legal, at }
    }
}

impl std::fmt::Display for Problem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.detail)
    }
}

impl std::error::Error for Problem {}
