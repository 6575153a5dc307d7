//! Choosing the pairs of entrants that meet next.
//!
//! A small league plays all pairs. In a larger one, each version meets a set number of opponents, a few at a time,
//! and each few are the nearest to its rating so far. Versions that arrive together share those meetings out. One
//! that arrives later has to be met by some that have had their number already, so only that takes a version
//! beyond it.

use std::cmp::Reverse;
use std::collections::HashSet;

use outflank_rules::game::Seed;
use outflank_rules::game::rng::Rng;

use super::ledger::Ledger;

/// A version's rating is worked out afresh about this many times while it meets its opponents.
const WAVES: u32 = 8;

/// An entrant's present version, as pairing sees it.
struct Contender {
    bot: usize,
    /// How many more entrants it is to meet.
    wanted: u32,
    /// Whether it has so few opponents, as when theirs have been replaced, that it may call on anyone.
    is_short: bool,
    /// The index of its first game against an entrant.
    arrived: Option<u32>,
    /// The index of the game with which it reached its number of opponents.
    filled: Option<u32>,
    /// How many opponents it has been given in this wave.
    given: u32,
}

impl Contender {
    fn of(ledger: &Ledger, bot: usize, opponents: u32) -> Contender {
        let first_games = ledger.first_games(bot);
        let shortfall = opponents.div_ceil(2).saturating_sub(ledger.opponents(bot).count() as u32);
        Contender {
            bot,
            wanted: opponents.saturating_sub(first_games.len() as u32).max(shortfall),
            is_short: shortfall > 0,
            arrived: first_games.first().copied(),
            filled: first_games.get(opponents as usize - 1).copied(),
            given: 0,
        }
    }

    /// Whether `self` may take `other` as one of its opponents.
    fn may_choose(&self, other: &Contender) -> bool {
        let came_later =
            other.filled.is_some_and(|filled| self.arrived.is_none_or(|arrived| arrived > filled));
        other.given < other.wanted || other.wanted == 0 && (came_later || self.is_short)
    }
}

fn has_all_pairs(entrants: &[usize], opponents: u32) -> bool {
    entrants.len() <= opponents as usize + 1
}

fn unmet_pairs(ledger: &Ledger, entrants: &[usize]) -> Vec<[usize; 2]> {
    let pairs =
        entrants.iter().enumerate().flat_map(|(at, &a)| entrants[at + 1..].iter().map(move |&b| [a, b]));
    pairs.filter(|&[a, b]| !ledger.have_met(a, b)).collect()
}

/// Estimates how many more pairs will meet.
pub(super) fn pairs_to_come(ledger: &Ledger, entrants: &[usize], opponents: u32) -> usize {
    if has_all_pairs(entrants, opponents) {
        return unmet_pairs(ledger, entrants).len();
    }
    let wanted = || entrants.iter().map(|&bot| Contender::of(ledger, bot, opponents).wanted as usize);
    (wanted().sum::<usize>() / 2).max(wanted().max().unwrap_or(0))
}

/// Returns the next pairs of `entrants` to meet, which is none when every version has had its `opponents`.
pub(super) fn next_pairs(
    ledger: &Ledger,
    entrants: &[usize],
    opponents: u32,
    seed: &Seed,
) -> Vec<[usize; 2]> {
    if has_all_pairs(entrants, opponents) {
        // In this order every bot's games are spread over the whole run.
        let mut pairs = unmet_pairs(ledger, entrants);
        pairs.sort_by_key(|[a, b]| (a + b) % entrants.len());
        return pairs;
    }

    let mut field: Vec<_> = entrants.iter().map(|&bot| Contender::of(ledger, bot, opponents)).collect();
    Rng::new(seed.number("pairing")).shuffle(&mut field);
    if opponents >= 2 && field.iter().all(|contender| contender.arrived.is_none()) {
        // A ring joins all the entrants, so that any two of their ratings can be compared.
        return (0..field.len()).map(|at| [field[at].bot, field[(at + 1) % field.len()].bot]).collect();
    }

    let ratings = ledger.ratings();
    field.sort_by(|a, b| ratings[a.bot].total_cmp(&ratings[b.bot]));
    let has_begun = field.iter().any(|contender| contender.arrived.is_some());

    // Those that an earlier wave left without a partner choose first.
    let mut choosers: Vec<usize> = (0..field.len()).collect();
    choosers.sort_by_key(|&at| Reverse(field[at].wanted));

    let mut pairs = Vec::new();
    let mut paired = HashSet::new();
    for turn in 1..=opponents.div_ceil(WAVES) {
        for &at in &choosers {
            let chooser = &field[at];
            if chooser.given >= chooser.wanted.min(turn) {
                continue;
            }
            let is_open = |&other: &usize| {
                let (is_new, candidate) = (!paired.contains(&[at.min(other), at.max(other)]), &field[other]);
                // A newcomer's first opponent has played before, which joins it to the rest.
                let joins = !has_begun || chooser.arrived.or(candidate.arrived).is_some();
                let is_free = candidate.given < turn && !ledger.have_met(chooser.bot, candidate.bot);
                is_new && joins && is_free && chooser.may_choose(candidate)
            };
            let distance = |other: &usize| (ratings[field[*other].bot] - ratings[chooser.bot]).abs();
            let neighbours = [(0..at).rev().find(is_open), (at + 1..field.len()).find(is_open)];
            let nearest = neighbours.into_iter().flatten().min_by(|a, b| distance(a).total_cmp(&distance(b)));

            if let Some(other) = nearest {
                pairs.push([chooser.bot, field[other].bot]);
                paired.insert([at.min(other), at.max(other)]);
                field[at].given += 1;
                field[other].given += 1;
            }
        }
    }
    pairs
}
