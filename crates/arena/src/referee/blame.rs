//! Whose doing it is that a player gave no move. Only a bot's own failure can reach a result.

use std::io;
use std::time::{Duration, Instant};

use outflank_rules::game::{Cause, Refusal};

use crate::sandbox::Limit;
use crate::wire::referee::FaultCode;
use crate::wire::{ErrorCode, Problem};

/// How long the referee waits for its own trouble to pass, before it gives up on the game.
const MAX_RETRY_TIME: Duration = Duration::from_secs(60);
const FIRST_PAUSE: Duration = Duration::from_millis(20);
const MAX_PAUSE: Duration = Duration::from_secs(1);

/// Says who is at fault when a player gives no move.
pub(super) enum Blame {
    Bot(Failure),
    /// The referee had the trouble that this text describes. It asks for the move again, and the bot's clock
    /// does not run meanwhile.
    Referee(String),
}

/// What a bot did wrong. It becomes a fault once the position and the reply are added.
pub struct Failure {
    pub code: FaultCode,
    /// The cause, in the referee's words and with nothing secret in it.
    pub cause: String,
    /// Why the failure may pass, if it may be the doing of the bot's host.
    pub(super) hiccup: Option<Hiccup>,
    /// The HTTP status, where that is what was wrong.
    pub(super) status: Option<u16>,
    /// The limit that a confined program went over.
    pub(super) limit: Option<Limit>,
}

/// A sign that a bot's host is starting it, or is busy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hiccup {
    /// Nothing listens on the port.
    PortClosed,
    /// The connection failed in some other way.
    NoReply,
    /// A gateway or a rate limit answered in the bot's place.
    Declined { retry_after: Option<Duration> },
}

impl Failure {
    pub(super) fn new(code: FaultCode, cause: String) -> Failure {
        Failure { code, cause, hiccup: None, status: None, limit: None }
    }

    pub(super) fn bad_reply(why: impl std::fmt::Display) -> Failure {
        Failure::new(FaultCode::BadReply, format!("The reply cannot be used: {why}"))
    }
}

/// The rules have refused the player's move.
impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Failure {
        match refusal.cause() {
            Cause::NotAMove => Failure::bad_reply(refusal.detail),
            _ => Failure::new(FaultCode::IllegalMove, refusal.detail),
        }
    }
}

/// Whether the referee's own system has run out of descriptors, memory or processes.
pub(super) fn is_shortage(error: &io::Error) -> bool {
    #[cfg(unix)]
    let codes = [libc::EMFILE, libc::ENFILE, libc::ENOBUFS, libc::EAGAIN];
    // These are Windows Sockets' WSAEMFILE and WSAENOBUFS.
    #[cfg(not(unix))]
    let codes = [10024, 10055];

    error.kind() == io::ErrorKind::OutOfMemory
        || error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

/// Gives the pauses between tries, each twice as long as the last, up to [`MAX_PAUSE`].
pub(super) struct Backoff {
    pause: Duration,
    first_failure: Option<Instant>,
}

impl Backoff {
    pub(super) fn new() -> Backoff {
        Backoff { pause: FIRST_PAUSE, first_failure: None }
    }

    fn next_pause(&mut self) -> Duration {
        let next = MAX_PAUSE.min(2 * self.pause);
        std::mem::replace(&mut self.pause, next)
    }

    /// Returns the next pause, which is at least as long as a host has asked for.
    pub(super) fn pause_after(&mut self, hiccup: Option<Hiccup>) -> Duration {
        match hiccup {
            Some(Hiccup::Declined { retry_after: Some(asked) }) => asked.max(self.next_pause()),
            _ => self.next_pause(),
        }
    }

    /// Pauses for the referee's own trouble to pass. Once the trouble has lasted for [`MAX_RETRY_TIME`], it
    /// is returned as the error.
    pub(super) async fn wait_out(&mut self, trouble: &str) -> Result<(), Problem> {
        if self.first_failure.get_or_insert_with(Instant::now).elapsed() > MAX_RETRY_TIME {
            let detail = format!("The referee cannot go on, through no fault of a bot: {trouble}.");
            return Err(Problem::new(ErrorCode::Overloaded, detail));
        }
        tokio::time::sleep(self.next_pause()).await;
        Ok(())
    }
}
