//! Finds the program among a submission's files.

mod commands;

use serde::{Deserialize, Serialize};

use super::manifest::{self, Manifest};
use super::tree::Files;
use super::{Language, Rejection, kind, source};

/// How a submission becomes a player. A league stores this, so its JSON has to stay readable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Recipe {
    Program(ProgramRecipe),
    /// A bot at a URL. Its `protocol` is `json` or `fragment`.
    Url {
        url: String,
        protocol: Option<String>,
    },
}

/// Commands, each of one word or more, to run in a copy of the submission. Only `build` writes there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProgramRecipe {
    /// Where `bot.toml` gives the commands, this is the language of the runtime that `run` starts, if any. So
    /// with Java, the first word of `run` is always `java`.
    pub language: Option<Language>,
    pub build: Option<Vec<String>>,
    pub run: Vec<String>,
    pub speaks: Speaks,
}

/// What a program reads and writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Speaks {
    /// Lines of JSON, as after `cmd:`.
    Json,
    Gtp,
    NBoard,
}

impl Speaks {
    /// Returns the protocol's name, as a `BotCommand` has it.
    pub fn name(self) -> &'static str {
        match self {
            Speaks::Json => "json",
            Speaks::Gtp => "gtp",
            Speaks::NBoard => "nboard",
        }
    }

    pub(super) fn named(name: &str) -> Option<Speaks> {
        let name = if name.eq_ignore_ascii_case("cmd") { "json" } else { name };
        [Speaks::Json, Speaks::Gtp, Speaks::NBoard]
            .into_iter()
            .find(|speaks| kind::is_one_of(name, speaks.name()))
    }
}

/// A file of the author's own code.
#[derive(Clone, Copy)]
struct Source<'a> {
    path: &'a str,
    bytes: &'a [u8],
    language: Language,
}

impl Source<'_> {
    fn has_main(&self) -> bool {
        source::has_main(self.language, self.bytes)
    }

    /// Whether it has this stem and could be started. A compiled `Bot.java` may be just a class that another
    /// file's `main` uses.
    fn is_program_called(&self, stems: &str) -> bool {
        let is_script = matches!(self.language, Language::Python | Language::JavaScript);
        kind::is_one_of(kind::split(self.path).0, stems) && (is_script || self.has_main())
    }
}

pub(super) fn find(files: &Files) -> Result<Recipe, Rejection> {
    let (build, run, speaks) = match manifest::read(files)? {
        Manifest::Url { url, protocol } => return Ok(Recipe::Url { url, protocol }),
        Manifest::Program { build, run, speaks } => (build, run, speaks),
    };
    let recipe = match (build, run) {
        (None, None) => ProgramRecipe { speaks, ..detect(files)? },
        (build, Some(run)) => ProgramRecipe { language: runtime_of(&run), build, run, speaks },
        (Some(_), None) => {
            let cause = "There is a `build` but no `run`. Add a line such as `run = \"./bot\"`.".to_owned();
            return Err(Rejection::Manifest { line: None, cause });
        }
    };
    Ok(Recipe::Program(recipe))
}

fn runtime_of(run: &[String]) -> Option<Language> {
    match run.first()?.as_str() {
        "python3" => Some(Language::Python),
        "node" => Some(Language::JavaScript),
        "java" => Some(Language::Java),
        _ => None,
    }
}

/// Tries each sign of a main file, the surest first. Source comes before a compiled `bot`, which is often
/// left over from an older build.
fn detect(files: &Files) -> Result<ProgramRecipe, Rejection> {
    let own = files.iter().filter(|(path, _)| !path.split('/').any(|part| part == "node_modules"));
    let sources: Vec<Source> =
        own.filter_map(|(path, bytes)| Some(Source { path, bytes, language: Language::of(path)? })).collect();
    let executable = files.iter().find(|(path, _)| kind::is_one_of(path, "bot"));
    let run_executable = |can_run: fn(&[u8]) -> bool| {
        let run = vec![format!("./{}", executable.filter(|(_, bytes)| can_run(bytes))?.0)];
        Some(Ok(ProgramRecipe { language: None, build: None, run, speaks: Speaks::Json }))
    };
    let build = |is_main: &dyn Fn(&Source) -> bool| {
        let main = shallowest(sources.iter().copied().filter(is_main).collect())?;
        Some(main.map(|main| commands::for_main(main, &sources, files)))
    };
    let is_at_top = |source: &Source| !source.path.contains('/');

    build(&|source| is_at_top(source) && source.is_program_called("bot"))
        .or_else(|| run_executable(kind::is_script))
        .or_else(|| build(&|_| sources.len() == 1))
        .or_else(|| build(&|source| is_at_top(source) && source.is_program_called("main __main__")))
        .or_else(|| build(&|source| source.is_program_called("bot")))
        .or_else(|| build(&|source| source.is_program_called("main __main__")))
        .or_else(|| run_executable(kind::is_native))
        .or_else(|| build(&|source| source.has_main()))
        // A `main` that is misspelt is for the compiler to report.
        .or_else(|| build(&|source| kind::is_one_of(kind::split(source.path).0, "bot")))
        .or_else(|| build(&|_| true))
        .unwrap_or_else(|| Err(why_no_program(files)))
}

/// Returns the one file that lies nearest to the top, or `None` if there are no files.
fn shallowest(mut sources: Vec<Source>) -> Option<Result<Source, Rejection>> {
    let depth = |source: &Source| source.path.matches('/').count();
    let least = sources.iter().map(depth).min()?;
    sources.retain(|source| depth(source) == least);
    Some(match sources[..] {
        [only] => Ok(only),
        _ => Err(Rejection::SeveralPrograms(sources.iter().map(|source| source.path.to_owned()).collect())),
    })
}

fn why_no_program(files: &Files) -> Rejection {
    let find = |is_it: fn(&str) -> bool| files.keys().find(|path| is_it(path)).cloned();
    let zips: Vec<String> = files.keys().filter(|path| kind::is_zip(path)).cloned().collect();

    if let Some(path) = find(|path| kind::is_one_of(path, "bot bot.exe")) {
        Rejection::NotExecutable(path)
    } else if let Some(path) = find(kind::is_other_archive) {
        Rejection::OtherArchive(path)
    } else if zips.len() > 1 {
        Rejection::Rivals(zips)
    } else if let Some(path) =
        find(kind::is_document).filter(|_| files.keys().all(|path| kind::is_prose(path)))
    {
        Rejection::Document(path)
    } else {
        Rejection::NoProgram(files.keys().cloned().collect())
    }
}
