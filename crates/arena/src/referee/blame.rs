//! Whose doing it is that a player gave no move. Only a bot's own failure can reach a result.

use std::io;
use std::time::{Duration, Instant};

use outflank_rules::game::{Cause, Refusal};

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
    /// Whether the bot may be just starting or busy: it took no call, or a gateway answered for it.
    pub(super) is_unavailable: bool,
    /// The HTTP status, where that is what was wrong.
    pub(super) status: Option<u16>,
}

impl Failure {
    pub(super) fn new(code: FaultCode, cause: String) -> Failure {
        Failure { code, cause, is_unavailable: code == FaultCode::Unreachable, status: None }
    }

    /// Makes a failure that is never retried: a program that cannot start, or that exits, is not merely
    /// asleep.
    pub(super) fn of_program(code: FaultCode, cause: String) -> Failure {
        Failure { code, cause, is_unavailable: false, status: None }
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

    pub(super) fn next_pause(&mut self) -> Duration {
        let next = MAX_PAUSE.min(2 * self.pause);
        std::mem::replace(&mut self.pause, next)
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
