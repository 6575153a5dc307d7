//! What one file, or one request, holds of a tournament.

use outflank_engines::catalog::{self, games};
use outflank_engines::erased::GameType;
use outflank_rules::game::text::{clip, quote};
use outflank_rules::game::{Refusal, Setup};
use serde::Deserialize;

use crate::files::stored_game;
use crate::tournament::journal::Stored;
use crate::wire::report::ReportRequest;
use crate::wire::tournament::{SprtSpec, TournamentGame};
use crate::wire::{Problem, json};

/// The stored games of one file or request, with what it says of their tournament.
pub struct Run {
    pub(super) stored: ReportRequest,
    /// The sequential test that it was played under, where that is known.
    pub(super) test: Option<SprtSpec>,
}

/// Every line of a journal or a stream has a type, and a report has none.
#[derive(Deserialize)]
struct FirstValue {
    r#type: Option<String>,
}

#[derive(Deserialize)]
struct EndLine {
    report: ReportRequest,
}

impl From<ReportRequest> for Run {
    fn from(stored: ReportRequest) -> Run {
        Run { stored, test: None }
    }
}

impl Run {
    /// Reads a `match --out` file, a saved stream or a report.
    pub fn read(bytes: &[u8]) -> Result<Run, String> {
        let text = json::text(bytes);
        let first = serde_json::Deserializer::from_str(&text).into_iter::<FirstValue>().next();
        let not_ours = |cause: serde_json::Error| {
            let cause = cause.to_string();
            format!("it is neither a report nor a journal: {}", clip(&cause, 200).escape_debug())
        };
        if first.ok_or("it is empty")?.map_err(not_ours)?.r#type.is_none() {
            return serde_json::from_str::<ReportRequest>(&text).map(Run::from).map_err(not_ours);
        }

        // The last line of a whole stream has all of its games, even those of earlier runs.
        let last_line = text.trim_end().lines().next_back().unwrap_or_default();
        if let Ok(EndLine { report }) = serde_json::from_str(last_line) {
            return Ok(report.into());
        }
        drop(text);
        let (stored, test) = Stored::read(bytes)?.into_run()?;
        Ok(Run { stored, test })
    }

    /// Version 1 of a report does not name its game, which is then the one under which its moves replay.
    pub fn game_type(&self) -> Option<GameType> {
        if let Some(name) = &self.stored.game {
            return catalog::find(name);
        }
        let game = self.stored.games.iter().max_by_key(|game| game.moves.len())?;
        games()
            .iter()
            .copied()
            .find(|&game_type| stored_game::replay(game_type, game, &Setup::default()).is_ok())
    }

    /// Replays every game, to see that its moves give its result. `setup` has the limit on its length.
    pub fn verify(&self, game_type: GameType, setup: &Setup) -> Result<(), Problem> {
        let expected = game_type.name;
        if let Some(name) = self.stored.game.as_deref().filter(|&name| name != expected) {
            return Err(Problem::mismatch(format!("Its games are of {}, not of {expected}.", quote(name))));
        }

        for (at, game) in self.stored.games.iter().enumerate() {
            verify_game(game_type, game, setup).map_err(|refusal| {
                let [black, white] = game.names().map(quote);
                let place = format!("In `games[{at}]`, {black} against {white} in round {}", game.round);
                Problem {
                    at: Some(at),
                    field: Some(format!("games[{at}]").into()),
                    ..Problem::from(refusal).within(place)
                }
            })?;
        }
        Ok(())
    }

    pub(super) fn seed(&self) -> Option<&str> {
        self.stored.seed.as_deref().map(str::trim).filter(|seed| !seed.is_empty())
    }

    pub(super) fn has_seed_of(&self, other: &Run) -> bool {
        self.seed().zip(other.seed()).is_some_and(|(own, other)| own.eq_ignore_ascii_case(other))
    }

    /// Takes in another part of the same tournament. Where the two differ, this one has the last word.
    pub(super) fn absorb(&mut self, Run { stored: other, test }: Run) {
        let own = &mut self.stored;
        own.games.extend(other.games);
        own.format = own.format.or(other.format);
        own.games_per_pair = own.games_per_pair.max(other.games_per_pair);
        own.stages = own.stages.max(other.stages);
        own.sprt = own.sprt.or(other.sprt);
        self.test = self.test.or(test);

        append(&mut own.players, other.players);
        append(&mut own.unnamed, other.unnamed);
        append(&mut own.pairings, other.pairings);
        append(&mut own.excluded, other.excluded);
        append(&mut own.absent, other.absent);
        append(&mut own.withdrawn, other.withdrawn);
    }
}

fn verify_game(game_type: GameType, game: &TournamentGame, setup: &Setup) -> Result<(), Refusal> {
    if game.black == game.white {
        return Err(Refusal::mismatch("Its two bots have one name."));
    }
    stored_game::replay(game_type, game, setup).map(drop)
}

fn append<T>(list: &mut Option<Vec<T>>, more: Option<Vec<T>>) {
    if let Some(more) = more {
        list.get_or_insert_default().extend(more);
    }
}
