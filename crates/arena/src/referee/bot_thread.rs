//! A thread that serves one bot's connections.
//!
//! reqwest reads a connection on the runtime that opened it, and a server that floods it can hold that
//! runtime for a second at a time. So each bot has a runtime of its own, where it holds up only itself. A
//! thread whose [`Workload`] is excessive ends, and that closes its connections.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, mpsc};

use parking_lot::{Mutex, MutexGuard};
use tokio::runtime::{Builder, Handle, Runtime};
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::AbortOnDropHandle;

use super::timing::STACK_BYTES;
use super::workload::{REVIEW_INTERVAL, Workload, thread_time};
use crate::wire::Problem;

/// Timers are looked at after this many tasks have run, so that a flood on many connections cannot put off
/// the review for long.
const TASKS_IN_A_ROW: u32 = 8;

/// Dropping this ends the thread.
pub(super) struct BotThread {
    runtime: Handle,
    pub account: Arc<Account>,
    /// Whether it has had to serve a second bot, so that a flood on it cannot be laid to either.
    pub is_shared: AtomicBool,
    _stop: DropGuard,
}

/// What a thread has done, and has still to do.
#[derive(Default)]
pub(super) struct Account {
    calls_under_way: AtomicU32,
    workload: Mutex<Workload>,
}

impl Account {
    /// Brings the workload up to date, and returns it. Only the account's own thread may call this.
    pub(super) fn review(&self) -> MutexGuard<'_, Workload> {
        let mut workload = self.workload.lock();
        workload.review(thread_time(), self.calls_under_way.load(Relaxed));
        workload
    }

    async fn until_excessive(&self) {
        while !self.review().is_excessive() {
            tokio::time::sleep(REVIEW_INTERVAL).await;
        }
    }
}

/// Counts a call as under way for as long as it lives.
struct UnderWay<'a>(&'a Account);

impl<'a> UnderWay<'a> {
    fn begin(account: &'a Account) -> UnderWay<'a> {
        account.calls_under_way.fetch_add(1, Relaxed);
        account.workload.lock().count_call();
        UnderWay(account)
    }
}

impl Drop for UnderWay<'_> {
    fn drop(&mut self) {
        self.0.calls_under_way.fetch_sub(1, Relaxed);
    }
}

impl BotThread {
    pub(super) fn start() -> io::Result<BotThread> {
        let account = Arc::<Account>::default();
        let stop = CancellationToken::new();

        // The thread comes first, since a runtime that got none could not be dropped here, inside another.
        let (hand_over, handed) = mpsc::channel::<Runtime>();
        let (watched, stopped) = (account.clone(), stop.clone());
        std::thread::Builder::new().name("bot".to_owned()).stack_size(STACK_BYTES).spawn(move || {
            if let Ok(runtime) = handed.recv() {
                runtime.block_on(stopped.run_until_cancelled(watched.until_excessive()));
            }
        })?;

        let runtime = Builder::new_current_thread().event_interval(TASKS_IN_A_ROW).enable_all().build()?;
        let handle = runtime.handle().clone();
        hand_over.send(runtime).expect("the thread waits for its runtime");
        Ok(BotThread { runtime: handle, account, is_shared: false.into(), _stop: stop.drop_guard() })
    }

    pub(super) fn is_busy(&self) -> bool {
        self.account.calls_under_way.load(Relaxed) > 0
    }

    pub(super) fn is_flooded(&self) -> bool {
        self.account.workload.lock().is_excessive()
    }

    /// Makes a call on the thread, and returns `None` if a flood ends the thread first. Dropping this stops
    /// the call.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        call: impl Future<Output = T> + Send + 'static,
    ) -> Result<Option<T>, Problem> {
        let _under_way = UnderWay::begin(&self.account);
        match AbortOnDropHandle::new(self.runtime.spawn(call)).await {
            Ok(outcome) => Ok(Some(outcome)),
            Err(error) if error.is_cancelled() => Ok(None),
            Err(_) => Err(Problem::internal()),
        }
    }
}
