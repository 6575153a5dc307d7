//! Marking, disputes and the count.

use outflank::game::{BySide, Game, Record, Side};
use outflank::go::{Counting, Go};

use super::{legal, read, refusal_of};

/// Walls on the E and F columns, and two white stones on Black's side. Black has passed first.
fn stopped(then: &[&str]) -> Record<Go> {
    let mut record = read("(;SZ[9]KM[0.5]AB[ea:ei]AW[fa:fi][be][bf];B[];W[])").unwrap();
    for chosen in then {
        record.play_text(None, chosen).unwrap();
    }
    record
}

#[test]
fn done_and_accept_are_listed_first() {
    assert_eq!(stopped(&[]).game().phase(), "marking");
    assert_eq!(legal(&stopped(&[]))[..5], ["done", "mark E9", "mark F9", "mark B5", "seki A9"]);
    assert_eq!(legal(&stopped(&["done"])), ["accept", "dispute"]);
}

#[test]
fn any_stone_names_its_chain_and_any_point_its_seki_mark() {
    let record = stopped(&["mark B4", "seki H2", "unseki J9"]);
    let notations: Vec<_> = record.events().iter().rev().take(3).flat_map(|event| &event.notation).collect();
    assert_eq!(notations, ["unseki H2", "seki H2", "mark B5"]);
    assert_eq!((record.game().dead().len(), record.game().seki().len()), (2, 0));
}

#[test]
fn a_mark_that_changes_nothing_or_comes_at_the_wrong_time_is_refused() {
    let record = stopped(&["mark B5", "seki H2"]);
    let cases = [
        ("mark B4", "not_a_chain"),
        ("unmark E5", "not_a_chain"),
        ("seki H2", "point_taken"),
        ("unseki A1", "not_a_chain"),
        ("seki B5", "off_board"),
        ("accept", "not_your_turn"),
        ("A1", "still_marking"),
    ];
    for (chosen, code) in cases {
        assert_eq!(refusal_of(&record, chosen), code, "{chosen}");
    }
    assert_eq!(refusal_of(&stopped(&["done"]), "mark B5"), "not_your_turn");
}

#[test]
fn dead_stones_count_twice_and_a_seki_region_not_at_all() {
    let totals = |then| stopped(then).outcome().unwrap().score.unwrap();
    assert_eq!(totals(&["done", "accept"]), BySide { black: 0.0, white: 27.5 });
    assert_eq!(totals(&["mark B5", "done", "accept"]), BySide { black: 36.0, white: 25.5 });
    assert_eq!(totals(&["mark B5", "seki H2", "done", "accept"]), BySide { black: 36.0, white: -1.5 });
}

#[test]
fn three_disputes_lead_to_area_counting_with_nothing_removed() {
    let round = ["mark B5", "done", "dispute", "pass", "pass"];
    let resumed = stopped(&round[..3]);
    assert_eq!((resumed.turn(), resumed.game().dead()), (Some(Side::Black), vec![]));
    let score = stopped(&round.repeat(3)).game().score().unwrap();
    assert_eq!((score.counting, score.totals), (Counting::Area, BySide { black: 9.0, white: 38.5 }));
}
