//! Checkers.

mod pdn;
mod rules;
mod vectors;

use outflank::checkers::Checkers;
use outflank::game::{Record, Refusal, Setup};

fn from_fen(fen: &str) -> Result<Record<Checkers>, Refusal> {
    let mut setup = Setup::default();
    setup.board = Some(fen.to_owned());
    Record::start(&setup)
}

fn from_pdn(text: &str) -> Result<Record<Checkers>, Refusal> {
    Record::from_transcript(text, &Setup::default())
}

fn moves(record: &Record<Checkers>) -> Vec<String> {
    record.plies().iter().map(|ply| ply.played.to_string()).collect()
}
