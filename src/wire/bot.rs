//! The `json` bot protocol.

use std::borrow::Cow;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::json::Number;
use super::naming::{Named, Naming};
use super::{Limits, Problem};
use crate::game::{Event, Side};
use crate::games::any::{AnyRecord, Kind};

/// What a referee sends a bot. It never holds a seed. Both ends ignore fields that they don't know.
#[derive(Debug, Default, Serialize, Deserialize, ToSchema)]
pub(crate) struct BotRequest<'a> {
    /// The game's name.
    pub game: Option<String>,
    /// The position, as the game's board text.
    pub board: Option<String>,
    /// The bot's side.
    pub turn: Option<Side>,
    /// The moves that are open. Any of them is a correct reply, and so is `resign`.
    pub legal: Option<Vec<String>>,
    /// The time that this move may take.
    #[schema(value_type = Option<u32>)]
    pub time_ms: Option<Number>,
    /// Backgammon: the roll to play.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<u32>>)]
    pub dice: Option<[u8; 2]>,
    /// Go: the points that White is given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub komi: Option<f64>,
    /// `play`; Reversi's `opening`; or Go's `marking`.
    pub phase: Option<String>,
    /// The game so far.
    #[schema(value_type = Option<Vec<Event>>)]
    pub events: Option<Cow<'a, [Event]>>,
}

/// A bot's answer.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct BotReply {
    /// One of `legal`, or `resign`.
    #[serde(rename = "move")]
    pub chosen: String,
}

impl<'a> BotRequest<'a> {
    pub(crate) fn of(record: &'a dyn AnyRecord, time: Duration) -> Self {
        BotRequest {
            game: Some(record.kind().facts().name.to_owned()),
            board: Some(record.board()),
            turn: record.turn(),
            legal: Some(record.legal()),
            time_ms: Some(Number(time.as_millis() as f64)),
            dice: record.dice(),
            komi: record.settings().komi,
            phase: Some(record.phase().to_owned()),
            events: Some(record.events().into()),
        }
    }

    pub(crate) fn time(&self) -> Option<Duration> {
        self.time_ms.map(|ms| Duration::from_secs_f64(ms.0.clamp(0.0, 1e9) / 1000.0))
    }

    /// The game that the request is about. Settings that it does not have are ignored.
    pub(crate) fn open(&mut self, kind: Kind, limits: &Limits) -> Result<Named, Problem> {
        let (facts, events) = (kind.facts(), self.events.take().unwrap_or_default().into_owned());
        if self.board.is_none() && events.is_empty() {
            return Err(Problem::bad_request("`board` is missing."));
        }
        let dice = self.dice.filter(|_| facts.rolls_dice);
        let mut naming =
            Naming { board: self.board.take(), turn: self.turn, events, dice, ..Naming::default() };
        naming.start.settings.komi = self.komi.filter(|_| facts.settings.contains(&"komi"));
        naming.open(kind, limits)
    }
}
