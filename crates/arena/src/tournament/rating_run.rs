//! Rating one bot on the built-in scale, by playing each round against the engine nearest to its strength.

use futures_util::{StreamExt, TryStreamExt, stream};
use outflank_engines::erased::GameType;
use outflank_rules::game::{BySide, Seed, Settings, Side};

use super::openings::Openings;
use super::standings::tally::{hash, observe};
use crate::referee::Referee;
use crate::referee::bot::Bot;
use crate::referee::clock::Clock;
use crate::referee::play::FinishedGame;
use crate::statistics::posterior::{CredibleInterval, Posterior};
use crate::wire::rating::Rating;
use crate::wire::referee::BotSpec;
use crate::wire::{Limits, Problem};

/// A bot that is surely this far beyond an end of the scale learns little from more games.
const OFF_THE_SCALE: i32 = 200;
const MAX_ROUNDS_AT_ONCE: u32 = 32;

/// A checked request to rate one bot.
pub struct RatingRun {
    pub game_type: GameType,
    pub bot: Bot,
    pub clock: Clock,
    pub settings: Settings,
    pub seed: Seed,
    /// The run ends when the rating is known to within this many Elo either way.
    pub within: u32,
    pub max_games: u32,
}

impl RatingRun {
    /// Plays until the rating is known well enough, the games run out or `interruption` comes. `on_progress`
    /// sees the rating after each few games. A bot that fails its warm-up call plays none.
    pub async fn play(
        &self,
        referee: &Referee,
        on_progress: impl Fn(&Rating),
        interruption: impl Future<Output = ()>,
    ) -> Result<Rating, Problem> {
        let mut settings = self.settings.clone();
        (self.game_type.apply_scale_defaults)(&mut settings);
        let openings = Openings::drawn(self.game_type, settings, None, &self.seed)?;

        let top = self.game_type.scale().top();
        let mut posterior = Posterior::new(top);
        let CredibleInterval { low, elo, high } = posterior.interval();
        let mut rating = Rating {
            name: self.bot.name.to_string(),
            elo,
            elo_low: low,
            elo_high: high,
            games: 0,
            faults: 0,
            first_fault: referee
                .warm_up(&self.bot, openings.start(0, self.seed.clone())?.as_ref(), self.clock)
                .await?,
            seed: self.seed.to_hex(),
            notices: self.bot.protocol_notice().into_iter().collect(),
        };
        if rating.first_fault.is_some() {
            return Ok(rating);
        }

        let rounds = async {
            while let interval = posterior.interval()
                && !interval.is_within(self.within)
                && !is_off_the_scale(interval, top)
                && rating.games < self.max_games
            {
                self.play_rounds(referee, &openings, &mut posterior, &mut rating).await?;
                on_progress(&rating);
            }
            Ok::<_, Problem>(())
        };
        tokio::select! {
            played = rounds => played?,
            () = interruption => {}
        }

        rating.notices.extend(self.explain_ending(posterior.interval(), top));
        Ok(rating)
    }

    /// Plays as many rounds as keep the bot busy, against one opponent.
    async fn play_rounds(
        &self,
        referee: &Referee,
        openings: &Openings,
        posterior: &mut Posterior,
        rating: &mut Rating,
    ) -> Result<(), Problem> {
        let elo = posterior.interval().best_opponent(self.game_type.scale().top());
        let opponent = &Bot::check(
            &BotSpec { elo: Some(elo), ..BotSpec::default() },
            self.game_type,
            &Limits::COMMAND_LINE,
        )?;
        let play = |(round, side): (u32, Side)| async move {
            let start =
                openings.start(round, self.seed.derive(&["rate", side.name(), &round.to_string()]))?;
            let bots = BySide::from_fn(|colour| if colour == side { &self.bot } else { opponent });
            Ok::<_, Problem>((round, side, referee.play(bots, start, self.clock, |_, _| {}).await?))
        };

        let at_once = self.bot.concurrency.min(2 * MAX_ROUNDS_AT_ONCE);
        let rounds = (rating.games / 2..self.max_games.div_ceil(2)).take(at_once.div_ceil(2) as usize);
        let games = rounds.flat_map(|round| Side::BOTH.map(|side| (round, side)));
        let mut games = stream::iter(games.map(play)).buffered(at_once as usize);

        // The games come in order, so each two are a round. A round counts only when it is whole.
        while let (Some(first), Some(second)) = (games.try_next().await?, games.try_next().await?) {
            let opening = hash(openings.transcript(first.0));
            let round =
                [first, second].map(|(_, side, FinishedGame { record, moves, result, fault, .. })| {
                    let has_fault = fault.is_some();
                    rating.games += 1;
                    rating.faults += u32::from(has_fault);
                    rating.first_fault = rating.first_fault.take().or(fault);
                    observe(side, &record.transcript(), &moves, &result, has_fault)
                });
            posterior.add_round(elo, opening, &round);
            CredibleInterval { low: rating.elo_low, elo: rating.elo, high: rating.elo_high } =
                posterior.interval();
        }
        Ok(())
    }

    /// Returns a notice if the run ended without the precision that was asked for.
    fn explain_ending(&self, interval: CredibleInterval, top: u32) -> Option<String> {
        if is_off_the_scale(interval, top) {
            Some(format!(
                "The scale runs from 0 to {top}, and the bot is beyond it: only the nearer end of its interval is known."
            ))
        } else if !interval.is_within(self.within) {
            Some(format!("The run ended before the rating was known to {} Elo.", self.within))
        } else {
            None
        }
    }
}

fn is_off_the_scale(interval: CredibleInterval, top: u32) -> bool {
    interval.high < -OFF_THE_SCALE || interval.low > top as i32 + OFF_THE_SCALE
}
