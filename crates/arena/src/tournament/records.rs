//! A report from journals alone, with no bot called.

use std::collections::HashMap;

use outflank_engines::catalog::{self, games};
use outflank_engines::erased::GameType;
use outflank_rules::game::text::quote;
use outflank_rules::game::{Refusal, Setup};

use super::contest::check_anchor;
use super::draft::ReportDraft;
use super::journal::{Journal, Origin, StoredGame};
use super::state::{Fit, State};
use super::{footprint, ladder, versions};
use crate::files::stored_game;
use crate::pool::memory::Footprint;
use crate::wire::contest::Anchor;
use crate::wire::report::ReportRequest;
use crate::wire::tournament::{CountedGame, TournamentGame, TournamentReport};
use crate::wire::{Limits, Problem};

/// A journal whose games have all been replayed to their results.
pub struct Verified(Journal);

/// The place of each game in a request's `journal`, by the game's fingerprint.
pub struct GamePlaces(HashMap<u64, usize>);

impl GamePlaces {
    /// Finds the line of each of a report's `games` that came from the journal.
    pub fn lines_of(&self, games: &[TournamentGame]) -> Vec<CountedGame> {
        let line_of = |game: &TournamentGame| {
            Some(CountedGame { at: *self.0.get(&game.fingerprint())?, index: game.index })
        };
        games.iter().filter_map(line_of).collect()
    }
}

impl Journal {
    /// Reads all that a request has of a tournament: its `journal`, and then the fields of a report.
    pub fn of_request(mut request: ReportRequest) -> Result<Journal, Problem> {
        let Some(lines) = request.journal.take() else {
            if request.games.is_empty() && request.players.is_none() {
                return Err(Problem::bad_request("Give a `journal`, or `games`.").about("games"));
            }
            return Journal::of_report(request);
        };
        let mut journal = Journal::of_field(&lines)?;
        journal.absorb(Journal::of_report(request)?);
        Ok(journal)
    }

    /// Notes which items of a request's `journal` hold the games that no rerun has set aside.
    pub fn game_places(&mut self) -> GamePlaces {
        // Of two copies of a game, the first counts.
        let listed = self.games().counted.iter().rev().filter_map(|stored| match stored.origin {
            Origin::Item("journal", at) => Some((stored.game.fingerprint(), at)),
            _ => None,
        });
        GamePlaces(listed.collect())
    }

    pub fn has_seed(&self) -> bool {
        self.seed().is_some()
    }

    /// Version 1 of a report does not name its game, which is then the one under which its moves replay.
    pub fn game_type(&mut self) -> Option<GameType> {
        if let Some(name) = self.game_name() {
            return catalog::find(name);
        }
        let StoredGame { game, .. } =
            self.games().counted.iter().max_by_key(|stored| stored.game.moves.len())?;
        games()
            .iter()
            .copied()
            .find(|&game_type| stored_game::replay(game_type, game, &Setup::default()).is_ok())
    }

    fn game_name(&self) -> Option<&str> {
        self.start.as_ref().map(|start| start.game.as_str()).filter(|name| !name.is_empty())
    }

    /// Replays every game, to see that its moves give its result. `setup` has the limit on its length.
    pub fn verify(mut self, game_type: GameType, setup: &Setup) -> Result<Verified, Problem> {
        if self.start.is_none() {
            return Err(Problem::bad_request(
                "This is neither a report nor a journal: it has no `start` line.",
            ));
        }
        let expected = game_type.name;
        if let Some(name) = self.game_name().filter(|&name| name != expected) {
            return Err(Problem::mismatch(format!("Its games are of {}, not of {expected}.", quote(name))));
        }

        for StoredGame { game, origin } in &self.games().counted {
            verify_game(game_type, game, setup).map_err(|refusal| {
                let [black, white] = game.names().map(quote);
                let place = format!("{black} against {white} in round {}", game.round);
                origin.locate(Problem { field: None, ..Problem::from(refusal).within(place) })
            })?;
        }
        Ok(Verified(self))
    }
}

fn verify_game(game_type: GameType, game: &TournamentGame, setup: &Setup) -> Result<(), Refusal> {
    if game.black == game.white {
        return Err(Refusal::mismatch("Its two bots have one name."));
    }
    stored_game::replay(game_type, game, setup).map(drop)
}

/// The games of one tournament, or of several that are rated together.
pub struct StoredResults(ReportDraft);

impl StoredResults {
    /// Journals with one seed are parts of one tournament, as its shards are. Those of several make a ladder,
    /// in which the last is the latest. All versions of each bot that is named in `same` are rated as one.
    pub fn combine(
        game_type: GameType,
        journals: Vec<Verified>,
        anchor: Option<Anchor>,
        same: &[String],
        limits: &Limits,
    ) -> Result<StoredResults, Problem> {
        let anchor = anchor.or_else(|| journals.iter().find_map(|Verified(journal)| journal.stated_anchor()));

        let mut tournaments: Vec<Journal> = Vec::new();
        for Verified(journal) in journals {
            let has_its_seed = |earlier: &&mut Journal| {
                earlier.seed().zip(journal.seed()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
            };
            match tournaments.iter_mut().find(has_its_seed) {
                Some(earlier) => earlier.absorb(journal),
                None => tournaments.push(journal),
            }
        }
        for journal in &mut tournaments {
            versions::declare_same(journal.games().counted.iter_mut().map(|stored| &mut stored.game), same);
        }

        let is_single = tournaments.len() == 1 && !ladder::is_mixture(&mut tournaments[0]);
        let mut draft = if is_single {
            State::of(game_type, tournaments.remove(0), Fit::Inferred, limits)?.into_draft()
        } else {
            ladder::draft(game_type, tournaments, same, limits)?
        };

        let contest = &mut draft.pairer.contest;
        if let Some(stranger) = same.iter().find(|name| contest.field.place(name).is_none()) {
            return Err(Problem::bad_field(
                "same",
                format!("has {}, which is no bot's name.", quote(stranger)),
            ));
        }
        contest.anchor = check_anchor(anchor, &contest.field)?;
        Ok(StoredResults(draft))
    }

    pub fn into_report(self) -> TournamentReport {
        self.0.into_report()
    }
}

impl Footprint for StoredResults {
    fn footprint(&self) -> usize {
        let games: usize = self.0.games.values().map(Footprint::footprint).sum();
        games + footprint::of_pairing(&self.0.pairer.contest)
    }
}
