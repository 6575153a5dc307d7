//! `outflank serve` runs the HTTP service.

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::command::{CommandResult, Outcome, block_on, print_line, stop_signal};
use crate::http::config::Config;
use crate::http::server::{self, Bound};

pub(super) fn run(config: Config) -> CommandResult {
    start_logging();

    block_on(async {
        let wanted = config.bind.clone();
        let Bound { server, address, new_token } = server::bind(config, stop_signal())
            .map_err(|cause| format!("cannot listen on {wanted}: {cause}"))?;

        print_line(format_args!("Outflank is listening on http://{address}"))?;
        if let Some(token) = new_token {
            print_line(format_args!(
                "Other machines can reach it, so the routes that call bots need this token: {token}"
            ))?;
        }
        server.await?;
        Ok(Outcome::Success)
    })
}

/// Logs the service's own lines, and its libraries' warnings, as JSON on standard error.
fn start_logging() {
    let lines = tracing_subscriber::fmt::layer()
        .json()
        .flatten_event(true)
        .with_target(false)
        .with_writer(std::io::stderr);
    let levels = Targets::new().with_target("outflank", Level::INFO).with_default(Level::WARN);
    tracing_subscriber::registry().with(lines).with(levels).init();
}
