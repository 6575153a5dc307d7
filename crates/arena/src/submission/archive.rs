//! Unpacks a zip into memory.

use std::io::Cursor;

use zip::{CompressionMethod, ZipArchive};

use super::tree::Tree;
use super::{MAX_ENTRIES, Rejection};

/// A zip has up to three marks at its end, and one that stores other zips uncompressed has theirs too.
const MAX_END_MARKS: usize = 100;

/// Adds the files of the zip called `name` to the tree. Litter is never inflated.
pub(super) fn unpack(name: &str, bytes: &[u8], tree: &mut Tree) -> Result<(), Rejection> {
    let damaged = || Rejection::DamagedZip(name.to_owned());

    // The library keeps the whole directory in memory, and searches the zip again from each mark that could
    // be its end. Both are bounded before it starts.
    let (mut entries, mut ends) = (0, 0);
    for mark in bytes.array_windows() {
        match mark {
            b"PK\x01\x02" => entries += 1,
            b"PK\x05\x06" | b"PK\x06\x06" | b"PK\x06\x07" => ends += 1,
            _ => {}
        }
    }
    if ends > MAX_END_MARKS {
        return Err(damaged());
    }
    if entries > MAX_ENTRIES {
        return Err(Rejection::TooManyEntries);
    }

    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| damaged())?;
    if archive.has_duplicate_names() {
        return Err(damaged());
    }

    let mut unread = bytes.len() as u64;
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(|_| damaged())?;
        let given = entry.name().map_err(|_| damaged())?;
        let Some(path) = tree.admit(&given)? else { continue };
        if given.ends_with(['/', '\\']) {
            continue;
        }
        if entry.is_symlink() {
            return Err(Rejection::SymbolicLink(path.as_str().to_owned()));
        }
        if entry.encrypted() {
            return Err(Rejection::EncryptedZip(name.to_owned()));
        }
        if !matches!(entry.compression(), CompressionMethod::Stored | CompressionMethod::Deflated) {
            return Err(Rejection::UnusualZip(name.to_owned()));
        }
        // Entries that share their data could make the work grow as the square of the zip's size.
        unread = unread.checked_sub(entry.compressed_size()).ok_or_else(damaged)?;

        let contents = archive.by_index(index).map_err(|_| damaged())?;
        tree.add(path, contents, |_, _| damaged())?;
    }
    Ok(())
}
