//! A tournament's results.

use std::collections::HashMap;

use super::table::table;
use super::terminal::printable;
use crate::wire::tournament::{PairResult, SprtResult, Standing, TournamentReport, Verdict};

const STANDINGS_TITLES: [&str; 10] =
    ["#", "Name", "Elo", "95% interval", "Games", "Points", "W-D-L", "Faults", "p50 ms", "p99 ms"];

/// The whole report, for a terminal.
pub(crate) fn text(report: &TournamentReport) -> String {
    let mut lines = vec![standings_table(&report.standings), cross_table(report)];

    if let [only_pair] = &report.pairs[..] {
        lines.push(describe_match(only_pair));
    }
    lines.extend(report.sprt.map(describe_sprt));

    lines.extend(remarks(report).iter().map(|remark| printable(remark)));

    lines.push(format!("Seed: {}", report.seed));
    lines.join("\n")
}

/// Who is missing from the results, and who failed in them.
fn remarks(report: &TournamentReport) -> Vec<String> {
    let mut remarks = Vec::new();
    for bot in &report.excluded {
        remarks.push(format!("{} was excluded: {}", bot.name, bot.fault.detail));
    }
    for bot in &report.absent {
        remarks.push(format!(
            "{} missed its warm-up call, and has games left to play: {}",
            bot.name, bot.fault.detail
        ));
    }
    for name in &report.withdrawn {
        remarks.push(format!("{name} has withdrawn; --same or --rerun would bring it back."));
    }
    for bot in &report.standings {
        if let Some(fault) = &bot.first_fault {
            remarks.push(format!("The first fault of {}: {}", bot.name, fault.detail));
        }
    }
    remarks
}

fn standings_table(standings: &[Standing]) -> String {
    let milliseconds = |time: Option<f64>| time.map(|ms| format!("{ms:.1}")).unwrap_or_default();

    let mut rows = Vec::new();
    for (rank, bot) in (1..).zip(standings) {
        rows.push(vec![
            rank.to_string(),
            bot.name.clone(),
            format!("{:+.0}", bot.elo),
            format!("{:+.0} to {:+.0}", bot.elo_low, bot.elo_high),
            bot.games.to_string(),
            bot.points.0.to_string(),
            format!("{}-{}-{}", bot.wins, bot.draws, bot.losses),
            bot.faults.to_string(),
            milliseconds(bot.p50_ms),
            milliseconds(bot.p99_ms),
        ]);
    }
    table(&STANDINGS_TITLES, &rows)
}

/// Each row's points against each column.
fn cross_table(report: &TournamentReport) -> String {
    let mut points = HashMap::new();
    for PairResult { a, b, wins, draws, losses, .. } in &report.pairs {
        let from_draws = f64::from(*draws) / 2.0;
        points.insert((&**a, &**b), f64::from(*wins) + from_draws);
        points.insert((&**b, &**a), f64::from(*losses) + from_draws);
    }

    let mut titles = vec!["#".to_owned(), "Points against".to_owned()];
    let mut rows = Vec::new();
    for (rank, bot) in (1..).zip(&report.standings) {
        titles.push(rank.to_string());

        let mut row = vec![rank.to_string(), bot.name.clone()];
        for opponent in &report.standings {
            row.push(points.get(&(&*bot.name, &*opponent.name)).map(f64::to_string).unwrap_or_default());
        }
        rows.push(row);
    }
    table(&titles, &rows)
}

fn describe_match(pair: &PairResult) -> String {
    let PairResult { a, b, elo, elo_low, elo_high, distinct_games, pentanomial, .. } = pair;
    let [a, b] = [a, b].map(|name| printable(name));
    format!(
        "{a} against {b}: {elo:+.0} Elo (95%: {elo_low:+.0} to {elo_high:+.0}), from {distinct_games} distinct games.\n\
         Rounds in which {a} took 0, ½, 1, 1½ and 2 points: {pentanomial:?}."
    )
}

fn describe_sprt(SprtResult { llr, lower, upper, verdict }: SprtResult) -> String {
    let verdict = match verdict {
        Verdict::H0 => "h0",
        Verdict::H1 => "h1",
        Verdict::Undecided => "undecided",
    };
    format!("SPRT: {verdict}, with LLR {llr:.2} against bounds {lower:.2} and {upper:.2}.")
}
