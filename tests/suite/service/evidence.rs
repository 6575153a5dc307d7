//! Every loss is evidence, however like another it is.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use serde_json::{Value, json};

use super::bots::raw_url;
use super::harness::{Server, assert_exits, json_of, list, words};

/// Returns the URL of a bot that answers `giving_up` at its first move in 7 games of 10. Otherwise it plays as
/// the `server`'s level 5 does.
fn quitter(server: &Server, giving_up: &'static str) -> String {
    let address = server.url.trim_start_matches("http://").to_owned();
    let games = AtomicU32::new(0);
    raw_url(move |target, _, stream| {
        let (_, query) = target.split_once('?').unwrap();
        let board = query.split('&').find_map(|field| field.strip_prefix("board=")).unwrap();
        let is_first_move = board.matches(['X', 'O']).count() <= 5;

        let reply = if is_first_move && games.fetch_add(1, Relaxed) % 10 >= 3 {
            giving_up.to_owned()
        } else {
            let mut engine = TcpStream::connect(&address).unwrap();
            let call = format!("GET /bot/reversi?level=5&{query} HTTP/1.0\r\nHost: {address}\r\n\r\n");
            engine.write_all(call.as_bytes()).unwrap();
            let mut response = String::new();
            engine.read_to_string(&mut response).unwrap();
            response.split_once("\r\n\r\n").unwrap().1.to_owned()
        };
        let response = format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{reply}", reply.len());
        stream.write_all(response.as_bytes()).is_ok()
    })
}

fn match_of(url: &str, flags: &str) -> String {
    format!("match quitter={url} elo:0 --protocol fragment --time-ms 60000 --seed 01 {flags}")
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn a_bot_that_gives_most_games_up_is_rated_by_its_score() {
    let server = Server::start();
    for (giving_up, is_fault) in [("a1", true), ("resign", false)] {
        let line = match_of(&quitter(&server, giving_up), "--games 100");
        let report = json_of(&words(&line, &["--opening", ""]));
        let pair = &report["pairs"][0];
        assert!(number(&pair["distinct_games"]) < 40.0 && number(&pair["losses"]) >= 69.0, "{pair}");

        let score = (number(&pair["wins"]) + number(&pair["draws"]) / 2.0) / 100.0;
        let by_score = 400.0 * (score / (1.0 - score)).log10();
        assert!((number(&pair["elo"]) - by_score).abs() < 5.0 && number(&pair["elo_high"]) < -50.0, "{pair}");

        let [winner, quitter] = list(&report["standings"]) else { panic!("{report}") };
        assert_eq!(json!([quitter["name"], number(&quitter["faults"]) > 0.0]), json!(["quitter", is_fault]));
        assert!((number(&quitter["elo"]) - number(&winner["elo"]) - by_score).abs() < 5.0, "{quitter}");
    }
}

#[test]
fn a_bot_that_gives_most_games_up_fails_the_sequential_test() {
    let server = Server::start();
    let line = match_of(&quitter(&server, "a1"), "--sprt 0,50 --expect h1");
    assert_exits(&words(&line, &["--opening", ""]), 1, "the verdict is h0");
}
