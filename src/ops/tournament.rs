//! Running a match or a tournament.

use outflank_arena::pool::memory::Reservation;
use outflank_arena::referee::Observer;
use outflank_arena::referee::bot::Bot;
pub(crate) use outflank_arena::tournament::Tournament;
use outflank_arena::tournament::run;
use outflank_arena::wire::Problem;
use outflank_arena::wire::tournament::TournamentReport;

use super::{Admitted, Context, HasBots};

impl HasBots for Tournament {
    fn bots(&self) -> &[Bot] {
        &self.plan.bots
    }
}

/// A tournament that can no longer be refused, so that its journal may now be added to.
pub(crate) struct Accepted(pub Tournament);

/// Calls the bots on which it depends whether the request stands, such as one that is to be rerun.
pub(crate) async fn accept(
    context: &Context,
    Admitted(tournament): Admitted<Tournament>,
) -> Result<Accepted, Problem> {
    tournament.accept(&context.referee).await.map(Accepted)
}

/// Plays the games that are not finished. When `interruption` comes, or the referee cannot go on, it
/// reports those that are.
pub(crate) async fn tournament(
    context: &Context,
    Accepted(tournament): Accepted,
    observer: &impl Observer,
    memory: &mut Reservation,
    interruption: impl Future<Output = ()>,
) -> Result<TournamentReport, Problem> {
    run::run(&context.referee, tournament, observer, memory, interruption).await
}
