//! Each bot's points, and the tie-break that orders bots with equal points.
//!
//! A type of game that has discs uses the Brightwell quotient. Any other uses Buchholz in a Swiss, and
//! Sonneborn-Berger in the other formats. All three reward a bot for its opponents' points.

use outflank_engines::erased::GameType;
use outflank_rules::game::Side;

use crate::tournament::contest::{Contest, Games, Share, Status};
use crate::wire::contest::Format;

/// The World Othello Federation's weight for an opponent's point, in discs.
const BRIGHTWELL_CONSTANT: f64 = 6.0;

/// What a bot is ranked by. The fields are compared in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(super) struct Score {
    pub points: f64,
    pub tiebreak: f64,
    /// This is zero in a type of game that has no discs.
    pub discs: u32,
}

/// Scores each bot of the field. `unplayed_wins` has each bot's wins without play, such as a bye's.
///
/// A game that had no opponent, or whose opponent has withdrawn, needs a stand-in for the tie-break. It
/// counts as a game against an opponent with as many points as the bot itself, in which the discs were shared
/// equally.
pub(super) fn scores(contest: &Contest, games: &Games, unplayed_wins: &[u32]) -> Vec<Score> {
    let all_discs = contest.game_type.discs;
    let half_of_discs = all_discs.unwrap_or(0) / 2;
    // Sonneborn-Berger weighs an opponent's points by the result against it; the other two do not.
    let is_weighted = all_discs.is_none() && contest.format != Format::Swiss;
    let has_withdrawn = |bot: usize| contest.field.statuses[bot] == Status::Withdrawn;
    let results = || {
        games.iter().flat_map(|(key, game)| {
            let bots = key.bots();
            Side::BOTH.map(|side| (bots[side], bots[!side], Share::of(contest.game_type, game, side)))
        })
    };

    let mut points: Vec<f64> = unplayed_wins.iter().copied().map(f64::from).collect();
    for (bot, _, share) in results() {
        points[bot] += f64::from(share.half_points) / 2.0;
    }

    let mut scores = Vec::new();
    for (&points, &wins) in points.iter().zip(unplayed_wins) {
        scores.push(Score { points, tiebreak: f64::from(wins) * points, discs: wins * half_of_discs });
    }
    for (bot, opponent, share) in results() {
        let (opponent, discs) =
            if has_withdrawn(opponent) { (bot, half_of_discs) } else { (opponent, share.discs) };
        let weight = if is_weighted { f64::from(share.half_points) / 2.0 } else { 1.0 };
        scores[bot].tiebreak += weight * points[opponent];
        scores[bot].discs += discs;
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

/// Returns the name of the tie-break that [`scores`] uses.
pub(crate) fn tiebreak_name(game_type: GameType, format: Format) -> &'static str {
    match (game_type.discs, format) {
        (Some(_), _) => "Brightwell quotient",
        (None, Format::Swiss) => "Buchholz",
        (None, _) => "Sonneborn-Berger",
    }
}
