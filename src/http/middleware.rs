//! What every reply gets: a request id, CORS where it is safe, a metric and a log line.

use std::rc::Rc;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use actix_web::Error;
use actix_web::dev::{Service, ServiceRequest, ServiceResponse};
use actix_web::http::header::{ACCESS_CONTROL_ALLOW_ORIGIN, HeaderName, HeaderValue};
use actix_web::web::Data;
use futures_util::TryFutureExt;

use super::call::Mount;
use super::config::Logging;
use super::routes::{Access, Route};
use super::server;
use crate::game::Seed;
use crate::game::text::clip;
use crate::wire::Problem;

static REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const ANY_ORIGIN: HeaderValue = HeaderValue::from_static("*");
const LONGEST_ID: usize = 64;

/// Wraps the whole app. Unlike `middleware::from_fn`, it costs a request no allocation.
pub(super) fn observe<S>(
    request: ServiceRequest,
    app: &S,
) -> impl Future<Output = Result<ServiceResponse, Error>> + use<S>
where
    S: Service<ServiceRequest, Response = ServiceResponse, Error = Error>,
{
    let began = Instant::now();
    let id = request_id(&request);
    app.call(request).map_ok(move |response| finish(response, id, began.elapsed()))
}

/// The caller's or proxy's id, if it is safe to log; otherwise a new one.
fn request_id(request: &ServiceRequest) -> HeaderValue {
    // A random start keeps the ids of replicas apart.
    static NEXT: LazyLock<AtomicU64> = LazyLock::new(|| (Seed::random().number("requests") >> 2).into());

    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-';
    match request.headers().get(&REQUEST_ID) {
        Some(id) if id.len() <= LONGEST_ID && id.as_bytes().iter().all(is_plain) => id.clone(),
        _ => NEXT.fetch_add(1, Relaxed).into(),
    }
}

fn finish(mut response: ServiceResponse, id: HeaderValue, taken: Duration) -> ServiceResponse {
    let Some(mount) = find_mount(&response) else { return response };
    let shared = &mount.service.shared;

    mount.meter.count(&shared.metrics, response.status(), taken);
    let level = log_level(mount.route, &response);
    if level <= shared.config.log {
        log(level, &mount, &response, &id, taken);
    }

    let headers = response.headers_mut();
    headers.insert(REQUEST_ID.clone(), id);
    if mount.route.access == Access::Open {
        headers.insert(ACCESS_CONTROL_ALLOW_ORIGIN, ANY_ORIGIN);
    }
    response
}

/// The page, the API browser and unknown paths are not in the table, so they get a mount for the occasion.
fn find_mount(response: &ServiceResponse) -> Option<Rc<Mount>> {
    let request = response.request();
    Mount::of(request).cloned().or_else(|| {
        let route = Route::nearest(request.match_info().as_str());
        Some(Mount::new(route, None, request.app_data::<Data<server::Service>>()?.clone()))
    })
}

fn log_level(route: &Route, response: &ServiceResponse) -> Logging {
    if response.status().is_server_error() {
        Logging::Warn
    } else if response.status().is_success() && route.is_quiet {
        Logging::Debug
    } else {
        Logging::Info
    }
}

/// No query, body or detail is logged: any of them may hold a seed or a credential.
fn log(level: Logging, mount: &Mount, response: &ServiceResponse, id: &HeaderValue, taken: Duration) {
    let id = id.to_str().ok();
    let method = clip(response.request().method().as_str(), 8);
    let route = mount.meter.route;
    let game = mount.meter.game;
    let status = response.status().as_u16();
    let problem = response.response().error().and_then(Error::as_error::<Problem>);
    let code = problem.map(|problem| problem.code.name());
    let ms = taken.as_micros() as f64 / 1000.0;

    if level == Logging::Warn {
        tracing::warn!(id, method, route, game, status, code, ms, "request");
    } else {
        tracing::info!(id, method, route, game, status, code, ms, "request");
    }
}
