//! The engine's board against the rules, and its judgement in positions with one right answer.

use std::time::{Duration, Instant};

use outflank_rules::game::rng::Rng;
use outflank_rules::game::rules::Rules;
use outflank_rules::game::{Game, Record, Settings, Setup, Side};
use outflank_rules::go::point::Size;
use outflank_rules::go::{Counting, Go, Move};

use super::Player;
use super::choice::Choice;
use super::goban::{Goban, PASS};
use super::limits::Limits;
use crate::engine::{Budget, Effort, Engine, Goal, Memory, Ranking};

/// Black leads by 1.5 once the stone on B5 is taken off, and nothing is left to play.
const FINISHED: &str = "
    .X.XXO.O.
    .X..XO.O.
    .XX.XO.OO
    ....XO...
    .O..XO...
    ....XO...
    .XX.XO.OO
    .X..XO.O.
    .X.XXO.O.";

/// Each side has one eye in the corner at the top left, and they share the liberty on C9.
const SEKI: &str = "
    .X.O.OX..
    XXXOOOX..
    OOOXXXXXX
    ..OOOX...
    ....OX...
    OOOOOXXXX
    ....OX...
    OO..OX...
    .O..OX...";

fn game(board: &str, turn: Side, moves: &str) -> Record<Go> {
    Record::from_transcript(moves, &Setup::from_board(board, turn)).unwrap()
}

fn choice(record: &Record<Go>, level: u8) -> Move {
    record.game().search(&record.legal(), &Budget::new(Effort::Level(level))).moves[0].chosen
}

/// Lets the engine move for one side, and says `reply` for the other, until the game is over.
fn finish(mut record: Record<Go>, engine: Side, reply: impl Fn(&[Move]) -> Move) -> Record<Go> {
    while let Some(turn) = record.turn() {
        let chosen = if turn == engine { choice(&record, 5) } else { reply(&record.legal()) };
        record.play(turn, chosen).unwrap();
    }
    record
}

fn agrees_with_the_rules(size: Size, games: u64) {
    let settings =
        Settings { size: Some(size.lines() as u8), ko: Some("simple".into()), ..Settings::default() };
    for mut rng in (0..games).map(Rng::new) {
        let mut record =
            Record::<Go>::start(&Setup { settings: settings.clone(), ..Setup::default() }).unwrap();
        let mut goban = Goban::new(record.game(), Side::Black);
        for _ in 0..2 * size.area() {
            let board = record.game().board;
            for (side, chain) in board.chains() {
                let stone = chain.first().unwrap();
                let liberties = board.liberties(chain);
                assert!(goban.holds(side, stone) && u32::from(goban.stone_count(stone)) == chain.len());
                assert!(goban.liberties(stone).iter().eq(liberties.iter()));
                assert_eq!(u32::from(goban.liberty_count(stone)), liberties.len());
            }

            let legal: Vec<_> = board.vacant().iter().filter(|&cell| goban.is_legal(cell)).collect();
            let points = record.legal().into_iter().filter_map(Move::point);
            assert!(points.eq(legal.iter().map(|&cell| size.point(cell))));
            let Some(&cell) = legal.get(rng.below(legal.len())) else { break };
            record.play(goban.turn, Move::Play(size.point(cell))).unwrap();
            goban.play_unchecked(cell);
        }
        goban.play_unchecked(PASS);
        assert!(!size.cells().iter().any(|cell| goban.is_ko(cell)));
    }
}

#[test]
fn the_fast_board_agrees_with_the_rules() {
    Size::all().for_each(|size| agrees_with_the_rules(size, if size.lines() <= 9 { 10 } else { 1 }));
}

#[test]
fn a_ladder_works_until_a_stone_is_in_its_way() {
    let catches = |breaker: &str| {
        let text = format!("(;SZ[9]AB[bg][ch][dh]{breaker}AW[cg])");
        let record = Record::<Go>::from_transcript(&text, &Setup::default()).unwrap();
        let cell = |point: &str| record.game().terms.size.cell(point.parse().unwrap()).unwrap();
        Goban::new(record.game(), Side::Black).ladder_catches(cell("C3"), cell("C4"))
    };
    assert!(catches(""));
    assert!(!catches("AW[gc][hc]"));
}

#[test]
fn it_passes_when_nothing_is_left_whether_it_wins_or_loses() {
    for (level, turn) in [2, 5, 7].into_iter().flat_map(|level| Side::BOTH.map(|turn| (level, turn))) {
        assert_eq!(choice(&game(FINISHED, turn, ""), level), Move::Pass, "{turn}, level {level}");
        assert_eq!(choice(&game(FINISHED, !turn, "pass"), level), Move::Pass, "{turn}, level {level}");
    }
}

