//! A large contest: a program's calls a second beside a URL's, pairing a Swiss, and writing the site.
//! Each figure is of a whole `outflank` command.

mod common;

use std::io::BufRead;
use std::path::Path;
use std::time::Instant;

use common::outflank;

/// With this argument, the benchmark is the program that plays.
const AS_A_BOT: &str = "--as-a-bot";

fn first_legal(request: &str) -> &str {
    request.split_once(r#""legal":[""#).and_then(|(_, list)| list.split('"').next()).unwrap()
}

/// The seconds that a command takes, and the note of its memory.
fn timed(arguments: &[&str]) -> (f64, String) {
    let began = Instant::now();
    let memory = outflank(arguments);
    (began.elapsed().as_secs_f64(), memory)
}

fn calls_a_second(bot: &str, at_once: &str, journal: &str) -> f64 {
    let _ = std::fs::remove_file(journal);
    let flags = ["--protocol", "json", "--games", "2000", "--seed", "01", "--out", journal];
    let (seconds, _) = timed(&[&["match", bot, bot, "--bot-concurrency", at_once], &flags[..]].concat());

    let games = std::fs::read_to_string(journal).unwrap();
    assert_eq!(games.matches(r#""fault":null"#).count(), 2000);
    games.matches(r#""move":"#).count() as f64 / seconds
}

/// Plays a tournament of this many of the simplest built-in bots.
fn play(bots: usize, flags: &[&str], journal: &str) {
    let _ = std::fs::remove_file(journal);
    let bots: Vec<_> = (0..bots).map(|number| format!("bot-{number}=level:{}", number % 2)).collect();
    let bots: Vec<_> = bots.iter().map(String::as_str).collect();
    outflank(&[&["match", "--seed", "01", "--out", journal], flags, &bots].concat());
}

fn pair_a_swiss(journal: &str) {
    play(200, &["--format", "swiss"], journal);
    // Without its `stage` lines, a report has to pair every stage again.
    let stored = std::fs::read_to_string(journal).unwrap();
    let (stages, others): (Vec<_>, Vec<_>) =
        stored.lines().partition(|line| line.starts_with(r#"{"type":"stage""#));
    std::fs::write(journal, others.join("\n")).unwrap();

    let (seconds, _) = timed(&["report", journal]);
    println!(
        "a Swiss of 200 bots: all {} stages paired, and the standings made, in {seconds:.2} s",
        stages.len()
    );
}

fn write_a_site(journal: &str, folder: &str) {
    play(101, &["--games", "4"], journal);
    let (seconds, memory) = timed(&["report", journal, "--html", folder]);
    let games = Path::new(folder).join("games").read_dir().unwrap().count();
    println!("the site for {games} games: {seconds:.1} s{memory}");
}

fn main() {
    if std::env::args().any(|argument| argument == AS_A_BOT) {
        return std::io::stdin().lock().lines().for_each(|line| println!("{}", first_legal(&line.unwrap())));
    }

    let scratch = tempfile::tempdir().unwrap();
    let [journal, site] =
        ["games.ndjson", "site"].map(|name| scratch.path().join(name).display().to_string());

    let url = common::serve(async |request: String| first_legal(&request).to_owned());
    let program = format!("cmd:'{}' {AS_A_BOT}", std::env::current_exe().unwrap().display());
    for at_once in ["1", "16"] {
        let [of_url, of_program] = [&url, &program].map(|bot| calls_a_second(bot, at_once, &journal));
        println!("calls a second, {at_once} at once: {of_program:.0} to a program, {of_url:.0} to a URL");
    }

    pair_a_swiss(&journal);
    write_a_site(&journal, &site);
}
