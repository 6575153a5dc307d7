//! Board text, position IDs and XGIDs.

use outflank::game::{BySide, Game as _, Setup, Side};

use super::{Game, START, board, white_to_play};

fn start(text: &str, turn: Option<Side>) -> Result<Game, &'static str> {
    let setup = Setup { board: Some(text.to_owned()), turn, ..Setup::default() };
    Game::start(&setup).map_err(|refusal| refusal.code)
}

#[test]
fn the_start_has_its_known_names() {
    let game = white_to_play(START, [5, 2]);
    assert_eq!(game.game().counts(), BySide { black: 167, white: 167 });
    assert_eq!(game.game().position_id(), "4HPwATDgc/ABMA");
    assert_eq!(game.game().xgid(), "XGID=-b----E-C---eE---c-e----B-:0:0:1:52:0:0:0:0:10");
}

#[test]
fn a_position_id_lists_the_side_on_roll_second() {
    let mut game = white_to_play(START, [3, 1]);
    game.play_text(None, "8/5 6/5").unwrap();
    assert_eq!(start("sGfwATDgc/ABMA", Some(Side::Black)).unwrap().game().board(), game.game().board());
    assert_eq!(start("sGfwATDgc/ABMA", None).err(), Some("bad_request"));
}

#[test]
fn an_xgid_names_the_side_and_the_roll() {
    let text = " xgid=a-a--BD-B---eE---c-e----AA:1:-1:-1:64:0:0:3:0:10\n";
    let game = start(text, None).unwrap();
    assert_eq!((game.turn(), game.game().dice()), (Some(Side::Black), Some([6, 4])));
    assert_eq!(game.game().board(), "-1,0,-1,0,0,2,4,0,2,0,0,0,-5,5,0,0,0,-3,0,-5,0,0,0,0,1,1");
    assert_eq!(start(text, Some(Side::White)).err(), Some("not_your_turn"));
}

#[test]
fn every_position_of_a_game_reads_back_from_all_three_texts() {
    let mut game = Game::start(&Setup::default().with_seed([9; 32].into())).unwrap();
    while let Some(side) = game.turn() {
        let now = game.game();
        for text in [now.board(), now.position_id(), now.xgid()] {
            assert_eq!(start(&text, Some(side)).unwrap().game().board(), now.board(), "{text}");
        }
        game.play(side, *game.legal().last().unwrap()).unwrap();
    }
    assert_eq!(start(&game.game().board(), Some(Side::White)).unwrap().outcome(), game.outcome());
}

#[test]
fn impossible_boards_are_refused() {
    let both_closed_out = "-1,2,2,2,2,2,2,0,0,0,0,0,0,0,0,0,0,0,0,-2,-2,-2,-2,-2,-2,1";
    let boards = [
        both_closed_out,
        &board(&[]),
        &board(&[(6, 16), (20, -1)]),
        &board(&[(6, 1), (20, -8), (21, -8)]),
        &board(&[(6, 1), (20, -1), (0, 1)]),
        &board(&[(6, 1), (20, -1), (25, -1)]),
        &START.replace("-5", "-2147483648"),
        &START.replace('3', "x"),
        &START[2..],
        "",
        "//////////////",
        "4HPwATDgc/ABM!",
        "4HPwATDgc/ABé",
        "AQAAAAAAAgAAAA",
        "XGID=-b----E-C---eE---c-e----B:0:0:1:52",
        "XGID=-b----E-C---eE---c-e----Z-:0:0:1:52",
        "XGID=-b----E-C---eE---c-e----B-:0:0:2:52",
        "XGID=-b----E-C---eE---c-e----B-:0:0:1:72",
    ];
    for text in boards {
        assert_eq!(start(text, Some(Side::White)).err(), Some("bad_board"), "{text}");
    }
}
