//! Answering the bot protocols with a local program's moves.

use std::time::Duration;

use outflank_arena::referee::bot::Player;
use outflank_arena::referee::clock::MoveTime;
use outflank_arena::referee::question::{Question, new_game_id};
use outflank_arena::wire::bot::{BotReply, BotRequest, FragmentReply};
use outflank_arena::wire::{ErrorCode, Problem};
use outflank_engines::clock::TimeLeft;
use outflank_engines::erased::{AnyRecord, GameType};
use outflank_rules::game::Setup;

use super::Context;
use super::bot::FragmentRequest;

/// A player that is served as a bot.
pub(crate) struct Bridge {
    pub game_type: GameType,
    pub player: Player,
    /// The time for a move, where the request gives none.
    pub default_time: Duration,
}

/// Answers a `fragment` request with the board that has the player's move on it.
pub(crate) async fn fragment_move(
    context: &Context,
    bridge: &Bridge,
    request: FragmentRequest<'_>,
) -> Result<FragmentReply, Problem> {
    let turn = match request.check() {
        Ok((turn, _)) => turn,
        Err(reply) => return Ok(FragmentReply { version: bridge.player.version(None), ..reply }),
    };

    let record = bridge.game_type.rules.start(&Setup::from_board(turn.board, turn.side))?;
    let time = TimeLeft::for_move(bridge.default_time);
    let BotReply { chosen, version, .. } =
        relay(context, bridge, record.as_ref(), &new_game_id(), time).await?;
    Ok(FragmentReply { version, ..turn.reply(&chosen) })
}

/// Answers a `json` request with the player's move. A request that only tells a game's result is passed on,
/// and gets an empty move.
pub(crate) async fn json_move(
    context: &Context,
    bridge: &Bridge,
    mut request: BotRequest<'_>,
) -> Result<BotReply, Problem> {
    let game = request.load_game(bridge.game_type, &context.limits)?;
    if let Some(pass) = game.forced_pass {
        return Ok(BotReply::bare(pass.notation));
    }

    let game_id = request.game_id.take().unwrap_or_else(new_game_id);
    if let Some(side) = request.turn.filter(|_| request.result.is_some() && game.record.outcome().is_some()) {
        context.referee.tell_result(&bridge.player, game.record.as_ref(), side, &game_id).await;
        return Ok(BotReply::bare(""));
    }

    let time = request.time().unwrap_or(TimeLeft::for_move(bridge.default_time));
    relay(context, bridge, game.record.as_ref(), &game_id, time).await
}

/// Asks the player for its move. A late or illegal one is passed on, since judging it is the caller's job:
/// the bridge gives up only on a player that overruns its time by far.
async fn relay(
    context: &Context,
    bridge: &Bridge,
    record: &dyn AnyRecord,
    game_id: &str,
    time: TimeLeft,
) -> Result<BotReply, Problem> {
    let side = record.require_mover()?;
    let time = MoveTime::once(time, 2 * time.for_move + Duration::from_secs(1));

    let answer = context.referee.ask(&bridge.player, Question { record, side, game_id, time }).await?;
    let said = answer.chosen.map_err(|failure| Problem::new(ErrorCode::EngineFailed, failure.cause))?;
    let chosen = record.position().legal_spelling(&said.chosen).unwrap_or(said.chosen);
    Ok(BotReply { chosen, version: bridge.player.version(said.version), ..said })
}
