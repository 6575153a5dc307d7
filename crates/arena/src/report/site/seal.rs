//! Telling the files of a site that Outflank wrote from everyone else's.
//!
//! Each file ends with a seal, which is a comment with the digest of what comes before it. So a file that a
//! user has edited is the user's, as much as one that they wrote.

use std::fs;
use std::path::Path;

use sha2::{Digest, Sha256};

const SEAL_WORDS: &str = "Written by Outflank, sha256";
/// Releases up to 0.2.0 sealed nothing. Their pages have this tag, and their assets have these digests.
const GENERATOR: &str = r#"<meta name="generator" content="Outflank">"#;
const UNSEALED_ASSETS: [&str; 5] = [
    "3f466f6210e590d3f86fcb7a37a2155677671ffd6ba567b477467fb5158b10a3",
    "4506633b100a8617f49ac5ba46723a621d8ce839efa4128af14671b1abe292b2",
    "78f5751c7eb6ea80edf0114acd07044e2046c01de70d1817042d3ca617adcd47",
    "057512ac80d8a0628a5237d7fafbcc4ec92bb7c7b3883fc696e70076bdaf91d0",
    "f66e24e42e6d72517fe673af7e21fdd59c0497afd6485969f3ceb9122741303f",
];

fn digest(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Returns `text` with its seal, in the kind of comment that the file at `path` takes.
pub(super) fn sealed(path: &Path, text: &str) -> String {
    // A browser takes a lone carriage return for a line's end too.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let is_page = path.extension().is_some_and(|extension| extension == "html");
    let (open, close) = if is_page { ("<!--", "-->") } else { ("/*", "*/") };
    format!("{text}\n{open} {SEAL_WORDS} {} {close}\n", digest(&text))
}

/// Whether `path` is a file that is still as Outflank wrote it. A link never is.
pub(super) fn is_ours(path: &Path) -> bool {
    let is_plain_file = path.symlink_metadata().is_ok_and(|found| found.is_file());
    let Some(Ok(text)) = is_plain_file.then(|| fs::read_to_string(path)) else { return false };
    // Git may change the line ends of a site that is published through it.
    let text = text.replace("\r\n", "\n");

    if text.contains(SEAL_WORDS) {
        let before_seal = text.trim_end().rsplit_once('\n');
        return before_seal.is_some_and(|(body, _)| sealed(path, body) == text);
    }
    text.contains(GENERATOR) || UNSEALED_ASSETS.contains(&digest(&text).as_str())
}

/// Whether something is at `path` that must not be overwritten.
pub(super) fn is_foreign(path: &Path) -> bool {
    path.symlink_metadata().is_ok() && !is_ours(path)
}
