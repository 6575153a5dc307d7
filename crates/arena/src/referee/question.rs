//! What a player is asked.

use outflank_engines::erased::AnyRecord;
use outflank_rules::game::Side;
use outflank_rules::game::text::clip;

use super::clock::MoveTime;
use crate::random::random_seed;
use crate::wire::bot::BotRequest;

/// A request for a move, or in a game that is over, the news of its result.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub record: &'a dyn AnyRecord,
    /// The side that the player has.
    pub side: Side,
    pub game_id: &'a str,
    pub time: MoveTime,
}

impl<'a> Question<'a> {
    pub(super) fn as_json(&self) -> String {
        let request = BotRequest::of(self.record, self.side, self.game_id, self.time.told);
        serde_json::to_string(&request).expect("the wire types have string keys")
    }
}

/// Returns a new id for a game. It is random, and so cannot give the game's seed away.
pub fn new_game_id() -> String {
    clip(&random_seed().to_hex(), 32).to_owned()
}
