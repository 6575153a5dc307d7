//! Which column has the bots' names.

use super::contents::Content;
use super::sheet::{Column, Sheet, list};
use super::titles::{BOT, FIRST_NAME, LAST_NAME, NAME, OTHER_TEXT, PERSON, TEAM};
use crate::wire::{Detail, Remedy};

/// A column with a cell longer than this is prose, unless its title says otherwise.
const MAX_UNTITLED_NAME_CHARS: usize = 60;

/// How strongly a column's title claims the names, the strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    JustName,
    BotName,
    TeamName,
    JustTeam,
    JustBot,
    JustPerson,
    FirstAndLast,
    /// The name of whoever filled the form in, which the form added by itself.
    Respondent,
    MentionsName,
    MentionsOwner,
    /// It has short words that differ from row to row.
    ContentsAlone,
}

/// Returns the column with the names, or the two with their parts, or none. An error says how to settle a
/// doubt.
pub(super) fn find(
    sheet: &Sheet,
    unused: &[&Column],
    notify: &mut impl FnMut(Detail),
) -> Result<Vec<usize>, Detail> {
    let candidates: Vec<&Column> = unused.iter().copied().filter(|column| could_hold_names(column)).collect();
    let parts = first_and_last(&candidates);

    let claim_of = |column: &Column| match parts {
        Some([first, _]) if first.index == column.index => Some(Claim::FirstAndLast),
        Some([_, last]) if last.index == column.index => None,
        _ => claim(column, sheet),
    };
    let claims: Vec<_> = candidates.iter().filter_map(|&column| Some((claim_of(column)?, column))).collect();
    let Some(strongest) = claims.iter().map(|&(claim, _)| claim).min() else { return Ok(Vec::new()) };
    let (best, others): (Vec<_>, Vec<_>) = claims.into_iter().partition(|&(claim, _)| claim == strongest);

    let choose = |cause| Detail::with_remedy(cause, Remedy::ChooseNameColumn);
    let [(_, chosen)] = best[..] else {
        let columns = list(best.into_iter().map(|(_, column)| column));
        return Err(choose(format!("The names could be in {columns}.")));
    };
    let rivals =
        list(others.into_iter().filter(|&(claim, _)| claim <= Claim::Respondent).map(|(_, column)| column));
    if !rivals.is_empty() {
        notify(choose(format!("The names are taken from {}, not {rivals}.", chosen.label)));
    }

    Ok(match parts {
        Some(parts) if strongest == Claim::FirstAndLast => parts.map(|column| column.index).into(),
        _ => vec![chosen.index],
    })
}

fn could_hold_names(column: &Column) -> bool {
    let holds_other =
        [Content::Bot, Content::Page, Content::Email, Content::Time].map(|other| column.holds(other));
    column.filled() > 0
        && (column.title.is(NAME) || !holds_other.contains(&true) && !column.title.has(OTHER_TEXT))
}

/// Finds the columns of a name's two parts, in the order in which they are said. Beside just one part, a
/// plain `Name` is the other.
fn first_and_last<'a>(candidates: &[&'a Column]) -> Option<[&'a Column; 2]> {
    let titled = |words| candidates.iter().copied().find(|column| column.title.is(words));
    match (titled(FIRST_NAME), titled(LAST_NAME)) {
        (Some(first), Some(last)) if last.title.is(&["姓"]) => Some([last, first]),
        (None, None) => None,
        (first, last) => Some([first.or_else(|| titled(NAME))?, last.or_else(|| titled(NAME))?]),
    }
}

fn claim(column: &Column, sheet: &Sheet) -> Option<Claim> {
    let title = &column.title;
    let is_text = column.holds(Content::Text);
    let is_varied = 2 * column.distinct > sheet.rows.len();

    let claims = [
        (title.is(NAME) && follows_sign_in(column, sheet), Claim::Respondent),
        (title.has(BOT) && title.has(NAME), Claim::BotName),
        (title.has(TEAM) && title.has(NAME), Claim::TeamName),
        (title.is(NAME), Claim::JustName),
        (title.is(TEAM), Claim::JustTeam),
        (title.is(BOT), Claim::JustBot),
        (title.is(PERSON), Claim::JustPerson),
        (title.has(NAME), Claim::MentionsName),
        (is_text && [BOT, TEAM, PERSON].iter().any(|words| title.has(words)), Claim::MentionsOwner),
        (is_text && is_varied && column.longest <= MAX_UNTITLED_NAME_CHARS, Claim::ContentsAlone),
    ];
    claims.into_iter().find(|&(applies, _)| applies).map(|(_, claim)| claim)
}

/// Microsoft Forms begins every sheet with an id, two times, and the respondent's e-mail address and name.
fn follows_sign_in(column: &Column, sheet: &Sheet) -> bool {
    column.index == 4 && sheet.columns[1..3].iter().all(|column| column.holds(Content::Time))
}
