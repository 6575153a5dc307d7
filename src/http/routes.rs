//! The table of routes. The router, CORS, the token, the metrics and the spec all follow from it.

use actix_web::http::Method;
use actix_web::middleware::from_fn;
use actix_web::web::{self, ServiceConfig};
use actix_web::{Resource, guard};
use utoipa::OpenApi;

use super::call::Mount;
use super::handlers::{bot, engine, files, referee, report, rules, system};
use super::server::Service;
use super::{access, reply};
use crate::games::CATALOG;
use crate::games::any::Kind;
use Access::{CallsBots, Open};

/// A handler, with the entry for the spec that its `#[utoipa::path]` gives, unless it is `unlisted`.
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

    Route::new("move",    "/v1/{game}/move",    Open, &[endpoint!(POST engine::best_move)]),
    Route::new("analyse", "/v1/{game}/analyse", Open, &[endpoint!(POST engine::analyse)]),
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
const GAME: &str = "{game}";

/// Who may use a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    /// Anyone, from any site's page.
    Open,
    /// It makes the server call out, so it stands behind the [`Gate`](access::Gate), and gets no CORS header.
    CallsBots,
}

pub(super) struct Route {
    /// Its name in metrics and logs, which never hold a caller's text.
    pub name: &'static str,
    /// With `{game}`, it is served for each game of the catalog.
    pub path: &'static str,
    pub access: Access,
    pub endpoints: &'static [Endpoint],
    /// Whether a success is so routine that only `--log debug` shows it.
    pub is_quiet: bool,
}

/// One method of a route.
pub(super) struct Endpoint {
    pub method: Method,
    attach: fn(actix_web::Route) -> actix_web::Route,
    pub spec: Option<fn() -> utoipa::openapi::OpenApi>,
}

impl Route {
    const fn new(
        name: &'static str,
        path: &'static str,
        access: Access,
        endpoints: &'static [Endpoint],
    ) -> Route {
        Route { name, path, access, endpoints, is_quiet: false }
    }

    const fn quiet(self) -> Route {
        Route { is_quiet: true, ..self }
    }

    /// The route that a path was meant for, where the router had none: `/v1/chess/move` is counted as `move`.
    pub(super) fn nearest(path: &str) -> &'static Route {
        static NONE: Route = Route::new(OTHER, "", Open, &[]);

        let is_near = |route: &&Route| match route.path.strip_suffix(GAME) {
            Some(prefix) => path.starts_with(prefix),
            None => path.rsplit('/').next() == route.path.rsplit('/').next(),
        };
        ROUTES.iter().find(is_near).unwrap_or(&NONE)
    }

    pub(super) fn is_per_game(&self) -> bool {
        self.path.contains(GAME)
    }

    /// The value of an `Allow` header.
    pub(super) fn allowed_methods(&self, kind: Option<Kind>) -> String {
        let methods = self.endpoints_for(kind).map(|endpoint| endpoint.method.as_str());
        methods.collect::<Vec<_>>().join(", ")
    }

    /// A game has `GET /bot` only if it has the `fragment` protocol.
    fn endpoints_for(&self, kind: Option<Kind>) -> impl Iterator<Item = &'static Endpoint> {
        let lacks_get = self.path.ends_with(GAME) && kind.is_some_and(|kind| kind.facts().fragment.is_none());
        self.endpoints.iter().filter(move |endpoint| !(lacks_get && endpoint.method == Method::GET))
    }

    fn resource(&'static self, path: &str, kind: Option<Kind>, service: &web::Data<Service>) -> Resource {
        let mut resource = web::resource(path)
            .app_data(Mount::new(self, kind, service.clone()))
            .default_service(web::to(move |request| reply::other_method(request, self, kind)));

        for endpoint in self.endpoints_for(kind) {
            let method = match endpoint.method {
                Method::GET => web::route().guard(guard::Any(guard::Get()).or(guard::Head())),
                _ => web::method(endpoint.method.clone()),
            };
            let handler = (endpoint.attach)(method);
            resource = resource.route(match self.access {
                Open => handler,
                CallsBots => handler.wrap(from_fn(access::check)),
            });
        }
        resource
    }
}

/// Adds every route to one worker's app.
pub(super) fn mount(app: &mut ServiceConfig, service: &web::Data<Service>) {
    for route in ROUTES {
        if !route.is_per_game() {
            app.service(route.resource(route.path, None, service));
            continue;
        }

        // Each game's path is spelled out, which the router matches faster than a pattern.
        for &kind in CATALOG {
            let path = route.path.replace(GAME, kind.facts().name);
            app.service(route.resource(&path, Some(kind), service));

            // A bot's URL is typed into other referees, some of which add a slash.
            if route.path.ends_with(GAME) {
                app.service(route.resource(&format!("{path}/"), Some(kind), service));
            }
        }
    }
}
