//! A tournament's report from its stored games alone, with no bot called.

mod agreement;
mod inference;
mod ladder;
mod run;
mod single;

use std::collections::HashSet;

use outflank_engines::erased::GameType;

use super::contest::check_anchor;
use super::draft::ReportDraft;
use super::footprint;
use crate::pool::memory::Footprint;
use crate::wire::contest::Anchor;
use crate::wire::tournament::TournamentReport;
use crate::wire::{Limits, Problem};
pub use run::Run;

/// The games of one tournament, or of several that are rated together.
pub struct StoredResults(ReportDraft);

impl StoredResults {
    /// Runs with one seed are parts of one tournament, as its shards are. The games of `runs` must have been
    /// [verified](Run::verify).
    pub fn combine(
        game_type: GameType,
        runs: Vec<Run>,
        anchor: Option<Anchor>,
        limits: &Limits,
    ) -> Result<StoredResults, Problem> {
        let anchor = anchor.or_else(|| runs.iter().find_map(|run| run.stored.anchor.clone()));

        let mut tournaments: Vec<Run> = Vec::new();
        for run in runs {
            match tournaments.iter_mut().find(|earlier| earlier.has_seed_of(&run)) {
                Some(earlier) => earlier.absorb(run),
                None => tournaments.push(run),
            }
        }

        let mut draft = match &tournaments[..] {
            [only] if !ladder::is_mixture(only) => single::draft(game_type, tournaments.remove(0), limits)?,
            _ => ladder::draft(game_type, tournaments, limits)?,
        };
        draft.pairer.contest.anchor = check_anchor(anchor, &draft.pairer.contest.field)?;
        Ok(StoredResults(draft))
    }

    /// Makes the report, and numbers its games afresh if any two have the same `index`.
    pub fn into_report(self) -> TournamentReport {
        let mut report = self.0.into_report();
        let mut indices = HashSet::new();
        if !report.games.iter().all(|game| indices.insert(game.index)) {
            report.games.iter_mut().zip(0..).for_each(|(game, index)| game.index = index);
        }
        report
    }
}

impl Footprint for StoredResults {
    fn footprint(&self) -> usize {
        let games: usize = self.0.games.values().map(Footprint::footprint).sum();
        games + footprint::of_pairing(&self.0.pairer.contest)
    }
}
