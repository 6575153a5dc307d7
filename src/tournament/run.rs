//! Playing a tournament's games.

use std::collections::BTreeMap;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;

use super::plan::{Games, Plan};
use super::schedule::{Fixture, Queue};
use super::standings;
use super::tally::Tally;
use crate::referee::{Observer, Referee};
use crate::wire::Problem;
use crate::wire::stream::Line;
use crate::wire::tournament::{Excluded, TournamentGame, TournamentReport, Verdict};

/// Plays the games that are not among `finished`. When `interruption` comes, those under way are
/// dropped and the rest are reported.
pub(crate) async fn run(
    referee: &Referee,
    plan: &Plan,
    finished: Games,
    observer: &impl Observer,
    interruption: impl Future<Output = ()>,
) -> Result<TournamentReport, Problem> {
    observer.notify(Line::Start(&plan.start_line(&finished)));

    let mut progress =
        Progress { plan, games: finished, excluded: BTreeMap::new(), tested: Tally::default() };
    let interrupted = tokio::select! {
        outcome = progress.play_all(referee, observer) => outcome.map(|()| false)?,
        () = interruption => true,
    };
    Ok(progress.into_report(interrupted))
}

/// What a run has found so far. It outlives the games under way, so that an interrupted run has a report.
struct Progress<'a> {
    plan: &'a Plan,
    games: Games,
    /// By place in the list of bots.
    excluded: BTreeMap<usize, Excluded>,
    /// The rounds that the sequential test has been given.
    tested: Tally,
}

impl Progress<'_> {
    async fn play_all(&mut self, referee: &Referee, observer: &impl Observer) -> Result<(), Problem> {
        if self.advance_sprt() {
            return Ok(());
        }

        // A bot's games are released when its own warm-up call is over, so a silent one delays only those.
        let plan = self.plan;
        let mut queue = Queue::new(plan.schedule.pairs.len(), plan.unplayed(&self.games), plan.bots.len());
        let mut warming_up: FuturesUnordered<_> = self
            .first_fixtures()
            .into_iter()
            .map(|(bot, first)| warm_up(referee, plan, bot, first))
            .collect();
        let mut playing = FuturesUnordered::new();

        loop {
            let can_start = playing.len() < plan.concurrency && queue.peek().is_some();
            tokio::select! {
                biased;
                Some(warmed_up) = warming_up.next() => match warmed_up? {
                    (bot, None) => queue.set_capacity(bot, plan.bots[bot].concurrency),
                    (bot, Some(excluded)) => _ = self.excluded.insert(bot, excluded),
                },
                Some(played) = playing.next() => {
                    let (fixture, game) = played?;
                    observer.notify(Line::Game { game: &game });
                    queue.release(fixture);
                    self.games.insert(fixture.index, game);
                    if self.advance_sprt() {
                        return Ok(());
                    }
                }
                () = observer.ready(), if can_start => {
                    playing.extend(queue.take().map(|fixture| play(referee, plan, fixture, observer)));
                }
                else => return Ok(()),
            }
        }
    }

    /// The first game to come for each bot that has one.
    fn first_fixtures(&self) -> BTreeMap<usize, Fixture> {
        let mut first = BTreeMap::new();
        for fixture in self.plan.unplayed(&self.games) {
            first.entry(fixture.bots.black).or_insert(fixture);
            first.entry(fixture.bots.white).or_insert(fixture);
        }
        first
    }

    /// Gives the sequential test every whole round that is next in order, and says whether it has a verdict.
    ///
    /// Taking rounds as they finish would bias the test towards short games, and make the report depend
    /// on timing. For the same reason, a verdict drops the games of later rounds.
    fn advance_sprt(&mut self) -> bool {
        let Some(sprt) = &self.plan.sprt else { return false };
        loop {
            let next = 2 * self.tested.whole_rounds();
            let (Some(first), Some(second)) = (self.games.get(&next), self.games.get(&(next + 1))) else {
                return false;
            };

            self.tested.add_round(&self.plan.bots[0].name, [first, second]);
            if sprt.judge(&self.tested.sample).verdict != Verdict::Undecided {
                self.games.split_off(&(next + 2));
                return true;
            }
        }
    }

    fn into_report(self, interrupted: bool) -> TournamentReport {
        let games: Vec<TournamentGame> = self.games.into_values().collect();
        let excluded: Vec<Excluded> = self.excluded.into_values().collect();
        let (standings, pairs) = standings::compute(self.plan, &games, &excluded);

        TournamentReport {
            seed: self.plan.seed.to_hex(),
            opening_list: self.plan.openings.list,
            games,
            standings,
            pairs,
            excluded,
            sprt: self.plan.sprt.as_ref().map(|sprt| sprt.judge(&self.tested.sample)),
            interrupted,
        }
    }
}

/// Wakes the bot at `place` in the list. One that gives no legal move is excluded.
async fn warm_up(
    referee: &Referee,
    plan: &Plan,
    place: usize,
    first: Fixture,
) -> Result<(usize, Option<Excluded>), Problem> {
    let bot = &plan.bots[place];
    let fault = referee.warm_up(bot, plan.start_game(first)?.as_ref(), plan.clock).await?;
    Ok((place, fault.map(|fault| Excluded { name: bot.name.clone(), fault: *fault })))
}

async fn play(
    referee: &Referee,
    plan: &Plan,
    fixture: Fixture,
    observer: &impl Observer,
) -> Result<(Fixture, TournamentGame), Problem> {
    let bots = fixture.bots.map(|bot| &plan.bots[bot]);
    let playing = referee.play(bots, plan.start_game(fixture)?, plan.clock, |timed, after| {
        if plan.is_live {
            observer.notify(Line::of_move(fixture.index as u32, timed, after));
        }
    });
    Ok((fixture, plan.entry(fixture, playing.await?)))
}
