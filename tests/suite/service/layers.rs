//! The layout that `docs/architecture.md` describes, held by reading the source.

use std::fs;
use std::path::{Path, PathBuf};

/// The folders of `src/`, from the bottom up.
const LAYERS: [&str; 13] = [
    "compute",
    "game",
    "games",
    "wire",
    "files",
    "pool",
    "referee",
    "tournament",
    "report",
    "ops",
    "http",
    "cli",
    "train",
];
const GAMES: [&str; 4] = ["reversi", "checkers", "backgammon", "go"];

struct Source {
    /// Relative to `src/`.
    path: PathBuf,
    /// Without its comments.
    code: String,
}

impl Source {
    /// Without its unit tests, which come last in a file.
    fn product_code(&self) -> &str {
        if self.path.ends_with("tests.rs") {
            return "";
        }
        self.code.split("#[cfg(test)]\nmod tests {").next().unwrap()
    }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// Every Rust file under a folder of `src/`. There is at least one.
fn sources(folder: impl AsRef<Path>) -> Vec<Source> {
    let mut found = Vec::new();
    let mut pending = vec![root().join(folder)];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let lines: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            found
                .push(Source { path: path.strip_prefix(root()).unwrap().to_owned(), code: lines.join("\n") });
        }
    }

    assert!(!found.is_empty());
    found
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter| !is_in_name(letter)).filter(|word| !word.is_empty())
}

/// The names that follow `prefix` in paths: `a` and `b` for `prefix::{a::x, b}`.
fn children<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for rest in code.split(prefix).skip(1) {
        let Some(group) = rest.strip_prefix('{') else {
            names.extend(words(rest).next());
            continue;
        };

        names.extend(words(group).next());
        let mut depth = 0;
        for (at, letter) in group.char_indices() {
            match letter {
                '{' => depth += 1,
                '}' if depth == 0 => break,
                '}' => depth -= 1,
                ',' if depth == 0 && !group[at + 1..].trim_start().starts_with('}') => {
                    names.extend(words(&group[at..]).next())
                }
                _ => {}
            }
        }
    }
    names
}

#[test]
fn the_reader_of_paths_sees_into_groups() {
    let code = "use crate::{a::{x, y}, b,\n};\nfn f() { crate::c::g() }";
    assert_eq!(children(code, "crate::"), ["a", "b", "c"]);
}

#[test]
fn every_folder_has_its_place_among_the_layers() {
    let folders = root().read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let mut names: Vec<_> =
        folders.map(|path| path.file_name().unwrap().to_str().unwrap().to_owned()).collect();
    names.retain(|name| name != "bin");
    names.sort_by_key(|name| LAYERS.iter().position(|layer| layer == name));
    assert_eq!(names, LAYERS);
}

#[test]
fn each_folder_imports_only_those_below_it() {
    for (height, layer) in LAYERS.into_iter().enumerate() {
        for Source { path, code } in sources(layer) {
            // `lib.rs` exports each game under its own name.
            let layer_of = |name| if GAMES.contains(&name) { "games" } else { name };

            for imported in children(&code, "crate::").into_iter().map(layer_of) {
                assert!(!LAYERS[height + 1..].contains(&imported), "{} imports {imported}", path.display());
            }
        }
    }
}

#[test]
fn nothing_below_the_doors_imports_actix_or_clap() {
    for layer in LAYERS.into_iter().take_while(|&layer| layer != "http") {
        for Source { path, code } in sources(layer) {
            let of_a_door = words(&code).find(|word| *word == "clap" || word.starts_with("actix"));
            assert_eq!(of_a_door, None, "in {}", path.display());
        }
    }
}

/// A door may hold a game and hand it on. It never names one, makes a move, or asks what is legal.
#[test]
fn the_doors_know_no_rule_of_a_game() {
    let rules = [
        ".turn()",
        ".legal()",
        ".outcome()",
        ".start(",
        ".play_text(",
        ".play_as_player(",
        ".require_mover(",
        ".forced_pass",
        ".automatic_move(",
        ".rolls_dice",
        "Record<",
        "\"pass\"",
        "\"resign\"",
    ];
    for source in sources("http").into_iter().chain(sources("cli")) {
        let code = source.product_code();
        let game = children(code, "games::").into_iter().find(|name| GAMES.contains(name));
        let rule = rules.into_iter().find(|rule| code.contains(rule));
        assert_eq!(game.or(rule), None, "in {}", source.path.display());
    }
}

#[test]
fn the_fifth_game_is_named_only_by_the_catalog() {
    let mut mentions = Vec::new();
    for source in sources("").iter().filter(|source| !source.path.starts_with("games/nim")) {
        let names_it = |line: &&str| {
            words(line).any(|word| word.eq_ignore_ascii_case("nim")) || line.contains("\"reach\"")
        };
        mentions.extend(source.product_code().lines().filter(names_it).map(|line| line.trim().to_owned()));
    }
    assert_eq!(mentions, ["mod nim;", "kind_of::<nim::Nim>(),"]);
}
