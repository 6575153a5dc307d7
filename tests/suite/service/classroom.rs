//! A teacher's folder, for the tests of submissions, the sandbox and the league.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::harness::{Process, command};
use super::programs::FIRST_LEGAL;

/// Each side has a few moves left after this opening.
pub const LATE_OPENING: &str =
    "d3c3c4c5d6e6b5d2f5f6e2e3d1b6c6g6g5d7f2a4h7b4a7h6d8e1b2h8g7h5h4c8a3b3c7f4g3a1c1g4b8f8f1g2h3a2h2e7";

/// Returns a shell script that does `first`, and then plays the first legal move of each request.
pub fn shell_bot(first: &str) -> String {
    format!("#!/bin/sh\n{first}\nwhile read -r line; do {FIRST_LEGAL}; done\n")
}

/// A folder in which commands are run.
pub struct Classroom(TempDir);

/// How a command has ended.
pub struct Ended {
    pub code: i32,
    pub output: String,
    pub errors: String,
}

impl Ended {
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.code, 0, "{}", self.errors);
        serde_json::from_str(&self.output).unwrap()
    }
}

impl Classroom {
    pub fn new() -> Classroom {
        Classroom(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Returns the text of every file under a folder.
    pub fn read_all(&self, name: &str) -> String {
        let text_of = |path: &PathBuf| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
        files_under(&self.path(name)).iter().map(text_of).collect()
    }

    /// Returns the command with the words of `line`.
    pub fn command(&self, line: &str) -> Command {
        let mut command = command(&line.split(' ').collect::<Vec<_>>());
        command.current_dir(&self.0);
        command
    }

    pub fn run(&self, line: &str) -> Ended {
        end(&mut self.command(line))
    }
}

pub fn end(command: &mut Command) -> Ended {
    let errors = tempfile::NamedTempFile::new().unwrap();
    let mut process = Process::spawn(command.stderr(errors.reopen().unwrap()));
    let code = process.exit_code();
    Ended { code, output: process.output(), errors: fs::read_to_string(errors).unwrap() }
}

pub fn files_under(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.exists().then(|| path.to_owned())),
    }
}
