//! Ranking a tournament's bots from its games.
//!
//! Each pair's games are counted in a [`tally`], from which the ratings are fitted. Points and their
//! [`tiebreaks`] are counted bot by bot.

pub(super) mod legend;
pub(super) mod tally;
pub(crate) mod tiebreaks;

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::contest::{Contest, Games, games_of_pair};
use super::formats::pairer::Pairer;
use crate::statistics::bradley_terry::{Pair, joint_ratings};
use crate::statistics::elo::EloEstimate;
use crate::wire::contest::Format;
use crate::wire::json::Number;
use crate::wire::referee::Fault;
use crate::wire::tournament::{PairResult, Standing, TournamentGame};
use outflank_rules::game::Side;
use tally::{Results, Tally};
use tiebreaks::Score;

/// What decides the ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    /// Points decide, and then the tie-breaks.
    Points,
    /// Ratings decide, since the bots have not had equal chances to score.
    Elo,
    /// The bot that got further in a knockout ranks higher.
    Progress,
}

impl Order {
    /// `runs` is the number of tournaments that are ranked together, and only a league has `opponents`.
    pub(crate) fn of(format: Format, runs: u32, opponents: Option<u32>) -> Order {
        match format {
            _ if runs > 1 || opponents.is_some() => Order::Elo,
            Format::RoundRobin | Format::Swiss => Order::Points,
            Format::Gauntlet => Order::Elo,
            Format::Knockout => Order::Progress,
        }
    }
}

/// One bot's standing, before it has a rank.
struct Row {
    standing: Standing,
    score: Score,
    progress: usize,
}

impl Row {
    /// Orders the better row first.
    fn compare(&self, other: &Row, order: Order) -> Ordering {
        match order {
            Order::Points => other.score.partial_cmp(&self.score).unwrap_or(Ordering::Equal),
            Order::Elo => other.standing.elo.total_cmp(&self.standing.elo),
            Order::Progress => other.progress.cmp(&self.progress),
        }
    }
}

/// Returns the standings, best first, and each pair's result.
pub(super) fn compute(pairer: &Pairer, games: &Games, order: Order) -> (Vec<Standing>, Vec<PairResult>) {
    let contest = &pairer.contest;
    let field = &contest.field;
    let tallies = tallies_by_pair(pairer, games);
    let ratings = rate(contest, &tallies);
    let unplayed_wins = pairer.unplayed_wins(games);
    let scores = tiebreaks::scores(contest, games, &unplayed_wins);
    let progress = pairer.progress(games);
    let mut stats = stats_by_bot(field.len(), games);

    let mut rows = Vec::new();
    // In a knockout, a bot that has withdrawn keeps its place in the bracket, so nobody moves up into it.
    let has_place = |bot: usize| field.is_playing(bot) || order == Order::Progress && progress[bot] > 0;
    for (bot, rating) in ratings.into_iter().enumerate().filter(|&(bot, _)| has_place(bot)) {
        let standing = stats[bot].standing(&field.names[bot], scores[bot], unplayed_wins[bot], rating);
        rows.push(Row { standing, score: scores[bot], progress: progress[bot] });
    }
    rows.sort_by(|a, b| {
        a.compare(b, order).then(a.compare(b, Order::Points)).then(a.standing.name.cmp(&b.standing.name))
    });

    let mut rank = 1;
    for level in rows.chunk_by_mut(|a, b| a.compare(b, order).is_eq()) {
        level.iter_mut().for_each(|row| row.standing.rank = rank);
        rank += level.len() as u32;
    }

    rows.retain(|row| field.has_player(&row.standing.name));

    let name = |bot: usize| field.names[bot].clone();
    let pairs = tallies.iter().map(|([a, b], tally)| pair_result(name(*a), name(*b), tally)).collect();
    (rows.into_iter().map(|row| row.standing).collect(), pairs)
}

/// Tallies each pair that has played, in the order of the field. A format with one stage also lists the pairs
/// that have yet to play.
fn tallies_by_pair(pairer: &Pairer, games: &Games) -> Vec<([usize; 2], Tally)> {
    let field = &pairer.contest.field;
    let mut pairs: BTreeSet<[usize; 2]> = games.keys().map(|key| key.pair).collect();
    if !pairer.contest.format.has_stages() {
        pairs.extend(pairer.scheduled_pairs().filter(|pair| pair.iter().all(|&bot| field.is_playing(bot))));
    }

    let tally = |pair: [usize; 2]| {
        let games: Vec<_> = games_of_pair(games, pair).collect();
        let mut tally = Tally::default();
        for round in games.chunk_by(|(first, _), (second, _)| first.round == second.round) {
            tally.add_round(&field.names[pair[0]], round.iter().map(|&(_, game)| game));
        }
        (pair, tally)
    };
    pairs.into_iter().map(tally).collect()
}

