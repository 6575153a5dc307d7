//! What a player answered, before the rules have seen it.

use outflank_rules::game::text::clip;

use super::blame::Failure;
use super::timing::Timing;
use crate::wire::bot::BotReply;

const CUT_MARK: &str = " [...] ";

/// A player's answer and the time that it took. The error is a [`Blame`](super::blame::Blame) until the
/// referee has waited out any trouble of its own, and the bot's [`Failure`] after that.
pub struct Answer<E = Failure> {
    pub(super) timing: Timing,
    /// The move, which may be illegal.
    pub chosen: Result<BotReply, E>,
    /// What came back, for a fault to quote.
    pub(super) reply: String,
}

/// Shortens a text to at most `max` characters. It keeps the start and also the end, where a traceback has
/// its cause.
pub(super) fn excerpt(text: &str, max: usize) -> String {
    let text = text.trim_end();
    let length = text.chars().count();
    if length <= max {
        return text.to_owned();
    }

    let start_length = max * 2 / 5;
    let end_length = max - start_length - CUT_MARK.len();
    let before_end = clip(text, length - end_length);
    [clip(text, start_length), CUT_MARK, &text[before_end.len()..]].concat()
}
