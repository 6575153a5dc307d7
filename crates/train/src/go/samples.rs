//! The files of positions that the network learns from.
//!
//! A file holds positions of one size of board, and nothing else. A position is three lists, each with an
//! entry for every point, and all from the view of the side to move: its planes (`u32`, little-endian),
//! the weight of a move there (`u8`), and who owns the point in the end (`i8`, 127 for the mover).

use std::collections::btree_map::{BTreeMap, Entry};
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use outflank_engines::go::labels;
use outflank_engines::go::planes::Planes;
use outflank_rules::game::Side;
use outflank_rules::go::Go;

/// A position, and the moves to learn in it.
pub(super) struct Position {
    size: u8,
    turn: Side,
    planes: Vec<Planes>,
    policy: Vec<u8>,
}

impl Position {
    /// With no move to learn, the position teaches ownership alone.
    pub(super) fn new(game: &Go, turn: Side) -> Position {
        let planes = labels::planes(game, turn);
        Position { size: game.size(), turn, policy: vec![0; planes.len()], planes }
    }

    /// Gives the move on a point a share, from 0 to 1, of what is to be learned.
    pub(super) fn teach(&mut self, index: usize, share: f32) {
        self.policy[index] = (255.0 * share).round() as u8;
    }
}

/// A set of files, such as `NAME-9.samples` and `NAME-19.samples`.
pub(super) struct Writer {
    folder: PathBuf,
    name: String,
    files: BTreeMap<u8, BufWriter<File>>,
    pub positions: u64,
}

impl Writer {
    pub(super) fn new(folder: &Path, name: &str) -> io::Result<Writer> {
        std::fs::create_dir_all(folder)?;
        Ok(Writer { folder: folder.to_owned(), name: name.to_owned(), files: BTreeMap::new(), positions: 0 })
    }

    /// `ownership` is Black's, from -1 to 1.
    pub(super) fn add(&mut self, position: &Position, ownership: &[f32]) -> io::Result<()> {
        let file = match self.files.entry(position.size) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(unopened) => {
                let path = self.folder.join(format!("{}-{}.samples", self.name, position.size));
                unopened.insert(BufWriter::new(File::create(path)?))
            }
        };

        let scale = if position.turn == Side::Black { 127.0 } else { -127.0 };
        let mut bytes: Vec<u8> = position.planes.iter().flat_map(|planes| planes.to_le_bytes()).collect();
        bytes.extend(&position.policy);
        bytes.extend(ownership.iter().map(|owner| ((scale * owner).round() as i8).cast_unsigned()));
        self.positions += 1;
        file.write_all(&bytes)
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        self.files.values_mut().try_for_each(Write::flush)
    }
}

/// A position as it is read back: its points, row by row.
pub(super) type Sample = Vec<Point>;

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub planes: Planes,
    /// The weight of a move here.
    pub policy: u8,
    /// From 1 for the mover to -1.
    pub ownership: f32,
}

pub(super) const SYMMETRIES: usize = 8;

/// A square board's points, row by row. A symmetry's three bits ask for a half turn, a mirror and a transposition.
pub(super) fn under_symmetry<T: Copy>(points: &[T], symmetry: usize) -> Vec<T> {
    let lines = points.len().isqrt();
    let mut points = points.to_vec();
    if symmetry & 1 != 0 {
        points.reverse();
    }
    if symmetry & 2 != 0 {
        points.chunks_mut(lines).for_each(<[_]>::reverse);
    }
    if symmetry & 4 != 0 {
        points = (0..points.len()).map(|index| points[index % lines * lines + index / lines]).collect();
    }
    points
}

const BYTES_PER_POINT: usize = size_of::<Planes>() + 2;

/// One file, which is read at random.
pub(super) struct Reader {
    path: PathBuf,
    file: File,
    lines: usize,
    /// At least 1.
    pub positions: usize,
}

impl Reader {
    pub(super) fn open(path: &Path) -> Result<Reader, String> {
        let complaint = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
        let is_named_for = |lines: &usize| path.to_string_lossy().ends_with(&format!("-{lines}.samples"));
        let lines = [9, 13, 19].into_iter().find(is_named_for);
        let lines = lines.ok_or_else(|| complaint(&"the name must end in the size, as -19.samples does"))?;

        let file = File::open(path).map_err(|error| complaint(&error))?;
        let bytes = file.metadata().map_err(|error| complaint(&error))?.len();
        // A file whose writer was interrupted may end in half a position.
        let positions = (bytes / (lines * lines * BYTES_PER_POINT) as u64) as usize;
        if positions == 0 {
            return Err(complaint(&"the file has no position"));
        }
        Ok(Reader { path: path.to_owned(), file, lines, positions })
    }

    pub(super) fn area(&self) -> usize {
        self.lines * self.lines
    }

    pub(super) fn read(&mut self, index: usize) -> Result<Sample, String> {
        let area = self.area();
        let mut bytes = vec![0; area * BYTES_PER_POINT];
        let start = SeekFrom::Start(index as u64 * bytes.len() as u64);
        let read = self.file.seek(start).and_then(|_| self.file.read_exact(&mut bytes));
        read.map_err(|error| format!("{}: {error}", self.path.display()))?;

        let (planes, rest) = bytes.split_at(area * size_of::<Planes>());
        let (policy, ownership) = rest.split_at(area);
        let point = |index: usize| Point {
            planes: Planes::from_le_bytes(planes.as_chunks().0[index]),
            policy: policy[index],
            ownership: f32::from(ownership[index].cast_signed()) / 127.0,
        };
        Ok((0..area).map(point).collect())
    }
}