#[test]
fn it_closes_a_border_before_it_passes() {
    let open = FINISHED.replacen(".O..XO...", ".O.......", 1);
    for level in [1, 2, 5] {
        assert_ne!(choice(&game(&open, Side::White, "pass"), level), Move::Pass, "level {level}");
    }
}

/// Black's four stones from F4 to F7 are in atari, and F3, which connects them, is inside its territory.
#[test]
fn it_answers_a_threat_inside_its_territory_whether_or_not_a_point_is_open() {
    let closed = "
        .X.XOO.O.
        .XXXOO.O.
        .X.XOXOOO
        .XXXOXO..
        ..XOOXO..
        ..XOOXOO.
        .XXXX.XO.
        .X..XXXO.
        .X..XOOO.";
    let open = closed.replacen(".X..XOOO.", ".X..X.OO.", 1);
    for (board, level) in [closed, &open].into_iter().flat_map(|board| [6, 7].map(|level| (board, level))) {
        assert_eq!(choice(&game(board, Side::Black, ""), level).to_string(), "F3", "level {level}: {board}");
    }
}

#[test]
fn a_move_that_the_network_prefers_to_every_open_point_has_no_penalty() {
    let mut rng = Rng::new(1);
    let budget = Budget::new(Effort::Level(1));
    for _ in 0..4 {
        let mut record = game(&".".repeat(81), Side::Black, "");
        while let Some(turn) = record.turn().filter(|_| record.plies().len() < 120) {
            let (game, legal) = (record.game(), record.legal());
            let choice = Choice { game, turn, candidates: &legal, player: Player::embedded(game) };
            let root = choice.root(&Limits::new(&budget), &mut rng);
            if root.endgame.is_over() {
                break;
            }

            let stones = &root.moves[..legal.len() - 1];
            let likeliest = stones.iter().max_by(|a, b| a.prior.total_cmp(&b.prior)).unwrap();
            let is_spared = likeliest.penalty == 0.0 || root.goban.fills_eye(likeliest.cell());
            assert!(is_spared, "{}", record.transcript());

            let priors: Vec<f32> = stones.iter().map(|node| node.prior).collect();
            record.play(turn, legal[rng.weighted(&priors)]).unwrap();
        }
    }
}

#[test]
fn however_far_behind_or_ahead_it_plays_on_an_open_board() {
    let starts = [(9, 4, 0.5), (9, 5, 0.5), (19, 9, 0.5), (9, 0, 70.0), (9, 0, -70.0)];
    for ((size, handicap, komi), scoring) in
        starts.into_iter().flat_map(|start| ["territory", "area"].map(|by| (start, by)))
    {
        let settings = Settings {
            size: Some(size),
            handicap: Some(handicap),
            komi: Some(komi),
            scoring: Some(scoring.into()),
            ..Settings::default()
        };
        let mut record = Record::<Go>::start(&Setup { settings, ..Setup::default() }).unwrap();
        for level in (1..=7).chain(1..=7) {
            let chosen = choice(&record, level);
            assert_ne!(chosen, Move::Pass, "level {level}, by {scoring}, in {}", record.transcript());
            record.play(record.turn().unwrap(), chosen).unwrap();
        }
    }
}

#[test]
fn a_stone_in_the_corner_is_a_mistake_and_a_fair_move_is_not() {
    let record = game(&".".repeat(81), Side::Black, "E5 C4");
    let judge = |played: &str| {
        let budget =
            Budget { goal: Goal::EVERY_MOVE, focus: Some(played.into()), ..Budget::new(Effort::Nodes(200)) };
        let ranking = record.game().search(&record.legal(), &budget);
        ranking.is_mistake(ranking.moves.iter().find(|ranked| ranked.chosen.to_string() == played).unwrap())
    };
    assert_eq!(["A1", "pass", "E3", "C6"].map(judge), [true, true, false, false]);
}

#[test]
fn an_untried_pass_is_not_ranked_with_the_best_moves() {
    let record = game(&".".repeat(361), Side::Black, "");
    let budget = Budget { goal: Goal::EVERY_MOVE, ..Budget::new(Effort::Until(Instant::now())) };
    let ranking = record.game().search(&record.legal(), &budget);
    assert_eq!(ranking.moves.last().map(|ranked| ranked.chosen), Some(Move::Pass));
}

