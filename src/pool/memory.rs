//! One allowance of memory for all that requests hold. Each takes its part before it does the work.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use tokio::sync::Notify;

use crate::games::any::AnyRecord;
use crate::wire::Problem;
use crate::wire::state::State;

/// An event with a payload, and its move.
pub(crate) const EVENT_BYTES: usize = 1 << 10;
/// A reservation of more than this leaves an eighth of the allowance to smaller ones.
const LARGE_RESERVATION: usize = 2 << 20;
/// The time that stalled callers get to be dropped, before a request is refused for want of their memory.
const RECLAIM_TIME: Duration = Duration::from_millis(50);

/// What a value holds in memory, in bytes and on the high side.
pub(crate) trait Footprint {
    fn footprint(&self) -> usize;
}

impl Footprint for dyn AnyRecord + '_ {
    fn footprint(&self) -> usize {
        self.events().len() * EVENT_BYTES
    }
}

impl Footprint for State {
    fn footprint(&self) -> usize {
        self.events.len() * EVENT_BYTES + self.legal.len() * 2 * size_of::<String>()
    }
}

impl Footprint for String {
    fn footprint(&self) -> usize {
        self.capacity()
    }
}

pub(crate) struct Allowance {
    size: usize,
    reserved: AtomicUsize,
    shortage: Notify,
}

impl Allowance {
    pub(crate) fn new(size: usize) -> Arc<Allowance> {
        Arc::new(Allowance { size, reserved: AtomicUsize::new(0), shortage: Notify::new() })
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    pub(crate) fn reserved(&self) -> usize {
        self.reserved.load(Relaxed)
    }

    /// Comes when a reservation has been refused.
    pub(crate) async fn shortage(&self) {
        self.shortage.notified().await;
    }
}

/// A part of the allowance, which is given back when it is dropped.
pub(crate) struct Reservation {
    allowance: Arc<Allowance>,
    bytes: usize,
}

impl Reservation {
    pub(crate) fn empty(allowance: &Arc<Allowance>) -> Reservation {
        Reservation { allowance: allowance.clone(), bytes: 0 }
    }

    /// As [`Reservation::resize`], but it never shrinks.
    pub(crate) async fn grow_to(&mut self, bytes: usize) -> Result<(), Problem> {
        self.resize(bytes.max(self.bytes)).await
    }

    /// Holds `bytes` from now on. It is refused as too large where they could never fit, and as an
    /// overload where they do not fit now.
    pub(crate) async fn resize(&mut self, bytes: usize) -> Result<(), Problem> {
        if bytes == self.bytes {
            return Ok(());
        }

        let size = self.allowance.size;
        let ceiling = if bytes > LARGE_RESERVATION { size - size / 8 } else { size };
        if bytes > ceiling {
            return Err(Problem::too_large(format!(
                "The request needs about {} MB of memory, and this server has {} MB for one. Split it into \
                 smaller ones, or give the server more.",
                bytes >> 20,
                ceiling >> 20
            )));
        }

        if !self.try_resize(bytes, ceiling) {
            self.allowance.shortage.notify_one();
            // Boxed, since every request's future would otherwise carry the timer.
            Box::pin(tokio::time::sleep(RECLAIM_TIME)).await;
            if !self.try_resize(bytes, ceiling) {
                return Err(Problem::overloaded("work in memory"));
            }
        }
        Ok(())
    }

    fn try_resize(&mut self, bytes: usize, ceiling: usize) -> bool {
        let resized = |reserved: usize| {
            let total = reserved - self.bytes + bytes;
            (total <= ceiling || bytes < self.bytes).then_some(total)
        };
        let fits = self.allowance.reserved.fetch_update(Relaxed, Relaxed, resized).is_ok();
        if fits {
            self.bytes = bytes;
        }
        fits
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.allowance.reserved.fetch_sub(self.bytes, Relaxed);
        }
    }
}
