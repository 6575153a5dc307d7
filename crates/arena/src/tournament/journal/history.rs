//! Resuming a tournament from the journals of earlier runs.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashSet};
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use outflank_engines::erased::GameType;
use same_file::is_same_file;
use tokio::sync::Notify;

use super::file::{LockedFile, Repair};
use super::stored::Stored;
use super::{Journal, Ruling};
use crate::files;
use crate::tournament::changes::Settlement;
use crate::tournament::contest::Games;
use crate::tournament::plan::Plan;
use crate::tournament::request::hashes_by_name;
use crate::wire::stream::{Line, Start};
use crate::wire::tournament::{TournamentGame, TournamentRequest};
use crate::wire::{Detail, Limits, Problem, Remedy};

/// What identifies a game from one run to the next: its black, its white and its round.
type GameKey = (Arc<str>, Arc<str>, u32);

fn key(game: &TournamentGame) -> GameKey {
    (game.black.clone(), game.white.clone(), game.round)
}

/// The earlier runs that a run goes on from.
#[derive(Default)]
pub struct History {
    /// The run's own journal, where it exists already.
    file: Option<(LockedFile, Repair)>,
    own: Stored,
    /// The games that are in its own journal, and are not set aside.
    own_games: HashSet<GameKey>,
    /// The journals that are only read, such as other shards'.
    others: Vec<Stored>,
}

impl History {
    /// Locks the run's `own` journal, which need not exist yet, and changes nothing.
    pub fn read(own: Option<&Path>, others: &[PathBuf]) -> io::Result<History> {
        let mut history = History::default();
        if let Some(path) = own {
            let cannot_write = |cause| io::Error::other(format!("cannot write {}: {cause}", path.display()));
            if let Some((file, bytes)) = LockedFile::open(path).map_err(cannot_write)? {
                let (stored, repair) = Stored::parse(&bytes).map_err(|cause| damaged(path, cause))?;
                history.own = stored;
                history.file = Some((file, repair));
            }
        }

        for path in others {
            if !own.is_some_and(|own| is_same_file(own, path).unwrap_or(false)) {
                history.others.push(Stored::read(&files::read(path)?).map_err(|cause| damaged(path, cause))?);
            }
        }
        Ok(history)
    }

    /// Moves the stored games into `request`, with the seed, the opening list and the pairings that they
    /// were played from, and the withdrawals that still stand.
    pub fn resume(
        &mut self,
        request: &mut TournamentRequest,
        game_type: GameType,
        limits: &Limits,
    ) -> Result<(), Problem> {
        self.restore_start(request, game_type)?;
        self.restore_withdrawals(request);
        self.continue_reruns(request, game_type, limits)?;

        let reruns = request.rerun.as_deref().unwrap_or_default();
        let is_kept =
            |game: &&TournamentGame| !reruns.iter().any(|name| game.names().contains(&name.as_str()));
        self.own_games = self.own.games.iter().filter(is_kept).map(key).collect();

        let mut finished = std::mem::take(&mut self.own.games);
        for other in &mut self.others {
            finished.append(&mut other.games);
        }
        request.finished = Some(finished);
        request.pairings =
            Some(self.all().flat_map(|stored| stored.pairings.values().flatten()).cloned().collect());
        Ok(())
    }

    fn all(&self) -> impl Iterator<Item = &Stored> {
        std::iter::once(&self.own).chain(&self.others)
    }

    fn restore_start(&self, request: &mut TournamentRequest, game_type: GameType) -> Result<(), Problem> {
        let Some(start) = self.all().find_map(|stored| stored.start.as_ref()) else { return Ok(()) };
        let has_other_seed = match (&request.seed, &start.seed) {
            (Some(given), Some(stored)) => !given.trim().eq_ignore_ascii_case(stored),
            _ => false,
        };
        if has_other_seed || start.game != game_type.name {
            let detail =
                Detail::with_remedy("The stored games have another game or seed.", Remedy::KeepOrBeginAfresh);
            return Err(Problem::bad_request(detail));
        }

        request.seed = request.seed.take().or_else(|| start.seed.clone());
        request.opening_list = start.opening_list.clone();
        restore_format(request, start)
    }

    /// The run's own journal has the last word. A new one takes over the withdrawals of the others.
    fn restore_withdrawals(&self, request: &mut TournamentRequest) {
        let withdrawn: BTreeSet<&String> = match self.own.start {
            Some(_) => self.own.withdrawn.iter().collect(),
            None => self.all().flat_map(|stored| &stored.withdrawn).collect(),
        };

        for name in withdrawn {
            let is_back =
                [&request.rerun, &request.same].into_iter().flatten().any(|names| names.contains(name));
            if !is_back {
                request.withdraw.get_or_insert_default().push(name.clone());
            }
        }
    }

