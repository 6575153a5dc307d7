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
        kind.apply_match_defaults(&mut settings);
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

        // The list is known to be legal, so one start is enough to check the settings.
        openings.start(0, seed.clone())?;
        Ok(openings)
    }

    /// The request's own transcripts, each of which must leave a game to play.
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

        let transcripts = transcripts.into_iter().map(Cow::Owned).collect();
        let openings = Openings { kind, settings, list: None, transcripts };

        for round in 0..openings.transcripts.len() as u32 {
            let locate = |refusal: Refusal| refusal.within(format!("In `openings[{round}]`"));
            let record = openings.start(round, seed.clone()).map_err(locate)?;
            record.turn().ok_or_else(Refusal::game_over).map_err(locate)?;
        }
        Ok(openings)
    }

    /// The openings repeat where there are more rounds than openings.
    pub(super) fn transcript(&self, round: u32) -> &str {
        &self.transcripts[round as usize % self.transcripts.len()]
    }

    /// A game of `round` at its opening, with its own `seed`.
    pub(super) fn start(&self, round: u32, seed: Seed) -> Result<BoxedRecord, Refusal> {
        let transcript = self.transcript(round);
        let mut setup = Setup { settings: self.settings.clone(), ..Setup::default() };

        if tidy(transcript).is_empty() {
            self.kind.apply_match_defaults(&mut setup.settings);
            return self.kind.start(&setup.with_seed(seed));
        }
        if !self.kind.facts().rolls_dice {
            return self.kind.read_transcript(transcript, &setup.with_seed(seed));
        }

        // The opening has its dice written down, and the seed rolls only those that follow.
        let opening = self.kind.read_transcript(transcript, &setup)?;
        if opening.seed().is_some() {
            return Err(Refusal::bad_request("An opening may not hold a seed, since each game has its own."));
        }
        reseeded(opening.as_ref(), seed)
    }
}
