//! One game between two bots.

use futures_util::future::join_all;
use outflank_engines::erased::{AnyRecord, BoxedRecord, GameType};
use outflank_rules::game::{BySide, Seed, Side, Stop};

use super::Referee;
use super::bot::Bot;
use super::clock::Clock;
use super::table::Table;
use crate::pool::memory::{EVENT_BYTES, Footprint};
use crate::wire::Problem;
use crate::wire::bot::BotReply;
use crate::wire::json::Number;
use crate::wire::moves::{MAX_MOVES, Moves, TimedMove};
use crate::wire::referee::Fault;
use crate::wire::state::GameResult;

/// A seed shorter than this could be found from its hash and the dice.
const MIN_SECRET_SEED_BYTES: usize = 16;
/// The memory that one call to a bot takes, for its buffers and the longest reply.
pub const CALL_BYTES: usize = 192 << 10;

/// A game that is over.
pub struct FinishedGame {
    pub record: BoxedRecord,
    pub result: GameResult,
    pub moves: Moves,
    pub fault: Option<Box<Fault>>,
    /// The id that its bots were sent.
    pub game_id: String,
    /// Each bot's [version](Bot::version), as it was during this game.
    pub versions: BySide<Option<String>>,
}

/// How many more moves a game is likely to have, on the high side.
pub(crate) fn expected_moves(record: &dyn AnyRecord) -> usize {
    3 * record.moves_left() as usize
}

/// Returns the memory to reserve for playing on from `record`. A game that outgrows it reserves the rest
/// itself.
pub fn expected_footprint(record: &dyn AnyRecord) -> usize {
    let events_per_move = if record.game_type().rolls_dice { 2 } else { 1 };
    record.footprint() + expected_moves(record) * events_per_move * EVENT_BYTES
}

impl Referee {
    /// Plays a game to its end, showing `on_move` each move and the game after it.
    pub async fn play(
        &self,
        bots: BySide<&Bot>,
        record: BoxedRecord,
        clock: Clock,
        on_move: impl Fn(&TimedMove, &dyn AnyRecord),
    ) -> Result<FinishedGame, Problem> {
        self.play_at_most(MAX_MOVES, bots, record, clock, on_move).await
    }

    async fn play_at_most(
        &self,
        max_moves: usize,
        bots: BySide<&Bot>,
        mut record: BoxedRecord,
        clock: Clock,
        on_move: impl Fn(&TimedMove, &dyn AnyRecord),
    ) -> Result<FinishedGame, Problem> {
        let mut clocks = bots.map(|bot| bot.clock(clock));
        let table = Table::new();
        let players = bots.map(|bot| bot.player.seat_at(&table));
        for side in Side::BOTH {
            self.load(&players[side], record.as_ref(), clocks[side].move_time(&clocks[!side])).await?;
        }

        let game_id = table.game_id;
        let mut moves = Moves::default();
        let mut fault = None;
        let mut versions = bots.map(Bot::version);
        let reserved = expected_footprint(record.as_ref());
        let mut beyond_reserved = self.pool.empty_reservation();

        while let Some(side) = record.turn() {
            if moves.len() == max_moves {
                record.stop(Stop::Abandon)?;
                break;
            }
            beyond_reserved.resize((record.footprint() + moves.bytes()).saturating_sub(reserved)).await?;
            // Moves that take no waiting would otherwise never let the thread do anything else.
            tokio::task::coop::consume_budget().await;

            let time = clocks[side].move_time(&clocks[!side]);
            let turn = self.take_turn(&players[side], record.as_mut(), &game_id, time).await?;
            clocks[side].charge(turn.taken, turn.second_chances);

            match turn.played {
                Ok(BotReply { chosen, score, depth, comment, version }) => {
                    if version.is_some() {
                        versions[side] = bots[side].player.version(version);
                    }
                    let ms = Number::millis(turn.taken);
                    let comment = comment.map(Into::into);
                    let timed = TimedMove { side, played: chosen.into(), ms, score, depth, comment };
                    on_move(&timed, record.as_ref());
                    moves.push(&timed);
                }
                Err(losing_fault) => {
                    record.stop(losing_fault.penalty())?;
                    fault = Some(losing_fault);
                }
            }
        }

        let to_tell = Side::BOTH.into_iter().filter(|&side| bots[side].wants_result);
        join_all(to_tell.map(|side| self.tell_result(&players[side], record.as_ref(), side, &game_id))).await;
        players.black.leave().await;
        players.white.leave().await;

        // A tournament keeps the moves of every game.
        moves.shrink_to_fit();
        let result = record.outcome().ok_or_else(Problem::internal)?.into();
        Ok(FinishedGame { record, result, moves, fault, game_id, versions })
    }
}

/// Refuses a seed from which one of `bots` could work out the dice.
pub fn check_seed_is_secret(seed: &Seed, game_type: GameType, bots: &[Bot]) -> Result<(), Problem> {
    let has_outsider = bots.iter().any(|bot| !bot.player.is_built_in());
    if game_type.rolls_dice && has_outsider && seed.as_bytes().len() < MIN_SECRET_SEED_BYTES {
        let rule = format!(
            "must have at least {MIN_SECRET_SEED_BYTES} bytes where it rolls dice against a URL bot."
        );
        return Err(Problem::bad_field("seed", rule));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use outflank_engines::catalog;
    use outflank_rules::game::Setup;

    use super::*;
    use crate::pool::Pool;
    use crate::pool::resources::Resources;
    use crate::referee::address::AddressRule;
    use crate::wire::Limits;
    use crate::wire::referee::{BotSpec, ClockSpec};

    #[tokio::test]
    async fn a_game_that_goes_on_too_long_is_abandoned() {
        let pool = Pool::new(1, 1, Resources::of_process().for_command());
        let referee = Referee::new(pool, AddressRule::default(), 1, None);
        let level_0 = BotSpec { level: Some(0), ..BotSpec::default() };
        let bot = &Bot::new(&level_0, "bot", catalog::DEFAULT, &Limits::COMMAND_LINE).unwrap();
        let clock = Clock::new(ClockSpec::default(), Duration::ZERO, &Limits::COMMAND_LINE).unwrap();

        let start = catalog::DEFAULT.rules.start(&Setup::default()).unwrap();
        let playing = referee.play_at_most(9, BySide { black: bot, white: bot }, start, clock, |_, _| {});
        let FinishedGame { result, moves, .. } = playing.await.unwrap();
        assert_eq!((result.reason.as_str(), result.winner, moves.len()), ("abandoned", None, 9));
    }
}
