//! The files that people really have, through every command and route that reads one.

use serde_json::{Value, json};

use super::harness::{START, Server, assert_mentions, file, input, json_lines, list, problem, run, scratch};

const ROUTE: &str = "/v1/games/read";
const WIPEOUT: &str = "e6f4e3f6g5d6e7f5c5";

/// Each game's state, or its problem.
fn replay(path: &str) -> Vec<Value> {
    json_lines(&run(&["replay", "--json", path]).1)
}

/// The only game of a file in `tests/inputs`.
#[track_caller]
fn only_game(name: &str) -> Value {
    let [game] = &replay(&input(name))[..] else { panic!("{name} has not one game") };
    game.clone()
}

/// The players' moves in a state.
fn moves(state: &Value) -> Vec<&str> {
    let events = state["events"].as_array().unwrap_or_else(|| panic!("{state}"));
    events.iter().filter(|event| event["actor"] != "sys").filter_map(|event| event["move"].as_str()).collect()
}

fn run_match(flags: &[&str]) -> (i32, String, String) {
    run(&[&["match", "ann=level:0", "bo=level:1", "--seed", "01", "--json"], flags].concat())
}

/// The distinct openings that a match takes from a file.
#[track_caller]
fn openings(path: &str, flags: &[&str]) -> Vec<String> {
    let (code, output, errors) = run_match(&[&["--games", "8", "--openings", path], flags].concat());
    assert_eq!(code, 0, "{errors}");

    let mut found = Vec::new();
    for game in list(&json_lines(&output)[0]["games"]) {
        let opening = game["opening"].as_str().unwrap().trim().to_owned();
        if !found.contains(&opening) {
            found.push(opening);
        }
    }
    found
}

#[test]
fn a_journal_and_a_report_replay_in_every_game() {
    for flags in [
        &["--game", "reversi", "--variant", "historic"][..],
        &["--game", "reversi", "--opening", ""],
        &["--game", "checkers"],
        &["--game", "backgammon"],
        &["--game", "backgammon", "--opening", "1. white 31: 8/5 6/5"],
        &["--game", "go", "--size", "9", "--scoring", "area"],
        &["--game", "go", "--size", "9", "--handicap", "2"],
    ] {
        let journal = scratch("replayed.ndjson");
        let (_, report, errors) = run_match(&[&["--out", &journal], flags].concat());
        let mut played = json_lines(&report).pop().unwrap_or_else(|| panic!("{errors}"));

        // Version 1 names neither the game nor its settings.
        let current = played.clone();
        played.as_object_mut().unwrap().remove("game");
        for game in played["games"].as_array_mut().unwrap() {
            game.as_object_mut().unwrap().remove("conditions");
        }

        let essence = |game: &Value, players: &Value| {
            json!([players["black"], players["white"], game["result"], game["transcript"]])
        };
        let expected: Vec<_> = list(&current["games"]).iter().map(|game| essence(game, game)).collect();
        for path in [journal, file("report.json", &report), file("report-1.json", format!("{played:#}"))] {
            let mut read: Vec<_> =
                replay(&path).iter().map(|state| essence(state, &state["players"])).collect();
            read.sort_by_key(|game| game[0].to_string());
            assert_eq!(read, expected, "{flags:?} {path}");
        }
    }
}

#[test]
fn a_torn_line_is_named_and_the_rest_are_read() {
    let stored =
        std::fs::read_to_string(format!("{}/tests/stored/match-1.ndjson", env!("CARGO_MANIFEST_DIR")))
            .unwrap();
    let torn = file("torn.ndjson", &stored[..stored.len() - 100]);

    let (code, output, _) = run(&["replay", &torn]);
    assert!(
        code == 1 && output.contains("ada against bob") && output.ends_with("3 good, 1 bad\n"),
        "{output}"
    );
    assert!(output.contains("Game 4 (line 5) is bad") && output.contains("cut short"), "{output}");
    assert_eq!(run(&["review", "--level", "1", "--number", "3", &torn]).0, 0);

    let joined = file("joined.ndjson", format!("{}\n{stored}", &stored[..stored.len() - 100]));
    assert!(run(&["replay", &joined]).1.ends_with("7 good, 1 bad\n"));
    let pasted = format!("```json\n[{}]\n```", stored.trim().replace('\n', ",\n"));
    assert!(run(&["replay", &file("pasted.json", pasted)]).1.ends_with("4 good, 0 bad\n"));
    assert_eq!(openings(&file("whole.ndjson", stored), &[]).len(), 2);
}

