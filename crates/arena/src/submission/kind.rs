//! What a file is, going by its path and its first bytes. Letter case never matters.

use super::Language;

pub(super) const MANIFEST: &str = "bot.toml";

/// Returns the last part of a path.
pub(super) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Returns the folder of a path, with its last `/`. It is empty at the top.
pub(super) fn folder(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// Splits a file's name into its stem and its extension, which has no dot and may be `tar.gz` or empty.
pub(super) fn split(path: &str) -> (&str, &str) {
    let name = file_name(path);
    let Some((stem, extension)) = name.rsplit_once('.') else { return (name, "") };
    match stem.rsplit_once('.') {
        Some((stem, tar)) if tar.eq_ignore_ascii_case("tar") => (stem, &name[stem.len() + 1..]),
        _ => (stem, extension),
    }
}

/// Whether `word` is one of the space-separated `words`.
pub(super) fn is_one_of(word: &str, words: &str) -> bool {
    words.split(' ').any(|other| other.eq_ignore_ascii_case(word))
}

pub(super) fn has_extension(path: &str, extensions: &str) -> bool {
    is_one_of(split(path).1, extensions)
}

/// Whether an entry called `name`, in a folder called `parent`, was left by a system, an editor or a tool.
pub(super) fn is_litter(parent: &str, name: &str) -> bool {
    const NAMES: &str = "__MACOSX Thumbs.db ehthumbs.db desktop.ini $RECYCLE.BIN Icon\r __pycache__ venv \
                         nbproject cmake-build-debug cmake-build-release";
    // Cargo needs its hidden files to build from vendored crates.
    name.starts_with('.') && !name.starts_with(".cargo")
        || name.starts_with("~$")
        || name.starts_with('#') && name.ends_with('#')
        || name.ends_with('~')
        || name.ends_with("Zone.Identifier")
        || is_one_of(name, NAMES)
        || has_extension(name, "iml swp dSYM")
        || parent == "target" && is_one_of(name, "debug release tmp CACHEDIR.TAG")
}

pub(super) fn is_zip(path: &str) -> bool {
    has_extension(path, "zip")
}

pub(super) fn is_other_archive(path: &str) -> bool {
    has_extension(path, "rar 7z tar tgz gz bz2 xz zst tar.gz tar.bz2 tar.xz tar.zst")
}

pub(super) fn is_document(path: &str) -> bool {
    has_extension(path, "pdf doc docx odt rtf pages ppt pptx")
}

/// Whether a file is for people to read, so that no program needs it.
pub(super) fn is_prose(path: &str) -> bool {
    let is_readme = is_one_of(split(path).0, "readme license licence") && Language::of(path).is_none();
    is_document(path) || has_extension(path, "md") || is_readme
}

pub(super) fn is_header(path: &str) -> bool {
    has_extension(path, "h hh hpp hxx")
}

/// Whether a file is source code, or says how to run some.
pub(super) fn is_code(path: &str) -> bool {
    Language::of(path).is_some() || is_one_of(file_name(path), "bot bot.toml")
}

/// Whether a file of this name, at the top of a submission, is the bot or says where that is.
pub fn is_main_file(name: &str) -> bool {
    is_code(name) && is_one_of(split(name).0, "bot")
}

pub(super) fn is_script(bytes: &[u8]) -> bool {
    bytes.starts_with(b"#!")
}

/// Whether the bytes are machine code in this system's format.
pub(super) fn is_native(bytes: &[u8]) -> bool {
    if cfg!(target_os = "macos") { is_mach_o(bytes) } else { is_elf(bytes) }
}

fn is_elf(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x7fELF")
}

fn is_mach_o(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xcf\xfa\xed\xfe") || bytes.starts_with(b"\xca\xfe\xba\xbe\0\0\0\x02")
}

/// Whether a file gets the executable bit. The bit that it came with counts for nothing, because zips lose it
/// and Windows' drives set it on every file.
pub(super) fn is_executable(path: &str, bytes: &[u8]) -> bool {
    is_script(bytes) || is_elf(bytes) || is_mach_o(bytes) || has_extension(path, "sh")
}
