//! The one reader of files of games: it tells the format from the content, and finds each game.

use outflank_engines::erased::{BoxedRecord, GameType};
use outflank_rules::encoding::{Doubt, Encoding, decode_as};
use outflank_rules::game::files::{Companion, FileGame, GameFile, Guess};
use outflank_rules::game::text::{clip, is_comment, tidy};
use outflank_rules::game::{Cause, Refusal, Setup};

use super::game_table::{self, GameTable};
use super::json_games::{self, Extent};
use super::read_game::{ReadGame, read_line, recognise};
use super::source::{self, Source};
use super::{json_values, stored, table};
use crate::wire::files::Remark;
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
    doubt: Option<Doubt>,
    companions: Vec<Companion>,
    layout: Layout,
    setup: Setup,
    /// Where this is a [piece](super::pieces) of a longer file, the lines of that which come before it.
    lines_before: usize,
}

impl RecordFile {
    /// Finds the layout of a file. Without `game_type`, the game is told from the content. `setup` supplies
    /// what the file leaves out.
    pub fn open(
        source: impl Into<Source>,
        game_type: Option<GameType>,
        setup: Setup,
    ) -> Result<RecordFile, Problem> {
        let source = source.into();
        table::check_is_no_workbook(&source.bytes)?;
        let (text, doubt) = decode(&source);

        let file = GameFile::new(&source.bytes, &text);
        let layout = find_layout(&file, game_type, &setup)?;
        let wanted =
            if let Layout::Native(game_type) = layout { game_type.rules.companions(&file) } else { &[] };
        let companions =
            source.companions(wanted).map_err(|cause| Problem::bad_request(cause.to_string()))?;
        Ok(RecordFile { bytes: source.bytes, text, doubt, companions, layout, setup, lines_before: 0 })
    }

    /// What the user should know of the guesses that reading the file takes.
    pub fn notices(&self) -> Vec<Remark> {
        let of_encoding = self.doubt.map(|doubt| source::notice(doubt, &self.text));
        let guess = match self.layout {
            Layout::Native(game_type) | Layout::Lines(game_type) => {
                game_type.rules.first_guess(&GameFile::from_text(&self.text), &self.setup)
            }
            Layout::Json(_) | Layout::Table(_) => None,
        };
        let of_setting = guess.map(|Guess { line, setting, account }| {
            Remark::new(line, Detail::with_remedy(account, Remedy::GiveSetting(setting)))
        });
        let in_whole_file =
            |notice: Remark| Remark { line: notice.line + self.lines_before as u32, ..notice };
        of_encoding.into_iter().chain(of_setting).map(in_whole_file).collect()
    }

    /// Reads other `bytes` of the same file in the same way. They come after so many of its lines. Returns `None`
    /// where a game depends on more than its own lines, as it does on a table's header or a match's score.
    pub(super) fn piece(&self, source: Source, lines_before: usize) -> Option<RecordFile> {
        let layout = match self.layout {
            Layout::Lines(game_type) => Layout::Lines(game_type),
            Layout::Native(game_type) if !game_type.exports_matches => Layout::Native(game_type),
            Layout::Native(_) | Layout::Json(_) | Layout::Table(_) => return None,
        };
        let (text, doubt) = decode(&source);
        let (bytes, setup) = (source.bytes, self.setup.clone());
        Some(RecordFile { bytes, text, doubt, companions: Vec::new(), layout, setup, lines_before })
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn setup(&self) -> &Setup {
        &self.setup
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
        recognise(&GameFile::new(&self.bytes, &self.text))
    }

    /// Iterates over the games, and reads each only when it is asked for.
    pub fn games(&self) -> ReadGames<'_> {
        self.read(Extent::WholeGame)
    }

    /// Iterates over the games as [`RecordFile::games`] does, but ends a refereed game where its opening did.
    pub(super) fn openings(&self) -> ReadGames<'_> {
        self.read(Extent::Opening)
    }

    /// Whether each line is read as a game by itself.
    pub(super) fn is_by_line(&self) -> bool {
        matches!(self.layout, Layout::Lines(_))
    }

    /// A wrong guess at the encoding can break a game's syntax, so such a refusal names the guess.
    fn read(&self, extent: Extent) -> ReadGames<'_> {
        let games = Box::new(self.read_by_layout(extent).map(|game| game.moved_down(self.lines_before)));
        let Some(Doubt::Guessed(encoding)) = self.doubt else { return games };
        let note = format!("The file's encoding was guessed to be {encoding}.");
        let noted = move |refusal: Refusal| {
            if refusal.cause() == Cause::BadTranscript { refusal.noting(&note) } else { refusal }
        };
        Box::new(games.map(move |game| ReadGame { record: game.record.map_err(&noted), ..game }))
    }

    fn read_by_layout(&self, extent: Extent) -> ReadGames<'_> {
        let RecordFile { bytes, text, companions, layout, setup, .. } = self;
        match *layout {
            Layout::Json(game_type) => Box::new(json_games::read(text, game_type, extent, setup)),
            Layout::Table(ref table) => Box::new(table.games(text, setup)),
            Layout::Lines(game_type) => {
                Box::new(content_lines(text).map(move |(line, text)| read_line(game_type, text, line, setup)))
            }
            Layout::Native(game_type) => {
                let games = game_type.rules.read_file(&GameFile { bytes, text, companions }, setup);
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

fn decode(source: &Source) -> (String, Option<Doubt>) {
    let (text, doubt) = decode_as(&source.bytes, source.encoding);
    let is_damaged_json = matches!(doubt, Some(Doubt::Guessed(_)))
        && json_values::is_json(&text)
        && stored::is_utf8(&source.bytes);
    let (text, doubt) = if is_damaged_json {
        drop(text);
        decode_as(&source.bytes, Some(Encoding::UTF_8))
    } else {
        (text, doubt)
    };
    let is_binary = text.contains('\0');
    (text.into_owned(), doubt.filter(|_| !is_binary))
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

    game_table::check_is_no_broken_table(sample)?;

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
    let has_tag_above_moves = lines.windows(2).any(|pair| is_tag(pair[0]) && !pair[1].starts_with('['));
    if 2 * whole.len() <= lines.len() || has_tag_above_moves {
        return false;
    }

    let together = whole.join("\n");
    game_type.rules.read_file(&GameFile::from_text(&together), setup).any(|game| game.record.is_err())
}

fn is_tag(line: &str) -> bool {
    line.starts_with('[') && line.ends_with("\"]")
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
