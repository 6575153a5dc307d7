//! Several tournaments rated together, by their bots' names.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use outflank_engines::erased::GameType;

use super::changes::check_settings;
use super::contest::{Contest, Field, GameKey, Games, Status, notice_of_groups};
use super::draft::ReportDraft;
use super::formats::pairer::Pairer;
use super::journal::{Failure, Journal};
use super::state::{Fit, State, inference};
use super::versions;
use crate::random::random_seed;
use crate::wire::limits::within;
use crate::wire::names::appearance;
use crate::wire::tournament::{Excluded, TournamentGame};
use crate::wire::{Limits, Problem};

/// Says whether a journal's games come from several tournaments. They do if it says so, or if it has no seed and
/// two different games for one place in the schedule.
pub(super) fn is_mixture(journal: &mut Journal) -> bool {
    if journal.runs > Some(1) || journal.has_seed() {
        return journal.runs > Some(1);
    }
    let mut by_place = HashMap::new();
    let mut games = journal.games().counted.iter().map(|stored| &stored.game);
    games.any(|game| !by_place.entry((game.names(), game.round)).or_insert(game).repeats(game))
}

/// What one tournament, or a mixture of them, brings to the ladder.
struct Part {
    runs: u32,
    games: Vec<TournamentGame>,
    players: Vec<Arc<str>>,
    unnamed: Vec<Arc<str>>,
    built_in: Vec<Arc<str>>,
    excluded: Vec<Excluded>,
    withdrawn: Vec<String>,
    notices: Vec<String>,
    interrupted: bool,
}

impl Part {
    fn of(game_type: GameType, mut journal: Journal, limits: &Limits) -> Result<Part, Problem> {
        if is_mixture(&mut journal) {
            return Part::of_mixture(journal);
        }

        let ReportDraft {
            pairer, games, unnamed, built_in, excluded, withdrawn, notices, interrupted, ..
        } = State::of(game_type, journal, Fit::Inferred, limits)?.into_draft();
        let mut games: Vec<_> = games.into_values().collect();
        games.sort_by_key(|game| (game.stage, game.index));
        let players = pairer.contest.field.names;
        Ok(Part { runs: 1, games, players, unnamed, built_in, excluded, withdrawn, notices, interrupted })
    }

    fn of_mixture(mut journal: Journal) -> Result<Part, Problem> {
        let games: Vec<_> = journal.games().counted.drain(..).map(|stored| stored.game).collect();
        // A ladder's own report has been checked, and only bare games have not.
        if journal.runs.is_none() {
            check_same_settings(&games)?;
        }

        let players = inference::players(&journal, &games.iter().collect::<Vec<_>>());
        let excluded = journal.bots.values().filter_map(|word| match &word.failure {
            Some(Failure::Excluded(bot)) => Some(bot.clone()),
            _ => None,
        });
        Ok(Part {
            runs: journal.runs.unwrap_or(0).max(2),
            unnamed: inference::unnamed(&journal, &players),
            excluded: excluded.collect(),
            withdrawn: journal.withdrawn().map(str::to_owned).collect(),
            built_in: journal.start.and_then(|start| start.built_in).unwrap_or_default(),
            players,
            games,
            notices: Vec::new(),
            interrupted: false,
        })
    }

    /// Returns the bots that are in this part's standings.
    fn ranked(&self) -> impl Iterator<Item = &str> {
        let with_games: HashSet<&str> = self.games.iter().flat_map(TournamentGame::names).collect();
        let excluded =
            self.excluded.iter().map(|bot| &bot.name).filter(|name| !with_games.contains(name.as_str()));
        let left_out: HashSet<&str> = excluded.chain(&self.withdrawn).map(String::as_str).collect();
        self.players.iter().map(|name| &**name).filter(move |name| !left_out.contains(name))
    }
}

/// Refuses games whose settings differ, such as the size of the board.
fn check_same_settings<'a>(games: impl IntoIterator<Item = &'a TournamentGame>) -> Result<(), Problem> {
    let mut settings = games.into_iter().filter_map(|game| Some(&game.conditions.as_ref()?.settings));
    let Some(first) = settings.next() else { return Ok(()) };
    settings.try_for_each(|other| check_settings(first, other)).map_err(|mut problem| {
        // There is no run to begin afresh.
        problem.detail.remedy = None;
        problem
    })
}

