//! Legal turns, and the ways of writing them.

use outflank::game::{Game as _, Setup, Side};

use super::{Game, START, board, played, white_to_play};

fn legal(game: &Game) -> Vec<String> {
    game.legal().iter().map(ToString::to_string).collect()
}

#[test]
fn merged_chained_and_separate_steps_are_one_move() {
    let game = white_to_play(START, [6, 5]);
    for text in ["24/13", "24/18/13", "24/18 18/13", "18/13, 24/18", "\u{feff} 24 / 18\t/13\r\n"] {
        assert_eq!(played(&game, text), "24/18 18/13", "{text}");
    }
    assert_eq!(legal(&game).iter().filter(|turn| turn.starts_with("24/18 18")).count(), 1);
    assert_eq!(played(&white_to_play(START, [4, 4]), "24/16(2)"), "24/20 20/16 24/20 20/16");
}

#[test]
fn both_dice_are_played_where_one_order_allows_it() {
    let blocked = board(&[(6, 13), (8, 1), (24, 1), (4, -2), (16, -2), (18, -2), (19, -2), (20, -2)]);
    let game = white_to_play(&blocked, [6, 2]);
    assert_eq!(legal(&game), ["8/2 24/22"]);
    assert_eq!(played(&game, "8/6"), "not_legal");
}

#[test]
fn the_larger_die_is_played_where_only_one_can_be() {
    let either = board(&[(1, 14), (24, 1), (13, -2)]);
    for dice in [[6, 5], [5, 6]] {
        let game = white_to_play(&either, dice);
        assert_eq!((legal(&game), played(&game, "24/19")), (vec!["24/18".into()], "not_legal".into()));
    }
    assert_eq!(legal(&white_to_play(&board(&[(1, 14), (24, 1), (13, -2), (18, -2)]), [6, 5])), ["24/19"]);
}

#[test]
fn checkers_on_the_bar_enter_first() {
    let game = white_to_play(&board(&[(25, 2), (13, 13), (19, -2), (22, -1)]), [6, 3]);
    assert_eq!(legal(&game), ["bar/22*"]);
    assert_eq!(played(&game, "25/22"), "bar/22*");
    let stuck = white_to_play(&board(&[(25, 1), (13, 14), (19, -2)]), [6, 6]);
    for text in ["(no play)", "", "Cannot Move", "pass"] {
        assert_eq!(played(&stuck, text), "(no play)");
    }
}

#[test]
fn a_merged_move_hits_only_where_it_must_or_says_so() {
    let one_blot = white_to_play(&board(&[(13, 15), (10, -1)]), [3, 1]);
    assert_eq!(played(&one_blot, "13/9"), "13/12 12/9");
    assert_eq!(played(&one_blot, "13/10/9"), "13/10* 10/9");
    assert_eq!(played(&one_blot, "13/9*"), "not_legal");
    assert_eq!(
        played(&white_to_play(&board(&[(13, 15), (10, -1), (12, -2)]), [3, 1]), "13/9"),
        "13/10* 10/9"
    );
    assert_eq!(played(&white_to_play(&board(&[(13, 15), (10, -1)]), [3, 3]), "13/10*(4)"), "13/10* 13/10(3)");

    let refusal =
        white_to_play(&board(&[(13, 15), (10, -1), (12, -1)]), [3, 1]).play_text(None, "13/9").unwrap_err();
    assert_eq!(
        (refusal.code, refusal.legal.unwrap()),
        ("ambiguous", vec!["13/10* 10/9".into(), "13/12* 12/9".into()])
    );
}

#[test]
fn the_last_checker_goes_off_in_one_step_or_two() {
    let game = white_to_play(&board(&[(2, 1), (20, -15)]), [4, 1]);
    assert_eq!(legal(&game), ["2/off"]);
    assert_eq!([played(&game, "2/0"), played(&game, "2/1/off")], ["2/off", "2/1 1/off"]);
}

#[test]
fn the_margin_follows_from_the_losers_checkers() {
    let cases: [(&[_], _, _); 5] = [
        (&[(1, 1), (2, -14)], "single", 1.0),
        (&[(1, 1), (20, -15)], "gammon", 2.0),
        (&[(1, 1), (20, -14), (7, -1)], "gammon", 2.0),
        (&[(1, 1), (20, -14), (6, -1)], "backgammon", 3.0),
        (&[(1, 1), (20, -14), (0, -1)], "backgammon", 3.0),
    ];
    for (counts, margin, points) in cases {
        let mut game = white_to_play(&board(counts), [2, 1]);
        game.play_text(None, "1/off").unwrap();
        let outcome = game.outcome().unwrap();
        assert_eq!((outcome.winner, outcome.margin), (Some(Side::White), Some(margin)));
        assert_eq!(outcome.score.map(|score| (score.white, score.black)), Some((points, 0.0)));
        assert_eq!((game.game().dice(), game.give_dice([1, 2]).unwrap_err().code), (None, "game_over"));
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let cases = [
        ("7/4 6/5", "no checker to move from `7`"),
        ("13/12 8/5", "point 12 is blocked"),
        ("8/5* 6/5", "8/5 hits nothing"),
        ("6/off", "every checker at home"),
        ("8/5", "exactly 2 dice"),
        ("5/8", "from higher points to lower"),
        ("8/5(0)", "a repeat is"),
        ("26/23", "a place is"),
        ("8", "`/` is missing"),
    ];
    for (text, cause) in cases {
        let refusal = white_to_play(START, [3, 1]).play_text(None, text).unwrap_err();
        assert!(refusal.detail.contains(cause), "{text}: {refusal}");
        assert_eq!(refusal.legal.unwrap().len(), 16);
    }
    assert_eq!(played(&white_to_play(START, [3, 1]), &"8/5(4) ".repeat(10_000)), "not_legal");
}

#[test]
fn without_dice_nothing_is_legal() {
    let mut game = Game::start(&Setup::default()).unwrap();
    assert!(game.legal().is_empty());
    assert_eq!([played(&game, "8/5 6/5"), played(&game, "e4")], ["no_dice", "not_a_move"]);
    assert_eq!(game.give_dice([0, 7]).unwrap_err().code, "bad_request");
}

#[test]
fn a_turn_from_another_roll_or_position_is_refused() {
    let mut game = white_to_play(START, [3, 1]);
    for other in [white_to_play(START, [4, 2]), white_to_play(&board(&[(9, 15), (24, -15)]), [3, 1])] {
        assert_eq!(game.play(Side::White, other.legal()[0]).unwrap_err().code, "not_legal");
    }
    assert_eq!(game.play(Side::Black, game.legal()[0]).unwrap_err().code, "not_your_turn");
}
