//! Playing a tournament's games.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;

use super::changes::Settlement;
use super::plan::{Games, Plan};
use super::queue::Queue;
use super::schedule::Fixture;
use super::standings;
use super::tally::Tally;
use crate::game::Side;
use crate::pool::memory::Reservation;
use crate::referee::{Observer, Referee};
use crate::wire::Problem;
use crate::wire::referee::{Fault, FaultCode};
use crate::wire::stream::Line;
use crate::wire::tournament::{Excluded, TournamentGame, TournamentReport, Verdict};

/// Plays the games that are not among `finished`, and keeps `memory` as large as they need. When
/// `interruption` comes, or the referee cannot go on, those under way are dropped and the rest are reported.
pub(crate) async fn run(
    referee: &Referee,
    plan: &Plan,
    finished: Games,
    observer: &impl Observer,
    memory: &mut Reservation,
    interruption: impl Future<Output = ()>,
) -> TournamentReport {
    observer.notify(Line::Start(&plan.start_line(&finished)));

    let mut progress = Progress {
        plan,
        games: finished,
        excluded: BTreeMap::new(),
        absent: BTreeMap::new(),
        lost_causes: BTreeSet::new(),
        tested: Tally::default(),
    };
    let ending = tokio::select! {
        outcome = progress.play_all(referee, observer, memory) => outcome.map_or_else(Ending::Failed, |()| Ending::Whole),
        () = interruption => Ending::Interrupted,
    };
    progress.into_report(ending)
}

enum Ending {
    Whole,
    Interrupted,
    /// By the referee's own failure.
    Failed(Problem),
}

/// What a run has found so far. It outlives the games under way, so that an interrupted run has a report.
struct Progress<'a> {
    plan: &'a Plan,
    games: Games,
    /// By place in the list of bots.
    excluded: BTreeMap<usize, Excluded>,
    /// Likewise, those that have games already, and so cannot be left out.
    absent: BTreeMap<usize, Excluded>,
    /// The bots that a further warm-up did not bring back. They get no other until they finish a game well.
    lost_causes: BTreeSet<usize>,
    /// The rounds that the sequential test has been given.
    tested: Tally,
}

impl Progress<'_> {
    async fn play_all(
        &mut self,
        referee: &Referee,
        observer: &impl Observer,
        memory: &mut Reservation,
    ) -> Result<(), Problem> {
        if self.advance_sprt() {
            return Ok(());
        }

        // A bot's games are released when its own warm-up call is over, so a silent one delays only those.
        let plan = self.plan;
        let mut need = plan.memory_need(&self.games);
        let mut queue = Queue::new(plan.unplayed(&self.games), plan.bots.iter().map(|bot| bot.concurrency));
        let warm_up = |(bot, fixture)| warm_up(referee, plan, bot, fixture);
        let mut warming_up: FuturesUnordered<_> = self.first_fixtures().into_iter().map(warm_up).collect();
        let mut recovering = FuturesUnordered::new();
        let mut playing = FuturesUnordered::new();

        while !(queue.is_empty() && playing.is_empty() && warming_up.is_empty()) {
            let can_start = playing.len() < plan.concurrency && queue.peek().is_some();
            tokio::select! {
                biased;
                Some(warmed_up) = warming_up.next() => match warmed_up? {
                    (bot, None) => queue.set_ready(bot, true),
                    (bot, Some(fault)) => {
                        queue.remove(bot);
                        self.leave_out(bot, *fault, observer);
                    }
                },
                Some(recovered) = recovering.next() => {
                    let (bot, fault): (_, Option<_>) = recovered?;
                    self.lost_causes.extend(fault.map(|_| bot));
                    queue.set_ready(bot, true);
                }
                Some(played) = playing.next() => {
                    let (fixture, game): (_, TournamentGame) = played?;
                    observer.notify(Line::Game { game: &game });
                    queue.release(fixture);
                    if let Some(bot) = self.bot_to_recover(fixture, &game).filter(|&bot| queue.is_due(bot)) {
                        queue.set_ready(bot, false);
                        recovering.push(warm_up((bot, fixture)));
                    }

                    need.add(&game);
                    self.games.insert(fixture.index, game);
                    if self.advance_sprt() {
                        break;
                    }
                    memory.grow_to(need.bytes()).await?;
                }
                () = observer.ready(), if can_start => {
                    playing.extend(queue.take().map(|fixture| play(referee, plan, fixture, observer)));
                }
                else => return Err(Problem::internal()),
            }
        }
        Ok(())
    }

    /// A bot that has hung or crashed is warmed up again, so that it loses only that game while it restarts.
    fn bot_to_recover(&mut self, fixture: Fixture, game: &TournamentGame) -> Option<usize> {
        let Some(fault) = &game.fault else {
            for side in Side::BOTH {
                self.lost_causes.remove(&fixture.bots[side]);
            }
            return None;
        };

        let bot = fixture.bots[fault.side];
        let may_be_down =
            matches!(fault.code, FaultCode::Timeout | FaultCode::Unreachable | FaultCode::HttpStatus);
        (may_be_down && !self.lost_causes.contains(&bot)).then_some(bot)
    }

    /// Gives up the games of a bot that failed its warm-up call.
    fn leave_out(&mut self, place: usize, fault: Fault, observer: &impl Observer) {
        let bot = Excluded { name: self.plan.bots[place].name.to_string(), fault };
        if self.games.values().any(|game| game.names().contains(&bot.name.as_str())) {
            observer.notify(Line::Absent { bot: &bot });
            self.absent.insert(place, bot);
        } else {
            observer.notify(Line::Excluded { bot: &bot });
            self.excluded.insert(place, bot);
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

    fn into_report(self, ending: Ending) -> TournamentReport {
        let games: Vec<TournamentGame> = self.games.into_values().collect();
        let excluded: Vec<Excluded> = self.excluded.into_values().collect();
        let (standings, pairs) = standings::compute(self.plan, &games, &excluded);

        let mut notices = Vec::from_iter(notice_of_missing_conditions(&games));
        if let Ending::Failed(problem) = &ending {
            notices.push(format!("The run ended early. {problem}"));
        }

        TournamentReport {
            game: self.plan.kind.facts().name,
            seed: self.plan.seed.to_hex(),
            opening_list: self.plan.openings.list,
            notices,
            games,
            standings,
            pairs,
            excluded,
            interrupted: !matches!(ending, Ending::Whole) || !self.absent.is_empty(),
            absent: self.absent.into_values().collect(),
            withdrawn: self.plan.settlements.names(Settlement::Withdraw).map(str::to_owned).collect(),
            sprt: self.plan.sprt.as_ref().map(|sprt| sprt.judge(&self.tested.sample)),
        }
    }
}

fn notice_of_missing_conditions(games: &[TournamentGame]) -> Option<String> {
    let count = games.iter().filter(|game| game.conditions.is_none()).count();
    (count > 0).then(|| {
        format!(
            "{count} of the games are stored in version 1 of the format, which does not say what bots, clock \
             and settings they had. They are counted on trust."
        )
    })
}

/// Wakes the bot at `place` in the list, in one of its games. The fault is why it gave no legal move.
async fn warm_up(
    referee: &Referee,
    plan: &Plan,
    place: usize,
    fixture: Fixture,
) -> Result<(usize, Option<Box<Fault>>), Problem> {
    let start = plan.start_game(fixture)?;
    Ok((place, referee.warm_up(&plan.bots[place], start.as_ref(), plan.clock).await?))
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
