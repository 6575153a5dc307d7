//! Admission to the routes that call bots.

use std::net::SocketAddr;
use std::sync::Arc;

use actix_web::HttpRequest;
use outflank_arena::random::random_seed;
use outflank_arena::wire::{ErrorCode, Problem};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::callers::{Caller, Holder, bearer_token, hash_of};
use super::config::Config;
use super::hosts::HostRule;
use super::request::media_type;

/// Makes a token for a server that other machines can reach, unless its operator has given one, or keys, or has declined it.
pub(super) fn token_to_make(config: &Config, addresses: &[SocketAddr]) -> Option<String> {
    let is_reachable = addresses.iter().any(|address| !address.ip().to_canonical().is_loopback());
    (is_reachable && config.token.is_none() && config.keys.is_none() && !config.no_token)
        .then(|| random_seed().to_hex())
}

/// Checks the key, the token or else the `Host`, and the content type, and bounds the requests that are under way.
pub(super) struct Gate {
    token: Option<String>,
    hosts: HostRule,
    capacity: usize,
    permits: Arc<Semaphore>,
}

impl Gate {
    pub(super) fn new(config: &Config) -> Gate {
        let capacity = config.limits.0.refereed as usize;
        Gate {
            token: config.token.clone(),
            hosts: config.hosts.clone(),
            capacity,
            permits: Arc::new(Semaphore::new(capacity)),
        }
    }

    pub(super) fn under_way(&self) -> usize {
        self.capacity - self.permits.available_permits()
    }

    /// Refuses a request that may not call bots. It looks only at the headers.
    pub(super) fn check(&self, request: &HttpRequest, caller: &Caller) -> Result<(), Problem> {
        match (caller.holder.as_deref(), &self.token) {
            (Some(Holder { may_referee: true, is_anonymous: false, .. }), _) => {}
            (Some(Holder { may_referee: true, .. }), _) | (None, None) => self.hosts.check(request)?,
            (Some(Holder { is_anonymous: true, .. }), _) => {
                let detail = "This route calls bots, and needs a key that may, as `Authorization: Bearer …`.";
                return Err(Problem::new(ErrorCode::Unauthorized, detail));
            }
            (Some(Holder { name, .. }), _) => {
                return Err(Problem::new(
                    ErrorCode::Forbidden,
                    format!("The key of {name} may not have bots called."),
                ));
            }
            // Hashes are compared, so the time taken says nothing about the token.
            (None, Some(token)) if bearer_token(request).map(hash_of) == Some(hash_of(token)) => {}
            (None, Some(_)) => {
                let detail = "This route needs the server's token, as `Authorization: Bearer …`.";
                return Err(Problem::new(ErrorCode::Unauthorized, detail));
            }
        }

        // A browser sends this type to another site only after a preflight, which these routes refuse.
        // So no other site's page can use them (cross-site request forgery).
        if !media_type(request).eq_ignore_ascii_case("application/json") {
            let detail = "This route needs `Content-Type: application/json`.";
            return Err(Problem::new(ErrorCode::UnsupportedMediaType, detail));
        }

        // A full server says so before the upload.
        self.enter().map(drop)
    }

    /// Takes a place among the requests under way. That happens once the body is read, so a stalled upload
    /// holds none.
    pub(super) fn enter(&self) -> Result<OwnedSemaphorePermit, Problem> {
        self.permits.clone().try_acquire_owned().map_err(|_| Problem::overloaded("refereed games"))
    }
}

#[cfg(test)]
mod tests {
    use clap::{Args, Command, FromArgMatches};

    use super::*;

    fn token(flags: &[&str], addresses: &[&str]) -> Option<String> {
        let matches =
            Config::augment_args(Command::new("serve").no_binary_name(true)).get_matches_from(flags);
        let addresses: Vec<_> = addresses.iter().map(|address| address.parse().unwrap()).collect();
        token_to_make(&Config::from_arg_matches(&matches).unwrap(), &addresses)
    }

    #[test]
    fn a_token_is_made_only_where_other_machines_can_call_and_the_operator_has_not_chosen() {
        assert_eq!(token(&[], &["127.0.0.1:80", "[::1]:80"]), None);
        for address in ["0.0.0.0:80", "[::]:80", "192.168.1.2:80"] {
            let made = token(&[], &["127.0.0.1:80", address]);
            assert!(made.is_some() && made != token(&[], &[address]));
            assert_eq!(token(&["--no-token"], &[address]), None);
            assert_eq!(token(&["--token", "own"], &[address]), None);
        }
    }
}
