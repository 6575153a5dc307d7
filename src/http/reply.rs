//! Replies and problems as HTTP responses.

use std::fmt;
use std::io::{self, Write};

use actix_web::body::MessageBody;
use actix_web::http::header::{self, HeaderName, HeaderValue};
use actix_web::http::{Method, StatusCode};
use actix_web::{HttpRequest, HttpResponse, ResponseError};
use outflank_arena::wire::bot::FragmentReply;
use outflank_arena::wire::{ErrorCode, Problem};
use outflank_engines::catalog;
use outflank_engines::erased::GameType;
use outflank_rules::game::text::quote;
use serde::Serialize;

use super::route::{Access, Route};

pub(super) const PROBLEM_JSON: &str = "application/problem+json";
pub(super) const JSON: &str = "application/json";
pub(super) const SVG: &str = "image/svg+xml";
/// A longer reply is sent in pieces.
pub(super) const MAX_SHORT_REPLY_BYTES: usize = 64 << 10;
/// This is enough for the state of most games, so that the buffer seldom has to grow.
const JSON_CAPACITY: usize = 8 << 10;
/// These are the headers that a page of another origin may read, besides the standard ones.
pub(super) const EXPOSED_HEADERS: HeaderValue =
    HeaderValue::from_static("Outflank-Error, Retry-After, X-Request-Id");
const PREFLIGHT_MAX_AGE_SECONDS: u32 = 24 * 60 * 60;

/// What a handler returns.
pub(super) type Reply = Result<HttpResponse, Rejection>;

/// A problem on its way to the caller.
#[derive(Debug)]
pub(crate) struct Rejection(pub Problem);

pub(super) fn ok(content_type: HeaderValue, body: impl MessageBody + 'static) -> HttpResponse {
    let mut response = HttpResponse::with_body(StatusCode::OK, body.boxed());
    response.headers_mut().insert(header::CONTENT_TYPE, content_type);
    response
}

/// A buffer that refuses to grow beyond [`MAX_SHORT_REPLY_BYTES`].
struct ShortBody(Vec<u8>);

impl Write for ShortBody {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.0.len() + bytes.len() > MAX_SHORT_REPLY_BYTES {
            return Err(io::ErrorKind::WriteZero.into());
        }
        self.0.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Serialises `reply` as a whole response, or returns `None` if it is long enough to be sent in pieces.
pub(super) fn short_json(reply: &impl Serialize) -> Option<HttpResponse> {
    let mut body = ShortBody(Vec::with_capacity(JSON_CAPACITY));
    serde_json::to_writer(&mut body, reply).ok()?;
    Some(ok(const { HeaderValue::from_static(JSON) }, body.0))
}

/// The `fragment` protocol has no error status, so the cause goes in a header, as a version does.
pub(super) fn fragment(reply: FragmentReply) -> HttpResponse {
    let mut response = ok(const { HeaderValue::from_static("text/plain") }, reply.board);
    if let Some(version) = reply.version.and_then(|version| version.try_into().ok()) {
        response.headers_mut().insert(HeaderName::from_static("bot-version"), version);
    }
    if let Some(cause) = reply.error {
        let cause = cause.try_into().unwrap_or(HeaderValue::from_static("the request cannot be read"));
        response.headers_mut().insert(HeaderName::from_static("outflank-error"), cause);
        response.headers_mut().insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, EXPOSED_HEADERS);
    }
    response
}

impl<T: Into<Problem>> From<T> for Rejection {
    fn from(problem: T) -> Rejection {
        Rejection(problem.into())
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl ResponseError for Rejection {
    fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(self.0.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status_code());
        match self.0.code {
            ErrorCode::Overloaded => response.insert_header((header::RETRY_AFTER, "1")),
            ErrorCode::OverBudget { retry_after_seconds } => {
                response.insert_header((header::RETRY_AFTER, retry_after_seconds))
            }
            ErrorCode::Unauthorized => response.insert_header((header::WWW_AUTHENTICATE, "Bearer")),
            // The rest of the body may yet come, and would be read as the next request.
            ErrorCode::RequestTimeout => response.force_close(),
            _ => &mut response,
        };
        response.content_type(PROBLEM_JSON).json(&self.0)
    }
}

pub(super) async fn not_found(request: HttpRequest) -> HttpResponse {
    let path = quote(request.path());
    let games = catalog::names().join(", ");
    let detail = format!("There is no route {path}. The games are {games}; /docs lists the routes.");
    Rejection(Problem::new(ErrorCode::NotFound, detail)).error_response()
}

/// Answers a browser's preflight for an open route, and refuses any other method that the route lacks.
pub(super) async fn other_method(
    request: HttpRequest,
    route: &Route,
    game_type: Option<GameType>,
) -> HttpResponse {
    let methods: Vec<_> = route.endpoints_for(game_type).map(|endpoint| endpoint.method.as_str()).collect();
    let allowed = methods.join(", ");
    if request.method() == Method::OPTIONS && route.access == Access::Open {
        return HttpResponse::NoContent()
            .insert_header((header::ALLOW, allowed.as_str()))
            .insert_header((header::ACCESS_CONTROL_ALLOW_METHODS, allowed))
            .insert_header((header::ACCESS_CONTROL_ALLOW_HEADERS, "*, authorization, content-type"))
            .insert_header((header::ACCESS_CONTROL_MAX_AGE, PREFLIGHT_MAX_AGE_SECONDS))
            .finish();
    }

    let detail = format!("{} takes {allowed}, not {}.", request.path(), quote(request.method().as_str()));
    HttpResponse::MethodNotAllowed()
        .insert_header((header::ALLOW, allowed))
        .content_type(PROBLEM_JSON)
        .json(Problem::new(ErrorCode::MethodNotAllowed, detail))
}
