//! From a game to SGF.

use super::settings::APPLICATION;
use crate::game::{Game, Outcome, Record, Side, sgf, stop_note};
use crate::go::point::Size;
use crate::go::rule_set::RuleSet;
use crate::go::terms::first_turn;
use crate::go::{Go, Move};

const MOVES_ON_A_LINE: usize = 12;

/// The first position, the stones and passes, and the result. SGF has no place for the marks.
pub(in crate::go) fn write(record: &Record<Go>) -> String {
    write_with(record, record.first_position().terms.rule_set, "")
}

/// Writes the game with its header. An open game keeps the result that its file recorded.
pub(in crate::go) fn export(record: &Record<Go>) -> String {
    let mut about = format!("CA[UTF-8]AP[{APPLICATION}:{}]", env!("CARGO_PKG_VERSION"));
    about += &sgf::write_header(record.header());
    about.extend(stop_note::write(record).map(|note| sgf::write_property(sgf::STOP_PROPERTY, &note)));
    if let (None, Some(result)) = (record.outcome(), record.recorded_result()) {
        about += &sgf::write_property("RE", result);
    }
    write_with(record, rules_as_counted(record), &about) + "\n"
}

/// Writes a game tree, with the properties in `about` added to its root node.
fn write_with(record: &Record<Go>, rules: RuleSet, about: &str) -> String {
    let first = record.first_position();
    let size = first.terms.size;
    let rules = rules.name();
    let mut text = format!("(;FF[4]GM[1]SZ[{}]KM[{}]RU[{rules}]{about}", first.size(), first.komi());
    if first.terms.handicap > 0 {
        text += &format!("HA[{}]", first.terms.handicap);
    }
    if let Some(outcome) = record.outcome() {
        text += &format!("RE[{}]", result(outcome));
    }

    for side in Side::BOTH.into_iter().filter(|&side| !first.board.stones[side].is_empty()) {
        text += &format!("A{}", letter(side));
        text.extend(first.board.stones[side].iter().map(|cell| value(size, cell)));
    }
    if let Some(turn) = first.turn().filter(|&turn| turn != first_turn(first.terms.handicap)) {
        text += &format!("PL[{}]", letter(turn));
    }

    let moves = record.plies().iter().filter_map(|ply| match ply.played {
        Move::Play(point) => Some((ply.side, value(size, size.cell(point).ok()?))),
        Move::Pass => Some((ply.side, "[]".to_owned())),
        _ => None,
    });
    for (index, (side, value)) in moves.enumerate() {
        let line_break = if index % MOVES_ON_A_LINE == 0 { "\n" } else { "" };
        text += &format!("{line_break};{}{value}", letter(side));
    }
    text + ")"
}

/// Returns the rule set for an export to name. Outflank gives White nothing for a handicap, so another program
/// must not be told of rules that do: New Zealand's count area without that. A game whose only result is its
/// file's was counted by the file's rules.
fn rules_as_counted(record: &Record<Go>) -> RuleSet {
    let terms = &record.first_position().terms;
    let was_counted_elsewhere = record.outcome().is_none() && record.recorded_result().is_some();
    let compensates = terms.rule_set.handicap_compensation(terms.handicap.into()) > 0;
    if compensates && !was_counted_elsewhere { RuleSet::NewZealand } else { terms.rule_set }
}

fn letter(side: Side) -> String {
    side.letter().to_ascii_uppercase()
}

fn value(size: Size, cell: usize) -> String {
    let (column, row) = size.coordinates(cell);
    format!("[{}{}]", char::from(b'a' + column as u8), char::from(b'a' + row as u8))
}

fn result(outcome: &Outcome) -> String {
    let Some(winner) = outcome.winner else {
        return if outcome.score.is_some() { "0" } else { "Void" }.to_owned();
    };
    let how = match (outcome.score, outcome.reason) {
        (Some(score), _) => (score[winner] - score[!winner]).to_string(),
        (None, "resign") => "R".to_owned(),
        (None, "timeout") => "T".to_owned(),
        (None, _) => "F".to_owned(),
    };
    format!("{}+{how}", letter(winner))
}
