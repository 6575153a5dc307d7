//! A bound on the work that a bot's bytes can cause.
//!
//! A reply's body has a limit of its own, but HTTP and TLS both let a server send without end before it, as
//! with `100 Continue`. reqwest does not show those bytes, so what is counted is the processor time of the
//! thread that reads them.

use std::time::Duration;

/// How often a thread's work is reviewed.
pub(super) const REVIEW_INTERVAL: Duration = Duration::from_millis(50);
/// What each review forgives, so that a thread that only waits runs up no debt.
const WAITING_COST: Duration = Duration::from_millis(1);
/// A call on an open connection costs less than this.
const USUAL_CALL_COST: Duration = Duration::from_millis(1);
/// What a call may cost. It has room for a TLS handshake and the longest reply on a slow machine.
const MAX_CALL_COST: Duration = Duration::from_millis(10);
const MAX_DEBT: Duration = Duration::from_millis(50);

/// The account of one thread's processor time.
#[derive(Default)]
pub(super) struct Workload {
    /// The thread's processor time at the last review.
    reviewed: Duration,
    calls_since_review: u32,
    /// The work that no call has paid for. What a call leaves unused is not saved up.
    debt: Duration,
    /// The work beyond the usual that each of the last two reviews found.
    bursts: [Duration; 2],
    is_excessive: bool,
}

impl Workload {
    pub(super) fn count_call(&mut self) {
        self.calls_since_review += 1;
    }

    /// Brings the account up to the thread's processor time, which is now `used`.
    pub(super) fn review(&mut self, used: Duration, calls_under_way: u32) {
        let work = used.saturating_sub(std::mem::replace(&mut self.reviewed, used));
        let calls = std::mem::take(&mut self.calls_since_review);
        self.debt = (self.debt + work).saturating_sub(WAITING_COST + calls * MAX_CALL_COST);
        self.bursts = [self.bursts[1], work.saturating_sub(calls * USUAL_CALL_COST)];
        // A call's work may come long after the review that counted the call.
        self.is_excessive |= self.debt > MAX_DEBT + calls_under_way * MAX_CALL_COST;
    }

    /// Whether any review has found more work than the calls can account for.
    pub(super) fn is_excessive(&self) -> bool {
        self.is_excessive
    }

    /// Whether the thread's latest work is enough to explain why it saw a reply this late.
    pub(super) fn explains(&self, lateness: Duration) -> bool {
        2 * (self.bursts[0] + self.bursts[1]) >= lateness
    }
}

/// Returns the processor time that this thread has used.
#[cfg(unix)]
pub(super) fn thread_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// Off Unix nothing is counted, so a flood is read until its call runs out of time.
#[cfg(not(unix))]
pub(super) fn thread_time() -> Duration {
    Duration::ZERO
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;

    use super::*;

    #[test]
    fn honest_calls_are_never_excessive_and_save_up_nothing_for_a_flood() {
        let mut rng = Rng::new(3);
        for _ in 0..200 {
            let mut workload = Workload::default();
            let mut used = Duration::ZERO;
            for _ in 0..rng.below(500) {
                let calls = rng.below(20) as u32;
                (0..calls).for_each(|_| workload.count_call());
                used += (WAITING_COST + calls * MAX_CALL_COST).mul_f64(rng.unit());
                workload.review(used, calls);
                assert!(!workload.is_excessive());
            }

            workload.count_call();
            for _ in 0..2 {
                used += REVIEW_INTERVAL;
                workload.review(used, 1);
            }
            assert!(workload.is_excessive());
        }
    }

    #[test]
    fn a_burst_explains_a_late_reply_and_the_usual_work_does_not() {
        let ms = Duration::from_millis;
        let mut workload = Workload::default();
        (0..100).for_each(|_| workload.count_call());
        workload.review(ms(40), 1);
        assert!(!workload.explains(ms(6)));

        workload.review(ms(70), 1);
        workload.review(ms(70), 1);
        assert!(workload.explains(ms(30)) && !workload.explains(ms(500)) && !workload.is_excessive());
    }
}
