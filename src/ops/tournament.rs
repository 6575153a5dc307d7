//! Running a match or a tournament.

use outflank_arena::pool::memory::{Footprint, Reservation};
use outflank_arena::referee::Observer;
use outflank_arena::referee::bot::Bot;
use outflank_arena::tournament::plan::Plan;
use outflank_arena::tournament::{Games, run};
use outflank_arena::wire::tournament::{TournamentReport, TournamentRequest};
use outflank_arena::wire::{Limits, Problem};
use outflank_engines::erased::GameType;

use super::{Admitted, Context, HasBots};

/// A [`TournamentRequest`] that has been checked.
pub(crate) struct Tournament {
    pub plan: Plan,
    /// The games that earlier runs played, which have been verified.
    pub finished: Games,
}

impl Tournament {
    pub(crate) fn new(
        request: TournamentRequest,
        game_type: GameType,
        limits: &Limits,
    ) -> Result<Tournament, Problem> {
        let (plan, finished) = Plan::new(request, game_type, limits)?;
        Ok(Tournament { plan, finished })
    }

    /// Readies the engine if it plays, so that its first move is not slowed. A server has done so at its start.
    pub(crate) fn warm_up_engine(&self) {
        if self.plan.bots.iter().any(|bot| bot.player.is_built_in()) {
            (self.plan.game_type.load_engine)();
        }
    }
}

impl Footprint for Tournament {
    fn footprint(&self) -> usize {
        self.plan.memory_need(&self.finished).bytes()
    }
}

impl HasBots for Tournament {
    fn bots(&self) -> &[Bot] {
        &self.plan.bots
    }
}

/// Plays the games that are not finished. When `interruption` comes, or the referee cannot go on, it
/// reports those that are.
pub(crate) async fn tournament(
    context: &Context,
    Admitted(Tournament { plan, finished }): Admitted<Tournament>,
    observer: &impl Observer,
    memory: &mut Reservation,
    interruption: impl Future<Output = ()>,
) -> TournamentReport {
    run::run(&context.referee, &plan, finished, observer, memory, interruption).await
}
