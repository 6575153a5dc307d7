//! Every parser, behind one function for `fuzz/` to call. No input may make any of them panic.

use std::sync::LazyLock;
use std::time::Duration;

use outflank_arena::files::records::RecordFile;
use outflank_arena::files::roster::ChosenColumns;
use outflank_arena::referee::address::AddressRule;
use outflank_arena::submission::Submission;
use outflank_arena::tournament::journal::Journal;
use outflank_arena::tournament::records::StoredResults;
use outflank_arena::wire::state::{PlayRequest, State};
use outflank_arena::wire::{Limits, Problem, bulk, json};
use outflank_engines::catalog::{self, games};
use outflank_engines::clock::TimeLeft;
use outflank_engines::erased::{BoxedRecord, GameType};
use outflank_engines::protocols::console::{Console, EngineOptions};
use outflank_engines::strength::Strength;
use outflank_rules::encoding::decode;
use outflank_rules::game::export::Export;
use outflank_rules::game::files::GameFile;
use outflank_rules::game::text::tidy;
use outflank_rules::game::{Setup, Side};

use crate::ops::bot::JsonTurn;
use crate::ops::files::{Commands, read_roster};
use crate::ops::tournament::Tournament;

const LIMITS: Limits = Limits { bots: 8, games: 64, events: 10_000, ..Limits::COMMAND_LINE };

/// Feeds `input` to the parsers of `target`, which is the name of a folder in `fuzz/seeds`.
pub fn run(target: &str, input: &[u8]) {
    let text = || decode(input);
    match (target, catalog::find(target)) {
        (_, Some(game_type)) => game(game_type, &GameFile::new(input, &text())),
        ("requests", _) => games().iter().for_each(|&game_type| _ = request(game_type, input)),
        ("files", _) => user_file(input),
        ("replies", _) => reply(&text()),
        ("commands", _) => commands(&text()),
        ("submissions", _) => submission(input),
        _ => panic!("there is no target {target}"),
    }
}

/// Asserts that an accepted game can be shown, and that its log reads back to the same position.
fn check(record: BoxedRecord) {
    let copy =
        record.game_type().rules.read_events(record.events(), record.seed()).expect("a log reads back");
    assert_eq!((copy.board(), copy.outcome()), (record.board(), record.outcome()));
    let _exported = record.export(&mut Export::default());
    let _shown = State::of(record);
}

/// Reads the input as a file, as a transcript, and as a board with a move on each further line.
fn game(game_type: GameType, file: &GameFile) {
    game_type.rules.recognise(file);
    let setup = Setup::default();
    let games = game_type.rules.read_file(file, &setup).map(|game| game.record);
    let transcript = game_type.rules.read_transcript(file.text, &setup);
    games.chain([transcript]).flatten().take(4).for_each(check);

    let (board, moves) = file.text.split_once('\n').unwrap_or((file.text, ""));
    let setup = Setup { seed: Some([7; 32].into()), ..Setup::from_board(board, Side::Black) };
    if let Ok(mut record) = game_type.rules.start(&setup) {
        moves.lines().for_each(|line| _ = record.play_text(None, line));
        check(record);
    }
}

/// Reads the input as the body of a bot's turn, of a tournament and of a move.
fn request(game_type: GameType, body: &[u8]) -> Result<(), Problem> {
    bulk::measure(body, &LIMITS)?;
    let _bot = json::read(body).and_then(|request| JsonTurn::new(request, game_type, &LIMITS));
    let _tournament = json::read(body).and_then(|request| Tournament::new(request, game_type, &LIMITS));

    let mut request: PlayRequest = json::read(body)?;
    let mut record = request.take_game()?.load(game_type, &LIMITS)?.record;
    record.play_text(request.side, &request.chosen)?;
    check(record);
    Ok(())
}

/// Reads the input as a roster, as stored results, as an address rule and as a file of games.
fn user_file(file: &[u8]) {
    let _roster = read_roster(
        &file.to_vec().into(),
        &ChosenColumns::default(),
        Commands::Refused,
        catalog::DEFAULT,
        &LIMITS,
        || true,
    );
    if let Ok(mut journal) = Journal::read(file)
        && let Some(game_type) = journal.game_type()
        && let Ok(journal) = journal.verify(game_type, &Setup::default())
    {
        let _report = StoredResults::combine(game_type, vec![journal], None, &[], &LIMITS)
            .map(StoredResults::into_report);
    }
    let _ranges = str::from_utf8(file).map(str::parse::<AddressRule>);
    if let Ok(records) = RecordFile::open(file.to_vec(), None, Setup::default()) {
        records.games().for_each(drop);
    }
}

/// Reads the input as each kind of file that can be handed in alone.
fn submission(file: &[u8]) {
    for name in ["ada.zip", "ada.toml", "ada.py", "ada.js", "ada.java", "ada.cpp", "ada.go", "ada"] {
        let recipe = Submission::from_file(name, file.to_vec()).and_then(|submission| submission.recipe());
        if let Err(rejection) = recipe {
            assert!(!rejection.to_string().contains(char::is_control), "{rejection:?}");
        }
    }
}

/// An engine that says these lines, whatever it is asked.
struct Script<'a>(std::str::Lines<'a>);

impl Console for Script<'_> {
    fn send(&mut self, _: &str) -> Result<(), String> {
        Ok(())
    }

    fn receive(&mut self) -> Result<String, String> {
        self.0.next().map(str::to_owned).ok_or_else(String::new)
    }
}

/// Reads the input as the answer of a bot or a bridged engine, in a position that the input's length picks.
fn reply(text: &str) {
    static PROBES: LazyLock<Vec<BoxedRecord>> = LazyLock::new(|| {
        games().iter().flat_map(|game_type| (game_type.probes)()).map(|probe| probe.record).collect()
    });
    let mut record = PROBES[text.len() % PROBES.len()].boxed_clone();

    for protocol in (record.game_type().protocols)() {
        let _move = record.ask_engine(
            protocol.name,
            TimeLeft::for_move(Duration::from_secs(1)),
            &mut Script(text.lines()),
        );
    }
    if let Some((codec, side)) = record.game_type().fragment.zip(record.turn()) {
        let _request = codec.read_request(Some(tidy(text)), Some(text));
        let _reply = codec.read_reply(&record.board(), side, tidy(text));
    }
    let _played = record.play_as_player(text);
}

/// Sends the input to `outflank engine` as a controller's commands. Those that would read a file or count a
/// game of Go are taken out first.
fn commands(text: &str) {
    let text = text.replace(char::is_control, "\n").replace("loadsgf", "_").replace("final_", "_");
    let options =
        EngineOptions { strength: Some(Strength::BASELINE), threads: 1, ..EngineOptions::default() };
    for game_type in games() {
        for protocol in (game_type.protocols)() {
            (protocol.serve)(&mut text.as_bytes(), &mut std::io::sink(), options)
                .expect("neither end can fail");
        }
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;

    /// The seeds include every input with which the fuzzer has found a fault.
    #[test]
    fn no_seed_or_mutation_of_one_panics() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds");
        let mut count = 0;
        for target in folder.read_dir().unwrap().map(Result::unwrap) {
            for seed in target.path().read_dir().unwrap().map(Result::unwrap) {
                let mut input = std::fs::read(seed.path()).unwrap();
                let mut rng = Rng::new(1);
                for _ in 0..20 {
                    super::run(target.file_name().to_str().unwrap(), &input);
                    let (from, to) = (rng.below(input.len()), rng.below(input.len()));
                    input[to] = input[from];
                }
                count += 1;
            }
        }
        assert!(count >= 20, "only {count} seeds were found");
    }
}
