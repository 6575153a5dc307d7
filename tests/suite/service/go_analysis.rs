//! Go's analysis, as GUIs ask for it over GTP and as the routes give it.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use super::harness::{Server, command, list, output_for, words};

/// Black has the left of a 5x5 board, and White the two columns on the right.
fn walls() -> String {
    let rows = (1..=5).map(|row| format!("play b c{row}\nplay w d{row}\n"));
    format!("boardsize 5\nkomi 0.5\n{}", rows.collect::<String>())
}

/// The word after the first `key` of a line.
fn value<'a>(line: &'a str, key: &str) -> &'a str {
    line.split(' ').skip_while(|&word| word != key).nth(1).unwrap_or_else(|| panic!("no {key} in {line}"))
}

/// Sends `setup` and an analysis command, and reads so many reports before it sends another command.
fn live_reports(setup: &str, analyse: &str, count: usize) -> Vec<String> {
    let mut engine =
        command(&["engine", "--game", "go"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = engine.stdin.take().unwrap();
    let mut lines = BufReader::new(engine.stdout.take().unwrap()).lines().map(Result::unwrap);

    writeln!(input, "{setup}7 {analyse}").unwrap();
    assert!(lines.any(|line| line == "=7"));
    let reports = lines.by_ref().take(count).collect();

    writeln!(input, "8 name\nquit").unwrap();
    let rest: Vec<String> = lines.skip_while(|line| line.starts_with("info ")).collect();
    assert_eq!(rest[..2], ["", "=8 Outflank"]);
    assert!(engine.wait().unwrap().success());
    reports
}

#[test]
fn an_analysis_grows_one_tree_until_the_next_command() {
    let reports = live_reports("boardsize 9\nplay b e5\n", "kata-analyze 5 rootInfo true", 4);
    let root_visits =
        |report: &String| value(report.split_once("rootInfo").unwrap().1, "visits").parse().unwrap();
    let visits: Vec<u32> = reports.iter().map(root_visits).collect();
    assert!(visits.is_sorted() && visits[3] > visits[0], "{visits:?}");
}

#[test]
fn katagos_figures_are_the_movers() {
    for (side, sign) in [("b", 1.0), ("w", -1.0)] {
        let report =
            live_reports(&walls(), &format!("kata-analyze {side} interval 5 ownership true maxmoves 1"), 1)
                .remove(0);
        let (info, ownership) = report.split_once(" ownership ").unwrap();
        let ownership: Vec<f64> = ownership.split(' ').map(|owner| owner.parse().unwrap()).collect();
        assert_eq!((info.matches("info ").count(), ownership.len()), (1, 25));

        let [winrate, lead] = ["winrate", "scoreLead"].map(|key| value(info, key).parse::<f64>().unwrap());
        assert!(sign * ownership[0] > 0.0 && sign * lead > 0.0 && sign * (winrate - 0.5) > 0.0, "{report}");
    }
}

#[test]
fn leela_zeros_figures_are_whole_numbers_and_its_filters_hold() {
    let report =
        live_reports("boardsize 9\n", "lz-analyze 10 allow b c3,e5,g7 1 avoid b E5 1 avoid w C3 1", 1)
            .remove(0);
    for info in report.split("info ").skip(1) {
        assert!(["C3", "G7"].contains(&value(info, "move")), "{report}");
        assert!(
            ["winrate", "prior"]
                .iter()
                .all(|key| value(info, key).parse().is_ok_and(|share: u32| share <= 10_000))
        );
    }
}

#[test]
fn a_move_with_its_analysis_is_played() {
    let script = "boardsize 9\nkata-genmove_analyze b ownership true\nundo\nundo\nlz-analyze b nonsense 1\n";
    let output = output_for(&words("engine --game go --level 6", &[]), script);
    let responses: Vec<&str> = output.split_terminator("\n\n").map(str::trim).collect();
    let ["=", info, play] = responses[1].lines().collect::<Vec<_>>()[..] else { panic!("{output}") };
    assert_eq!(play, format!("play {}", value(info, "move")));
    assert_eq!(responses[2..], ["=", "? cannot undo", "? syntax error"]);
}

#[test]
fn each_view_that_gogui_is_told_of_answers() {
    let ask = |script: &str| output_for(&words("engine --game go", &[]), script);
    let views = ask("gogui-analyze_commands\n");
    let commands: Vec<&str> = views.trim().lines().map(|view| view.rsplit('/').next().unwrap()).collect();
    let output = ask(&(walls() + &commands.join("\n")));
    assert!(commands.len() == 5 && !output.contains('?'), "{output}");

    let ownership = output.split("\n\n").nth(12).unwrap();
    assert_eq!(ownership.lines().skip(1).map(|row| row.split(' ').count()).collect::<Vec<_>>(), [5; 5]);
}

#[test]
fn gtps_handicaps_fit_each_board() {
    let script = "boardsize 6\nfixed_handicap 2\nplace_free_handicap 9\nboardsize 8\nfixed_handicap 5\nfixed_handicap 4\n";
    let output = output_for(&words("engine --game go", &[]), script);
    let responses: Vec<&str> = output.split_terminator("\n\n").map(str::trim).collect();
    let too_many = "? invalid number of stones";
    assert_eq!(responses, ["=", too_many, "= B2 E5 B5 E2", "=", too_many, "= C3 F6 C6 F3"]);
}

#[tokio::test]
async fn only_go_has_points_visits_and_ownership() {
    let server = Server::start();
    let game = json!({"size": 7, "transcript": "D4", "level": 6});
    let chosen = server.post("/v1/go/move", game.clone()).await;
    assert!(chosen["points"].is_number() && chosen["visits"].as_u64() > Some(0));
    assert!(list(&chosen["ownership"]).len() == 49 && chosen["ownership"][24].as_f64() > Some(0.0));

    let analysis = server.post("/v1/go/analyse", game).await;
    let visits: u64 = list(&analysis["moves"]).iter().map(|scored| scored["visits"].as_u64().unwrap()).sum();
    assert_eq!((visits, list(&analysis["moves"]).len(), list(&analysis["ownership"]).len()), (30, 49, 49));

    let reversi = server.post("/v1/reversi/move", json!({"transcript": "f5", "level": 1})).await;
    assert!(["points", "visits", "ownership"].iter().all(|field| reversi.get(field).is_none()));
}
