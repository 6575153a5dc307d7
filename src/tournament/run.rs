//! Playing a tournament's games.

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;

use super::plan::{Games, Plan};
use super::report::report;
use super::schedule::{Fixture, Queue};
use super::tally::Tally;
use crate::referee::Referee;
use crate::wire::Problem;
use crate::wire::tournament::{Excluded, Line, TournamentGame, TournamentReport, Verdict};

/// Whoever follows a run as it goes.
pub(crate) trait Audience {
    fn show(&self, line: Line);

    /// Waits until it has caught up. No new game starts meanwhile; those under way go on.
    async fn caught_up(&self) {}
}

/// Nobody is following.
impl Audience for () {
    fn show(&self, _: Line) {}
}

/// Plays the games that are not among `games`. When `interruption` comes, those under way are
/// dropped and the rest are reported.
pub(crate) async fn run(
    referee: &Referee,
    plan: &Plan,
    mut games: Games,
    audience: &impl Audience,
    interruption: impl Future<Output = ()>,
) -> Result<TournamentReport, Problem> {
    audience.show(Line::Start(&plan.start(&games)));
    let (mut excluded, mut test) = (Vec::new(), Tally::default());
    let interrupted = tokio::select! {
        played = play_all(referee, plan, &mut games, &mut excluded, &mut test, audience) => played.map(|()| false)?,
        () = interruption => true,
    };
    excluded.sort_by_key(|&(bot, _)| bot);
    let sprt = plan.sprt.as_ref().map(|sprt| sprt.judge(&test.sample));
    Ok(report(plan, games, excluded.into_iter().map(|(_, excluded)| excluded).collect(), sprt, interrupted))
}

async fn play_all(
    referee: &Referee,
    plan: &Plan,
    games: &mut Games,
    excluded: &mut Vec<(usize, Excluded)>,
    test: &mut Tally,
    audience: &impl Audience,
) -> Result<(), Problem> {
    if is_decided(plan, games, test) {
        return Ok(());
    }
    // A bot has room for games once its warm-up call is over, so a silent one delays only its own.
    let mut first_games = vec![None; plan.bots.len()];
    for fixture in plan.unplayed(games) {
        fixture.bots.map(|bot| _ = first_games[bot].get_or_insert(fixture));
    }
    let warm_up = async |bot: usize, fixture: Fixture| -> Result<_, Problem> {
        Ok((bot, referee.warm_up(&plan.bots[bot], plan.open(fixture)?.as_ref(), plan.clock).await))
    };
    let entrants = first_games.into_iter().enumerate().filter_map(|(bot, first)| Some(warm_up(bot, first?)));
    let mut warming: FuturesUnordered<_> = entrants.collect();
    let mut queue = Queue::new(plan.schedule.pairs.len(), plan.unplayed(games), plan.bots.len());
    let mut playing = FuturesUnordered::new();
    loop {
        let has_room = playing.len() < plan.concurrency && queue.peek().is_some();
        tokio::select! {
            biased;
            Some(warmed) = warming.next() => match warmed? {
                (bot, None) => queue.open(bot, plan.bots[bot].concurrency),
                (bot, Some(fault)) => excluded.push((bot, Excluded { name: plan.bots[bot].name.clone(), fault: *fault })),
            },
            Some(played) = playing.next() => {
                let (fixture, game): (Fixture, TournamentGame) = played?;
                audience.show(Line::Game { game: &game });
                queue.release(fixture);
                games.insert(fixture.index, game);
                if is_decided(plan, games, test) {
                    return Ok(());
                }
            }
            () = audience.caught_up(), if has_room => {
                playing.extend(queue.take().map(|fixture| play_one(referee, plan, fixture, audience)));
            }
            else => return Ok(()),
        }
    }
}

/// Gives the sequential test every whole round that is next in order. At a verdict, games from
/// later rounds are dropped, so that the report does not depend on which happened to finish first.
fn is_decided(plan: &Plan, games: &mut Games, tally: &mut Tally) -> bool {
    let Some(sprt) = &plan.sprt else { return false };
    loop {
        let next = 2 * tally.whole_rounds();
        let (Some(first), Some(second)) = (games.get(&next), games.get(&(next + 1))) else { return false };
        tally.add_round(&plan.bots[0].name, [first, second]);
        if sprt.judge(&tally.sample).verdict != Verdict::Undecided {
            games.split_off(&(next + 2));
            return true;
        }
    }
}

async fn play_one(
    referee: &Referee,
    plan: &Plan,
    fixture: Fixture,
    audience: &impl Audience,
) -> Result<(Fixture, TournamentGame), Problem> {
    let bots = fixture.bots.map(|bot| &plan.bots[bot]);
    let playing = referee.play(bots, plan.open(fixture)?, plan.clock, |timed, record| {
        if plan.is_live {
            audience.show(Line::Move {
                index: fixture.index as u32,
                side: timed.side,
                played: &timed.played,
                board: record.board(),
            });
        }
    });
    Ok((fixture, plan.entry(fixture, playing.await?)))
}
