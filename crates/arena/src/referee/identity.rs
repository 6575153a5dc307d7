//! Telling one bot from another across runs, without storing its secrets.

use outflank_rules::game::Seed;
use outflank_rules::game::text::clip;

use super::bot::Player;
use super::clock::Clock;
use crate::wire::conditions::BotIdentity;

/// 64 bits tell bots apart, and every game stores two hashes.
const HASH_DIGITS: usize = 16;
const LONGEST_DESCRIPTION: usize = 200;

impl Player {
    /// The tournament's `seed` salts the hash, so that two files do not show that they share a secret.
    /// Stored games depend on the hash, so what goes into it must not change.
    pub(crate) fn identity(&self, seed: &Seed, clock: Clock) -> BotIdentity {
        let (description, private_parts) = match self {
            Player::Engine { strength, book: true } => (strength.to_string(), Vec::new()),
            Player::Engine { strength, book: false } => (format!("{strength}, no book"), Vec::new()),
            Player::Remote(remote) => {
                let address = clip(remote.public_address(), LONGEST_DESCRIPTION);
                (format!("{address}, {}", remote.first_protocol().name()), remote.url_and_headers())
            }
            Player::Program(program) => {
                (format!("{}, {}", program.name(), program.protocol()), program.arguments_and_greeting())
            }
        };

        let mut parts = vec!["identity", &description];
        parts.extend(private_parts.iter().map(String::as_str));
        let hash = clip(&seed.derive(&parts).to_hex(), HASH_DIGITS).to_owned();
        let bot = match self {
            // Its warm-up call has yet to find its protocol.
            Player::Remote(remote) if remote.choice.is_open() => {
                clip(remote.public_address(), LONGEST_DESCRIPTION).to_owned()
            }
            _ => description,
        };
        BotIdentity { bot, hash, same_as: None, clock: clock.time_control() }
    }
}
