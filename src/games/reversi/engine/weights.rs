//! The trained evaluation: a table for each stage of the game, and the file that holds them.

use super::DISC;
use super::pages::large_table;
use super::patterns::{ENTRIES, Features, Parameters};

/// The file holds the weights at every eighth count of empty squares, for each parity.
pub(crate) const ANCHORS: usize = 9;
/// The file's unit is this fraction of a disc.
pub(crate) const FILE_UNITS_PER_DISC: i32 = 32;
/// Room around a table for any `i16` added to a pattern's origin, so that no bounds check is needed.
const MARGIN: usize = 1 << 15;
const TABLE_LENGTH: usize = ENTRIES + 2 * MARGIN;
const STAGES: usize = 32;

/// Where a count of empty squares stands: in half steps between anchors, and by parity.
#[inline(always)]
pub(crate) fn stage_of(empties: u32) -> (usize, usize) {
    ((empties as usize / 4).min(STAGES / 2 - 1), empties as usize % 2)
}

pub(crate) struct Weights {
    /// The stages' tables end to end, so that neighbours serve as each other's margins.
    tables: Vec<i16>,
}

impl Weights {
    /// Reads a weights file: each of `count` parameters, in the file's units, by parity and anchor.
    /// It is deflated; inside, each is a zigzag varint, as the difference from the anchor before.
    pub(crate) fn read_anchors(file: &[u8], count: usize) -> Option<[Vec<Vec<i16>>; 2]> {
        let bytes = miniz_oxide::inflate::decompress_to_vec(file).ok()?;
        let mut bytes = bytes.iter();
        let mut next = || {
            let low = i16::from(*bytes.next()?);
            let zigzag = if low < 128 { low } else { low - 128 + (i16::from(*bytes.next()?) << 7) };
            Some(zigzag >> 1 ^ -(zigzag & 1))
        };
        let mut anchors = [Vec::new(), Vec::new()];
        for of_parity in &mut anchors {
            let mut anchor = vec![0; count];
            for _ in 0..ANCHORS {
                for weight in &mut anchor {
                    *weight += next()?;
                }
                of_parity.push(anchor.clone());
            }
        }
        Some(anchors)
    }

    pub(crate) fn unpack(file: &[u8]) -> Option<Weights> {
        let parameters = Parameters::new();
        let anchors = Weights::read_anchors(file, parameters.count)?;
        let mut tables = large_table(STAGES * ENTRIES + 2 * MARGIN);
        for (stage, table) in tables[MARGIN..].chunks_exact_mut(ENTRIES).enumerate() {
            let (step, anchors) = (stage / 2, &anchors[stage % 2]);
            let (before, after) = (&anchors[step / 2], &anchors[step.div_ceil(2)]);
            for (entry, &number) in table.iter_mut().zip(&parameters.numbers) {
                let sum = before[number as usize] + after[number as usize];
                *entry = sum * (DISC / FILE_UNITS_PER_DISC / 2) as i16;
            }
        }
        Some(Weights { tables })
    }

    /// Writes a weights file, given each parameter's value in discs by parity, anchor and number.
    #[cfg(feature = "train")]
    pub(crate) fn pack(count: usize, value: impl Fn(usize, usize, usize) -> f32) -> Vec<u8> {
        let mut bytes = Vec::new();
        for parity in 0..2 {
            let mut previous = vec![0; count];
            for anchor in 0..ANCHORS {
                for (number, previous) in previous.iter_mut().enumerate() {
                    let weight = (value(parity, anchor, number).clamp(-64.0, 64.0)
                        * FILE_UNITS_PER_DISC as f32)
                        .round() as i32;
                    let change = weight - std::mem::replace(previous, weight);
                    match change << 1 ^ change >> 31 {
                        zigzag @ 0..128 => bytes.push(zigzag as u8),
                        zigzag => bytes.extend([zigzag as u8 | 128, (zigzag >> 7) as u8]),
                    }
                }
            }
        }
        miniz_oxide::deflate::compress_to_vec(&bytes, 6)
    }

    /// The final disc difference that the mover can expect, in [`DISC`]s. It stays short of a
    /// wipe-out, so that a real one is always preferred.
    #[inline(always)]
    pub(super) fn evaluate(&self, features: &Features, moves: [u64; 2], empties: u32) -> i32 {
        let (step, parity) = stage_of(empties);
        let table = &self.tables[(2 * step + parity) * ENTRIES..][..TABLE_LENGTH];
        let mut sum = 0;
        features.for_each_entry(moves, empties, |entry| sum += i32::from(table[entry.wrapping_add(MARGIN)]));
        sum.clamp(-63 * DISC, 63 * DISC)
    }
}
