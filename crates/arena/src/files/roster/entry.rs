//! From one row to a bot.

use std::collections::BTreeMap;

use outflank_rules::game::text::{quote, tidy};

use super::columns::Columns;
use super::contents::Content;
use crate::files::entrant::read_entrant;
use crate::files::table::Row;
use crate::wire::Problem;
use crate::wire::referee::{BotClock, BotSpec, Protocol};

const NO_URL: &str = "It has no URL that begins with http:// or https://.";

/// One row of a roster, read as a bot.
pub(super) struct Entry<'a> {
    pub row: &'a Row,
    /// The name is known even where the row is bad, since a later row with that name may mend it.
    pub name: Option<String>,
    pub bot: Result<BotSpec, Problem>,
    /// Whether it has anything where a bot's address belongs.
    pub has_address: bool,
    /// The cells that make up the bot.
    pub bot_cells: Vec<&'a str>,
    /// The words in its row that are no part of the bot.
    pub other_texts: Vec<&'a str>,
    /// Each e-mail address in the row, in lower case, with its column.
    pub emails: Vec<(usize, String)>,
    /// Whether the row has a date or a time, as a form records one.
    pub is_dated: bool,
}

impl<'a> Entry<'a> {
    pub(super) fn read(row: &'a Row, columns: &Columns) -> Entry<'a> {
        let parts = columns.name.iter().filter_map(|&column| row.cell(column));
        let name = parts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
        let name = (!name.is_empty()).then_some(name);

        let bot = read_bot(row, columns).map(|bot| BotSpec { name: name.clone().or(bot.name), ..bot });
        let name = name.or_else(|| bot.as_ref().ok()?.name.clone());
        let mut entry = Entry {
            row,
            name,
            bot,
            has_address: columns.address.is_some_and(|column| row.cell(column).is_some()),
            bot_cells: Vec::new(),
            other_texts: Vec::new(),
            emails: Vec::new(),
            is_dated: false,
        };
        for (column, cell) in row.filled() {
            match Content::of(cell) {
                Content::Email => entry.emails.push((column, cell.to_lowercase())),
                _ if columns.uses(column) => entry.bot_cells.push(cell),
                Content::Text => entry.other_texts.push(cell),
                Content::Time => entry.is_dated = true,
                _ => {}
            }
        }
        entry
    }

    pub(super) fn is_built_in(&self) -> bool {
        self.bot.as_ref().is_ok_and(|bot| bot.url.is_none() && !bot.is_local())
    }
}

fn read_bot(row: &Row, columns: &Columns) -> Result<BotSpec, Problem> {
    let cell = |column: Option<usize>| row.cell(column?);
    let number = |field: &str, column| cell(column).map(|text| read_number(field, text)).transpose();

    // With no column of addresses, `time_ms` is the engine's strength, and no part of a bot's clock.
    let has_column_of_addresses = columns.address.is_some();
    let in_clock = |problem: Problem| if has_column_of_addresses { problem.under("clock") } else { problem };
    let clock = BotClock {
        time_ms: number("time_ms", columns.time_ms).map_err(in_clock)?,
        clock_ms: number("clock_ms", columns.clock_ms).map_err(in_clock)?,
        increment_ms: number("increment_ms", columns.increment_ms).map_err(in_clock)?,
    };
    let bot = match cell(columns.address) {
        Some(address) => {
            let bot = read_entrant(address).map_err(|cause| refuse("url", cause + "."))?;
            BotSpec { clock: (clock != BotClock::default()).then_some(clock), ..bot }
        }
        // Where there are addresses, a row without one is an entrant's slip, and must not become the engine.
        None if clock.time_ms.is_some() && !has_column_of_addresses => {
            BotSpec { time_ms: clock.time_ms, ..BotSpec::default() }
        }
        None => return Err(refuse("url", NO_URL)),
    };

    Ok(BotSpec {
        protocol: cell(columns.protocol).map(read_protocol).transpose()?.or(bot.protocol),
        concurrency: number("concurrency", columns.concurrency)?,
        headers: cell(columns.headers).map(read_headers).transpose()?,
        ..bot
    })
}

fn refuse(field: &str, cause: impl Into<String>) -> Problem {
    Problem::bad_request(cause).about(field)
}

/// Reads a whole number. A spreadsheet may save 4 as `4.0` or `4,00`, and 2000 as `2,000`, `2.000` or `2
/// 000`.
fn read_number(field: &str, text: &str) -> Result<u32, Problem> {
    let is_mark = |character: char| matches!(character, '.' | ',' | '\'') || character.is_whitespace();
    let mut groups: Vec<_> = tidy(text.trim_end_matches("ms")).split(is_mark).collect();
    if groups.len() > 1 {
        groups.pop_if(|last| matches!(*last, "0" | "00"));
    }

    let is_in_thousands = groups[1..].iter().all(|group| group.len() == 3);
    let number = groups.concat().parse().ok().filter(|_| is_in_thousands);
    number
        .ok_or_else(|| Problem::bad_field(field, format!("is {}, which is not a whole number.", quote(text))))
}

fn read_protocol(text: &str) -> Result<Protocol, Problem> {
    let unknown = || refuse("protocol", format!("The protocol is {}, not fragment or json.", quote(text)));
    Protocol::named(text).ok_or_else(unknown)
}

/// Reads a JSON object, or `Name: value` on each line or between semicolons. An error never shows a value.
fn read_headers(text: &str) -> Result<BTreeMap<String, String>, Problem> {
    let malformed =
        || refuse("headers", "The headers are neither `Name: value`, one on a line, nor a JSON object.");

    if text.starts_with('{') {
        return serde_json::from_str(text).map_err(|_| malformed());
    }

    let mut headers = BTreeMap::new();
    for line in text.lines().filter(|line| !tidy(line).is_empty()) {
        // A value may have semicolons of its own, as a cookie does.
        let several: Option<Vec<_>> = line.split_terminator(';').map(read_header).collect();
        headers.extend(several.or_else(|| Some(vec![read_header(line)?])).ok_or_else(malformed)?);
    }
    Ok(headers)
}

fn read_header(text: &str) -> Option<(String, String)> {
    let (name, value) = text.split_once(':')?;
    let name = tidy(name);
    let is_name = !name.is_empty()
        && name.chars().all(|character| character.is_alphanumeric() || "-_".contains(character));
    is_name.then(|| (name.to_owned(), tidy(value).to_owned()))
}
