//! The sentence in which an export says why a game stopped before its end. No format has a field for all that a
//! [`Stop`] holds, so it goes where people will see it, and Outflank reads it back from there.

use super::{Game, Record, Side, Stop};

const ABANDONED: &str = "The game was abandoned";
const FORFEITED: &str = "forfeited the game: ";
const COUNTS_AS: &str = ". It counts as a ";

/// Returns a sentence such as `White forfeited the game: illegal_move.`, if the game was stopped.
pub(crate) fn write<G: Game>(record: &Record<G>) -> Option<String> {
    let why = match record.stopped_by()? {
        Stop::Resign(side) => format!("{side:?} resigned"),
        Stop::Timeout(side) => format!("{side:?} ran out of time"),
        Stop::Forfeit(side, fault) => {
            format!("{side:?} {FORFEITED}{}", if is_code(&fault) { &fault } else { "unknown" })
        }
        Stop::AbandonedBy(side) => format!("{side:?} left the game"),
        Stop::Abandon => ABANDONED.to_owned(),
    };
    Some(match record.outcome()?.margin.filter(|margin| Some(margin) != G::MARGINS.first()) {
        Some(margin) => format!("{why}{COUNTS_AS}{margin}."),
        None => why + ".",
    })
}

/// Returns the stop and the margin, if `note` is just such a sentence.
pub(crate) fn read<G: Game>(note: &str) -> Option<(Stop, Option<&'static str>)> {
    let note = note.strip_suffix('.')?;
    let (why, margin) = note.split_once(COUNTS_AS).unwrap_or((note, ""));
    let margin = G::MARGINS.iter().copied().find(|&known| known == margin);
    if why == ABANDONED {
        return Some((Stop::Abandon, None));
    }

    let (side, deed) = why.split_once(' ')?;
    let side: Side = side.parse().ok()?;
    let stop = match deed {
        "resigned" => Stop::Resign(side),
        "ran out of time" => Stop::Timeout(side),
        "left the game" => Stop::AbandonedBy(side),
        _ => Stop::Forfeit(side, deed.strip_prefix(FORFEITED).filter(|fault| is_code(fault))?.to_owned()),
    };
    Some((stop, margin))
}

/// A fault in a log may be any text, but only a short code is safe in every format.
fn is_code(fault: &str) -> bool {
    (1..=40).contains(&fault.len()) && fault.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
