//! Telling one bot from another across runs, without storing its secrets.

use outflank_rules::game::Seed;
use outflank_rules::game::text::clip;

use super::bot::Player;
use super::clock::Clock;
use super::launch::ProgramSpec;
use crate::wire::conditions::BotIdentity;

/// The hash is cut to 64 bits, which is enough to tell bots apart, since every game stores two of them.
const HASH_DIGITS: usize = 16;
const CHECKSUM_DIGITS: usize = 4;
const MAX_DESCRIPTION_CHARS: usize = 200;

impl Player {
    /// Describes and hashes this player for a stored game. The tournament's `seed` salts the hash, so that
    /// two files do not show that they share a secret. Stored games depend on the hash, so what goes into it
    /// must not change.
    pub(crate) fn identity(&self, seed: &Seed, clock: Clock) -> BotIdentity {
        let (name, manner, private_parts) = match self {
            Player::Engine { strength, book } => {
                (strength.to_string(), (!book).then_some("no book"), Vec::new())
            }
            Player::Remote(remote) => {
                let address = clip(remote.public_address(), MAX_DESCRIPTION_CHARS).to_owned();
                (address, Some(remote.choice.first.name()), remote.url_and_headers())
            }
            // Its command follows from its files, which its version covers.
            Player::Program(program) if program.is_handed_in() => {
                ("submission".to_owned(), Some(program.spec.protocol), program.spec.options.greeting.clone())
            }
            Player::Program(program) => {
                let ProgramSpec { executable, arguments, protocol, options, .. } = &program.spec;
                (executable.clone(), Some(*protocol), [&arguments[..], &options.greeting].concat())
            }
        };
        let description = manner.map_or_else(|| name.clone(), |manner| format!("{name}, {manner}"));

        let mut parts = vec!["identity", &description];
        parts.extend(private_parts.iter().map(String::as_str));
        let hash = clip(&seed.derive(&parts).to_hex(), HASH_DIGITS).to_owned();
        // A ladder compares bots across seeds, and whatever protocol they were found to speak.
        parts[1] = &name;
        let checksum = clip(&Seed::from([0; 32]).derive(&parts).to_hex(), CHECKSUM_DIGITS).to_owned();
        let checksum = (!self.is_built_in()).then_some(checksum);
        // No protocol is shown while the warm-up call has yet to find it.
        let bot = if self.is_protocol_open() { name } else { description };
        BotIdentity { bot, hash, checksum, version: None, same_as: None, clock: clock.time_control() }
    }
}
