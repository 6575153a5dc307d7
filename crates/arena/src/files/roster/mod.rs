//! A list of bots, as a sign-up form or a spreadsheet exports it, or a person types it.

mod columns;
mod contents;
mod entry;
mod names;
mod sheet;
#[cfg(test)]
mod tests;
mod titles;

use std::collections::HashMap;

use outflank_rules::encoding::decode;
use outflank_rules::game::text::quote;

use super::table::{self, Row};
use crate::wire::files::{Remark, Roster};
use crate::wire::referee::BotSpec;
use crate::wire::{Detail, Problem, Remedy};
pub use columns::ChosenColumns;
use columns::Columns;
use contents::Content;
use entry::Entry;
use sheet::Sheet;

/// Reads a roster with a bot on each row. Any row below the header that is not a bot, or that fails `check`,
/// is listed as a problem, so that no entrant is lost.
pub fn read(
    bytes: &[u8],
    chosen: &ChosenColumns,
    check: impl Fn(&BotSpec) -> Result<(), Problem>,
) -> Result<Roster, Problem> {
    table::check_is_no_workbook(bytes)?;
    let mut roster = Roster::default();
    let sheet = Sheet::read(&decode(bytes), &mut roster.notices)?;

    let columns = match Columns::of_sheet(&sheet, chosen, &mut roster.notices) {
        Ok(columns) => columns,
        Err(detail) => {
            return Ok(Roster { problems: vec![Remark::new(sheet.first_line(), detail)], ..roster });
        }
    };
    let entries = sheet.rows.iter().map(|row| match &columns {
        Some(columns) => Entry::read(row, columns),
        None => Entry::read(row, &Columns::of_row(row)),
    });

    for Entry { row, bot, .. } in latest_of_each_name(entries, &mut roster) {
        match bot.and_then(|bot| check(&bot).map(|()| bot)) {
            Ok(bot) => {
                roster.bots.push(bot);
                roster.lines.push(row.line as u32);
            }
            Err(problem) => roster.problems.push(Remark::of(row.line, problem)),
        }
    }
    roster.problems.sort_by_key(|problem| problem.line);
    Ok(roster)
}

/// Keeps one entry for each name. An entrant who sends a form again means to replace the first answer, so the
/// later entry takes its place in the list.
fn latest_of_each_name<'a>(entries: impl Iterator<Item = Entry<'a>>, roster: &mut Roster) -> Vec<Entry<'a>> {
    let mut kept: Vec<Entry> = Vec::new();
    let mut places = HashMap::new();
    for entry in entries {
        // An entry with a new name, or with none, gets the place after the last.
        let end = kept.len();
        let place = entry.name.clone().map_or(end, |name| *places.entry(name).or_insert(end));
        let Some(earlier) = kept.get_mut(place) else {
            kept.push(entry);
            continue;
        };

        let name = quote(entry.name.as_deref().unwrap_or_default());
        let line = entry.row.line;
        let both = format!("{name} is on line {} and on line {line}", earlier.row.line);
        if is_same_entrant(earlier, &entry) {
            roster.notices.push(Remark::new(line, format!("{both}; the later one is used.")));
            *earlier = entry;
        } else {
            let cause = format!(
                "{both}, which seem to be different entrants: rename or delete one, or take the names from another column."
            );
            let detail = Detail::with_remedy(cause, Remedy::ChooseNameColumn);
            roster.problems.push(Remark::new(line, detail));
        }
    }
    kept
}

/// Whether two entries with one name come from one entrant. Their e-mail addresses decide, where both have
/// one. Otherwise any answer may change in a form that records its time, but in a plain list only the bot
/// may.
fn is_same_entrant(earlier: &Entry, later: &Entry) -> bool {
    let holding = |row: &Row, content| -> Vec<String> {
        let cells = row.filled().filter(|(_, cell)| Content::of(cell) == content);
        cells.map(|(_, cell)| cell.to_lowercase()).collect()
    };

    let addresses = [earlier, later].map(|entry| holding(entry.row, Content::Email));
    if addresses.iter().all(|addresses| !addresses.is_empty()) {
        return addresses[0][0] == addresses[1][0];
    }
    !holding(later.row, Content::Time).is_empty() || earlier.other_texts == later.other_texts
}
