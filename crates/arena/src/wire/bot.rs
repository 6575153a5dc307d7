//! The messages that pass between a referee and a bot.

use std::borrow::Cow;
use std::time::Duration;

use outflank_engines::clock::{GameClocks, TimeLeft};
use outflank_engines::erased::{AnyRecord, GameType};
use outflank_rules::game::{Event, Settings, Setup, Side};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::game::{GameSpec, LoadedGame};
use super::json::Number;
use super::settings::{self, Message, Splitter};
use super::state::GameResult;
use super::{Limits, Problem};

/// What a referee sends a bot. It never holds a seed. Both ends ignore fields that they don't know.
#[derive(Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(remote = "Self")]
pub struct BotRequest<'a> {
    /// The game's name.
    pub game: Option<String>,
    /// An id that is the same in every call of one game, and differs between games. It says nothing of the
    /// seed.
    #[serde(default, deserialize_with = "if_valid")]
    pub game_id: Option<String>,
    /// The position, as the game's board text.
    pub board: Option<String>,
    /// The bot's side. Outflank's own bot also reads `b` or `w`, `X` or `O`, in any case.
    pub turn: Option<Side>,
    /// The moves that are open. Any of them is a correct reply, and so is `resign`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub legal: Option<Vec<String>>,
    /// The most time that this move may take.
    #[schema(value_type = Option<u32>)]
    pub time_ms: Option<Number>,
    /// What is left on the bot's clock for the whole game, where the game has clocks.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<u32>)]
    pub clock_ms: Option<Number>,
    /// What is left on the opponent's clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<u32>)]
    pub opponent_clock_ms: Option<Number>,
    /// What a clock gains after each move.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<u32>)]
    pub increment_ms: Option<Number>,
    /// Backgammon: the roll to play.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<u32>>)]
    pub dice: Option<[u8; 2]>,
    #[serde(flatten, skip_deserializing, serialize_with = "settings::write_in_bot_request")]
    #[schema(ignore)]
    pub settings: Settings,
    /// `play`; Reversi's `opening`; or Go's `marking`.
    pub phase: Option<String>,
    /// The game so far.
    #[schema(value_type = Option<Vec<Event>>)]
    #[serde(serialize_with = "super::events::write_if_some")]
    pub events: Option<Cow<'a, [Event]>>,
    /// Present, in place of `legal`, in the last call to a bot with `notify_end`. The reply to that is not read.
    #[serde(default, deserialize_with = "if_valid", skip_serializing_if = "Option::is_none")]
    pub result: Option<GameResult>,
}

// `remote` makes the derived code inherent functions, so that reading can go through a `Splitter`.

impl Serialize for BotRequest<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        BotRequest::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for BotRequest<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut settings = Settings::default();
        let request =
            BotRequest::deserialize(Splitter::new(deserializer, Message::BotRequest, &mut settings))?;
        Ok(BotRequest { settings, ..request })
    }
}

/// A bot's answer.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct BotReply {
    /// One of `legal`, or `resign`.
    #[serde(rename = "move")]
    pub chosen: String,
    /// The bot's own evaluation, in any unit. A referee keeps it with the move.
    #[serde(default, deserialize_with = "if_valid", skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>)]
    pub score: Option<Number>,
    /// How deep it searched. A referee keeps it with the move.
    #[serde(default, deserialize_with = "if_valid", skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// Any text. A referee keeps its first 200 characters with the move.
    #[serde(default, deserialize_with = "if_valid", skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// The bot's version, as up to 100 characters of text. A bot that reports a new one is a changed bot.
    #[serde(default, deserialize_with = "if_valid", skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

impl BotReply {
    pub fn bare(chosen: impl Into<String>) -> BotReply {
        BotReply { chosen: chosen.into(), score: None, depth: None, comment: None, version: None }
    }
}

/// Reads a field as absent if it has the wrong type, since another program may use the same name for
/// something else.
fn if_valid<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<Option<T>, D::Error> {
    Ok(serde_json::from_str(Box::<RawValue>::deserialize(deserializer)?.get()).ok())
}

impl<'a> BotRequest<'a> {
    /// Builds the request to the bot that plays `side`. It asks for a move, or gives the result of a game
    /// that is over.
    pub fn of(record: &'a dyn AnyRecord, side: Side, game_id: &str, time: TimeLeft) -> Self {
        let whole_ms = |time: Duration| Number(time.as_millis() as f64);
        let game_type = record.game_type();
        BotRequest {
            game: Some(game_type.name.to_owned()),
            game_id: Some(game_id.to_owned()),
            board: Some(record.board()),
            turn: Some(side),
            legal: record.turn().map(|_| record.legal()),
            time_ms: Some(whole_ms(time.for_move)),
            clock_ms: time.clocks.map(|clocks| whole_ms(clocks.own)),
            opponent_clock_ms: time.clocks.and_then(|clocks| clocks.opponent).map(whole_ms),
            increment_ms: time.clocks.map(|clocks| whole_ms(clocks.increment)),
            dice: record.dice(),
            settings: record.settings().told_to_bots(game_type.settings),
            phase: Some(record.phase().to_owned()),
            events: Some(record.events().into()),
            result: record.outcome().map(GameResult::from),
        }
    }

    /// Returns the time that the request gives the bot, or `None` where it gives none.
    pub fn time(&self) -> Option<TimeLeft> {
        let duration = |ms: Number| Duration::from_secs_f64(ms.0.clamp(0.0, 1e9) / 1000.0);
        let clocks = self.clock_ms.map(|own| GameClocks {
            own: duration(own),
            opponent: self.opponent_clock_ms.map(duration),
            increment: duration(self.increment_ms.unwrap_or_default()),
        });

        let for_move = [self.time_ms, self.clock_ms].into_iter().flatten().map(duration).min()?;
        Some(TimeLeft { for_move, clocks })
    }

    /// Moves out the game that the request is about. Dice and settings that it does not have are ignored.
    pub fn load_game(&mut self, game_type: GameType, limits: &Limits) -> Result<LoadedGame, Problem> {
        let events = self.events.take().unwrap_or_default().into_owned();
        if self.board.is_none() && events.is_empty() {
            return Err(Problem::bad_field("board", "is missing."));
        }

        let spec = GameSpec {
            start: Setup { settings: self.settings.among(game_type.settings), ..Setup::default() },
            board: self.board.take(),
            turn: self.turn,
            events,
            dice: self.dice.filter(|_| game_type.rolls_dice),
            ..GameSpec::default()
        };
        spec.load(game_type, limits)
    }
}

/// The reply in the `fragment` protocol, which is a board even where the request was bad.
pub struct FragmentReply {
    pub board: String,
    /// Why the request was refused.
    pub error: Option<String>,
    /// The bot's version, which is sent in the header `Bot-Version`.
    pub version: Option<String>,
}
