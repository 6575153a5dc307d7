//! Where `report --export` writes: one file, or a folder with a file for each match.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use outflank_arena::report::export;
use outflank_arena::wire::tournament::TournamentReport;
use outflank_engines::erased::GameType;

use super::outputs::{self, Output, cannot_write};

/// Refuses a place that holds something other than an earlier export, as [`outputs::check`] does.
pub(super) fn check<'a>(
    path: &Path,
    game_type: GameType,
    others: impl Iterator<Item = (&'static str, &'a PathBuf)> + Clone,
) -> Result<(), String> {
    if !is_folder(path) {
        return outputs::check(Output::Export, path, others);
    }
    earlier_files(path, game_type)
        .iter()
        .try_for_each(|file| outputs::check(Output::Export, file, others.clone()))
}

pub(super) fn save(
    path: &Path,
    results: &TournamentReport,
    game_type: GameType,
    title: Option<&str>,
) -> Result<(), String> {
    if is_folder(path) {
        let saved =
            export::parts(results, game_type, title).and_then(|parts| save_parts(path, game_type, &parts));
        return saved.map_err(cannot_write(path));
    }

    let mut parts = 0;
    outputs::replace(path, |out| export::write(results, game_type, title, out).map(|count| parts = count))
        .map_err(cannot_write(path))?;
    warn_of_several_matches(parts, "For a file of each, give `--export` a folder, as in `--export games/`.");
    Ok(())
}

pub(super) fn warn_of_several_matches(parts: usize, remedy: &str) {
    if parts > 1 {
        eprintln!(
            "notice: The export has {parts} matches, and GNU Backgammon takes a file for one. {remedy}"
        );
    }
}

fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

fn file_name(number: usize, game_type: GameType) -> String {
    format!("games-{number}.{}", game_type.file_extension)
}

/// The files in `folder` that have the name of an export's part.
fn earlier_files(folder: &Path, game_type: GameType) -> Vec<PathBuf> {
    let is_part = |path: &PathBuf| {
        let number = path.file_stem().and_then(|stem| stem.to_str()?.strip_prefix("games-")?.parse().ok());
        number.is_some_and(|number| path.ends_with(file_name(number, game_type)))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_part).collect()
}

/// Writes the parts, and removes those of an earlier export that had more.
fn save_parts(folder: &Path, game_type: GameType, parts: &[String]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut left_over: HashSet<_> = earlier_files(folder, game_type).into_iter().collect();
    for (number, text) in (1..).zip(parts) {
        let path = folder.join(file_name(number, game_type));
        outputs::replace(&path, |out| out.write_all(text.as_bytes()))?;
        left_over.remove(&path);
    }
    left_over.into_iter().try_for_each(fs::remove_file)
}
