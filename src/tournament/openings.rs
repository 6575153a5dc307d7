//! The position from which each round begins.

use std::borrow::Cow;

use crate::game::rng::Rng;
use crate::game::text::{quote, tidy};
use crate::game::{Refusal, Seed, Settings, Setup};
use crate::games::any::{BoxedRecord, Kind};
use crate::referee::play::reseeded;
use crate::wire::Problem;

pub(super) struct Openings {
    kind: Kind,
    settings: Settings,
    /// The frozen list's name; `None` where the request gave the transcripts.
    pub list: Option<&'static str>,
    transcripts: Vec<Cow<'static, str>>,
}

impl Openings {
    /// The game's frozen list, in an order that follows from `seed`. It must be the one `named`.
    pub(super) fn drawn(
        kind: Kind,
        mut settings: Settings,
        named: Option<&str>,
        seed: &Seed,
    ) -> Result<Openings, Problem> {
        kind.settle_for_match(&mut settings);
        let frozen = kind.openings(&settings);
        if let Some(named) = named.filter(|&named| named != frozen.name) {
            let detail = format!(
                "`opening_list` is {}, but the list for these settings is `{}`.",
                quote(named),
                frozen.name
            );
            return Err(Refusal::mismatch(detail).into());
        }
        let mut transcripts: Vec<_> = frozen.lines.lines().map(Cow::Borrowed).collect();
        Rng::new(seed.number("openings")).shuffle(&mut transcripts);
        let openings = Openings { kind, settings, list: Some(frozen.name), transcripts };
        openings.start(0, seed.clone())?;
        Ok(openings)
    }

    pub(super) fn given(
        kind: Kind,
        settings: Settings,
        transcripts: Vec<String>,
        seed: &Seed,
    ) -> Result<Openings, Problem> {
        if transcripts.is_empty() {
            return Err(Problem::bad_request(
                "`openings` is empty: leave it out, or give `[\"\"]` for the bare start.",
            ));
        }
        let openings = Openings {
            kind,
            settings,
            list: None,
            transcripts: transcripts.into_iter().map(Cow::Owned).collect(),
        };
        for round in 0..openings.transcripts.len() as u32 {
            let started = openings
                .start(round, seed.clone())
                .and_then(|record| record.turn().ok_or_else(Refusal::game_over));
            started.map_err(|refusal| refusal.within(format!("In `openings[{round}]`")))?;
        }
        Ok(openings)
    }

    pub(super) fn transcript(&self, round: u32) -> &str {
        &self.transcripts[round as usize % self.transcripts.len()]
    }

    /// A game of `round` at its opening, with its own `seed`.
    pub(super) fn start(&self, round: u32, seed: Seed) -> Result<BoxedRecord, Refusal> {
        let (kind, text) = (self.kind, self.transcript(round));
        let mut setup = Setup { settings: self.settings.clone(), ..Setup::default() };
        if kind.facts().rolls_dice && !tidy(text).is_empty() {
            let written = kind.read_transcript(text, &setup)?;
            if written.seed().is_some() {
                return Err(Refusal::bad_request(
                    "An opening may not hold a seed, since each game has its own.",
                ));
            }
            return reseeded(written.as_ref(), seed);
        }
        setup.seed = Some(seed);
        if !tidy(text).is_empty() {
            return kind.read_transcript(text, &setup);
        }
        kind.settle_for_match(&mut setup.settings);
        kind.start(&setup)
    }
}
