//! Finding a bot's rating on its game's scale.

use outflank_arena::random::random_seed;
use outflank_arena::referee::bot::Bot;
use outflank_arena::referee::clock::{Clock, DEFAULT_WARM_UP};
use outflank_arena::referee::play::check_seed_is_secret;
use outflank_arena::tournament::rating_run::RatingRun;
use outflank_arena::wire::rating::Rating;
use outflank_arena::wire::referee::{BotSpec, ClockSpec};
use outflank_arena::wire::{Limits, Problem};
use outflank_engines::erased::GameType;
use outflank_rules::game::{Seed, Settings};

use super::{Admitted, Context, HasBots};

/// A request to rate a bot, which has not been checked yet.
pub(crate) struct RateRequest {
    pub bot: BotSpec,
    pub clock: ClockSpec,
    pub settings: Settings,
    pub seed: Option<Seed>,
    /// The run stops when the 95% interval is this many Elo either way.
    pub within: u32,
    pub max_games: u32,
}

impl RateRequest {
    pub(crate) fn check(self, game_type: GameType, limits: &Limits) -> Result<RatingRun, Problem> {
        let RateRequest { settings, within, max_games, .. } = self;
        settings.check_declared(game_type.name, game_type.settings)?;
        let bot = Bot::new(&self.bot, "BOT", game_type, limits)?;
        let seed = self.seed.unwrap_or_else(random_seed);
        check_seed_is_secret(&seed, game_type, std::slice::from_ref(&bot))?;

        let clock = Clock::new(self.clock, DEFAULT_WARM_UP, limits)?;
        Ok(RatingRun { game_type, bot, clock, settings, seed, within, max_games })
    }
}

impl HasBots for RatingRun {
    fn bots(&self) -> &[Bot] {
        std::slice::from_ref(&self.bot)
    }
}

/// Plays the bot against the engine until its rating is known well enough. When `interruption` comes, it
/// returns what is known so far.
pub(crate) async fn rate(
    context: &Context,
    Admitted(run): Admitted<RatingRun>,
    on_progress: impl Fn(&Rating),
    interruption: impl Future<Output = ()>,
) -> Result<Rating, Problem> {
    (run.game_type.load_engine)();
    run.play(&context.referee, on_progress, interruption).await
}
