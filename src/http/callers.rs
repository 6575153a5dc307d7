//! Who is calling: the holder of a key, or else an address.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::Arc;
use std::time::Duration;

use actix_web::http::header::{AUTHORIZATION, X_FORWARDED_FOR};
use actix_web::{HttpMessage, HttpRequest};
use outflank_arena::files::keys::Key;
use outflank_arena::pool::{Account, ThinkingTotal};
use outflank_arena::wire::{ErrorCode, Problem};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use super::connections::Connection;
use super::request::header;
use crate::ops::Context;

/// The server remembers about this many addresses, beside those that have a request under way.
const MAX_ADDRESSES: usize = 20_000;

/// What one row of the file of keys allows, and what has been used of it.
pub(super) struct Holder {
    pub name: String,
    pub may_referee: bool,
    pub is_anonymous: bool,
    pub thinking: Arc<ThinkingTotal>,
    per_minute: Option<Duration>,
}

/// A caller, whose context charges the engine's thinking to its own account.
pub(super) struct Caller {
    /// It is `None` on a server that has no keys.
    pub holder: Option<Arc<Holder>>,
    pub context: Context,
}

impl Caller {
    fn new(holder: Option<Arc<Holder>>, context: &Context) -> Arc<Caller> {
        let account = holder.as_ref().map(|holder| Account::new(holder.per_minute, holder.thinking.clone()));
        Arc::new(Caller { holder, context: context.for_account(account.unwrap_or_default()) })
    }
}

/// Tells the callers of one server apart.
pub(super) struct Callers {
    /// The keys are looked up by their hashes, so the time taken says nothing about them.
    by_key: HashMap<[u8; 32], Arc<Caller>>,
    anonymous: Option<Arc<Holder>>,
    by_address: Mutex<Addresses>,
    is_behind_proxy: bool,
}

impl Callers {
    pub(super) fn new(keys: Vec<Key>, is_behind_proxy: bool, context: &Context) -> Callers {
        let mut callers = Callers {
            by_key: HashMap::new(),
            anonymous: None,
            by_address: Mutex::default(),
            is_behind_proxy,
        };
        for Key { name, secret, per_minute, may_referee } in keys {
            let is_anonymous = secret.is_none();
            let holder =
                Arc::new(Holder { name, may_referee, is_anonymous, thinking: Arc::default(), per_minute });
            match secret {
                Some(secret) => {
                    _ = callers.by_key.insert(hash_of(&secret), Caller::new(Some(holder), context))
                }
                None => callers.anonymous = Some(holder),
            }
        }
        callers
    }

    pub(super) fn has_keys(&self) -> bool {
        !self.by_key.is_empty() || self.anonymous.is_some()
    }

    pub(super) fn holders(&self) -> impl Iterator<Item = &Arc<Holder>> {
        self.by_key.values().filter_map(|caller| caller.holder.as_ref()).chain(&self.anonymous)
    }

    /// Finds the caller of a request, and refuses one that lacks a key that it needs. The key's holder is noted in
    /// the request, for its log line.
    pub(super) fn identify(&self, request: &HttpRequest, context: &Context) -> Result<Arc<Caller>, Problem> {
        if !self.has_keys() {
            return Ok(self.by_address_of(request, context));
        }

        let refuse = |detail| Problem::new(ErrorCode::Unauthorized, detail);
        let caller = match bearer_token(request) {
            Some(key) => self
                .by_key
                .get(&hash_of(key))
                .cloned()
                .ok_or_else(|| refuse("This server has no such key."))?,
            None if self.anonymous.is_some() => self.by_address_of(request, context),
            None => return Err(refuse("This server needs a key, as `Authorization: Bearer …`.")),
        };
        if let Some(holder) = &caller.holder {
            request.extensions_mut().insert(holder.clone());
        }
        Ok(caller)
    }

    fn by_address_of(&self, request: &HttpRequest, context: &Context) -> Arc<Caller> {
        let find = || {
            let new = || Caller::new(self.anonymous.clone(), context);
            self.by_address.lock().find_or_add(network_of(self.address_of(request)), new)
        };
        // A proxy's connection carries many callers, but any other has one for as long as it lasts.
        match Connection::of(request).filter(|_| !self.is_behind_proxy) {
            Some(connection) => connection.caller.get_or_init(find).clone(),
            None => find(),
        }
    }

    /// Only the last address in `X-Forwarded-For` is the proxy's own word. A caller can write the others.
    fn address_of(&self, request: &HttpRequest) -> IpAddr {
        let forwarded = request.headers().get_all(X_FORWARDED_FOR).last().filter(|_| self.is_behind_proxy);
        let forwarded =
            forwarded.and_then(|list| list.to_str().ok()?.rsplit(',').next()?.trim().parse().ok());
        forwarded.or(request.peer_addr().map(|peer| peer.ip())).unwrap_or(Ipv4Addr::UNSPECIFIED.into())
    }
}

pub(super) fn bearer_token(request: &HttpRequest) -> Option<&str> {
    let (scheme, token) = header(request, AUTHORIZATION).split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}

pub(super) fn hash_of(token: &str) -> [u8; 32] {
    Sha256::digest(token.trim()).into()
}

/// One subscriber has a whole /64 of IPv6 addresses, so they all count as one.
fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() & u128::MAX << 64).into(),
        address => address,
    }
}

/// The callers that have no key, in a table of bounded size.
#[derive(Default)]
struct Addresses {
    callers: HashMap<IpAddr, Arc<Caller>>,
    /// How many were left after the table was last thinned.
    kept: usize,
}

impl Addresses {
    fn find_or_add(&mut self, address: IpAddr, new: impl FnOnce() -> Arc<Caller>) -> Arc<Caller> {
        if self.callers.len() >= self.kept + MAX_ADDRESSES / 2 {
            self.thin_out();
        }
        self.callers.entry(address).or_insert_with(new).clone()
    }

    /// Forgets the idle callers that have used none of their budget. If that leaves too many, some others go too,
    /// and so get a new budget early.
    fn thin_out(&mut self) {
        let mut room = MAX_ADDRESSES / 2;
        self.callers.retain(|_, caller| {
            let is_worth_keeping = room > 0 && !caller.context.pool().account().is_settled();
            room -= usize::from(is_worth_keeping);
            is_worth_keeping || Arc::strong_count(caller) > 1
        });
        self.kept = self.callers.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_addresses_take_bounded_room_and_a_busy_caller_keeps_its_account() {
        let context = Context::local();
        let mut addresses = Addresses::default();
        let mut find = |number: u32| {
            addresses.find_or_add(Ipv4Addr::from_bits(number).into(), || Caller::new(None, &context))
        };
        let busy = find(0);
        (1..100_000).for_each(|number| drop(find(number)));
        assert!(Arc::ptr_eq(&busy, &find(0)));
        assert!(addresses.callers.len() <= MAX_ADDRESSES);
    }

    #[test]
    fn a_subscribers_addresses_are_one_caller() {
        let network = |address: &str| network_of(address.parse().unwrap());
        assert_eq!(network("2001:db8:1:2::1"), network("2001:db8:1:2:ffff::9"));
        assert_ne!(network("2001:db8:1:2::1"), network("2001:db8:1:3::1"));
        assert_ne!(network("::ffff:192.0.2.1"), network("::ffff:192.0.2.2"));
    }
}
