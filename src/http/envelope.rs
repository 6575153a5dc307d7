//! What every reply gets: a request id, CORS where it is safe, a metric and a log line.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use actix_web::body::MessageBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header::{self, HeaderName, HeaderValue};
use actix_web::middleware::Next;
use actix_web::{Error, web};

use super::config::Logging;
use super::server::Service;
use crate::games::any::Kind;
use crate::wire::Problem;
use crate::wire::naming::random_seed;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

const CALLING_ROUTES: [&str; 4] = ["referee", "tournament", "check", "ask"];
const OTHER_ROUTES: [&str; 10] = [
    "state",
    "play",
    "move",
    "analyse",
    "review",
    "board.svg",
    "games",
    "healthz",
    "metrics",
    "openapi.json",
];

/// One of a fixed few names, so that neither metrics nor logs hold a caller's text.
fn route_name(path: &str) -> &'static str {
    if path.starts_with("/bot/") {
        return "bot";
    }
    let last = path.rsplit('/').next().unwrap_or_default();
    CALLING_ROUTES.into_iter().chain(OTHER_ROUTES).find(|&name| name == last).unwrap_or("other")
}

/// Whether a route makes the server call out. Other sites' pages must not be able to use those.
pub(super) fn calls_bots(path: &str) -> bool {
    CALLING_ROUTES.contains(&route_name(path))
}

/// The caller's or proxy's id, if it is a plain one; otherwise a new one.
fn request_id(request: &ServiceRequest) -> HeaderValue {
    static NEXT: LazyLock<AtomicU64> = LazyLock::new(|| (random_seed().number("requests") >> 2).into());
    let is_plain = |id: &&HeaderValue| {
        id.len() <= 64 && id.as_bytes().iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    request
        .headers()
        .get(REQUEST_ID)
        .filter(is_plain)
        .cloned()
        .unwrap_or_else(|| NEXT.fetch_add(1, Relaxed).into())
}

pub(super) async fn wrap(
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> Result<ServiceResponse<impl MessageBody>, Error> {
    let (began, id) = (Instant::now(), request_id(&request));
    let route = route_name(request.match_info().as_str());
    let mut response = next.call(request).await?;
    let (request, status, taken) = (response.request(), response.status(), began.elapsed());
    if let Some(service) = request.app_data::<web::Data<Service>>() {
        let game = request.app_data::<Kind>().map_or("", |kind| kind.facts().name);
        service.metrics.count(route, game, status.as_u16(), taken);
        let level = match route {
            _ if status.is_server_error() => Logging::Warn,
            "bot" | "healthz" | "metrics" if status.is_success() => Logging::Debug,
            _ => Logging::Info,
        };
        if level <= service.config.log {
            // No query, body or detail is logged: any of them may hold a seed or a credential.
            let code =
                response.response().error().and_then(Error::as_error::<Problem>).map(|problem| problem.code);
            let (id, status, ms) = (id.to_str().ok(), status.as_u16(), taken.as_micros() as f64 / 1000.0);
            let method = crate::game::text::clip(request.method().as_str(), 8);
            if level == Logging::Warn {
                tracing::warn!(id, method, route, game, status, code, ms, "request");
            } else {
                tracing::info!(id, method, route, game, status, code, ms, "request");
            }
        }
    }
    let headers = response.headers_mut();
    headers.insert(REQUEST_ID, id);
    if !CALLING_ROUTES.contains(&route) {
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"));
    }
    Ok(response)
}
