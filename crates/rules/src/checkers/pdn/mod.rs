//! Portable Draughts Notation. A plain list of moves is PDN too, and so is a FEN on a line of its own.

mod files;
mod game_text;
mod replay;
mod tokens;
mod variant;
mod write;

use game_text::{GameText, games};
use replay::replay;
pub(super) use write::write;

use super::Checkers;
use crate::game::text::{normalise, quote, tidy};
use crate::game::{Record, Refusal, Setup};

pub(super) fn read_one(text: &str, setup: &Setup) -> Result<Record<Checkers>, Refusal> {
    let text = normalise(text);
    let mut games = games(&text);

    let Some(first) = games.next() else {
        let text = tidy(&text);
        let is_only_comment = text.starts_with('{') && text.ends_with('}');
        if text.is_empty() || is_only_comment {
            return replay(&GameText::default(), setup);
        }
        return Err(Refusal::bad_transcript(format!(
            "{} has no move, such as `11-15`, and no PDN tag.",
            quote(text)
        )));
    };

    // What looks like a second game may come of an unclosed comment, which is then the fault to report.
    match games.next() {
        Some(second) if first.unclosed.is_none() && second.unclosed.is_some() => replay(&second, setup),
        Some(second) if first.unclosed.is_none() => {
            let refusal = Refusal::bad_transcript("A second game begins here, but a transcript holds one.");
            Err(refusal.on_line(second.first_line))
        }
        _ => replay(&first, setup),
    }
}
