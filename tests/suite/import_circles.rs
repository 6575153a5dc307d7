//! Inside a game's folder no files import each other, and the rules never import the engine.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Each file, with the files that it imports.
type Imports = BTreeMap<PathBuf, BTreeSet<PathBuf>>;

/// Folders whose own circles are not looked for.
const EXEMPT: [&str; 2] = ["src/games/reversi/bits", "src/games/reversi/engine"];

/// The paths that a file's `use` statements name, up to its tests. `use a::{b, c};` names two.
fn used_paths(file: &Path) -> Vec<String> {
    let source = fs::read_to_string(file).unwrap();
    let code = source.split("\nmod tests {").next().unwrap();

    let mut paths = Vec::new();
    for start in ["\nuse ", "\npub use ", "\npub(crate) use ", "\npub(super) use "] {
        for rest in code.split(start).skip(1) {
            let statement = rest.split(';').next().unwrap();
            let (prefix, names) = statement.split_once('{').unwrap_or(("", statement));
            let names = names.split([',', '}']).filter_map(|name| name.split_whitespace().next());
            paths.extend(names.map(|name| format!("{prefix}{name}")));
        }
    }
    paths
}

/// The file of a module, which is given as a path with no extension.
fn file_of(module: &Path) -> Option<PathBuf> {
    [module.with_extension("rs"), module.join("mod.rs"), module.join("lib.rs")]
        .into_iter()
        .find(|file| file.exists())
}

/// The file that defines what `path` names in `module`, following re-exports.
fn resolve(module: &Path, path: &str) -> PathBuf {
    let mut module = module.to_owned();
    for segment in path.split("::") {
        match segment {
            "crate" => module = PathBuf::from("src"),
            "super" => _ = module.pop(),
            child if file_of(&module.join(child)).is_some() => module.push(child),
            game if module == Path::new("src") && module.join("games").join(game).exists() => {
                module.extend(["games", game]);
            }
            item => {
                let file = file_of(&module).unwrap();
                let is_from_a_child = |used: &String| {
                    let is_child =
                        |child| child != "super" && module.join(child).with_extension("rs").exists();
                    used.split("::").next().is_some_and(is_child) && used.ends_with(&format!("::{item}"))
                };
                let re_export = used_paths(&file).into_iter().find(is_from_a_child);
                return re_export.map_or(file, |used| resolve(&module, &used));
            }
        }
    }
    file_of(&module).unwrap()
}

fn add_imports(folder: &Path, imports: &mut Imports) {
    for entry in fs::read_dir(folder).unwrap() {
        let file = entry.unwrap().path();
        if file.is_dir() {
            add_imports(&file, imports);
        } else if file.extension().is_some_and(|extension| extension == "rs") && !file.ends_with("tests.rs") {
            let module = if file.ends_with("mod.rs") { folder.to_owned() } else { file.with_extension("") };
            let imported = used_paths(&file).into_iter().map(|path| resolve(&module, &path));
            imports.insert(file.clone(), imported.filter(|other| *other != file).collect());
        }
    }
}

fn imports_of_each_game() -> Vec<Imports> {
    let entries = fs::read_dir("src/games").unwrap().map(|entry| entry.unwrap().path());
    let mut games = Vec::new();
    for folder in entries.filter(|path| path.join("engine").is_dir()) {
        let mut imports = Imports::new();
        add_imports(&folder, &mut imports);
        assert!(imports[&folder.join("hosted.rs")].contains(&folder.join("picture.rs")), "{imports:?}");
        games.push(imports);
    }
    assert!(games.len() >= 4);
    games
}

/// Takes away files that import none of the others, until only circles and their importers are left.
fn files_caught_in_circles(mut imports: Imports) -> Vec<PathBuf> {
    loop {
        let is_leaf = |file: &&PathBuf| imports[*file].iter().all(|other| !imports.contains_key(other));
        let Some(leaf) = imports.keys().find(is_leaf).cloned() else { return imports.into_keys().collect() };
        imports.remove(&leaf);
    }
}

#[test]
fn no_files_of_a_game_import_each_other() {
    for mut imports in imports_of_each_game() {
        imports.retain(|file, _| !EXEMPT.iter().any(|folder| file.starts_with(folder)));
        let caught = files_caught_in_circles(imports);
        assert!(caught.is_empty(), "there is a circle among {caught:?}");
    }
}

#[test]
fn only_the_catalog_entry_imports_a_games_engine() {
    let is_engine = |file: &Path| file.iter().any(|part| part == "engine");
    for (file, imported) in imports_of_each_game().into_iter().flatten() {
        let may_use_engine = is_engine(&file) || file.ends_with("hosted.rs");
        assert!(may_use_engine || !imported.iter().any(|other| is_engine(other)), "{file:?}");
    }
}
