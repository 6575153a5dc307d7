//! The one reader of stored tournaments.
//!
//! It takes a journal of any version, a saved stream, a report, a list of games, or a JSON list of lines. It
//! passes over comments, and over lines of a type that it does not know.

use std::collections::BTreeMap;

use outflank_rules::game::text::{clip, normalise};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::{Entry, Journal, LINE_START, Origin};
use crate::files::json_values::JsonValues;
use crate::wire::contest::Pairing;
use crate::wire::report::ReportRequest;
use crate::wire::stream::{FORMAT_VERSION, Ruling, Start};
use crate::wire::tournament::{Excluded, TournamentGame};
use crate::wire::{Problem, json};

/// How a journal's first line begins.
const FILE_START: &str = r#"{"type":"start","#;
const NOT_OURS: &str = "This is neither a report nor a journal";

/// The fields that tell what an object is.
#[derive(Deserialize)]
struct Outline<'a> {
    /// Only a line has a type.
    r#type: Option<String>,
    /// Only a game has a round.
    round: Option<IgnoredAny>,
    #[serde(borrow)]
    version: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct GameLine {
    game: TournamentGame,
}

#[derive(Deserialize)]
struct StageLine {
    stage: u32,
    pairings: Vec<Pairing>,
}

#[derive(Deserialize)]
struct BotLine {
    bot: Excluded,
}

#[derive(Deserialize)]
struct EndLine {
    report: ReportRequest,
}

/// A journal as it is being read.
#[derive(Default)]
pub(super) struct Reader {
    pub journal: Journal,
    /// Whether the text holds anything but lines, such as a list, so that no line can be added to it.
    pub has_other_form: bool,
}

impl Journal {
    /// Reads a file. A last line that a kill tore is left out, and any other damage is an error.
    pub fn read(bytes: &[u8]) -> Result<Journal, Problem> {
        Ok(Reader::of_text(&whole_lines(bytes))?.journal)
    }

    /// Reads the `journal` field of a request, which is a list of lines, or else the text of a file.
    pub(crate) fn of_field(field: &RawValue) -> Result<Journal, Problem> {
        if let Ok(text) = serde_json::from_str::<String>(field.get()) {
            return Journal::read(text.as_bytes()).map_err(|problem| problem.inside("journal"));
        }
        if !field.get().starts_with('[') {
            return Err(Problem::bad_field("journal", "must be a list of a journal's lines."));
        }

        let mut reader = Reader::default();
        for (at, (_, item)) in JsonValues::of_list(field.get(), 1).enumerate() {
            reader.add(item?, Origin::Item("journal", at))?;
        }
        Ok(reader.journal)
    }

    /// Reads a report, or as much of one as a request gives, as the lines that it stands for.
    pub(crate) fn of_report(report: ReportRequest) -> Result<Journal, Problem> {
        let mut journal = Journal { runs: report.runs, anchor: report.anchor, ..Journal::default() };
        let start = Start {
            version: FORMAT_VERSION,
            game: report.game.unwrap_or_default(),
            players: report.players.unwrap_or_default(),
            games: report.games.len(),
            seed: report.seed,
            opening_list: report.opening_list,
            format: report.format,
            games_per_pair: report.games_per_pair,
            stages: report.stages,
            unnamed: report.unnamed,
            built_in: report.built_in,
            sprt: report.hypotheses,
        };
        journal.add(Entry::Start(start), Origin::Nowhere).map_err(|problem| problem.about("players"))?;
        journal.add_lists("games", report.games, report.pairings.unwrap_or_default())?;

        let excluded = report.excluded.into_iter().flatten().map(Entry::Excluded);
        let absent = report.absent.into_iter().flatten().map(Entry::Absent);
        let withdrawn = report.withdrawn.into_iter().flatten().map(|name| Ruling::Withdraw { name });
        for entry in excluded.chain(absent).chain(withdrawn.map(Entry::Ruling)) {
            journal.add(entry, Origin::Nowhere)?;
        }
        Ok(journal)
    }

    /// Adds the `games` that a request or a report has in `field`, and the pairings of the stages that it lacks.
    pub(crate) fn add_lists(
        &mut self,
        field: &'static str,
        games: Vec<TournamentGame>,
        pairings: Vec<Pairing>,
    ) -> Result<(), Problem> {
        let mut stages: BTreeMap<u32, Vec<Pairing>> = BTreeMap::new();
        for pairing in pairings.into_iter().filter(|pairing| !self.pairings.contains_key(&pairing.stage)) {
            stages.entry(pairing.stage).or_default().push(pairing);
        }
        for (stage, pairings) in stages {
            self.add(Entry::Stage { stage, pairings }, Origin::Nowhere)
                .map_err(|problem| problem.about("pairings"))?;
        }
        for (at, game) in games.into_iter().enumerate() {
            let origin = Origin::Item(field, at);
            self.add(Entry::Game(game), origin).map_err(|problem| origin.locate(problem))?;
        }
        Ok(())
    }

