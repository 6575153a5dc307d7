//! `replay` and `report` read a stored tournament alike, in whatever form it has been kept.

use std::fs;

use serde_json::{Value, json};

use super::harness::{Server, assert_exits, column, file, json_lines, json_of, list, run, scratch, words};

const MATCH: &str = "match Zoé=level:0 Hélène=level:1 --game checkers --games 4";

/// Plays a match, and returns its journal's text and its report.
fn played(name: &str) -> (String, Value) {
    let path = scratch(name);
    let report = json_of(&words(MATCH, &["--out", &path]));
    (fs::read_to_string(path).unwrap(), report)
}

/// Each game's players and moves, in an order that does not depend on the file's.
fn essence(games: impl Iterator<Item = (Value, Value)>) -> Vec<String> {
    let describe =
        |(players, moves): (Value, Value)| format!("{} {} {moves}", players["black"], players["white"]);
    let mut games: Vec<_> = games.map(describe).collect();
    games.sort();
    games
}

fn of_report(report: &Value) -> Vec<String> {
    essence(list(&report["games"]).iter().map(|game| (game.clone(), game["transcript"].clone())))
}

fn replayed(path: &str) -> Vec<String> {
    let states = json_lines(&run(&["replay", "--json", path]).1);
    let good = states.iter().filter(|state| state["game"] == "checkers");
    essence(good.map(|state| (state["players"].clone(), state["transcript"].clone())))
}

#[test]
fn replay_and_report_find_the_same_games_in_every_form() {
    let (text, report) = played("alike.ndjson");
    let lines = json_lines(&text);
    let end = json!({"type": "end", "report": report});
    // A resumed run streams only its new games, whose indices may be those of others that it has renumbered.
    let mut resumed = lines[1].clone();
    resumed["game"]["index"] = lines[2]["game"]["index"].clone();

    let texts = [
        text.clone(),
        format!("# Spring Open\n{text}{{\"type\":\"of a later release\"}}\n"),
        format!("```json\n{:#}\n```", json!(lines)),
        format!("{text}{end}"),
        format!("{text}{report}"),
        format!("{}\n{resumed}\n{end}", lines[0]),
        json!([lines[0], lines[1], end]).to_string(),
        format!("{report:#}"),
        format!("{report}\n{report}"),
        json!([report]).to_string(),
        report["games"].to_string(),
    ];
    let utf16 = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let encoded: [Vec<u8>; 3] = [
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.chars().map(|letter| letter as u8).collect(),
        // A crash tore a line inside a letter, and the file system filled the rest with zeros.
        [text.as_bytes(), b"{\"type\":\"absent\",\"bot\":{\"name\":\"Zo\xc3\0\0\0"].concat(),
    ];

    for (number, form) in texts.map(String::into_bytes).into_iter().chain(encoded).enumerate() {
        let path = file("alike-form.json", form);
        assert_eq!(of_report(&json_of(&["report", &path])), of_report(&report), "form {number}");
        assert_eq!(replayed(&path), of_report(&report), "form {number}");
    }
}

#[test]
fn a_line_that_report_refuses_is_bad_in_replay_too() {
    let (text, _) = played("damaged.ndjson");
    for (damaged, cause) in [
        (text.replacen("\"version\":2", "\"version\":3", 1), "A later release"),
        (text.clone() + "{\"type\":\"stage\",\"stage\":-1}\n", "damaged"),
        (text.clone() + "{\"type\":\"withdraw\"}\n", "damaged"),
        (text.replace("Zoé", " Zoé"), "not a bot's name"),
    ] {
        let path = file("damaged-form.ndjson", damaged);
        assert_exits(&["report", &path], 2, cause);
        let (code, output, _) = run(&["replay", &path]);
        assert!(code == 1 && output.contains(cause), "{output}");
    }
}

#[test]
fn a_list_is_not_added_to_and_the_refusal_says_how_to_go_on() {
    let (text, report) = played("listed.ndjson");
    let content = json!(json_lines(&text)).to_string();
    let (listed, new) = (file("listed.json", &content), scratch("unlisted.ndjson"));
    assert_exits(&words(MATCH, &["--out", &listed]), 2, "give it to `--finished`, and a new file to `--out`");
    assert_eq!(fs::read_to_string(&listed).unwrap(), content);

    assert_eq!(json_of(&words(MATCH, &["--finished", &listed, "--out", &new]))["stored_games"], 4);
    assert_eq!(json_of(&["report", &new])["games"], report["games"]);
}

#[cfg(unix)]
#[test]
fn a_journal_that_has_to_be_rewritten_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (text, _) = played("linked.ndjson");
    let (target, link) = (file("linked-target.ndjson", text.replace('\n', "\r\n")), scratch("linked-link"));
    fs::set_permissions(&target, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&target, &link).unwrap();

    json_of(&words(&MATCH.replace("--games 4", "--games 6"), &["--out", &link]));
    assert_eq!(list(&json_of(&["report", &target])["games"]).len(), 6);
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o600);
}

#[tokio::test]
async fn the_standings_say_which_lines_of_the_journal_count() {
    let path = scratch("counted.ndjson");
    json_of(&words("match a=level:0 b=level:1 c=level:1 --out", &[&path]));
    json_of(&words("match d=level:0 a=level:1 b=level:1 c=level:1 --rerun a --withdraw c --out", &[&path]));
    let journal = json_lines(&fs::read_to_string(&path).unwrap());

    let (server, route) = (Server::start(), "/v1/reversi/report");
    let report = server.post(route, json!({"journal": journal})).await;
    let standings = server.post(route, json!({"journal": journal, "output": "standings"})).await;
    let id_on = |line: &Value| journal[line["at"].as_u64().unwrap() as usize]["game"]["game_id"].clone();
    let ids: Value = list(&standings["game_lines"]).iter().map(id_on).collect();
    assert_eq!((list(&ids).len(), &ids), (6, &column(&report["games"], "game_id")));
    assert_eq!(column(&standings["game_lines"], "index"), column(&report["games"], "index"));
    server.post(route, standings).await;
}
