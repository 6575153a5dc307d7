//! Going on from a journal: the lines that a request adds before any game is played.
//!
//! They are only proposed at first. Nothing reaches a file or a stream until the request is
//! [accepted](Tournament::accept), so one that is refused changes nothing.

use std::collections::BTreeSet;

use futures_util::future::try_join_all;
use outflank_engines::erased::GameType;
use outflank_rules::game::BySide;
use outflank_rules::game::text::quote;

use super::changes::Settlement;
use super::contest::Games;
use super::journal::{Entry, Journal, Origin, Takes};
use super::lineup::Lineup;
use super::plan::Plan;
use super::players::{Players, WarmUp, warm_up};
use super::state::{Fit, State};
use super::verify;
use crate::referee::clock::{self, DEFAULT_WARM_UP};
use crate::wire::conditions::BotIdentity;
use crate::wire::stream::{Ruling, Start};
use crate::wire::tournament::{TournamentGame, TournamentRequest};
use crate::wire::{Detail, Limits, Problem, Remedy};

/// A checked request, with the tournament that it goes on from.
pub struct Tournament {
    pub plan: Plan,
    pub(super) state: State,
    /// The lines that the journal gains before the first game. `state` has them already.
    pub(super) opening: Vec<Entry>,
    /// The bots that have had their warm-up call.
    pub(super) warmed_up: Vec<WarmUp>,
    /// Whether the bots of the stored games are called even if they have none left to play.
    pub(super) calls_stored_bots: bool,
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
        let mut tournament =
            Tournament { plan, state, opening, warmed_up: Vec::new(), calls_stored_bots: false };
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

    /// Has [`Tournament::accept`] call every bot that has stored games and is not built in, for a caller that takes
    /// the result as a verdict on the bots as they are now. One that does not answer is then absent.
    pub fn call_stored_bots(&mut self) {
        self.calls_stored_bots = true;
        // With no game left to play, a warm-up call is the only way to hear from a bot.
        let is_over = self.state.has_verdict() || self.games_to_come() == 0;
        if is_over && self.plan.clock.warm_up.longest().is_zero() {
            self.plan.clock.warm_up = clock::WarmUp::Default(DEFAULT_WARM_UP);
        }
    }

    /// Makes the checks that need a call to a bot. A bot that a ruling is about has to answer its warm-up call,
    /// and one that reported a version in its stored games has to report that one still.
    pub async fn accept(mut self, players: &impl Players) -> Result<Tournament, Problem> {
        let mut lineup = Lineup::new(&self.plan, self.finished());
        self.warmed_up = self.warm_up_doubtful_bots(players, &lineup).await?;

        let plan = &mut self.plan;
        let mut rulings = Vec::new();
        for (bot, fault) in &self.warmed_up {
            let (entered, identity) = (&plan.bots[*bot], &mut plan.identities[*bot]);
            let name = &*entered.name;
            let is_its_ruling =
                |entry: &Entry| matches!(entry, Entry::Ruling(ruling) if ruling.name() == name);
            let is_ruled_on = self.opening.iter().any(is_its_ruling);
            match fault {
                Some(fault) if is_ruled_on => {
                    let cause = format!(
                        "{} failed its warm-up call, so nothing has changed: {}",
                        quote(name),
                        fault.detail
                    );
                    return Err(Problem::mismatch(cause).about(&format!("bots[{bot}]")));
                }
                Some(_) => continue,
                None => *identity = identity.with_version(players.version(entered)).into(),
            }

            // Without warm-up calls, a bot's version is known only from its next game.
            let is_heard = !plan.clock.warm_up.longest().is_zero() || entered.player.is_built_in();
            let held = if is_heard { lineup.hold(*bot, identity.version.clone()) } else { Ok(()) };
            let Some(settlement) = plan.settlements.of(name) else {
                held?;
                continue;
            };

            // A ruling has to name the version that the bot has now reported.
            let may_have_changed = !is_heard && lineup.is_told(*bot) && settlement == Settlement::Same;
            if is_ruled_on || held.is_err() || may_have_changed {
                self.opening.retain(|entry| !is_its_ruling(entry));
                rulings.push(Entry::Ruling(settlement.ruling(name, identity)));
            }
        }

        if !rulings.is_empty() {
            self.opening.extend(rulings.clone());
            self.state = self.state.with(rulings)?;
        }
        Ok(self)
    }

    /// Calls each bot that the request rules on, and each whose stored games only a call can confirm.
    async fn warm_up_doubtful_bots(
        &self,
        players: &impl Players,
        lineup: &Lineup,
    ) -> Result<Vec<WarmUp>, Problem> {
        let plan = &self.plan;
        let vouched_for: BTreeSet<usize> =
            self.finished().keys().filter(|_| self.calls_stored_bots).flat_map(|key| key.pair).collect();
        let is_doubtful = |&bot: &usize| {
            let stored = &lineup.identity(bot).version;
            let is_unconfirmed = stored.is_some() && *stored != plan.identities[bot].version
                || vouched_for.contains(&bot) && !plan.bots[bot].player.is_built_in();
            plan.contest.field.is_playing(bot)
                && (is_unconfirmed || plan.settlements.of(&plan.bots[bot].name).is_some())
        };
        let calls = (0..plan.bots.len()).filter(is_doubtful).map(|bot| async move {
            warm_up(players, plan, bot, plan.start_game(BySide { black: bot, white: bot }, 0, 0)?).await
        });
        try_join_all(calls).await
    }
}

/// Gives the request the seed, the opening list and the format that the stored games were played from.
fn restore(request: &mut TournamentRequest, start: &Start, game_type: GameType) -> Result<(), Problem> {
    let refuse = |cause: &str| Problem::bad_request(Detail::with_remedy(cause, Remedy::KeepOrBeginAfresh));
    let asked = Start { game: game_type.name.to_owned(), seed: request.seed.clone(), ..Start::default() };
    if start.is_of_other_tournament(&asked) {
        return Err(refuse("The stored games have another game or seed."));
    }
    if start.opponents.is_some() {
        return Err(Problem::bad_request(
            "The stored games are a league's, and only the league can add to them.",
        ));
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

/// Adds to `journal` what it lacks of `others`, and returns those lines. Only a new journal takes over
/// withdrawals, since any other has its own.
fn take_over(journal: &mut Journal, others: Vec<Journal>, reruns: &[String]) -> Vec<Entry> {
    let takes = if journal.start.is_some() { Takes::GamesAndPairings } else { Takes::Everything };
    let mut gained = Vec::new();
    for other in others {
        // The games of a bot that is to be rerun are taken, to be set aside for good, unless they may be another
        // shard's share of the same rerun.
        let is_shared = |name: &&String| other.bots.get(*name).is_some_and(|word| word.was_rerun);
        let shared: BTreeSet<&str> = reruns.iter().filter(is_shared).map(String::as_str).collect();

        for (entry, origin) in journal.lacking(other, takes) {
            let is_stale = |(name, bot): (&str, &BotIdentity)| match journal.rerun_of(name) {
                Some(rerun) => !rerun.may_be(bot.counts_as()),
                None => shared.contains(name),
            };
            if !matches!(&entry, Entry::Game(game) if game.identities().any(is_stale)) {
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
        let is_own_rerun = journal.rerun_of(&bot.name).map(|rerun| rerun.may_be(identity.played_as()));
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
