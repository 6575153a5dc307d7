//! The address rule for a roster that the command line reads. Entrants typed its URLs, and they must not
//! have the organiser's machine fetch from itself or from its network.

use std::collections::{HashMap, HashSet};
use std::net::IpAddr;
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use url::Url;

use super::{AddressRule, LOOPBACK, METADATA, PRIVATE, is_in, look_up, word_that_allows};
use crate::wire::files::{Remark, Roster};
use crate::wire::{Detail, ErrorCode, Problem, Remedy};

const LOOKUPS_AT_ONCE: usize = 16;
/// These top-level domains are kept for names on a machine or its own network.
const LOCAL_DOMAINS: [&str; 6] = ["localhost", "local", "internal", "lan", "home", "arpa"];

/// The hosts of a roster's URLs.
pub struct RosterHosts {
    /// The line and the host of each row that has a URL.
    rows: Vec<(u32, String)>,
    /// Each host's addresses. It has none if its look-up failed.
    addresses: HashMap<String, Vec<IpAddr>>,
}

impl RosterHosts {
    /// Looks each host up, and connects to none.
    pub async fn of(roster: &Roster) -> RosterHosts {
        let mut rows = Vec::new();
        let mut urls = HashMap::new();
        for (bot, &line) in roster.bots.iter().zip(&roster.lines) {
            if let Some(url) = bot.url.as_deref().and_then(|url| Url::parse(url).ok()) {
                let host = url.host_str().unwrap_or_default().to_owned();
                rows.push((line, host.clone()));
                urls.insert(host, url);
            }
        }
        let lookups = stream::iter(urls).map(async |(host, url)| (host, look_up(&url).await));
        RosterHosts { rows, addresses: lookups.buffer_unordered(LOOKUPS_AT_ONCE).collect().await }
    }

    /// Returns the rule under which the roster's bots are called, or a problem for each row that breaks it.
    ///
    /// A roster whose hosts are all local is for a contest on one machine or network, and needs no rule. The
    /// hosts of any other are held to `allowed`, both now and at each connection.
    pub fn rule(&self, allowed: &AddressRule) -> Result<AddressRule, Vec<Remark>> {
        if self.addresses.iter().all(|(host, addresses)| is_local(host, addresses)) {
            return Ok(AddressRule::anywhere());
        }

        let refuse = |(line, host): &(u32, String)| {
            let &address = self.addresses[host].iter().find(|&&address| !allowed.allows(address))?;
            let cause = format!(
                "Its URL leads to {address}, which is not public, and the roster is not wholly local."
            );
            let detail = Detail::with_remedy(cause, Remedy::AllowAddresses(word_that_allows(address)));
            Some(Remark::of(*line as usize, Problem::new(ErrorCode::AddressNotAllowed, detail).about("url")))
        };
        let problems: Vec<_> = self.rows.iter().filter_map(refuse).collect();
        if !problems.is_empty() {
            return Err(problems);
        }

        let hosts: HashSet<_> = self.addresses.keys().cloned().collect();
        Ok(AddressRule { only_for: Some(Arc::new(hosts)), ..allowed.clone() })
    }
}

/// Whether a host is this machine or is on a private network. One with no address is judged by its name.
fn is_local(host: &str, addresses: &[IpAddr]) -> bool {
    if addresses.is_empty() {
        let domain = host.trim_end_matches('.').rsplit_once('.');
        return domain.is_none_or(|(_, top_level)| LOCAL_DOMAINS.contains(&top_level));
    }
    addresses.iter().map(IpAddr::to_canonical).all(|address| {
        let is_private = is_in(&PRIVATE, address) && !METADATA.contains(&address);
        is_private || is_in(&LOOPBACK, address) || address.is_unspecified()
    })
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;

    use super::*;

    /// Each is a host, and then the addresses that a look-up would give.
    const PUBLIC: [&str; 3] = ["a.example 1.1.1.1", "b.example 2606:4700::1 8.8.8.8", "asleep.example"];
    const ON_LOOPBACK: [&str; 3] =
        ["localhost 127.0.0.1 ::1", "disguised.example 127.0.0.1", "[::ffff:7f00:1] ::ffff:127.0.0.1"];
    const ON_NETWORK: [&str; 2] = ["10.0.0.5 10.0.0.5", "lab-7 192.168.1.7"];

    /// Judges a roster with no look-up and no connection. An error lists the lines that are refused.
    fn judge(rows: &[&str], allowed: &str) -> Result<AddressRule, Vec<u32>> {
        let mut hosts = RosterHosts { rows: Vec::new(), addresses: HashMap::new() };
        for (line, row) in (1..).zip(rows) {
            let mut words = row.split(' ');
            let host = words.next().unwrap().to_owned();
            hosts.rows.push((line, host.clone()));
            hosts.addresses.insert(host, words.map(|address| address.parse().unwrap()).collect());
        }
        hosts.rule(&allowed.parse().unwrap()).map_err(|problems| problems.iter().map(|it| it.line).collect())
    }

    #[test]
    fn a_local_row_needs_leave_exactly_where_the_roster_has_a_public_one() {
        let all = [&PUBLIC[..], &ON_LOOPBACK, &ON_NETWORK].concat();
        let mut rng = Rng::new(1);
        for _ in 0..500 {
            let rows: Vec<_> = (0..=rng.below(4)).map(|_| all[rng.below(all.len())]).collect();
            let allowed = ["", "loopback", "private", "loopback,private"][rng.below(4)];

            let has_public = rows.iter().any(|row| PUBLIC.contains(row));
            let needs_leave = |row: &str| {
                ON_LOOPBACK.contains(&row) && !allowed.contains("loopback")
                    || ON_NETWORK.contains(&row) && !allowed.contains("private")
            };
            let refused = (1..).zip(&rows).filter(|(_, row)| has_public && needs_leave(row));
            let refused: Vec<u32> = refused.map(|(line, _)| line).collect();
            assert_eq!(
                judge(&rows, allowed).err().unwrap_or_default(),
                refused,
                "{rows:?} under `{allowed}`"
            );
        }
    }

    #[test]
    fn a_name_cannot_hide_a_local_address_or_move_to_one() {
        assert_eq!(judge(&["both.example 1.1.1.1 127.0.0.1"], "").unwrap_err(), [1]);

        let rule = judge(&PUBLIC, "").unwrap();
        assert!(rule.applies_to("asleep.example") && !rule.allows([127, 0, 0, 1].into()));
        // The organiser's own bots, which are not in the roster, may be anywhere.
        assert!(!rule.applies_to("localhost"));
    }

    #[test]
    fn a_local_roster_may_have_machines_that_are_off_but_no_link_local_address() {
        let rule = judge(&["lab-8", "ann.local", "0.0.0.0 0.0.0.0", ON_LOOPBACK[0]], "").unwrap();
        assert!(!rule.applies_to("lab-8"));
        assert_eq!(judge(&[ON_NETWORK[0], "link 169.254.0.9"], "private").unwrap_err(), [2]);
    }
}
