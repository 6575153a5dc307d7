//! The one reader of files of games: it tells the format from the content, and finds each game.

use super::game_table::GameTable;
use super::json_games::{self, Extent};
use super::{json_values, table};
use crate::game::encoding::decode_records;
use crate::game::header::Header;
use crate::game::hosted::{FileGame, Fit, GameFile};
use crate::game::text::{clip, is_comment, tidy};
use crate::game::{Refusal, Setup};
use crate::games::CATALOG;
use crate::games::any::{BoxedRecord, Kind};
use crate::wire::referee::Fault;

/// A file's layout is judged by so many of its characters, and of their lines.
const SAMPLE: usize = 1 << 16;
const SAMPLE_LINES: usize = 20;

/// The most that any reader holds for one game, and for each byte of a short file.
const LARGEST_GAME_BYTES: usize = 64 << 20;
const GREATEST_SWELLING: usize = 100;
/// The CSV reader keeps the end of each cell of a row.
const CELL_BYTES: usize = 16;

/// One game of a file. A bad one does not hide those after it.
pub(crate) struct ReadGame {
    pub kind: Kind,
    /// The line on which it begins, from 1; `None` in a binary file.
    pub line: Option<usize>,
    /// What the file says about it, which is known even where its moves are refused.
    pub header: Header,
    pub record: Result<BoxedRecord, Refusal>,
    /// Present where a bot's failure ended a refereed game.
    pub fault: Option<Box<Fault>>,
}

impl ReadGame {
    pub(super) fn on_line(kind: Kind, line: usize, record: Result<BoxedRecord, Refusal>) -> ReadGame {
        let header = record.as_ref().map(|record| record.header().clone()).unwrap_or_default();
        ReadGame { kind, line: Some(line), header, record, fault: None }
    }

    /// Adds what the file says about the game outside its own text.
    pub(super) fn with_header(mut self, header: &Header) -> ReadGame {
        self.header.update(header);
        if let Ok(record) = &mut self.record {
            record.header_mut().update(header);
        }
        self
    }

    /// Such as `Game 3 (line 12)`, for the file's game with this `number`.
    pub(crate) fn place(&self, number: usize) -> String {
        match self.line {
            Some(line) => format!("Game {number} (line {line})"),
            None => format!("Game {number}"),
        }
    }
}

pub(crate) type ReadGames<'a> = Box<dyn Iterator<Item = ReadGame> + 'a>;

enum Layout {
    /// Event logs, states, journals and reports, of any game unless one is given.
    Json(Option<Kind>),
    Table(GameTable),
    /// A whole game on each line, where the game's own formats would run them together.
    Lines(Kind),
    /// One of the game's own formats.
    Native(Kind),
}

/// A file of games, in any format of any game.
pub(crate) struct RecordFile {
    bytes: Vec<u8>,
    text: String,
    layout: Layout,
    setup: Setup,
}

impl RecordFile {
    /// Without `kind`, the game is told from the content. `setup` supplies what the file leaves out.
    pub(crate) fn open(bytes: Vec<u8>, kind: Option<Kind>, setup: Setup) -> Result<RecordFile, Refusal> {
        table::check_is_no_workbook(&bytes)?;
        let text = decode_records(&bytes).into_owned();
        let layout = find_layout(&GameFile { bytes: &bytes, text: &text }, kind, &setup)?;
        Ok(RecordFile { bytes, text, layout, setup })
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn is_json(&self) -> bool {
        matches!(self.layout, Layout::Json(_))
    }

    /// The game that the content points to, whichever it was opened as. JSON tells that game by game.
    pub(crate) fn apparent_kind(&self) -> Option<Kind> {
        if self.is_json() {
            return None;
        }
        recognise(&GameFile { bytes: &self.bytes, text: &self.text })
    }

    /// Its games, each read when it is asked for.
    pub(crate) fn games(&self) -> ReadGames<'_> {
        self.read(Extent::WholeGame)
    }

