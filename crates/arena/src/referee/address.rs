//! The rule on which addresses a bot may have. It keeps callers from using the server to reach private
//! networks (server-side request forgery).

mod roster;

use std::collections::HashSet;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use ipnet::IpNet;
use outflank_rules::game::text::quote;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use tokio::net::{TcpSocket, lookup_host};
use tokio::time::timeout;
use url::{Host, Url};

pub use self::roster::RosterHosts;
use super::timing::on_calls_thread;
use crate::wire::{Detail, ErrorCode, Problem, Remedy};

const fn v4(a: u8, b: u8, c: u8, prefix: u8) -> IpNet {
    IpNet::new_assert(IpAddr::V4(Ipv4Addr::new(a, b, c, 0)), prefix)
}

const fn v6(a: u16, b: u16, prefix: u8) -> IpNet {
    IpNet::new_assert(IpAddr::V6(Ipv6Addr::new(a, b, 0, 0, 0, 0, 0, 0)), prefix)
}

const LOOPBACK: [IpNet; 2] = [v4(127, 0, 0, 8), IpNet::new_assert(IpAddr::V6(Ipv6Addr::LOCALHOST), 128)];
const PRIVATE: [IpNet; 5] =
    [v4(10, 0, 0, 8), v4(172, 16, 0, 12), v4(192, 168, 0, 16), v4(100, 64, 0, 10), v6(0xfc00, 0, 7)];
/// The other ranges that are not public: this host, link-local, protocol use, documentation,
/// benchmarking, multicast and reserved.
const SPECIAL: [IpNet; 13] = [
    v4(0, 0, 0, 8),
    v4(169, 254, 0, 16),
    v4(192, 0, 0, 24),
    v4(192, 0, 2, 24),
    v4(192, 88, 99, 24),
    v4(198, 18, 0, 15),
    v4(198, 51, 100, 24),
    v4(203, 0, 113, 24),
    v4(224, 0, 0, 3),
    v6(0x2001, 0, 23),
    v6(0x2001, 0xdb8, 32),
    v6(0x2002, 0, 16),
    v6(0x3fff, 0, 20),
];
/// These are the clouds' metadata services that are not link-local. They hand out credentials, so only a CIDR
/// range allows them, and `private` does not.
const METADATA: [IpAddr; 7] = [
    // These are Alibaba's and Azure's.
    IpAddr::V4(Ipv4Addr::new(100, 100, 100, 200)),
    IpAddr::V4(Ipv4Addr::new(168, 63, 129, 16)),
    // These are AWS's for instances and for pods, and then Google's, Oracle's and Akamai's.
    IpAddr::V6(Ipv6Addr::new(0xfd00, 0xec2, 0, 0, 0, 0, 0, 0x254)),
    IpAddr::V6(Ipv6Addr::new(0xfd00, 0xec2, 0, 0, 0, 0, 0, 0x23)),
    IpAddr::V6(Ipv6Addr::new(0xfd20, 0xce, 0, 0, 0, 0, 0, 0x254)),
    IpAddr::V6(Ipv6Addr::new(0xfd00, 0xc1, 0, 0, 0, 0, 0xa9fe, 0xa9fe)),
    IpAddr::V6(Ipv6Addr::new(0xfd00, 0xa9fe, 0xa9fe, 0, 0, 0, 0, 1)),
];
/// All public IPv6 addresses lie in here.
const GLOBAL_UNICAST: IpNet = v6(0x2000, 0, 3);
/// A gateway forwards these to the IPv4 address in their last 32 bits.
const NAT64: IpNet = v6(0x64, 0xff9b, 96);

/// A name that takes longer than this to resolve passes the first check, and is checked when the call
/// connects.
const LOOKUP_TIME: Duration = Duration::from_secs(3);

/// The addresses at which bots may be called: all public ones, and any ranges that the operator adds. It is
/// parsed from a list such as `loopback,10.1.0.0/16`.
#[derive(Clone, Debug, Default)]
pub struct AddressRule {
    /// The ranges that the words `loopback` and `private` have added.
    by_word: Arc<[IpNet]>,
    by_cidr: Arc<[IpNet]>,
    /// The only hosts that the rule applies to, or `None` if it applies to all.
    only_for: Option<Arc<HashSet<String>>>,
}

