//! Handing the outcomes of calls from a bot's thread to the games that wait for them.
//!
//! Waking the games' thread for every reply costs a switch of threads for every call. So a bot's thread that
//! has more to do holds outcomes back, and hands several over together. A call's stopwatch has stopped by
//! then, so the wait is on nobody's clock.

use std::cell::RefCell;

use tokio::runtime::Handle;
use tokio::sync::oneshot::{self, Receiver, Sender};

thread_local! {
    static HELD: RefCell<Vec<Held>> = const { RefCell::new(Vec::new()) };
}

/// An outcome that has yet to be sent.
struct Held {
    /// The runtime on which its game waits.
    runtime: Handle,
    send: Box<dyn FnOnce() + Send>,
}

/// The way back to a game, for the outcome of one call.
pub(super) struct Handover<T> {
    runtime: Handle,
    sender: Sender<T>,
}

impl<T: Send + 'static> Handover<T> {
    /// This has to be called on the runtime that will wait on the receiver.
    pub(super) fn new() -> (Handover<T>, Receiver<T>) {
        let (sender, receiver) = oneshot::channel();
        (Handover { runtime: Handle::current(), sender }, receiver)
    }

    /// Sends `outcome` once this thread holds a `batch` of them, or else at its next [`release`].
    pub(super) fn hold(self, outcome: T, batch: usize) {
        let Handover { runtime, sender } = self;
        // The send fails only where the game has stopped waiting.
        let send = Box::new(move || _ = sender.send(outcome));
        HELD.with_borrow_mut(|held| held.push(Held { runtime, send }));
        if HELD.with_borrow(Vec::len) >= batch {
            release();
        }
    }
}

/// Sends all that this thread holds, and wakes each runtime only once for that.
pub(super) fn release() {
    let mut held = HELD.take();
    while let Some(Held { runtime, send }) = held.pop() {
        let earlier: Vec<Held> = held.extract_if(.., |other| other.runtime.id() == runtime.id()).collect();
        if earlier.is_empty() {
            send();
            continue;
        }

        // If they were sent from here, the thread that each one wakes could take this thread's core in turn.
        runtime.spawn(async move {
            earlier.into_iter().for_each(|other| (other.send)());
            send();
        });
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;
    use tokio::runtime::Builder;

    use super::*;

    #[test]
    fn a_full_batch_is_sent_and_no_outcome_depends_on_another_games_runtime() {
        let [running, stalled] = [(); 2].map(|()| Builder::new_current_thread().build().unwrap());
        let mut rng = Rng::new(4);
        for _ in 0..200 {
            let batch = 1 + rng.below(12);
            let mut awaited = Vec::new();
            for number in 0..batch {
                let is_running = rng.below(2) == 0;
                let _entered = if is_running { running.enter() } else { stalled.enter() };
                let (handover, receiver) = Handover::new();
                handover.hold(number, batch);
                awaited.extend(is_running.then_some((number, receiver)));
            }

            running.block_on(tokio::task::yield_now());
            for (number, mut receiver) in awaited {
                assert_eq!(receiver.try_recv(), Ok(number));
            }
        }
    }
}
