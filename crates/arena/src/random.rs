//! Randomness that nobody can foretell. Everything else that varies follows from a seed.

use outflank_rules::game::Seed;

/// Returns 32 bytes from the system's source of randomness.
pub fn random_seed() -> Seed {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes.into()
}
