//! What a league stores about each of its entrants, beside the games.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::referee::Check;
use super::tournament::WorstMove;

/// What came of a build.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Build {
    /// The command, which is empty where there was nothing to build.
    pub command: String,
    /// What it printed.
    pub output: String,
    /// Why it failed, in a sentence.
    pub failure: Option<String>,
}

/// One version that an entrant has handed in, and what came of it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Attempt {
    /// The digest of its files, or of a roster's URL. It is empty where the files could not be read.
    pub digest: String,
    /// The version that is shown: the start of the digest, or what a bot at a URL reports.
    pub version: Option<String>,
    /// When it was taken up, in seconds since 1970.
    pub time: u64,
    /// Why it cannot play, in a sentence or two for its author.
    pub failure: Option<String>,
    /// A digest of the terms under which it failed, if it would fail again under the same.
    pub failed_under: Option<String>,
    pub build: Build,
    pub checks: Vec<Check>,
    /// What it wrote to its standard error while it was checked.
    pub log: String,
}

/// All that a league knows of one entrant.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dossier {
    pub name: String,
    /// What it has handed in, the oldest first.
    pub attempts: Vec<Attempt>,
    /// The mistakes in those of its games that have been reviewed, by the game's id.
    pub reviews: BTreeMap<String, Vec<WorstMove>>,
}

impl Dossier {
    /// Returns the last version that passed its checks.
    pub fn playing(&self) -> Option<&Attempt> {
        self.attempts.iter().rfind(|attempt| attempt.failure.is_none())
    }

    /// Returns the latest version, if that has failed.
    pub fn failed(&self) -> Option<&Attempt> {
        self.attempts.last().filter(|attempt| attempt.failure.is_some())
    }

    /// Adds an attempt. Another try of a version that has failed takes its place, and keeps its time.
    pub fn add(&mut self, mut attempt: Attempt) {
        let is_the_same = |last: &mut Attempt| last.failure.is_some() && last.digest == attempt.digest;
        if let Some(last) = self.attempts.pop_if(is_the_same)
            && (!last.digest.is_empty() || last.failure == attempt.failure)
        {
            attempt.time = last.time;
        }
        self.attempts.push(attempt);

        // Only the latest version and the one that plays are shown in full.
        let playing = self.attempts.iter().rposition(|attempt| attempt.failure.is_none());
        let earlier = self.attempts.iter_mut().enumerate().rev().skip(1);
        for (_, attempt) in earlier.filter(|&(at, _)| Some(at) != playing) {
            (attempt.build.output, attempt.checks, attempt.log) = Default::default();
        }
    }
}

/// How an entrant stands in a league.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Status {
    /// Its latest version plays.
    Ok,
    /// Its latest version has failed, and an earlier one plays.
    Outdated,
    /// No version of it has passed.
    Failed,
    /// It keeps its games, but cannot play for now, for the reason that this gives.
    Absent(String),
    /// It is no longer among the submissions, or on the roster.
    Withdrawn,
    /// It is on the roster, and has handed nothing in.
    Missing,
}

impl Status {
    pub fn name(&self) -> &'static str {
        match self {
            Status::Ok => "ok",
            Status::Outdated => "outdated",
            Status::Failed => "failed",
            Status::Absent(_) => "absent",
            Status::Withdrawn => "withdrawn",
            Status::Missing => "missing",
        }
    }
}

/// An entrant, as the grades and its private page show it.
#[derive(Debug, Serialize)]
pub struct Entrant {
    pub dossier: Dossier,
    pub status: Status,
}
