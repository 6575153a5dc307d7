//! The one reader of files of games: it tells the format from the content, and finds each game.

use outflank_engines::erased::{BoxedRecord, GameType};
use outflank_rules::encoding::decode;
use outflank_rules::game::files::{FileGame, GameFile};
use outflank_rules::game::text::{clip, is_comment, tidy};
use outflank_rules::game::{Refusal, Setup};

use super::game_table::GameTable;
use super::json_games::{self, Extent};
use super::read_game::{ReadGame, read_line, recognise};
use super::{json_values, stored, table};
use crate::wire::{Detail, Problem, Remedy};

/// A file's layout is judged from this many of its first characters, and this many of their lines.
const SAMPLE_CHARS: usize = 1 << 16;
const SAMPLE_LINES: usize = 20;

/// No reader holds more than this for one game, nor more than `MAX_EXPANSION` times the size of the file.
const MAX_GAME_BYTES: usize = 64 << 20;
const MAX_EXPANSION: usize = 100;
/// The CSV reader keeps the end of each cell of a row.
const CELL_BYTES: usize = 16;

pub(crate) type ReadGames<'a> = Box<dyn Iterator<Item = ReadGame> + 'a>;

enum Layout {
    /// Event logs, states, journals and reports, of any game unless one is given.
    Json(Option<GameType>),
    Table(GameTable),
    /// A whole game on each line, where the game's own formats would run them together.
    Lines(GameType),
    /// One of the game's own formats.
    Native(GameType),
}

/// A file of games, in any format of any game.
pub struct RecordFile {
    bytes: Vec<u8>,
    text: String,
    layout: Layout,
    setup: Setup,
}

impl RecordFile {
    /// Finds the layout of a file. Without `game_type`, the game is told from the content. `setup` supplies
    /// what the file leaves out.
    pub fn open(bytes: Vec<u8>, game_type: Option<GameType>, setup: Setup) -> Result<RecordFile, Problem> {
        table::check_is_no_workbook(&bytes)?;
        let mut text = decode(&bytes).into_owned();
        if json_values::is_json(&text) && std::str::from_utf8(&bytes).is_err() {
            drop(text);
            text = stored::text(&bytes);
        }
        let layout = find_layout(&GameFile { bytes: &bytes, text: &text }, game_type, &setup)?;
        Ok(RecordFile { bytes, text, layout, setup })
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn is_json(&self) -> bool {
        matches!(self.layout, Layout::Json(_))
    }

    /// Returns the type of game that the content points to, whichever it was opened as. It is `None` for
    /// JSON, where each game tells its own.
    pub fn apparent_game_type(&self) -> Option<GameType> {
        if self.is_json() {
            return None;
        }
        recognise(&GameFile { bytes: &self.bytes, text: &self.text })
    }

    /// Iterates over the games, and reads each only when it is asked for.
    pub fn games(&self) -> ReadGames<'_> {
        self.read(Extent::WholeGame)
    }

    /// Iterates over the games as [`RecordFile::games`] does, but ends a refereed game where its opening did.
    pub(super) fn openings(&self) -> ReadGames<'_> {
        self.read(Extent::Opening)
    }

    fn read(&self, extent: Extent) -> ReadGames<'_> {
        let RecordFile { bytes, text, layout, setup } = self;
        match *layout {
            Layout::Json(game_type) => Box::new(json_games::read(text, game_type, extent, setup)),
            Layout::Table(ref table) => Box::new(table.games(text, setup)),
            Layout::Lines(game_type) => {
                Box::new(content_lines(text).map(move |(line, text)| read_line(game_type, text, line, setup)))
            }
            Layout::Native(game_type) => {
                let games = game_type.rules.read_file(&GameFile { bytes, text }, setup);
                Box::new(games.map(move |game| {
                    let FileGame { line, header, record } = game;
                    ReadGame { game_type, line, header, record, fault: None }
                }))
            }
        }
    }

    /// Returns the most memory that the file takes while its games are read one at a time.
    pub fn memory_need(&self) -> usize {
        let count = |wanted: u8| self.text.bytes().filter(|&byte| byte == wanted).count();
        let index = match self.layout {
            Layout::Table(ref table) => CELL_BYTES * count(table.separator) + 2 * self.text.len(),
            Layout::Native(game_type) => game_type.reader_bytes_per_line * count(b'\n'),
            Layout::Json(_) | Layout::Lines(_) => 0,
        };
        let one_game = MAX_GAME_BYTES.min(MAX_EXPANSION * self.text.len());
        self.bytes.capacity() + self.text.capacity() + index + one_game
    }
}

fn find_layout(file: &GameFile, game_type: Option<GameType>, setup: &Setup) -> Result<Layout, Problem> {
    if tidy(file.text).is_empty() {
        return Err(Problem::bad_request("The file is empty."));
    }
    if json_values::is_json(file.text) {
        return Ok(Layout::Json(game_type));
    }
    let sample = clip(file.text, SAMPLE_CHARS);
    if let Some(table) = GameTable::find(sample, game_type)
        && !is_score_sheet(&table, sample, setup)
    {
        return Ok(Layout::Table(table));
    }

    let game_type = game_type.or_else(|| recognise(file)).ok_or_else(|| {
        let cause = "The file is in no format that Outflank recognises.";
        Problem::bad_request(Detail::with_remedy(cause, Remedy::NameGame(None)))
    })?;
    let is_by_line = has_a_game_on_each_line(game_type, sample, setup);
    Ok(if is_by_line { Layout::Lines(game_type) } else { Layout::Native(game_type) })
}

/// Whether a table is one game with its moves in columns, which then read on beyond the first cell.
fn is_score_sheet(table: &GameTable, sample: &str, setup: &Setup) -> bool {
    let moves = |record: Result<BoxedRecord, Refusal>| record.map_or(0, |record| record.move_count());
    let file = GameFile::from_text(sample);
    let as_one_text = table.game_type.rules.read_file(&file, setup).next().map(|game| moves(game.record));
    let in_first_row = table.games(sample, setup).next().map(|game| moves(game.record));
    as_one_text > in_first_row
}

/// Whether most lines are games by themselves, and the game's own reader finds fault with running them
/// together. One game over several lines has only its first line to show.
fn has_a_game_on_each_line(game_type: GameType, sample: &str, setup: &Setup) -> bool {
    let lines: Vec<_> = content_lines(sample).take(SAMPLE_LINES).map(|(_, line)| line).collect();
    let whole: Vec<_> = lines.iter().copied().filter(|line| is_whole_game(game_type, line, setup)).collect();
    if 2 * whole.len() <= lines.len() {
        return false;
    }

    let together = whole.join("\n");
    game_type.rules.read_file(&GameFile::from_text(&together), setup).any(|game| game.record.is_err())
}

/// The lines that are neither blank nor comments, with their numbers.
pub(super) fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(tidy)).filter(|(_, line)| !line.is_empty() && !is_comment(line))
}

/// Whether a line is a game by itself, and not just a tag, a comment or a result that reads as an empty one.
pub(super) fn is_whole_game(game_type: GameType, line: &str, setup: &Setup) -> bool {
    let Ok(record) = game_type.rules.read_transcript(line, setup) else { return false };
    let is_tree = line.starts_with("(;");
    let has_own_board =
        || game_type.rules.read_transcript("", setup).is_ok_and(|usual| usual.board() != record.board());
    record.move_count() > 0 || is_tree || has_own_board()
}