    /// As [`RecordFile::games`], but a refereed game ends where its opening did.
    pub(super) fn openings(&self) -> ReadGames<'_> {
        self.read(Extent::Opening)
    }

    fn read(&self, extent: Extent) -> ReadGames<'_> {
        let RecordFile { bytes, text, layout, setup } = self;
        match *layout {
            Layout::Json(kind) => Box::new(json_games::read(text, kind, extent, setup)),
            Layout::Table(ref table) => Box::new(table.games(text, setup)),
            Layout::Lines(kind) => {
                Box::new(content_lines(text).map(move |(line, text)| read_line(kind, text, line, setup)))
            }
            Layout::Native(kind) => {
                let games = kind.read_file(&GameFile { bytes, text }, setup);
                Box::new(games.map(move |FileGame { line, header, record }| ReadGame {
                    kind,
                    line,
                    header,
                    record,
                    fault: None,
                }))
            }
        }
    }

    /// The most memory that it takes, with one of its games at a time.
    pub(crate) fn memory_need(&self) -> usize {
        let count = |wanted: u8| self.text.bytes().filter(|&byte| byte == wanted).count();
        let index = match self.layout {
            Layout::Table(ref table) => CELL_BYTES * count(table.separator) + 2 * self.text.len(),
            Layout::Native(kind) => kind.facts().reader_bytes_per_line * count(b'\n'),
            Layout::Json(_) | Layout::Lines(_) => 0,
        };
        let one_game = LARGEST_GAME_BYTES.min(GREATEST_SWELLING * self.text.len());
        self.bytes.capacity() + self.text.capacity() + index + one_game
    }
}

fn find_layout(file: &GameFile, kind: Option<Kind>, setup: &Setup) -> Result<Layout, Refusal> {
    if tidy(file.text).is_empty() {
        return Err(Refusal::bad_request("The file is empty."));
    }
    if json_values::is_json(file.text) {
        return Ok(Layout::Json(kind));
    }
    let sample = clip(file.text, SAMPLE);
    if let Some(table) = GameTable::find(sample, kind)
        && !is_score_sheet(&table, sample, setup)
    {
        return Ok(Layout::Table(table));
    }

    let kind = kind.or_else(|| recognise(file)).ok_or_else(|| {
        Refusal::bad_request(
            "The file is in no format that Outflank recognises: name its game with `--game`, or in a \
             request's `game`.",
        )
    })?;
    let is_by_line = has_a_game_on_each_line(kind, sample, setup);
    Ok(if is_by_line { Layout::Lines(kind) } else { Layout::Native(kind) })
}

/// The game that fits the file best. Of two that fit as well, the earlier in the catalog.
pub(super) fn recognise(file: &GameFile) -> Option<Kind> {
    let mut best = None;
    let mut best_fit = Fit::No;
    for &kind in CATALOG {
        let fit = kind.recognise(file);
        if fit > best_fit {
            best = Some(kind);
            best_fit = fit;
        }
    }
    best
}

/// Whether a table is one game with its moves in columns, which then read on beyond the first cell.
fn is_score_sheet(table: &GameTable, sample: &str, setup: &Setup) -> bool {
    let moves = |record: Result<BoxedRecord, Refusal>| record.map_or(0, |record| record.move_count());
    let as_one_text =
        table.kind.read_file(&GameFile::of_text(sample), setup).next().map(|game| moves(game.record));
    let in_first_row = table.games(sample, setup).next().map(|game| moves(game.record));
    as_one_text > in_first_row
}

/// Whether most lines are games by themselves, and the game's own reader finds fault with running them
/// together. One game over several lines has only its first line to show.
fn has_a_game_on_each_line(kind: Kind, sample: &str, setup: &Setup) -> bool {
    let lines: Vec<_> = content_lines(sample).take(SAMPLE_LINES).map(|(_, line)| line).collect();
    let whole: Vec<_> = lines.iter().copied().filter(|line| is_whole_game(kind, line, setup)).collect();
    if 2 * whole.len() <= lines.len() {
        return false;
    }

    let together = whole.join("\n");
    kind.read_file(&GameFile::of_text(&together), setup).any(|game| game.record.is_err())
}

/// The lines that are neither blank nor comments, with their numbers.
pub(super) fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(tidy)).filter(|(_, line)| !line.is_empty() && !is_comment(line))
}

/// Whether a line is a game by itself, and not just a tag, a comment or a result that reads as an empty one.
pub(super) fn is_whole_game(kind: Kind, line: &str, setup: &Setup) -> bool {
    let Ok(record) = kind.read_transcript(line, setup) else { return false };
    let is_tree = line.starts_with("(;");
    let has_own_board = || kind.read_transcript("", setup).is_ok_and(|usual| usual.board() != record.board());
    record.move_count() > 0 || is_tree || has_own_board()
}

/// Reads a game whose text is all on one `line` of its file.
pub(super) fn read_line(kind: Kind, text: &str, line: usize, setup: &Setup) -> ReadGame {
    // The game's reader has seen only this line, so it calls it the first.
    let locate = |refusal: Refusal| match refusal.detail.split_once("ine 1") {
        Some((before, after)) if !text.contains('\n') => {
            Refusal { detail: format!("{before}ine {line}{after}"), ..refusal }
        }
        _ => refusal.within(format_args!("Line {line}")),
    };
    ReadGame::on_line(kind, line, kind.read_transcript(text, setup).map_err(locate))
}
