//! Who met whom in a tournament, and with what result: what cross-tables and brackets are made of.

use std::collections::HashMap;

use crate::wire::contest::{Format, Pairing};
use crate::wire::tournament::{PairResult, TournamentReport};

/// An index of a report's results and pairings, by the bots' names.
pub(super) struct Meetings<'a> {
    /// The points that the first bot took from the second, where they have played.
    points: HashMap<[&'a str; 2], f64>,
    /// Each pairing, by the name of either bot and the stage.
    pairings: HashMap<(&'a str, u32), &'a Pairing>,
}

impl<'a> Meetings<'a> {
    pub(super) fn of(report: &'a TournamentReport) -> Meetings<'a> {
        let mut points = HashMap::new();
        for PairResult { a, b, wins, draws, losses, .. } in &report.pairs {
            if wins + draws + losses > 0 {
                let from_draws = f64::from(*draws) / 2.0;
                points.insert([&**a, &**b], f64::from(*wins) + from_draws);
                points.insert([&**b, &**a], f64::from(*losses) + from_draws);
            }
        }

        let by_bot = |pairing: &'a Pairing| pairing.names().map(move |name| ((name, pairing.stage), pairing));
        Meetings { points, pairings: report.pairings.iter().flat_map(by_bot).collect() }
    }

    /// Returns the points that each bot took from the other, where the two have played.
    pub(super) fn points(&self, bot: &str, opponent: &str) -> Option<[f64; 2]> {
        Some([*self.points.get(&[bot, opponent])?, *self.points.get(&[opponent, bot])?])
    }

    /// Returns the bot's pairing in a stage, or `None` if it had no part in that stage.
    pub(super) fn pairing(&self, bot: &str, stage: u32) -> Option<&'a Pairing> {
        self.pairings.get(&(bot, stage)).copied()
    }
}

/// Counts the stages that have been paired.
pub(super) fn stages_so_far(report: &TournamentReport) -> u32 {
    report.pairings.last().map_or(0, |pairing| pairing.stage + 1)
}

/// Names a stage for people, as in `Stage 1` for stage 0, or `Semi-finals`.
pub(super) fn stage_name(report: &TournamentReport, stage: u32) -> String {
    let all_stages = report.players.len().next_power_of_two().ilog2();
    match all_stages.checked_sub(stage).filter(|_| report.format == Format::Knockout) {
        Some(1) => "Final".to_owned(),
        Some(2) => "Semi-finals".to_owned(),
        Some(3) => "Quarter-finals".to_owned(),
        _ => format!("Stage {}", stage + 1),
    }
}
