//! Going on from a journal: the lines that a request adds before any game is played.
//!
//! They are only proposed at first. Nothing reaches a file or a stream until the request is
//! [accepted](Tournament::accept), so one that is refused changes nothing.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures_util::future::try_join_all;
use outflank_engines::erased::GameType;
use outflank_rules::game::BySide;
use outflank_rules::game::text::quote;

use super::changes::{Settlement, changed_bot};
use super::contest::Games;
use super::journal::{Entry, Journal, Origin, Takes};
use super::plan::Plan;
use super::players::Players;
use super::state::{Fit, State};
use super::verify;
use crate::wire::conditions::BotIdentity;
use crate::wire::referee::Fault;
use crate::wire::stream::{Ruling, Start};
use crate::wire::tournament::{TournamentGame, TournamentRequest};
use crate::wire::{Detail, Limits, Problem, Remedy};

/// A checked request, with the tournament that it goes on from.
pub struct Tournament {
    pub plan: Plan,
    pub(super) state: State,
    /// The lines that the journal gains before the first game. `state` has them already.
    pub(super) opening: Vec<Entry>,
    /// The bots that have had their warm-up call, by place in the field, each with its fault if it failed.
    pub(super) warmed_up: Vec<(usize, Option<Box<Fault>>)>,
}

impl Tournament {
    /// Checks a request that brings its own journal, if it has one.
    pub fn new(
        mut request: TournamentRequest,
        game_type: GameType,
        limits: &Limits,
    ) -> Result<Tournament, Problem> {
        let mut journal =
            request.journal.take().map(|lines| Journal::of_field(&lines)).transpose()?.unwrap_or_default();
        let finished = request.finished.take().unwrap_or_default();
        journal.add_lists("finished", finished, request.pairings.take().unwrap_or_default())?;
        Tournament::resume(request, journal, Vec::new(), game_type, limits)
    }

    /// Checks a request that goes on from `journal`. The journal takes over what it lacks of `others`, which are
    /// other parts of the same tournament, such as its shards'.
    pub fn resume(
        mut request: TournamentRequest,
        mut journal: Journal,
        others: Vec<Journal>,
        game_type: GameType,
        limits: &Limits,
    ) -> Result<Tournament, Problem> {
        if others.iter().any(|other| other.start.is_none() && !other.is_empty()) {
            return Err(Problem::bad_request(
                "A file of finished games has no `start` line, so it is no journal.",
            ));
        }
        for start in std::iter::once(&journal).chain(&others).filter_map(|part| part.start.as_ref()) {
            restore(&mut request, start, game_type)?;
        }
        let mut opening = take_over(&mut journal, others, request.rerun.as_deref().unwrap_or_default());

        let plan = Plan::new(request, &journal, game_type, limits)?;
        let start = plan.start_line(0);
        let is_start_new = !journal.start.as_ref().is_some_and(|stored| start.adds_nothing_to(stored));
        journal.apply(Entry::Start(start), Origin::Nowhere);

        let changed = changed_bots(&plan, journal.games().counted.iter().map(|stored| &stored.game));
        for ruling in rulings(&plan, &journal, &changed) {
            journal.apply(Entry::Ruling(ruling.clone()), Origin::Nowhere);
            opening.push(Entry::Ruling(ruling));
        }
        verify::stored_games(&plan, &mut journal)?;

        let state = State::of(game_type, journal, Fit::Exact, limits)?;
        let mut tournament = Tournament { plan, state, opening, warmed_up: Vec::new() };
        if is_start_new {
            tournament.opening.insert(0, Entry::Start(tournament.start_line()));
        }
        Ok(tournament)
    }

    /// Returns the stored games that count.
    pub fn finished(&self) -> &Games {
        &self.state.games
    }

    /// Returns the line that begins the run's stream.
    pub fn start_line(&self) -> Start {
        self.plan.start_line(self.finished().len() + self.games_to_come())
    }

    /// Counts the games that this run has yet to play. A Swiss or a knockout is counted as if every bot
    /// played, and no pairing were level.
    pub(super) fn games_to_come(&self) -> usize {
        let State { pairer, games, .. } = &self.state;
        let contest = &self.plan.contest;
        let pairs = if contest.format.has_stages() {
            contest.pairs()
        } else if self.plan.shard.is_none() {
            pairer
                .scheduled_pairs()
                .filter(|pair| pair.iter().all(|&bot| contest.field.is_playing(bot)))
                .count()
        } else {
            return pairer.unplayed(games).filter(|&fixture| self.plan.is_in_shard(fixture)).count();
        };
        (2 * contest.rounds as usize * pairs).saturating_sub(games.len())
    }

