//! A list of bots, as a sign-up form or a spreadsheet exports it, or a person types it.

pub mod class;
mod columns;
mod contents;
mod entry;
mod names;
mod repeats;
mod sheet;
#[cfg(test)]
mod tests;
mod titles;

use super::source::Source;
use crate::wire::Problem;
use crate::wire::files::{Remark, Roster};
use crate::wire::referee::BotSpec;
pub use class::ClassList;
pub use columns::ChosenColumns;
use columns::Columns;
use contents::Content;
use entry::Entry;
use sheet::Sheet;

/// Reads a roster with a bot on each row. Any row below the header that is not a bot, or that fails `check`,
/// is listed as a problem, so that no entrant is lost.
///
/// It gives up, with an error, as soon as `is_wanted` says that nobody waits for the roster any more.
pub fn read(
    file: &Source,
    chosen: &ChosenColumns,
    check: impl Fn(&BotSpec) -> Result<(), Problem>,
    is_wanted: impl Fn() -> bool,
) -> Result<Roster, Problem> {
    let mut roster = Roster::default();
    let sheet = Sheet::read(file, &mut roster.notices)?;

    let columns = match Columns::of_sheet(&sheet, chosen, &mut roster.notices) {
        Ok(columns) => columns,
        Err(detail) => {
            return Ok(Roster { problems: vec![Remark::new(sheet.first_line(), detail)], ..roster });
        }
    };
    let mut first_unused = None;
    let entries = sheet.rows.iter().take_while(|_| is_wanted()).map(|row| {
        let columns = match &columns {
            Some(columns) => columns,
            None => &Columns::of_row(row, &sheet),
        };
        // With no header to say what a column is, a word after the address may be a mistyped protocol.
        if sheet.header.is_none() && first_unused.is_none() && columns.has_unused_text(row) {
            first_unused = Some(row.line);
        }
        Entry::read(row, columns)
    });
    let entries = repeats::one_for_each_name(entries, &mut roster);
    let unused = "The text after the bot's address is not used, since it is no protocol: those are `fragment` and `json`.";
    roster.notices.extend(first_unused.map(|line| Remark::new(line, unused)));

    let mut first_unnamed = None;
    for Entry { row, name, mut bot, .. } in entries.into_iter().take_while(|_| is_wanted()) {
        // A name is shown to everyone, so an e-mail address is one only where the user has chosen its column.
        if let Ok(bot) = &mut bot
            && bot.name.take_if(|name| chosen.name.is_none() && Content::of(name) == Content::Email).is_some()
        {
            first_unnamed.get_or_insert(row.line);
        }
        match bot.and_then(|bot| check(&bot).map(|()| bot)) {
            Ok(bot) => {
                roster.bots.push(bot);
                roster.lines.push(row.line as u32);
            }
            Err(problem) => {
                let name = name.filter(|name| chosen.name.is_some() || Content::of(name) != Content::Email);
                roster.problems.push(Remark { name, ..Remark::of(row.line, problem) });
            }
        }
    }
    if !is_wanted() {
        return Err(Problem::bad_request("The roster was not read to its end, since its caller has left."));
    }

    let unnamed =
        "An e-mail address is not used as a name, so a row with no other goes by its bot's address.";
    roster.notices.extend(first_unnamed.map(|line| Remark::new(line, unnamed)));
    roster.problems.sort_by_key(|problem| problem.line);
    Ok(roster)
}
