//! An output replaces only what Outflank wrote, whole or not at all, and publishes no e-mail address.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use outflank_rules::game::rng::Rng;
use tempfile::TempDir;

use super::bots::{mock, says};
use super::harness::{assert_exits, input, json_of, run, words};

/// A test's own folder, with the journal of a match in it.
struct Folder(TempDir);

impl Folder {
    fn with_match(line: &str) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        json_of(&words(&format!("match {line} --out"), &[&folder.path("journal")]));
        folder
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    fn put(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs `report` with one output, and returns its exit code and its errors.
    fn report(&self, flag: &str, name: &str) -> (i32, String) {
        let (code, _, errors) = run(&["report", &self.path("journal"), flag, &self.path(name)]);
        (code, errors)
    }

    #[track_caller]
    fn assert_writes(&self, flag: &str, name: &str) {
        assert_eq!(self.report(flag, name).0, 0, "{flag} {name}: {}", self.report(flag, name).1);
    }

    #[track_caller]
    fn assert_refuses(&self, flag: &str, name: &str) {
        let before = contents(self.0.path());
        let (code, errors) = self.report(flag, name);
        assert!(code == 2 && errors.contains("would overwrite"), "{flag} {name}: {errors}");
        assert!(contents(self.0.path()) == before, "{flag} {name}");
    }
}

/// Every file in a folder and below it.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(contents(&path));
        } else {
            files.insert(path.clone(), fs::read(path).unwrap());
        }
    }
    files
}

#[test]
fn a_site_never_changes_a_file_of_the_users() {
    const TAKEN: [&str; 5] = ["index.html", "game.js", "site.css", "games/2.html", "bots/1.html"];
    const FREE: [&str; 5] = ["CNAME", "games/notes.html", "games/99.html", "games/01.html", "bots/logo.svg"];

    let folder = Folder::with_match("level:0 level:1");
    folder.assert_writes("--html", "model");
    let mut rng = Rng::new(1);
    for (number, name) in TAKEN.into_iter().chain(FREE).enumerate() {
        let site = format!("site-{number}");
        if rng.below(2) == 0 {
            folder.assert_writes("--html", &site);
        }
        // The user's file is their own work, or one of Outflank's that they have edited.
        let model =
            folder.read(&format!("model/{}", if TAKEN.contains(&name) { name } else { "games/1.html" }));
        let edits = ["mine".to_owned(), format!("mine{model}"), format!("{model}mine")];
        let (path, content) = (format!("{site}/{name}"), &edits[rng.below(3)]);
        folder.put(&path, content);

        if TAKEN.contains(&name) {
            folder.assert_refuses("--html", &site);
        } else {
            folder.assert_writes("--html", &site);
        }
        assert_eq!(&folder.read(&path), content);
    }

    folder.put("model/games/best.html", folder.read("model/games/1.html"));
    folder.assert_writes("--html", "model");
    assert_eq!(folder.read("model/games/best.html"), folder.read("model/games/1.html"));
}

#[test]
fn a_site_that_a_release_wrote_is_replaced() {
    let folder = Folder::with_match("a=level:0 b=level:1");
    let released = PathBuf::from(input("released-site"));
    for (path, content) in contents(&released) {
        folder.put(&format!("site/{}", path.strip_prefix(&released).unwrap().display()), content);
    }
    folder.put("site/games/3.html", folder.read("site/games/2.html"));

    folder.assert_writes("--html", "site");
    folder.assert_writes("--html", "fresh");
    let [site, fresh] = ["site", "fresh"].map(|name| contents(Path::new(&folder.path(name))));
    assert!(site.into_values().eq(fresh.into_values()));
}

