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

use super::handover::{self, Handover};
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
            // A bot may keep its thread from ever going idle.
            handover::release();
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
        let (give, given) = mpsc::channel::<Runtime>();
        let (watched, stopped) = (account.clone(), stop.clone());
        std::thread::Builder::new().name("bot".to_owned()).stack_size(STACK_BYTES).spawn(move || {
            if let Ok(runtime) = given.recv() {
                runtime.block_on(stopped.run_until_cancelled(watched.until_excessive()));
                handover::release();
            }
        })?;

        let runtime = Builder::new_current_thread()
            .event_interval(TASKS_IN_A_ROW)
            .on_thread_park(handover::release)
            .enable_all()
            .build()?;
        let handle = runtime.handle().clone();
        give.send(runtime).expect("the thread waits for its runtime");
        Ok(BotThread { runtime: handle, account, is_shared: false.into(), _stop: stop.drop_guard() })
    }

    pub(super) fn is_busy(&self) -> bool {
        self.account.calls_under_way.load(Relaxed) > 0
    }

    pub(super) fn is_flooded(&self) -> bool {
        self.account.workload.lock().is_excessive()
    }

    /// Starts a call on the thread. The future gives `None` if a flood ends the thread first, and dropping it
    /// stops the call.
    pub(super) fn run<T: Send + 'static>(
        &self,
        call: impl Future<Output = T> + Send + 'static,
    ) -> impl Future<Output = Result<Option<T>, Problem>> {
        let under_way = UnderWay::begin(&self.account);
        // The games work on one half of the calls while the thread works on the other.
        let batch = self.account.calls_under_way.load(Relaxed) as usize / 2;
        let (handover, outcome) = Handover::new();
        // A call's future is large, and would otherwise be copied into each future that holds it.
        let call = Box::pin(call);
        let task = AbortOnDropHandle::new(self.runtime.spawn(async move {
            // Calls cost less when several start together. This gathers up to `TASKS_IN_A_ROW` of them, before
            // their stopwatches start and behind the replies that have arrived.
            tokio::task::yield_now().await;
            handover.hold(call.await, batch);
        }));

        async move {
            let _under_way = under_way;
            match outcome.await {
                Ok(outcome) => Ok(Some(outcome)),
                Err(_) if task.await.is_err_and(|error| error.is_cancelled()) => Ok(None),
                Err(_) => Err(Problem::internal()),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::future::pending;
    use std::time::Duration;

    use futures_util::future::join_all;
    use outflank_rules::game::rng::Rng;
    use tokio::time::timeout;

    use super::*;

    const PATIENCE: Duration = Duration::from_secs(20);

    #[tokio::test]
    async fn no_outcome_waits_for_the_calls_that_are_still_under_way() {
        let thread = BotThread::start().unwrap();
        let mut rng = Rng::new(5);
        for _ in 0..50 {
            let _silent: Vec<_> = (0..rng.below(40)).map(|_| thread.run(pending::<()>())).collect();
            let numbers = 0..1 + rng.below(40);
            let calls = join_all(numbers.clone().map(|number| thread.run(async move { number })));
            let outcomes = timeout(PATIENCE, calls).await.unwrap();
            assert!(outcomes.into_iter().map(Result::unwrap).eq(numbers.map(Some)));
        }
        assert!(!thread.is_busy());
    }

    #[tokio::test]
    async fn a_thread_that_is_never_idle_still_hands_over() {
        let thread = BotThread::start().unwrap();
        // These fill no batch, and their allowance of work keeps the thread from ending meanwhile.
        let _silent: Vec<_> = (0..1000).map(|_| thread.run(pending::<()>())).collect();
        let _restless = thread.run::<()>(async {
            loop {
                tokio::task::yield_now().await;
            }
        });

        assert_eq!(timeout(PATIENCE, thread.run(async { 7 })).await.unwrap().unwrap(), Some(7));
        assert!(!thread.is_flooded());
    }

    #[tokio::test]
    async fn a_panic_is_the_referees_failure_and_spares_the_thread() {
        let thread = BotThread::start().unwrap();
        // Unlike `panic!`, this prints no backtrace, whose cost would count as a flood.
        let bug = async { std::panic::resume_unwind(Box::new(())) };
        assert!(thread.run::<()>(bug).await.is_err());
        assert_eq!(thread.run(async { 7 }).await.unwrap(), Some(7));
    }
}
