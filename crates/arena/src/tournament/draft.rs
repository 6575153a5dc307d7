//! Making a tournament's report from its pairings and its games.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::contest::{Games, Status};
use super::formats::pairer::Pairer;
use super::standings::{self, Order};
use crate::wire::contest::Format;
use crate::wire::tournament::{Excluded, SprtResult, SprtSpec, TournamentGame, TournamentReport};

/// All that goes into a report, before the standings are computed. It comes from the state of one
/// tournament, or from a ladder of several.
pub(super) struct ReportDraft {
    pub pairer: Pairer,
    pub games: Games,
    /// The number of tournaments that the games come from.
    pub runs: u32,
    pub seed: String,
    pub opening_list: Option<String>,
    pub unnamed: Vec<Arc<str>>,
    /// The bots that the journal says are built in. Their games tell of any others.
    pub built_in: Vec<Arc<str>>,
    /// The bots that a run has found to have a version. Their games tell of any others.
    pub versioned: Vec<Arc<str>>,
    pub excluded: Vec<Excluded>,
    pub absent: Vec<Excluded>,
    pub withdrawn: Vec<String>,
    pub hypotheses: Option<SprtSpec>,
    pub sprt: Option<SprtResult>,
    pub notices: Vec<String>,
    pub interrupted: bool,
}

impl ReportDraft {
    pub(super) fn into_report(self) -> TournamentReport {
        let (pairer, games) = (&self.pairer, &self.games);
        let contest = &pairer.contest;
        let order = Order::of(contest.format, self.runs, contest.opponents);
        let (mut standings, pairs) = standings::compute(pairer, games, order);
        let has_fixed_schedule = order == Order::Points && !contest.format.has_stages();
        let pairings = pairer.pairings(games);

        let mut notices = Vec::new();
        let count = games.values().filter(|game| game.conditions.is_none()).count();
        if count > 0 {
            notices.push(format!(
                "{count} of the games are stored in version 1 of the format, which does not say what bots, clock \
                 and settings they had. They are counted on trust."
            ));
        }
        notices.extend(notice_of_unknown_versions(games, &self.versioned));
        let anchor = contest.anchor.as_ref();
        if let Some(lost) = anchor.filter(|anchor| standings.iter().all(|bot| bot.name != anchor.name)) {
            notices.push(format!("The anchor, {}, is not in the standings, so their mean is 0.", lost.name));
        }
        notices.extend(self.notices);

        let mut games: Vec<TournamentGame> = self.games.into_values().collect();
        games.sort_by_key(|game| (game.stage, game.index));

        // While a stage is played again, the later stages' games keep indices that its own may have taken.
        let mut indices = HashSet::new();
        if !games.iter().all(|game| indices.insert(game.index)) {
            games.iter_mut().zip(0..).for_each(|(game, index)| game.index = index);
        }

        let mut built_in: HashSet<&str> = self.built_in.iter().map(|name| &**name).collect();
        let mut versions = HashMap::new();
        for (name, bot) in games.iter().flat_map(TournamentGame::identities) {
            built_in.extend(bot.is_built_in().then_some(name));
            versions.extend(bot.counts_as().version.map(|version| (name, version)));
        }
        for standing in &mut standings {
            standing.built_in = built_in.contains(standing.name.as_str());
            standing.version = versions.get(standing.name.as_str()).map(|&version| version.to_owned());
        }

        let field = &contest.field;
        let built_in = field.names.iter().filter(|name| built_in.contains(&***name)).cloned().collect();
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
            opponents: contest.opponents,
            players: field.names.clone(),
            unnamed: self.unnamed,
            anchor: contest.anchor.clone(),
            built_in,
            stored_games: games.len() as u32,
            scheduled_games: has_fixed_schedule.then(|| scheduled_games(pairer)),
            games,
            game_lines: None,
            pairings,
            legend: standings::legend::write(contest, order, &standings),
            standings,
            pairs,
            excluded: self.excluded.into_iter().filter(is_excluded).collect(),
            absent: self.absent,
            withdrawn: self.withdrawn,
            notices,
            hypotheses: self.hypotheses,
            sprt: self.sprt,
            interrupted: self.interrupted,
        }
    }
}

fn scheduled_games(pairer: &Pairer) -> u32 {
    let contest = &pairer.contest;
    let is_ranked =
        |&bot: &usize| !matches!(contest.field.statuses[bot], Status::Excluded | Status::Withdrawn);
    let pairs = pairer.scheduled_pairs().filter(|pair| pair.iter().all(is_ranked)).count();
    (pairs as u32).saturating_mul(2 * contest.rounds)
}

/// Warns of the games that an older release stored without a version, for a bot that turns out to have one.
fn notice_of_unknown_versions(games: &Games, versioned: &[Arc<str>]) -> Option<String> {
    let told = games.values().flat_map(TournamentGame::identities).filter(|(_, bot)| bot.version.is_some());
    let versioned: HashSet<&str> =
        told.map(|(name, _)| name).chain(versioned.iter().map(|name| &**name)).collect();

    let older = games.values().filter(|game| game.game_id.is_none());
    let count = older
        .filter(|game| {
            game.identities().any(|(name, bot)| bot.counts_as().version.is_none() && versioned.contains(name))
        })
        .count();
    (count > 0).then(|| {
        format!(
            "{count} of the games were stored by an older release, which did not record their bots' versions. They \
             are counted on trust."
        )
    })
}
