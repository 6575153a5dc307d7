//! Playing a tournament's games.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use outflank_engines::erased::BoxedRecord;
use outflank_rules::game::{BySide, Side};

use super::changes::Settlement;
use super::contest::{Games, Status};
use super::draft::ReportDraft;
use super::footprint::MemoryNeed;
use super::formats::pairer::Pairer;
use super::formats::schedule::Fixture;
use super::plan::Plan;
use super::queue::Queue;
use super::sequential_test::SequentialTest;
use crate::pool::memory::Reservation;
use crate::referee::bot::Bot;
use crate::referee::{Observer, Referee};
use crate::wire::Problem;
use crate::wire::referee::{Fault, FaultCode};
use crate::wire::stream::Line;
use crate::wire::tournament::{Excluded, TournamentGame, TournamentReport};

/// Plays the games that are not among `finished`, and keeps `memory` as large as they need. When
/// `interruption` comes, or the referee cannot go on, those under way are dropped and the rest are reported.
pub async fn run(
    referee: &Referee,
    plan: &Plan,
    finished: Games,
    observer: &impl Observer,
    memory: &mut Reservation,
    interruption: impl Future<Output = ()>,
) -> TournamentReport {
    observer.notify(Line::Start(&plan.start_line(&finished)));

    let mut progress = Progress {
        referee,
        plan,
        observer,
        pairer: plan.pairer.clone(),
        need: plan.memory_need(&finished),
        games: finished,
        awake: BTreeSet::new(),
        excluded: BTreeMap::new(),
        absent: BTreeMap::new(),
        unrecoverable: BTreeSet::new(),
        test: plan.sprt.clone(),
    };
    let ending = tokio::select! {
        played = progress.play_stages(memory) => played.unwrap_or_else(Ending::Failed),
        () = interruption => Ending::Interrupted,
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
struct Progress<'a, O> {
    referee: &'a Referee,
    plan: &'a Plan,
    observer: &'a O,
    pairer: Pairer,
    games: Games,
    need: MemoryNeed,
    /// The bots that have passed a warm-up call, by place in the field.
    awake: BTreeSet<usize>,
    /// The bots that failed a warm-up call before they had any part, and are left out of the tournament.
    excluded: BTreeMap<usize, Excluded>,
    /// The bots that failed a warm-up call but have games or pairings already, and so cannot be left out.
    absent: BTreeMap<usize, Excluded>,
    /// The bots that a further warm-up did not bring back. They get no other until they finish a game well.
    unrecoverable: BTreeSet<usize>,
    test: Option<SequentialTest>,
}

impl<O: Observer> Progress<'_, O> {
    async fn play_stages(&mut self, memory: &mut Reservation) -> Result<Ending, Problem> {
        if !self.pairer.contest.format.has_stages() {
            if !self.has_verdict() {
                self.play_games(self.playable(), memory).await?;
            }
            return Ok(Ending::Whole);
        }

        self.warm_up_newcomers().await?;
        while let Some(stage) = self.pairer.advance(&mut self.games) {
            let pairings = &self.pairer.pairings_of(&self.games, stage);
            self.observer.notify(Line::Stage { stage: stage as u32, pairings });

            let was_over = self.pairer.is_stage_over(&self.games);
            // The level pairings of a knockout show only when their games are over.
            while let fixtures = self.playable()
                && !fixtures.is_empty()
            {
                self.play_games(fixtures, memory).await?;
            }
            if self.plan.shard.is_some() && !was_over {
                return Ok(Ending::ShareOf(stage));
            }
        }
        Ok(Ending::Whole)
    }

    /// Warms up every bot that has no part in the tournament yet, so that a broken one is never paired.
    async fn warm_up_newcomers(&mut self) -> Result<(), Problem> {
        let Progress { referee, plan, .. } = *self;
        let newcomers = self.pairer.contest.field.playing().filter(|&bot| !self.pairer.was_paired(bot));
        let mut calls = FuturesUnordered::new();
        for bot in newcomers {
            let start = plan.start_game(BySide { black: bot, white: bot }, 0, 0)?;
            calls.push(warm_up(referee, plan, bot, start));
        }

        while let Some(called) = calls.next().await {
            self.note_warm_up(called?);
        }
        Ok(())
    }

    /// Returns the games of the present stage that this run is to play.
    fn playable(&self) -> Vec<Fixture> {
        let is_playable = |&fixture: &Fixture| {
            self.plan.is_in_shard(fixture) && !self.absent.keys().any(|&bot| fixture.has(bot))
        };
        self.pairer.unplayed(&self.games).filter(is_playable).collect()
    }

    /// Plays `fixtures`, as many at once as the bots allow, until all are over or the test has a verdict.
    async fn play_games(&mut self, fixtures: Vec<Fixture>, memory: &mut Reservation) -> Result<(), Problem> {
        let Progress { referee, plan, observer, .. } = *self;
        let warm_up = |bot, Fixture { bots, stage, round, .. }| async move {
            warm_up(referee, plan, bot, plan.start_game(bots, stage, round)?).await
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

        let has_stages = plan.pairer.contest.format.has_stages();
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
                Some(warmed_up) = warming_up.next() => match self.note_warm_up(warmed_up?) {
                    (bot, true) => queue.set_ready(bot, true),
                    (bot, false) => queue.remove(bot),
                },
                Some(recovered) = recovering.next() => {
                    let (bot, fault): (_, Option<_>) = recovered?;
                    self.unrecoverable.extend(fault.map(|_| bot));
                    queue.set_ready(bot, true);
                }
                Some(played) = playing.next() => {
                    let (fixture, game): (_, TournamentGame) = played?;
                    observer.notify(Line::Game { game: &game });
                    queue.release(fixture);
                    // In stages, a bot may have more games than the queue shows.
                    let is_due = |bot| queue.is_ready(bot) && (queue.has_games_of(bot) || has_stages);
                    if let Some(bot) = self.bot_to_recover(fixture, &game).filter(|&bot| is_due(bot)) {
                        queue.set_ready(bot, false);
                        recovering.push(warm_up(bot, fixture));
                    }

                    self.need.add(&game);
                    self.games.insert(fixture.key(), game);
                    if self.has_verdict() {
                        break;
                    }
                    memory.grow_to(self.need.bytes()).await?;
                }
                () = observer.ready(), if can_start => {
                    playing.extend(queue.take().map(|fixture| play(referee, plan, fixture, observer)));
                }
                else => return Err(Problem::internal()),
            }
        }
        Ok(())
    }

    /// Returns the bot that may have hung or crashed in `game`. It is warmed up again, so that it loses only
    /// that game while it restarts.
    fn bot_to_recover(&mut self, fixture: Fixture, game: &TournamentGame) -> Option<usize> {
        let Some(fault) = &game.fault else {
            for side in Side::BOTH {
                self.unrecoverable.remove(&fixture.bots[side]);
            }
            return None;
        };

        let bot = fixture.bots[fault.side];
        let may_be_down =
            matches!(fault.code, FaultCode::Timeout | FaultCode::Unreachable | FaultCode::HttpStatus);
        (may_be_down && !self.unrecoverable.contains(&bot)).then_some(bot)
    }

    /// Records the result of a warm-up call. Returns the bot, and whether it is awake. One that is not gives
    /// up its games.
    fn note_warm_up(&mut self, (place, fault): WarmUp) -> (usize, bool) {
        let Some(fault) = fault else {
            self.awake.insert(place);
            return (place, true);
        };

        let bot = Excluded { name: self.plan.bots[place].name.to_string(), fault: *fault };
        if self.pairer.was_paired(place) || self.games.keys().any(|key| key.pair.contains(&place)) {
            self.observer.notify(Line::Absent { bot: &bot });
            self.absent.insert(place, bot);
        } else {
            self.observer.notify(Line::Excluded { bot: &bot });
            self.pairer.contest.field.statuses[place] = Status::Excluded;
            self.excluded.insert(place, bot);
        }
        (place, false)
    }

    fn has_verdict(&mut self) -> bool {
        self.test.as_mut().is_some_and(|test| test.advance(&mut self.games))
    }

    fn into_report(self, ending: Ending) -> TournamentReport {
        let mut notices = match &ending {
            Ending::Whole => self.pairer.notices(&self.games),
            Ending::ShareOf(stage) => vec![format!(
                "This shard has played its share of stage {}. For the next, give it every shard's games so far.",
                stage + 1
            )],
            Ending::Interrupted => Vec::new(),
            Ending::Failed(problem) => vec![format!("The run ended early. {problem}")],
        };

        notices.extend(self.plan.bots.iter().filter_map(Bot::protocol_notice));

        ReportDraft {
            runs: 1,
            pairer: self.pairer,
            games: self.games,
            seed: self.plan.seed.to_hex(),
            opening_list: self.plan.openings.list.map(str::to_owned),
            unnamed: self.plan.unnamed(),
            interrupted: matches!(ending, Ending::Interrupted | Ending::Failed(_)) || !self.absent.is_empty(),
            excluded: self.excluded.into_values().collect(),
            absent: self.absent.into_values().collect(),
            withdrawn: self.plan.settlements.names(Settlement::Withdraw).map(str::to_owned).collect(),
            sprt: self.test.map(|test| test.result()),
            notices,
        }
        .into_report()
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

/// The result of a warm-up call: the bot's place in the field, and its fault if it gave no legal move.
type WarmUp = (usize, Option<Box<Fault>>);

/// Wakes a bot, at the `start` of one of its games.
async fn warm_up(referee: &Referee, plan: &Plan, bot: usize, start: BoxedRecord) -> Result<WarmUp, Problem> {
    Ok((bot, referee.warm_up(&plan.bots[bot], start.as_ref(), plan.clock).await?))
}

async fn play(
    referee: &Referee,
    plan: &Plan,
    fixture: Fixture,
    observer: &impl Observer,
) -> Result<(Fixture, TournamentGame), Problem> {
    let bots = fixture.bots.map(|bot| &plan.bots[bot]);
    let start = plan.start_game(fixture.bots, fixture.stage, fixture.round)?;
    let playing = referee.play(bots, start, plan.clock, |timed, after| {
        if plan.is_live {
            observer.notify(Line::of_move(fixture.index as u32, bots.map(|bot| &*bot.name), timed, after));
        }
    });
    Ok((fixture, plan.tournament_game(fixture, playing.await?)))
}
