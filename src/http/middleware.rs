//! What every request gets: an id, CORS where it is safe, a metric, a log line, and a mark on its connection.

use std::rc::Rc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use actix_web::dev::{Service, ServiceRequest, ServiceResponse};
use actix_web::http::ConnectionType;
use actix_web::http::header::{
    ACCESS_CONTROL_ALLOW_ORIGIN, ACCESS_CONTROL_EXPOSE_HEADERS, HeaderName, HeaderValue, ORIGIN,
};
use actix_web::web::Data;
use actix_web::{Error, HttpMessage};
use futures_util::TryFutureExt;
use outflank_arena::random::random_seed;
use outflank_rules::game::text::clip;

use super::call::Mount;
use super::callers::Holder;
use super::config::Logging;
use super::connections::{Connection, Phase, enter_phase};
use super::reply::{EXPOSED_HEADERS, Rejection};
use super::route::{Access, Route};
use super::{routes, service};

static REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");
const ANY_ORIGIN: HeaderValue = HeaderValue::from_static("*");
const MAX_ID_BYTES: usize = 64;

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
    enter_phase(Connection::of(request.request()), Phase::Working);
    app.call(request).map_ok(move |response| finish(response, id, began))
}

/// Returns the id that the caller or a proxy gave, if it is safe to log, and otherwise a new one.
fn request_id(request: &ServiceRequest) -> HeaderValue {
    // A random start keeps the ids of replicas apart.
    static NEXT: LazyLock<AtomicU64> = LazyLock::new(|| (random_seed().number("requests") >> 2).into());

    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-';
    match request.headers().get(&REQUEST_ID) {
        Some(id) if id.len() <= MAX_ID_BYTES && id.as_bytes().iter().all(is_plain) => id.clone(),
        _ => NEXT.fetch_add(1, Relaxed).into(),
    }
}

/// Counts and logs a response, and adds the headers that every response has.
fn finish(mut response: ServiceResponse, id: HeaderValue, began: Instant) -> ServiceResponse {
    let now = Instant::now();
    let taken = now - began;
    let connection = Connection::of(response.request());
    enter_phase(connection, Phase::Idle(now));
    if connection.is_some_and(|connection| connection.is_surplus) {
        response.response_mut().head_mut().set_connection_type(ConnectionType::Close);
    }

    let Some(mount) = find_mount(&response) else { return response };
    mount.meter.count(&mount.service.metrics, response.status(), taken);
    let has_keys = mount.service.callers.has_keys();
    let holder = has_keys.then(|| response.request().extensions().get::<Arc<Holder>>().cloned()).flatten();
    if let Some(holder) = &holder {
        mount.service.metrics.count_for_key(holder, response.status());
    }
    let level = log_level(mount.route, &response);
    if level <= mount.service.config.log {
        log(level, &mount, &response, &id, holder.as_deref(), taken);
    }

    let is_from_page = response.request().headers().contains_key(ORIGIN);
    let headers = response.headers_mut();
    headers.insert(REQUEST_ID.clone(), id);
    if mount.route.access == Access::Open {
        headers.insert(ACCESS_CONTROL_ALLOW_ORIGIN, ANY_ORIGIN);
        if is_from_page {
            headers.insert(ACCESS_CONTROL_EXPOSE_HEADERS, EXPOSED_HEADERS);
        }
    }
    response
}

/// The page, the API browser and unknown paths are not in the table, so they get a mount for the occasion.
fn find_mount(response: &ServiceResponse) -> Option<Rc<Mount>> {
    let request = response.request();
    Mount::of(request).cloned().or_else(|| {
        let route = routes::nearest(request.match_info().as_str());
        Some(Mount::new(route, None, request.app_data::<Data<service::Service>>()?.clone()))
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

/// Logs one request. Its query, its body and a problem's detail are left out, since any of them may hold a
/// seed or a credential.
fn log(
    level: Logging,
    mount: &Mount,
    response: &ServiceResponse,
    id: &HeaderValue,
    holder: Option<&Holder>,
    taken: Duration,
) {
    let key = holder.map(|holder| holder.name.as_str());
    let id = id.to_str().ok();
    let method = clip(response.request().method().as_str(), 8);
    let route = mount.meter.route;
    let game = mount.meter.game;
    let status = response.status().as_u16();
    let problem = response.response().error().and_then(Error::as_error::<Rejection>);
    let code = problem.map(|Rejection(problem)| problem.code.name());
    let ms = taken.as_micros() as f64 / 1000.0;

    if level == Logging::Warn {
        tracing::warn!(id, key, method, route, game, status, code, ms, "request");
    } else {
        tracing::info!(id, key, method, route, game, status, code, ms, "request");
    }
}
