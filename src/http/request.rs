//! What a handler knows of its request, and reading the body within the limits.

use std::future::{Ready, ready};
use std::time::{Duration, Instant};

use actix_web::http::header::{self, HeaderName};
use actix_web::web::{self, Bytes};
use actix_web::{FromRequest, HttpRequest, dev};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;

use super::large::Share;
use super::server::Service;
use crate::games::any::Kind;
use crate::wire::{Limits, Problem, bulk, json};

/// A body beyond this is read against a shared allowance of memory, and parsed off the worker.
const LARGE_BODY: usize = 64 << 10;
const LONG_BODY: usize = 1 << 20;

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
        let expected = self.header(header::CONTENT_LENGTH).parse().unwrap_or(most as usize);
        if expected > most as usize {
            return Err(too_large());
        }
        let Call { kind, ref service, ref mut payload, .. } = *self;
        let (mut body, mut share) = (Vec::new(), Share::default());
        let reading = async {
            while let Some(chunk) = payload.next().await {
                let chunk: Bytes =
                    chunk.map_err(|cause| Problem::bad_request(format!("The body broke off: {cause}.")))?;
                let length = body.len() + chunk.len();
                if length > most as usize {
                    return Err(too_large());
                } else if length > body.capacity().max(LARGE_BODY) {
                    // Room is paid for before it is taken, and a long body takes all of it in one step.
                    let room =
                        if length > LONG_BODY { expected } else { expected.min(2 * length) }.max(length);
                    service.large_bodies.reserve(&mut share, room)?;
                    body.reserve_exact(room - body.len());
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
        let limits = limits.clone();
        let checked = move |body: &[u8]| bulk::check(body, &limits).and_then(|()| work(body, kind, &limits));
        service.large_bodies.parse(body, share, checked).await
    }
}
