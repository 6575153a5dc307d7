//! `outflank new` writes a starter submission.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use outflank_arena::report::terminal::printable_lines;
use outflank_arena::submission::{Language, Starter, is_main_file};

use super::command::{CommandResult, Outcome, print_line};

const LANGUAGES: &str = "python, javascript, java, c, cpp, rust or go";

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[arg(help = format!("The bot's language: {LANGUAGES}"), value_parser = parse_language)]
    language: Language,
    /// The folder for the bot, which is made if it is missing
    folder: PathBuf,
}

fn parse_language(name: &str) -> Result<Language, String> {
    Language::named(name).ok_or_else(|| format!("choose {LANGUAGES}"))
}

pub(super) fn run(Arguments { language, folder }: &Arguments) -> CommandResult {
    let cannot_write = |cause: io::Error| format!("cannot write to {}: {cause}", folder.display());
    fs::create_dir_all(folder).map_err(cannot_write)?;
    // Beside a bot in another language, the starter would leave it unclear which of the two plays.
    for entry in folder.read_dir().map_err(cannot_write)? {
        let entry = entry.map_err(cannot_write)?;
        if is_main_file(&entry.file_name().to_string_lossy()) && !entry.path().is_dir() {
            let found = entry.path();
            return Err(format!("{} is a bot already. Choose another folder.", found.display()).into());
        }
    }

    let starter = Starter::new(*language);
    let code = folder.join(starter.file_name);
    write_new(&code, starter.code).map_err(cannot_write)?;
    let readme = match write_new(&folder.join("README.md"), &starter.readme()) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => "kept the README.md that was there",
        written => written.map(|()| "a README.md beside it").map_err(cannot_write)?,
    };

    print_line(printable_lines(&format!(
        "Wrote {}, and {readme}.\nImprove `{}` in it, and test it with: outflank check {}",
        code.display(),
        starter.function,
        for_shell(&format!("dir:{}", folder.display())),
    )))?;
    Ok(Outcome::Success)
}

/// Fails if anything has the path, even a link that leads nowhere.
fn write_new(path: &Path, text: &str) -> io::Result<()> {
    File::create_new(path)?.write_all(text.as_bytes())
}

/// Quotes an argument, if a shell would not take it as it is.
fn for_shell(word: &str) -> String {
    let is_plain = word.chars().all(|mark| mark.is_alphanumeric() || ":/._-".contains(mark));
    match is_plain {
        true => word.to_owned(),
        false if cfg!(windows) => format!("\"{word}\""),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
