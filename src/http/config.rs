//! The server's settings, which are the flags of `outflank serve`.

use std::net::IpAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Arg, ArgMatches, Command};
use outflank_arena::referee::address::AddressRule;
use outflank_arena::wire::Limits;

use super::hosts::HostRule;

/// Which requests are logged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub(crate) enum Logging {
    /// Log no request
    Off,
    /// Log the requests that the server failed or was too busy for
    Warn,
    /// Log every request except successful calls to /bot, /healthz and /metrics
    Info,
    /// Log every request
    Debug,
}

#[derive(Clone, clap::Args)]
pub(crate) struct Config {
    /// The address to listen on, with or without a port
    #[arg(long, env = "OUTFLANK_BIND", default_value = "127.0.0.1")]
    bind: String,
    /// The port, where --bind names none
    #[arg(long, env = "PORT", default_value = "8080")]
    port: String,
    /// CSV of name, key, think_ms_per_minute and referee. Every /v1 and /bot route then needs a key
    #[arg(long, env = "OUTFLANK_KEYS", value_name = "FILE")]
    pub keys: Option<PathBuf>,
    /// Tell callers apart by the last address in X-Forwarded-For. Only for a server that nobody can reach directly
    #[arg(long, env = "OUTFLANK_BEHIND_PROXY", value_parser = clap::builder::BoolishValueParser::new())]
    pub behind_proxy: bool,
    /// Where bots may be besides public addresses: loopback, private or CIDR ranges, comma-separated
    #[arg(long, env = "OUTFLANK_ALLOW_BOTS", value_name = "RANGES")]
    pub allow_bots: Option<AddressRule>,
    /// The bearer token for the routes that call bots [default: none on loopback, else a new one, which is printed]
    #[arg(long, env = "OUTFLANK_TOKEN", hide_env_values = true, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub token: Option<String>,
    /// Make no token, even on an address that is not loopback
    #[arg(long, env = "OUTFLANK_NO_TOKEN", value_parser = clap::builder::BoolishValueParser::new())]
    pub no_token: bool,
    #[command(flatten)]
    pub hosts: HostRule,
    /// How many searches run at once [default: the number of cores]
    #[arg(long, env = "OUTFLANK_SEARCH_SLOTS", value_name = "N")]
    pub search_slots: Option<NonZeroUsize>,
    /// The most threads that one timed search uses, where cores are idle
    #[arg(long, env = "OUTFLANK_SEARCH_THREADS", value_name = "N", default_value = "8")]
    pub search_threads: NonZeroUsize,
    /// How many threads serve HTTP [default: the number of cores]
    #[arg(long, env = "OUTFLANK_WORKERS", value_name = "N")]
    pub workers: Option<NonZeroUsize>,
    /// The memory to keep within [default: the least of the machine's, the cgroup's and RLIMIT_DATA]
    #[arg(long, env = "OUTFLANK_MEMORY_MB", value_name = "MB")]
    pub memory_mb: Option<u32>,
    /// Which requests are logged, as JSON lines on standard error
    #[arg(long, env = "OUTFLANK_LOG", default_value = "info")]
    pub log: Logging,
    /// Milliseconds of quiet after which a stream gets a `ping` line
    #[arg(long, env = "OUTFLANK_PING_MS", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..))]
    pub ping_ms: u32,
    /// Seconds that requests in flight get to finish after SIGTERM
    #[arg(long, env = "OUTFLANK_GRACE_SECONDS", default_value_t = 25)]
    pub grace_seconds: u64,
    #[command(flatten)]
    pub limits: LimitFlags,
}

impl Config {
    /// The address to listen on, with its port. `PORT` is read only here, so that a value meant for some other
    /// program does no harm where it is not used.
    pub(crate) fn address(&self) -> String {
        let Config { bind, port, .. } = self;
        match bind.trim_matches(['[', ']']).parse() {
            Ok(IpAddr::V6(address)) => format!("[{address}]:{}", port.trim()),
            _ if bind.contains(':') => bind.clone(),
            _ => format!("{bind}:{}", port.trim()),
        }
    }
}

/// Each limit, such as `body_bytes`, is the flag `--max-body-bytes` and the variable `OUTFLANK_MAX_BODY_BYTES`.
#[derive(Clone)]
pub(crate) struct LimitFlags(pub Limits);

impl clap::Args for LimitFlags {
    fn augment_args(command: Command) -> Command {
        let flags = Limits::DECLARED.iter().map(|limit| {
            let in_capitals = limit.name.to_uppercase();
            Arg::new(limit.name)
                .long(format!("max-{}", limit.name.replace('_', "-")))
                .env(format!("OUTFLANK_MAX_{in_capitals}"))
                .value_name(in_capitals)
                .value_parser(clap::value_parser!(u32))
                .default_value(limit.default.to_string())
                .help(limit.description)
        });
        command.next_help_heading("Limits").args(flags)
    }

    fn augment_args_for_update(command: Command) -> Command {
        LimitFlags::augment_args(command)
    }
}

impl clap::FromArgMatches for LimitFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<LimitFlags, clap::Error> {
        let mut limits = LimitFlags(Limits::COMMAND_LINE);
        limits.update_from_arg_matches(matches)?;
        Ok(limits)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for limit in Limits::DECLARED {
            *(limit.field)(&mut self.0) = matches.get_one(limit.name).copied().unwrap_or(limit.default);
        }
        Ok(())
    }
}
