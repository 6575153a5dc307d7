//! Checkers.

mod pdn;
mod rules;
mod vectors;

use outflank::checkers::Checkers;
use outflank::game::{Record, Refusal, Setup};

fn from_fen(fen: &str) -> Result<Record<Checkers>, Refusal> {
    Record::start(&Setup { board: Some(fen.to_owned()), ..Setup::default() })
}

fn from_pdn(text: &str) -> Result<Record<Checkers>, Refusal> {
    Record::from_transcript(text, &Setup::default())
}

fn moves(record: &Record<Checkers>) -> Vec<String> {
    record.plies().iter().map(|ply| ply.played.to_string()).collect()
}
