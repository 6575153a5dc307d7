//! The position from which each round begins.

use std::sync::Arc;

use outflank_engines::erased::{AnyRecord, BoxedRecord, GameType};
use outflank_rules::game::rng::Rng;
use outflank_rules::game::text::{quote, tidy};
use outflank_rules::game::{Place, Refusal, Seed, Settings, Setup};
use serde_json::value::RawValue;
use serde_json::{Map, json};

use crate::files::start;
use crate::pool::memory::Footprint;
use crate::referee::play::{expected_footprint, expected_moves};
use crate::wire::{Detail, Limits, Problem, Remedy};

/// A longer opening is replaced by its canonical transcript, since every game reads it and reports it.
const MAX_VERBATIM_BYTES: usize = 1000;

struct Opening {
    transcript: Arc<str>,
    /// The request's own text, where `transcript` replaces it. Stored games may still have this text.
    given: Option<String>,
}

/// The most that a game from any of the openings is expected to take.
#[derive(Clone, Copy, Default)]
pub(super) struct GameSize {
    pub moves: usize,
    /// The length of its transcript before the bots' first move.
    pub transcript_bytes: usize,
    pub bytes_in_play: usize,
}

/// A tournament's openings, in the order in which its rounds use them.
pub(super) struct Openings {
    game_type: GameType,
    setup: Setup,
    /// The frozen list's name; `None` where the request gave the transcripts.
    pub list: Option<&'static str>,
    openings: Vec<Opening>,
    /// The settings of the first opening, with their JSON. Other openings nearly always have the same
    /// settings, so their games share this one copy.
    usual_settings: Option<(Settings, Arc<RawValue>)>,
    pub game_size: GameSize,
}

impl Openings {
    fn new(game_type: GameType, setup: Setup, list: Option<&'static str>) -> Openings {
        Openings {
            game_type,
            setup,
            list,
            openings: Vec::new(),
            usual_settings: None,
            game_size: GameSize::default(),
        }
    }

    /// Takes the game's frozen list of openings, in an order that follows from `seed`. If a list is `named`,
    /// as it is when a run resumes, it must be this one.
    pub(super) fn drawn(
        game_type: GameType,
        mut settings: Settings,
        named: Option<&str>,
        seed: &Seed,
    ) -> Result<Openings, Problem> {
        (game_type.apply_match_defaults)(&mut settings);
        let frozen = (game_type.openings)(&settings);
        if let Some(named) = named.filter(|&named| named != frozen.name) {
            let cause = format!(
                "`opening_list` is {}, but the list for these settings is `{}`.",
                quote(named),
                frozen.name
            );
            return Err(Problem::mismatch(Detail::with_remedy(cause, Remedy::KeepOrBeginAfresh))
                .about("opening_list"));
        }

        let mut drawn = Openings::new(game_type, Setup { settings, ..Setup::default() }, Some(frozen.name));
        drawn.openings =
            frozen.lines.lines().map(|line| Opening { transcript: line.into(), given: None }).collect();
        Rng::new(seed.number("openings")).shuffle(&mut drawn.openings);

        // The list is known to be legal, and its openings alike, so one start is enough to check the settings.
        drawn.measure(drawn.start(0, seed.clone())?.as_ref());
        Ok(drawn)
    }

    /// Takes the request's own transcripts, each of which must leave a game to play.
    pub(super) fn given(
        game_type: GameType,
        settings: Settings,
        transcripts: Vec<String>,
        seed: &Seed,
        limits: &Limits,
    ) -> Result<Openings, Problem> {
        if transcripts.is_empty() {
            return Err(Problem::bad_field(
                "openings",
                "is empty: leave it out, or give `[\"\"]` for the bare start.",
            ));
        }

        let setup = Setup { settings, max_events: Some(limits.events as usize), ..Setup::default() };
        let mut given = Openings::new(game_type, setup, None);
        for (index, text) in transcripts.into_iter().enumerate() {
            given
                .add(text, seed)
                .map_err(|refusal| refusal.within(Place::Field(format!("openings[{index}]"))))?;
        }
        Ok(given)
    }

    fn add(&mut self, text: String, seed: &Seed) -> Result<(), Refusal> {
        let record = self.begin(&text, seed.clone())?;
        record.turn().ok_or_else(Refusal::game_over)?;
        self.measure(record.as_ref());

        let shorter = (text.len() > MAX_VERBATIM_BYTES).then(|| self.shorter(&text, record.as_ref(), seed));
        self.openings.push(match shorter.flatten() {
            Some(transcript) => Opening { transcript: transcript.into(), given: Some(text) },
            None => Opening { transcript: text.into(), given: None },
        });
        Ok(())
    }

    /// Looks for a shorter text that begins the same game as `text`. `record` is the game that `text` begins.
    fn shorter(&self, text: &str, record: &dyn AnyRecord, seed: &Seed) -> Option<String> {
        let canonical =
            self.game_type.rules.read_transcript(text, &self.setup).map(|unseeded| unseeded.transcript());
        let is_the_same = |other: &String| {
            other.len() < text.len()
                && self.begin(other, seed.clone()).is_ok_and(|other| other.events() == record.events())
        };
        [canonical.ok(), Some(tidy(text).to_owned())].into_iter().flatten().find(is_the_same)
    }

    /// Raises `game_size` to cover a game from `start`, and keeps the first opening's settings.
    fn measure(&mut self, start: &dyn AnyRecord) {
        if self.usual_settings.is_none() {
            self.usual_settings = Some((start.settings(), self.settings_of(start)));
        }

        let size = &mut self.game_size;
        size.moves = size.moves.max(expected_moves(start));
        size.transcript_bytes = size.transcript_bytes.max(start.transcript().len());
        size.bytes_in_play = size.bytes_in_play.max(expected_footprint(start));
    }

    /// Returns the settings in force in a game, as the JSON that its conditions store.
    pub(super) fn settings_of(&self, record: &dyn AnyRecord) -> Arc<RawValue> {
        let settings = record.settings();
        if let Some((_, written)) = self.usual_settings.as_ref().filter(|(usual, _)| *usual == settings) {
            return written.clone();
        }

        let fields: Map<_, _> =
            settings.iter().map(|(name, value)| (name.to_owned(), json!(value))).collect();
        serde_json::value::to_raw_value(&fields).expect("the keys are strings").into()
    }

    /// The openings repeat where there are more rounds than openings.
    fn numbered(&self, number: u32) -> &Opening {
        &self.openings[number as usize % self.openings.len()]
    }

    pub(super) fn transcript(&self, number: u32) -> &Arc<str> {
        &self.numbered(number).transcript
    }

    /// Says whether a stored game's `text` is this opening, either as it was given or as it was shortened.
    pub(super) fn is_opening(&self, number: u32, text: &str) -> bool {
        let Opening { transcript, given } = self.numbered(number);
        **transcript == *text || given.as_deref() == Some(text)
    }

    /// Starts a game from an opening, with its own `seed`.
    pub(super) fn start(&self, number: u32, seed: Seed) -> Result<BoxedRecord, Refusal> {
        self.begin(self.transcript(number), seed)
    }

    fn begin(&self, transcript: &str, seed: Seed) -> Result<BoxedRecord, Refusal> {
        start::begin(self.game_type, transcript, &self.setup, seed)
    }
}

impl Footprint for Openings {
    fn footprint(&self) -> usize {
        let bytes = |opening: &Opening| {
            2 * size_of::<Opening>()
                + opening.transcript.len()
                + opening.given.as_ref().map_or(0, String::len)
        };
        self.openings.iter().map(bytes).sum()
    }
}
