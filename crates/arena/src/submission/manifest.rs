//! `bot.toml`, in which an author says how the bot is built and run, or where it is.

use std::ops::Range;

use outflank_rules::game::text::{clip, tidy};
use toml::de::{DeTable, DeValue};

use super::rejection::{printable, shown};
use super::tree::{Files, composed};
use super::{MAX_MANIFEST_BYTES, Rejection, Speaks, kind};
use crate::referee::command_line;
use crate::wire::referee::Protocol;

/// A command that has one of these, or that begins with one of the words, means what a shell makes of it.
const SHELL_MARKS: [char; 18] =
    ['|', '&', ';', '<', '>', '(', ')', '$', '`', '*', '?', '[', '{', '~', '#', '!', '\n', '\r'];
const SHELL_WORDS: &str = "exec cd . : export set ulimit command eval exit";

pub(super) enum Manifest {
    /// Whatever it leaves out is worked out from the files.
    Program {
        build: Option<Vec<String>>,
        run: Option<Vec<String>>,
        speaks: Speaks,
    },
    Url {
        url: String,
        protocol: Option<String>,
    },
}

/// Whether the author has given a command. A manifest with a mistake counts as giving one.
pub(super) fn has_commands(files: &Files) -> bool {
    !matches!(read(files), Ok(Manifest::Program { build: None, run: None, .. }))
}

/// Reads the submission's manifest. To have none is the same as to have an empty one.
pub(super) fn read(files: &Files) -> Result<Manifest, Rejection> {
    let mut manifests = files.iter().filter(|(path, _)| kind::is_one_of(path, kind::MANIFEST));
    let bytes = manifests.next().map_or(&[][..], |(_, bytes)| bytes);
    if manifests.next().is_some() {
        return Err(Rejection::Duplicate(kind::MANIFEST.to_owned()));
    }
    if bytes.len() > MAX_MANIFEST_BYTES {
        let cause = format!("It is over {} KiB. Move long commands into a script.", MAX_MANIFEST_BYTES >> 10);
        return Err(Rejection::Manifest { line: None, cause });
    }

    // Files' names are in NFC, and a command that is pasted from a web page may have no-break spaces.
    let text = composed(&String::from_utf8_lossy(bytes)).replace('\u{a0}', " ");
    parse(&text, files).map_err(|(span, cause)| {
        let line_of =
            |span: Range<usize>| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1;
        Rejection::Manifest { line: span.map(line_of), cause }
    })
}

/// A mistake's place in the text, and its cause.
type Mistake = (Option<Range<usize>>, String);

fn parse(text: &str, files: &Files) -> Result<Manifest, Mistake> {
    let table = DeTable::parse(text).map_err(|error| {
        let cause = printable(clip(error.message(), 200));
        let advice =
            "Write each line like `run = \"python3 bot.py\"`, with straight quotes and `/` in paths.";
        (error.span(), format!("This is not TOML: {cause}. {advice}"))
    })?;
    let mut entries: Vec<_> = table.get_ref().iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);

    let (mut build, mut run, mut url, mut protocol) = (None, None, None, None);
    for (key, value) in entries {
        let (name, value) = (key.get_ref().as_ref(), value.get_ref());
        let here = |cause: &str| (Some(key.span()), format!("{} {cause}", shown(name)));
        match name {
            "build" => build = command(value, files).map_err(here)?,
            "run" => {
                run = Some(
                    command(value, files).map_err(here)?.ok_or_else(|| here("is empty. Give a command."))?,
                )
            }
            "url" => url = Some((address(value).map_err(here)?, key.span())),
            "protocol" => protocol = Some((value.as_str().map(tidy).unwrap_or_default(), key.span())),
            _ => {
                return Err(here(
                    "is no key of this file. The keys are `run`, `build`, `protocol` and `url`.",
                ));
            }
        }
    }

    let unknown = |span, choices| (Some(span), format!("`protocol` must be {choices}."));
    let Some((url, span)) = url else {
        let speaks = protocol.map(|(name, span)| {
            Speaks::named(name).ok_or_else(|| unknown(span, r#""json", "gtp" or "nboard" for a program"#))
        });
        return Ok(Manifest::Program { build, run, speaks: speaks.transpose()?.unwrap_or(Speaks::Json) });
    };
    if build.is_some() || run.is_some() {
        return Err((
            Some(span),
            "A bot at a `url` has no `run` or `build`. Keep one or the other.".to_owned(),
        ));
    }
    let protocol = protocol.map(|(name, span)| {
        Protocol::named(name).ok_or_else(|| unknown(span, r#""json" or "fragment" for a bot at a URL"#))
    });
    Ok(Manifest::Url { url, protocol: protocol.transpose()?.map(|protocol| protocol.name().to_owned()) })
}

/// The message does not quote the address, which may hold a secret.
fn address(value: &DeValue) -> Result<String, &'static str> {
    let is_web =
        |text: &&str| url::Url::parse(text).is_ok_and(|url| matches!(url.scheme(), "http" | "https"));
    let text = value.as_str().map(tidy).filter(is_web);
    text.map(str::to_owned).ok_or("must be an address that begins with `https://` or `http://`.")
}

/// Reads a string or a list as a list of arguments, or as `None` if it is empty.
fn command(value: &DeValue, files: &Files) -> Result<Option<Vec<String>>, &'static str> {
    let words = match value {
        DeValue::String(line) => Some(split(tidy(line))?),
        DeValue::Array(items) => items.iter().map(|item| Some(item.get_ref().as_str()?.to_owned())).collect(),
        _ => None,
    };
    let mut words: Vec<String> = words.ok_or("must be a command in quotes, or a list of words in quotes.")?;
    if words.iter().any(|word| word.contains('\0')) {
        return Err("has a zero byte, which no command may have.");
    }

    let Some(program) = words.first_mut() else { return Ok(None) };
    if program.is_empty() || program.starts_with('-') && !files.contains_key(program) {
        return Err("must begin with the name of a program.");
    }
    // A bare name would be sought on `PATH`, though the author means the file that is here.
    if !program.contains('/') && files.get(program).is_some_and(|bytes| kind::is_executable(program, bytes)) {
        program.insert_str(0, "./");
    }
    Ok(Some(words))
}

fn split(line: &str) -> Result<Vec<String>, &'static str> {
    let through_shell = || Ok(["sh", "-c", line].map(str::to_owned).into());
    if line.contains(SHELL_MARKS) && !line.starts_with('-') {
        return through_shell();
    }
    let words = command_line::split(line).ok_or("has a quote that is never closed.")?;
    match words.first() {
        Some(first) if first.contains('=') || kind::is_one_of(first, SHELL_WORDS) => through_shell(),
        _ => Ok(words),
    }
}
