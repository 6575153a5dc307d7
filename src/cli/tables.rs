//! Results as tables, for a terminal and for a spreadsheet.

use std::fmt;

use crate::wire::tournament::{PairResult, Standing, TournamentReport};

/// Columns of text. Numbers are set to the right.
pub(super) struct Table(Vec<Vec<String>>);

impl Table {
    pub(super) fn new(titles: &[impl ToString]) -> Table {
        Table(vec![titles.iter().map(ToString::to_string).collect()])
    }

    pub(super) fn add<'a>(&mut self, cells: impl IntoIterator<Item = &'a dyn ToString>) {
        self.0.push(cells.into_iter().map(ToString::to_string).collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = |column: usize| self.0.iter().map(move |row| &row[column]);
        let is_number = |cell: &String| cell.is_empty() || cell.parse::<f64>().is_ok();
        let layout: Vec<(usize, bool)> = (0..self.0[0].len())
            .map(|column| {
                (
                    cells(column).map(|cell| cell.chars().count()).max().unwrap_or(0),
                    cells(column).skip(1).all(is_number),
                )
            })
            .collect();
        for row in &self.0 {
            let pad = |(cell, &(width, right)): (&String, &(usize, bool))| {
                if right { format!("{cell:>width$}") } else { format!("{cell:<width$}") }
            };
            writeln!(f, "{}", row.iter().zip(&layout).map(pad).collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}

fn milliseconds(time: Option<f64>) -> String {
    time.map(|ms| format!("{ms:.1}")).unwrap_or_default()
}

fn standings(report: &TournamentReport) -> Table {
    let mut table = Table::new(&[
        "#",
        "Name",
        "Elo",
        "95% interval",
        "Games",
        "Points",
        "W-D-L",
        "Faults",
        "p50 ms",
        "p99 ms",
    ]);
    for (rank, bot) in (1..).zip(&report.standings) {
        let (elo, interval) =
            (format!("{:+.0}", bot.elo), format!("{:+.0} to {:+.0}", bot.elo_low, bot.elo_high));
        let (results, p50, p99) = (
            format!("{}-{}-{}", bot.wins, bot.draws, bot.losses),
            milliseconds(bot.p50_ms),
            milliseconds(bot.p99_ms),
        );
        table.add([
            &rank as &dyn ToString,
            &bot.name,
            &elo,
            &interval,
            &bot.games,
            &bot.points.0,
            &results,
            &bot.faults,
            &p50,
            &p99,
        ]);
    }
    table
}

/// Each row's points against each column.
fn cross_table(report: &TournamentReport) -> Table {
    let ranks = (1..=report.standings.len()).map(|rank| rank.to_string());
    let mut table = Table::new(
        &["#".to_owned(), "Points against".to_owned()].into_iter().chain(ranks).collect::<Vec<_>>(),
    );
    let mut points = std::collections::HashMap::new();
    for PairResult { a, b, wins, draws, losses, .. } in &report.pairs {
        points.extend(
            [((a, b), wins), ((b, a), losses)]
                .map(|(names, wins)| (names, f64::from(*wins) + f64::from(*draws) / 2.0)),
        );
    }
    for (rank, bot) in (1..).zip(&report.standings) {
        let against =
            |other: &Standing| points.get(&(&bot.name, &other.name)).map(f64::to_string).unwrap_or_default();
        table.0.push(
            [rank.to_string(), bot.name.clone()]
                .into_iter()
                .chain(report.standings.iter().map(against))
                .collect(),
        );
    }
    table
}

/// The whole report, for a person.
pub(super) fn describe(report: &TournamentReport) -> String {
    let mut lines = vec![standings(report).to_string(), cross_table(report).to_string()];
    if let [PairResult { a, b, elo, elo_low, elo_high, distinct_games, pentanomial, .. }] = &report.pairs[..]
    {
        lines.push(format!("{a} against {b}: {elo:+.0} Elo (95%: {elo_low:+.0} to {elo_high:+.0}), from {distinct_games} distinct games."));
        lines.push(format!("Rounds in which {a} took 0, ½, 1, 1½ and 2 points: {pentanomial:?}."));
    }
    lines.extend(report.sprt.map(|sprt| {
        let verdict = format!("{:?}", sprt.verdict).to_lowercase();
        format!(
            "SPRT: {verdict}, with LLR {:.2} against bounds {:.2} and {:.2}.",
            sprt.llr, sprt.lower, sprt.upper
        )
    }));
    lines
        .extend(report.excluded.iter().map(|bot| format!("{} was excluded: {}", bot.name, bot.fault.detail)));
    let first_fault = |bot: &Standing| {
        Some(format!("The first fault of {}: {}", bot.name, bot.first_fault.as_ref()?.detail))
    };
    lines.extend(report.standings.iter().filter_map(first_fault));
    lines.push(format!("Seed: {}", report.seed));
    lines.join("\n")
}

/// The standings as CSV. The byte-order mark tells Excel that it is UTF-8.
pub(super) fn csv(report: &TournamentReport) -> csv::Result<Vec<u8>> {
    let mut bytes = "\u{feff}".as_bytes().to_vec();
    let mut writer = csv::Writer::from_writer(&mut bytes);
    writer.write_record(
        "rank name games wins draws losses points elo elo_low elo_high faults p50_ms p99_ms".split(' '),
    )?;
    for (rank, bot) in (1..).zip(&report.standings) {
        // A spreadsheet would take these for the start of a formula.
        let name = if bot.name.starts_with(['=', '+', '-', '@']) {
            format!("'{}", bot.name)
        } else {
            bot.name.clone()
        };
        let (results, rating) = (
            (bot.games, bot.wins, bot.draws, bot.losses, bot.points.0),
            (bot.elo, bot.elo_low, bot.elo_high),
        );
        writer.serialize((rank, name, results, rating, bot.faults, bot.p50_ms, bot.p99_ms))?;
    }
    writer.flush()?;
    drop(writer);
    Ok(bytes)
}
