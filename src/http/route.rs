//! What a route is: its path, who may use it, and its handlers.

use actix_web::http::Method;
use outflank_engines::erased::GameType;

pub(super) const GAME: &str = "{game}";

/// Who may use a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    /// Anyone may use it, from any site's page.
    Open,
    /// It makes the server call out, so it stands behind the [`Gate`](super::access::Gate), and gets no CORS header.
    CallsBots,
}

pub(super) struct Route {
    /// Its name in metrics and logs, which never hold a caller's text.
    pub name: &'static str,
    /// A path that has `{game}` in it is served for each game of the catalog.
    pub path: &'static str,
    pub access: Access,
    pub endpoints: &'static [Endpoint],
    /// Whether a success is so routine that only `--log debug` shows it.
    pub is_quiet: bool,
}

/// One method of a route.
pub(super) struct Endpoint {
    pub method: Method,
    /// Attaches the handler to an actix-web route.
    pub attach: fn(actix_web::Route) -> actix_web::Route,
    /// Makes the endpoint's entry in the spec, if it has one.
    pub spec: Option<fn() -> utoipa::openapi::OpenApi>,
}

impl Route {
    pub(super) const fn new(
        name: &'static str,
        path: &'static str,
        access: Access,
        endpoints: &'static [Endpoint],
    ) -> Route {
        Route { name, path, access, endpoints, is_quiet: false }
    }

    pub(super) const fn quiet(self) -> Route {
        Route { is_quiet: true, ..self }
    }

    pub(super) fn is_per_game(&self) -> bool {
        self.path.contains(GAME)
    }

    /// Lists the endpoints that a game has. It has `GET /bot` only if it has the `fragment` protocol.
    pub(super) fn endpoints_for(
        &self,
        game_type: Option<GameType>,
    ) -> impl Iterator<Item = &'static Endpoint> {
        let lacks_get =
            self.path.ends_with(GAME) && game_type.is_some_and(|game_type| game_type.fragment.is_none());
        self.endpoints.iter().filter(move |endpoint| !(lacks_get && endpoint.method == Method::GET))
    }
}
