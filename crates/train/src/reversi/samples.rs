//! Labelled positions, and the files that hold them.

use std::error::Error;
use std::path::{Path, PathBuf};

use outflank_rules::reversi::bits::Discs;

use crate::checkpoint::write_whole;

const EXTENSION: &str = "samples";
/// Both sets of discs and the label, little-endian.
const SAMPLE_BYTES: usize = 20;

/// A position, and the final disc difference that its mover should expect.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub(super) struct Sample {
    pub discs: Discs,
    pub label: f32,
}

pub(super) fn batch_path(folder: &Path, batch: u64) -> PathBuf {
    folder.join(format!("{batch:05}.{EXTENSION}"))
}

pub(super) fn write(path: &Path, samples: &[Sample]) -> Result<(), String> {
    let mut bytes = Vec::with_capacity(samples.len() * SAMPLE_BYTES);
    for &Sample { discs, label } in samples {
        bytes.extend(discs.own.to_le_bytes());
        bytes.extend(discs.other.to_le_bytes());
        bytes.extend(label.to_le_bytes());
    }
    write_whole(path, &bytes)
}

/// The samples of every batch in some folders, in the order that they were played.
pub(super) fn read_folders(folders: &[PathBuf]) -> Result<Vec<Sample>, Box<dyn Error>> {
    let mut samples = Vec::new();
    for folder in folders {
        let mut paths = Vec::new();
        for file in folder.read_dir().map_err(|error| format!("{}: {error}", folder.display()))? {
            paths.push(file?.path());
        }
        paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        paths.sort();

        for path in paths {
            for bytes in std::fs::read(path)?.as_chunks::<SAMPLE_BYTES>().0 {
                let own = u64::from_le_bytes(bytes[..8].try_into()?);
                let other = u64::from_le_bytes(bytes[8..16].try_into()?);
                let label = f32::from_le_bytes(bytes[16..].try_into()?);
                samples.push(Sample { discs: Discs { own, other }, label });
            }
        }
    }
    Ok(samples)
}
