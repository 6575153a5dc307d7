//! Writing a report as a journal.

use std::io::{self, Write};

use crate::wire::json;
use crate::wire::stream::{FORMAT_VERSION, Line, Ruling, Start};
use crate::wire::tournament::TournamentReport;

/// Writes a journal that gives `report`.
pub fn write(report: &TournamentReport, out: &mut impl Write) -> io::Result<()> {
    let start = Start {
        version: FORMAT_VERSION,
        game: report.game.to_owned(),
        players: report.players.clone(),
        games: report.games.len(),
        seed: Some(report.seed.clone()),
        opening_list: report.opening_list.clone(),
        format: Some(report.format),
        games_per_pair: Some(report.games_per_pair),
        stages: report.stages,
        unnamed: Some(report.unnamed.clone()),
        built_in: Some(report.built_in.clone()),
        sprt: report.hypotheses,
        opponents: report.opponents,
        anchor: report.opponents.and(report.anchor.clone()),
    };
    let stages = report.pairings.chunk_by(|a, b| a.stage == b.stage);
    let withdrawals: Vec<_> =
        report.withdrawn.iter().cloned().map(|name| Ruling::Withdraw { name }).collect();

    std::iter::once::<Line>(Line::Start(&start))
        .chain(stages.map(|pairings| Line::Stage { stage: pairings[0].stage, pairings }))
        .chain(report.games.iter().map(|game| Line::Game { game }))
        .chain(report.excluded.iter().map(|bot| Line::Excluded { bot }))
        .chain(report.absent.iter().map(|bot| Line::Absent { bot }))
        .chain(withdrawals.iter().map(Line::Ruling))
        .try_for_each(|line| out.write_all(&json::line(&line)))
}
