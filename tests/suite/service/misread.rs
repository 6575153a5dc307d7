//! Files that are easily read wrongly. Each is read as its author meant it, or is refused by name.

use serde_json::{Value, json};

use super::harness::{
    Server, assert_exits, assert_mentions, column, file, input, json_lines, json_of, list, output_for,
    problem, run,
};

/// Each game's state, or its problem.
fn games(path: &str) -> Vec<Value> {
    json_lines(&run(&["replay", "--json", path]).1)
}

#[track_caller]
fn only_game(path: &str) -> Value {
    let [game] = &games(path)[..] else { panic!("{path} has not one game: {:?}", run(&["replay", path])) };
    game.clone()
}

fn game_in(content: impl AsRef<[u8]>) -> Value {
    let path = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&path, content).unwrap();
    only_game(path.path().to_str().unwrap())
}

#[track_caller]
fn moves(state: &Value) -> Vec<&str> {
    let events = state["events"].as_array().unwrap_or_else(|| panic!("{state}"));
    events.iter().filter(|event| event["actor"] != "sys").filter_map(|event| event["move"].as_str()).collect()
}

#[test]
fn a_value_never_swallows_the_next_property() {
    let path = input("damaged-utf8.sgf");
    let refused = only_game(&path);
    assert_mentions(&refused["detail"], "runs on into `");
    assert_mentions(&refused["detail"], "encoding was guessed to be");

    let chosen = json_of(&["replay", &path, "--encoding", "utf-8"]);
    assert_eq!(
        json!([chosen["players"], chosen["komi"]]),
        json!([{"black": "白云", "white": "王大山"}, 7.5])
    );

    // The Fox server's own files are known to be UTF-8.
    let signed = [b"(;AP[foxwq]", &std::fs::read(path).unwrap()[2..]].concat();
    assert_eq!(game_in(signed)["players"], chosen["players"]);
    assert_mentions(&game_in("(;SZ[9]PB[annPW[bo];B[ee])")["detail"], "runs on into `PW`");
}

#[tokio::test]
async fn a_guessed_encoding_is_named_and_another_can_be_chosen() {
    let server = Server::start();
    for (name, bytes, label) in [
        ("Hélène", &b"H\xe9l\xe8ne"[..], "windows-1252"),
        ("Anaïs", b"Ana\xefs", "windows-1252"),
        ("山田", b"\x8e\x52\x93\x63", "shift_jis"),
        ("Иван", b"\xc8\xe2\xe0\xed", "windows-1251"),
    ] {
        let roster = [b"name,url\n", bytes, b",level:1\n"].concat();
        let guessed = server.upload("/v1/rosters/read", roster.clone()).await;
        let notice = &guessed["notices"][0];
        assert_eq!(json!([notice["line"], notice["field"]]), json!([2, "encoding"]));
        assert_mentions(&notice["detail"], guessed["bots"][0]["name"].as_str().unwrap());

        let chosen = server.upload(&format!("/v1/rosters/read?encoding={label}"), roster.clone()).await;
        assert_eq!(json!([chosen["bots"][0]["name"], chosen["notices"]]), json!([name, []]));

        let path = file("encoded-roster.csv", roster);
        let line = ["match", "level:0", "--games", "2", "--bots", &path];
        assert_exits(&line, 0, "name that with `--encoding`");
        assert!(
            list(&json_of(&[&line[..], &["--encoding", label]].concat())["players"]).contains(&name.into())
        );

        let pgn = [b"[Black \"", bytes, b"\"]\n1. f5 d6"].concat();
        assert_eq!(server.upload("/v1/games/read", pgn.clone()).await["notices"][0]["field"], "encoding");
        let read = server.upload(&format!("/v1/games/read?encoding={label}"), pgn).await;
        assert_eq!(json!([read["games"][0]["players"]["black"], read["notices"]]), json!([name, []]));
    }
    let unknown =
        problem(server.uploading("/v1/games/read?encoding=klingon", "f5"), 400, "bad_request").await;
    assert_eq!(unknown["field"], "encoding");
}

