//! Rosters as forms and spreadsheets export them, on the command line and over HTTP.

use std::time::Duration;

use serde_json::{Value, json};
use wiremock::matchers::any;
use wiremock::{Mock, MockServer, ResponseTemplate};

use super::harness::{Server, assert_mentions, file, input, json_lines, list, problem, run};

const ROUTE: &str = "/v1/rosters/read";

fn run_match(roster: &str, flags: &[&str]) -> (i32, Value, String) {
    let (code, output, errors) =
        run(&[&["match", "--json", "--seed", "01", "--bots", roster], flags].concat());
    (code, json_lines(&output).pop().unwrap_or_default(), errors)
}

#[tokio::test]
async fn each_form_gives_its_teams_at_both_doors() {
    let server = Server::start();
    for (name, [first, second], first_level) in [
        ("forms.csv", ["Ants", "Bees"], 0),
        ("msforms.csv", ["Ants", "Bees"], 0),
        ("forms-ja.csv", ["あり", "はち"], 0),
        ("firstlast.csv", ["Ann Lee", "Ann Ray"], 0),
        ("resubmit.csv", ["Ants", "Bees"], 2),
        ("cp1252.csv", ["Ann’s bot", "Bees"], 0),
        ("sjis.csv", ["山田", "佐藤"], 0),
    ] {
        let roster = server.upload(ROUTE, std::fs::read(input(name)).unwrap()).await;
        assert_eq!(
            roster["bots"],
            json!([{"name": first, "level": first_level}, {"name": second, "level": 1}])
        );
        assert_eq!(roster["problems"], json!([]), "{name}");

        let over_http =
            server.post("/v1/reversi/tournament", json!({"bots": roster["bots"], "seed": "01"})).await;
        let (code, report, errors) = run_match(&input(name), &[]);
        assert_eq!((code, &report["games"][0]["black"]), (0, &json!(first)), "{errors}");
        assert_eq!(report["games"][0]["transcript"], over_http["games"][0]["transcript"]);
    }
}

#[test]
fn a_row_that_is_sent_again_gets_a_notice_with_both_lines() {
    let (_, _, errors) = run_match(&input("resubmit.csv"), &[]);
    assert!(errors.contains("`Ants` is on line 2 and on line 4; the later one is used."), "{errors}");
}

#[tokio::test]
async fn a_workbook_is_told_to_be_saved_as_csv() {
    let (code, _, errors) = run_match(&input("roster.xlsx"), &[]);
    assert!(code == 2 && errors.contains("save it as CSV"), "{errors}");

    let server = Server::start();
    let request = server.uploading(ROUTE, std::fs::read(input("roster.xlsx")).unwrap());
    assert_mentions(&problem(request, 400, "bad_request").await["detail"], "save it as CSV");
}

#[tokio::test]
async fn all_bad_rows_are_named_at_once() {
    let text = "Name,URL\nAnn,level:0\nBo,\nCy,level:99\nDi,http://\n";
    let roster = Server::start().upload(ROUTE, text).await;
    let lines: Vec<_> = list(&roster["problems"]).iter().map(|problem| &problem["line"]).collect();
    assert_eq!(json!([list(&roster["bots"]).len(), lines]), json!([1, [3, 4, 5]]));

    let (code, _, errors) = run_match(&file("bad-rows.csv", text), &[]);
    assert!(code == 2 && ["line 3", "line 4", "line 5"].iter().all(|line| errors.contains(line)), "{errors}");
}

#[tokio::test]
async fn a_column_is_chosen_by_its_header_or_its_number() {
    let text = "Kuka,Mikä,Eka,Toka\nAnn,Ants,level:0,level:1\nBo,Bees,level:2,level:3";
    let server = Server::start();
    let roster = server.upload(&format!("{ROUTE}?name_column=2&bot_column=Toka"), text).await;
    assert_eq!(roster["bots"], json!([{"name": "Ants", "level": 1}, {"name": "Bees", "level": 3}]));
    problem(server.uploading(&format!("{ROUTE}?column=2"), text), 400, "bad_request").await;

    let path = file("two-readings.csv", text);
    let (code, _, errors) = run_match(&path, &[]);
    assert!(code == 2 && errors.contains("--bot-column"), "{errors}");
    let (code, report, _) = run_match(&path, &["--name-column", "mikä", "--bot-column", "4"]);
    assert_eq!((code, &report["games"][0]["conditions"]["white"]["bot"]), (0, &json!("level 3")));
}

#[tokio::test]
async fn a_bot_gets_its_own_headers_and_clock() {
    let bot = MockServer::start().await;
    let silence = ResponseTemplate::new(200).set_delay(Duration::from_secs(60));
    Mock::given(any()).respond_with(silence).mount(&bot).await;

    let text =
        format!("Name,URL,Protocol,Headers,time_ms\nAnn,{},json,X-Key: own,70\nBo,level:0,,,", bot.uri());
    let flags = ["--time-ms", "600000", "--warmup-ms", "0", "--header", "x-key: shared"];
    let (code, report, errors) = run_match(&file("own-clock.csv", text), &flags);
    assert_eq!(code, 0, "{errors}");

    let game = &report["games"][0];
    let clocks = ["black", "white"].map(|side| &game["conditions"][side]["clock"]["time_ms"]);
    assert_eq!(json!([game["fault"]["code"], clocks]), json!(["timeout", [70, 600_000]]));

    let request = &bot.received_requests().await.unwrap()[0];
    assert_eq!(request.headers.get_all("x-key").iter().collect::<Vec<_>>(), ["own"]);
    assert_eq!(request.body_json::<Value>().unwrap()["time_ms"], 70);
}

#[tokio::test]
async fn a_roster_of_nothing_but_equals_signs_is_answered() {
    let server = Server::start();
    for length in [100_000, 2_000_000] {
        let roster = server.upload(ROUTE, "=".repeat(length)).await;
        assert_eq!(json!([roster["bots"], roster["problems"][0]["line"]]), json!([[], 1]));
    }
}
