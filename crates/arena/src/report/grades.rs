//! A league's entrants, for the teacher's spreadsheet.

use std::collections::HashMap;

use super::csv::{never_a_formula, writer};
use super::meetings::Meetings;
use crate::files::roster::ClassList;
use crate::wire::json::Number;
use crate::wire::league::{Entrant, Status};
use crate::wire::tournament::TournamentReport;

const TITLES: [&str; 10] =
    ["name", "status", "version", "rank", "elo", "elo_low", "elo_high", "faults", "games", "cause"];

/// Writes a row for each entrant, in the order of their ranks. After the usual columns come its share of the points
/// against each benchmark, and then its other cells in the roster.
pub fn write(
    report: &TournamentReport,
    entrants: &[Entrant],
    benchmarks: &[String],
    class: &ClassList,
) -> csv::Result<Vec<u8>> {
    let mut titles: Vec<String> = TITLES.map(str::to_owned).into();
    titles.extend(benchmarks.iter().map(|name| format!("share_{name}")));
    for title in &class.titles {
        let is_taken = titles.iter().any(|own| own.eq_ignore_ascii_case(title));
        titles.push(if is_taken { format!("roster_{title}") } else { title.clone() });
    }
    let mut writer = writer();
    writer.write_record(titles.iter().map(|title| never_a_formula(title)))?;

    let standings: HashMap<&str, _> = report.standings.iter().map(|bot| (bot.name.as_str(), bot)).collect();
    let standing_of =
        |entrant: &Entrant| standings.get(entrant.dossier.name.as_str()).filter(|bot| bot.games > 0);
    let mut entrants: Vec<&Entrant> = entrants.iter().collect();
    entrants.sort_by_key(|entrant| {
        (standing_of(entrant).map_or(u32::MAX, |bot| bot.rank), &entrant.dossier.name)
    });

    let meetings = Meetings::of(report);
    for entrant @ Entrant { dossier, status } in entrants {
        let version = dossier.playing().and_then(|attempt| attempt.version.as_deref()).unwrap_or_default();
        let figures = standing_of(entrant).map_or([None; 6], |bot| {
            [bot.rank.into(), bot.elo, bot.elo_low, bot.elo_high, bot.faults.into(), bot.games.into()]
                .map(|figure| Some(Number(figure)))
        });
        let cause = match status {
            Status::Absent(cause) => cause,
            _ => dossier.failed().and_then(|attempt| attempt.failure.as_deref()).unwrap_or_default(),
        };
        let share = |benchmark: &String| {
            meetings
                .points(&dossier.name, benchmark)
                .map(|[own, other]| Number::rounded(own / (own + other), 4))
        };
        let shares: Vec<_> = benchmarks.iter().map(share).collect();
        let cell = |column: usize| class.row_of(&dossier.name).map(|row| never_a_formula(&row.cells[column]));
        let cells: Vec<Option<String>> = (0..class.titles.len()).map(cell).collect();

        let [name, version, cause] = [&dossier.name, version, cause].map(never_a_formula);
        writer.serialize((name, status.name(), version, figures, cause, shares, cells))?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}
