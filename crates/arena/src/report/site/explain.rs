//! Results and faults in plain words.

use std::time::{Duration, UNIX_EPOCH};

use outflank_rules::game::Side;
use serde::Deserialize;

use crate::wire::conditions::TimeControl;
use crate::wire::referee::{Fault, FaultCode};
use crate::wire::state::GameResult;
use crate::wire::tournament::{TournamentGame, TournamentReport};

/// No game has a longer move than this.
const MAX_MOVE_CHARS: usize = 40;
/// This ends the year 9999, beyond which no date can be written.
const LAST_SECOND: u64 = 253_402_300_799;
const LEGAL_MOVES_SHOWN: usize = 30;

/// Returns the number of a game's page, which counts from 1.
pub(super) fn game_number(index: u32) -> u64 {
    u64::from(index) + 1
}

/// Writes a time that is in seconds since 1970, as in `Thu, 31 Dec 2026 09:00:00 GMT`.
pub(super) fn time(seconds: u64) -> String {
    httpdate::fmt_http_date(UNIX_EPOCH + Duration::from_secs(seconds.min(LAST_SECOND)))
}

pub(super) fn colour(side: Side) -> &'static str {
    match side {
        Side::Black => "Black",
        Side::White => "White",
    }
}

/// Writes points, with a half as `½`.
pub(super) fn points(points: f64) -> String {
    match (points.trunc(), points.fract() > 0.0) {
        (0.0, true) => "½".to_owned(),
        (whole, true) => format!("{whole}½"),
        (whole, false) => whole.to_string(),
    }
}

pub(super) fn elo(elo: f64) -> String {
    // Adding zero turns -0 into 0.
    (elo.round() + 0.0).to_string().replace('-', "−")
}

/// Go's scores may be negative, and a dash does not read well beside a minus sign.
fn scores(first: f64, second: f64) -> String {
    let between = if first.min(second) < 0.0 { " to " } else { "–" };
    format!("{first}{between}{second}").replace('-', "−")
}

/// Says how a game ended: by its score, with the side `first` before the other, or else by its reason.
pub(super) fn ending(result: &GameResult, first: Side) -> String {
    match (&result.score, result.reason.as_str()) {
        (Some(score), _) if first == Side::Black => scores(score.black.0, score.white.0),
        (Some(score), _) => scores(score.white.0, score.black.0),
        (None, "resign") => "by resignation".to_owned(),
        (None, "timeout") => "on time".to_owned(),
        (None, "forfeit") => "by forfeit".to_owned(),
        (None, reason) => format!("({})", reason.replace('_', " ")),
    }
}

/// Says why a bot has no place in the standings, or has games left to play.
pub(super) fn absence(report: &TournamentReport, key: &str) -> Option<String> {
    if report.withdrawn.iter().any(|name| name == key) {
        return Some("It has withdrawn.".to_owned());
    }
    let excluded =
        report.excluded.iter().map(|bot| (bot, "It failed the warm-up call, and played no games."));
    let absent =
        report.absent.iter().map(|bot| (bot, "It failed the warm-up call, and has games left to play."));
    let (bot, what) = excluded.chain(absent).find(|(bot, _)| bot.name == key)?;
    Some(format!("{what} {}", fault(&bot.fault, None)))
}

pub(super) fn fault_in(game: &TournamentGame) -> Option<String> {
    let at_fault = game.fault.as_deref()?;
    let identity = game
        .conditions
        .as_ref()
        .map(|both| if at_fault.side == Side::Black { &both.black } else { &both.white });
    Some(fault(at_fault, identity.map(|identity| identity.clock)))
}

/// Describes a fault. Its `detail` and its `reply` may hold an address, a program's standard error or a key,
/// so they are not repeated.
fn fault(fault: &Fault, clock: Option<TimeControl>) -> String {
    if let Some(limit) = fault.limit {
        return format!("It went over its limit on {}.", limit.subject());
    }
    match fault.code {
        FaultCode::IllegalMove => {
            let tried = fault
                .reply
                .as_deref()
                .and_then(move_in)
                .map(|tried| format!(", {tried},"))
                .unwrap_or_default();
            format!("Its move{tried} was illegal. {}", legal_moves(&fault.legal))
        }
        FaultCode::BadReply => format!("No move could be read in its reply. {}", legal_moves(&fault.legal)),
        FaultCode::Timeout => {
            format!("Its reply did not arrive in time.{}", clock.map(time_allowed).unwrap_or_default())
        }
        FaultCode::Unreachable => {
            "It gave no reply: it had crashed or stopped, or it could not be reached.".to_owned()
        }
        FaultCode::HttpStatus => {
            "It answered with an HTTP status other than success, and no move.".to_owned()
        }
    }
}

/// Returns the move that a reply holds, if it is plainly a move and so safe to publish.
fn move_in(reply: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct JsonReply {
        r#move: String,
    }

    let text = serde_json::from_str::<JsonReply>(reply).map_or_else(|_| reply.to_owned(), |json| json.r#move);
    let text = text.trim_matches([' ', '\r', '\n', '"', '=']);
    let is_notation = |word: &str| {
        let has_few_letters = word.chars().filter(char::is_ascii_alphabetic).count() <= 1;
        word.chars().all(|character| character.is_ascii_alphanumeric())
            && (word.len() <= 3 && has_few_letters || ["pass", "bar", "off"].contains(&word))
    };
    let is_move = text.split([' ', '/', '-', 'x', '*', '(', ')']).all(is_notation);
    (is_move && (1..=MAX_MOVE_CHARS).contains(&text.len())).then(|| text.to_owned())
}

pub(super) fn legal_moves(legal: &[String]) -> String {
    match legal.len() {
        0 => String::new(),
        1 => format!("The only legal move was {}.", legal[0]),
        2..=LEGAL_MOVES_SHOWN => format!("The legal moves were {}.", legal.join(", ")),
        count => format!("There were {count} legal moves."),
    }
}

fn time_allowed(clock: TimeControl) -> String {
    let limits = [
        clock.time_ms.map(|ms| format!("{ms} ms for each move")),
        clock.clock_ms.map(|ms| format!("{ms} ms for the game")),
        clock.increment_ms.filter(|&ms| ms > 0).map(|ms| format!("{ms} ms more after each move")),
    ];
    let limits: Vec<_> = limits.into_iter().flatten().collect();
    if limits.is_empty() { String::new() } else { format!(" It had {}.", limits.join(", and ")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_bare_move_of_a_reply_is_repeated() {
        for (reply, shown) in [
            (r#"{"move": "a1", "key": "s3cret"}"#, "a1"),
            ("= Q16\n", "Q16"),
            ("bar/22* 13/10(3)", "bar/22* 13/10(3)"),
        ] {
            assert_eq!(move_in(reply).as_deref(), Some(shown));
        }
        for reply in ["", "a1 s3cret", "http://10.0.0.1/", r#"{"move": "hunter2"}"#] {
            assert_eq!(move_in(reply), None, "{reply}");
        }
    }
}
