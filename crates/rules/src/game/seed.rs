//! The secret from which a game's dice follow.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use super::Refusal;
use super::text::tidy;

const MAX_BYTES: usize = 64;

/// A secret of 1 to 64 bytes, written in hexadecimal. Whoever knows a game's seed knows all its rolls, so
/// `Debug` does not show it.
#[derive(Clone, PartialEq, Eq)]
pub struct Seed(Vec<u8>);

impl Seed {
    /// The raw bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The bytes in lower-case hexadecimal.
    pub fn to_hex(&self) -> String {
        hex(&self.0)
    }

    /// The SHA-256 of the bytes, in hexadecimal: safe to show while the game goes on.
    pub fn sha256_hex(&self) -> String {
        hex(&Sha256::digest(&self.0))
    }

    /// Derives a new seed from this one and `labels`. The result reveals neither.
    #[doc(hidden)]
    pub fn derive(&self, labels: &[&str]) -> Seed {
        // Each part's length goes before it, so no two lists of parts hash the same bytes.
        let mut hasher = Sha256::new();
        for part in std::iter::once(self.as_bytes()).chain(labels.iter().map(|label| label.as_bytes())) {
            hasher.update((part.len() as u64).to_be_bytes());
            hasher.update(part);
        }
        Seed(hasher.finalize().to_vec())
    }

    /// A number that follows from the seed and `purpose`.
    #[doc(hidden)]
    pub fn number(&self, purpose: &str) -> u64 {
        let Seed(hash) = self.derive(&[purpose]);
        u64::from_be_bytes(*hash.first_chunk().expect("a SHA-256 hash has 32 bytes"))
    }
}

fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

impl From<[u8; 32]> for Seed {
    fn from(bytes: [u8; 32]) -> Seed {
        Seed(bytes.to_vec())
    }
}

impl FromStr for Seed {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Seed, Refusal> {
        let refuse = |cause: String| {
            Refusal::bad_request(format!(
                "`seed` must be 1 to {MAX_BYTES} bytes in hexadecimal, but {cause}."
            ))
            .about("seed")
        };

        let mut digits = Vec::new();
        for (number, character) in (1..).zip(tidy(text).chars()) {
            digits.push(
                character
                    .to_digit(16)
                    .ok_or_else(|| refuse(format!("character {number} is not 0-9 or a-f")))?,
            );
        }

        if digits.is_empty() || digits.len() % 2 == 1 || digits.len() > 2 * MAX_BYTES {
            return Err(refuse(format!("it has {} digits, and a byte takes two", digits.len())));
        }
        Ok(Seed(digits.chunks(2).map(|pair| (pair[0] * 16 + pair[1]) as u8).collect()))
    }
}

impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Seed(..)")
    }
}
