//! Problems as HTTP replies.

use actix_web::http::{Method, StatusCode, header};
use actix_web::{HttpRequest, HttpResponse, ResponseError};

use super::envelope::calls_bots;
use crate::game::text::quote;
use crate::wire::Problem;

pub(super) const PROBLEM_JSON: &str = "application/problem+json";

impl ResponseError for Problem {
    fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status_code());
        match self.code {
            "overloaded" => response.insert_header((header::RETRY_AFTER, "1")),
            "unauthorized" => response.insert_header((header::WWW_AUTHENTICATE, "Bearer")),
            "request_timeout" => response.force_close(),
            _ => &mut response,
        };
        response.content_type(PROBLEM_JSON).json(self)
    }
}

pub(super) async fn not_found(request: HttpRequest) -> HttpResponse {
    let (path, games) = (quote(request.path()), crate::games::names().join(", "));
    Problem::new(
        "not_found",
        format!("There is no route {path}. The games are {games}; /docs lists the routes."),
    )
    .error_response()
}

/// Answers a browser's preflight, and refuses any other method that is not among `allowed`.
pub(super) async fn other_method(request: HttpRequest, allowed: &'static str) -> HttpResponse {
    if request.method() == Method::OPTIONS && !calls_bots(request.match_info().as_str()) {
        return HttpResponse::NoContent()
            .insert_header((header::ALLOW, allowed))
            .insert_header((header::ACCESS_CONTROL_ALLOW_METHODS, allowed))
            .insert_header((header::ACCESS_CONTROL_ALLOW_HEADERS, "*, authorization, content-type"))
            .insert_header((header::ACCESS_CONTROL_MAX_AGE, 86_400))
            .finish();
    }
    let detail = format!("{} takes {allowed}, not {}.", request.path(), quote(request.method().as_str()));
    let mut response = Problem::new("method_not_allowed", detail).error_response();
    response.headers_mut().insert(header::ALLOW, header::HeaderValue::from_static(allowed));
    response
}
