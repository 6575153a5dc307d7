//! The files that the release wrote, in `tests/stored/88ba862`, still open whole and resume.

use serde_json::{Value, json};

use super::recorded::assert_keeps;
use crate::service::harness::{Server, file, json_lines, json_of, list, run, words};

fn path_of(name: &str) -> String {
    format!("{}/tests/stored/88ba862/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn read(path: &str) -> String {
    std::fs::read_to_string(path).unwrap()
}

/// A `match --out` file, with what the release made of it.
struct Tournament {
    name: String,
    /// The arguments of the `match` command that wrote it.
    arguments: String,
    report: Value,
    /// If the run was cut off, this has the games and pairings that the release went on to play.
    schedule: Option<Value>,
}

impl Tournament {
    fn all() -> impl Iterator<Item = Tournament> {
        json_lines(&read(&path_of("reports.ndjson"))).into_iter().map(|line| Tournament {
            name: line["file"].as_str().unwrap().to_owned(),
            arguments: line["match"].as_str().unwrap().to_owned(),
            report: line["report"].clone(),
            schedule: line.get("schedule").cloned(),
        })
    }

    /// The file's text, without the torn line at the end of a run that was cut off.
    fn whole_lines(&self) -> String {
        read(&path_of(&self.name)).split_inclusive('\n').filter(|line| line.ends_with('\n')).collect()
    }

    /// The games that the file holds, in the order of the schedule.
    fn games(&self) -> Vec<Value> {
        let lines = json_lines(&self.whole_lines()).into_iter().filter(|line| line["type"] == "game");
        let mut games: Vec<_> = lines.map(|mut line| line["game"].take()).collect();
        games.sort_by_key(|game| game["index"].as_u64());
        games
    }

    /// Runs its command again on a copy, and returns the report and the copy's path.
    fn resume(&self) -> (Value, String) {
        let copy = file(&format!("released-{}", self.name), read(&path_of(&self.name)));
        let report = json_of(&words(&format!("match {}", self.arguments), &["--out", &copy]));
        assert!(read(&copy).starts_with(&self.whole_lines()), "{} has lost a line", self.name);
        (report, copy)
    }
}

#[test]
fn every_tournament_is_reported_as_it_was() {
    for tournament in Tournament::all() {
        let report = json_of(&["report", &path_of(&tournament.name)]);
        assert_keeps(&tournament.name, &tournament.report, &report);
        assert_keeps(&tournament.name, &tournament.games().into(), &report["games"]);
    }
}

#[test]
fn every_game_of_a_tournament_replays_to_its_result() {
    for tournament in Tournament::all() {
        // The exit code is 1 where a line is torn.
        let (_, output, _) = run(&["replay", "--json", &path_of(&tournament.name)]);
        let states = json_lines(&output).into_iter().filter(|line| line.get("transcript").is_some());

        let summary = |game: &Value| json!({"transcript": game["transcript"], "result": game["result"]});
        assert_keeps(&tournament.name, &tournament.games().iter().map(summary).collect(), &states.collect());
    }
}

#[test]
fn a_finished_tournament_resumes_without_playing() {
    for tournament in Tournament::all().filter(|tournament| tournament.schedule.is_none()) {
        let (report, copy) = tournament.resume();
        assert_keeps(&tournament.name, &tournament.report, &report);
        assert_eq!(read(&copy), tournament.whole_lines(), "{}", tournament.name);
    }
}

/// The new games' results are not compared, since a changed engine may play them differently.
#[test]
fn a_tournament_that_was_cut_off_plays_the_rest_of_its_schedule() {
    let cut_off: Vec<_> = Tournament::all().filter(|tournament| tournament.schedule.is_some()).collect();
    assert!(!cut_off.is_empty());

    for tournament in cut_off {
        let (report, copy) = tournament.resume();
        assert_keeps(&tournament.name, tournament.schedule.as_ref().unwrap(), &report);

        let (stored, games) = (tournament.games(), list(&report["games"]));
        assert_keeps(&tournament.name, &stored.as_slice().into(), &games[..stored.len()].into());
        let written = json_lines(&read(&copy)).into_iter().filter(|line| line["type"] == "game");
        assert_eq!(written.count(), games.len(), "{} played a game twice", tournament.name);
        assert_eq!(json_of(&["report", &copy])["standings"], report["standings"]);
    }
}

/// Each stored state, with its place in the file and the route that reads it.
fn states() -> impl Iterator<Item = (String, String, Value)> {
    json_lines(&read(&path_of("states.ndjson"))).into_iter().enumerate().map(|(index, state)| {
        let route = format!("/v1/{}/state", state["game"].as_str().unwrap());
        (format!("states.ndjson, line {}: state", index + 1), route, state)
    })
}

fn only(state: &Value, fields: &[&str]) -> Value {
    fields.iter().filter_map(|&field| Some((field, state.get(field)?.clone()))).collect()
}

#[tokio::test]
async fn a_state_or_its_event_log_gives_the_same_state() {
    let server = Server::start();
    for (place, route, state) in states() {
        for request in [state.clone(), only(&state, &["events", "seed", "players", "event", "date"])] {
            assert_keeps(&place, &state, &server.post(&route, request).await);
        }
    }
}

#[tokio::test]
async fn a_transcript_reaches_the_same_position() {
    let server = Server::start();
    for (place, route, state) in states() {
        let mut request = only(&state, &["transcript"]);
        let start = &state["events"][0]["payload"];
        // Reversi's is the one transcript that does not hold its first position.
        if state["game"] == "reversi" && start["board"].is_string() {
            request["start_board"] = start["board"].clone();
            request["start_turn"] = start["first"].clone();
        }
        assert_keeps(&place, &only(&state, &["board", "counts"]), &server.post(&route, request).await);
    }
}

#[test]
fn a_file_of_states_replays_whole() {
    let (code, output, errors) = run(&["replay", "--json", &path_of("states.ndjson")]);
    assert_eq!(code, 0, "{errors}");
    let stored = states().map(|(_, _, state)| only(&state, &["board", "events", "transcript", "result"]));
    assert_keeps("states.ndjson", &stored.collect(), &json_lines(&output).into());
}
