//! How reqwest is set up to reach a bot: its addresses, any proxy, and TLS.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::LazyLock;

use reqwest::Client;
use reqwest::dns::{Name, Resolve, Resolving};
use reqwest::header::{ACCEPT_ENCODING, HeaderValue, USER_AGENT};
use url::{Host, Position, Url};

use super::address::AddressRule;
use super::timing::calls_thread;

const AGENT: &str = concat!("outflank/", env!("CARGO_PKG_VERSION"));

/// This trusts the system's certificate authorities and also Mozilla's, so that a bare container works too.
pub(super) static TLS: LazyLock<rustls::ClientConfig> = LazyLock::new(|| {
    let mut roots = rustls::RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds with no cmake")]
    let provider = rustls::crypto::ring::default_provider();
    rustls::ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .expect("ring has the default versions")
        .with_root_certificates(roots)
        .with_no_client_auth()
});

/// Where a bot is called. Calls to one endpoint share their connections and their thread.
pub(super) struct Endpoint {
    /// A hash of the URL with its path and query, since one host may serve the bots of many entrants.
    pub id: u64,
    host: String,
    is_tls: bool,
    pub is_loopback: bool,
}

impl Endpoint {
    /// Returns `None` for a host that HTTP cannot name.
    pub(super) fn of(url: &Url) -> Option<Endpoint> {
        let is_loopback = match url.host()? {
            Host::Domain(name) if name.contains(['"', '`', '{', '}']) => return None,
            Host::Domain(name) => name == "localhost" || name.ends_with(".localhost"),
            Host::Ipv4(address) => address.is_loopback() || address.is_unspecified(),
            Host::Ipv6(address) => address.to_canonical().is_loopback(),
        };
        Some(Endpoint {
            id: BuildHasherDefault::<DefaultHasher>::default().hash_one(&url[..Position::AfterQuery]),
            host: url.host_str()?.to_owned(),
            is_tls: url.scheme() == "https",
            is_loopback,
        })
    }
}

/// Makes the clients that call bots.
pub(super) struct Clients {
    pub rule: AddressRule,
    /// A server uses none, since a proxy would take a call past the address rule.
    pub uses_proxies: bool,
}

impl Clients {
    /// Whether the environment names a proxy for calls such as those to `endpoint`. It is reqwest that
    /// applies `NO_PROXY`.
    pub(super) fn has_proxy_for(&self, endpoint: &Endpoint) -> bool {
        // A bot that is being tried out on this machine is out of any proxy's reach.
        let is_local = endpoint.is_loopback && !endpoint.is_tls;
        let own = if endpoint.is_tls { ["HTTPS_PROXY", "https_proxy"] } else { ["HTTP_PROXY", "http_proxy"] };
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        self.uses_proxies && !is_local && own.into_iter().chain(["ALL_PROXY", "all_proxy"]).any(is_set)
    }

    /// Makes a client that keeps one connection, and is for `endpoint` alone.
    pub(super) fn make(&self, endpoint: &Endpoint) -> Client {
        let has_proxy = self.has_proxy_for(endpoint);
        let resolver =
            Resolver { rule: self.rule.clone(), only_for: has_proxy.then(|| endpoint.host.clone()) };
        let builder = if has_proxy { Client::builder() } else { Client::builder().no_proxy() };
        // reqwest copies these several times for each call, which for static text costs nothing.
        let headers = [(USER_AGENT, AGENT), (ACCEPT_ENCODING, "identity")];
        let headers = headers.map(|(name, value)| (name, HeaderValue::from_static(value)));
        // A redirect would take the call past the address rule.
        builder
            .redirect(reqwest::redirect::Policy::none())
            .dns_resolver(resolver)
            .tls_backend_preconfigured(TLS.clone())
            // Unless the count is zero too, reqwest keeps a copy of each request.
            .retry(reqwest::retry::never().max_retries_per_request(0))
            .pool_max_idle_per_host(1)
            .pool_idle_timeout(None)
            .default_headers(headers.into_iter().collect())
            .http1_title_case_headers()
            .build()
            .expect("the client's settings are valid")
    }
}

/// Looks up a name at each connection, and gives only the addresses that the rule allows.
struct Resolver {
    rule: AddressRule,
    /// The bot's host, where there may be a proxy. Any other name is then the proxy's, which is the user's
    /// own choice and so may be at any address.
    only_for: Option<String>,
}

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let is_proxy = self.only_for.as_ref().is_some_and(|host| host != name.as_str());
        let look_up = if is_proxy { AddressRule::anywhere().resolve(name) } else { self.rule.resolve(name) };
        // All look-ups share the blocking threads of one runtime, which bounds their number.
        Box::pin(async move { calls_thread().spawn(look_up).await? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_rule_holds_for_a_bot_and_not_for_the_users_proxy() {
        for (only_for, is_allowed) in [(None, false), (Some("localhost"), false), (Some("bot.invalid"), true)]
        {
            let resolver = Resolver { rule: AddressRule::default(), only_for: only_for.map(str::to_owned) };
            let found = resolver.resolve("localhost".parse().unwrap()).await;
            assert_eq!(found.is_ok(), is_allowed, "{only_for:?}");
        }
    }
}