/// A bot is in the ladder's standings if it is in those of any tournament. Only its latest version is, unless it
/// is named in `same`.
pub(super) fn draft(
    game_type: GameType,
    tournaments: Vec<Journal>,
    same: &[String],
    limits: &Limits,
) -> Result<ReportDraft, Problem> {
    let mut parts = tournaments
        .into_iter()
        .map(|journal| Part::of(game_type, journal, limits))
        .collect::<Result<Vec<_>, _>>()?;
    // An opening may bring settings of its own, so a tournament's first game speaks for it.
    check_same_settings(
        parts.iter().filter_map(|part| part.games.iter().find(|game| game.conditions.is_some())),
    )?;

    let entered = Field::new(parts.iter().flat_map(|part| part.players.iter().cloned()));
    versions::declare_same(parts.iter_mut().flat_map(|part| &mut part.games), same);
    let earlier =
        versions::rename_earlier(parts.iter_mut().map(|part| &mut part.games[..]).collect(), &entered);
    let mut field = Field::new(entered.names.into_iter().chain(earlier.iter().map(|old| old.alias.clone())));
    within("players", field.len().try_into().unwrap_or(u32::MAX), 2..=limits.bots)?;

    let ranked: HashSet<&str> = parts.iter().flat_map(Part::ranked).collect();
    let mut withdrawn: BTreeSet<String> = parts.iter().flat_map(|part| part.withdrawn.clone()).collect();
    withdrawn.retain(|name| !ranked.contains(name.as_str()));
    withdrawn.extend(earlier.iter().map(|old| old.alias.to_string()));
    for (name, status) in field.names.iter().zip(&mut field.statuses) {
        if !ranked.contains(&**name) {
            *status = if withdrawn.contains(&**name) { Status::Withdrawn } else { Status::Excluded };
        }
    }

    let mut excluded: Vec<Excluded> = parts.iter_mut().flat_map(|part| part.excluded.drain(..)).collect();
    excluded.sort_by_key(|bot| field.place(&bot.name));
    excluded.dedup_by(|a, b| a.name == b.name);

    let games = join_games(&field, &mut parts)?;
    within("games", games.len().try_into().unwrap_or(u32::MAX), 0..=limits.games)?;
    let rounds = games.keys().map(|key| key.round + 1).max().unwrap_or(1);
    let mut notices: Vec<String> = parts.iter_mut().flat_map(|part| part.notices.drain(..)).collect();
    notices.extend(earlier.iter().map(versions::Earlier::notice));
    notices.extend(notice_of_groups(&field, &games));
    notices.extend(notices_of_look_alikes(&field));

    // An alias gives away an address if the name does.
    let mut unnamed: Vec<_> = parts.iter().flat_map(|part| part.unnamed.iter().cloned()).collect();
    let addresses: HashSet<_> = unnamed.iter().collect();
    let aliases: Vec<_> =
        earlier.iter().filter(|old| addresses.contains(&old.name)).map(|old| old.alias.clone()).collect();
    unnamed.extend(aliases);
    // Where a bot has games, they tell whether its latest version is built in.
    let with_games: HashSet<&str> = games.values().flat_map(TournamentGame::names).collect();
    let built_in = parts.iter().flat_map(|part| &part.built_in).filter(|name| !with_games.contains(&***name));
    let built_in = built_in.cloned().collect();

    Ok(ReportDraft {
        pairer: Pairer::without_schedule(Contest::ladder(game_type, field, rounds), random_seed()),
        games,
        runs: parts.iter().fold(0, |runs, part| part.runs.saturating_add(runs)),
        seed: String::new(),
        opening_list: None,
        unnamed: Field::new(unnamed).names,
        built_in,
        excluded,
        absent: Vec::new(),
        withdrawn: withdrawn.into_iter().collect(),
        versioned: Vec::new(),
        hypotheses: None,
        sprt: None,
        notices,
        interrupted: parts.iter().any(|part| part.interrupted),
    })
}

/// Numbers the games, and each pair's rounds, afresh. The two games of a round stay together.
fn join_games(field: &Field, parts: &mut [Part]) -> Result<Games, Problem> {
    let mut games = Games::new();
    let mut rounds_by_pair: HashMap<[usize; 2], u32> = HashMap::new();
    for part in parts {
        // The rounds that have had one game, by the game that they lack.
        let mut open_rounds: HashMap<(GameKey, Arc<str>), u32> = HashMap::new();
        for game in part.games.drain(..) {
            let bots = field.bots_of(&game)?;
            let old_key = GameKey::new(bots, game.round);
            let round = open_rounds.remove(&(old_key, game.opening.clone())).unwrap_or_else(|| {
                let count = rounds_by_pair.entry(old_key.pair).or_default();
                open_rounds.insert((old_key.with_colours_swapped(), game.opening.clone()), *count);
                *count += 1;
                *count - 1
            });

            let index = games.len() as u32;
            games.insert(GameKey::new(bots, round), TournamentGame { index, round, stage: 0, ..game });
        }
    }
    Ok(games)
}

/// Warns of names that look the same. A tournament refuses such a pair, but a ladder's may each have had one.
fn notices_of_look_alikes(field: &Field) -> impl Iterator<Item = String> {
    let mut looks = HashSet::new();
    field.names.iter().filter(move |name| !looks.insert(appearance(name))).map(|name| {
        format!("Two bots seem to be called {name}. Their names differ in ways that do not show, so they are rated apart.")
    })
}
