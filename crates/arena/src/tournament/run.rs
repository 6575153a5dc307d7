//! Playing a tournament's games.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use outflank_rules::game::{BySide, Side};

use super::Tournament;
use super::contest::{GameKey, Status};
use super::footprint::MemoryNeed;
use super::formats::schedule::Fixture;
use super::journal::Entry;
use super::lineup::Lineup;
use super::plan::Plan;
use super::players::{Players, WarmUp, warm_up};
use super::queue::Queue;
use super::state::State;
use crate::pool::memory::Reservation;
use crate::referee::Observer;
use crate::referee::bot::Bot;
use crate::referee::play::FinishedGame;
use crate::wire::Problem;
use crate::wire::referee::{Fault, FaultCode};
use crate::wire::stream::{Line, Ruling};
use crate::wire::tournament::{Excluded, TournamentReport};

/// At most this many games are queued at once, so that a long match takes memory only for those that it plays.
const MAX_QUEUED_GAMES: usize = 1 << 16;

/// Plays the games that an [accepted](Tournament::accept) tournament lacks, and keeps `memory` as large as they
/// need. When `interruption` comes, or the referee cannot go on, those under way are dropped.
///
/// The observer is told of every line that the journal gains, and the report is that of the journal.
pub async fn run(
    players: &impl Players,
    tournament: Tournament,
    observer: &impl Observer,
    memory: &mut Reservation,
    interruption: impl Future<Output = ()>,
) -> Result<TournamentReport, Problem> {
    // A stream begins with a `start` line even if the journal has the same one already.
    if !matches!(tournament.opening.first(), Some(Entry::Start(_))) {
        observer.notify(Line::Start(&tournament.start_line()));
    }
    let need = tournament.memory_need();
    let Tournament { plan, state, opening, warmed_up, .. } = tournament;
    opening.into_iter().for_each(|entry| observer.notify(entry.line()));

    let mut progress = Progress {
        players,
        plan: &plan,
        observer,
        need,
        stored: state.games.keys().copied().collect(),
        lineup: Lineup::new(&plan, &state.games),
        state,
        awake: BTreeSet::new(),
        absent: BTreeMap::new(),
        unrecoverable: BTreeSet::new(),
        notices: Vec::new(),
    };
    let ending = tokio::select! {
        biased;
        () = interruption => Ending::Interrupted,
        played = progress.play_stages(warmed_up, memory) => played.unwrap_or_else(Ending::Failed),
    };
    progress.into_report(ending)
}

/// Why a run stopped.
enum Ending {
    /// The run has played all that it can.
    Whole,
    /// A shard has played its share of this stage.
    ShareOf(usize),
    Interrupted,
    /// The referee itself failed, and not a bot.
    Failed(Problem),
}

/// What a run has found so far. It outlives the games under way, so that an interrupted run has a report.
struct Progress<'a, P, O> {
    players: &'a P,
    plan: &'a Plan,
    observer: &'a O,
    state: State,
    need: MemoryNeed,
    /// The games that earlier runs played.
    stored: Vec<GameKey>,
    lineup: Lineup,
    /// The bots that have passed a warm-up call, by place in the field.
    awake: BTreeSet<usize>,
    /// The bots that play no more in this run, but have games or pairings already and so cannot be left out.
    absent: BTreeMap<usize, Excluded>,
    /// The bots that a further warm-up did not bring back. They get no other until they finish a game well.
    unrecoverable: BTreeSet<usize>,
    notices: Vec<String>,
}

