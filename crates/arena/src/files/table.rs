//! Tables, as spreadsheets save them.

use outflank_rules::game::text::tidy;
use outflank_rules::game::{Cause, Refusal};

/// Where two separators fit equally well, the later should win, since it is less likely to be part of the
/// text.
pub(super) const SEPARATORS: [u8; 4] = [b',', b'|', b';', b'\t'];
/// This is as wide as a spreadsheet's sheet. A row with anything beyond it is refused.
const MAX_COLUMNS: usize = 16_384;

/// Returns the [`SEPARATORS`] that occur in a text.
pub(super) fn separators_in(text: &str) -> impl DoubleEndedIterator<Item = u8> {
    SEPARATORS.into_iter().filter(|separator| text.as_bytes().contains(separator))
}

/// Refuses a spreadsheet's own file, which is an archive and not text.
pub(super) fn check_is_no_workbook(bytes: &[u8]) -> Result<(), Refusal> {
    const ZIP: &[u8] = b"PK\x03\x04";
    const OLD_EXCEL: &[u8] = b"\xd0\xcf\x11\xe0";

    if bytes.starts_with(ZIP) || bytes.starts_with(OLD_EXCEL) {
        return Err(Refusal::bad_request(
            "The file is a workbook or an archive, such as .xlsx, .ods or .zip: save it as CSV, or unpack it.",
        ));
    }
    Ok(())
}

/// A row that is not blank. Its cells are trimmed, and its last is not empty.
pub(super) struct Row {
    pub line: usize,
    pub cells: Vec<String>,
    /// Whether it had more in it than [`MAX_COLUMNS`] hold.
    pub is_cut: bool,
}

impl Row {
    pub(super) fn check_width(&self) -> Result<(), Refusal> {
        if !self.is_cut {
            return Ok(());
        }
        let cause =
            format!("The row has a cell beyond column {MAX_COLUMNS}, which is the last that is read.");
        Err(Refusal::new(Cause::TooLarge, cause).on_line(self.line))
    }

    /// Returns the cell in `column`, or `None` if it is missing or empty.
    pub(super) fn cell(&self, column: usize) -> Option<&str> {
        self.cells.get(column).map(String::as_str).filter(|cell| !cell.is_empty())
    }

    /// The cells that are not empty, each with its column.
    pub(super) fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(String::as_str).enumerate().filter(|(_, cell)| !cell.is_empty())
    }

    /// Whether the row is a comment, Excel's `sep=` line, the fence of a pasted code block, or the rule
    /// under a Markdown table's header.
    pub(super) fn is_decoration(&self) -> bool {
        let is_rule =
            |cell: &str| cell.contains("--") && cell.chars().all(|character| "-:".contains(character));
        self.cells[0].starts_with("# ")
            || self.cells == ["sep="]
            || self.cells[0].starts_with("```")
            || !self.is_cut && self.filled().all(|(_, cell)| is_rule(cell))
    }
}

pub(super) fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    let mut reader = builder.from_reader(text.as_bytes());

    // The reader's own iterator copies, for every row, a buffer as large as the widest row so far.
    let mut record = csv::StringRecord::new();
    std::iter::from_fn(move || {
        // Valid text, in rows of any length, gives the reader nothing to fail on.
        while reader.read_record(&mut record).ok()? {
            let mut cells: Vec<_> =
                record.iter().take(MAX_COLUMNS).map(|cell| unquote(tidy(cell)).to_owned()).collect();
            let is_cut = record.iter().skip(MAX_COLUMNS).any(|cell| !tidy(cell).is_empty());
            if let Some(last) = cells.iter().rposition(|cell| !cell.is_empty()).or(is_cut.then_some(0)) {
                cells.truncate(last + 1);
                cells.shrink_to_fit();
                return Some(Row { line: line_of(&record, text), cells, is_cut });
            }
        }
        None
    })
}

/// Removes the quotation marks that the CSV reader leaves on a cell that has a space before them.
fn unquote(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(cell, tidy)
}

/// Returns the line on which a record begins. The reader's own position is before any blank lines that it
/// skipped.
fn line_of(record: &csv::StringRecord, text: &str) -> usize {
    let Some(position) = record.position() else { return 1 };
    let from_there = text.as_bytes().get(position.byte() as usize..).unwrap_or_default();
    position.line() as usize + from_there.iter().take_while(|&&byte| byte == b'\n').count()
}

/// A column's title, as the lower-case words that it has.
pub(super) struct Title(String);

impl Title {
    pub(super) fn new(text: &str) -> Title {
        let lower_case = text.to_lowercase();
        let words = lower_case.split(|character: char| !character.is_alphanumeric());
        Title(format!(" {} ", words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")))
    }

    /// Whether it is just one of these phrases.
    pub(super) fn is(&self, phrases: &[&str]) -> bool {
        phrases.contains(&self.0.trim())
    }

    /// Whether one of these phrases is in it: as whole words, unless its script does not set words apart.
    pub(super) fn has(&self, phrases: &[&str]) -> bool {
        const FIRST_EAST_ASIAN_CHARACTER: char = '\u{3040}';

        phrases.iter().any(|phrase| {
            let is_spaced = phrase.starts_with(|character| character < FIRST_EAST_ASIAN_CHARACTER);
            self.0.match_indices(phrase).any(|(at, _)| {
                !is_spaced || self.0[..at].ends_with(' ') && self.0[at + phrase.len()..].starts_with(' ')
            })
        })
    }
}
