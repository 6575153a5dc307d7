//! A bot's version: the one that it reports, and for a program, a digest of its files.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::command_line;

use outflank_rules::game::text::{clip, tidy};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};

const MAX_VERSION_CHARS: usize = 100;
const DIGEST_BYTES: usize = 6;
/// This stands for the digest of a program whose executable is not found. No real digest is spelled so.
const MISSING: &str = "missing";

/// The version that a bot last reported, if it has reported any.
#[derive(Default)]
pub(super) struct ReportedVersion(Mutex<Option<String>>);

impl ReportedVersion {
    pub(super) fn get(&self) -> Option<String> {
        self.0.lock().clone()
    }

    /// Keeps a version that has been reported, and returns it as one short line with its secrets hidden by
    /// `redact`. A blank one counts for nothing.
    pub(super) fn note(&self, reported: &str, redact: impl FnOnce(&str) -> String) -> Option<String> {
        let mut last = self.0.lock();
        if last.as_deref() != Some(reported) {
            let label = clip(tidy(&redact(reported)), MAX_VERSION_CHARS).replace(char::is_control, " ");
            *last = Some(Some(label).filter(|label| !label.trim().is_empty())?);
        }
        last.clone()
    }
}

/// Returns a short digest of what a command runs: its executable, and each file that its arguments name.
/// Relative paths start from `folder`. Only the files' contents count, so a copy has the same digest.
pub(super) fn digest_of_files(executable: &str, arguments: &[String], folder: &Path) -> String {
    let Some(files) = files_of_command(executable, arguments, folder) else { return MISSING.to_owned() };
    let mut all = Sha256::new();
    for path in files {
        // A file that can be run but not read is known by its size.
        match digest_of_file(&path) {
            Ok(digest) => all.update(digest),
            Err(_) => all.update(path.metadata().map_or(0, |file| file.len()).to_be_bytes()),
        }
    }
    all.finalize()[..DIGEST_BYTES].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Lists a command's executable, and each file that its arguments name. Returns `None` if the executable is not
/// found.
pub(super) fn files_of_command(
    executable: &str,
    arguments: &[String],
    folder: &Path,
) -> Option<Vec<PathBuf>> {
    let executable = find_executable(executable, folder, std::env::var_os("PATH").as_deref())?;
    let named = arguments.iter().flat_map(|argument| possible_paths(argument)).map(|path| folder.join(path));
    Some(std::iter::once(executable).chain(named).filter(|path| path.is_file()).collect())
}

/// Lists the parts of an argument that may name a file, as in `bot.py`, `--weights=net.bin`, or the
/// `python3 bot.py` that a shell is given.
fn possible_paths(argument: &str) -> Vec<String> {
    let mut paths = vec![argument.to_owned()];
    paths.extend(command_line::split(argument).filter(|words| words.len() > 1).unwrap_or_default());
    let values: Vec<_> = paths.iter().filter_map(|word| Some(word.split_once('=')?.1.to_owned())).collect();
    paths.extend(values);
    paths
}

/// Finds an executable as the system does: a bare name on the `search_path`, and any other from `folder`.
pub(super) fn find_executable(
    executable: &str,
    folder: &Path,
    search_path: Option<&OsStr>,
) -> Option<PathBuf> {
    let mut folders = Vec::new();
    if Path::new(executable).components().count() == 1 {
        folders.extend(search_path.iter().flat_map(std::env::split_paths));
    }
    if folders.is_empty() || cfg!(windows) {
        folders.push(PathBuf::new());
    }

    let names = [executable.to_owned(), format!("{executable}{}", std::env::consts::EXE_SUFFIX)];
    let folders = folders.iter().map(|on_path| folder.join(on_path));
    let mut paths = folders.flat_map(|folder| names.iter().map(move |name| folder.join(name)));
    paths.find(|path| path.is_file())
}

fn digest_of_file(path: &Path) -> io::Result<impl AsRef<[u8]>> {
    let file = File::open(path)?;
    // A file that keeps growing, such as a log, is read only as far as it went at the start.
    let length = file.metadata()?.len();
    let mut file = file.take(length);

    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 64 << 10];
    while let read @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..read]);
    }
    Ok(hasher.finalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digest_changes_with_each_file_that_the_command_names_and_with_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
        let arguments = ["bot.py", "--net=weights", "python3 inner.py", "."].map(str::to_owned);
        let digest = || digest_of_files("./run", &arguments, folder.path());
        assert_eq!(digest(), MISSING);

        let mut seen = vec![digest()];
        for text in ["one", "two"] {
            for name in ["run", "bot.py", "weights", "inner.py"] {
                write(name, text);
                assert!(!seen.contains(&digest()), "{name}");
                seen.push(digest());
            }
        }
        write("notes.txt", "");
        assert_eq!(seen.last(), Some(&digest()));
    }

    #[test]
    fn a_reported_version_is_one_short_line() {
        let version = ReportedVersion::default();
        assert_eq!(version.note(" 1.2\nbeta ", str::to_owned).as_deref(), Some("1.2 beta"));
        assert_eq!(version.note(" ", str::to_owned), None);
        assert_eq!(version.get().as_deref(), Some("1.2 beta"));
        assert_eq!(version.note(&"9".repeat(999), str::to_owned).unwrap().len(), MAX_VERSION_CHARS);
    }
}