impl<P: Players, O: Observer> Progress<'_, P, O> {
    /// Adds a line to the journal. Nothing else that a run does outlasts it.
    fn append(&mut self, entry: Entry) -> Result<(), Problem> {
        self.observer.notify(entry.line());
        self.state.append(entry)
    }

    async fn play_stages(
        &mut self,
        warmed_up: Vec<WarmUp>,
        memory: &mut Reservation,
    ) -> Result<Ending, Problem> {
        self.recall_failed_bots();
        for called in warmed_up {
            self.note_warm_up(called)?;
        }
        if !self.plan.contest.format.has_stages() {
            self.play_stage(memory).await?;
            return Ok(Ending::Whole);
        }

        self.warm_up_newcomers().await?;
        while let Some(number) = self.state.pairer.advance(&mut self.state.games) {
            let stage = number as u32;
            if !self.state.journal.pairings.contains_key(&stage) {
                let pairings = self.state.pairer.pairings_of(&self.state.games, number);
                self.append(Entry::Stage { stage, pairings })?;
            }

            let was_over = self.state.pairer.is_stage_over(&self.state.games);
            self.play_stage(memory).await?;
            if self.plan.shard.is_some() && !was_over {
                return Ok(Ending::ShareOf(number));
            }
        }
        Ok(Ending::Whole)
    }

    /// Gives each bot that failed an earlier run's warm-up call another, if there is still room for it.
    fn recall_failed_bots(&mut self) {
        let pairer = &mut self.state.pairer;
        for bot in 0..self.plan.bots.len() {
            match pairer.contest.field.statuses[bot] {
                Status::Excluded if !pairer.has_room() => self.notices.push(pairer.too_late(bot)),
                Status::Excluded | Status::Absent => pairer.contest.field.statuses[bot] = Status::Playing,
                Status::Playing | Status::Withdrawn => {}
            }
        }
    }

    /// Warms up every bot that has no part in the tournament yet, so that a broken one is never paired.
    async fn warm_up_newcomers(&mut self) -> Result<(), Problem> {
        let Progress { players, plan, .. } = *self;
        let pairer = &self.state.pairer;
        let is_new = |bot: &usize| pairer.has_room() && !pairer.was_paired(*bot) && !self.awake.contains(bot);
        let mut calls = FuturesUnordered::new();
        for bot in pairer.contest.field.playing().filter(is_new) {
            let start = plan.start_game(BySide { black: bot, white: bot }, 0, 0)?;
            calls.push(warm_up(players, plan, bot, start));
        }

        while let Some(called) = calls.next().await {
            self.note_warm_up(called?)?;
        }
        Ok(())
    }

    /// Plays all that this run can of the present stage. The level pairings of a knockout show only when their
    /// games are over.
    async fn play_stage(&mut self, memory: &mut Reservation) -> Result<(), Problem> {
        while !self.state.has_verdict() {
            let is_playable = |&fixture: &Fixture| {
                self.plan.is_in_shard(fixture)
                    && !fixture.key().pair.iter().any(|bot| self.absent.contains_key(bot))
            };
            let unplayed = self.state.pairer.unplayed(&self.state.games);
            let fixtures: Vec<_> = unplayed.filter(is_playable).take(MAX_QUEUED_GAMES).collect();
            if fixtures.is_empty() {
                break;
            }
            self.play_games(fixtures, memory).await?;
        }
        Ok(())
    }

    /// Plays `fixtures`, as many at once as the bots allow, until all are over or the test has a verdict.
    async fn play_games(&mut self, fixtures: Vec<Fixture>, memory: &mut Reservation) -> Result<(), Problem> {
        let Progress { players, plan, observer, .. } = *self;
        let warm_up = |bot, Fixture { bots, stage, round, .. }| async move {
            warm_up(players, plan, bot, plan.start_game(bots, stage, round)?).await
        };

        // A bot's games are released when its own warm-up call is over, so a silent one delays only those.
        let first_fixtures = first_fixtures(&fixtures);
        let mut queue = Queue::new(fixtures.into_iter(), plan.bots.iter().map(|bot| bot.concurrency));
        let mut warming_up = FuturesUnordered::new();
        for (bot, fixture) in first_fixtures {
            if self.awake.contains(&bot) {
                queue.set_ready(bot, true);
            } else {
                warming_up.push(warm_up(bot, fixture));
            }
        }

        let has_stages = plan.contest.format.has_stages();
        let mut recovering = FuturesUnordered::new();
        let mut playing = FuturesUnordered::new();
        while !(queue.is_empty()
            && playing.is_empty()
            && warming_up.is_empty()
            && (recovering.is_empty() || !has_stages))
        {
            let can_start = playing.len() < plan.concurrency && queue.peek().is_some();
            tokio::select! {
                biased;
                Some(warmed_up) = warming_up.next() => match self.note_warm_up(warmed_up?)? {
                    (bot, true) => queue.set_ready(bot, true),
                    (bot, false) => queue.remove(bot),
                },
                Some(recovered) = recovering.next() => {
                    let (bot, fault): (_, Option<_>) = recovered?;
                    self.unrecoverable.extend(fault.map(|_| bot));
                    queue.set_ready(bot, true);
                }
                Some(played) = playing.next() => {
                    let (fixture, game): (_, FinishedGame) = played?;
                    let faulted = self.bot_to_recover(fixture, &game);
                    self.add_game(fixture, game)?;
                    if self.state.has_verdict() {
                        break;
                    }

                    queue.release(fixture);
                    for bot in fixture.key().pair.into_iter().filter(|bot| self.absent.contains_key(bot)) {
                        queue.remove(bot);
                    }
                    // In stages, a bot may have more games than the queue shows.
                    let is_due = |bot| queue.is_ready(bot) && (queue.has_games_of(bot) || has_stages);
                    if let Some(bot) = faulted.filter(|&bot| is_due(bot)) {
                        queue.set_ready(bot, false);
                        recovering.push(warm_up(bot, fixture));
                    }

                    self.need.check()?;
                    memory.grow_to(self.need.bytes()).await?;
                }
                () = observer.ready(), if can_start => {
                    playing.extend(queue.take().map(|fixture| play(players, plan, fixture, observer)));
                }
                else => return Err(Problem::internal()),
            }
        }
        Ok(())
    }

    /// Returns the bot that may have hung or crashed in `game`. It is warmed up again, so that it loses only
    /// that game while it restarts.
    fn bot_to_recover(&mut self, fixture: Fixture, game: &FinishedGame) -> Option<usize> {
        let Some(fault) = &game.fault else {
            for side in Side::BOTH {
                self.unrecoverable.remove(&fixture.bots[side]);
            }
            return None;
        };

        let bot = fixture.bots[fault.side];
        (fault.code.may_mean_down() && !self.unrecoverable.contains(&bot)).then_some(bot)
    }

    /// Stores a game. It counts even if a bot has changed its version during it, or else a bot could undo a loss
    /// that way, but that bot plays no more.
    fn add_game(&mut self, fixture: Fixture, game: FinishedGame) -> Result<(), Problem> {
        for side in Side::BOTH {
            let (bot, version) = (fixture.bots[side], &game.versions[side]);
            // A bot may forfeit before it has reported its version.
            if (version.is_some() || game.fault.is_none())
                && let Some(changed) = self.hold_to_version(bot, version.clone())
            {
                self.absent.entry(bot).or_insert(changed);
            }
        }

        let game = self.plan.tournament_game(
            fixture,
            game,
            fixture.bots.map(|bot| self.lineup.identity(bot).clone()),
        );
        self.need.add(&game);
        self.append(Entry::Game(game))?;
        for bot in fixture.key().pair {
            if let Some(absent) = self.absent.get(&bot) {
                self.append(Entry::Absent(absent.clone()))?;
            }
        }
        Ok(())
    }

    /// Holds a bot to its version. Returns a change in the form of a failed warm-up call.
    fn hold_to_version(&mut self, bot: usize, version: Option<String>) -> Option<Excluded> {
        let changed = self.lineup.hold(bot, version).err()?;
        let (board, dice, legal, reply, status, limit) = Default::default();
        let detail = changed.detail.cause;
        let fault = Fault {
            side: Side::Black,
            code: FaultCode::BadReply,
            detail,
            board,
            dice,
            legal,
            reply,
            status,
            limit,
        };
        Some(Excluded { name: self.plan.bots[bot].name.to_string(), fault })
    }

    /// Records the result of a warm-up call. Returns the bot, and whether it is awake. One that is not gives
    /// up its games.
    fn note_warm_up(&mut self, (place, fault): WarmUp) -> Result<(usize, bool), Problem> {
        let entered = &self.plan.bots[place];
        let name = entered.name.to_string();
        let failure = match fault {
            Some(fault) => Some(Excluded { name: name.clone(), fault: *fault }),
            None if self.plan.clock.warm_up.longest().is_zero() => None,
            None => self.hold_to_version(place, self.players.version(entered)),
        };

        let Some(bot) = failure else {
            self.awake.insert(place);
            if self.state.journal.failure(&name).is_some() {
                self.append(Entry::Ruling(Ruling::Admit { name }))?;
            }
            return Ok((place, true));
        };
        if self.state.pairer.was_paired(place) || self.state.games.keys().any(|key| key.pair.contains(&place))
        {
            self.absent.insert(place, bot.clone());
            self.append(Entry::Absent(bot))?;
        } else {
            self.append(Entry::Excluded(bot))?;
        }
        Ok((place, false))
    }

    fn into_report(self, ending: Ending) -> Result<TournamentReport, Problem> {
        let Progress { players, plan, observer, state, stored, absent, mut notices, .. } = self;
        let stored_games = stored.iter().filter(|key| state.games.contains_key(key)).count() as u32;
        let reruns: Vec<String> = state.journal.reruns().map(str::to_owned).collect();

        let mut draft = state.with([])?.into_draft();
        draft.pairer.contest.anchor = plan.contest.anchor.clone();
        let versioned = plan.bots.iter().filter(|bot| players.version(bot).is_some());
        draft.versioned = versioned.map(|bot| bot.name.clone()).collect();
        draft.interrupted = match ending {
            Ending::Interrupted | Ending::Failed(_) => true,
            // A shard is complete when its share is.
            _ if plan.shard.is_some() => {
                draft.absent.iter().any(|bot| absent.values().any(|own| own.name == bot.name))
            }
            _ => draft.interrupted,
        };
        if !draft.interrupted {
            reruns.into_iter().for_each(|name| observer.notify(Line::Ruling(&Ruling::RerunEnd { name })));
        }

        match ending {
            Ending::ShareOf(stage) => notices.push(format!(
                "This shard has played its share of stage {}. For the next, give it every shard's games so far.",
                stage + 1
            )),
            Ending::Failed(problem) => notices.push(format!("The run ended early. {problem}")),
            Ending::Whole | Ending::Interrupted => {}
        }
        for Excluded { name, fault } in absent.into_values() {
            if draft.absent.iter().all(|waiting| waiting.name != name) {
                notices
                    .push(format!("{name} may no longer be the bot that played its games: {}", fault.detail));
            }
        }
        draft.notices.extend(notices);
        draft.notices.extend(plan.bots.iter().filter_map(Bot::protocol_notice));
        Ok(TournamentReport { stored_games, ..draft.into_report() })
    }
}

/// Returns the first game of each bot that has one.
fn first_fixtures(fixtures: &[Fixture]) -> BTreeMap<usize, Fixture> {
    let mut first = BTreeMap::new();
    for &fixture in fixtures {
        first.entry(fixture.bots.black).or_insert(fixture);
        first.entry(fixture.bots.white).or_insert(fixture);
    }
    first
}

async fn play(
    players: &impl Players,
    plan: &Plan,
    fixture: Fixture,
    observer: &impl Observer,
) -> Result<(Fixture, FinishedGame), Problem> {
    let bots = fixture.bots.map(|bot| &plan.bots[bot]);
    let start = plan.start_game(fixture.bots, fixture.stage, fixture.round)?;
    let playing = players.play(bots, start, plan.clock, |timed, after| {
        if plan.is_live {
            observer.notify(Line::of_move(fixture.index as u32, bots.map(|bot| &*bot.name), timed, after));
        }
    });
    Ok((fixture, playing.await?))
}