fn is_in(ranges: &[IpNet], address: IpAddr) -> bool {
    ranges.iter().any(|range| range.contains(&address))
}

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V6(six) if NAT64.contains(&address) => {
            is_public(Ipv4Addr::from_bits(six.to_bits() as u32).into())
        }
        IpAddr::V6(_) if !GLOBAL_UNICAST.contains(&address) => false,
        _ if METADATA.contains(&address) => false,
        _ => !is_in(&LOOPBACK, address) && !is_in(&PRIVATE, address) && !is_in(&SPECIAL, address),
    }
}

impl AddressRule {
    pub fn anywhere() -> AddressRule {
        AddressRule { only_for: Some(Arc::default()), ..AddressRule::default() }
    }

    /// Returns this rule, with the hosts of the `untrusted` URLs held to `allowed` too. It spares the hosts of the
    /// user's `own` URLs, so an untrusted one has to be [asked about](AddressRule::refuses) as well.
    pub fn also_for<'a>(
        &self,
        untrusted: impl Iterator<Item = &'a str>,
        own: impl Iterator<Item = &'a str>,
        allowed: &AddressRule,
    ) -> AddressRule {
        let host = |url: &str| Some(Url::parse(url).ok()?.host_str()?.to_owned());
        let own: HashSet<String> = own.filter_map(host).collect();
        let added = untrusted.filter_map(host).filter(|host| !own.contains(host));
        let only_for =
            self.only_for.as_ref().map(|hosts| Arc::new(hosts.iter().cloned().chain(added).collect()));
        AddressRule { only_for, ..allowed.clone() }
    }

    /// Returns the range that would have to be allowed, if a URL leads to any address that this rule forbids.
    pub async fn refuses(&self, url: &str) -> Option<String> {
        let addresses = look_up(&Url::parse(url).ok()?).await;
        addresses
            .into_iter()
            .find(|&address| !self.allows(address))
            .map(|address| word_that_allows(address).to_string())
    }

    fn applies_to(&self, host: &str) -> bool {
        self.only_for.as_ref().is_none_or(|hosts| hosts.contains(host))
    }

    fn allows(&self, address: IpAddr) -> bool {
        let address = address.to_canonical();
        let is_opened_by_word = is_in(&self.by_word, address) && !METADATA.contains(&address);
        is_public(address) || is_in(&self.by_cidr, address) || is_opened_by_word
    }

    /// Refuses the bot with this `name`, at `path` in the request, if its URL has no allowed address. An
    /// address in the URL itself is checked only here, since it skips the resolver; a host name is checked
    /// again at each connection.
    pub(super) async fn check(&self, name: &str, path: &str, url: &Url) -> Result<(), Problem> {
        if !self.applies_to(url.host_str().unwrap_or_default()) {
            return Ok(());
        }

        let addresses = look_up(url).await;
        let Some(&first) = addresses.first() else { return Ok(()) };
        if addresses.iter().any(|&address| self.allows(address)) {
            return Ok(());
        }

        let cause = format!("The bot {} is not at a public address.", quote(name));
        let detail = Detail::with_remedy(cause, Remedy::AllowAddresses(word_that_allows(first)));
        Err(Problem::new(ErrorCode::AddressNotAllowed, detail).about("url").under(path))
    }
}

/// Returns the addresses of a URL's host, or none where the look-up fails.
pub(super) async fn look_up(url: &Url) -> Vec<IpAddr> {
    match url.host() {
        Some(Host::Ipv4(address)) => vec![address.into()],
        Some(Host::Ipv6(address)) => vec![address.into()],
        Some(Host::Domain(name)) => {
            match timeout(LOOKUP_TIME, on_calls_thread(lookup_host((name.to_owned(), 0)))).await {
                Ok(Ok(Ok(found))) => found.map(|socket| socket.ip()).collect(),
                _ => Vec::new(),
            }
        }
        None => Vec::new(),
    }
}

/// Returns what the operator would have to add to the rule to allow `address`.
fn word_that_allows(address: IpAddr) -> &'static str {
    let address = address.to_canonical();
    if is_in(&LOOPBACK, address) {
        "loopback"
    } else if is_in(&PRIVATE, address) && !METADATA.contains(&address) {
        "private"
    } else {
        "CIDR"
    }
}

/// Connections are made only to the addresses that this returns, so a name that changes its address
/// after the first check (DNS rebinding) gains nothing.
impl Resolve for AddressRule {
    fn resolve(&self, name: Name) -> Resolving {
        let rule = self.clone();
        Box::pin(async move {
            // A look-up that runs out of descriptors may report only that the name is unknown. Opening a
            // socket shows whether that was the cause.
            let true_cause = |unknown| TcpSocket::new_v4().err().unwrap_or(unknown);
            let found = lookup_host((name.as_str(), 0)).await.map_err(true_cause)?;
            let is_free = !rule.applies_to(name.as_str());
            let allowed: Vec<SocketAddr> =
                found.filter(|socket| is_free || rule.allows(socket.ip())).collect();
            if allowed.is_empty() {
                return Err("its name now leads to an address that may not be called".into());
            }
            Ok(Box::new(allowed.into_iter()) as Addrs)
        })
    }
}

