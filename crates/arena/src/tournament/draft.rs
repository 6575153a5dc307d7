//! Making a tournament's report from its pairings and its games.

use std::sync::Arc;

use super::contest::{Games, Status};
use super::formats::pairer::Pairer;
use super::standings::{self, Order};
use crate::wire::contest::Format;
use crate::wire::tournament::{Excluded, SprtResult, TournamentGame, TournamentReport};

/// All that goes into a report, before the standings are computed. A run gathers it as it plays, and
/// `records` reads it from files.
pub(super) struct ReportDraft {
    pub pairer: Pairer,
    pub games: Games,
    /// The number of tournaments that the games come from.
    pub runs: u32,
    pub seed: String,
    pub opening_list: Option<String>,
    pub unnamed: Vec<Arc<str>>,
    pub excluded: Vec<Excluded>,
    pub absent: Vec<Excluded>,
    pub withdrawn: Vec<String>,
    pub sprt: Option<SprtResult>,
    pub notices: Vec<String>,
    pub interrupted: bool,
}

impl ReportDraft {
    pub(super) fn into_report(self) -> TournamentReport {
        let (pairer, games) = (&self.pairer, &self.games);
        let contest = &pairer.contest;
        let (standings, pairs) = standings::compute(pairer, games, Order::of(contest.format, self.runs));
        let pairings = pairer.pairings(games);

        let mut notices = Vec::new();
        let count = games.values().filter(|game| game.conditions.is_none()).count();
        if count > 0 {
            notices.push(format!(
                "{count} of the games are stored in version 1 of the format, which does not say what bots, clock \
                 and settings they had. They are counted on trust."
            ));
        }
        let anchor = contest.anchor.as_ref();
        if let Some(lost) = anchor.filter(|anchor| standings.iter().all(|bot| bot.name != anchor.name)) {
            notices.push(format!("The anchor, {}, is not in the standings, so their mean is 0.", lost.name));
        }
        notices.extend(self.notices);

        let mut games: Vec<TournamentGame> = self.games.into_values().collect();
        games.sort_by_key(|game| (game.stage, game.index));

        let field = &contest.field;
        let is_excluded =
            |bot: &Excluded| field.place(&bot.name).is_some_and(|at| field.statuses[at] == Status::Excluded);
        TournamentReport {
            game: contest.game_type.name,
            seed: self.seed,
            opening_list: self.opening_list,
            runs: self.runs,
            format: contest.format,
            games_per_pair: 2 * contest.rounds,
            stages: (contest.format == Format::Swiss).then_some(contest.stages),
            players: field.names.clone(),
            unnamed: self.unnamed,
            anchor: contest.anchor.clone(),
            games,
            pairings,
            standings,
            pairs,
            excluded: self.excluded.into_iter().filter(is_excluded).collect(),
            absent: self.absent,
            withdrawn: self.withdrawn,
            notices,
            sprt: self.sprt,
            interrupted: self.interrupted,
        }
    }
}
