//! Rows that have the same name. An entrant may replace their own bot, and nobody else's.

use std::collections::HashMap;

use outflank_rules::game::text::quote;

use super::entry::Entry;
use crate::wire::files::{Remark, Roster};
use crate::wire::names::appearance;
use crate::wire::{Detail, Remedy};

/// Keeps one entry for each name. An entrant who sends a form again means to replace the first answer, so the
/// later entry takes its place in the list. Any other repeat is one of the roster's problems.
pub(super) fn one_for_each_name<'a>(
    entries: impl Iterator<Item = Entry<'a>>,
    roster: &mut Roster,
) -> Vec<Entry<'a>> {
    let mut kept: Vec<Entry> = Vec::new();
    let mut places = HashMap::new();
    for entry in entries {
        let line = entry.row.line;
        let look = entry.name.as_deref().map(appearance);
        if look.as_deref() == Some("") {
            roster.problems.push(Remark::new(line, "Its name has no visible character."));
            continue;
        }

        // An entry with a new name, or with none, gets the place after the last.
        let end = kept.len();
        let place = look.map_or(end, |look| *places.entry(look).or_insert(end));
        let Some(earlier) = kept.get_mut(place) else {
            kept.push(entry);
            continue;
        };

        let name = quote(entry.name.as_deref().unwrap_or_default());
        let first = earlier.row.line;
        let both = format!("{name} is on line {first} and on line {line}");
        let conflict = if earlier.name != entry.name && !have_one_sender(earlier, &entry) {
            format!("{name} on line {line} looks the same as the name on line {first}")
        } else if may_replace(earlier, &entry) {
            roster.notices.push(Remark::new(line, format!("{both}; the later one is used.")));
            *earlier = entry;
            continue;
        } else if earlier.emails.is_empty() || entry.emails.is_empty() {
            format!("{both}, and no e-mail address shows that one entrant sent both")
        } else {
            format!("{both}, which seem to be different entrants")
        };
        let cause = format!("{conflict}: rename or delete one, or take the names from another column.");
        roster.problems.push(Remark::new(line, Detail::with_remedy(cause, Remedy::ChooseNameColumn)));
    }
    kept
}

/// Whether both rows have the same e-mail addresses in the same columns, so that it is not enough to type a
/// rival's address into some other answer.
fn have_one_sender(earlier: &Entry, later: &Entry) -> bool {
    !earlier.emails.is_empty() && earlier.emails == later.emails
}

/// Whether a later entry may take the place of an earlier one with its name. Anyone can type a rival's name,
/// so only e-mail addresses show who sent a row. Without them, no entrant's own bot may be lost: the row must
/// repeat the earlier one, or only change from one strength of the built-in engine to another.
fn may_replace(earlier: &Entry, later: &Entry) -> bool {
    if !earlier.emails.is_empty() || !later.emails.is_empty() {
        return have_one_sender(earlier, later);
    }
    // Any answer may change in a form that records its time, but in a plain list other words mean another person.
    let may_be_same_entrant = later.is_dated || earlier.other_texts == later.other_texts;
    may_be_same_entrant
        && (earlier.bot_cells == later.bot_cells || earlier.is_built_in() && later.is_built_in())
}
