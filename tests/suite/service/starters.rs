//! `outflank new`, and each language's recipe with its real tools. A language whose tools are not on `PATH`
//! is skipped, with a line that says so.
#![cfg(unix)]

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output};

use outflank_arena::submission::{HandIn, Language, ProgramRecipe, Recipe, Submission};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

use super::harness::{assert_exits, json_of, list, run, words};

fn is_installed(language: Language) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_found = |tool| std::env::split_paths(&path).any(|folder| folder.join(tool).is_file());
    let missing = language.tools().iter().find(|&&tool| !is_found(tool));
    if let Some(tool) = missing {
        // The test harness would hide what `eprintln!` prints.
        let line = format!("skipped {language}, since {tool} is not on PATH\n");
        std::io::stderr().write_all(line.as_bytes()).unwrap();
    }
    missing.is_none()
}

fn execute(words: &[String], folder: &Path) -> Output {
    Command::new(&words[0]).args(&words[1..]).current_dir(folder).output().unwrap()
}

/// Copies a submission aside and builds it. An error is what the build printed.
fn build(folder: &Path) -> Result<(TempDir, ProgramRecipe), String> {
    let submission = Submission::read(&HandIn::at(folder)).unwrap();
    let Ok(Recipe::Program(recipe)) = submission.recipe() else { panic!("{:?}", submission.recipe()) };
    let copy = tempdir().unwrap();
    submission.copy_to(copy.path()).unwrap();

    let built = execute(recipe.build.as_ref().unwrap(), copy.path());
    if built.status.success() {
        Ok((copy, recipe))
    } else {
        Err(String::from_utf8_lossy(&built.stderr).into())
    }
}

fn build_files(files: &[(&str, &str)]) -> Result<(TempDir, ProgramRecipe), String> {
    let folder = tempdir().unwrap();
    for (path, code) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, code).unwrap();
    }
    build(folder.path())
}

#[test]
fn each_starter_passes_the_check_and_plays_every_game() {
    for language in Language::ALL.into_iter().filter(|&language| is_installed(language)) {
        let folder = tempdir().unwrap();
        assert_eq!(run(&["new", language.name(), folder.path().to_str().unwrap()]).0, 0);
        let (copy, recipe) = build(folder.path()).unwrap();
        assert_eq!(recipe.language, Some(language));

        let (bot, cwd) =
            (format!("it=cmd:{}", recipe.run.join(" ")), format!("it={}", copy.path().display()));
        let json = |line: String| json_of(&words(&line, &[&bot, "--cwd", &cwd, "--time-ms", "30000"]));
        assert_eq!(json("check".to_owned())["ok"], true, "{language}");
        for game in ["reversi", "checkers", "backgammon", "go --size 9"] {
            let report = json(format!("match level:0 --games 2 --notify-end --game {game}"));
            let faults: Vec<_> = list(&report["games"]).iter().map(|game| &game["fault"]).collect();
            assert_eq!(faults, [&Value::Null; 2], "{language}, {game}");
        }
    }
}

