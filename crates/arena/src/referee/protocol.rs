//! Which protocol a bot at a URL speaks, where its game has two.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use outflank_rules::game::text::tidy;

use super::blame::Failure;
use crate::wire::referee::{FaultCode, Protocol};

/// The statuses with which servers refuse a method, or a request that lacks what they look for.
const STATUSES_OF_A_WRONG_REQUEST: [u16; 6] = [400, 404, 405, 415, 422, 501];
const FRAGMENT_LENGTH: usize = 64;

/// The protocol in which a bot is called. Unless the user gave one, a warm-up call may switch to the other,
/// until the bot has made a legal move.
pub(super) struct ProtocolChoice {
    /// The protocol that was given, or else the game's default.
    pub first: Protocol,
    /// The game's other protocol, if it has two.
    other: Option<Protocol>,
    is_given: bool,
    is_switched: AtomicBool,
    /// Whether the bot has made a legal move, which settles the choice.
    has_worked: AtomicBool,
}

impl ProtocolChoice {
    pub(super) fn new(given: Option<Protocol>, has_fragment: bool) -> ProtocolChoice {
        let first = given.unwrap_or(if has_fragment { Protocol::Fragment } else { Protocol::Json });
        let other = Protocol::ALL.into_iter().find(|&other| has_fragment && other != first);
        ProtocolChoice {
            first,
            other,
            is_given: given.is_some(),
            is_switched: false.into(),
            has_worked: false.into(),
        }
    }

    pub(super) fn current(&self) -> Protocol {
        self.other.filter(|_| self.is_switched.load(Relaxed)).unwrap_or(self.first)
    }

    /// Whether a warm-up call may try the other protocol.
    pub(super) fn is_open(&self) -> bool {
        self.other.is_some() && !self.is_given && !self.has_worked.load(Relaxed)
    }

    pub(super) fn switch(&self) {
        self.is_switched.fetch_not(Relaxed);
    }

    pub(super) fn settle(&self) {
        self.has_worked.store(true, Relaxed);
    }

    /// Returns how strongly a fault, with its `status` and `reply`, shows that the bot understood the request. Zero means that
    /// a server turned the request away, or served its front page.
    pub(super) fn understanding(status: Option<u16>, code: FaultCode, reply: &str) -> u8 {
        match (status, code) {
            (Some(status), _) if STATUSES_OF_A_WRONG_REQUEST.contains(&status) => 0,
            (None, FaultCode::BadReply) if tidy(reply).starts_with('<') => 0,
            (_, FaultCode::IllegalMove) => 2,
            _ => 1,
        }
    }

    /// Returns the other protocol, if a failure and its `reply` suggest that the bot speaks that one.
    pub(super) fn likelier(&self, failure: &Failure, reply: &str) -> Option<Protocol> {
        let other =
            self.other.filter(|_| !self.has_worked.load(Relaxed) && !self.is_switched.load(Relaxed))?;
        let reply = tidy(reply);
        let is_telling = match (failure.status, other) {
            (Some(status), _) => STATUSES_OF_A_WRONG_REQUEST.contains(&status),
            (None, Protocol::Json) => reply.starts_with('{'),
            (None, Protocol::Fragment) => {
                reply.len() == FRAGMENT_LENGTH && reply.chars().all(|square| "XO.".contains(square))
            }
        };
        is_telling.then_some(other)
    }
}