    /// Hands over the lines that the journal gains before the first game. A run tells its observer of them
    /// unless they have been taken.
    pub fn take_opening_lines(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.opening)
    }

    /// Makes the checks that need a call to a bot. A bot that a ruling is about has to answer its warm-up call,
    /// and one that reported a version in its stored games has to report that one still.
    pub async fn accept(mut self, players: &impl Players) -> Result<Tournament, Problem> {
        let plan = &self.plan;
        let stored = stored_versions(plan, self.finished());
        let is_due = |bot: usize| {
            let is_ruled_on = plan.settlements.of(&plan.bots[bot].name).is_some();
            let is_unconfirmed =
                matches!(&stored[bot], Some(version @ Some(_)) if *version != plan.identities[bot].version);
            plan.contest.field.is_playing(bot) && (is_ruled_on || is_unconfirmed)
        };
        let calls = (0..plan.bots.len()).filter(|&bot| is_due(bot)).map(|bot| async move {
            let start = plan.start_game(BySide { black: bot, white: bot }, 0, 0)?;
            Ok::<_, Problem>((bot, players.warm_up(&plan.bots[bot], start.as_ref(), plan.clock).await?))
        });
        self.warmed_up = try_join_all(calls).await?;

        let mut identities = plan.identities.clone();
        let mut changed = BTreeSet::new();
        for (bot, fault) in &self.warmed_up {
            let name = &*plan.bots[*bot].name;
            if let Some(fault) = fault {
                if self
                    .opening
                    .iter()
                    .any(|entry| matches!(entry, Entry::Ruling(ruling) if ruling.name() == name))
                {
                    let cause = format!(
                        "{} failed its warm-up call, so nothing has changed: {}",
                        quote(name),
                        fault.detail
                    );
                    return Err(Problem::mismatch(cause).about(&format!("bots[{bot}]")));
                }
                continue;
            }

            let identity = identities[*bot].with_version(players.version(&plan.bots[*bot]));
            let is_same = plan.settlements.of(name) == Some(Settlement::Same);
            // Without warm-up calls, a bot's version is known only from its next game.
            let is_heard = !plan.clock.warm_up.is_zero() || plan.bots[*bot].player.is_built_in();
            match &stored[*bot] {
                Some(_) if !is_heard => changed.extend(is_same.then_some(*bot)),
                Some(version) if !identity.has_version(version.as_deref()) => {
                    if plan.settlements.of(name).is_none() {
                        return Err(changed_bot(name, &identity.with_version(version.clone()), &identity));
                    }
                    changed.insert(*bot);
                }
                _ => {}
            }
            identities[*bot] = identity.into();
        }

        self.settle_versions(&identities, &changed)
    }

    /// Makes the rulings name the versions that the bots have now reported, and adds any that those call for.
    fn settle_versions(
        mut self,
        identities: &[Arc<BotIdentity>],
        changed: &BTreeSet<usize>,
    ) -> Result<Self, Problem> {
        let mut added = Vec::new();
        for &(bot, _) in self.warmed_up.iter().filter(|(_, fault)| fault.is_none()) {
            let name = &self.plan.bots[bot].name;
            let proposed = self.opening.len();
            self.opening.retain(|entry| !matches!(entry, Entry::Ruling(ruling) if ruling.name() == &**name));
            if self.opening.len() < proposed || changed.contains(&bot) {
                let settlement = self.plan.settlements.of(name);
                added.extend(
                    settlement.map(|settlement| Entry::Ruling(settlement.ruling(name, &identities[bot]))),
                );
            }
        }

        self.plan.identities = identities.to_vec();
        if !added.is_empty() {
            self.opening.extend(added.clone());
            self.state = self.state.with(added)?;
        }
        Ok(self)
    }
}

