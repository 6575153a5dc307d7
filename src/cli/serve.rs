//! `outflank serve`.

use super::{Verdict, block_on, say, stop_signal};
use crate::http::config::Config;
use crate::http::server;

pub(super) fn run(config: Config) -> Verdict {
    use tracing_subscriber::prelude::*;
    let lines = tracing_subscriber::fmt::layer()
        .json()
        .flatten_event(true)
        .with_target(false)
        .with_writer(std::io::stderr);
    let ours = tracing_subscriber::filter::Targets::new().with_target("outflank", tracing::Level::INFO);
    tracing_subscriber::registry().with(lines).with(ours.with_default(tracing::Level::WARN)).init();
    block_on(async {
        let wanted = config.bind.clone();
        let (server, address) = server::bind(config, stop_signal())
            .map_err(|cause| format!("cannot listen on {wanted}: {cause}"))?;
        say(format_args!("Outflank is listening on http://{address}"))?;
        server.await?;
        Ok(true)
    })
}