#[tokio::test]
async fn a_saved_stream_has_each_game_once() {
    let server = Server::start();
    let bots = [json!({"name": "ann", "level": 0}), json!({"name": "bo", "level": 1})];
    let tournament = server.stream("/v1/checkers/tournament", json!({"bots": bots, "live": true})).await;
    let game = server.stream("/v1/reversi/referee", json!({"black": bots[1], "white": bots[0]})).await;
    let saved = tournament.text().await.unwrap() + &game.text().await.unwrap();

    let read = server.upload(ROUTE, saved).await;
    let games: Vec<_> = list(&read["games"]).iter().map(|game| &game["game"]).collect();
    assert_eq!(games, ["checkers", "checkers", "reversi"]);
    assert_eq!(read["games"][2]["players"], json!({"black": "bo", "white": "ann"}));

    let again = server.upload(ROUTE, read.to_string()).await;
    assert_eq!(again["games"][2]["players"], read["games"][2]["players"]);
}

#[test]
fn openings_are_whatever_replay_reads() {
    let checkers = ["--game", "checkers"];
    assert_eq!(openings(&input("book.pgn"), &[]), ["f5d6c3d3", "f5f6e6f4"]);
    assert_eq!(openings(&input("comment.txt"), &[]), ["f5d6c3", "f5f6e6"]);
    let book = openings(&input("book.pdn"), &checkers);
    assert!(book.len() == 2 && book[1].contains("9-14 22-18 2. 5-9"), "{book:?}");

    assert_eq!(openings(&input("book.obf"), &[]).len(), 1);
    assert_eq!(openings(&input("fen.txt"), &checkers).len(), 1);
    let (code, _, errors) = run_match(&["--openings", &input("book.pdn")]);
    assert!(code == 2 && errors.contains("--game checkers"), "{errors}");
}

#[test]
fn a_whole_opening_on_each_line_stays_as_it_is_written() {
    // The second line could go on from the first.
    assert_eq!(openings(&file("lines.txt", "F5 D6\nc4e3\n"), &[]), ["F5 D6", "c4e3"]);

    let checkers = file("lines.pdn", "11-15 23-19\n11-15 22-18\n9-14\n");
    assert_eq!(openings(&checkers, &["--game", "checkers"]).len(), 3);
    assert_eq!(replay(&checkers).iter().map(|game| moves(game).len()).collect::<Vec<_>>(), [2, 2, 1]);

    let one_bad = file("one-bad.pdn", "11-15 23-19\n11-15 22-18\n9-14 9-13\n");
    let (code, _, errors) = run_match(&["--game", "checkers", "--openings", &one_bad]);
    assert!(code == 2 && errors.contains("Game 3 (line 3): Line 3"), "{errors}");
}

#[test]
fn a_board_is_a_game_and_a_game_is_a_position_to_solve() {
    assert_eq!(moves(&only_game("board-moves.txt")), ["f5", "d6", "c3"]);
    assert_eq!(only_game("book.obf")["turn"], "white");
    assert_eq!(only_game("fen.txt")["counts"], json!({"black": 11, "white": 11}));

    let solved = json_lines(&run(&["solve", "--json", &input("wrongresult.pgn")]).1);
    assert_eq!(json!([solved[0]["score"], solved[0]["move"]]), json!([64, null]));
    let (code, _, errors) = run(&["solve", &input("book.pdn")]);
    assert!(code == 2 && errors.contains("checkers"), "{errors}");
}

#[tokio::test]
async fn komi_is_in_points_however_a_server_wrote_it() {
    for (name, komi) in [("fox375.sgf", 7.5), ("km375.sgf", 7.5), ("km750.sgf", 7.5), ("fox50.sgf", 0.5)] {
        assert_eq!(only_game(name)["komi"], komi, "{name}");
    }

    let released = "(;FF[4]GM[1]SZ[19]KM[375]RU[Japanese]\n;B[pd])";
    let state = Server::start().post("/v1/go/state", json!({"transcript": released})).await;
    assert_eq!(state["komi"], 375);
}

#[tokio::test]
async fn chinese_rules_are_kept_and_counted_by_area() {
    let state = only_game("km375.sgf");
    assert_eq!(state["scoring"], "area");
    assert_mentions(&state["transcript"], "RU[Chinese]");

    // Black has five columns and White four, with a wall of nine stones each and one more of Black's.
    let server = Server::start();
    for (rules, black, white) in [("Japanese", 35.0, 27.5), ("Chinese", 45.0, 36.5), ("AGA", 45.0, 36.5)] {
        let transcript = format!("(;SZ[9]KM[0.5]RU[{rules}]AB[ea:ei][aa]AW[fa:fi];B[];W[])");
        let mut state = server.post("/v1/go/state", json!({"transcript": transcript})).await;
        for chosen in ["done", "accept"] {
            state["move"] = chosen.into();
            state = server.post("/v1/go/play", state).await;
        }

        let score = ["black", "white"].map(|side| state["result"]["score"][side].as_f64().unwrap());
        assert_eq!(score, [black, white], "{rules}");
        assert_mentions(&state["transcript"], &format!("RU[{rules}]"));
        assert_eq!(state["events"][0]["payload"].get("scoring").is_some(), rules != "Japanese");
    }
}

