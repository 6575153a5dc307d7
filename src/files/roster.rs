//! A list of bots, as a spreadsheet saves it or a person types it.

use super::entrant::{is_entrant, read_entrant};
use crate::game::text::{quote, tidy};
use crate::wire::referee::{BotSpec, Protocol};

const NO_URL: &str = "it has no URL that begins with http:// or https://";

/// The words that title each column, the surest first.
const ADDRESS_TITLES: &[&str] = &["url", "endpoint", "link", "address"];
const NAME_TITLES: &[&str] = &["name", "bot name", "team", "bot", "student", "player"];
/// A longer cell is a sentence, and is not searched for such a word.
const LONGEST_TITLE: usize = 39;

/// Of two that fit as well, the later wins, since it is less likely to be part of the text.
const SEPARATORS: [u8; 4] = [b',', b'|', b';', b'\t'];

/// A bot on each row. A title may stand above a header row; any other row that is not a bot is an
/// error, so that no entrant is lost.
pub(crate) fn read_roster(text: &str) -> Result<Vec<BotSpec>, String> {
    let rows = read_rows(text)?;
    let first_bot = rows.iter().position(Row::has_entrant).ok_or(NO_URL)?;
    let header = (0..first_bot).rev().find_map(|at| Some((at, Columns::from_header(&rows[at].cells)?)));

    let mut bots = Vec::new();
    for (at, row) in rows.iter().enumerate() {
        let bot = match &header {
            // Sheets that were joined together repeat the header.
            Some((header_at, _)) if at < *header_at || row.cells == rows[*header_at].cells => continue,
            Some((_, columns)) => columns.read_bot(row),
            None => Columns::guess(row).and_then(|columns| columns.read_bot(row)),
        };
        bots.push(bot.map_err(|cause| format!("line {}: {cause}", row.line))?);
    }
    Ok(bots)
}

/// A row that is neither blank nor a comment.
struct Row {
    line: usize,
    cells: Vec<String>,
}

impl Row {
    fn has_entrant(&self) -> bool {
        self.cells.iter().any(|cell| is_entrant(cell))
    }

    /// `None` for an empty cell too.
    fn cell(&self, column: usize) -> Option<&str> {
        self.cells.get(column).map(String::as_str).filter(|cell| !cell.is_empty())
    }
}

/// Where each field is.
struct Columns {
    address: usize,
    name: Option<usize>,
    protocol: Option<usize>,
    concurrency: Option<usize>,
}

impl Columns {
    /// `None` unless the cells are a header, which is any row that titles a column of addresses.
    fn from_header(cells: &[String]) -> Option<Columns> {
        let mut titles: Vec<String> =
            cells.iter().map(|cell| cell.to_lowercase().replace(['_', '-'], " ")).collect();

        let address = find_title(&titles, ADDRESS_TITLES)?;
        let protocol = find_title(&titles, &["protocol"]);
        let concurrency = find_title(&titles, &["concurrency"]);

        // `Bot URL` is not the column of names.
        titles[address].clear();
        Some(Columns { address, name: find_title(&titles, NAME_TITLES), protocol, concurrency })
    }

    /// With no header, the name is the first cell that is neither the address nor a protocol.
    fn guess(row: &Row) -> Result<Columns, String> {
        let address = row.cells.iter().position(|cell| is_entrant(cell)).ok_or(NO_URL)?;

        let others = (0..row.cells.len()).filter(|&column| column != address && row.cell(column).is_some());
        let (protocols, names): (Vec<_>, Vec<_>) =
            others.partition(|&column| Protocol::named(&row.cells[column]).is_some());
        Ok(Columns {
            address,
            name: names.first().copied(),
            protocol: protocols.first().copied(),
            concurrency: None,
        })
    }

    fn read_bot(&self, row: &Row) -> Result<BotSpec, String> {
        let cell = |column: Option<usize>| row.cell(column?);
        let mut bot = read_entrant(row.cell(self.address).ok_or(NO_URL)?)?;

        if let Some(name) = cell(self.name) {
            bot.name = Some(name.split_whitespace().collect::<Vec<_>>().join(" "));
        }
        if let Some(text) = cell(self.protocol) {
            let protocol =
                Protocol::named(text).ok_or_else(|| format!("{} is not fragment or json", quote(text)))?;
            bot.protocol = Some(protocol);
        }
        if let Some(text) = cell(self.concurrency) {
            // A spreadsheet may save 4 as 4.0.
            let number = text.trim_end_matches(".0").parse();
            bot.concurrency =
                Some(number.map_err(|_| format!("the concurrency {} is not a whole number", quote(text)))?);
        }
        Ok(bot)
    }
}

