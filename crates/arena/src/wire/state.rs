//! A game's state, and the requests that return one.

use outflank_engines::erased::{BoxedRecord, Tallies};
use outflank_pictures::View;
use outflank_rules::game::header::{Field, Header};
use outflank_rules::game::match_score::MatchScore;
use outflank_rules::game::{BySide, Event, Outcome, Refusal, Seed, Settings, Side};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::json::Number;
use super::macros::request_with_game;
use super::settings;

request_with_game! {
    /// A game. With no `board`, `transcript` or `events`, it is new. A state is valid here as it stands.
    struct StateRequest {
        /// Takes back this many players' moves, with whatever followed from them. A resignation is one.
        pub undo: Option<u32>,
    }
}

request_with_game! {
    /// A game, and a move to make in it.
    struct PlayRequest {
        /// One of `legal`, or `resign`, `timeout` or `abandon`.
        #[serde(rename = "move")]
        pub chosen: String,
        /// Who moves. By default `turn`, or else the side to move.
        pub side: Option<Side>,
    }
}

/// The query that goes with a game to draw.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PictureParameters {
    last_move: Option<bool>,
    clicked: Option<String>,
}

impl PictureParameters {
    pub fn view(self) -> Result<View, Refusal> {
        match (self.last_move.unwrap_or(false), self.clicked) {
            (false, None) => Ok(View::NextMove),
            (true, None) => Ok(View::LastMove),
            (false, Some(spots)) => {
                Ok(View::Clicked(spots.split_terminator(',').map(str::to_owned).collect()))
            }
            (true, Some(_)) => Err(Refusal::bad_request("Give only one of `last_move` and `clicked`.")),
        }
    }
}

/// A whole number for each side.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Counts {
    pub black: u32,
    pub white: u32,
}

impl From<BySide<u32>> for Counts {
    fn from(BySide { black, white }: BySide<u32>) -> Counts {
        Counts { black, white }
    }
}

/// The players' names, as far as a record gives them.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Players {
    pub black: Option<String>,
    pub white: Option<String>,
}

impl Players {
    /// Returns the players of `header`, or `None` where it names neither.
    pub fn of(header: &Header) -> Option<Players> {
        let [black, white] = Side::BOTH.map(|side| header.get(Field::Player(side)).map(str::to_owned));
        (black.is_some() || white.is_some()).then_some(Players { black, white })
    }
}

/// Builds a record's header from a state's `players`, `event` and `date`.
pub(crate) fn header_of(players: Option<Players>, event: Option<String>, date: Option<String>) -> Header {
    let Players { black, white } = players.unwrap_or_default();
    let fields = [
        (Field::Player(Side::Black), black),
        (Field::Player(Side::White), white),
        (Field::Event, event),
        (Field::Date, date),
    ];

    let mut header = Header::default();
    for (field, text) in fields {
        header.set(field, &text.unwrap_or_default());
    }
    header
}

/// Each side's final score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Score {
    #[schema(value_type = f64)]
    pub black: Number,
    #[schema(value_type = f64)]
    pub white: Number,
}

impl From<BySide<f64>> for Score {
    fn from(BySide { black, white }: BySide<f64>) -> Score {
        Score { black: Number(black), white: Number(white) }
    }
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct GameResult {
    /// The side that won, or null for a tie.
    pub winner: Option<Side>,
    /// `resign`, `timeout`, `forfeit`, `abandoned`, or one of the game's own, such as `score`.
    pub reason: String,
    /// Null unless the game reached its own end and has a score.
    pub score: Option<Score>,
    /// 2 for the loser, and 1 for everyone else.
    pub places: Counts,
    /// Backgammon: `single`, `gammon` or `backgammon`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub margin: Option<String>,
}

impl From<&Outcome> for GameResult {
    fn from(outcome: &Outcome) -> GameResult {
        GameResult {
            winner: outcome.winner,
            reason: outcome.reason.to_owned(),
            score: outcome.score.map(Score::from),
            places: outcome.places().map(u32::from).into(),
            margin: outcome.margin.map(str::to_owned),
        }
    }
}

/// Whether a game goes on.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Active,
    Finished,
}

