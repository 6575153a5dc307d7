//! Refereeing one game, or one move.

use std::time::Duration;

use outflank_arena::files::start::reseeded;
use outflank_arena::pool::memory::{Footprint, Reservation};
use outflank_arena::random::random_seed;
use outflank_arena::referee::Observer;
use outflank_arena::referee::bot::{Bot, number_default_names};
use outflank_arena::referee::clock::Clock;
use outflank_arena::referee::play::{CALL_BYTES, FinishedGame, check_seed_is_secret, expected_footprint};
use outflank_arena::referee::question::new_game_id;
use outflank_arena::wire::game::LoadedGame;
use outflank_arena::wire::limits::within;
use outflank_arena::wire::referee::{AskReply, AskRequest, ClockSpec, GameReport, RefereeRequest};
use outflank_arena::wire::state::State;
use outflank_arena::wire::stream::{FORMAT_VERSION, Line, Start};
use outflank_arena::wire::{Limits, Problem};
use outflank_engines::erased::{BoxedRecord, GameType};
use outflank_rules::game::{BySide, Seed};

use super::{Admitted, Context, HasBots};

const MAX_GAME_ID_CHARACTERS: u32 = 100;

/// A [`RefereeRequest`] that has been checked: two bots, and the game that they are to play on from.
pub(crate) struct Pairing {
    /// Black comes first, and then White.
    bots: [Bot; 2],
    record: BoxedRecord,
    clock: Clock,
}

impl Pairing {
    pub(crate) fn new(
        mut request: RefereeRequest,
        game_type: GameType,
        limits: &Limits,
    ) -> Result<Pairing, Problem> {
        let game = request.take_game()?;
        let clock = Clock::new(request.clock(), Duration::ZERO, limits)?;

        let mut bots = [
            Bot::new(&request.black, "black", game_type, limits)?,
            Bot::new(&request.white, "white", game_type, limits)?,
        ];
        number_default_names(&mut bots);

        let mut record = game.load_for_match(game_type, limits)?.record;
        let needs_dice = game_type.rolls_dice && record.turn().is_some();
        if needs_dice && record.seed().is_none() {
            record = reseeded(record.as_ref(), random_seed())?;
        }
        if let Some(seed) = record.seed() {
            check_seed_is_secret(seed, game_type, &bots)?;
        }
        Ok(Pairing { bots, record, clock })
    }
}

impl Footprint for Pairing {
    fn footprint(&self) -> usize {
        let bots: usize = self.bots.iter().map(Bot::footprint).sum();
        bots + expected_footprint(self.record.as_ref()) + CALL_BYTES
    }
}

impl HasBots for Pairing {
    fn bots(&self) -> &[Bot] {
        &self.bots
    }
}

/// Plays one game to its end. A bot's failure is a result, not an error.
pub(crate) async fn referee(
    context: &Context,
    Admitted(pairing): Admitted<Pairing>,
    observer: &impl Observer,
    memory: &mut Reservation,
) -> Result<GameReport, Problem> {
    let Pairing { bots: [black, white], record, clock } = pairing;
    observer.notify(Line::Start(&Start {
        version: FORMAT_VERSION,
        game: record.game_type().name.to_owned(),
        players: vec![black.name.clone(), white.name.clone()],
        games: 1,
        ..Start::default()
    }));

    // A bot that fails its warm-up call still plays, and can lose the game by the same fault.
    for bot in [&black, &white] {
        context.referee.warm_up(bot, record.as_ref(), clock).await?;
    }

    let bots = BySide { black: &black, white: &white };
    let playing = context.referee.play(bots, record, clock, |timed, after| {
        observer.notify(Line::of_move(0, bots.map(|bot| &*bot.name), timed, after))
    });
    let FinishedGame { record, result, moves, fault, .. } = playing.await?;
    memory.grow_to(record.footprint()).await?;

    Ok(GameReport {
        black: black.name.to_string(),
        white: white.name.to_string(),
        result,
        transcript: record.transcript(),
        seed: record.seed().map(Seed::to_hex),
        fault: fault.map(|fault| *fault),
        moves,
        state: State::of(record),
    })
}

/// An [`AskRequest`] that has been checked, with its game loaded.
pub(crate) struct BotTurn {
    bot: Bot,
    game: LoadedGame,
    game_id: String,
    clock: Clock,
}

impl BotTurn {
    pub(crate) fn new(
        mut request: AskRequest,
        game_type: GameType,
        limits: &Limits,
    ) -> Result<BotTurn, Problem> {
        let clock =
            ClockSpec { time_ms: request.time_ms, margin_ms: request.margin_ms, ..ClockSpec::default() };
        let clock = Clock::new(clock, Duration::ZERO, limits)?;
        let bot = Bot::new(&request.bot, "bot", game_type, limits)?;
        let game_id = request.game_id.take().unwrap_or_else(new_game_id);
        within("game_id.length", game_id.chars().count() as u32, 1..=MAX_GAME_ID_CHARACTERS)
            .map_err(|problem| Problem { field: Some("game_id".into()), ..problem })?;

        let game = request.take_game()?.load_for_match(game_type, limits)?;
        game.record.require_mover()?;
        if let Some(seed) = game.record.seed() {
            check_seed_is_secret(seed, game_type, std::slice::from_ref(&bot))?;
        }
        Ok(BotTurn { bot, game, game_id, clock })
    }
}

impl Footprint for BotTurn {
    fn footprint(&self) -> usize {
        self.bot.footprint() + self.game.record.footprint() + CALL_BYTES
    }
}

impl HasBots for BotTurn {
    fn bots(&self) -> &[Bot] {
        std::slice::from_ref(&self.bot)
    }
}

/// Gets one checked move from a bot. A fault leaves the game as it was.
pub(crate) async fn ask(context: &Context, Admitted(turn): Admitted<BotTurn>) -> Result<AskReply, Problem> {
    let LoadedGame { mut record, forced_pass } = turn.game;
    let time = turn.bot.clock(turn.clock).move_time(&turn.clock);
    let played = match forced_pass {
        Some(pass) => Ok(pass.notation),
        None => context
            .referee
            .take_turn(&turn.bot.player, record.as_mut(), &turn.game_id, time)
            .await?
            .played
            .map(|said| said.chosen),
    };

    let state = State::of(record);
    Ok(match played {
        Ok(chosen) => AskReply { chosen: Some(chosen), fault: None, state },
        Err(fault) => AskReply { chosen: None, fault: Some(*fault), state },
    })
}
