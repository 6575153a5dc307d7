//! A table with a header, and a game in each row, as data sets are published.

use outflank_engines::erased::GameType;
use outflank_rules::game::files::GameFile;
use outflank_rules::game::header::{Field, Header};
use outflank_rules::game::text::tidy;
use outflank_rules::game::{Refusal, Setup, Side};

use super::read_game::{ReadGame, read_line, recognise};
use super::table::{Row, Title, rows, separators_in};

/// A table's first game must be within this many rows.
const SAMPLE_ROWS: usize = 20;
/// A game takes at least two moves' worth of text. A row of shorter cells is a list of moves with commas
/// between them.
const MIN_GAME_BYTES: usize = 4;

const FIELD_TITLES: [(Field, &[&str]); 5] = [
    (Field::Player(Side::Black), &["black", "black player", "black name", "player black", "blackplayer"]),
    (Field::Player(Side::White), &["white", "white player", "white name", "player white", "whiteplayer"]),
    (Field::Event, &["event", "tournament"]),
    (Field::Date, &["date"]),
    (Field::Result, &["result", "winner"]),
];

/// The layout of a table of games: its separator, and what its columns hold.
pub(super) struct GameTable {
    pub game_type: GameType,
    pub separator: u8,
    header: Row,
    moves_column: usize,
    fields: Vec<(Field, usize)>,
}

impl GameTable {
    /// Finds the layout from `sample`, the start of a file, or returns `None` if the file is no such table.
    pub(super) fn find(sample: &str, game_type: Option<GameType>) -> Option<GameTable> {
        let opens_as_record = tidy(sample).starts_with(['[', '(', '{', '%']);
        if opens_as_record {
            return None;
        }
        separators_in(sample).rev().find_map(|separator| GameTable::split_by(separator, sample, game_type))
    }

    fn split_by(separator: u8, sample: &str, game_type: Option<GameType>) -> Option<GameTable> {
        let mut above = Vec::new();
        for row in rows(sample, separator).filter(|row| !row.is_decoration()).take(SAMPLE_ROWS) {
            let Some((moves_column, game_type)) = find_moves(&row, game_type) else {
                above.push(row);
                continue;
            };

            let is_header = |header: &Row| {
                header.filled().count() >= 2
                    && (2..=header.cells.len()).contains(&row.cells.len())
                    && header.cell(moves_column).is_some_and(|title| title.starts_with(char::is_alphabetic))
            };
            let header = above.into_iter().find(is_header)?;
            let fields = find_fields(&header);
            return Some(GameTable { game_type, separator, header, moves_column, fields });
        }
        None
    }

    pub(super) fn games<'a>(&'a self, text: &'a str, setup: &'a Setup) -> impl Iterator<Item = ReadGame> {
        // Sheets that were joined together repeat the header.
        let is_game = |row: &Row| row.line > self.header.line && row.cells != self.header.cells;
        let rows = rows(text, self.separator).filter(is_game).filter(|row| !row.is_decoration());

        rows.map(|row| {
            let mut header = Header::default();
            for &(field, column) in &self.fields {
                header.set(field, row.cell(column).unwrap_or_default());
            }
            let moves = row.cell(self.moves_column).unwrap_or_default();
            let game = match row.check_width() {
                Ok(()) => read_line(self.game_type, moves, row.line, setup),
                Err(refusal) => ReadGame::on_line(self.game_type, row.line, Err(refusal)),
            };
            game.with_header(&header)
        })
    }
}

/// Says what is wrong with a file that begins with a table's header, where [`GameTable::find`] has found no game.
pub(super) fn check_is_no_broken_table(sample: &str) -> Result<(), Refusal> {
    const MOVES_TITLES: &[&str] = &["moves", "game moves", "transcript"];

    for separator in separators_in(sample) {
        let mut rows =
            rows(sample, separator).filter(|row| !row.is_decoration()).take(SAMPLE_ROWS).peekable();
        let is_header = |row: &Row| {
            row.cells.len() >= 2 && row.filled().any(|(_, title)| Title::new(title).is(MOVES_TITLES))
        };
        let Some(header) = rows.next_if(is_header) else { continue };
        if rows.peek().is_none() {
            return Err(
                Refusal::bad_request("The table has a header, but no game below it.").on_line(header.line)
            );
        }
        std::iter::once(header).chain(rows).try_for_each(|row| row.check_width())?;
    }
    Ok(())
}

/// Finds the longest cell that reads as a game. A shorter one may be a score, such as `31-27`.
fn find_moves(row: &Row, game_type: Option<GameType>) -> Option<(usize, GameType)> {
    let cells = row.filled().filter(|(_, cell)| cell.len() >= MIN_GAME_BYTES);
    let games = cells.filter_map(|(column, cell)| {
        let found = recognise(&GameFile::from_text(cell))?;
        Some((cell.len(), column, game_type.unwrap_or(found)))
    });
    games.max_by_key(|&(length, ..)| length).map(|(_, column, game_type)| (column, game_type))
}

fn find_fields(header: &Row) -> Vec<(Field, usize)> {
    let find = |(field, titles): (Field, &[&str])| {
        let (column, _) = header.filled().find(|(_, title)| Title::new(title).is(titles))?;
        Some((field, column))
    };
    FIELD_TITLES.into_iter().filter_map(find).collect()
}
