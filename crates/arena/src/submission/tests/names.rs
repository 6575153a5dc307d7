//! Whose each entry is.

use std::collections::HashSet;

use outflank_engines::catalog;
use outflank_rules::game::rng::Rng;
use tempfile::{TempDir, tempdir};

use super::*;
use crate::referee::bot::Bot;
use crate::submission::hand_ins;
use crate::wire::Limits;
use crate::wire::referee::BotSpec;

struct Class {
    _folder: TempDir,
    entrants: Vec<HandIn>,
    notes: Vec<String>,
}

impl Class {
    fn with(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Class {
        let folder = tempdir().unwrap();
        write(folder.path(), files);
        let (entrants, notes) = hand_ins(folder.path()).unwrap();
        Class { _folder: folder, entrants, notes }
    }

    /// Each file holds its own path.
    fn of(paths: &[&str]) -> Class {
        Class::with(&paths.iter().map(|path| (path, path)).collect::<Vec<_>>())
    }

    fn names(&self) -> Vec<&str> {
        self.entrants.iter().map(|entrant| entrant.name.as_str()).collect()
    }

    fn first(&self) -> Result<Submission, Rejection> {
        Submission::read(&self.entrants[0])
    }
}

#[test]
fn every_form_of_a_hand_in_gives_the_students_name_and_one_digest() {
    let digest = Submission::from_file("bot.py", b"pass".into()).unwrap().digest;
    for (path, name) in [
        ("Ada Lovelace_12345_assignsubmission_file_/bot.py", "Ada Lovelace"),
        ("Ada Lovelace_12345_assignsubmission_file/bot.py", "Ada Lovelace"),
        ("Ada Lovelace_12345_assignsubmission_file_bot.py", "Ada Lovelace"),
        ("Ada Lovelace_12345_assignsubmission_file_my_12_3456_bot.py", "Ada Lovelace"),
        ("Default group_assignsubmission_file/bot.py", "Default group"),
        ("lovelaceada_12345_67890_bot.py", "lovelaceada"),
        ("lovelaceada_LATE_12345_67891_bot-1.py", "lovelaceada"),
        ("lovelaceada_late_12345_67892_my_bot-12.py", "lovelaceada"),
        ("LATE_anon_x7Yq2_67890_bot.py", "anon x7Yq2"),
        ("team_1_2_final.py", "team_1_2_final"),
        ("Zoe\u{308} O'Neil.PY", "Zoë O'Neil"),
        ("J. R. Smith/bot.py", "J. R. Smith"),
        ("ada.l@example.edu.py", "ada.l"),
        ("Ada ada@example.edu_7_assignsubmission_file/bot.py", "Ada ada"),
    ] {
        let class = Class::with(&[(path, "pass")]);
        assert_eq!((class.names(), class.notes.len()), (vec![name], 0));
        assert_eq!(class.first().unwrap().digest, digest, "{path}");
        assert_eq!(HandIn::at(&class.entrants[0].paths[0]).name, name);
    }
}

#[test]
fn one_students_files_are_gathered_under_their_own_names() {
    let moodle = Class::of(&["Ada_1_assignsubmission_file_bot.py", "Ada_1_assignsubmission_file_eval-2.py"]);
    assert_eq!(paths(&moodle.first().unwrap()), ["bot.py", "eval-2.py"]);

    let canvas = Class::with(&[
        ("ada_7_999_bot.py", "old"),
        ("ada_LATE_7_1000_bot-1.py", "open('book.bin'), open('layer-1.bin')"),
        ("ada_LATE_7_1001_search-3.py", ""),
        ("ada_7_998_book.bin", "old"),
        ("ada_LATE_7_1002_book-1.bin", "new"),
        ("ada_LATE_7_1003_layer-1.bin", ""),
    ]);
    let submission = canvas.first().unwrap();
    assert_eq!(paths(&submission), ["book.bin", "bot.py", "layer-1.bin", "search.py"]);
    assert_eq!(submission.files["book.bin"], b"new");
    assert_eq!(canvas.notes, ["`ada_7_999_bot.py` was passed over: a later upload replaces it."]);
}

#[test]
fn entrants_of_one_name_stay_apart_and_the_organiser_is_told() {
    let class = Class::of(&["Li_1_assignsubmission_file/a.py", "Li_2_assignsubmission_file_a.py", "Li.py"]);
    assert_eq!(class.names(), ["Li", "Li (1)", "Li (2)"]);
    assert_eq!(
        class.notes,
        ["Several entrants are called `Li`, so they play as `Li`, `Li (1)` and `Li (2)`."]
    );

    assert_eq!(Class::of(&["li_1_100_a.py", "li_2_101_a.py"]).names(), ["li (1)", "li (2)"]);
    assert_eq!(Class::of(&["li@a.example.py", "li@b.example.py"]).entrants.len(), 2);

    let alike = Class::of(&["Ada.py", "ada.c", "a\u{200b}da.js"]);
    assert_eq!(alike.entrants.len(), 3);
    assert_eq!(alike.notes, ["`Ada`, `ada` and `a\\u{200b}da` look alike, but play as different entrants."]);
}

#[test]
fn entries_of_one_name_are_taken_only_if_they_agree() {
    let with_zip_of =
        |code| Class::with(&[("ada/bot.py", b"1".into()), ("ada.zip", zip(&[("bot.py", code)]))]);
    assert!(with_zip_of("1").first().is_ok());

    let class = with_zip_of("2");
    assert_eq!((class.names(), class.notes.len()), (vec!["ada"], 1));
    assert_eq!(class.first().err(), Some(Rejection::Rivals(vec!["ada".to_owned(), "ada.zip".to_owned()])));
}

#[test]
fn what_is_nobodys_attempt_is_passed_over() {
    let class = Class::of(&[
        ".DS_Store",
        "__MACOSX/._ada.py",
        "README.md",
        "roster.csv",
        "eve.zip.crdownload",
        "Eve_3_assignsubmission_onlinetext/onlinetext.html",
        "eve_3_text.html",
        "ada.py",
        "ada.pdf",
        "bob.docx",
        "cy.tar.gz",
        "di.rb",
    ]);
    assert_eq!((class.names(), class.notes.len()), (vec!["ada", "bob", "cy", "di"], 6), "{:?}", class.notes);
    assert_eq!(paths(&class.first().unwrap()), ["bot.py"]);
}

#[cfg(unix)]
#[test]
fn any_entries_give_names_that_are_valid_distinct_and_fit_for_a_folder() {
    let long = "é".repeat(28);
    let pieces = [
        "a",
        "A",
        " ",
        ".",
        "..",
        "@",
        "@x.org",
        "\n",
        "\\",
        "\u{200b}",
        "_1",
        "_222_",
        " (1)",
        &long,
        "_assignsubmission_file",
    ];
    let mut rng = Rng::new(3);
    for _ in 0..30 {
        let entry = |_| (0..4).map(|_| pieces[rng.below(pieces.len())]).collect::<String>() + ".py";
        let class = Class::with(&(0..40).map(entry).map(|path| (path, "")).collect::<Vec<_>>());

        let names = class.names();
        assert!(names.is_sorted() && names.iter().collect::<HashSet<_>>().len() == names.len(), "{names:?}");
        for name in names {
            let spec = BotSpec { name: Some(name.to_owned()), level: Some(0), ..BotSpec::default() };
            assert_eq!(&*Bot::check(&spec, catalog::DEFAULT, &Limits::COMMAND_LINE).unwrap().name, name);
            assert!(name.len() < 200 && !name.starts_with('.') && !name.contains(['@', '/', '\\']), "{name}");
        }
        assert!(!class.notes.concat().contains(char::is_control));
    }
}
