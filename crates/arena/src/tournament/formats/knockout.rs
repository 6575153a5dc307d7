//! A knockout: who goes on, and who meets next.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::bracket;
use super::pairings::{Pairing, StoredPairings};
use crate::tournament::contest::{Contest, Games, Share, games_of_pair};

/// Where one pairing stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tie {
    /// The number of rounds that it is known to need.
    pub rounds: u32,
    /// The winner by the pairing's own games, once they have decided it.
    pub winner: Option<usize>,
}

impl Tie {
    /// A level pairing plays one more round, a few times over. Then discs decide, where the game has them:
    /// between two bots with equal points, they are all that is left of the Brightwell quotient. Then the
    /// seeding does.
    pub(super) fn of(contest: &Contest, games: &Games, pair: [usize; 2]) -> Tie {
        let mut rounds = contest.rounds;
        loop {
            let played = || games_of_pair(games, pair).filter(|(key, _)| key.round < rounds);
            if played().count() < 2 * rounds as usize {
                return Tie { rounds, winner: None };
            }

            let [first, second] = pair.map(|bot| Share::total(contest.game_type, played(), bot));
            let by_points = first.half_points.cmp(&second.half_points);
            if by_points == Ordering::Equal && rounds < contest.max_rounds() {
                rounds += 1;
                continue;
            }

            let by_seeding = pair[1].cmp(&pair[0]);
            let first_wins = by_points.then(first.discs.cmp(&second.discs)).then(by_seeding).is_gt();
            return Tie { rounds, winner: Some(pair[usize::from(!first_wins)]) };
        }
    }
}

/// Returns the bot that goes on from a pairing of `stage`. One that is in a later stage already stays there,
/// whatever a rerun has made of its games.
pub(super) fn winner(
    contest: &Contest,
    games: &Games,
    stored: &StoredPairings,
    stage: usize,
    pairing: Pairing,
) -> Option<usize> {
    let pair = match pairing {
        Pairing::Bye(bot) => return Some(bot),
        Pairing::Pair(pair) => pair,
    };

    let has_gone_on = pair.into_iter().find(|&bot| stored.stages_of(bot).any(|later| later > stage));
    let walkover = match pair.map(|bot| contest.field.is_playing(bot)) {
        [true, false] => Some(pair[0]),
        [false, true] => Some(pair[1]),
        _ => None,
    };
    has_gone_on.or_else(|| Tie::of(contest, games, pair).winner).or(walkover)
}

/// Pairs the `bots` that have reached `stage`, from the top of the bracket. One whose opponent does not play
/// has a bye.
pub(super) fn pair(contest: &Contest, stored: &StoredPairings, stage: usize, bots: &[usize]) -> Vec<Pairing> {
    let slot = |bot: usize| bracket::slot(contest.stages, bot, stage as u32);
    let stored = stored.stage(stage);

    let mut slots = BTreeMap::new();
    for &bot in bots.iter().filter(|&&bot| contest.field.is_playing(bot) && !stored.is_whole) {
        let pairing = match slots.get(&slot(bot)) {
            Some(&Pairing::Bye(other)) => Pairing::Pair([bot.min(other), bot.max(other)]),
            _ => Pairing::Bye(bot),
        };
        slots.insert(slot(bot), pairing);
    }
    slots.extend(stored.pairings.iter().map(|&pairing| (slot(pairing.bots()[0]), pairing)));
    slots.into_values().collect()
}