#[test]
fn sgf_is_read_in_the_encoding_that_it_names() {
    for (name, count) in [("sjis-name.sgf", 2), ("sjis-5d.sgf", 2), ("sjis-comment.sgf", 5)] {
        assert_eq!(moves(&only_game(name)).len(), count, "{name}");
    }
    assert_eq!(only_game("sjis-name.sgf")["players"]["black"], "山田能");
    assert_eq!(only_game("gb-re.sgf")["recorded_result"], "黑中盘胜");
}

#[tokio::test]
async fn go_records_may_leave_things_out() {
    assert_eq!(moves(&only_game("nosemi.sgf")), ["Q16", "D4"]);
    assert_eq!(moves(&only_game("twice.sgf")), ["E5", "C7", "pass", "G3", "C3"]);

    let server = Server::start();
    let request = json!({"board": ".".repeat(81), "turn": "black", "handicap": 2, "move": "E5"});
    let played = server.post("/v1/go/play", request).await;
    let read = server.post("/v1/go/state", json!({"transcript": played["transcript"]})).await;
    assert_eq!(read["board"], played["board"]);
}

#[test]
fn a_result_that_the_moves_contradict_is_reported() {
    let path = input("wrongresult.pgn");
    let (code, output, _) = run(&["replay", &path]);
    assert!(code == 0 && output.contains("The moves give 64-0, and the file 0-64."), "{output}");
    assert_eq!(run(&["replay", "--strict", &path]).0, 1);
    assert_mentions(&only_game("wrongresult.pgn")["result_mismatch"], "64-0");

    for result in ["64-0", "13-0", "1-0", "*"] {
        let sound = file("sound.pgn", format!("[Result \"{result}\"]\n{WIPEOUT}"));
        assert_eq!(run(&["replay", "--strict", &sound]).0, 0, "{result}");
    }
}

#[test]
fn another_variant_is_refused_by_name() {
    assert_mentions(&only_game("anti.ggf")["detail"], "anti-Othello");
    assert_mentions(&only_game("ten.ggf")["detail"], "10x10");
    assert_mentions(&replay(&file("chess.sgf", "(;GM[3];W[e2e4])"))[0]["detail"], "chess");
    assert_mentions(&replay(&file("big.pdn", "[GameType \"20\"]\n1. 32-28 *"))[0]["detail"], "nternational");
}

#[test]
fn a_table_has_a_game_in_each_row() {
    let games = replay(&input("eothello.csv"));
    assert_eq!(games.iter().map(|game| &game["transcript"]).collect::<Vec<_>>(), [WIPEOUT; 2]);

    let table =
        format!("Cup;;\r\nMoves;Black;White;Result\r\n{WIPEOUT};Zoé;\"Bo; Jr\";64-0\r\nf5a1;Cy;Di;\r\n");
    let games = replay(&file("table.csv", table));
    assert_eq!(games[0]["players"], json!({"black": "Zoé", "white": "Bo; Jr"}));
    assert_mentions(&games[1]["detail"], "(a1) on line 4");

    let score_sheet = replay(&file("sheet.csv", "Move,Black,White\n1,11-15,23-19\n2,8-11,22-17"));
    assert_eq!(score_sheet.iter().map(|game| moves(game).len()).collect::<Vec<_>>(), [4]);
}

#[tokio::test]
async fn checkers_is_read_as_servers_write_it() {
    assert_eq!(moves(&only_game("playstrategy.pdn")), ["11-15", "22-18", "15x22", "25x18"]);
    assert_eq!(only_game("playstrategy.pdn")["players"], json!({"black": "ann", "white": "bo"}));
    assert_eq!(moves(&only_game("variant.pdn")), ["11-15"]);

    let server = Server::start();
    let state = async |request| server.post("/v1/checkers/state", request).await;
    let hop_by_hop = state(json!({"transcript": "[FEN \"B:W6,14,32:B2\"] 1. 2x9 9x18 32-28"})).await;
    assert_eq!(moves(&hop_by_hop).len(), 2);
    assert_eq!(moves(&state(json!({"transcript": "1. f6e5 c3d4 *"})).await), ["11-15", "22-18"]);

    let plain = state(json!({"board": "B:W22:B11"})).await;
    for board in ["[FEN \"B:W22:B11\"]", "B:Wc3:Bf6"] {
        assert_eq!(state(json!({"board": board})).await["board"], plain["board"], "{board}");
    }

    for (transcript, named) in
        [("1. 11-15 /FEN \"B:W22:B11\"/ 11-16", "/FEN/"), ("1. 11-15 22/18 2. 15x22", "22/18")]
    {
        let reply =
            server.posting("/v1/checkers/state", &json!({"transcript": transcript})).send().await.unwrap();
        assert_eq!(reply.status(), 422);
        assert!(reply.text().await.unwrap().contains(named), "{transcript}");
    }
}