/// The column whose title is one of `words`, or else has one among its own.
fn find_title(titles: &[String], words: &[&str]) -> Option<usize> {
    let has_word = |title: &str, word: &str| {
        title.len() <= LONGEST_TITLE && title.split_whitespace().any(|part| part == word)
    };

    let whole = words.iter().find_map(|word| titles.iter().position(|title| title == word));
    whole.or_else(|| words.iter().find_map(|word| titles.iter().position(|title| has_word(title, word))))
}

fn csv_records(text: &str, separator: u8) -> impl Iterator<Item = csv::Result<csv::StringRecord>> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    builder.from_reader(text.as_bytes()).into_records()
}

/// The separator that sets an address apart in the most rows, if any does.
fn find_separator(text: &str) -> Option<u8> {
    let rows_split_by = |separator: u8| {
        let has_address =
            |row: &csv::StringRecord| row.iter().any(|cell| is_entrant(cell.trim().trim_matches('"')));
        csv_records(text, separator).flatten().filter(|row| row.len() > 1 && has_address(row)).count()
    };

    let counted = SEPARATORS.map(|separator| (separator, rows_split_by(separator)));
    let (separator, rows) = counted.into_iter().max_by_key(|&(_, rows)| rows)?;
    (rows > 0).then_some(separator)
}

fn read_rows(text: &str) -> Result<Vec<Row>, String> {
    // With no separator, a zero byte makes each line one cell.
    let separator = find_separator(text).unwrap_or(0);

    let mut rows = Vec::new();
    for record in csv_records(text, separator) {
        let record = record.map_err(|cause| cause.to_string())?;
        let cells: Vec<String> = record.iter().map(|cell| unquote(tidy(cell)).to_owned()).collect();
        let cells = split_at_last_space(&cells).unwrap_or(cells);

        if !is_comment(&cells) && cells.iter().any(|cell| !cell.is_empty()) {
            rows.push(Row { line: line_of(&record, text), cells });
        }
    }
    Ok(rows)
}

/// The CSV reader leaves the quotation marks on a cell that has a space before them.
fn unquote(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

/// Splits a line such as `Ada: http://…` into a name and an address.
fn split_at_last_space(cells: &[String]) -> Option<Vec<String>> {
    let [line] = cells else { return None };
    let (name, address) = line.rsplit_once(char::is_whitespace)?;

    let is_name_and_address = !is_entrant(line) && is_entrant(address);
    is_name_and_address.then(|| vec![tidy(name).trim_end_matches(':').to_owned(), address.to_owned()])
}

/// A comment, or the fence of a pasted code block. `#` may also title or number a row that has more in it.
fn is_comment(cells: &[String]) -> bool {
    let [first, rest @ ..] = cells else { return false };
    if first.starts_with("# ") || first.starts_with("```") {
        return true;
    }

    let is_of_roster =
        |cell: &String| is_entrant(cell) || Columns::from_header(std::slice::from_ref(cell)).is_some();
    first.starts_with('#') && !rest.iter().any(is_of_roster)
}

/// The reader gives a position before any blank lines that it skipped.
fn line_of(record: &csv::StringRecord, text: &str) -> usize {
    let Some(position) = record.position() else { return 1 };
    let blank_lines = text.bytes().skip(position.byte() as usize).take_while(|&byte| byte == b'\n').count();
    position.line() as usize + blank_lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_roster_reads_the_same_however_it_was_saved() {
        for text in [
            "name,url\nAda L,http://a/?k=1\nBo,level:2\n",
            "Class 3b;;\n\nBot URL;Email;Name\nhttp://a/?k=1;a@example.org;Ada L\n;;\nlevel:2;;Bo",
            "sep=;\n\"Name\";\"URL\"\n\"Ada L\";\" http://a/?k=1 \"\nBo;Level: 2\n",
            "#\tStudent\tLink\n1\tAda L\thttp://a/?k=1\n2\tBo\tlevel:2",
            "# the class\nAda L=http://a/?k=1\n\nBo = level:2",
            "```csv\nname,url\nAda L,http://a/?k=1\nBo,level:2\n```",
            "Ada L   http://a/?k=1\nBo level:2",
            "Ada L, \"http://a/?k=1\"\nBo, level:2",
        ] {
            let bots = read_roster(text).unwrap_or_else(|cause| panic!("{cause} in {text:?}"));
            let read: Vec<_> =
                bots.iter().map(|bot| (bot.name.as_deref(), bot.url.as_deref(), bot.level)).collect();
            assert_eq!(
                read,
                [(Some("Ada L"), Some("http://a/?k=1"), None), (Some("Bo"), None, Some(2))],
                "{text:?}"
            );
        }
    }

    #[test]
    fn an_entrant_with_no_url_is_reported_by_line() {
        for (text, line) in [
            ("name,url\nAda,http://a/\n\nBo,\n", 4),
            ("name,url\nBo,b.example\nAda,http://a/", 2),
            ("Bo,\nAda,http://a/", 1),
        ] {
            assert!(read_roster(text).err().unwrap().starts_with(&format!("line {line}:")), "{text:?}");
        }
    }
}