    /// Checks an entry that comes from outside, and folds it in.
    fn add(&mut self, entry: Entry, origin: Origin) -> Result<(), Problem> {
        entry.check_labels()?;
        if let Entry::Start(start) = &entry {
            self.check_is_same_tournament(start)?;
        }
        self.apply(entry, origin);
        Ok(())
    }

    fn check_is_same_tournament(&self, start: &Start) -> Result<(), Problem> {
        if self.start.as_ref().is_some_and(|own| own.is_of_other_tournament(start)) {
            let cause =
                "Another tournament begins here, with its own game or seed. Each needs its own journal.";
            return Err(Problem::mismatch(cause));
        }
        Ok(())
    }
}

impl Reader {
    pub(super) fn of_text(text: &str) -> Result<Reader, Problem> {
        let mut reader = Reader::default();
        for (line, value) in JsonValues::of_file(text) {
            let value = value.map_err(|refusal| match reader.journal.start {
                Some(_) => Problem::from(refusal),
                None => Problem::from(refusal).within(NOT_OURS),
            })?;
            if !value.starts_with('[') {
                reader.add(value, Origin::Line(line))?;
                continue;
            }

            reader.has_other_form = true;
            for (line, item) in JsonValues::of_list(value, line) {
                reader.add(item?, Origin::Line(line))?;
            }
        }
        Ok(reader)
    }

    fn add(&mut self, value: &str, origin: Origin) -> Result<(), Problem> {
        self.add_value(value, origin).map_err(|problem| origin.locate(problem))
    }

    fn add_value(&mut self, value: &str, origin: Origin) -> Result<(), Problem> {
        if !value.starts_with('{') {
            return Err(Problem::bad_request(format!("{NOT_OURS}: it is not a JSON object.")));
        }
        let Outline { r#type, round, version } = parse(value, NOT_OURS)?;
        self.has_other_form |= r#type.is_none();

        let damaged = "This line is damaged";
        let entry = match r#type.as_deref() {
            None if round.is_some() => {
                self.journal.start.get_or_insert_default();
                Entry::Game(parse(value, "This game is damaged")?)
            }
            None => return self.add_report(parse(value, NOT_OURS)?),
            Some("start") if version.and_then(|raw| raw.get().parse().ok()) > Some(FORMAT_VERSION) => {
                return Err(Problem::bad_request("A later release of Outflank wrote this journal."));
            }
            Some("start") => Entry::Start(parse(value, damaged)?),
            Some("game") => Entry::Game(parse::<GameLine>(value, damaged)?.game),
            Some("stage") => {
                let StageLine { stage, pairings } = parse(value, damaged)?;
                Entry::Stage { stage, pairings }
            }
            Some("excluded") => Entry::Excluded(parse::<BotLine>(value, damaged)?.bot),
            Some("absent") => Entry::Absent(parse::<BotLine>(value, damaged)?.bot),
            Some("rerun" | "rerun_end" | "same" | "withdraw" | "admit") => {
                Entry::Ruling(parse(value, damaged)?)
            }
            // The last line of a saved stream also has the games that its request brought along.
            Some("end") => return self.add_report(parse::<EndLine>(value, damaged)?.report),
            Some(_) => return Ok(()),
        };
        self.journal.add(entry, origin)
    }

    fn add_report(&mut self, report: ReportRequest) -> Result<(), Problem> {
        if report.games.is_empty() && report.players.is_none() {
            return Err(Problem::bad_request(format!("{NOT_OURS}: it has no `games`.")));
        }
        let report = Journal::of_report(report)?;
        report.start.iter().try_for_each(|start| self.journal.check_is_same_tournament(start))?;
        self.journal.absorb(report);
        Ok(())
    }
}

/// Parses a value. An error is `complaint`, followed by the field and the cause, as plain text.
fn parse<'a, T: Deserialize<'a>>(value: &'a str, complaint: &str) -> Result<T, Problem> {
    // Tracking the path is slow, so it is done only to explain a failure.
    serde_json::from_str(value).map_err(|error| {
        let tracked =
            serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(value));
        let cause = tracked.err().map_or_else(|| error.to_string(), |tracked| tracked.to_string());
        Problem::bad_request(format!("{complaint}: {}.", clip(&cause, 200).escape_debug()))
    })
}

/// Returns a file's text, without a torn last line.
pub(super) fn whole_lines(bytes: &[u8]) -> String {
    let mut text = normalise(&json::text(bytes)).into_owned();

    // After a crash, a file system may have filled the end of the file with zeros.
    let last_start = text.trim_end().rfind('\n').map_or(0, |at| at + 1);
    let last = text[last_start..].trim_end_matches(['\0', '\n', ' ']);

    let start = if last_start == 0 { FILE_START } else { LINE_START };
    let is_ours = last.starts_with(start) || start.starts_with(last);
    if is_ours && serde_json::from_str::<IgnoredAny>(last).is_err_and(|error| error.is_eof()) {
        text.truncate(last_start);
    } else if !text.ends_with('\n') {
        text.push('\n');
    }
    text
}
