//! What Outflank writes, with any settings and names, reads back the same.

use outflank_engines::catalog;
use outflank_engines::erased::{AnyRecord, BoxedRecord, GameType};
use outflank_rules::game::export::Export;
use outflank_rules::game::header::{Field, Header};
use outflank_rules::game::rng::Rng;
use outflank_rules::game::{Seed, Settings, Setup, Side, Stop};

use super::positions::{by_game, exercises};
use super::records::RecordFile;
use crate::wire::json;
use crate::wire::state::State;

const GAMES: [&str; 4] = ["reversi", "checkers", "backgammon", "go"];

/// Each holds something that one of the formats gives a meaning to.
const NAMES: [&str; 17] = [
    "level:3",
    "Ann[3d",
    "Bo PW[",
    "Ann",
    "Zoé \"the [best]\" \\ bot",
    "山田能",
    "(;B[aa])",
    "f5 d6 11-15 *",
    "{open",
    "a: 0",
    "; Game 2",
    "1) 31: 8/5 6/5",
    "x, y; z",
    "CA[Shift_JIS]",
    "% # 1-0",
    "ends in \\",
    "3 point match",
];

fn pick<T: Copy>(choices: &[T], rng: &mut Rng) -> T {
    choices[rng.below(choices.len())]
}

fn random_settings(game: &str, rng: &mut Rng) -> Settings {
    let word = |choices: &[&str], rng: &mut Rng| Some(pick(choices, rng).to_owned());
    match game {
        "reversi" => Settings { variant: word(&["othello", "historic"], rng), ..Settings::default() },
        "go" => Settings {
            size: Some(pick(&[9, 9, 13, 19, 11, 15], rng)),
            komi: Some(pick(&[6.5, 0.0, -3.5, 50.0, 375.0, 750.0, 3.5, -1000.0], rng)),
            handicap: Some(pick(&[0, 0, 2, 4], rng)),
            scoring: word(&["territory", "area"], rng),
            // SGF has no property for the ko rule, and is read with this one.
            ko: Some("simple".to_owned()),
            ..Settings::default()
        },
        _ => Settings::default(),
    }
}

fn play_randomly(record: &mut dyn AnyRecord, most_moves: usize, rng: &mut Rng) {
    for _ in 0..most_moves {
        // SGF has no place for Go's marks.
        let legal: Vec<_> = record.legal().into_iter().filter(|_| record.phase() != "marking").collect();
        if legal.is_empty() {
            return;
        }
        record.play_text(None, &legal[rng.below(legal.len())]).unwrap();
    }
}

/// A third of them begin from a board.
fn random_game(game_type: GameType, rng: &mut Rng) -> BoxedRecord {
    let settings = random_settings(game_type.name, rng);
    let seed = game_type.rolls_dice.then(|| Seed::from([rng.below(256) as u8; 32]));
    let setup = Setup { settings, seed, ..Setup::default() };
    let mut record = game_type.rules.start(&setup).unwrap();

    if rng.below(3) == 0 {
        play_randomly(record.as_mut(), 5 + rng.below(6), rng);
        let board = Setup { board: Some(record.board()), turn: record.turn(), ..setup };
        record = game_type.rules.start(&board).unwrap();
    }
    play_randomly(record.as_mut(), pick(&[0, 1, 7, 40, 150], rng), rng);

    for field in [Field::Player(Side::Black), Field::Player(Side::White), Field::Event] {
        if rng.below(4) > 0 {
            record.header_mut().set(field, pick(&NAMES, rng));
        }
    }
    let date = if game_type.name == "go" { "2026-01-31" } else { "2026.01.31" };
    record.header_mut().set(Field::Date, pick(&[date, ""], rng));
    record
}

/// Ends half of the open games, in any of the ways that do not come from the board.
fn stop_randomly(record: &mut dyn AnyRecord, rng: &mut Rng) {
    let side = pick(&Side::BOTH, rng);
    let stops = [
        Stop::Resign(side),
        Stop::Timeout(side),
        Stop::Forfeit(side, "illegal_move".to_owned()),
        Stop::AbandonedBy(side),
        Stop::Abandon,
    ];
    if let Some(stop) = stops.get(rng.below(2 * stops.len())).filter(|_| record.turn().is_some()) {
        record.stop(stop.clone()).unwrap();
    }
}

/// Four games. In half of such sets they have the same two players, who change colours at random.
fn random_games(game_type: GameType, rng: &mut Rng) -> Vec<BoxedRecord> {
    let mut records: Vec<_> = (0..4).map(|_| random_game(game_type, rng)).collect();
    records.iter_mut().for_each(|record| stop_randomly(record.as_mut(), rng));
    if rng.below(2) == 0 {
        let names = [pick(&NAMES, rng), pick(&NAMES, rng)];
        for record in &mut records {
            let first = pick(&Side::BOTH, rng);
            *record.header_mut() = Header::default();
            record.header_mut().set(Field::Player(first), names[0]);
            record.header_mut().set(Field::Player(!first), names[1]);
        }
    }
    records
}

/// All that a file has to keep.
fn essence(record: &dyn AnyRecord) -> String {
    let fields = [Field::Player(Side::Black), Field::Player(Side::White), Field::Event, Field::Date];
    let header = fields.map(|field| record.header().get(field));
    let moves: Vec<_> = record.decisions().into_iter().map(|turn| (turn.side, turn.played)).collect();
    let ending = (record.turn(), record.outcome(), record.result_mismatch());
    format!("{header:?} {:?} {} {ending:?} {moves:?}", record.settings(), record.board())
}

