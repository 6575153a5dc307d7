//! The dice, and how a seed rolls them.

use std::fmt;

use sha2::{Digest, Sha256};

use crate::game::{Refusal, Seed, Side};

/// Two dice, in the order in which they were thrown. A double is written four times, as `6666`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dice([u8; 2]);

impl Dice {
    /// Refuses a face that is not from 1 to 6.
    pub fn new(faces: [u8; 2]) -> Result<Dice, Refusal> {
        if faces.iter().all(|face| (1..=6).contains(face)) {
            return Ok(Dice(faces));
        }
        Err(Refusal::bad_request(format!("`dice` is {faces:?}, but a die shows 1 to 6.")).about("dice"))
    }

    /// A seed's roll with this `number`, from 0.
    ///
    /// It is read from the SHA-256 of the seed's bytes followed by `roll:<number>:0`. Bytes of 252
    /// or more are dropped, so that the faces are equally likely, and a face is `byte % 6 + 1`.
    /// Should the digest run out, `roll:<number>:1` is next.
    pub fn from_seed(seed: &Seed, number: u64) -> Dice {
        let digest = |part: u64| {
            Sha256::new()
                .chain_update(seed.as_bytes())
                .chain_update(format!("roll:{number}:{part}"))
                .finalize()
        };
        let fair_bytes = (0..).flat_map(digest).filter(|&byte| byte < 252);

        let mut faces = [0; 2];
        for (face, byte) in faces.iter_mut().zip(fair_bytes) {
            *face = byte % 6 + 1;
        }
        Dice(faces)
    }

    /// The two faces.
    pub fn faces(self) -> [u8; 2] {
        self.0
    }

    /// Whether both show the same, so that four steps are played.
    pub fn is_double(self) -> bool {
        self.0[0] == self.0[1]
    }

    pub(super) fn reversed(self) -> Dice {
        Dice([self.0[1], self.0[0]])
    }

    /// Whether these are the same faces, in either order.
    pub(super) fn is_same_roll(self, other: Dice) -> bool {
        self == other || self == other.reversed()
    }

    /// Reads `31`, `66` or `6666`.
    pub(super) fn read(text: &str) -> Option<Dice> {
        let faces = match *text.as_bytes() {
            [a, b] => [a, b],
            [a, b, c, d] if [b, c, d] == [a; 3] => [a, a],
            _ => return None,
        };
        Dice::new(faces.map(|digit| digit.wrapping_sub(b'0'))).ok()
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, second] = self.0;
        write!(f, "{first}{second}")?;
        if self.is_double() { write!(f, "{first}{second}") } else { Ok(()) }
    }
}

/// The throw that decides who starts: a seed's first roll that is not a double.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Opening {
    /// Whose die is the higher. The first is White's.
    pub first: Side,
    /// What that side plays, the higher die first.
    pub dice: Dice,
    /// The roll's number, which is also how many ties came before it.
    pub number: u64,
}

impl Opening {
    /// Throws until the faces differ.
    pub fn from_seed(seed: &Seed) -> Opening {
        let mut number = 0;
        loop {
            let dice = Dice::from_seed(seed, number);
            match dice.0 {
                [white, black] if white > black => return Opening { first: Side::White, dice, number },
                [white, black] if white < black => {
                    return Opening { first: Side::Black, dice: dice.reversed(), number };
                }
                _ => number += 1,
            }
        }
    }
}

/// The dice of a game's `turn`, from 1. The roll after the opening one is never used, because
/// Game::Backgammon skips it.
pub(super) fn for_turn(seed: &Seed, turn: usize) -> Dice {
    let opening = Opening::from_seed(seed);
    if turn == 1 { opening.dice } else { Dice::from_seed(seed, opening.number + turn as u64) }
}
