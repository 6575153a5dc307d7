//! The sentences that explain a table of standings, wherever it is shown.

use super::Order;
use super::tiebreaks::tiebreak_name;
use crate::tournament::contest::Contest;
use crate::wire::tournament::Standing;

pub(in crate::tournament) fn write(contest: &Contest, order: Order, standings: &[Standing]) -> String {
    let unplayed = if standings.iter().any(|bot| bot.unplayed_wins > 0) {
        " Unplayed points are for the games of a bye, and for those that an opponent withdrew from. They do not \
         count as wins, or towards Elo."
    } else {
        ""
    };

    let tiebreak = tiebreak_name(contest.game_type, contest.format);
    let ranks = match order {
        Order::Points => format!("by points, and then by the tie-break ({tiebreak})"),
        Order::Progress => {
            format!("by how far each bot got. The tie-break ({tiebreak}) only orders the list")
        }
        Order::Elo if contest.opponents.is_some() && contest.anchor.is_some() => {
            "by Elo, on the game's own scale, where a random mover is 0".to_owned()
        }
        Order::Elo => "by Elo".to_owned(),
    };
    format!(
        "A win is 1 point and a draw ½.{unplayed} Ranks go {ranks}. Where two intervals overlap widely, the games \
         have not shown which bot is stronger. Times are medians."
    )
}