#[test]
fn it_marks_dead_stones_and_the_eyes_of_a_seki() {
    let marked = |board| finish(game(board, Side::Black, "pass pass"), Side::Black, |legal| legal[0]);
    let names =
        |points: Vec<outflank_rules::go::Point>| points.iter().map(ToString::to_string).collect::<Vec<_>>();
    assert_eq!(names(marked(FINISHED).game().dead()), ["B5"]);
    let seki = marked(SEKI);
    assert_eq!(
        (names(seki.game().dead()), names(seki.game().seki())),
        (vec![], vec!["A9".into(), "E9".into()])
    );
}

#[test]
fn it_accepts_a_right_proposal_and_disputes_a_wrong_one() {
    let answer = |marks| choice(&game(FINISHED, Side::White, &format!("pass pass {marks} done")), 1);
    assert_eq!(answer("mark B5"), Move::Accept);
    for wrong in ["", "mark B5 mark E5", "mark B5 seki A1"] {
        assert_eq!(answer(wrong), Move::Dispute, "{wrong}");
    }
}

#[test]
fn it_captures_dead_stones_once_disputes_have_led_to_area_counting() {
    let stubborn = |legal: &[Move]| if legal[0] == Move::Done { Move::Done } else { legal[legal.len() - 1] };
    let record = finish(game(FINISHED, Side::Black, ""), Side::Black, stubborn);
    let score = record.game().score().unwrap();
    assert_eq!((score.counting, score.area.black, score.prisoners.black), (Counting::Area, 45, 1));
}

fn by_area(board: &str, turn: Side, moves: &str) -> Record<Go> {
    let settings = Settings { scoring: Some("area".into()), komi: Some(0.5), ..Settings::default() };
    Record::from_transcript(moves, &Setup { settings, ..Setup::from_board(board, turn) }).unwrap()
}

#[test]
fn by_area_it_leaves_dead_stones_to_the_marking_and_marks_no_seki() {
    let agreeable = |legal: &[Move]| if legal.contains(&Move::Pass) { Move::Pass } else { legal[0] };
    let record = finish(by_area(FINISHED, Side::Black, ""), Side::Black, agreeable);
    let score = record.game().score().unwrap();
    assert_eq!((score.counting, score.totals.black, score.totals.white), (Counting::Area, 45.0, 36.5));
    assert_eq!((record.game().disputes(), record.game().dead().len()), (0, 1));

    assert_eq!(choice(&by_area(SEKI, Side::Black, "pass pass"), 1), Move::Done);
}

#[test]
fn by_area_it_takes_the_last_neutral_point() {
    let board = "
        .X.XXO.O.
        .X..XO.O.
        .XX.XO.OO
        ...XXOO..
        ...X.OO..
        ...XXOO..
        .XX.XO.OO
        .X..XO.O.
        .X.XXO.O.";
    for turn in Side::BOTH {
        assert_eq!(choice(&by_area(board, turn, ""), 3).to_string(), "E5", "{turn}");
    }
}

#[test]
fn a_level_gives_the_same_ranking_whatever_the_threads() {
    let record = game(&".".repeat(81), Side::Black, "E5 C3");
    let rank = |threads| {
        let budget = Budget { threads, goal: Goal::EVERY_MOVE, ..Budget::new(Effort::Level(5)) };
        record.game().search(&record.legal(), &budget)
    };
    let ranking = rank(1);
    assert_eq!(ranking, rank(4));
    assert_eq!(ranking.moves.len(), 80);
    assert!(ranking.moves.is_sorted_by(|a, b| a.score >= b.score));
}

#[test]
fn with_no_time_it_still_answers_from_the_candidates() {
    let budget = Budget { threads: 2, ..Budget::new(Effort::Until(Instant::now())) };
    for moves in ["", "pass pass", "pass pass done"] {
        let record = game(FINISHED, Side::Black, moves);
        for candidate in record.legal().chunks(1).step_by(7).chain(record.legal().rchunks(1).take(1)) {
            assert_eq!(record.game().search(candidate, &budget).moves[0].chosen, candidate[0]);
        }
    }
}

#[test]
fn a_chain_in_atari_that_could_still_connect_is_not_marked() {
    let board = "
        ....XO...
        ....XO...
        ....XO...
        ....XO...
        ...XO....
        ....XO...
        ....XO...
        ....XO...
        ....XO...";
    assert_eq!(choice(&game(board, Side::Black, "pass pass"), 1), Move::Done);
}

/// Any change to the search, or a difference between machines, shows here.
#[test]
fn a_level_is_the_same_everywhere() {
    let record = game(&".".repeat(81), Side::Black, "E5 C3");
    let ranking = record.game().search(&record.legal(), &Budget::new(Effort::Level(7)));
    let best = &ranking.moves[0];
    assert_eq!((best.chosen.to_string(), best.score, ranking.nodes), ("F3".to_owned(), -0.068, 92));
}