#[tokio::test]
async fn backgammon_is_read_as_servers_write_it() {
    assert_eq!(moves(&only_game("galaxy-no-moves.txt")).len(), 0);
    assert_eq!(moves(&only_game("galaxy-resign.txt")).len(), 3);
    assert_eq!(moves(&only_game("gnubg.sgf")), ["8/5 6/5"]);

    let server = Server::start();
    let state = server.post("/v1/backgammon/state", json!({"board": "4HPwATDgc/ABMA:cIgUAAAAAAAA"})).await;
    assert_eq!(json!([state["counts"]["white"], state["dice"]]), json!([167, [1, 5]]));
}

#[tokio::test]
async fn the_perl_engines_logs_are_read() {
    let server = Server::start();
    let transcript = "1. white 31: 8/5 6/5\n[result white single abandoned]";
    let result = &server.post("/v1/backgammon/state", json!({"transcript": transcript})).await["result"];
    assert_eq!(json!([result["winner"], result["reason"]]), json!(["white", "abandoned"]));

    let mut events = server.post("/v1/go/state", json!({"size": 9})).await["events"].take();
    events[0]["payload"]["first"] = "w".into();
    assert_eq!(server.post("/v1/go/state", json!({"events": events})).await["turn"], "white");
}

#[tokio::test]
async fn the_route_gives_each_game_or_its_problem() {
    let server = Server::with(&["--max-file-bytes", "1000", "--max-events", "8"]);
    let pgn =
        b"[Event \"Cup\"]\n[Date \"2026.10.01\"]\n[Black \"Zo\xe9 Martin\"]\n[Result \"1-0\"]\n1. F5 D6\n\n\
                [White \"Bo\"]\n1. F5 A1\n\n[White \"Cy\"]\ne6f4e3f6g5d6e7f5c5";
    let read = server.upload(ROUTE, pgn).await;
    let [good, bad, long] = list(&read["games"]) else { panic!("{read}") };

    let fields = ["game", "line", "event", "date", "recorded_result", "transcript"].map(|field| &good[field]);
    assert_eq!(json!(fields), json!(["reversi", 1, "Cup", "2026.10.01", "1-0", "f5d6"]));
    assert_eq!(good["players"], json!({"black": "Zoé Martin", "white": null}));
    assert_eq!(
        json!([bad["line"], bad["players"]["white"], bad["problem"]["code"]]),
        json!([7, "Bo", "no_flip"])
    );
    assert_eq!(json!([bad["events"], long["problem"]["code"]]), json!([null, "too_large"]));

    let from_board = server.upload(ROUTE, format!("{START} O f4")).await["games"][0].take();
    for field in ["events", "transcript"] {
        assert_eq!(moves(&server.post("/v1/reversi/state", json!({field: from_board[field]})).await), ["f4"]);
    }

    assert_eq!(server.upload(&format!("{ROUTE}?game=go"), "E5 C3").await["games"][0]["game"], "go");
    problem(server.uploading(&format!("{ROUTE}?game=chess"), "e4"), 400, "bad_request").await;
    problem(server.uploading(ROUTE, "Dear all"), 400, "bad_request").await;
    problem(server.uploading(ROUTE, "f5d6\n".repeat(201)), 413, "too_large").await;
}

#[tokio::test]
async fn a_state_keeps_its_players_through_play_and_export() {
    let server = Server::start();
    let mut state =
        server.post("/v1/go/state", json!({"transcript": "(;SZ[9]PB[Ann]EV[Cup]DT[2026];B[ee])"})).await;
    state["move"] = "C3".into();
    let played = server.post("/v1/go/play", state).await;
    assert_eq!(
        json!([played["players"]["black"], played["event"], played["date"]]),
        json!(["Ann", "Cup", "2026"])
    );

    let (_, exported, _) = run(&["replay", "--export", &file("state.json", played.to_string())]);
    assert!(exported.contains("PB[Ann]EV[Cup]DT[2026]"), "{exported}");
}
