//! Turns a folder of SGF files into positions to learn from.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use outflank_engines::go::labels;
use outflank_rules::encoding::decode;
use outflank_rules::game::files::{GameFile, GameFiles};
use outflank_rules::game::rng::{Rng, mix};
use outflank_rules::game::{Record, Setup};
use outflank_rules::go::{Go, Move};

use super::samples::{Position, Writer};
use crate::Outcome;

/// One game in so many is held back for measuring.
const HELD_BACK_ONE_IN: u64 = 50;
/// A shorter record is a fragment, whose end says little about who owns what.
const MIN_STONES: usize = 20;
/// A record ends before the board is full, so playouts say who owns each point.
const OWNERSHIP_PLAYOUTS: u32 = 8;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A folder of SGF files, which is read with its subfolders.
    games: PathBuf,
    /// The folder for `records-SIZE.samples` and `held-back-SIZE.samples`.
    #[arg(long)]
    out: PathBuf,
    /// One position in so many is taken from a 19x19 game. The smaller boards give them all.
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..))]
    one_in: u32,
    /// Chooses the positions. The games that are held back do not depend on it.
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub(super) fn extract(options: &Options) -> Outcome {
    let mut training = Writer::new(&options.out, "records")?;
    let mut held_back = Writer::new(&options.out, "held-back")?;
    let mut seen = HashSet::new();
    let mut unreadable = 0;

    for path in sgf_files(&options.games)? {
        // Only the moves are used, and they are ASCII in any encoding.
        let text = decode(&std::fs::read(&path)?).into_owned();
        let first_game = Go::read_file(&GameFile::from_text(&text), &Setup::default()).next();
        let Some(record) = first_game.and_then(|game| game.record.ok()) else {
            unreadable += 1;
            continue;
        };

        let Some(identity) = identity(&record).filter(|&identity| seen.insert(identity)) else { continue };
        let writer = if identity.is_multiple_of(HELD_BACK_ONE_IN) { &mut held_back } else { &mut training };
        add_game(&record, options.one_in, &mut Rng::new(identity ^ mix(options.seed)), writer)?;
    }

    training.flush()?;
    held_back.flush()?;
    println!(
        "{} games: {} positions to learn from, and {} held back; {unreadable} files could not be read",
        seen.len(),
        training.positions,
        held_back.positions
    );
    Ok(())
}

/// Lists the SGF files in a folder and its subfolders, in order of their paths.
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

/// A hash that the copies of a game share, even where one is turned, mirrored or cut short: it takes each
/// early stone's distances from the edges. `None` for a fragment.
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

fn add_game(record: &Record<Go>, one_in: u32, rng: &mut Rng, writer: &mut Writer) -> io::Result<()> {
    let Some(last) = record.plies().iter().rfind(|ply| matches!(ply.played, Move::Play(_))) else {
        return Ok(());
    };
    let ownership = labels::final_ownership(record.game(), !last.side, OWNERSHIP_PLAYOUTS, rng);

    for (game, ply) in record.history() {
        let is_taken = game.size() < 19 || rng.below(one_in as usize) == 0;
        if let Some(index) = labels::index(&game, ply.played).filter(|_| is_taken) {
            let mut position = Position::new(&game, ply.side);
            position.teach(index, 1.0);
            writer.add(&position, &ownership)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two walls, which give Black the left of the board.
    fn walls(black: char, white: char) -> String {
        let rows = ('a'..='m').map(|row| format!(";B[{black}{row}];W[{white}{row}]"));
        format!("(;SZ[13]{})", rows.collect::<String>())
    }

    #[test]
    fn a_game_teaches_its_moves_once_however_it_is_mirrored() {
        let folder = tempfile::tempdir().unwrap();
        let files = [("a.sgf", walls('c', 'd')), ("b.SGF", walls('k', 'j')), ("c.sgf", "(;B[".to_owned())];
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        let out = folder.path().join("out");
        extract(&Options { games: folder.path().to_owned(), out: out.clone(), one_in: 8, seed: 1 }).unwrap();

        const AREA: usize = 13 * 13;
        let samples = std::fs::read(out.join("records-13.samples")).unwrap();
        let positions: Vec<_> = samples.chunks(6 * AREA).collect();
        assert_eq!(positions.len(), 26);

        let (policy, ownership) = positions[1][4 * AREA..].split_at(AREA);
        assert_eq!(policy.iter().position(|&weight| weight == 255), Some(3));
        assert!(ownership[3].cast_signed() > 0, "White moves, and its wall lives");
    }
}