fn read_back(bytes: Vec<u8>) -> Vec<String> {
    let file = RecordFile::open(bytes, None, Setup::default()).unwrap();
    file.games()
        .map(|game| game.record.map_or_else(|refusal| refusal.detail, |record| essence(record.as_ref())))
        .collect()
}

/// As it is, and as Windows programs save it.
fn as_saved(text: &str) -> [Vec<u8>; 3] {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [text.into(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect(), windows.into()]
}

fn assert_reads_back(write: impl Fn(BoxedRecord, &mut Export) -> String) {
    let mut rng = Rng::new(16);
    for game in GAMES {
        for _ in 0..60 {
            let records = random_games(catalog::find(game).unwrap(), &mut rng);
            let expected: Vec<_> = records.iter().map(|record| essence(record.as_ref())).collect();

            let mut export = Export::default();
            let text: String = records.into_iter().map(|record| write(record, &mut export)).collect();
            for file in as_saved(&text) {
                assert_eq!(read_back(file), expected, "{text}");
            }
        }
    }
}

#[test]
fn exports_read_back_the_same() {
    assert_reads_back(|record, export| record.export(export));
}

#[test]
fn states_read_back_the_same() {
    assert_reads_back(|record, _| String::from_utf8(json::line(&State::of(record))).unwrap());
}

#[test]
fn a_transcript_reads_back_with_no_board_or_settings_beside_it() {
    let mut rng = Rng::new(17);
    for game_type in GAMES.map(|game| catalog::find(game).unwrap()) {
        for _ in 0..100 {
            let record = random_game(game_type, &mut rng);
            let transcript = record.standalone_transcript();

            let mut copy = game_type.rules.read_transcript(&transcript, &Setup::default()).unwrap();
            *copy.header_mut() = record.header().clone();
            assert_eq!(essence(copy.as_ref()), essence(record.as_ref()), "{transcript}");
        }
    }
}

#[test]
fn a_suite_has_each_position_that_taking_back_moves_leads_to() {
    let mut rng = Rng::new(18);
    for game_type in GAMES.map(|game| catalog::find(game).unwrap()) {
        for _ in 0..12 {
            let mut record = random_game(game_type, &mut rng);
            if record.turn().is_some() {
                record.play_text(None, pick(&["resign", "timeout"], &mut rng)).unwrap();
            }
            // An export has no seed, so its dice are known only from its moves.
            let text = match rng.below(2) {
                0 => record.export(&mut Export::default()).into_bytes(),
                _ => json::line(&State::of(record)),
            };
            let file = RecordFile::open(text, None, Setup::default()).unwrap();

            let whole = file.games().next().unwrap().record.unwrap();
            if whole.outcome().is_none() && whole.move_count() == 0 {
                continue;
            }
            let earlier = std::iter::successors(whole.undone(1).ok(), |later| later.undone(1).ok());
            let has_choice = |record: &BoxedRecord| {
                record.require_mover().is_ok() && record.phase() != "marking" && record.legal().len() > 1
            };
            let question = |record: BoxedRecord| (record.board(), record.dice(), record.into_events());
            let mut expected: Vec<_> = earlier.filter(has_choice).map(question).collect();
            expected.reverse();

            let found: Vec<_> = exercises(&file).map(|exercise| question(exercise.unwrap().record)).collect();
            assert!(found == expected, "{} for {}: {}", found.len(), expected.len(), file.text());
            assert_eq!(by_game(&file).next().unwrap().unwrap().count_left().unwrap(), expected.len());
        }
    }
}

/// Taking back one move at a time needs many minutes and gigabytes for these.
#[test]
fn a_suite_reads_long_games_in_linear_time_and_refuses_longer_ones() {
    let game = |moves: usize| {
        let go = catalog::find("go").unwrap();
        let mut record = go.rules.start(&Setup::default()).unwrap();
        let mut rng = Rng::new(19);
        while record.move_count() < moves {
            let stones: Vec<_> = record.legal().into_iter().filter(|text| text != "pass").collect();
            let chosen = if stones.is_empty() { "pass" } else { &stones[rng.below(stones.len())] };
            record.play_text(None, chosen).unwrap();
        }
        record.play_text(None, "timeout").unwrap();
        record.export(&mut Export::default())
    };
    let open = |text: String| RecordFile::open(text.into_bytes(), None, Setup::default()).unwrap();

    let (file, began) = (open(game(4000).repeat(4)), std::time::Instant::now());
    let count: usize = by_game(&file).map(|game| game.unwrap().count_left().unwrap()).sum();
    assert!(count > 15_000 && began.elapsed().as_secs() < 30, "{count} in {:?}", began.elapsed());

    let refusal = exercises(&open(game(4001))).next().unwrap().err().unwrap();
    assert!(refusal.detail.contains("Game 1") && refusal.detail.contains("4001 moves"), "{refusal}");
}

/// Whichever `]` is lost, the reader never gives a game that differs from the whole one without a word.
#[test]
fn sgf_that_has_lost_a_bracket_is_the_same_game_or_is_refused() {
    let whole = "(;GM[1]FF[4]SZ[9]PB[Ann]PW[Bo]KM[7.5]RU[Chinese]EV[Cup]AB[aa]C[Hm];B[ee]C[Good](;W[cc];B[gg])(;W[gc]))";
    let expected = read_back(whole.into());
    for (index, _) in whole.match_indices(['[', ']', '(', ')']) {
        let damaged = [&whole[..index], &whole[index + 1..]].concat();
        let file =
            RecordFile::open(damaged.clone().into_bytes(), catalog::find("go"), Setup::default()).unwrap();
        let games: Result<Vec<_>, _> =
            file.games().map(|game| game.record.map(|record| essence(record.as_ref()))).collect();
        assert!(games.is_err() || games == Ok(expected.clone()), "{damaged}: {games:?}");
    }
}
