//! Receiving request bodies, within bounds on their size, their time and their memory.

use std::time::{Duration, Instant};

use actix_web::dev::Payload;
use futures_util::StreamExt;
use outflank_arena::pool::memory::{EVENT_BYTES, Footprint, Reservation};
use outflank_arena::wire::{ErrorCode, Limits, Problem, bulk};

use super::connections::{Connection, Phase};
use super::threads::Threads;

/// A longer body is parsed off the worker.
pub(super) const LARGE_BODY: usize = 64 << 10;
/// Up to this much, what a request holds is part of what its connection is taken to cost.
pub(super) const UNCOUNTED_BYTES: usize = 32 << 10;

/// A body on its way in.
pub(super) struct Upload<'a> {
    pub payload: &'a mut Payload,
    /// Its `Content-Length`.
    pub declared: Option<usize>,
    pub most: usize,
    pub connection: Option<&'a Connection>,
    /// Grows as bytes arrive, so that a declared length alone costs nothing.
    pub memory: &'a mut Reservation,
}

impl Upload<'_> {
    pub(super) async fn receive(mut self, limits: &Limits) -> Result<Vec<u8>, Problem> {
        self.check_size(self.declared.unwrap_or(0))?;

        let send_ms = limits.send_ms;
        let body = tokio::time::timeout(Duration::from_millis(send_ms.into()), self.collect()).await;
        self.enter(Phase::Working);
        body.map_err(|_| {
            Problem::new(ErrorCode::RequestTimeout, format!("The body did not arrive within {send_ms} ms."))
        })?
    }

    async fn collect(&mut self) -> Result<Vec<u8>, Problem> {
        let mut body = Vec::new();
        loop {
            self.enter(Phase::Receiving(Instant::now()));
            let Some(chunk) = self.payload.next().await else { return Ok(body) };
            let chunk =
                chunk.map_err(|cause| Problem::bad_request(format!("The body broke off: {cause}.")))?;

            let length = body.len() + chunk.len();
            self.check_size(length)?;
            if length > body.capacity() {
                let capacity = self.declared.unwrap_or(self.most).min(2 * length).max(length);
                if capacity > UNCOUNTED_BYTES {
                    self.memory.resize(capacity).await?;
                }
                body.reserve_exact(capacity - body.len());
            }
            body.extend_from_slice(&chunk);
        }
    }

    fn enter(&self, phase: Phase) {
        if let Some(connection) = self.connection {
            connection.enter(phase);
        }
    }

    fn check_size(&self, length: usize) -> Result<(), Problem> {
        let most = self.most;
        if length > most {
            return Err(Problem::too_large(format!(
                "The body is larger than the {most} bytes that this route takes."
            )));
        }
        Ok(())
    }
}

/// A body takes many times its size while it is parsed, and a thread's allocator keeps the memory that it
/// has freed. So two threads parse all large bodies: one the long tournaments and files, and one the rest.
pub(super) struct Parsers {
    ordinary: Threads,
    longest: Threads,
}

impl Parsers {
    pub(super) fn new() -> Parsers {
        Parsers { ordinary: Threads::new(1), longest: Threads::new(1) }
    }

    /// Runs `parse` on a large body in its turn, once `memory` has grown to all that it may take.
    pub(super) async fn parse<T: Send + 'static>(
        &self,
        body: Vec<u8>,
        mut memory: Reservation,
        limits: Limits,
        parse: impl FnOnce(&[u8], &Limits) -> Result<T, Problem> + Send + 'static,
    ) -> Result<(T, Reservation), Problem> {
        let parsing = self.thread_for(&body, &limits).run(async move || {
            // Text that is not UTF-8 is copied as it is decoded, and a byte may then become three.
            memory.resize(body.capacity() + 3 * body.len()).await?;
            let replay = EVENT_BYTES * (limits.events as usize).min(body.len() / 2);
            memory.resize(body.capacity() + bulk::measure(&body, &limits)? + replay).await?;
            Ok((parse(&body, &limits)?, memory))
        });
        parsing.await
    }

    /// As [`Parsers::parse`], for a file. `need` gives the most memory that opening it takes.
    pub(super) async fn open<T: Footprint + Send + 'static>(
        &self,
        file: Vec<u8>,
        need: fn(&[u8]) -> usize,
        mut memory: Reservation,
        limits: Limits,
        open: impl FnOnce(Vec<u8>, &Limits) -> Result<T, Problem> + Send + 'static,
    ) -> Result<(T, Reservation), Problem> {
        let opening = self.thread_for(&file, &limits).run(async move || {
            memory.resize(file.capacity() + need(&file)).await?;
            let opened = open(file, &limits)?;
            memory.resize(opened.footprint()).await?;
            Ok((opened, memory))
        });
        opening.await
    }

    fn thread_for(&self, body: &[u8], limits: &Limits) -> &Threads {
        if body.len() <= limits.body_bytes as usize { &self.ordinary } else { &self.longest }
    }
}
