//! A league's roster. It is a class list too, so a row needs no URL, and its other cells are kept.

use std::collections::HashMap;

use outflank_rules::game::text::quote;

use super::columns::{ChosenColumns, Columns};
use super::entry::Entry;
use super::repeats;
use super::sheet::Sheet;
use crate::files::source::Source;
use crate::wire::files::{Remark, Roster};
use crate::wire::names::appearance;
use crate::wire::referee::BotSpec;
use crate::wire::{Detail, Problem, Remedy};

/// The people on a roster, and what it says of them beside their bots.
#[derive(Default)]
pub struct ClassList {
    /// The titles of the columns that are no part of a bot.
    pub titles: Vec<String>,
    pub rows: Vec<ClassRow>,
    /// The place of each row, by the [`key`] of its name.
    places: HashMap<String, usize>,
}

pub struct ClassRow {
    pub name: String,
    /// It has a cell for each of the list's titles.
    pub cells: Vec<String>,
}

/// Returns what two spellings of one person's name have in common. A folder's name is often in another letter case
/// than the roster's, or is joined up: Canvas makes `lovelaceada` of `Lovelace, Ada`.
pub fn key(name: &str) -> String {
    appearance(name).replace([' ', '_', ',', '-', '\'', '’'], "").to_lowercase()
}

impl ClassList {
    /// Reads a roster. The rows that have a URL are also the bots of the second result, which has its problems too.
    pub fn read(
        file: &Source,
        chosen: &ChosenColumns,
        check: impl Fn(&BotSpec) -> Result<(), Problem>,
    ) -> Result<(ClassList, Roster), Problem> {
        let (mut class, mut roster) = (ClassList::default(), Roster::default());
        let sheet = Sheet::read(file, &mut roster.notices)?;
        let shared = match Columns::of_sheet(&sheet, chosen, &mut roster.notices) {
            Ok(columns) => columns,
            Err(detail) => {
                roster.problems.push(Remark::new(sheet.first_line(), detail));
                return Ok((class, roster));
            }
        };

        // A list that was typed by hand has no columns to pass on.
        let is_other = |column: &usize| shared.as_ref().is_some_and(|columns| !columns.uses(*column));
        let others: Vec<usize> = (0..sheet.columns.len()).filter(is_other).collect();
        let title = |&column: &usize| {
            let title = sheet.header.as_ref().and_then(|header| header.cell(column));
            title.map_or_else(|| format!("column {}", column + 1), str::to_owned)
        };
        class.titles = others.iter().map(title).collect();

        let entries = sheet.rows.iter().map(|row| match &shared {
            Some(columns) => Entry::read(row, columns),
            None => Entry::read(row, &Columns::of_row(row, &sheet)),
        });
        for Entry { row, name, bot, has_address, .. } in repeats::one_for_each_name(entries, &mut roster) {
            let cells =
                others.iter().map(|&column| row.cell(column).unwrap_or_default().to_owned()).collect();
            let bot = has_address.then(|| bot.and_then(|bot| check(&bot).map(|()| bot))).transpose();
            match bot.and_then(|bot| class.add(name, cells).map(|()| bot)) {
                Ok(None) => {}
                Ok(Some(bot)) => {
                    roster.bots.push(bot);
                    roster.lines.push(row.line as u32);
                }
                Err(problem) => roster.problems.push(Remark::of(row.line, problem)),
            }
        }
        roster.problems.sort_by_key(|problem| problem.line);
        Ok((class, roster))
    }

    fn add(&mut self, name: Option<String>, cells: Vec<String>) -> Result<(), Problem> {
        let refuse =
            |cause: String| Problem::bad_request(Detail::with_remedy(cause, Remedy::ChooseNameColumn));
        let name =
            name.ok_or_else(|| refuse("It has no name, and a league knows each entrant by one.".to_owned()))?;
        if let Some(&twin) = self.places.get(&key(&name)) {
            return Err(refuse(format!(
                "{} is too much like {}.",
                quote(&name),
                quote(&self.rows[twin].name)
            )));
        }
        self.places.insert(key(&name), self.rows.len());
        self.rows.push(ClassRow { name, cells });
        Ok(())
    }

    pub fn row_of(&self, name: &str) -> Option<&ClassRow> {
        self.places.get(&key(name)).map(|&place| &self.rows[place])
    }
}