#[test]
fn programs_of_several_files_build_and_run() {
    let go_main = "package main\nimport \"ada/eval\"\nfunc main() { println(eval.Best + more) }";
    let programs: [(Language, &[(&str, &str)]); 9] = [
        (
            Language::Python,
            &[("Bot.PY", "import best"), ("best.py", "import sys; print('é', file=sys.stderr)")],
        ),
        (Language::JavaScript, &[("bot.js", "require('./best')"), ("best.js", "console.error('é')")]),
        (Language::JavaScript, &[("bot.js", "import './best.js'"), ("best.js", "console.error('é')")]),
        (
            Language::Java,
            &[
                (
                    "src/ada/main.java",
                    "\u{feff}package ada; public class Main { \
                     public static void main(String[] w) { new ada.ai.Best(); } }",
                ),
                (
                    "src/ada/ai/Best.java",
                    "package ada.ai; public class Best { \
                     { System.err.print('é' == 233 ? \"\\u00e9\" : \"\"); } }",
                ),
            ],
        ),
        (
            Language::C,
            &[
                ("bot.c", "#include \"best.h\"\nint main(int count, char **words) { best(count); }"),
                ("include/best.h", "void best(int);"),
                (
                    "@best.c",
                    "#include <math.h>\n#include <stdio.h>\n\
                     void best(int n) { if (cos(n)) fputs(\"é\", stderr); }",
                ),
                ("best.c", "static int unused;"),
            ],
        ),
        (
            Language::Cpp,
            &[
                ("main.cc", "void best(); int main() { best(); }"),
                (
                    "best.cpp",
                    "#include <cstdio>\nconsteval auto text() { return \"é\"; }\n\
                     void best() { fputs(text(), stderr); }",
                ),
            ],
        ),
        (
            Language::Rust,
            &[
                ("Cargo.toml", "[package]\nedition = '2024'"),
                (
                    "src/main.rs",
                    "mod best; fn main() { if let Some(x) = best::BEST && true { eprint!(\"{x}\") } }",
                ),
                ("src/best.rs", "pub const BEST: Option<char> = Some('é');"),
            ],
        ),
        (
            Language::Go,
            &[
                ("bot.go", "package main\nfunc main() { println(best) }"),
                ("-best.go", "package main\nconst best = \"é\""),
            ],
        ),
        (
            Language::Go,
            &[
                ("go.mod", "module ada\r\ngo 1.18\r\n"),
                ("main.go", go_main),
                ("more.go", "package main\nconst more = \"\""),
                ("eval/eval.go", "package eval\nconst Best = \"é\""),
            ],
        ),
    ];
    for (language, files) in programs.into_iter().filter(|&(language, _)| is_installed(language)) {
        let (copy, recipe) = build_files(files).unwrap();
        let ran = execute(&recipe.run, copy.path());
        assert_eq!((recipe.language, String::from_utf8_lossy(&ran.stderr).trim()), (Some(language), "é"));
    }
}

#[test]
fn a_syntax_error_in_a_script_fails_its_build_with_the_line() {
    for (language, file, place) in [
        (Language::Python, ("bot.py", "import sys\nprint(1 +)\n"), "line 2"),
        (Language::JavaScript, ("bot.js", "require('fs');\nlet = = 1;\n"), "bot.js:2"),
        (Language::JavaScript, ("bot.js", "import fs from 'fs';\nlet = = 1;\n"), "bot.js:2"),
    ] {
        if is_installed(language) {
            let printed = build_files(&[file]).expect_err("the build fails");
            assert!(printed.contains(place) && printed.contains("SyntaxError"), "{printed}");
        }
    }
}

#[test]
fn new_never_overwrites_a_file() {
    let root = tempdir().unwrap();
    let folder = root.path().join("Ada's/first bot");
    let (name, text_of) = (folder.to_str().unwrap(), |file| fs::read_to_string(folder.join(file)).unwrap());

    let (code, printed, _) = run(&["new", "PY", name]);
    assert!(code == 0 && printed.ends_with("/Ada'\\''s/first bot'\n"), "{printed}");
    assert!(
        text_of("README.md").contains("`choose_move` in `bot.py`") && !text_of("README.md").contains('{')
    );

    fs::write(folder.join("bot.py"), "mine").unwrap();
    fs::write(folder.join("README.md"), "mine").unwrap();
    for language in ["python", "java"] {
        assert_exits(&["new", language, name], 2, "bot.py is a bot already.");
    }
    assert_eq!((text_of("bot.py"), folder.read_dir().unwrap().count()), ("mine".to_owned(), 2));

    fs::remove_file(folder.join("bot.py")).unwrap();
    assert!(run(&["new", "golang", name]).1.contains("kept the README.md"));
    assert_eq!(text_of("README.md"), "mine");

    assert_exits(&["new", "cobol", name], 2, "choose python, javascript, java, c, cpp, rust or go");
    assert_exits(&["new", "c", folder.join("bot.go").to_str().unwrap()], 2, "cannot write to");
}
