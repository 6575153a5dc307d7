//! Groups of fields that several requests share.
//!
//! Each macro declares a struct with the fields that it is given, and adds its own. `#[serde(flatten)]`
//! would not do: serde cannot refuse the unknown fields of such a struct, and some client generators
//! mishandle its schema.

/// Declares a request that refuses unknown fields.
macro_rules! request {
    ($(#[$($attribute:tt)*])* struct $name:ident { $($fields:tt)* }) => {
        $(#[$($attribute)*])*
        #[derive(serde::Deserialize, utoipa::ToSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name { $($fields)* }
    };
}

/// Declares a request that takes a seed and the games' settings.
macro_rules! request_with_settings {
    ($(#[$($attribute:tt)*])* struct $name:ident { $($fields:tt)* }) => {
        $(#[$($attribute)*])*
        #[derive(Default, serde::Deserialize, utoipa::ToSchema)]
        // `remote` makes the derived code an inherent function, which the impl below wraps.
        #[serde(remote = "Self", deny_unknown_fields)]
        pub struct $name {
            $($fields)*
            /// 1 to 64 bytes in hexadecimal. It rolls the dice, or varies the engine's choice among
            /// near-equal moves. Whoever knows it knows every future roll.
            pub seed: Option<String>,
            #[serde(skip)]
            pub settings: outflank_rules::game::Settings,
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                use $crate::wire::settings::{Message, Splitter};

                let mut settings = Default::default();
                let request = $name::deserialize(Splitter::new(deserializer, Message::Request, &mut settings))?;
                Ok($name { settings, ..request })
            }
        }

        impl $name {
            /// Moves the seed and the settings out.
            pub(crate) fn take_setup(&mut self) -> Result<outflank_rules::game::Setup, outflank_rules::game::Refusal> {
                Ok(outflank_rules::game::Setup {
                    seed: self.seed.take().as_deref().map(str::parse).transpose()?,
                    settings: std::mem::take(&mut self.settings),
                    ..Default::default()
                })
            }
        }
    };
}

/// Declares a request that names a game. It accepts every field of a state, so that a state is valid input.
macro_rules! request_with_game {
    ($(#[$($attribute:tt)*])* struct $name:ident { $($fields:tt)* }) => {
        $crate::wire::macros::request_with_game! {
            @ignoring game status phase legal counts men kings bar off proposed_score opening result result_mismatch;
            $(#[$($attribute)*])* struct $name { $($fields)* }
        }
    };
    (@ignoring $($output:ident)*; $(#[$($attribute:tt)*])* struct $name:ident { $($fields:tt)* }) => {
        $crate::wire::macros::request_with_settings! {
            $(#[$($attribute)*])*
            struct $name {
                $($fields)*
                /// The position now, as the game's board text.
                pub board: Option<String>,
                /// The side to move, also as `b` or `w`, `X` or `O`, in any case. Needed with a `board`
                /// that does not name it.
                pub turn: Option<outflank_rules::game::Side>,
                /// One game as text: a move list, or the game's usual file format.
                pub transcript: Option<String>,
                /// The board on which `transcript` begins, if not the usual start.
                pub start_board: Option<String>,
                /// The side to move on `start_board`.
                pub start_turn: Option<outflank_rules::game::Side>,
                /// The event log, which is replayed and verified. It wins over `transcript`.
                pub events: Option<Vec<outflank_rules::game::Event>>,
                /// Backgammon without a seed: the two dice to play.
                #[schema(value_type = Option<Vec<u32>>, min_items = 2, max_items = 2)]
                pub dice: Option<[u8; 2]>,
                /// Backgammon: the score of the game's match, which the engine then plays to win. It replaces any
                /// that an XGID, a match ID or the log gives.
                #[serde(rename = "match")]
                pub match_score: Option<outflank_rules::game::match_score::MatchScore>,
                /// The players' names, which the state keeps.
                pub players: Option<$crate::wire::state::Players>,
                /// The tournament or other event, which the state keeps.
                pub event: Option<String>,
                /// The date, in any form, which the state keeps.
                pub date: Option<String>,
                /// The result as the game's file wrote it. Only `/review` reads it, to check its own count.
                #[schema(value_type = Option<serde_json::Value>)]
                pub recorded_result: Option<Box<serde_json::value::RawValue>>,
                $(
                    /// Part of a state, and ignored here.
                    #[schema(value_type = Option<serde_json::Value>)]
                    pub $output: Option<serde::de::IgnoredAny>,
                )*
            }
        }

        impl $name {
            /// Moves out the fields that name the game.
            pub fn take_game(&mut self) -> Result<$crate::wire::game::GameSpec, outflank_rules::game::Refusal> {
                Ok($crate::wire::game::GameSpec {
                    start: outflank_rules::game::Setup {
                        board: self.start_board.take(),
                        turn: self.start_turn,
                        ..self.take_setup()?
                    },
                    board: self.board.take(),
                    turn: self.turn,
                    transcript: self.transcript.take(),
                    events: self.events.take().unwrap_or_default(),
                    dice: self.dice,
                    match_score: self.match_score,
                    header: $crate::wire::state::header_of(self.players.take(), self.event.take(), self.date.take()),
                })
            }
        }
    };
}

/// Adds the clock's fields to the request that another macro declares.
macro_rules! with_clock {
    ($declare:ident! { $(#[$($attribute:tt)*])* struct $name:ident { $($fields:tt)* } }) => {
        $declare! {
            $(#[$($attribute)*])*
            struct $name {
                $($fields)*
                /// The time for each move. With no `clock_ms` either, it is 2000.
                #[schema(minimum = 1)]
                pub time_ms: Option<u32>,
                /// The time for all of a side's moves.
                #[schema(minimum = 1)]
                pub clock_ms: Option<u32>,
                /// Added to a side's `clock_ms` after each of its moves.
                pub increment_ms: Option<u32>,
                /// The time in which a sleeping bot has to answer an unscored call; 0 for no such call. By
                /// default 0 for a single game, and otherwise 90,000, or 3,000 for a loopback port that refuses.
                pub warmup_ms: Option<u32>,
                /// Grace on each move, as for a slow network, which a bot is not told of; by default 0.
                pub margin_ms: Option<u32>,
            }
        }

        impl $name {
            pub fn clock(&self) -> $crate::wire::referee::ClockSpec {
                let $name { time_ms, clock_ms, increment_ms, warmup_ms, margin_ms, .. } = *self;
                $crate::wire::referee::ClockSpec { time_ms, clock_ms, increment_ms, warmup_ms, margin_ms }
            }
        }
    };
}

/// Adds the fields of the engine's strength to the request that another macro declares.
macro_rules! with_strength {
    ($declare:ident! { $(#[$($attribute:tt)*])* struct $name:ident { $($fields:tt)* } }) => {
        $declare! {
            $(#[$($attribute)*])*
            struct $name {
                $($fields)*
                /// A fixed amount of work, which gives the same answer on every machine. 0 is the baseline.
                #[schema(maximum = 10)]
                pub level: Option<u32>,
                /// Full strength, answered within this time. By default 100, or 2000 for a whole review.
                #[schema(minimum = 1)]
                pub time_ms: Option<u32>,
                /// Full strength on one thread, stopped at about this many nodes (in a review, for each
                /// move). It gives the same answer on every machine.
                #[schema(minimum = 1)]
                pub nodes: Option<u32>,
                /// Play at this rating: from 0, a uniformly random mover, to the last of the game's `level_elos`.
                pub elo: Option<u32>,
                /// False turns the opening book off.
                pub book: Option<bool>,
            }
        }

        impl $name {
            pub fn strength(&self) -> $crate::wire::engine::StrengthSpec {
                let $name { level, time_ms, nodes, elo, .. } = *self;
                $crate::wire::engine::StrengthSpec { level, time_ms, nodes, elo }
            }
        }
    };
}

pub(super) use {request, request_with_game, request_with_settings, with_clock, with_strength};
