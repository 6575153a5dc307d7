//! The fields that name a game, and the one door from them to a verified record.

use super::{Limits, Problem};
use crate::game::text::tidy;
use crate::game::{Event, Refusal, Seed, Settings, Setup, Side};
use crate::games::any::{BoxedRecord, Kind};

/// Declares a request that has a game's settings beside its own fields. serde cannot refuse
/// unknown fields of a flattened struct, and some client generators mishandle one.
macro_rules! request_with_settings {
    ($(#[$($attribute:tt)*])* struct $name:ident { $($fields:tt)* }) => {
        $(#[$($attribute)*])*
        #[derive(Default, serde::Deserialize, utoipa::ToSchema)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct $name {
            $($fields)*
            /// 1 to 64 bytes in hexadecimal. It rolls the dice, or varies the engine's choice among
            /// near-equal moves. Whoever knows it knows every future roll.
            pub seed: Option<String>,
            /// Reversi: `historic` or `othello`.
            pub variant: Option<String>,
            /// Go: 9, 13 or 19.
            pub size: Option<u8>,
            /// Go: a multiple of 0.5.
            pub komi: Option<f64>,
            /// Go: Black's handicap stones.
            pub handicap: Option<u8>,
            /// Go: `positional` or `simple`.
            pub ko: Option<String>,
        }

        impl $name {
            pub(crate) fn take_setup(&mut self) -> Result<$crate::game::Setup, $crate::game::Refusal> {
                let (variant, ko) = (self.variant.take(), self.ko.take());
                let settings = $crate::game::Settings { variant, ko, size: self.size, komi: self.komi, handicap: self.handicap };
                let seed = self.seed.take().as_deref().map(str::parse).transpose()?;
                Ok($crate::game::Setup { seed, settings, ..Default::default() })
            }
        }
    };
}
pub(super) use request_with_settings;

/// Declares a request that names a game beside its own fields.
macro_rules! request_with_game {
    ($(#[$($attribute:tt)*])* struct $name:ident { $($fields:tt)* }) => {
        $crate::wire::naming::request_with_game! {
            @ignoring game status phase legal counts men kings result recorded_result;
            $(#[$($attribute)*])* struct $name { $($fields)* }
        }
    };
    (@ignoring $($output:ident)*; $(#[$($attribute:tt)*])* struct $name:ident { $($fields:tt)* }) => {
        $crate::wire::naming::request_with_settings! {
            $(#[$($attribute)*])*
            struct $name {
                $($fields)*
                /// The position now, as the game's board text.
                pub board: Option<String>,
                /// The side to move. Needed with a `board` that does not name it.
                pub turn: Option<$crate::game::Side>,
                /// One game as text: a move list, or the game's usual file format.
                pub transcript: Option<String>,
                /// The board on which `transcript` begins, if not the usual start.
                pub start_board: Option<String>,
                /// The side to move on `start_board`.
                pub start_turn: Option<$crate::game::Side>,
                /// The event log, which is replayed and verified. It wins over `transcript`.
                pub events: Option<Vec<$crate::game::Event>>,
                /// Backgammon without a seed: the two dice to play.
                #[schema(value_type = Option<Vec<u32>>, min_items = 2, max_items = 2)]
                pub dice: Option<[u8; 2]>,
                $(
                    /// Part of a state, and ignored here.
                    #[schema(value_type = Option<serde_json::Value>)]
                    #[expect(dead_code, reason = "accepted so that a state is valid input")]
                    pub $output: Option<serde::de::IgnoredAny>,
                )*
            }
        }

        impl $name {
            pub(crate) fn take_naming(&mut self) -> Result<$crate::wire::naming::Naming, $crate::game::Refusal> {
                let start = $crate::game::Setup { board: self.start_board.take(), turn: self.start_turn, ..self.take_setup()? };
                let (board, transcript) = (self.board.take(), self.transcript.take());
                let events = self.events.take().unwrap_or_default();
                Ok($crate::wire::naming::Naming { start, board, turn: self.turn, transcript, events, dice: self.dice })
            }
        }
    };
}
pub(super) use request_with_game;

/// What a request says about its game, not yet checked.
#[derive(Default)]
pub(crate) struct Naming {
    /// The seed, the settings, and where a transcript begins.
    pub start: Setup,
    pub board: Option<String>,
    pub turn: Option<Side>,
    pub transcript: Option<String>,
    pub events: Vec<Event>,
    pub dice: Option<[u8; 2]>,
}

/// A game as a request named it.
pub(crate) struct Named {
    pub record: BoxedRecord,
    /// The side that was asked to move on a bare board, where only the other side can.
    pub must_pass: Option<Side>,
}

pub(crate) fn random_seed() -> Seed {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes.into()
}

impl Naming {
    /// Whether it names the usual start.
    pub(crate) fn is_new(&self) -> bool {
        self.board.is_none() && self.start.board.is_none() && !self.has_history()
    }

    fn has_history(&self) -> bool {
        !self.events.is_empty() || self.transcript.as_deref().is_some_and(|text| !tidy(text).is_empty())
    }

    pub(crate) fn open(mut self, kind: Kind, limits: &Limits) -> Result<Named, Problem> {
        let facts = kind.facts();
        self.start.settings.check_known(facts.name, facts.settings)?;
        check_length(self.events.len(), limits)?;
        if facts.rolls_dice && self.is_new() && self.dice.is_none() {
            self.start.seed.get_or_insert_with(random_seed);
        }
        let is_bare = !self.has_history() && self.start.board.is_none();
        let mut record = if is_bare {
            let turn = self.turn.or(self.start.turn);
            kind.start(&Setup { board: self.board.take(), turn, ..self.start.clone() })?
        } else {
            let record = self.replay(kind)?;
            self.check_agreement(&record, &self.start.settings)?;
            record
        };
        check_length(record.events().len(), limits)?;
        if let Some(dice) = self.dice {
            record.give_dice(dice)?;
        }
        let must_pass = self.turn.filter(|&asked| is_bare && record.turn() == Some(!asked));
        Ok(Named { record, must_pass })
    }

    fn replay(&self, kind: Kind) -> Result<BoxedRecord, Refusal> {
        match &self.transcript {
            _ if !self.events.is_empty() => kind.read_events(&self.events, self.start.seed.as_ref()),
            Some(text) if self.has_history() => kind.read_transcript(text, &self.start),
            _ => kind.start(&self.start),
        }
    }

    fn check_agreement(&self, record: &BoxedRecord, settings: &Settings) -> Result<(), Refusal> {
        settings.check_agree(&record.settings())?;
        if let Some(board) = &self.board
            && !record.has_board(board)?
        {
            return Err(Refusal::mismatch(format!(
                "`board` is not the game's position, which is {}.",
                record.board()
            )));
        }
        match (self.turn, record.turn()) {
            (Some(given), Some(turn)) => crate::game::rules::check_turn(given, turn),
            _ => Ok(()),
        }
    }
}

fn check_length(events: usize, limits: &Limits) -> Result<(), Problem> {
    if events <= limits.events as usize {
        return Ok(());
    }
    Err(Problem::new(
        "too_large",
        format!("The game has {events} events; this server takes {}.", limits.events),
    ))
}
