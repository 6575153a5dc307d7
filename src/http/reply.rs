//! Replies and problems as HTTP responses.

use actix_web::body::MessageBody;
use actix_web::http::header::{self, HeaderName, HeaderValue};
use actix_web::http::{Method, StatusCode};
use actix_web::{HttpRequest, HttpResponse, ResponseError};
use serde::Serialize;

use super::routes::{Access, Route};
use crate::game::text::quote;
use crate::games;
use crate::wire::bot::FragmentReply;
use crate::wire::{ErrorCode, Problem};

pub(super) const PROBLEM_JSON: &str = "application/problem+json";
/// Enough for the state of most games, so that writing one seldom has to move it.
const JSON_CAPACITY: usize = 8 << 10;
const PREFLIGHT_MAX_AGE_SECONDS: u32 = 24 * 60 * 60;

fn ok(content_type: HeaderValue, body: impl MessageBody + 'static) -> HttpResponse {
    let mut response = HttpResponse::with_body(StatusCode::OK, body.boxed());
    response.headers_mut().insert(header::CONTENT_TYPE, content_type);
    response
}

pub(super) fn json(reply: &impl Serialize) -> Result<HttpResponse, Problem> {
    let mut body = Vec::with_capacity(JSON_CAPACITY);
    serde_json::to_writer(&mut body, reply).map_err(|_| Problem::internal())?;
    Ok(ok(const { HeaderValue::from_static("application/json") }, body))
}

pub(super) fn svg(picture: String) -> HttpResponse {
    HttpResponse::Ok()
        .content_type("image/svg+xml")
        .insert_header((header::CONTENT_SECURITY_POLICY, "default-src 'none'"))
        .body(picture)
}

/// The `fragment` protocol has no error status, so the cause goes in a header.
pub(super) fn fragment(reply: FragmentReply) -> HttpResponse {
    let mut response = ok(const { HeaderValue::from_static("text/plain") }, reply.board);
    if let Some(cause) = reply.error {
        let cause = cause.try_into().unwrap_or(HeaderValue::from_static("the request cannot be read"));
        response.headers_mut().insert(HeaderName::from_static("outflank-error"), cause);
    }
    response
}

impl ResponseError for Problem {
    fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status_code());
        match self.code {
            ErrorCode::Overloaded => response.insert_header((header::RETRY_AFTER, "1")),
            ErrorCode::Unauthorized => response.insert_header((header::WWW_AUTHENTICATE, "Bearer")),
            // The rest of the body may yet come, and would be read as the next request.
            ErrorCode::RequestTimeout => response.force_close(),
            _ => &mut response,
        };
        response.content_type(PROBLEM_JSON).json(self)
    }
}

pub(super) async fn not_found(request: HttpRequest) -> HttpResponse {
    let path = quote(request.path());
    let games = games::names().join(", ");
    let detail = format!("There is no route {path}. The games are {games}; /docs lists the routes.");
    Problem::new(ErrorCode::NotFound, detail).error_response()
}

/// Answers a browser's preflight for an open route, and refuses any other method that the route lacks.
pub(super) async fn other_method(request: HttpRequest, route: &Route) -> HttpResponse {
    let allowed = route.allowed_methods();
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
