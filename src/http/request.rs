//! What a handler knows of its request, and reading the body within the limits.

use std::future::{Ready, ready};
use std::sync::Arc;
use std::time::{Duration, Instant};

use actix_web::http::header::{self, HeaderName};
use actix_web::web::{self, Bytes};
use actix_web::{FromRequest, HttpRequest, dev};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::server::Service;
use crate::games::any::Kind;
use crate::wire::{Limits, Problem, bulk, json};

/// A body beyond this is read against a shared allowance of memory, and parsed off the worker.
const LARGE_BODY: usize = 32 << 10;
/// A body takes several times its size while it is parsed, so only this many are parsed at once.
const LARGE_PARSES: usize = 2;

/// Bounds the memory of all large bodies together.
pub(super) struct LargeBodies {
    kibibytes: Arc<Semaphore>,
    parses: Arc<Semaphore>,
}

impl LargeBodies {
    pub(super) fn new(limits: &Limits) -> LargeBodies {
        let bytes = u64::from(limits.tournament_bytes) + 16 * u64::from(limits.body_bytes);
        let permits = |count| Arc::new(Semaphore::new(count));
        LargeBodies { kibibytes: permits((bytes >> 10) as usize), parses: permits(LARGE_PARSES) }
    }

    /// Raises `held` to cover a body of `bytes`.
    fn reserve(&self, held: &mut Option<OwnedSemaphorePermit>, bytes: usize) -> Result<(), Problem> {
        let wanted = (bytes >> 10) - held.as_ref().map_or(0, OwnedSemaphorePermit::num_permits);
        let more = self.kibibytes.clone().try_acquire_many_owned(wanted as u32);
        let more = more.map_err(|_| Problem::overloaded("large requests"))?;
        match held {
            Some(held) => held.merge(more),
            None => *held = Some(more),
        }
        Ok(())
    }
}

/// A request to one of a game's routes.
pub(super) struct Call {
    pub kind: Kind,
    pub service: web::Data<Service>,
    pub request: HttpRequest,
    pub arrived: Instant,
    payload: dev::Payload,
}

impl FromRequest for Call {
    type Error = Problem;
    type Future = Ready<Result<Call, Problem>>;

    fn from_request(request: &HttpRequest, payload: &mut dev::Payload) -> Self::Future {
        let found = request.app_data::<Kind>().zip(request.app_data::<web::Data<Service>>());
        ready(found.ok_or_else(Problem::internal).map(|(&kind, service)| Call {
            kind,
            service: service.clone(),
            request: request.clone(),
            arrived: Instant::now(),
            payload: payload.take(),
        }))
    }
}

impl Call {
    pub(super) fn limits(&self) -> &Limits {
        &self.service.config.limits
    }

    pub(super) fn header(&self, name: HeaderName) -> &str {
        self.request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    /// Reads a JSON body, and turns it into what the handler needs.
    pub(super) async fn parse<R: DeserializeOwned, T: Send + 'static>(
        &mut self,
        check: impl FnOnce(R, Kind, &Limits) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        self.digest(self.limits().body_bytes, move |body, kind, limits| {
            check(json::read(body)?, kind, limits)
        })
        .await
    }

    /// Reads a body of at most `most` bytes, and hands it to `work`.
    pub(super) async fn digest<T: Send + 'static>(
        &mut self,
        most: u32,
        work: impl FnOnce(&[u8], Kind, &Limits) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let too_large = || {
            Problem::new(
                "too_large",
                format!("The body is larger than the {most} bytes that this route takes."),
            )
        };
        if self.header(header::CONTENT_LENGTH).parse().is_ok_and(|length: u64| length > most.into()) {
            return Err(too_large());
        }
        let Call { kind, ref service, ref mut payload, .. } = *self;
        let (mut body, mut allowance) = (Vec::new(), None);
        let reading = async {
            while let Some(chunk) = payload.next().await {
                let chunk: Bytes =
                    chunk.map_err(|cause| Problem::bad_request(format!("The body broke off: {cause}.")))?;
                if body.len() + chunk.len() > most as usize {
                    return Err(too_large());
                } else if body.len() + chunk.len() > LARGE_BODY {
                    service.large_bodies.reserve(&mut allowance, body.len() + chunk.len())?;
                }
                body.extend_from_slice(&chunk);
            }
            Ok(())
        };
        let limits = &service.config.limits;
        tokio::time::timeout(Duration::from_millis(limits.send_ms.into()), reading).await.map_err(
            |_| {
                Problem::new(
                    "request_timeout",
                    format!("The body did not arrive within {} ms.", limits.send_ms),
                )
            },
        )??;
        if body.len() <= LARGE_BODY {
            return work(&body, kind, limits);
        }
        let (limits, turn) = (limits.clone(), service.large_bodies.parses.clone().acquire_owned().await);
        let parsing = web::block(move || {
            let _held_until_done = (allowance, turn);
            bulk::check(&body, &limits)?;
            work(&body, kind, &limits)
        });
        parsing.await.map_err(|_| Problem::internal())?
    }
}
