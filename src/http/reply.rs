//! Replies and problems as HTTP responses.

use std::fmt;
use std::io::{self, Write};

use actix_web::body::MessageBody;
use actix_web::http::header::{self, HeaderName, HeaderValue};
use actix_web::http::{Method, StatusCode};
use actix_web::{HttpRequest, HttpResponse, ResponseError};
use outflank_arena::pool::memory::Reservation;
use outflank_arena::wire::bot::FragmentReply;
use outflank_arena::wire::{ErrorCode, Problem};
use outflank_engines::catalog;
use outflank_engines::erased::GameType;
use outflank_rules::game::text::quote;
use serde::Serialize;

use super::download;
use super::route::{Access, Route};

pub(super) const PROBLEM_JSON: &str = "application/problem+json";
const JSON: &str = "application/json";
const SVG: &str = "image/svg+xml";
/// A longer reply is sent in pieces.
const LONG_REPLY: usize = 64 << 10;
/// Enough for the state of most games, so that writing one seldom has to move it.
const JSON_CAPACITY: usize = 8 << 10;
/// What a page of another origin may read, besides the standard headers.
pub(super) const EXPOSED_HEADERS: HeaderValue =
    HeaderValue::from_static("Outflank-Error, Retry-After, X-Request-Id");
const PREFLIGHT_MAX_AGE_SECONDS: u32 = 24 * 60 * 60;

/// What a handler returns.
pub(super) type Reply = Result<HttpResponse, Rejection>;

/// A problem on its way to the caller.
#[derive(Debug)]
pub(crate) struct Rejection(pub Problem);

fn ok(content_type: HeaderValue, body: impl MessageBody + 'static) -> HttpResponse {
    let mut response = HttpResponse::with_body(StatusCode::OK, body.boxed());
    response.headers_mut().insert(header::CONTENT_TYPE, content_type);
    response
}

/// A reply's body, while it is short.
struct ShortBody(Vec<u8>);

impl Write for ShortBody {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.0.len() + bytes.len() > LONG_REPLY {
            return Err(io::ErrorKind::WriteZero.into());
        }
        self.0.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `memory` covers `reply`, and is held until that is sent.
pub(super) fn json(
    request: &HttpRequest,
    reply: impl Serialize + Send + 'static,
    memory: Reservation,
) -> Reply {
    let mut body = ShortBody(Vec::with_capacity(JSON_CAPACITY));
    if serde_json::to_writer(&mut body, &reply).is_ok() {
        return Ok(ok(const { HeaderValue::from_static(JSON) }, body.0));
    }
    json_in_pieces(request, reply, memory)
}

/// As [`json`], but all of it is serialised on a thread of its own.
pub(super) fn json_in_pieces(
    request: &HttpRequest,
    reply: impl Serialize + Send + 'static,
    memory: Reservation,
) -> Reply {
    let pieces = download::pieces(move |out| {
        let _memory = memory;
        Ok(serde_json::to_writer(out, &reply)?)
    });
    Ok(download::streamed(request, JSON, pieces?))
}

/// What `write` writes, to be saved as `name`, which is never a caller's text.
pub(super) fn file(
    request: &HttpRequest,
    name: &str,
    content_type: &'static str,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
    memory: Reservation,
) -> Reply {
    let disposition =
        format!("attachment; filename=\"{name}\"").try_into().map_err(|_| Problem::internal())?;
    let pieces = download::pieces(move |out| {
        let _memory = memory;
        write(out)
    });

    let mut response = download::streamed(request, content_type, pieces?);
    response.headers_mut().insert(header::CONTENT_DISPOSITION, disposition);
    Ok(response)
}

pub(super) fn svg(request: &HttpRequest, picture: String, memory: Reservation) -> Reply {
    let mut response = if picture.len() <= LONG_REPLY {
        ok(HeaderValue::from_static(SVG), picture)
    } else {
        let pieces = download::pieces(move |out| {
            let _memory = memory;
            out.write_all(picture.as_bytes())
        });
        download::streamed(request, SVG, pieces?)
    };

    response
        .headers_mut()
        .insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static("default-src 'none'"));
    Ok(response)
}

/// The `fragment` protocol has no error status, so the cause goes in a header.
pub(super) fn fragment(reply: FragmentReply) -> HttpResponse {
    let mut response = ok(const { HeaderValue::from_static("text/plain") }, reply.board);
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
    let allowed = route.allowed_methods(game_type);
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