impl FromStr for AddressRule {
    type Err = String;

    fn from_str(text: &str) -> Result<AddressRule, String> {
        let mut by_word = Vec::new();
        let mut by_cidr = Vec::new();
        for word in text.split(',').map(str::trim).filter(|word| !word.is_empty()) {
            match word.to_ascii_lowercase().as_str() {
                "loopback" => by_word.extend(LOOPBACK),
                "private" => by_word.extend(PRIVATE),
                _ => by_cidr.push(read_range(word)?),
            }
        }
        Ok(AddressRule { by_word: by_word.into(), by_cidr: by_cidr.into(), only_for: None })
    }
}

/// Reads a CIDR range or a single address.
fn read_range(word: &str) -> Result<IpNet, String> {
    let range = word.parse().or_else(|_| word.parse::<IpAddr>().map(IpNet::from));
    range.map_err(|_| format!("{} is not loopback, private or a CIDR range such as 10.1.0.0/16", quote(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Judges a host as a URL spells it, with no look-up and no connection.
    fn allows(rule: &str, host: &str) -> bool {
        let address = match Url::parse(&format!("http://{host}/")).unwrap().host().unwrap() {
            Host::Ipv4(address) => address.into(),
            Host::Ipv6(address) => address.into(),
            Host::Domain(name) => panic!("{name} is not an address"),
        };
        rule.parse::<AddressRule>().unwrap().allows(address)
    }

    const LOOPBACKS: &str =
        "127.0.0.1 127.255.0.9 2130706433 0x7f.1 0177.0.0.1 127.1 127.0.0.1. [::1] [::ffff:127.0.0.1]";
    const PRIVATES: &str =
        "10.0.0.1 172.16.0.0 172.31.255.255 192.168.1.1 100.64.0.1 [fd00::1] [::ffff:a00:1]";
    const SPECIALS: &str = "0.0.0.0 0 169.254.169.254 192.0.0.8 192.0.2.1 192.88.99.1 198.19.0.1 198.51.100.1 203.0.113.1 \
        224.0.0.1 240.0.0.1 255.255.255.255 [::] [::127.0.0.1] [fe80::1] [fec0::1] [ff02::1] [100::1] [2001::1] \
        [2001:db8::1] [2002:7f00:1::] [3fff::1] [64:ff9b::7f00:1] [64:ff9b:1::1] [::ffff:169.254.169.254]";
    const PUBLICS: &str =
        "1.1.1.1 172.15.255.255 172.32.0.0 100.128.0.0 [2606:4700::1] [::ffff:8.8.8.8] [64:ff9b::808:808]";

    #[test]
    fn each_word_opens_its_own_ranges_in_every_spelling() {
        for (rule, expected) in [
            ("", [false, false, false, true]),
            ("loopback", [true, false, false, true]),
            ("private", [false, true, false, true]),
            ("Loopback, private", [true, true, false, true]),
        ] {
            for (hosts, expected) in [LOOPBACKS, PRIVATES, SPECIALS, PUBLICS].into_iter().zip(expected) {
                for host in hosts.split(' ') {
                    assert_eq!(allows(rule, host), expected, "{host} under `{rule}`");
                }
            }
        }
    }

    #[test]
    fn only_a_range_opens_a_metadata_address() {
        for (host, range) in [
            ("[fd00:ec2::254]", "fd00:ec2::254/128"),
            ("100.100.100.200", "100.100.100.200"),
            ("[::ffff:100.100.100.200]", "100.64.0.0/10"),
            ("168.63.129.16", "168.63.129.16/32"),
        ] {
            assert!(!allows("loopback,private", host) && allows(range, host), "{host}");
        }
        assert!(!allows("private", "[64:ff9b::168.63.129.16]"));
    }

    #[test]
    fn a_range_opens_only_itself() {
        assert!(
            allows("10.1.0.0/16,192.168.0.7", "10.1.2.3") && allows("10.1.0.0/16,192.168.0.7", "192.168.0.7")
        );
        assert!(!allows("10.1.0.0/16", "10.2.0.0"));
        assert!("lan".parse::<AddressRule>().unwrap_err().contains("`lan`"));
    }
}
