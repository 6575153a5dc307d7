//! Which column has each field of a bot.

use super::contents::Content;
use super::sheet::{Column, Sheet, list};
use super::{names, titles};
use crate::files::entrant::is_entrant;
use crate::files::table::Row;
use crate::wire::files::Remark;
use crate::wire::{Detail, Remedy};

/// The columns that the user has named, each by its header or by its number from 1.
#[derive(Clone, Default)]
pub struct ChosenColumns {
    pub name: Option<String>,
    pub bot: Option<String>,
}

/// The index of the column for each field of a bot, where the roster has one.
#[derive(Default)]
pub(super) struct Columns {
    pub address: Option<usize>,
    /// A name may be in two parts.
    pub name: Vec<usize>,
    pub protocol: Option<usize>,
    pub concurrency: Option<usize>,
    pub headers: Option<usize>,
    pub time_ms: Option<usize>,
    pub clock_ms: Option<usize>,
    pub increment_ms: Option<usize>,
}

impl Columns {
    /// Finds the columns of a whole sheet. It returns `None` for a list typed by hand, whose rows need not be
    /// alike. An error says how to settle a doubt.
    pub(super) fn of_sheet(
        sheet: &Sheet,
        chosen: &ChosenColumns,
        notices: &mut Vec<Remark>,
    ) -> Result<Option<Columns>, Detail> {
        let has_one_address = |row: &Row| row.cells.iter().filter(|cell| is_entrant(cell)).count() <= 1;
        let is_unguided = sheet.header.is_none() && chosen.name.is_none() && chosen.bot.is_none();
        if is_unguided && sheet.rows.iter().all(has_one_address) {
            return Ok(None);
        }

        let mut notify = |detail: Detail| notices.push(Remark::new(sheet.first_line(), detail));
        let mut columns = Columns::of_options(sheet, &mut notify);
        columns.address = match &chosen.bot {
            Some(text) => Some(sheet.column_called(text, Remedy::ChooseBotColumn)?.index),
            None => find_address(sheet, &mut notify)?,
        };
        columns.name = match &chosen.name {
            Some(text) => vec![sheet.column_called(text, Remedy::ChooseNameColumn)?.index],
            None => {
                let unused: Vec<_> =
                    sheet.columns.iter().filter(|column| !columns.uses(column.index)).collect();
                names::find(sheet, &unused, &mut notify)?
            }
        };
        Ok(Some(columns))
    }

    /// Finds the columns of one row of a list typed by hand. The name is its first cell of text, or else a
    /// number, or an e-mail address that stands in for one. Any other text is meant as a protocol if it stands
    /// where another row of the `sheet` has one.
    pub(super) fn of_row(row: &Row, sheet: &Sheet) -> Columns {
        let holding = |contents: &[Content]| {
            row.filled().find(|(_, cell)| contents.contains(&Content::of(cell))).map(|(column, _)| column)
        };
        let name = holding(&[Content::Text]).or_else(|| holding(&[Content::Number, Content::Email]));
        let address = holding(&[Content::Bot, Content::Page]);
        let is_among_protocols = |&(column, cell): &(usize, &str)| {
            sheet.columns[column].count(Content::Protocol) > 0
                && Some(column) != name
                && Content::of(cell) == Content::Text
        };
        let mistyped = || row.filled().find(is_among_protocols).map(|(column, _)| column);
        Columns {
            address,
            name: name.into_iter().collect(),
            protocol: holding(&[Content::Protocol]).or_else(mistyped),
            ..Columns::default()
        }
    }

    /// Whether a `row` with these columns has no protocol, and a text after its address that is no part of the bot.
    pub(super) fn has_unused_text(&self, row: &Row) -> bool {
        let Some(address) = self.address.filter(|_| self.protocol.is_none()) else { return false };
        row.filled().any(|(column, cell)| {
            column > address && !self.uses(column) && Content::of(cell) == Content::Text
        })
    }

