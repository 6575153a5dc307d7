//! Folders of SGF files.

use std::io;
use std::path::{Path, PathBuf};

use outflank_rules::encoding::decode;
use outflank_rules::game::files::{GameFile, GameFiles, Verdict, verdict};
use outflank_rules::game::rng::mix;
use outflank_rules::game::{Record, Setup};
use outflank_rules::go::Go;

/// A shorter record is a fragment.
const MIN_STONES: usize = 20;

/// The first game of a file.
pub(super) struct ArchivedGame {
    pub path: PathBuf,
    pub record: Record<Go>,
    pub verdict: Option<Verdict>,
    /// A hash that the copies of a game share, even where one is turned, mirrored or cut short.
    pub identity: u64,
}

/// The games in a folder and its subfolders, in order of their paths. A fragment is left out, and so is a game
/// that breaks the rules.
pub(super) fn read(folder: &Path) -> Result<impl Iterator<Item = Result<ArchivedGame, String>>, String> {
    let read_file = |path: PathBuf| match std::fs::read(&path) {
        Ok(bytes) => read_game(path, &bytes).map(Ok),
        Err(error) => Some(Err(format!("{}: {error}", path.display()))),
    };
    Ok(sgf_files(folder)?.into_iter().filter_map(read_file))
}

fn read_game(path: PathBuf, bytes: &[u8]) -> Option<ArchivedGame> {
    let text = decode(bytes);
    let record = Go::read_file(&GameFile::from_text(&text), &Setup::default()).next()?.record.ok()?;
    Some(ArchivedGame { path, verdict: verdict(&record, None), identity: identity(&record)?, record })
}

fn sgf_files(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let name_folder = |error: io::Error| format!("{}: {error}", folder.display());
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(name_folder)? {
        let path = entry.map_err(name_folder)?.path();
        if path.is_dir() {
            files.extend(sgf_files(&path)?);
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sgf")) {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// Hashes each early stone's distances from the edges. Returns `None` for a fragment.
fn identity(record: &Record<Go>) -> Option<u64> {
    let last_line = record.game().size() - 1;
    let points = record.plies().iter().filter_map(|ply| ply.played.point());
    let points: Vec<_> = points.take(3 * MIN_STONES).collect();

    let mut hash = u64::from(last_line);
    for point in &points {
        let [across, up] = [point.column(), point.row()].map(|line| u64::from(line.min(last_line - line)));
        hash = mix(hash ^ across.min(up) << 8 ^ across.max(up));
    }
    (points.len() >= MIN_STONES).then_some(hash)
}
