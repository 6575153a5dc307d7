//! Bounding the memory of all large request bodies together.

use std::sync::Arc;

use actix_rt::{Arbiter, ArbiterHandle};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use crate::wire::{Limits, Problem};

/// A body's share of the allowance, given back when it is dropped.
#[derive(Default)]
pub(super) struct Share(Option<OwnedSemaphorePermit>);

/// A body takes many times its size while it is parsed, and a thread keeps the memory that it
/// has freed. So two threads parse them all: one the long tournaments, and one the rest.
pub(super) struct LargeBodies {
    kibibytes: Arc<Semaphore>,
    usual_limit: usize,
    usual: ArbiterHandle,
    tournaments: ArbiterHandle,
}

impl LargeBodies {
    pub(super) fn new(limits: &Limits) -> LargeBodies {
        let bytes = u64::from(limits.tournament_bytes) + 8 * u64::from(limits.body_bytes);
        LargeBodies {
            kibibytes: Arc::new(Semaphore::new((bytes >> 10) as usize)),
            usual_limit: limits.body_bytes as usize,
            usual: Arbiter::new().handle(),
            tournaments: Arbiter::new().handle(),
        }
    }

    /// Raises `share` to cover a body of `bytes`.
    pub(super) fn reserve(&self, Share(share): &mut Share, bytes: usize) -> Result<(), Problem> {
        let wanted = (bytes >> 10) - share.as_ref().map_or(0, OwnedSemaphorePermit::num_permits);
        let more = self.kibibytes.clone().try_acquire_many_owned(wanted as u32);
        let more = more.map_err(|_| Problem::overloaded("large requests"))?;
        match share {
            Some(share) => share.merge(more),
            None => *share = Some(more),
        }
        Ok(())
    }

    /// Runs `work` on a body in its turn, unless the caller has gone by then.
    pub(super) async fn parse<T: Send + 'static>(
        &self,
        body: Vec<u8>,
        share: Share,
        work: impl FnOnce(&[u8]) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T, Problem> {
        let (sender, parsed) = oneshot::channel();
        let thread = if body.len() > self.usual_limit { &self.tournaments } else { &self.usual };
        thread.spawn_fn(move || {
            let _held_until_done = share;
            if !sender.is_closed() {
                _ = sender.send(work(&body));
            }
        });
        parsed.await.map_err(|_| Problem::internal())?
    }
}
