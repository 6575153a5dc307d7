//! What every command uses: its outcome, its standard output, a runtime, and the signal to stop.

use std::error::Error;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use serde::Serialize;

/// What a command returns. An error means that it could not run at all.
pub(super) type CommandResult = Result<Outcome, Box<dyn Error>>;

/// How a command that could run has ended, which decides its exit status.
pub(super) enum Outcome {
    Success,
    /// A check failed, a game is bad, or a run was cut short.
    Failure,
}

impl Outcome {
    pub(super) fn success_if(is_success: bool) -> Outcome {
        if is_success { Outcome::Success } else { Outcome::Failure }
    }
}

/// Prints a reply as JSON, or else as the text that `describe` makes of it.
pub(super) fn print_reply<T: Serialize>(
    reply: &T,
    as_json: bool,
    describe: impl FnOnce(&T) -> String,
) -> io::Result<()> {
    if as_json { print_json(reply) } else { print_line(describe(reply)) }
}

/// Prints a line. Unlike `println!`, it does not panic on a closed pipe.
pub(super) fn print_line(line: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")
}

pub(super) fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

pub(super) fn block_on<T>(work: impl Future<Output = T>) -> T {
    actix_web::rt::System::new().block_on(work)
}

/// Returns a future that completes on Ctrl-C or SIGTERM. It has to be called inside a runtime, and catches
/// SIGTERM from then on.
#[cfg_attr(
    windows,
    expect(clippy::manual_async_fn, reason = "only Unix has work to do before the first poll")
)]
pub(super) fn stop_signal() -> impl Future<Output = ()> + Send + 'static {
    #[cfg(unix)]
    let terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate());
    async move {
        #[cfg(unix)]
        if let Ok(mut terminate) = terminate {
            tokio::select! {
                _ = terminate.recv() => return,
                _ = tokio::signal::ctrl_c() => return,
            }
        }
        let _ = tokio::signal::ctrl_c().await;
    }
}

pub(super) fn is_broken_pipe(error: &(dyn Error + 'static)) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