#[test]
fn a_move_that_had_no_visit_scores_no_better_than_not_moving() {
    let record = game(&".".repeat(361), Side::Black, "Q16 D4");
    let budget = Budget { goal: Goal::EVERY_MOVE, ..Budget::new(Effort::Level(7)) };
    let ranking = record.game().search(&record.legal(), &budget);
    let best = ranking.moves[0].points.unwrap();
    for name in ["A1", "pass"] {
        let ranked = ranking.moves.iter().find(|ranked| ranked.chosen.to_string() == name).unwrap();
        assert_eq!(ranked.visits.unwrap().count, 0, "{name}");
        assert!(ranked.points.unwrap() < best - 5.0, "{name}: {ranked:?}, and the best has {best}");
    }
}

#[test]
fn the_ownership_is_blacks_in_the_boards_order_whoever_moves() {
    for turn in Side::BOTH {
        let record = game(FINISHED, turn, "");
        let ownership =
            record.game().search(&record.legal(), &Budget::new(Effort::Level(6))).ownership.unwrap();
        let [top_left, top_right, dead_stone] = [0, 8, 4 * 9 + 1].map(|point| ownership[point]);
        assert!(top_left > 0.8 && top_right < -0.8 && dead_stone > 0.5, "{turn}: {ownership:?}");
    }
}

#[test]
fn it_plays_a_whole_game_on_a_board_of_any_size() {
    for size in [5, 6, 8, 10] {
        let settings = Settings { size: Some(size), ..Settings::default() };
        let record = Record::<Go>::start(&Setup { settings, ..Setup::default() }).unwrap();
        let first_listed = |legal: &[Move]| legal[0];
        let winner = finish(record, Side::White, first_listed).outcome().unwrap().winner;
        assert_eq!(winner, Some(Side::White), "{size}");
    }
}

/// Searches until the tree has at least so many visits, and keeps it in `memory`.
fn search_kept(record: &Record<Go>, memory: &Memory, visits: u64) -> Ranking<Move> {
    loop {
        let time = if visits == 0 { Duration::ZERO } else { Duration::from_millis(20) };
        let budget = Budget::new(Effort::Until(Instant::now() + time));
        let budget = Budget { memory: Some(memory.clone()), is_open_ended: true, ..budget };
        let ranking = record.game().search(&record.legal(), &budget);
        if ranking.nodes >= visits {
            return ranking;
        }
    }
}

#[test]
fn a_kept_tree_serves_the_position_that_follows_and_no_other() {
    let inherited_visits = |moves: usize, komi: f64| {
        let memory = Memory::default();
        let line =
            search_kept(&by_area(&".".repeat(81), Side::Black, "E5"), &memory, 300).moves.swap_remove(0).line;
        let played: Vec<String> = line[..moves].iter().map(Move::to_string).collect();
        let settings =
            Settings { scoring: Some("area".into()), komi: Some(komi), size: Some(9), ..Settings::default() };
        let setup = Setup { settings, ..Setup::default() };
        let later = Record::from_transcript(&format!("E5 {}", played.join(" ")), &setup).unwrap();
        search_kept(&later, &memory, 0).nodes
    };
    assert!(inherited_visits(0, 0.5) >= 300);
    assert!(inherited_visits(1, 0.5) > 10 && inherited_visits(2, 0.5) > 1);
    assert_eq!([inherited_visits(0, 7.5), inherited_visits(2, 7.5)], [1, 1]);
}

/// The other side never plays, so every stone that is left was thrown in and is dead.
#[test]
fn where_every_stone_counts_it_clears_its_territory_before_it_passes() {
    let mut rng = Rng::new(1);
    for _ in 0..5 {
        let mut board: Vec<u8> = FINISHED.bytes().filter(|point| !point.is_ascii_whitespace()).collect();
        for _ in 0..2 {
            board[9 * (3 + rng.below(3)) + rng.below(3)] = b'O';
        }
        let mut game =
            by_area(str::from_utf8(&board).unwrap(), Side::Black, "").game().clone().without_marking();
        while let Some(turn) = game.turn() {
            let search = || game.search(&game.legal(), &Budget::new(Effort::Level(6))).moves[0].chosen;
            let chosen = if turn == Side::Black { search() } else { Move::Pass };
            game.play(turn, &chosen, &mut Vec::new()).unwrap();
        }
        assert!(game.score().unwrap().area.black >= 45, "{}", game.board());
    }
}
