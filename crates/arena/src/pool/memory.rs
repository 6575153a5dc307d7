//! The memory that all requests share. Each request reserves its part before it does its work, so a busy
//! server refuses work and does not run out of memory.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use outflank_engines::erased::AnyRecord;
use tokio::sync::Notify;

use crate::wire::Problem;
use crate::wire::files::{Remark, Roster};
use crate::wire::referee::BotSpec;
use crate::wire::state::State;

/// The memory that one event takes, with its payload and its move.
pub const EVENT_BYTES: usize = 1 << 10;
/// A reservation of more than this leaves an eighth of the allowance to smaller ones.
const LARGE_RESERVATION_BYTES: usize = 2 << 20;
/// How long a request waits for stalled callers to be dropped, before it is refused for want of their memory.
const RECLAIM_TIME: Duration = Duration::from_millis(50);

/// Estimates the bytes of memory that a value holds, erring on the high side.
pub trait Footprint {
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

/// The bytes that requests may hold in all, and how many of them are reserved.
pub struct Allowance {
    size: usize,
    reserved: AtomicUsize,
    shortage: Notify,
}

impl Allowance {
    pub(crate) fn new(size: usize) -> Arc<Allowance> {
        Arc::new(Allowance { size, reserved: AtomicUsize::new(0), shortage: Notify::new() })
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn reserved(&self) -> usize {
        self.reserved.load(Relaxed)
    }

    /// Waits until a reservation does not fit, which is the cue to drop stalled callers.
    pub async fn shortage(&self) {
        self.shortage.notified().await;
    }
}

/// A part of the allowance, which is given back when it is dropped.
pub struct Reservation {
    allowance: Arc<Allowance>,
    bytes: usize,
}

impl Reservation {
    pub(crate) fn empty(allowance: &Arc<Allowance>) -> Reservation {
        Reservation { allowance: allowance.clone(), bytes: 0 }
    }

    /// Reserves at least `bytes`, and never shrinks. It fails as [`Reservation::resize`] does.
    pub async fn grow_to(&mut self, bytes: usize) -> Result<(), Problem> {
        self.resize(bytes.max(self.bytes)).await
    }

    /// Holds `bytes` from now on. It is refused as too large where they could never fit, and as an
    /// overload where they do not fit now.
    pub async fn resize(&mut self, bytes: usize) -> Result<(), Problem> {
        if bytes == self.bytes {
            return Ok(());
        }

        let size = self.allowance.size;
        let ceiling = if bytes > LARGE_RESERVATION_BYTES { size - size / 8 } else { size };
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
            // The timer is boxed, since every request's future would otherwise carry it.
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

impl Footprint for Roster {
    fn footprint(&self) -> usize {
        let remarks = self.notices.iter().chain(&self.problems);
        let remark_bytes: usize =
            remarks.map(|remark| size_of::<Remark>() + remark.detail.cause.capacity()).sum();
        remark_bytes + size_of_val(&self.lines[..]) + self.bots.iter().map(bot_bytes).sum::<usize>()
    }
}

fn bot_bytes(bot: &BotSpec) -> usize {
    let headers = bot.headers.iter().flatten().flat_map(|(name, value)| [name, value]);
    let texts = bot.name.iter().chain(&bot.url).chain(headers);
    size_of::<BotSpec>() + texts.map(|text| 2 * size_of::<String>() + text.capacity()).sum::<usize>()
}
