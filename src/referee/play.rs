//! One game between two bots.

use super::Referee;
use super::bot::Bot;
use super::clock::Clock;
use crate::game::{BySide, Refusal, Seed, Setup, Stop};
use crate::games::any::{AnyRecord, BoxedRecord, Kind};
use crate::wire::Problem;
use crate::wire::json::Number;
use crate::wire::referee::{Fault, FaultCode, TimedMove};
use crate::wire::state::GameResult;

/// In bytes. A shorter seed could be found from its hash and the dice.
const SHORTEST_SECRET_SEED: usize = 16;

/// A game that is over.
pub(crate) struct FinishedGame {
    pub record: BoxedRecord,
    pub result: GameResult,
    pub moves: Vec<TimedMove>,
    pub fault: Option<Box<Fault>>,
}

impl Referee {
    /// Plays a game to its end, showing `on_move` each move and the game after it.
    pub(crate) async fn play(
        &self,
        bots: BySide<&Bot>,
        mut record: BoxedRecord,
        clock: Clock,
        on_move: impl Fn(&TimedMove, &dyn AnyRecord),
    ) -> Result<FinishedGame, Problem> {
        let mut clocks = BySide { black: clock, white: clock };
        let mut moves = Vec::new();
        let mut fault = None;

        while let Some(side) = record.turn() {
            let turn = self.take_turn(bots[side], record.as_mut(), clocks[side].allowance()).await?;
            clocks[side].charge(turn.taken);

            match turn.played {
                Ok(played) => {
                    let timed = TimedMove { side, played: played.into(), ms: Number::millis(turn.taken) };
                    on_move(&timed, record.as_ref());
                    moves.push(timed);
                }
                Err(losing_fault) => {
                    record.stop(penalty(&losing_fault))?;
                    fault = Some(losing_fault);
                }
            }
        }

        // A tournament keeps the moves of every game.
        moves.shrink_to_fit();
        let result = record.outcome().ok_or_else(Problem::internal)?.into();
        Ok(FinishedGame { record, result, moves, fault })
    }
}

/// The ending that a fault earns.
pub(crate) fn penalty(fault: &Fault) -> Stop {
    match fault.code {
        FaultCode::Timeout => Stop::Timeout(fault.side),
        code => Stop::Forfeit(fault.side, code.name().to_owned()),
    }
}

/// Refuses a seed from which one of `bots` could work out the dice.
pub(crate) fn check_seed_is_secret(seed: &Seed, kind: Kind, bots: &[Bot]) -> Result<(), Problem> {
    let has_outsider = bots.iter().any(|bot| !bot.player.is_built_in());
    if kind.facts().rolls_dice && has_outsider && seed.as_bytes().len() < SHORTEST_SECRET_SEED {
        let detail = format!(
            "`seed` must have at least {SHORTEST_SECRET_SEED} bytes where it rolls dice against a URL bot."
        );
        return Err(Problem::bad_request(detail));
    }
    Ok(())
}

/// A game that goes on from the position of `record` with dice from `seed`. Its earlier rolls did
/// not come from that seed, so they cannot be in its log.
pub(crate) fn reseeded(record: &dyn AnyRecord, seed: Seed) -> Result<BoxedRecord, Refusal> {
    let setup = Setup {
        board: Some(record.board()),
        turn: record.turn(),
        seed: Some(seed),
        settings: record.settings(),
    };
    record.kind().start(&setup)
}