#[test]
fn loadsgf_reads_a_file_as_replay_does() {
    let shift_jis = b"(;CA[Shift_JIS]SZ[9]PB[\x94\x5c];B[ee];W[cc])".to_vec();
    let utf16 = "\u{feff}(;SZ[9]PB[能];B[ee];W[cc])".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [shift_jis, utf16] {
        let commands = format!("loadsgf {}\nplay w E5\nplay b C7\n", file("loaded.sgf", content));
        let replies = output_for(&["engine", "--game", "go"], &commands);
        assert!(replies.starts_with('=') && replies.matches("? illegal move").count() == 2, "{replies}");
    }
}

#[test]
fn a_result_that_cannot_be_understood_contradicts_nothing() {
    for name in ["winner.csv", "ggs-komi.ggf"] {
        assert_eq!(run(&["replay", "--strict", &input(name)]).0, 0, "{name}");
    }
    let with_komi = std::fs::read_to_string(input("ggs-komi.ggf")).unwrap();
    for (komi, result, is_contradicted) in
        [("2", "+62.00", false), ("2", "+64.00", true), ("2.5", "-61.50", true)]
    {
        let game = game_in(with_komi.replace("2.5", komi).replace("+61.50", result));
        assert_eq!(game["result_mismatch"].is_string(), is_contradicted, "{komi} {result}");
    }
}

#[test]
fn the_names_turn_with_the_board() {
    let game = only_game(&input("white-first.pdn"));
    assert_eq!(
        json!([game["players"], game["recorded_result"]]),
        json!([{"black": "ann", "white": "bo"}, "1-0"])
    );

    let row = game_in("white,black,winner,moves\nann,bo,white,1. c3-d4 f6-e5 2. d4xf6 g7xe5\n");
    assert_eq!(json!([row["players"], row["recorded_result"]]), json!([game["players"], "black"]));
}

#[test]
fn nothing_that_changes_the_position_is_skipped() {
    let game = only_game(&input("no-paren.sgf"));
    assert_eq!((moves(&game), &game["komi"]), (vec!["E5", "C7", "G3", "C3"], &json!(7.5)));
    assert_mentions(&game_in("(;SZ[9];B[ee]);W[cc];B[gg])")["detail"], "go on after");
    assert_mentions(&only_game(&input("set-pos.mat"))["detail"], "`Set Pos`");
    assert_mentions(&game_in("[GameType \"21\"]\n[SetUp \"1\"]\n1. 11-15 *")["detail"], "`SetUp`");
    assert_eq!(only_game(&input("km350.sgf"))["komi"], 7);

    let wide = format!("black,moves\nann,f5d6c3\nbo,f5d6c3{}d3\n", ",".repeat(16_384));
    assert_mentions(&games(&file("wide.csv", wide))[1]["detail"], "beyond column 16384");
    let roster = file("wide-roster.csv", format!("name,url\nann,level:1{}level:2\n", ",".repeat(16_384)));
    assert_exits(&["match", "level:0", "--bots", &roster], 2, "beyond column 16384");
}

#[test]
fn a_position_with_its_moves_below_it_is_one_opening() {
    // These moves are legal from the usual start too.
    for first_line in ["[FEN \"B:W21-32:B1-11\"]", "B:W21-32:B1-11"] {
        let path = file("one-opening.pdn", format!("{first_line}\n1. 11-15 22-18\n"));
        let report = json_of(&[
            "match",
            "a=level:0",
            "b=level:0",
            "--game",
            "checkers",
            "--games",
            "4",
            "--openings",
            &path,
        ]);
        for opening in list(&column(&report["games"], "opening")) {
            assert_mentions(opening, "FEN");
            assert_mentions(opening, "11-15 22-18");
        }
    }
}

#[test]
fn a_match_file_may_end_on_a_roll() {
    let game = only_game(&input("roll-resign.mat"));
    assert_eq!((moves(&game).len(), &game["recorded_result"]), (2, &json!("white: Wins 1 point")));
    assert_eq!(game_in(" Game 1\n a : 0   b : 0\n  1) 31:      42: 8/4 6/4\n")["status"], 422);
}

