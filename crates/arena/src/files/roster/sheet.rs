//! A roster's text as a header, the rows below it, and what each column holds.

use std::collections::{HashMap, HashSet};

use outflank_rules::encoding::decode_as;
use outflank_rules::game::text::{quote, tidy};
use outflank_rules::game::{Cause, Refusal};

use super::contents::{Content, looks_like_address};
use super::titles::{ADDRESS, BOT, NAME, PERSON, TEAM};
use crate::files::entrant::is_entrant;
use crate::files::source::{self, Source};
use crate::files::table::{self, Row, Title};
use crate::wire::files::Remark;
use crate::wire::{Detail, Remedy};

const MAX_ROWS: usize = 10_000;

pub(super) struct Sheet {
    pub header: Option<Row>,
    pub rows: Vec<Row>,
    pub columns: Vec<Column>,
}

pub(super) struct Column {
    /// Its place in a row, from 0.
    pub index: usize,
    /// Its title, which is empty where there is no header.
    pub title: Title,
    /// How a message names it, such as ``column 2 (`Team`)``.
    pub label: String,
    /// How many of its cells hold each kind of thing.
    counts: HashMap<Content, usize>,
    /// How many different cells it has.
    pub distinct: usize,
    /// The length of its longest cell, in characters.
    pub longest: usize,
}

impl Column {
    pub(super) fn count(&self, content: Content) -> usize {
        self.counts.get(&content).copied().unwrap_or(0)
    }

    pub(super) fn filled(&self) -> usize {
        self.counts.values().sum()
    }

    /// Whether more than half of its filled cells hold this.
    pub(super) fn holds(&self, content: Content) -> bool {
        2 * self.count(content) > self.filled()
    }
}

impl Sheet {
    /// Splits a file into its header and rows. Whatever stands above the header is the sheet's title, and is
    /// dropped.
    pub(super) fn read(file: &Source, notices: &mut Vec<Remark>) -> Result<Sheet, Refusal> {
        table::check_is_no_workbook(&file.bytes)?;
        let (text, doubt) = &decode_as(&file.bytes, file.encoding);
        notices.extend(doubt.map(|doubt| source::notice(doubt, text)));

        let mut rows: Vec<Row> = content_rows(text, find_separator(text)).take(MAX_ROWS + 1).collect();
        if rows.len() > MAX_ROWS {
            return Err(Refusal::new(Cause::TooLarge, format!("The roster has more than {MAX_ROWS} rows.")));
        }

        rows.iter().try_for_each(Row::check_width)?;

        let header = find_header(&rows).and_then(|at| rows.drain(..=at).next_back());
        if let Some(header) = &header {
            // Sheets that were joined together repeat the header.
            rows.retain(|row| row.cells != header.cells);
            if familiarity(header) == 0 {
                notices.push(Remark::new(header.line, "This line is taken for the header."));
            }
        }
        if rows.is_empty() {
            return Err(Refusal::bad_request("The roster has no bot in it."));
        }
        Ok(Sheet { columns: describe_columns(header.as_ref(), &rows), header, rows })
    }

    pub(super) fn first_line(&self) -> usize {
        self.header.as_ref().unwrap_or(&self.rows[0]).line
    }

    /// Finds the column with this header, or else with this number from 1. `remedy` is how to choose again.
    pub(super) fn column_called(&self, text: &str, remedy: Remedy) -> Result<&Column, Detail> {
        let wanted = tidy(text).to_lowercase();
        let mut titles = self.header.iter().flat_map(Row::filled);
        let by_title = titles.find(|(_, title)| title.to_lowercase() == wanted).map(|(index, _)| index);
        let index = by_title.or_else(|| wanted.parse::<usize>().ok()?.checked_sub(1));

        index.and_then(|index| self.columns.get(index)).ok_or_else(|| {
            let cause =
                format!("The roster has no column {}, but {}.", quote(text), list(self.columns.iter()));
            Detail::with_remedy(cause, remedy)
        })
    }
}

/// Names some columns in a sentence, as in `column 1, column 2 and column 4`.
pub(super) fn list<'a>(columns: impl Iterator<Item = &'a Column>) -> String {
    const MAX_LISTED: usize = 30;

    let labels: Vec<_> = columns.take(MAX_LISTED).map(|column| column.label.as_str()).collect();
    match labels.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => labels.concat(),
    }
}

fn has_entrant(row: &Row) -> bool {
    row.cells.iter().any(|cell| is_entrant(cell))
}