/// Rates each bot of the field. The games of one that has withdrawn are used too, since they say as much
/// about its opponents as any others.
fn rate(contest: &Contest, tallies: &[([usize; 2], Tally)]) -> Vec<EloEstimate> {
    let field = &contest.field;
    let mut rated: Vec<usize> = field.playing().chain(tallies.iter().flat_map(|&(pair, _)| pair)).collect();
    rated.sort_unstable();
    rated.dedup();
    let place = |bot: usize| rated.binary_search(&bot).ok();

    let samples: Vec<Pair> = tallies
        .iter()
        .filter_map(|&([a, b], ref tally)| Some(([place(a)?, place(b)?], tally.sample)))
        .collect();
    let anchor = contest.anchor.as_ref().and_then(|anchor| {
        let bot = field.place(&anchor.name).filter(|&bot| field.is_playing(bot))?;
        Some((place(bot)?, anchor.elo))
    });
    let ratings = joint_ratings(rated.len(), &samples, anchor.map(|(place, _)| place));

    let listed: Vec<f64> = field.playing().filter_map(place).map(|place| ratings[place].elo).collect();
    let mean = listed.iter().sum::<f64>() / listed.len().max(1) as f64;
    let shift = anchor.map_or(-mean, |(_, elo)| elo);
    let mut by_bot = vec![EloEstimate::default(); field.len()];
    for (&bot, EloEstimate { elo, low, high }) in rated.iter().zip(ratings) {
        by_bot[bot] = EloEstimate { elo: elo + shift, low: low + shift, high: high + shift };
    }
    by_bot
}

fn stats_by_bot(bots: usize, games: &Games) -> Vec<BotStats<'_>> {
    let mut in_order: Vec<_> = games.iter().collect();
    in_order.sort_by_key(|(_, game)| (game.stage, game.index));

    let mut stats = vec![BotStats::default(); bots];
    for (key, game) in in_order {
        for side in Side::BOTH {
            stats[key.bots()[side]].add(game, side);
        }
    }
    stats
}

fn two_decimals(value: f64) -> f64 {
    Number::rounded(value, 2).0
}

fn rounded(EloEstimate { elo, low, high }: EloEstimate) -> [f64; 3] {
    [elo, low, high].map(two_decimals)
}

fn pair_result(a: Arc<str>, b: Arc<str>, tally: &Tally) -> PairResult {
    let Results { wins, draws, losses } = tally.results;
    let [elo, elo_low, elo_high] = rounded(tally.sample.rating());
    let distinct_games = tally.distinct_games();
    let pentanomial = tally.pentanomial.into();
    PairResult { a, b, wins, draws, losses, elo, elo_low, elo_high, distinct_games, pentanomial }
}

/// One bot's games, against all opponents.
#[derive(Clone, Default)]
struct BotStats<'a> {
    results: Results,
    faults: u32,
    first_fault: Option<&'a Fault>,
    move_times_ms: Vec<f32>,
}

impl<'a> BotStats<'a> {
    fn add(&mut self, game: &'a TournamentGame, side: Side) {
        self.results.add(game, side);

        if let Some(fault) = game.fault.as_deref().filter(|fault| fault.side == side) {
            self.faults += 1;
            self.first_fault.get_or_insert(fault);
        }

        // A time of zero marks a move that the referee made.
        let own_moves = game.moves.iter().filter(|timed| timed.side == side && timed.ms.0 > 0.0);
        self.move_times_ms.extend(own_moves.map(|timed| timed.ms.0 as f32));
    }

    /// Returns the nearest-rank percentile of the bot's move times.
    fn percentile(&mut self, percent: usize) -> Option<f64> {
        let rank = (self.move_times_ms.len() * percent).div_ceil(100).checked_sub(1)?;
        let (_, &mut time, _) = self.move_times_ms.select_nth_unstable_by(rank, f32::total_cmp);
        Some(two_decimals(time.into()))
    }

    fn standing(&mut self, name: &str, score: Score, unplayed_wins: u32, rating: EloEstimate) -> Standing {
        let Results { wins, draws, losses } = self.results;
        let [elo, elo_low, elo_high] = rounded(rating);
        Standing {
            rank: 0,
            name: name.to_owned(),
            version: None,
            built_in: false,
            games: self.results.games(),
            points: Number(score.points),
            tiebreak: Number::rounded(score.tiebreak, 4),
            unplayed_wins,
            wins,
            draws,
            losses,
            elo,
            elo_low,
            elo_high,
            faults: self.faults,
            first_fault: self.first_fault.cloned(),
            p50_ms: self.percentile(50),
            p99_ms: self.percentile(99),
            mean_loss: None,
            worst_moves: Vec::new(),
        }
    }
}
