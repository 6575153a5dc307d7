//! A tournament's results, as text for a terminal.

use super::meetings::{Meetings, stage_name};
use super::table::table;
use super::terminal::printable;
use crate::wire::contest::{Format, Pairing};
use crate::wire::tournament::{PairResult, SprtResult, Standing, TournamentReport, WorstMove};

const STANDINGS_TITLES: [&str; 15] = [
    "#",
    "Name",
    "Elo",
    "95% interval",
    "Games",
    "Points",
    "Tie-break",
    "W-D-L",
    "Faults",
    "p50 ms",
    "p99 ms",
    "Mean loss",
    "Unplayed wins",
    "Built in",
    "Version",
];
/// The columns after this many are shown only where some bot has a value in them.
const FIXED_COLUMNS: usize = 11;
/// This many of each bot's worst moves are listed.
const WORST_MOVES_SHOWN: usize = 3;

/// Lays out the whole report. `way_back` names what brings back a bot that has withdrawn, such as a flag.
pub fn text(report: &TournamentReport, way_back: &str) -> String {
    let meetings = Meetings::of(report);
    let results = if report.format.has_stages() { stage_tables } else { cross_table };
    let mut lines = vec![standings_table(&report.standings)];
    // A league's table would be too wide for any terminal.
    lines.extend(report.opponents.is_none().then(|| results(report, &meetings)));
    lines.extend(worst_moves_table(&report.standings));

    if let [only_pair] = &report.pairs[..] {
        lines.push(describe_match(only_pair));
    }
    lines.extend(report.sprt.map(describe_sprt));

    lines.extend(remarks(report, way_back).iter().map(|remark| printable(remark)));

    if report.stored_games > 0 {
        let (stored, all) = (report.stored_games, report.games.len());
        lines.push(format!("{stored} of the {all} games were stored earlier, and not played now."));
    }
    if report.runs > 1 {
        lines.push(format!("{} runs are rated together, and ranked by Elo.", report.runs));
    } else if !report.seed.is_empty() {
        lines.push(format!("Seed: {}", printable(&report.seed)));
    }
    lines.join("\n")
}

/// Says who is missing from the results, and who had a fault.
fn remarks(report: &TournamentReport, way_back: &str) -> Vec<String> {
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
        // Where several runs are rated together, a bot's earlier versions are among these.
        remarks.push(match report.runs {
            1 if report.opponents.is_some() => format!("{name} has withdrawn."),
            1 => format!("{name} has withdrawn; {way_back} would bring it back."),
            _ => format!("{name} is not ranked."),
        });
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
    for bot in standings {
        rows.push([
            bot.rank.to_string(),
            bot.name.clone(),
            format!("{:+.0}", bot.elo),
            format!("{:+.0} to {:+.0}", bot.elo_low, bot.elo_high),
            bot.games.to_string(),
            bot.points.0.to_string(),
            bot.tiebreak.0.to_string(),
            format!("{}-{}-{}", bot.wins, bot.draws, bot.losses),
            bot.faults.to_string(),
            milliseconds(bot.p50_ms),
            milliseconds(bot.p99_ms),
            bot.mean_loss.map(|loss| format!("{loss:.3}")).unwrap_or_default(),
            if bot.unplayed_wins > 0 { bot.unplayed_wins.to_string() } else { String::new() },
            if bot.built_in { "yes".to_owned() } else { String::new() },
            bot.version.clone().unwrap_or_default(),
        ]);
    }

    let is_shown = |&column: &usize| column < FIXED_COLUMNS || rows.iter().any(|row| !row[column].is_empty());
    let columns: Vec<usize> = (0..STANDINGS_TITLES.len()).filter(is_shown).collect();
    let titles: Vec<_> = columns.iter().map(|&column| STANDINGS_TITLES[column]).collect();
    let cells = |row: &[String; _]| columns.iter().map(|&column| row[column].clone()).collect();
    table(&titles, &rows.iter().map(cells).collect::<Vec<_>>())
}

/// Tabulates each row's points against each column. Both are numbered by their lines, since ranks may be
/// shared.
fn cross_table(report: &TournamentReport, meetings: &Meetings) -> String {
    let mut titles = vec!["#".to_owned(), "Points against".to_owned()];
    let mut rows = Vec::new();
    for (line, bot) in (1..).zip(&report.standings) {
        titles.push(line.to_string());

        let mut row = vec![line.to_string(), bot.name.clone()];
        for opponent in &report.standings {
            let points = meetings.points(&bot.name, &opponent.name);
            row.push(points.map(|[own, _]| own.to_string()).unwrap_or_default());
        }
        rows.push(row);
    }
    table(&titles, &rows)
}

/// Returns a table of the pairings for each stage.
fn stage_tables(report: &TournamentReport, meetings: &Meetings) -> String {
    let row = |pairing: &Pairing| {
        let Some(b) = &pairing.b else {
            return vec![pairing.a.to_string(), "bye".into(), "".into(), "".into()];
        };
        let points = meetings.points(&pairing.a, b).map(|[a, b]| format!("{a}-{b}"));
        let winner = pairing.winner.as_deref().unwrap_or_default();
        vec![pairing.a.to_string(), points.unwrap_or_default(), b.to_string(), winner.to_owned()]
    };
    let last_title = if report.format == Format::Knockout { "Winner" } else { "" };

    let tables = report.pairings.chunk_by(|a, b| a.stage == b.stage).map(|pairings| {
        let rows: Vec<_> = pairings.iter().map(row).collect();
        table(&[&stage_name(report, pairings[0].stage), "Points", "Against", last_title], &rows)
    });
    tables.collect::<Vec<_>>().join("\n")
}

fn worst_moves_table(standings: &[Standing]) -> Option<String> {
    let mut rows = Vec::new();
    for bot in standings {
        for WorstMove { index, ply, played, best, loss } in bot.worst_moves.iter().take(WORST_MOVES_SHOWN) {
            let [game, number] = [*index as usize, *ply].map(|from_zero| (from_zero + 1).to_string());
            rows.push(vec![
                bot.name.clone(),
                game,
                number,
                played.clone(),
                best.clone(),
                format!("{:.3}", loss.0),
            ]);
        }
    }
    (!rows.is_empty()).then(|| table(&["Worst moves of", "Game", "Move", "Played", "Better", "Loss"], &rows))
}

fn describe_match(pair: &PairResult) -> String {
    let PairResult { a, b, wins, draws, losses, elo, elo_low, elo_high, distinct_games, pentanomial, .. } =
        pair;
    let [a, b] = [a, b].map(|name| printable(name));
    let games = wins + draws + losses;
    format!(
        "{a} against {b}: {elo:+.0} Elo (95%: {elo_low:+.0} to {elo_high:+.0}), from {games} games, \
         {distinct_games} of them distinct.\n\
         Rounds in which {a} took 0, ½, 1, 1½ and 2 points: {pentanomial:?}."
    )
}

fn describe_sprt(SprtResult { llr, lower, upper, verdict }: SprtResult) -> String {
    let verdict = verdict.name();
    format!("SPRT: {verdict}, with LLR {llr:.2} against bounds {lower:.2} and {upper:.2}.")
}
