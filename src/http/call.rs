//! What a handler works with: its request, the memory reserved for it, and the ways to read its body and to
//! reply.

use std::future::{Ready, ready};
use std::io::{self, Write};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use actix_web::dev::Payload;
use actix_web::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, HeaderName, HeaderValue};
use actix_web::{FromRequest, HttpRequest, web};
use futures_util::StreamExt;
use outflank_arena::pool::memory::{EVENT_BYTES, Footprint, Reservation};
use outflank_arena::wire::{Limits, Problem, bulk, json};
use outflank_engines::erased::GameType;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::body::{self, MAX_INLINE_BODY_BYTES, UNCOUNTED_BYTES};
use super::callers::Caller;
use super::connections::Connection;
use super::download;
use super::metrics::Meter;
use super::reply::{self, JSON, MAX_SHORT_REPLY_BYTES, Rejection, Reply, SVG};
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

/// A request to one of a game's routes. `Call<()>` is a request to a route that has no game.
pub(crate) struct Call<K = GameType> {
    pub(super) game_type: K,
    pub(super) request: HttpRequest,
    pub(super) arrived: Instant,
    /// This covers what the request holds at each step: first its body, then what that is parsed into, and
    /// last its reply.
    pub(super) memory: Reservation,
    pub(super) caller: Arc<Caller>,
    mount: Rc<Mount>,
    payload: Payload,
    /// This is dropped when the caller leaves. Only a request that asks [`Call::is_wanted`] has one.
    presence: Option<Arc<()>>,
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
            caller: mount.service.identify(request)?,
            mount,
            payload: payload.take(),
            presence: None,
        })
    }

    pub(super) fn service(&self) -> &web::Data<Service> {
        &self.mount.service
    }

    pub(super) fn context(&self) -> &Context {
        &self.caller.context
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

    /// Returns a test of whether the caller still waits. Dropping a future cannot interrupt a computation on
    /// another thread, so a long one asks this as it goes.
    pub(super) fn is_wanted(&mut self) -> impl Fn() -> bool + Send + use<K> {
        let presence = Arc::downgrade(self.presence.get_or_insert_default());
        move || presence.strong_count() > 0
    }

    async fn receive(&mut self, max_bytes: u32) -> Result<Vec<u8>, Problem> {
        let limits = &self.mount.service.context.limits;
        body::receive(&self.request, &mut self.payload, &mut self.memory, max_bytes as usize, limits).await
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
        let limits = self.limits().clone();
        let mut memory = self.take_memory();
        let opening = self.service().parsers.thread_for(&file, &limits).run(async move || {
            memory.resize(file.capacity() + need(&file)).await?;
            let opened = open(file, &limits)?;
            memory.resize(opened.footprint()).await?;
            Ok((opened, memory))
        });

        let opened;
        (opened, self.memory) = opening.await?;
        Ok(opened)
    }

    /// Resizes the request's reservation to what `value` needs.
    pub(super) async fn hold(&mut self, value: &impl Footprint) -> Result<(), Problem> {
        let bytes = value.footprint();
        self.memory.resize(if bytes > UNCOUNTED_BYTES { bytes } else { 0 }).await
    }

    /// Takes the request's reservation, for work on another thread, and leaves an empty one.
    pub(super) fn take_memory(&mut self) -> Reservation {
        let empty = self.context().pool().empty_reservation();
        std::mem::replace(&mut self.memory, empty)
    }

    /// Replies with JSON, which is sent whole if it is short and in pieces if it is long.
    pub(super) fn reply(self, reply: impl Serialize + Send + 'static) -> Reply {
        reply::short_json(&reply).map_or_else(|| self.reply_in_pieces(reply), Ok)
    }

    /// Replies with JSON that is serialised on a thread of its own, so none of that work falls on the worker.
    pub(super) fn reply_in_pieces(self, reply: impl Serialize + Send + 'static) -> Reply {
        let pieces = download::pieces(self.memory, move |out| Ok(serde_json::to_writer(out, &reply)?))?;
        // The stream takes the presence over, since it is now what is dropped when the caller leaves.
        let presence = self.presence;
        let pieces = pieces.inspect(move |_| {
            let _held = &presence;
        });
        Ok(download::streamed(&self.request, JSON, pieces))
    }

    /// Replies with what `write` writes, as a file that a browser saves under `name`. The name is not escaped,
    /// so it must never be a caller's text.
    pub(super) fn reply_with_file(
        self,
        name: &str,
        content_type: &'static str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
    ) -> Reply {
        let disposition =
            format!("attachment; filename=\"{name}\"").try_into().map_err(|_| Problem::internal())?;
        let pieces = download::pieces(self.memory, move |out| write(out))?;

        let mut response = download::streamed(&self.request, content_type, pieces);
        response.headers_mut().insert(CONTENT_DISPOSITION, disposition);
        Ok(response)
    }

    /// Replies with a picture, under a policy that lets it load and run nothing.
    pub(super) fn reply_with_svg(self, picture: String) -> Reply {
        let mut response = if picture.len() <= MAX_SHORT_REPLY_BYTES {
            reply::ok(HeaderValue::from_static(SVG), picture)
        } else {
            let pieces = download::pieces(self.memory, move |out| out.write_all(picture.as_bytes()))?;
            download::streamed(&self.request, SVG, pieces)
        };
        response
            .headers_mut()
            .insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static("default-src 'none'"));
        Ok(response)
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
        let body = self.receive(max_bytes).await?;

        let parsed;
        if body.len() <= MAX_INLINE_BODY_BYTES {
            parsed = parse(&body, game_type, self.limits())?;
        } else {
            let limits = self.limits().clone();
            let mut memory = self.take_memory();
            let parsing = self.service().parsers.thread_for(&body, &limits).run(async move || {
                // Text that is not UTF-8 is copied as it is decoded, and a byte may then become three.
                memory.resize(body.capacity() + 3 * body.len()).await?;
                let replay = EVENT_BYTES * (limits.events as usize).min(body.len() / 2);
                memory.resize(body.capacity() + bulk::measure(&body, &limits)? + replay).await?;
                Ok((parse(&body, game_type, &limits)?, memory))
            });
            (parsed, self.memory) = parsing.await?;
        }

        self.hold(&parsed).await?;
        Ok(parsed)
    }
}
