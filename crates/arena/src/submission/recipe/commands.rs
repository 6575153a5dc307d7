//! Each language's usual commands. Every path in them begins with `./`, so none can be taken for an option.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::{ProgramRecipe, Source, Speaks};
use crate::submission::source::{self, JavaFile};
use crate::submission::tree::Files;
use crate::submission::{Language, MAX_MANIFEST_BYTES, kind};

/// What a compiler makes. A submission may well have a folder called `bot`.
const BUILT: &str = "./bot.out";
/// Where `javac` writes. Hidden folders are dropped from a submission, so no stale class can be in it.
const CLASSES: &str = "./.classes";
/// A virtual machine has one core and no `/tmp`, and must not write its warnings among the bot's answers.
const JAVA_OPTIONS: &str = "-XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable -Xlog:all=warning:stderr";

pub(super) fn for_main(main: Source, sources: &[Source], files: &Files) -> ProgramRecipe {
    let path = [main.path];
    let (build, run) = match main.language {
        Language::Python => (command("python3 -I -m py_compile", path), command("python3 -u -B", path)),
        Language::JavaScript => (command("node --check", path), command("node", path)),
        Language::Java => java(main, sources, files),
        Language::C => (c_family("gcc -O2", main, sources, files), command(BUILT, [])),
        Language::Cpp => (c_family("g++ -O2 -std=gnu++20", main, sources, files), command(BUILT, [])),
        Language::Rust => {
            let start = format!("rustc -O --edition {} --crate-name bot -o {BUILT}", rust_edition(files));
            (command(&start, path), command(BUILT, []))
        }
        Language::Go => (go(main, sources, files), command(BUILT, [])),
    };
    ProgramRecipe { language: Some(main.language), build: Some(build), run, speaks: Speaks::Json }
}

/// Returns the words of `start`, and then the paths.
fn command<'a>(start: &str, paths: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    start.split(' ').map(str::to_owned).chain(paths.into_iter().map(|path| format!("./{path}"))).collect()
}

/// Compiles the main file with each helper that is no program of its own, such as a test or an old version,
/// and that no other file includes.
fn c_family(compiler: &str, main: Source, sources: &[Source], files: &Files) -> Vec<String> {
    let is_in_family = |language| language == main.language || language == Language::C;
    let code = files.iter().filter(|(path, _)| kind::is_header(path) || Language::of(path).is_some());
    let included: HashSet<&str> =
        code.flat_map(|(_, bytes)| source::includes(bytes)).map(kind::file_name).collect();
    let helpers = sources.iter().filter(|source| {
        is_in_family(source.language)
            && is_helper(source, main)
            && !included.contains(kind::file_name(source.path))
    });
    // With `-iquote`, a header such as `time.h` cannot hide the system's own.
    let header_folders: BTreeSet<&str> =
        files.keys().filter(|path| kind::is_header(path)).map(|path| kind::folder(path)).collect();

    let paths = [main.path].into_iter().chain(helpers.map(|source| source.path));
    let mut words = command(&format!("{compiler} -pthread -o {BUILT}"), paths);
    words.extend(header_folders.into_iter().flat_map(|folder| command("-iquote", [folder])));
    words.push("-lm".to_owned());
    words
}

fn is_helper(source: &Source, main: Source) -> bool {
    source.path != main.path && !source.has_main() && !is_set_aside(source.path)
}

/// Whether a file is in a folder for tests, old versions or a build's own probes.
fn is_set_aside(path: &str) -> bool {
    kind::folder(path).split('/').any(|part| kind::is_one_of(part, "test tests old backup CMakeFiles"))
}

fn java(main: Source, sources: &[Source], files: &Files) -> (Vec<String>, Vec<String>) {
    // Of files that declare the same class, the main one is taken, and then one that is named after it.
    let mut others: Vec<_> = sources
        .iter()
        .filter(|source| source.language == Language::Java && source.path != main.path)
        .filter(|source| !is_set_aside(source.path) && !source::contains(source.bytes, "org.junit"))
        .map(|source| (source.path, JavaFile::read(source.bytes)))
        .filter(|(_, file)| !file.types.is_empty())
        .collect();
    others.sort_by_key(|(path, file)| !file.types.contains(&kind::split(path).0));

    let main_file = JavaFile::read(main.bytes);
    let class = main_file.main_type.as_deref().or(main_file.public_type).unwrap_or("Bot");
    let class = format!("{}{class}", main_file.package);
    let mut declared: HashMap<String, HashSet<&str>> = HashMap::new();
    let paths = [(main.path, main_file)].into_iter().chain(others).filter_map(|(path, file)| {
        let in_package = declared.entry(file.package).or_default();
        let is_new = !file.types.iter().any(|name| in_package.contains(name));
        in_package.extend(file.types.into_iter().filter(|_| is_new));
        is_new.then_some(path)
    });

    let jars = files.keys().filter(|path| kind::has_extension(path, "jar")).map(|path| format!("./{path}"));
    let class_path: Vec<String> =
        [CLASSES.to_owned()].into_iter().chain(jars).chain([".".to_owned()]).collect();
    let class_path = class_path.join(if cfg!(windows) { ";" } else { ":" });

    let mut build = vec!["javac".to_owned()];
    build.extend(JAVA_OPTIONS.split(' ').map(|option| format!("-J{option}")));
    build.extend(command(&format!("-J-Xmx256m -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -d {CLASSES}"), []));
    build.extend(["-cp".to_owned(), class_path.clone()]);
    build.extend(command("-proc:none", paths));

    let mut run = command(&format!("java {JAVA_OPTIONS} -Dfile.encoding=UTF-8 -cp"), []);
    run.extend([class_path, class]);
    (build, run)
}

/// A Cargo project is compiled in its own edition, if that is a later one.
fn rust_edition(files: &Files) -> &'static str {
    let manifest = files.get("Cargo.toml").filter(|bytes| bytes.len() <= MAX_MANIFEST_BYTES);
    let table = manifest.and_then(|bytes| toml::from_slice::<toml::Table>(bytes).ok());
    let edition = table.as_ref().and_then(|table| table.get("package")?.get("edition")?.as_str());
    if edition == Some("2024") { "2024" } else { "2021" }
}

/// Names the package's files, which works with or without a `go.mod`, and leaves out other programs beside
/// it.
fn go(main: Source, sources: &[Source], files: &Files) -> Vec<String> {
    let start = format!("go build -p 1 -buildvcs=false -o {BUILT}");
    let folder = kind::folder(main.path);
    let beside: Vec<&Source> = sources
        .iter()
        .filter(|source| source.language == Language::Go && kind::folder(source.path) == folder)
        .filter(|source| source.path != main.path && !source.path.ends_with("_test.go"))
        .collect();

    // Only a build of the whole package heeds constraints such as `_windows.go`.
    if files.contains_key("go.mod") && !beside.iter().any(|source| source.has_main()) {
        return command(&start, [folder]);
    }
    let helpers = beside.into_iter().filter(|source| !source.has_main()).map(|source| source.path);
    command(&start, [main.path].into_iter().chain(helpers))
}