    /// Takes out of the request each rerun that is under way, so that its new games are kept, and each
    /// withdrawal that an earlier run has left nothing of.
    fn continue_reruns(
        &mut self,
        request: &mut TournamentRequest,
        game_type: GameType,
        limits: &Limits,
    ) -> Result<(), Problem> {
        let hashes = hashes_by_name(request, game_type, limits)?;

        for (name, hash) in &self.own.reruns {
            for other in &mut self.others {
                other.set_aside(name);
            }
            if let Some(reruns) = &mut request.rerun
                && hashes.get(name) == Some(hash)
            {
                reruns.retain(|rerun| rerun != name);
            }
        }

        let is_gone = |name: &String| {
            self.all().any(|stored| stored.withdrawn.contains(name))
                && !hashes.contains_key(name)
                && !self.all().any(|stored| stored.involves(name))
        };
        if let Some(withdrawals) = &mut request.withdraw {
            withdrawals.retain(|name| !is_gone(name));
        }
        Ok(())
    }

    /// Opens the run's own journal for writing, and brings it up to date with `plan` and the `finished` games.
    pub fn into_journal(mut self, path: &Path, plan: &Plan, finished: &Games) -> io::Result<Journal> {
        let file = match self.file.take() {
            Some((mut file, repair)) => file.repair(repair).map(|()| file)?,
            None => LockedFile::create(path)?,
        };

        let mut reruns: BTreeSet<&str> = self.own.reruns.keys().map(String::as_str).collect();
        reruns.extend(plan.settlements.names(Settlement::Rerun));
        let reruns = reruns.into_iter().map(str::to_owned).collect();
        let stages = RefCell::new(self.own.pairings.keys().copied().collect());
        let journal = Journal { file, reruns, stages, failure: RefCell::default(), failed: Notify::new() };

        let start = plan.start_line(finished);
        if self.own.start.as_ref() != Some(&start) {
            journal.append(&Line::<()>::Start(&start));
        }
        for ruling in self.new_rulings(plan) {
            journal.append(&ruling);
        }
        // A rerun may yet be killed before it reaches the later stages, whose pairings must stand.
        for (&stage, pairings) in self.others.iter().flat_map(|other| &other.pairings) {
            journal.record(&Line::Stage { stage, pairings });
        }

        let mut copies: Vec<_> =
            finished.values().filter(|game| !self.own_games.contains(&key(game))).collect();
        copies.sort_by_key(|game| (game.stage, game.index));
        for game in copies {
            journal.record(&Line::Game { game });
        }
        journal.failure.take().map_or(Ok(journal), Err)
    }

    fn new_rulings(&self, plan: &Plan) -> Vec<Ruling> {
        let mut rulings = Vec::new();
        for (bot, identity) in plan.bots.iter().zip(&plan.identities) {
            let name = bot.name.to_string();
            let hash = identity.hash.clone();
            match plan.settlements.of(&name) {
                Some(Settlement::Rerun) => rulings.push(Ruling::Rerun { name, hash }),
                Some(Settlement::Same) => rulings.push(Ruling::Same { name, hash }),
                Some(Settlement::Withdraw) | None => {}
            }
        }

        let withdrawn = plan.settlements.names(Settlement::Withdraw);
        for name in withdrawn.filter(|name| !self.own.withdrawn.contains(*name)) {
            rulings.push(Ruling::Withdraw { name: name.to_owned() });
        }
        rulings
    }
}

/// Pairings follow from results, so a Swiss or a knockout goes on only as what it began as.
fn restore_format(request: &mut TournamentRequest, start: &Start) -> Result<(), Problem> {
    let stored = start.format.filter(|format| format.has_stages());
    let asked = request.format.or(stored).filter(|format| format.has_stages());
    let has_other_length = request.games_per_pair.is_some_and(|games| Some(games) != start.games_per_pair);
    if asked != stored || stored.is_some() && has_other_length {
        let cause = "The stored games have another format, or another number of games for each pair.";
        let detail = Detail::with_remedy(cause, Remedy::KeepOrBeginAfresh);
        return Err(Problem::bad_request(detail));
    }

    if stored.is_some() {
        request.format = stored;
        request.games_per_pair = start.games_per_pair;
        request.stages = request.stages.or(start.stages);
    }
    Ok(())
}

fn damaged(path: &Path, cause: impl Display) -> io::Error {
    io::Error::other(format!("{}, {cause}", path.display()))
}
