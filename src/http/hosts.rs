//! The rule on a request's `Host`.
//!
//! Any site can point its own name at this machine, and a browser then lets that site's page call the server
//! as its own (DNS rebinding). Only the name in `Host` gives such a request away.

use std::net::IpAddr;
use std::str::FromStr;

use actix_web::HttpRequest;
use actix_web::http::header::HOST;
use actix_web::http::uri::Authority;
use outflank_arena::wire::{ErrorCode, Problem};
use outflank_rules::game::text::quote;

use super::request::header;

/// A host without its port, in one spelling.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum HostName {
    Address(IpAddr),
    /// It is in lower case, and has no final dot.
    Name(String),
}

impl FromStr for HostName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<HostName, &'static str> {
        let text = text.trim();
        let is_host_and_port = |authority: &Authority| {
            let after_host = text.strip_prefix(authority.host());
            after_host.is_some_and(|port| port.is_empty() || port.starts_with(':'))
        };
        let authority = text.parse().ok().filter(|it| is_host_and_port(it) && !text.contains(['@', '*']));
        let host = authority.as_ref().map_or(text, Authority::host);
        match host.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => Ok(HostName::Address(address.to_canonical())),
            Err(_) if authority.is_some() => {
                Ok(HostName::Name(host.trim_end_matches('.').to_ascii_lowercase()))
            }
            Err(_) => Err("write a host's name or address, such as arena.example.org"),
        }
    }
}

impl HostName {
    pub(super) fn of(request: &HttpRequest) -> Option<HostName> {
        header(request, HOST).parse().ok()
    }

    fn is_loopback(&self) -> bool {
        match self {
            HostName::Address(address) => address.is_loopback(),
            HostName::Name(name) => name == "localhost" || name.ends_with(".localhost"),
        }
    }
}

/// The hosts that a server answers to: those of loopback, and any that the operator adds.
#[derive(Clone, clap::Args)]
pub(crate) struct HostRule {
    /// A name besides localhost by which callers with no token may reach it; may be repeated
    #[arg(long, env = "OUTFLANK_ALLOW_HOST", value_name = "NAME", value_delimiter = ',')]
    allow_host: Vec<HostName>,
}

impl HostRule {
    fn allows(&self, host: &HostName) -> bool {
        host.is_loopback() || self.allow_host.contains(host)
    }

    pub(super) fn check(&self, request: &HttpRequest) -> Result<(), Problem> {
        // HTTP/1.0 needs no `Host`, and no browser leaves it out.
        if !request.headers().contains_key(HOST)
            || HostName::of(request).is_some_and(|host| self.allows(&host))
        {
            return Ok(());
        }
        let detail = format!(
            "This route does not answer to the host {}. To allow it, start the server with that name in \
             `OUTFLANK_ALLOW_HOST`.",
            quote(header(request, HOST))
        );
        Err(Problem::new(ErrorCode::Forbidden, detail))
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;

    use super::*;

    fn allows(host: &str) -> bool {
        let allow_host = ["Arena.example:443", "fd00::7"].map(|name| name.parse().unwrap()).into();
        host.parse().is_ok_and(|host| HostRule { allow_host }.allows(&host))
    }

    const ALLOWED: [&str; 8] = [
        "localhost",
        "LocalHost.",
        "app.localhost",
        "127.0.0.1",
        "127.9.9.9",
        "[::1]",
        "arena.example",
        "[fd00::7]",
    ];

    #[test]
    fn loopback_and_the_added_hosts_pass_on_any_port() {
        for host in ALLOWED {
            assert!(allows(host) && allows(&format!("{host}:8080")), "{host}");
        }
        for host in
            ["", "0.0.0.0", "10.0.0.1", "notlocalhost", "sub.arena.example", "other.example@localhost"]
        {
            assert!(!allows(host), "{host}");
        }
    }

    #[test]
    fn no_name_in_a_foreign_domain_passes() {
        let mut rng = Rng::new(1);
        for _ in 0..1000 {
            let mut pick = |choices: &[&'static str]| choices[rng.below(choices.len())];
            let host = [
                pick(&ALLOWED),
                pick(&[".", "-", "", "@", ":80@"]),
                "other.example",
                pick(&["", ".", ":80"]),
            ];
            let host = host.concat();
            assert!(!allows(&host), "{host}");
        }
    }
}