/// Everything about a game. It can be sent back to any route as it stands.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct State {
    /// The game's name.
    pub game: &'static str,
    #[serde(flatten, serialize_with = "settings::write_in_state")]
    #[schema(ignore)]
    pub settings: Settings,
    pub status: Status,
    /// `play`; Reversi's `opening`; or Go's `marking`.
    pub phase: &'static str,
    /// The side to move; null once the game is over.
    pub turn: Option<Side>,
    /// The position, as the game's board text.
    pub board: String,
    /// Backgammon: the roll to play, or null where there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<u32>>)]
    pub dice: Option<Option<[u8; 2]>>,
    /// Backgammon: the score of the game's match, where one was given.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub match_score: Option<MatchScore>,
    /// The moves that are open. `resign` is always allowed, and never listed.
    pub legal: Vec<String>,
    /// Discs, pieces, pips or stones captured.
    pub counts: Counts,
    /// Checkers: the uncrowned pieces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub men: Option<Counts>,
    /// Checkers: the crowned pieces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kings: Option<Counts>,
    /// Backgammon: the checkers on the bar.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bar: Option<Counts>,
    /// Backgammon: the checkers that are borne off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub off: Option<Counts>,
    /// Go, while `marking`: the score that the marks so far would give.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proposed_score: Option<Score>,
    /// Reversi: the name of the last named opening that the game went through, or null.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>, examples("Tiger"))]
    pub opening: Option<Option<&'static str>>,
    /// The moves, in the game's canonical text.
    pub transcript: String,
    /// The event log: the one form of a game that loses nothing.
    #[serde(serialize_with = "super::events::write")]
    pub events: Vec<Event>,
    /// The seed, which is shown once the game is over. Backgammon always shows it, since the caller needs it
    /// to go on.
    pub seed: Option<String>,
    /// Null until the end.
    pub result: Option<GameResult>,
    /// The result as the game's file wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded_result: Option<String>,
    /// Present where the moves contradict `recorded_result`: a sentence with both results.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result_mismatch: Option<String>,
    /// The players' names, where the game's file or the request names one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub players: Option<Players>,
    /// The tournament or other event, where the game's file or the request gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<String>,
    /// The date, as the game's file or the request wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
}

impl State {
    /// Describes a game. It consumes the record, because the log is most of a state and costly to copy.
    pub fn of(record: BoxedRecord) -> State {
        let game_type = record.game_type();
        let result = record.outcome().map(GameResult::from);
        let shows_seed = game_type.rolls_dice || result.is_some();

        let Tallies { counts, extra_counts, proposed_score } = record.tallies();
        let extra_count = |wanted: &str| {
            extra_counts.iter().find(|&&(name, _)| name == wanted).map(|&(_, counts)| Counts::from(counts))
        };

        State {
            game: game_type.name,
            settings: record.settings(),
            status: if result.is_some() { Status::Finished } else { Status::Active },
            phase: record.phase(),
            turn: record.turn(),
            board: record.board(),
            dice: game_type.rolls_dice.then(|| record.dice()),
            match_score: record.match_score(),
            legal: record.legal(),
            counts: counts.into(),
            men: extra_count("men"),
            kings: extra_count("kings"),
            bar: extra_count("bar"),
            off: extra_count("off"),
            proposed_score: proposed_score.map(Score::from),
            opening: record.opening_name(),
            transcript: record.transcript(),
            seed: record.seed().filter(|_| shows_seed).map(Seed::to_hex),
            result,
            recorded_result: record.header().get(Field::Result).map(str::to_owned),
            result_mismatch: record.result_mismatch(),
            players: Players::of(record.header()),
            event: record.header().get(Field::Event).map(str::to_owned),
            date: record.header().get(Field::Date).map(str::to_owned),
            events: record.into_events(),
        }
    }
}