/// Finds the separator that sets an address apart in the most rows. A tie goes to the one that splits the
/// most rows. Where none fits, it returns a zero byte, which makes each line one cell.
fn find_separator(text: &str) -> u8 {
    let counted = table::separators_in(text).map(|separator| {
        let mut with_address = 0;
        let mut split = 0;
        for row in table::rows(text, separator).take(MAX_ROWS).filter(|row| row.cells.len() > 1) {
            with_address += usize::from(has_entrant(&row));
            split += 1;
        }
        (separator, (with_address, split))
    });

    let is_plain_list = || content_rows(text, 0).take(MAX_ROWS).any(|row| has_entrant(&row));
    match counted.max_by_key(|&(_, counts)| counts) {
        Some((separator, (with_address, _))) if with_address > 0 || !is_plain_list() => separator,
        _ => 0,
    }
}

fn content_rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    table::rows(text, separator).map(split_at_last_space).filter(|row| !is_comment(row))
}

/// Splits a line such as `Ada: http://…` into a name and an address.
fn split_at_last_space(row: Row) -> Row {
    let [line] = &row.cells[..] else { return row };
    match line.rsplit_once(char::is_whitespace) {
        Some((name, address)) if !is_entrant(line) && is_entrant(address) => {
            let name = tidy(name).trim_end_matches(':');
            Row { cells: vec![name.to_owned(), address.to_owned()], ..row }
        }
        _ => row,
    }
}

/// Whether a row is a comment. A leading `#` is not enough, since it may also be the title or the number of a
/// row that has more in it.
fn is_comment(row: &Row) -> bool {
    let is_of_roster = |cell: &String| is_entrant(cell) || Title::new(cell).has(ADDRESS);
    row.is_decoration() || row.cells[0].starts_with('#') && !row.cells[1..].iter().any(is_of_roster)
}

/// Finds the header: a row above the first bot that has a title over that bot's address, and only words in
/// it.
fn find_header(rows: &[Row]) -> Option<usize> {
    let first_bot = rows.iter().position(has_entrant);
    // The first bot's row is studied once, since it may be very wide and have many rows above it.
    let layout = first_bot.map(|at| {
        let is_address: Vec<bool> = rows[at].cells.iter().map(|cell| is_entrant(cell)).collect();
        (is_address, rows[at].filled().count())
    });
    let fits_first_bot = |row: &Row| {
        let Some((is_address, filled)) = &layout else { return familiarity(row) > 0 };
        let mut titles = row.filled().filter(|&(at, _)| is_address.get(at) == Some(&true));
        row.filled().count() >= (*filled).min(2)
            && (titles.any(|(_, title)| !looks_like_address(title))
                || Title::new(&row.cells.join(" ")).has(ADDRESS))
    };
    let has_data = |row: &Row| {
        row.filled().any(|(_, cell)| match Content::of(cell) {
            Content::Email => true,
            Content::Time => cell.starts_with(|character: char| character.is_ascii_digit()),
            _ => false,
        })
    };

    // A tie goes to the first row, since the others are then entrants with no address.
    let above = rows[..first_bot.unwrap_or(rows.len())].iter().enumerate();
    let candidates = above.filter(|(_, row)| fits_first_bot(row) && !has_data(row));
    candidates.rev().max_by_key(|(_, row)| familiarity(row)).map(|(at, _)| at)
}

/// How much a row's cells read like a roster's usual titles.
fn familiarity(row: &Row) -> usize {
    let score = |(_, cell): (usize, &str)| {
        let title = Title::new(cell);
        let words = [ADDRESS, NAME, BOT, TEAM, PERSON];
        if words.iter().any(|words| title.is(words)) {
            2
        } else {
            usize::from(!looks_like_address(cell) && words.iter().any(|words| title.has(words)))
        }
    };
    row.filled().map(score).sum()
}

fn describe_columns(header: Option<&Row>, rows: &[Row]) -> Vec<Column> {
    let width = rows.iter().chain(header).map(|row| row.cells.len()).max().unwrap_or(0);
    let mut cells = vec![Vec::new(); width];
    for (index, cell) in rows.iter().flat_map(Row::filled) {
        cells[index].push(cell);
    }

    let describe = |(index, cells): (usize, Vec<&str>)| {
        let title = header.and_then(|header| header.cell(index));
        let shown = title.or(cells.first().copied().filter(|cell| Content::of(cell) == Content::Text));
        let shown = shown.map(|text| format!(" ({})", quote(text))).unwrap_or_default();

        let mut counts = HashMap::new();
        for cell in &cells {
            *counts.entry(Content::of(cell)).or_default() += 1;
        }
        Column {
            index,
            title: Title::new(title.unwrap_or_default()),
            label: format!("column {}{shown}", index + 1),
            counts,
            distinct: cells.iter().collect::<HashSet<_>>().len(),
            longest: cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0),
        }
    };
    cells.into_iter().enumerate().map(describe).collect()
}
