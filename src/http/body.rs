//! Receiving request bodies, within bounds on their size, their time, and the memory of all together.

use std::sync::Arc;
use std::time::Duration;

use actix_rt::{Arbiter, ArbiterHandle};
use actix_web::dev::Payload;
use futures_util::StreamExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use crate::wire::{ErrorCode, Limits, Problem};

/// A longer body is counted against the shared allowance, and parsed off the worker.
const LARGE_BODY: usize = 64 << 10;
/// Up to this length a buffer grows by doubling. Beyond it, it takes its full size in one step.
const DOUBLING_LIMIT: usize = 1 << 20;
/// The allowance has room for one tournament at its limit, and for this many other bodies at theirs.
const ORDINARY_BODIES: u64 = 8;

#[derive(Default)]
pub(super) struct Body {
    pub bytes: Vec<u8>,
    /// Its share of the allowance, which is given back when it is dropped.
    reservation: Option<OwnedSemaphorePermit>,
}

impl Body {
    pub(super) fn is_large(&self) -> bool {
        self.bytes.len() > LARGE_BODY
    }
}

/// A body takes many times its size while it is parsed, and a thread's allocator keeps the memory that it
/// has freed. So two threads parse all large bodies: one the long tournaments, and one the rest.
pub(super) struct Bodies {
    limits: Limits,
    /// A permit for each KiB.
    allowance: Arc<Semaphore>,
    ordinary_thread: ArbiterHandle,
    tournament_thread: ArbiterHandle,
}

impl Bodies {
    pub(super) fn new(limits: &Limits) -> Bodies {
        let bytes = u64::from(limits.tournament_bytes) + ORDINARY_BODIES * u64::from(limits.body_bytes);
        Bodies {
            limits: limits.clone(),
            allowance: Arc::new(Semaphore::new((bytes >> 10) as usize)),
            ordinary_thread: Arbiter::new().handle(),
            tournament_thread: Arbiter::new().handle(),
        }
    }

    /// Receives a body of at most `most` bytes, whose `Content-Length` is `declared`.
    pub(super) async fn receive(
        &self,
        payload: &mut Payload,
        declared: Option<usize>,
        most: usize,
    ) -> Result<Body, Problem> {
        let expected = declared.unwrap_or(most);
        check_size(expected, most)?;

        let send_ms = self.limits.send_ms;
        match tokio::time::timeout(
            Duration::from_millis(send_ms.into()),
            self.collect(payload, expected, most),
        )
        .await
        {
            Ok(body) => body,
            Err(_) => Err(Problem::new(
                ErrorCode::RequestTimeout,
                format!("The body did not arrive within {send_ms} ms."),
            )),
        }
    }

    async fn collect(&self, payload: &mut Payload, expected: usize, most: usize) -> Result<Body, Problem> {
        let mut body = Body::default();
        while let Some(chunk) = payload.next().await {
            let chunk =
                chunk.map_err(|cause| Problem::bad_request(format!("The body broke off: {cause}.")))?;
            let length = body.bytes.len() + chunk.len();
            check_size(length, most)?;

            // Room is taken as bytes arrive, so that a declared length alone costs nothing.
            if length > body.bytes.capacity().max(LARGE_BODY) {
                let capacity = if length > DOUBLING_LIMIT { expected } else { expected.min(2 * length) };
                self.grow(&mut body, capacity.max(length))?;
            }
            body.bytes.extend_from_slice(&chunk);
        }
        Ok(body)
    }

    /// Raises a body's capacity, once the allowance has granted it.
    fn grow(&self, body: &mut Body, capacity: usize) -> Result<(), Problem> {
        let reserved = body.reservation.as_ref().map_or(0, OwnedSemaphorePermit::num_permits);
        let wanted = (capacity >> 10) - reserved;
        let granted = self.allowance.clone().try_acquire_many_owned(wanted as u32);
        let granted = granted.map_err(|_| Problem::overloaded("large requests"))?;

        match &mut body.reservation {
            Some(reservation) => reservation.merge(granted),
            None => body.reservation = Some(granted),
        }
        body.bytes.reserve_exact(capacity - body.bytes.len());
        Ok(())
    }

    /// Runs `parse` on a large body in its turn, unless the caller has gone by then.
    pub(super) async fn parse_in_turn<T: Send + 'static>(
        &self,
        body: Body,
        parse: impl FnOnce(&[u8]) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let is_ordinary = body.bytes.len() <= self.limits.body_bytes as usize;
        let thread = if is_ordinary { &self.ordinary_thread } else { &self.tournament_thread };

        let (sender, parsed) = oneshot::channel();
        thread.spawn_fn(move || {
            if !sender.is_closed() {
                _ = sender.send(parse(&body.bytes));
            }
            // Naming the whole body moves its reservation here too, where it lasts until the parse is done.
            drop(body);
        });
        parsed.await.map_err(|_| Problem::internal())?
    }
}

fn check_size(length: usize, most: usize) -> Result<(), Problem> {
    if length > most {
        return Err(Problem::too_large(format!(
            "The body is larger than the {most} bytes that this route takes."
        )));
    }
    Ok(())
}