#[tokio::test]
async fn a_position_is_found_in_its_diagram() {
    let pasted = only_game(&input("xg-paste.txt"));
    assert_eq!(json!([pasted["turn"], pasted["dice"]]), json!(["white", [5, 2]]));

    let diagram = " GNU Backgammon  Position ID: 4HPwATDgc/ABMA\n                 Match ID   : cAkFAAAAAAAA\n \
                   +13-14-15-16-17-18------19-20-21-22-23-24-+     O: gnubg\n | X           O    |   | O              X |\n";
    let from_gnubg = game_in(diagram);
    assert_eq!(json!([from_gnubg["board"], from_gnubg["dice"]]), json!([pasted["board"], [2, 1]]));

    let board = std::fs::read_to_string(input("xg-paste.txt")).unwrap();
    assert_eq!(
        Server::start().post("/v1/backgammon/state", json!({"board": board})).await["dice"],
        pasted["dice"]
    );

    // A list of positions is no diagram, so a faulty one is still reported.
    let listed = games(&file("listed.txt", format!("{}\nXGID=-b--\n", board.lines().next().unwrap())));
    assert_eq!(column(&listed.into(), "code"), json!([null, "bad_board"]));
}

#[test]
fn harmless_oddities_of_sgf_are_read() {
    assert_eq!(only_game(&input("bracket.sgf"))["players"], json!({"black": "ann", "white": "bo"}));
    assert_eq!(moves(&only_game(&input("empty-pl.sgf"))), ["E5"]);
    let handicapped = only_game(&input("ha-passes.sgf"));
    assert_eq!(
        (moves(&handicapped), handicapped["board"].as_str().unwrap().matches('X').count()),
        (vec!["D16"], 2)
    );
    assert_eq!(only_game(&input("komi-words.sgf"))["komi"], 7.5);
    assert_eq!(game_in("(;KM[6目半];B[aa]])")["komi"], 6.5);
    assert_mentions(&game_in("(;KM[白贴2子];B[aa])")["detail"], "KM[");
    assert_eq!(game_in("(;SZ[5];B[cc])")["size"], 5);
}

#[test]
fn what_people_paste_is_read_or_told_what_it_lacks() {
    let named = games(&input("named-openings.txt"));
    assert_eq!(column(&named.into(), "transcript"), json!(["f5d6c3d3c4", "f5f6e6f4"]));
    assert_eq!(game_in("f5f4 Parallel")["code"], Value::Null);
    assert_eq!(game_in("f5 d6 c3 d3 oops c4")["code"], "bad_transcript");

    let board = only_game(&input("board-ggs.txt"));
    assert_eq!(json!([board["turn"], board["counts"]]), json!(["white", {"black": 3, "white": 1}]));
    assert_mentions(&only_game(&input("board-no-side.txt"))["detail"], "side to move");
    assert_mentions(&only_game(&input("quest.json"))["detail"], "give its moves as a list");
    assert_exits(&["replay", &file("header.csv", "id,winner,moves\n")], 2, "no game below it");
}

#[test]
fn wthor_takes_its_names_from_the_files_beside_it() {
    let padded = |name: &[u8], length: usize| [name, &vec![0; length - name.len()]].concat();
    let header = [20, 26, 1, 31, 1, 0, 0, 0, 0, 0, 0xea, 0x07, 8, 0, 22, 0];
    let game = padded(&[0, 0, 1, 0, 0, 0, 33, 33, 56, 64], 68);

    let folder = tempfile::tempdir().unwrap();
    for (name, records) in [
        ("WTH_2026.wtb", game),
        ("WTHOR.JOU", [padded(b"Ann", 20), padded(b"Zo\xe9", 20)].concat()),
        ("wthor.trn", padded(b"Paris Open", 26)),
    ] {
        std::fs::write(folder.path().join(name), [&header[..], &records].concat()).unwrap();
    }
    let (_, output, errors) =
        run(&["replay", "--json", folder.path().join("WTH_2026.wtb").to_str().unwrap()]);
    let read = &json_lines(&output)[0];
    assert_eq!(
        json!([read["players"], read["event"], errors]),
        json!([{"black": "Zoé", "white": "Ann"}, "Paris Open", ""])
    );
}