/// Gives the request the seed, the opening list and the format that the stored games were played from.
fn restore(request: &mut TournamentRequest, start: &Start, game_type: GameType) -> Result<(), Problem> {
    let refuse = |cause: &str| Problem::bad_request(Detail::with_remedy(cause, Remedy::KeepOrBeginAfresh));
    let asked = Start { game: game_type.name.to_owned(), seed: request.seed.clone(), ..Start::default() };
    if start.is_of_other_tournament(&asked) {
        return Err(refuse("The stored games have another game or seed."));
    }
    request.seed = request.seed.take().or_else(|| start.given_seed().map(str::to_owned));
    request.opening_list = request.opening_list.take().or_else(|| start.opening_list.clone());

    // Pairings follow from results, so a Swiss or a knockout goes on only as what it began as.
    let stored = start.format.filter(|format| format.has_stages());
    let asked = request.format.or(stored).filter(|format| format.has_stages());
    let has_other_length = request.games_per_pair.is_some_and(|games| Some(games) != start.games_per_pair);
    if asked != stored || stored.is_some() && has_other_length {
        return Err(refuse(
            "The stored games have another format, or another number of games for each pair.",
        ));
    }
    if stored.is_some() {
        request.format = stored;
        request.games_per_pair = start.games_per_pair;
        request.stages = request.stages.or(start.stages);
    }
    Ok(())
}

/// Adds to `journal` what it lacks of `others`, and returns those lines. It takes no game of a bot whose rerun is
/// asked for or under way. Only a new journal takes over withdrawals, since any other has its own.
fn take_over(journal: &mut Journal, others: Vec<Journal>, reruns: &[String]) -> Vec<Entry> {
    let takes = if journal.start.is_some() { Takes::GamesAndPairings } else { Takes::Everything };
    let mut reruns: BTreeSet<String> = reruns.iter().cloned().collect();
    reruns.extend(journal.reruns().map(str::to_owned));

    let mut gained = Vec::new();
    for other in others {
        for (entry, origin) in journal.lacking(other, takes) {
            if !matches!(&entry, Entry::Game(game) if game.names().iter().any(|&name| reruns.contains(name)))
            {
                gained.push(entry.clone());
                journal.apply(entry, origin);
            }
        }
    }
    gained
}

/// Returns the places of the bots that cannot be the ones that played `games`.
fn changed_bots<'a>(plan: &Plan, games: impl Iterator<Item = &'a TournamentGame>) -> BTreeSet<usize> {
    let changed = games.flat_map(TournamentGame::identities).filter_map(|(name, stored)| {
        let bot = plan.contest.field.place(name)?;
        (!stored.counts_as().may_be(plan.identities.get(bot)?.played_as())).then_some(bot)
    });
    changed.collect()
}

/// Returns the rulings that the request asks for, without those that would change nothing. In particular, a rerun
/// that is under way goes on, so that a kill costs none of its games.
fn rulings(plan: &Plan, journal: &Journal, changed: &BTreeSet<usize>) -> Vec<Ruling> {
    let mut rulings = Vec::new();
    for (place, (bot, identity)) in plan.bots.iter().zip(&plan.identities).enumerate() {
        let rerun = journal.bots.get(&*bot.name).and_then(|word| word.rerun());
        let is_own_rerun = rerun.map(|rerun| rerun.may_be(identity.played_as()));
        let settlement = plan.settlements.of(&bot.name).filter(|settlement| match settlement {
            Settlement::Rerun => changed.contains(&place) || is_own_rerun != Some(true),
            Settlement::Same => {
                changed.contains(&place) || is_own_rerun == Some(false) || journal.has_withdrawn(&bot.name)
            }
            Settlement::Withdraw => false,
        });
        rulings.extend(settlement.map(|settlement| settlement.ruling(&bot.name, identity)));
    }

    let leaving = plan.settlements.names(Settlement::Withdraw).filter(|name| !journal.has_withdrawn(name));
    rulings.extend(leaving.map(|name| Ruling::Withdraw { name: name.to_owned() }));
    rulings
}

/// Returns what the `games` tell of each bot's version: nothing, that it has none, or which it has.
pub(super) fn stored_versions(plan: &Plan, games: &Games) -> Vec<Option<Option<String>>> {
    let mut versions = vec![None; plan.contest.field.len()];
    for (key, game) in games {
        for (bot, (_, stored)) in [key.bots().black, key.bots().white].into_iter().zip(game.identities()) {
            // An older release stored no versions, and a bot may have forfeited before it reported one.
            let had_none = game.game_id.is_some() && game.fault.is_none() && stored.same_as.is_none();
            match stored.counts_as().version {
                Some(version) if !matches!(versions[bot], Some(Some(_))) => {
                    versions[bot] = Some(Some(version.to_owned()))
                }
                None if had_none => _ = versions[bot].get_or_insert(None),
                _ => {}
            }
        }
    }
    versions
}
