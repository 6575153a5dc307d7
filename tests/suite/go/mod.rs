//! Go's rules, notations and log, through the library.

mod confirmation;
mod rules;
mod sgf;
mod vectors;

use outflank::game::{Record, Refusal, Setup};
use outflank::go::Go;

fn on_nine() -> Setup {
    let mut setup = Setup::default();
    setup.settings.size = Some(9);
    setup
}

/// A list of moves on 9x9, or an SGF game of that size.
fn read(transcript: &str) -> Result<Record<Go>, Refusal> {
    Record::from_transcript(transcript, &on_nine())
}

fn legal(record: &Record<Go>) -> Vec<String> {
    record.legal().iter().map(ToString::to_string).collect()
}

/// The code with which a move by the side to move is refused. The refusal must change nothing.
fn refusal_of(record: &Record<Go>, chosen: &str) -> &'static str {
    let mut after = record.clone();
    let code = after.play_text(None, chosen).expect_err(chosen).code;
    assert_eq!((after.events(), legal(&after)), (record.events(), legal(record)));
    code
}
