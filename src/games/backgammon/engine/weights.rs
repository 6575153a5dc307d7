//! The trained weights, and their file: every layer's rows in order, little-endian, with no header.

use std::sync::LazyLock;

use super::features::ROWS;
use super::filter::{CHECKER_ROWS, Filter};
use super::network::{Dense, Head, NARROW, Network, WIDE};
use super::simd::Aligned;

/// Made by `outflank-train backgammon network`; docs/games/backgammon.md has the whole command.
pub(crate) static EMBEDDED: LazyLock<Weights> = LazyLock::new(|| {
    Weights::from_bytes(include_bytes!("weights.bin")).expect("the embedded weights fit the network")
});

#[derive(Clone)]
pub(crate) struct Weights {
    pub network: Network,
    pub filter: Filter,
}

impl Weights {
    /// `None` unless the file has exactly the right length.
    pub(crate) fn from_bytes(mut bytes: &[u8]) -> Option<Weights> {
        let rest = &mut bytes;
        let first = read_rows(rest, ROWS + 1, i16::from_le_bytes)?;
        let mut read_head = || {
            Some(Head {
                second: read_rows(rest, WIDE / 2, i16::from_le_bytes)?,
                second_biases: read_rows(rest, 1, f32::from_le_bytes)?.pop()?,
                third: Dense(read_rows(rest, NARROW + 1, f32::from_le_bytes)?),
                output: Dense(read_rows(rest, NARROW + 1, f32::from_le_bytes)?),
            })
        };
        let network = Network { first, heads: [read_head()?, read_head()?] };
        let filter = Filter(read_rows(rest, CHECKER_ROWS + 2, i16::from_le_bytes)?);
        rest.is_empty().then_some(Weights { network, filter })
    }

    #[cfg(feature = "train")]
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        write_rows(&mut bytes, &self.network.first, i16::to_le_bytes);
        for head in &self.network.heads {
            write_rows(&mut bytes, &head.second, i16::to_le_bytes);
            write_rows(&mut bytes, &[head.second_biases], f32::to_le_bytes);
            write_rows(&mut bytes, &head.third.0, f32::to_le_bytes);
            write_rows(&mut bytes, &head.output.0, f32::to_le_bytes);
        }
        write_rows(&mut bytes, &self.filter.0, i16::to_le_bytes);
        bytes
    }
}

fn read_rows<T, const N: usize, const SIZE: usize>(
    rest: &mut &[u8],
    count: usize,
    read: impl Fn([u8; SIZE]) -> T,
) -> Option<Vec<Aligned<T, N>>> {
    let rows = rest.split_off(..count * N * SIZE)?.as_chunks::<SIZE>().0.as_chunks::<N>().0;
    Some(rows.iter().map(|row| Aligned(row.map(&read))).collect())
}

#[cfg(feature = "train")]
fn write_rows<T: Copy, const N: usize, const SIZE: usize>(
    bytes: &mut Vec<u8>,
    rows: &[Aligned<T, N>],
    write: fn(T) -> [u8; SIZE],
) {
    bytes.extend(rows.iter().flat_map(|row| row.0).flat_map(write));
}
