//! The table of routes. The router, CORS, the token, the metrics and the spec all follow from it.

use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::Method;
use actix_web::middleware::{Next, from_fn};
use actix_web::web::{self, ServiceConfig};
use actix_web::{Resource, guard};
use outflank_engines::catalog::games;
use outflank_engines::erased::GameType;
use utoipa::OpenApi;

use super::call::Mount;
use super::handlers::{bot, engine, files, referee, report, rules, system};
use super::reply::{self, Rejection};
use super::route::Access::{CallsBots, Open};
use super::route::{Endpoint, GAME, Route};
use super::service::Service;

/// Makes an [`Endpoint`] from a handler. Its `#[utoipa::path]` gives its entry in the spec, unless it is
/// `unlisted`.
macro_rules! endpoint {
    ($method:ident unlisted $module:ident::$handler:ident) => {
        Endpoint { method: Method::$method, attach: |route| route.to($module::$handler), spec: None }
    };
    ($method:ident $module:ident::$handler:ident) => {{
        #[derive(OpenApi)]
        #[openapi(paths($module::$handler))]
        struct Spec;

        Endpoint {
            method: Method::$method,
            attach: |route| route.to($module::$handler),
            spec: Some(Spec::openapi),
        }
    }};
}

/// The router tries the routes in this order, so the busiest come first.
#[rustfmt::skip]
pub(super) static ROUTES: &[Route] = &[
    Route::new("bot", "/bot/{game}", Open, &[endpoint!(GET bot::get_bot), endpoint!(POST bot::post_bot)]).quiet(),

    Route::new("move",    "/v1/{game}/move",    Open, &[endpoint!(POST engine::best_move), endpoint!(GET engine::look_up_move)]),
    Route::new("analyse", "/v1/{game}/analyse", Open, &[endpoint!(POST engine::analyse), endpoint!(GET engine::look_up_analysis)]),
    Route::new("review",  "/v1/{game}/review",  Open, &[endpoint!(POST engine::review)]),
    Route::new("batch",   "/v1/{game}/batch",   Open, &[endpoint!(POST engine::batch)]),
    Route::new("state",   "/v1/{game}/state",   Open, &[endpoint!(POST rules::state)]),
    Route::new("play",    "/v1/{game}/play",    Open, &[endpoint!(POST rules::play)]),
    Route::new("board.svg", "/v1/{game}/board.svg", Open, &[
        endpoint!(GET rules::get_board),
        endpoint!(POST rules::post_board),
    ]),

    Route::new("referee",    "/v1/{game}/referee",    CallsBots, &[endpoint!(POST referee::referee)]),
    Route::new("tournament", "/v1/{game}/tournament", CallsBots, &[endpoint!(POST referee::tournament)]),
    Route::new("check",      "/v1/{game}/check",      CallsBots, &[endpoint!(POST referee::check)]),
    Route::new("ask",        "/v1/{game}/ask",        CallsBots, &[endpoint!(POST referee::ask)]),

    Route::new("report",       "/v1/{game}/report", Open, &[endpoint!(POST report::report)]),
    Route::new("games.read",   "/v1/games/read",    Open, &[endpoint!(POST files::read_games)]),
    Route::new("rosters.read", "/v1/rosters/read",  Open, &[endpoint!(POST files::read_roster)]),

    Route::new("games",        "/v1/games",     Open, &[endpoint!(GET system::catalog)]),
    Route::new("healthz",      "/healthz",      Open, &[endpoint!(GET system::health)]).quiet(),
    Route::new("metrics",      "/metrics",      Open, &[endpoint!(GET system::metrics)]).quiet(),
    Route::new("openapi.json", "/openapi.json", Open, &[endpoint!(GET unlisted system::openapi)]),
    Route::new(OTHER,          "/docs",         Open, &[endpoint!(GET unlisted system::docs)]),
];

/// The name in metrics and logs of whatever has none of its own, such as the page's files.
const OTHER: &str = "other";

/// Finds the route that an unknown path was meant for, so that `/v1/chess/move` is counted as `move`.
pub(super) fn nearest(path: &str) -> &'static Route {
    static NONE: Route = Route::new(OTHER, "", Open, &[]);

    let is_near = |route: &&Route| match route.path.strip_suffix(GAME) {
        Some(prefix) => path.starts_with(prefix),
        None => path.rsplit('/').next() == route.path.rsplit('/').next(),
    };
    ROUTES.iter().find(is_near).unwrap_or(&NONE)
}

/// Adds every route to one worker's app.
pub(super) fn mount(app: &mut ServiceConfig, service: &web::Data<Service>) {
    for route in ROUTES {
        if !route.is_per_game() {
            app.service(resource(route, route.path, None, service));
            continue;
        }

        // Each game's path is spelled out, which the router matches faster than a pattern.
        for &game_type in games() {
            let path = route.path.replace(GAME, game_type.name);
            app.service(resource(route, &path, Some(game_type), service));

            // A bot's URL is typed into other referees, some of which add a slash.
            if route.path.ends_with(GAME) {
                app.service(resource(route, &format!("{path}/"), Some(game_type), service));
            }
        }
    }
}

fn resource(
    route: &'static Route,
    path: &str,
    game_type: Option<GameType>,
    service: &web::Data<Service>,
) -> Resource {
    let mut resource = web::resource(path)
        .app_data(Mount::new(route, game_type, service.clone()))
        .default_service(web::to(move |request| reply::other_method(request, route, game_type)));

    for endpoint in route.endpoints_for(game_type) {
        let method = match endpoint.method {
            Method::GET => web::route().guard(guard::Any(guard::Get()).or(guard::Head())),
            _ => web::method(endpoint.method.clone()),
        };
        let handler = (endpoint.attach)(method);
        resource = resource.route(match route.access {
            Open => handler,
            CallsBots => handler.wrap(from_fn(guard_bot_calls)),
        });
    }
    resource
}

/// The middleware of every route that calls bots. It runs before any of the body is read.
async fn guard_bot_calls(
    service: web::Data<Service>,
    request: ServiceRequest,
    next: Next<BoxBody>,
) -> actix_web::Result<ServiceResponse> {
    let caller = service.identify(request.request());
    match caller.and_then(|caller| service.gate.check(request.request(), &caller)) {
        Ok(()) => next.call(request).await,
        Err(problem) => Ok(request.error_response(Rejection(problem))),
    }
}
