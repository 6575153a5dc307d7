//! Points and tie-breaks.

use outflank_engines::erased::GameType;
use outflank_rules::game::Side;

use super::contest::{Contest, Games, Status};
use super::tally::Share;
use crate::wire::contest::Format;

/// The World Othello Federation's weight for an opponent's point, in discs.
const BRIGHTWELL_CONSTANT: f64 = 6.0;

/// What a bot is ranked by, the weightiest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) struct Score {
    pub points: f64,
    pub tiebreak: f64,
    /// Where the game has them.
    pub discs: u32,
}

/// One game of one bot.
struct Entry {
    bot: usize,
    /// `None` for a bye, or for one that has withdrawn.
    opponent: Option<usize>,
    share: Share,
}

/// For each bot of the field. `unplayed_wins` are each one's, such as a bye's.
///
/// A game that had no opponent, or whose opponent has withdrawn, counts as one against a bot with its own
/// points, in which it took half of the discs.
pub(super) fn scores(contest: &Contest, games: &Games, unplayed_wins: &[u32]) -> Vec<Score> {
    let entries = || entries(contest, games, unplayed_wins);
    let all_discs = contest.game_type.discs;

    let mut scores = vec![Score::default(); contest.field.len()];
    for Entry { bot, opponent, share } in entries() {
        scores[bot].points += share.points();
        scores[bot].discs += if opponent.is_some() { share.discs } else { all_discs.unwrap_or(0) / 2 };
    }

    let points: Vec<f64> = scores.iter().map(|score| score.points).collect();
    for Entry { bot, opponent, share } in entries() {
        // Sonneborn-Berger weighs an opponent's points by the result against it; the other two do not.
        let weight =
            if all_discs.is_some() || contest.format == Format::Swiss { 1.0 } else { share.points() };
        scores[bot].tiebreak += weight * points[opponent.unwrap_or(bot)];
    }

    for score in &mut scores {
        if all_discs.is_some() {
            score.tiebreak = f64::from(score.discs) + BRIGHTWELL_CONSTANT * score.tiebreak;
        } else if contest.format == Format::Swiss {
            // Buchholz counts each opponent once, however many games a pair plays.
            score.tiebreak /= f64::from(2 * contest.rounds);
        }
    }
    scores
}

fn entries(contest: &Contest, games: &Games, unplayed_wins: &[u32]) -> impl Iterator<Item = Entry> {
    let played = games.iter().flat_map(move |(&key, game)| {
        let bots = key.bots();
        Side::BOTH.map(|side| Entry {
            bot: bots[side],
            opponent: Some(bots[!side]).filter(|&other| contest.field.statuses[other] != Status::Withdrawn),
            share: Share::of(contest.game_type, key, game, bots[side]),
        })
    });

    let won = |bot| Entry { bot, opponent: None, share: Share { half_points: 2, discs: 0 } };
    let unplayed =
        unplayed_wins.iter().enumerate().flat_map(move |(bot, &wins)| (0..wins).map(move |_| won(bot)));
    played.chain(unplayed)
}

/// The name of the tie-break.
pub(crate) fn tiebreak_name(game_type: GameType, format: Format) -> &'static str {
    match (game_type.discs, format) {
        (Some(_), _) => "Brightwell quotient",
        (None, Format::Swiss) => "Buchholz",
        (None, _) => "Sonneborn-Berger",
    }
}
