//! Finding a bot's rating on its game's scale.

use super::{Admitted, Context, HasBots};
use crate::game::{Seed, Settings};
use crate::games::any::Kind;
use crate::referee::bot::Bot;
use crate::referee::clock::{Clock, DEFAULT_WARM_UP};
use crate::referee::play::check_seed_is_secret;
use crate::tournament::rating::RatingRun;
use crate::wire::rating::Rating;
use crate::wire::referee::{BotSpec, ClockSpec};
use crate::wire::{Limits, Problem};

pub(crate) struct RateRequest {
    pub bot: BotSpec,
    pub clock: ClockSpec,
    pub settings: Settings,
    pub seed: Option<Seed>,
    pub within: u32,
    pub most_games: u32,
}

impl RateRequest {
    pub(crate) fn check(self, kind: Kind, limits: &Limits) -> Result<RatingRun, Problem> {
        let RateRequest { settings, within, most_games, .. } = self;
        settings.check_declared(kind.facts().name, kind.facts().settings)?;
        let bot = Bot::new(&self.bot, "BOT", kind, limits)?;
        let seed = self.seed.unwrap_or_else(Seed::random);
        check_seed_is_secret(&seed, kind, std::slice::from_ref(&bot))?;

        let clock = Clock::new(self.clock, DEFAULT_WARM_UP, limits)?;
        Ok(RatingRun { kind, bot, clock, settings, seed, within, most_games })
    }
}

impl HasBots for RatingRun {
    fn bots(&self) -> &[Bot] {
        std::slice::from_ref(&self.bot)
    }
}

/// When `interruption` comes, it returns what is known so far.
pub(crate) async fn rate(
    context: &Context,
    Admitted(run): Admitted<RatingRun>,
    on_progress: impl Fn(&Rating),
    interruption: impl Future<Output = ()>,
) -> Result<Rating, Problem> {
    run.kind.warm_up();
    run.play(&context.referee, on_progress, interruption).await
}
