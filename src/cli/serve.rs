//! `outflank serve` runs the HTTP service.

use std::error::Error;

use outflank_arena::files;
use outflank_arena::files::keys::{self, Key};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::command::{CommandResult, Outcome, block_on, print_line, stop_signal};
use crate::http::config::Config;
use crate::http::server::{self, Bound};

/// The name that the token has in logs and metrics, on a server with keys.
const TOKEN_NAME: &str = "token";

pub(super) fn run(config: Config) -> CommandResult {
    let keys = read_keys(&config)?;
    start_logging();

    block_on(async {
        let wanted = config.address();
        let Bound { server, address, new_token } = server::bind(config, keys, stop_signal())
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

/// Returns the keys of `--keys`, if it is given. A token is then one more key, with no limits.
fn read_keys(config: &Config) -> Result<Vec<Key>, Box<dyn Error>> {
    let Some(path) = &config.keys else { return Ok(Vec::new()) };
    let mut keys =
        keys::read(&files::read(path)?).map_err(|refusal| format!("{}: {refusal}", path.display()))?;
    if let Some(token) = config.token.as_deref().map(str::trim) {
        if keys.iter().any(|key| key.name == TOKEN_NAME || key.secret.as_deref() == Some(token)) {
            return Err(format!(
                "{}: the name `{TOKEN_NAME}` and the server's token are kept for --token",
                path.display()
            )
            .into());
        }
        keys.push(Key {
            name: TOKEN_NAME.to_owned(),
            secret: Some(token.to_owned()),
            per_minute: None,
            may_referee: true,
        });
    }
    Ok(keys)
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
