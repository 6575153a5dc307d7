//! Folding a stored tournament, in any of its forms, into a [`Journal`].

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::{Entry, Journal, LINE_START, Origin};
use crate::files::stored::{self, Item, Items, Kind};
use crate::wire::Problem;
use crate::wire::contest::Pairing;
use crate::wire::report::ReportRequest;
use crate::wire::stream::{FORMAT_VERSION, Ruling, Start};
use crate::wire::tournament::TournamentGame;

/// How a journal's first line begins.
const FILE_START: &str = r#"{"type":"start","#;
const NOT_OURS: &str = "This is neither a report nor a journal";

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
        for (at, (_, item)) in Items::of_list(field.get(), 1).enumerate() {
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
            opponents: report.opponents,
            anchor: None,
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
        self.add_checked(entry, origin)
    }

    fn add_checked(&mut self, entry: Entry, origin: Origin) -> Result<(), Problem> {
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
        let mut items = Items::of_file(text);
        for (line, item) in &mut items {
            let item = item.map_err(|refusal| match reader.journal.start {
                Some(_) => Problem::from(refusal),
                None => Problem::from(refusal).within(NOT_OURS),
            })?;
            reader.add(item, Origin::Line(line))?;
        }
        reader.has_other_form |= items.has_had_list();
        Ok(reader)
    }

    fn add(&mut self, item: Item, origin: Origin) -> Result<(), Problem> {
        self.add_item(item, origin).map_err(|problem| origin.locate(problem))
    }

    fn add_item(&mut self, item: Item, origin: Origin) -> Result<(), Problem> {
        match item {
            Item::Entry(raw) => {
                if raw.kind == Kind::BareGame {
                    self.has_other_form = true;
                    self.journal.start.get_or_insert_default();
                }
                self.journal.add_checked(raw.parse()?, origin)
            }
            // The last line of a saved stream also has the games that its request brought along.
            Item::End(report) => self.add_report(stored::parse(report, "This line is damaged")?),
            Item::Passing => Ok(()),
            Item::Event(value) | Item::Other(value) if value.starts_with('{') => {
                self.has_other_form = true;
                self.add_report(stored::parse(value, NOT_OURS)?)
            }
            Item::Event(_) | Item::Other(_) => {
                Err(Problem::bad_request(format!("{NOT_OURS}: it is not a JSON object.")))
            }
        }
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

/// Returns a file's text, without a torn last line.
pub(super) fn whole_lines(bytes: &[u8]) -> String {
    let mut text = stored::text(bytes);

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