#[tokio::test]
async fn a_csv_or_an_export_replaces_its_own_kind_and_nothing_else() {
    let [faulty, resigning] = [mock(says("no move")).await, mock(says(r#"{"move": "resign"}"#)).await];
    for game in ["reversi", "checkers", "backgammon", "go --size 9"] {
        let bots = format!("Zoë]\"=level:0 level:0 {} r={}", faulty.uri(), resigning.uri());
        let folder = Folder::with_match(&format!(
            "{bots} --game {game} --protocol json --warmup-ms 0 --seed 0123456789abcdef0123456789abcdef"
        ));
        for (flag, name) in [("--csv", "csv"), ("--export", "export")] {
            folder.assert_writes(flag, name);
            folder.assert_writes(flag, name);
        }
        folder.assert_refuses("--csv", "export");
        folder.assert_refuses("--export", "csv");
    }

    let folder = Folder::with_match("level:0 level:1");
    folder.assert_writes("--export", "annotated.pgn");
    folder.put("annotated.pgn", folder.read("annotated.pgn").replacen("\n2.", " {brilliant}\n2.", 1));
    folder.put("report.json", json_of(&["report", &folder.path("journal")]).to_string());
    folder.put("prizes.csv", "\u{feff}rank,name,prize\n1,Ann,100\n");
    for name in ["annotated.pgn", "report.json", "prizes.csv"] {
        folder.assert_refuses("--csv", name);
        folder.assert_refuses("--export", name);
    }
}

#[test]
fn an_sgf_export_is_the_users_once_they_have_added_to_it() {
    for settings in ["--scoring area", "--scoring territory", "--scoring area --handicap 2", "--komi 375"] {
        let folder = Folder::with_match(&format!("level:0 level:0 --game go --size 9 {settings}"));
        folder.assert_writes("--export", "games.sgf");
        let export = folder.read("games.sgf");

        folder.put("games.sgf", export.replace(env!("CARGO_PKG_VERSION"), "0.1.0"));
        folder.assert_writes("--export", "games.sgf");
        assert_eq!(folder.read("games.sgf"), export);

        for edited in [
            export.replacen("PB[", "GC[The final]PB[", 1),
            export.replacen("\n;", "\n;C[Brilliant]", 1),
            export.replacen(")\n", "(;B[aa])(;B[bb]))\n", 1),
            format!("{export}(;FF[4]GM[1]SZ[9];B[ee])\n"),
            format!("{export}Checked by Ann\n"),
        ] {
            folder.put("games.sgf", edited);
            folder.assert_refuses("--export", "games.sgf");
        }
    }
}

#[tokio::test]
async fn the_site_tells_the_mistake_that_a_bot_made_in_its_own_protocol() {
    let bot = mock(|request: &wiremock::Request| match request.method.as_str() {
        "GET" => wiremock::ResponseTemplate::new(501),
        _ => says("d4"),
    })
    .await;
    let folder = Folder::with_match(&format!("level:0 level:1 Ann={} --time-ms 20000", bot.uri()));
    folder.assert_writes("--html", "site");
    let page = folder.read("site/bots/3.html");
    assert!(page.contains("d4") && !page.contains("HTTP"), "{page}");
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_earlier_output_whole() {
    use std::process::Stdio;

    use super::harness::{Process, limited};

    let folder = Folder::with_match("level:0 level:1 --games 4");
    for (flag, name, blocks) in [("--csv", "csv", 0), ("--export", "export", 1), ("--html", "site", 1)] {
        folder.assert_writes(flag, name);
        let before = contents(folder.0.path());

        // A limit on the size of files makes a write fail as a full disk does.
        let arguments = ["report", &folder.path("journal"), "--title", "New", flag, &folder.path(name)];
        let mut report = limited(&format!("-f {blocks} && trap '' XFSZ"), &arguments);
        assert_eq!(Process::with_output(report.stderr(Stdio::null()), Stdio::null()).exit_code(), 2);
        assert!(contents(folder.0.path()) == before, "{flag}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_even_to_a_file_that_is_not_there_yet() {
    let folder = Folder::with_match("level:0 level:1");
    std::os::unix::fs::symlink("new", folder.path("link")).unwrap();
    let [new, link] = ["new", "link"].map(|name| folder.path(name));
    assert_exits(&["match", "level:0", "level:1", "--out", &new, "--csv", &link], 2, "both name");
    assert_exits(&["match", "level:0", "level:1", "--out", &link, "--csv", &new], 2, "both name");

    folder.assert_writes("--csv", "link");
    assert!(Path::new(&link).is_symlink() && folder.read("new").contains("level 1"));

    let (_, output, _) = run(&["report", &folder.path("journal"), "--csv", "/dev/stdout"]);
    assert!(output.starts_with(&folder.read("new")) && output.contains("95% interval"), "{output}");
}

#[test]
fn no_email_address_is_published() {
    let roster = super::harness::file("emails.csv", "cy@example.org,level:0\ndi@example.org,level:1\n");
    let folder =
        Folder::with_match(&format!("Ann<ann@example.org>=level:0 net@v1.2=level:0 --bots {roster}"));
    folder.assert_writes("--html", "public");
    folder.assert_writes("--export", "public/games.pgn");

    let published = contents(Path::new(&folder.path("public"))).into_values().flatten().collect();
    let published = String::from_utf8(published).unwrap();
    assert!(!published.contains("example.org") && published.contains("net@v1.2"));
    assert!(folder.read("public/games.pgn").contains("[Black \"Bot 1\"]"));
}

#[test]
fn a_journals_text_reaches_the_terminal_and_the_csv_as_text() {
    let folder = Folder::with_match("Ann=level:0 Bo=level:1");
    let journal = folder.read("journal");

    folder.put("journal", journal.replace("round_robin", r"\u001b[2J"));
    let (code, errors) = folder.report("--csv", "csv");
    assert!(code == 2 && !errors.contains('\u{1b}'), "{errors:?}");

    // A name that Outflank could not have written is refused, and shown as text.
    for (name, expected_code) in [("=1+1", 0), (r"\t=1+1", 2), (" =1+1", 2), (r"\u001b[2J", 2)] {
        folder.put("journal", journal.replace("\"Ann\"", &format!("\"{name}\"")));
        let (code, output, errors) = run(&["report", &folder.path("journal"), "--csv", &folder.path("csv")]);
        assert!(code == expected_code && !(output + &errors).contains(['\u{1b}', '\t']), "{name}: {errors}");

        let rows: Vec<_> =
            csv::Reader::from_path(folder.path("csv")).unwrap().into_records().flatten().collect();
        assert_eq!(rows.len(), 2);
        assert!(rows.iter().flatten().all(|cell| !cell.trim().starts_with('=')), "{rows:?}");
    }
}

#[tokio::test]
async fn every_table_tells_the_engine_from_an_entrant_and_stored_games_from_new() {
    let entrant = mock(says(r#"{"move": "resign", "version": "=v7"}"#)).await;
    let line = format!("Ann=level:1 Bo={} --protocol json --warmup-ms 0", entrant.uri());
    let folder = Folder::with_match(&line);
    folder.assert_writes("--csv", "standings.csv");
    folder.assert_writes("--html", "site");

    let csv = folder.read("standings.csv");
    let rows: Vec<_> = csv.lines().collect();
    assert!(rows[0].ends_with("built_in,version"), "{csv}");
    assert!(rows[1].starts_with("1,Ann,") && rows[1].ends_with(",true,"), "{csv}");
    assert!(rows[2].starts_with("2,Bo,") && rows[2].ends_with(",false,'=v7"), "{csv}");

    let index = folder.read("site/index.html");
    let is_marked = |name: &str| index.contains(&format!("{name}</bdi></a> <small class=\"muted\">built in"));
    assert!(is_marked("Ann") && !is_marked("Bo") && !index.contains("=v7"), "{index}");

    let (_, table, _) = run(&words(&format!("match {line} --games 4 --out"), &[&folder.path("journal")]));
    let row_of = |name: &str| table.lines().find(|row| row.contains(name)).unwrap();
    assert!(row_of("Ann").contains("yes") && row_of("Bo").contains("=v7"), "{table}");
    assert!(table.contains("2 of the 4 games were stored earlier"), "{table}");
}
