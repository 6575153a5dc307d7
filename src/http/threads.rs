//! Threads for work that would keep a worker's other connections waiting.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use actix_rt::{Arbiter, ArbiterHandle};
use outflank_arena::wire::Problem;
use tokio::sync::oneshot;

/// A fixed number of threads, each with an async runtime of its own, which take work in turn.
pub(super) struct Threads {
    arbiters: Vec<ArbiterHandle>,
    next: AtomicUsize,
}

impl Threads {
    pub(super) fn new(count: usize) -> Threads {
        Threads { arbiters: (0..count).map(|_| Arbiter::new().handle()).collect(), next: AtomicUsize::new(0) }
    }

    /// Begins `work` on the next thread in turn. Dropping the future of its outcome stops it.
    pub(super) fn run<T, W>(&self, work: W) -> impl Future<Output = Result<T, Problem>> + use<T, W>
    where
        T: Send + 'static,
        W: AsyncFnOnce() -> Result<T, Problem> + Send + 'static,
    {
        let (mut sender, outcome) = oneshot::channel();
        let start = move || {
            actix_rt::spawn(async move {
                let outcome = tokio::select! {
                    biased;
                    () = sender.closed() => return,
                    outcome = work() => outcome,
                };
                let _ = sender.send(outcome);
            });
        };

        self.arbiters[self.next.fetch_add(1, Relaxed) % self.arbiters.len()].spawn_fn(start);
        async { outcome.await.map_err(|_| Problem::internal())? }
    }
}