    /// Finds the columns of a bot's optional fields. Their titles are the fields' own names, so they are not
    /// translated.
    fn of_options(sheet: &Sheet, notify: &mut impl FnMut(Detail)) -> Columns {
        let find = |fits: &dyn Fn(&Column) -> bool| sheet.columns.iter().position(fits);
        let titled = |words: &[&str]| find(&|column| column.title.has(words) && !column.holds(Content::Bot));
        Columns {
            protocol: find(&|column| column.holds(Content::Protocol)).or_else(|| titled(&["protocol"])),
            concurrency: titled(&["concurrency"]),
            headers: titled(&["headers", "header"]),
            time_ms: find_clock(sheet, "time_ms", notify),
            clock_ms: find_clock(sheet, "clock_ms", notify),
            increment_ms: find_clock(sheet, "increment_ms", notify),
            ..Columns::default()
        }
    }

    pub(super) fn uses(&self, column: usize) -> bool {
        let Columns { address, protocol, concurrency, headers, time_ms, clock_ms, increment_ms, .. } = *self;
        let single = [address, protocol, concurrency, headers, time_ms, clock_ms, increment_ms];
        single.contains(&Some(column)) || self.name.contains(&column)
    }
}

/// Finds the column that sets this `field` of a bot's clock. Entrants fill it in, so only an organiser who
/// has titled it with the field's very name has given them that choice.
fn find_clock(sheet: &Sheet, field: &str, notify: &mut impl FnMut(Detail)) -> Option<usize> {
    let is_field = |title: &str| title.replace([' ', '-'], "_").eq_ignore_ascii_case(field);
    let found = sheet.header.as_ref()?.filled().find(|(_, title)| is_field(title)).map(|(index, _)| index);

    let words = field.replace('_', " ");
    let similar = list(sheet.columns.iter().filter(|column| column.title.has(&[&words])));
    if found.is_none() && !similar.is_empty() {
        notify(format!("No clock is taken from {similar}: only the title `{field}` sets one.").into());
    }
    found
}

/// Finds the column of the bots' addresses. Each test in turn narrows the candidates to those that pass it,
/// unless none does.
fn find_address(sheet: &Sheet, notify: &mut impl FnMut(Detail)) -> Result<Option<usize>, Detail> {
    let addresses = |column: &Column| column.count(Content::Bot) + column.count(Content::Page);
    // A column that is titled as the bots' counts even if every address in it is mistyped.
    let is_titled_for_bots =
        |column: &Column| column.title.has(titles::ADDRESS) && column.title.has(titles::BOT);

    let all: Vec<_> =
        sheet.columns.iter().filter(|column| addresses(column) > 0 || is_titled_for_bots(column)).collect();
    let max = all.iter().map(|column| addresses(column)).max().unwrap_or(0);
    let tests: [&dyn Fn(&Column) -> bool; 5] = [
        &|column| !column.holds(Content::Page) && !column.holds(Content::Email),
        &|column| !column.title.has(titles::OTHER_PAGE),
        &|column| column.title.has(titles::BOT),
        &|column| 4 * addresses(column) > max,
        &|column| column.title.is(titles::ADDRESS),
    ];

    let mut left = all.clone();
    for test in tests {
        if left.iter().any(|column| test(column)) {
            left.retain(|column| test(column));
        }
    }

    let choose = |cause| Detail::with_remedy(cause, Remedy::ChooseBotColumn);
    let is_titled_as_address =
        |column: &Column| column.title.has(titles::ADDRESS) && !column.holds(Content::Email);
    match left[..] {
        [] => Ok(sheet.columns.iter().position(is_titled_as_address)),
        [only] => {
            if all.len() > 1 {
                let others = list(all.into_iter().filter(|other| other.index != only.index));
                notify(choose(format!("The bots are taken from {}, not {others}.", only.label)));
            }
            Ok(Some(only.index))
        }
        _ => Err(choose(format!("The bots could be in {}.", list(left.into_iter())))),
    }
}
