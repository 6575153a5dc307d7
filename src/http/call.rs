//! What a handler knows of its request.

use std::future::{Ready, ready};
use std::rc::Rc;
use std::time::Instant;

use actix_web::dev::Payload;
use actix_web::http::header::{CONTENT_LENGTH, HeaderName};
use actix_web::{FromRequest, HttpRequest, web};
use serde::de::DeserializeOwned;

use super::metrics::Meter;
use super::routes::Route;
use super::server::Service;
use crate::games::any::Kind;
use crate::ops::Context;
use crate::wire::{Limits, Problem, bulk, json};

/// One worker's instance of a route, for one game. The router hands it to the handler and the middleware.
pub(super) struct Mount {
    pub route: &'static Route,
    kind: Option<Kind>,
    pub service: web::Data<Service>,
    pub meter: Meter,
}

impl Mount {
    pub(super) fn new(route: &'static Route, kind: Option<Kind>, service: web::Data<Service>) -> Rc<Mount> {
        let game = kind.map_or("", |kind| kind.facts().name);
        Rc::new(Mount { route, kind, service, meter: Meter::new(route.name, game) })
    }

    pub(super) fn of(request: &HttpRequest) -> Option<&Rc<Mount>> {
        request.app_data()
    }
}

/// A request to one of a game's routes.
pub(crate) struct Call {
    pub(super) kind: Kind,
    pub(super) request: HttpRequest,
    pub(super) arrived: Instant,
    mount: Rc<Mount>,
    payload: Payload,
}

impl FromRequest for Call {
    type Error = Problem;
    type Future = Ready<Result<Call, Problem>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        ready(Call::new(request, payload).ok_or_else(Problem::internal))
    }
}

impl Call {
    /// `None` where the route has no game.
    fn new(request: &HttpRequest, payload: &mut Payload) -> Option<Call> {
        let mount = Mount::of(request)?.clone();
        Some(Call {
            kind: mount.kind?,
            request: request.clone(),
            arrived: Instant::now(),
            mount,
            payload: payload.take(),
        })
    }

    pub(super) fn service(&self) -> &web::Data<Service> {
        &self.mount.service
    }

    pub(super) fn context(&self) -> &Context {
        &self.service().context
    }

    pub(super) fn limits(&self) -> &Limits {
        &self.context().limits
    }

    pub(super) fn query(&self) -> &str {
        self.request.query_string()
    }

    pub(super) fn header(&self, name: HeaderName) -> &str {
        header(&self.request, name)
    }

    /// Reads a JSON body, and hands it to an operation or to its check.
    pub(super) async fn read_json<R: DeserializeOwned, T: Send + 'static>(
        &mut self,
        check: impl FnOnce(R, Kind, &Limits) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let most_bytes = self.limits().body_bytes;
        self.read_body(most_bytes, |body, kind, limits| check(json::read(body)?, kind, limits)).await
    }

    /// Reads a body of at most `most_bytes`, and hands it to `parse`. A large one is parsed off the worker,
    /// which would otherwise keep its other connections waiting.
    pub(super) async fn read_body<T: Send + 'static>(
        &mut self,
        most_bytes: u32,
        parse: impl FnOnce(&[u8], Kind, &Limits) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let kind = self.kind;
        let bodies = &self.mount.service.shared.bodies;
        let limits = &self.mount.service.context.limits;

        let declared = header(&self.request, CONTENT_LENGTH).parse().ok();
        let body = bodies.receive(&mut self.payload, declared, most_bytes as usize).await?;
        if !body.is_large() {
            return parse(&body.bytes, kind, limits);
        }

        let limits = limits.clone();
        let parsing = bodies.parse_in_turn(body, move |bytes| {
            bulk::check(bytes, &limits)?;
            parse(bytes, kind, &limits)
        });
        parsing.await
    }
}

/// A header's text; empty where it is absent, or is not text.
pub(super) fn header(request: &HttpRequest, name: HeaderName) -> &str {
    request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}
