//! Swiss pairing, as a perfect matching of least cost.

use std::cmp::Reverse;

use integer_blossom::min_weight_perfect_matching;

use super::pairings::Pairing;

/// A bot that is to be paired.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entrant {
    /// Its place in the field.
    pub bot: usize,
    pub half_points: u32,
    pub has_had_bye: bool,
    /// A random number that follows from the seed and the bot's name. It orders bots that are level, so that
    /// the order of entry decides nothing.
    pub lot: u64,
}

/// Pairs one stage, with the leaders' pairing first and any bye last. Returns `None` where some would have to
/// meet again, or have a second bye.
///
/// The bye goes to a bot with as few points as possible. Then the sum of the squares of each pair's
/// difference in points is made as small as possible.
pub(super) fn pair(
    mut entrants: Vec<Entrant>,
    have_met: impl Fn([usize; 2]) -> bool,
) -> Option<Vec<Pairing>> {
    entrants.sort_by_key(|entrant| (Reverse(entrant.half_points), entrant.lot));
    let Some(leader) = entrants.first() else { return Some(Vec::new()) };

    // Each kind of cost outweighs any sum of the next kind.
    let max_points = i128::from(leader.half_points) + 1;
    let bye_cost = entrants.len() as i128 * max_points * max_points;
    let forbidden = bye_cost * (max_points + 1);

    // In an odd field, whoever is matched with one more vertex has the bye.
    let vertices = entrants.len().next_multiple_of(2);
    let cost = |upper: usize, lower: usize| {
        let upper = entrants[upper];
        match entrants.get(lower) {
            None if upper.has_had_bye => forbidden,
            None => bye_cost * i128::from(upper.half_points),
            Some(lower) if have_met([upper.bot, lower.bot]) => forbidden,
            Some(lower) => i128::from(upper.half_points - lower.half_points).pow(2),
        }
    };
    let mut costs = vec![0; vertices * vertices];
    for upper in 0..entrants.len() {
        for lower in upper + 1..vertices {
            costs[upper * vertices + lower] = cost(upper, lower);
        }
    }

    let partners = min_weight_perfect_matching(&costs, vertices);
    let mut pairings = Vec::new();
    for (upper, lower) in partners.into_iter().enumerate().filter(|&(upper, lower)| upper < lower) {
        if cost(upper, lower) == forbidden {
            return None;
        }
        let bot = entrants[upper].bot;
        pairings.push(entrants.get(lower).map_or(Pairing::Bye(bot), |other| Pairing::Pair([bot, other.bot])));
    }
    pairings.sort_by_key(|pairing| pairing.pair().is_none());
    Some(pairings)
}
