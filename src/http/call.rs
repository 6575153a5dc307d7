//! What a handler knows of its request.

use std::future::{Ready, ready};
use std::io::{self, Write};
use std::rc::Rc;
use std::time::Instant;

use actix_web::dev::Payload;
use actix_web::http::header::{CONTENT_LENGTH, HeaderName};
use actix_web::{FromRequest, HttpRequest, web};
use outflank_arena::pool::memory::{Footprint, Reservation};
use outflank_arena::wire::{Limits, Problem, json};
use outflank_engines::erased::GameType;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::body::{LARGE_BODY, UNCOUNTED_BYTES, Upload};
use super::connections::Connection;
use super::metrics::Meter;
use super::reply::{self, Rejection, Reply};
use super::request::header;
use super::route::Route;
use super::service::Service;
use crate::ops::Context;

/// One worker's instance of a route, for one game. The router hands it to the handler and the middleware.
pub(super) struct Mount {
    pub route: &'static Route,
    game_type: Option<GameType>,
    pub service: web::Data<Service>,
    pub meter: Meter,
}

impl Mount {
    pub(super) fn new(
        route: &'static Route,
        game_type: Option<GameType>,
        service: web::Data<Service>,
    ) -> Rc<Mount> {
        let game = game_type.map_or("", |game_type| game_type.name);
        Rc::new(Mount { route, game_type, service, meter: Meter::new(route.name, game) })
    }

    pub(super) fn of(request: &HttpRequest) -> Option<&Rc<Mount>> {
        request.app_data()
    }
}

/// A request to one of a game's routes, or with `()` to a route that has no game.
pub(crate) struct Call<K = GameType> {
    pub(super) game_type: K,
    pub(super) request: HttpRequest,
    pub(super) arrived: Instant,
    /// Covers what the request holds at each step: its body, what that is read as, and its reply.
    pub(super) memory: Reservation,
    mount: Rc<Mount>,
    payload: Payload,
}

impl FromRequest for Call {
    type Error = Rejection;
    type Future = Ready<Result<Call, Rejection>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        ready(Call::new(request, payload, |mount| mount.game_type))
    }
}

impl FromRequest for Call<()> {
    type Error = Rejection;
    type Future = Ready<Result<Call<()>, Rejection>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        ready(Call::new(request, payload, |_| Some(())))
    }
}

impl<K> Call<K> {
    fn new(
        request: &HttpRequest,
        payload: &mut Payload,
        game_type: fn(&Mount) -> Option<K>,
    ) -> Result<Self, Rejection> {
        if Connection::of(request).is_some_and(|connection| connection.is_surplus) {
            return Err(Problem::overloaded("connections").into());
        }

        let mount = Mount::of(request).ok_or_else(Problem::internal)?.clone();
        Ok(Call {
            game_type: game_type(&mount).ok_or_else(Problem::internal)?,
            request: request.clone(),
            arrived: Instant::now(),
            memory: mount.service.context.pool().empty_reservation(),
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

    async fn receive(&mut self, max_bytes: u32) -> Result<Vec<u8>, Problem> {
        let upload = Upload {
            payload: &mut self.payload,
            declared: header(&self.request, CONTENT_LENGTH).parse().ok(),
            most: max_bytes as usize,
            connection: Connection::of(&self.request).map(AsRef::as_ref),
            memory: &mut self.memory,
        };
        upload.receive(&self.mount.service.context.limits).await
    }

    /// Reads a body that is a file, of at most `max_bytes`, and hands it to `open` off the worker.
    /// `need` gives the most memory that this takes.
    pub(super) async fn read_file<T: Footprint + Send + 'static>(
        &mut self,
        max_bytes: u32,
        need: fn(&[u8]) -> usize,
        open: impl FnOnce(Vec<u8>, &Limits) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let file = self.receive(max_bytes).await?;
        let service = self.service().clone();
        let limits = service.context.limits.clone();

        let opened;
        (opened, self.memory) = service.parsers.open(file, need, self.take_memory(), limits, open).await?;
        Ok(opened)
    }

    /// Makes the request's memory that which `value` needs.
    pub(super) async fn hold(&mut self, value: &impl Footprint) -> Result<(), Problem> {
        let bytes = value.footprint();
        self.memory.resize(if bytes > UNCOUNTED_BYTES { bytes } else { 0 }).await
    }

    pub(super) fn take_memory(&mut self) -> Reservation {
        let empty = self.context().pool().empty_reservation();
        std::mem::replace(&mut self.memory, empty)
    }

    pub(super) fn reply(self, reply: impl Serialize + Send + 'static) -> Reply {
        reply::json(&self.request, reply, self.memory)
    }

    /// For a reply that takes work to serialise, none of which may fall on the worker.
    pub(super) fn reply_in_pieces(self, reply: impl Serialize + Send + 'static) -> Reply {
        reply::json_in_pieces(&self.request, reply, self.memory)
    }

    /// `name` is the one that a browser saves it under.
    pub(super) fn reply_with_file(
        self,
        name: &str,
        content_type: &'static str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
    ) -> Reply {
        reply::file(&self.request, name, content_type, write, self.memory)
    }

    pub(super) fn reply_with_svg(self, picture: String) -> Reply {
        reply::svg(&self.request, picture, self.memory)
    }
}

impl Call {
    /// Reads a JSON body, and hands it to an operation or to its check.
    pub(super) async fn read_json<R: DeserializeOwned, T: Footprint + Send + 'static>(
        &mut self,
        check: impl FnOnce(R, GameType, &Limits) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let max_bytes = self.limits().body_bytes;
        self.read_body(max_bytes, |body, game_type, limits| check(json::read(body)?, game_type, limits)).await
    }

    /// Reads a body of at most `max_bytes`, hands it to `parse`, and reserves the memory that the outcome
    /// needs. A large one is parsed off the worker, which would otherwise keep its other connections waiting.
    pub(super) async fn read_body<T: Footprint + Send + 'static>(
        &mut self,
        max_bytes: u32,
        parse: impl FnOnce(&[u8], GameType, &Limits) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let game_type = self.game_type;
        let mount = self.mount.clone();
        let limits = &mount.service.context.limits;

        let body = self.receive(max_bytes).await?;

        let parsed;
        if body.len() <= LARGE_BODY {
            parsed = parse(&body, game_type, limits)?;
        } else {
            let parse = move |body: &[u8], limits: &Limits| parse(body, game_type, limits);
            let parsing = mount.service.parsers.parse(body, self.take_memory(), limits.clone(), parse);
            (parsed, self.memory) = Box::pin(parsing).await?;
        }

        self.hold(&parsed).await?;
        Ok(parsed)
    }
}
