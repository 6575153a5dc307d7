//! Where a tournament stands, as a function of its journal alone.
//!
//! A run and a report both make their standings here, so they cannot disagree.

mod agreement;
pub(super) mod inference;

use std::collections::HashSet;
use std::collections::btree_map::Entry as Place;

use outflank_engines::erased::GameType;
use outflank_rules::game::Seed;
use outflank_rules::game::text::quote;

use super::contest::{Contest, Field, GameKey, Games, Status, notice_of_groups};
use super::draft::ReportDraft;
use super::formats::pairer::Pairer;
use super::formats::pairings::StoredPairings;
use super::journal::{Entry, Failure, Journal, Origin, StoredGame, StoredGames};
use super::sequential_test::SequentialTest;
use crate::wire::contest::{Format, Pairing};
use crate::wire::limits::within;
use crate::wire::stream::{Ruling, Start};
use crate::wire::tournament::{TournamentGame, Verdict};
use crate::wire::{Limits, Problem};

/// What becomes of games that do not fit the journal's `start` line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fit {
    /// They are refused. The line is a run's own, so it says all that there is to say.
    Exact,
    /// The tournament is taken to be large enough for them, since older files and bare games leave things out.
    Inferred,
}

/// A journal with its games in their places in the schedule.
pub(super) struct State {
    /// The games that count have moved out of it, into `games`.
    pub journal: Journal,
    /// No stage is paired yet in a new state.
    pub pairer: Pairer,
    pub games: Games,
    test: Option<SequentialTest>,
    /// How many games were left out because an earlier one has their place.
    rivals: usize,
    fit: Fit,
    limits: Limits,
}

impl State {
    pub(super) fn of(
        game_type: GameType,
        mut journal: Journal,
        fit: Fit,
        limits: &Limits,
    ) -> Result<State, Problem> {
        let start = journal.start.clone().unwrap_or_default();
        let StoredGames { counted, set_aside } = std::mem::take(journal.games());

        // In a Swiss or a knockout, results have decided later pairings, so the games of a bot that withdraws
        // still count for its opponents.
        let has_stages = inference::has_stages(&start, &counted);
        let (counted, of_withdrawn): (Vec<_>, Vec<_>) = counted.into_iter().partition(|stored| {
            has_stages || !stored.game.names().iter().any(|name| journal.has_withdrawn(name))
        });

        // The games that a rerun has set aside still show who was paired.
        let listed: Vec<Pairing> = journal.pairings.values().flatten().cloned().collect();
        let shown: Vec<_> = counted
            .iter()
            .chain(set_aside.iter().filter(|_| has_stages))
            .map(|stored| &stored.game)
            .collect();
        let mut contest = match fit {
            Fit::Exact => read_contest(game_type, &start, limits)?,
            Fit::Inferred => read_contest(game_type, &inference::complete(&journal, &shown), limits)?,
        };
        set_statuses(&mut contest.field, &journal, &shown, &listed);
        agreement::check(counted.iter().map(|stored| &stored.game), &contest.field)?;

        // Without its own seed, the lots of a Swiss are drawn by another, and the games overrule them.
        let seed: Seed = start.given_seed().unwrap_or("00").parse()?;
        let pairings = StoredPairings::read(&contest, &listed, shown)?;
        *journal.games() = StoredGames { counted: of_withdrawn, set_aside };

        let mut state = State {
            journal,
            pairer: Pairer::new(contest, seed, pairings),
            games: Games::new(),
            test: start.sprt.map(SequentialTest::new).transpose()?,
            rivals: 0,
            fit,
            limits: limits.clone(),
        };
        for StoredGame { game, origin } in counted {
            state.place(game, !start.players.is_empty()).map_err(|problem| origin.locate(problem))?;
        }
        state.run_test();
        Ok(state)
    }

    /// Gives a game its place in the schedule. Where two have one place, the first counts. A game keeps its own
    /// index unless `is_order_known`, since the index changes with the list of bots.
    fn place(&mut self, mut game: TournamentGame, is_order_known: bool) -> Result<(), Problem> {
        let Contest { field, format, .. } = &self.pairer.contest;
        let bots = field.bots_of(&game)?;
        let key = GameKey::new(bots, game.round);
        let index =
            self.pairer.index_of(key, game.stage, game.index).ok_or_else(|| misfit(&game, *format))?;
        if is_order_known {
            game.index = index;
        }

        // Every game shares one copy of each name.
        game.black = field.names[bots.black].clone();
        game.white = field.names[bots.white].clone();
        match self.games.entry(key) {
            Place::Vacant(place) => _ = place.insert(game),
            Place::Occupied(first) => self.rivals += usize::from(!game.repeats(first.get())),
        }
        Ok(())
    }

    /// Feeds the sequential test. A verdict drops the games of later rounds.
    fn run_test(&mut self) {
        if !self.has_verdict() {
            self.test.as_mut().map(|test| test.advance(&mut self.games));
        }
    }

    pub(super) fn has_verdict(&self) -> bool {
        self.test.as_ref().is_some_and(|test| test.result().verdict != Verdict::Undecided)
    }

    /// Folds in a line that a run has just added. It must not be a ruling on stored games, for which there is
    /// [`State::with`].
    pub(super) fn append(&mut self, entry: Entry) -> Result<(), Problem> {
        let field = &mut self.pairer.contest.field;
        match &entry {
            Entry::Excluded(bot) => field.set_status(&bot.name, Status::Excluded),
            Entry::Absent(bot) => field.set_status(&bot.name, Status::Absent),
            Entry::Ruling(Ruling::Admit { name }) => field.set_status(name, Status::Playing),
            _ => {}
        }

        let is_game = matches!(entry, Entry::Game(_));
        self.journal.apply(entry, Origin::Nowhere);
        if is_game && let Some(StoredGame { game, .. }) = self.journal.games().counted.pop() {
            self.place(game, true)?;
            self.run_test();
        }
        Ok(())
    }

    /// Works the state out afresh from its journal, with these lines added.
    pub(super) fn with(self, entries: impl IntoIterator<Item = Entry>) -> Result<State, Problem> {
        let State { mut journal, pairer, games, rivals, fit, limits, .. } = self;
        let game_type = pairer.contest.game_type;
        drop(pairer);

        let games = games.into_values().map(|game| StoredGame { game, origin: Origin::Nowhere });
        journal.games().counted.extend(games);
        entries.into_iter().for_each(|entry| journal.apply(entry, Origin::Nowhere));
        Ok(State { rivals, ..State::of(game_type, journal, fit, &limits)? })
    }

    /// Pairs every stage that the games have reached, and gathers what a report needs.
    pub(super) fn into_draft(self) -> ReportDraft {
        let State { journal, mut pairer, mut games, test, rivals, .. } = self;
        let start = journal.start.clone().unwrap_or_default();
        while pairer.advance(&mut games).is_some() {}

        let mut notices = Vec::new();
        if rivals > 0 {
            notices.push(format!(
                "{rivals} of the games are left out, since an earlier one has the same seed, bots, colours and round."
            ));
        }
        notices.extend(pairer.leave_out_latecomers(&games));
        notices.extend(pairer.notices(&games));
        if start.opponents.is_some() {
            notices.extend(notice_of_groups(&pairer.contest.field, &games));
        }
        if start.format.is_none() && pairer.contest.format.has_stages() {
            notices.push(
                "The games have stages, and no `format` is given, so they are ranked as a Swiss.".to_owned(),
            );
        }

        let (hypotheses, sprt) = test.map(|test| (test.spec, test.result())).unzip();
        let is_decided = sprt.is_some_and(|sprt| sprt.verdict != Verdict::Undecided);
        let is_waiting = |bot| !is_decided && pairer.unplayed(&games).any(|fixture| fixture.has(bot));
        let (mut excluded, mut absent) = (Vec::new(), Vec::new());
        for (place, name) in pairer.contest.field.names.iter().enumerate() {
            match journal.failure(name) {
                Some(Failure::Excluded(bot)) => excluded.push(bot.clone()),
                Some(Failure::Absent(bot)) if is_waiting(place) => absent.push(bot.clone()),
                _ => {}
            }
        }

        ReportDraft {
            runs: 1,
            seed: start.given_seed().unwrap_or_default().to_ascii_lowercase(),
            unnamed: inference::unnamed(&journal, &pairer.contest.field.names),
            built_in: start.built_in.unwrap_or_default(),
            versioned: Vec::new(),
            opening_list: start.opening_list,
            withdrawn: journal.withdrawn().map(str::to_owned).collect(),
            interrupted: !is_decided && !pairer.is_stage_over(&games)
                || pairer.contest.is_league_cut_short(&games),
            hypotheses,
            pairer,
            games,
            excluded,
            absent,
            sprt,
            notices,
        }
    }
}

fn read_contest(game_type: GameType, start: &Start, limits: &Limits) -> Result<Contest, Problem> {
    let field = Field::new(start.players.iter().cloned());
    let count = field.len().try_into().unwrap_or(u32::MAX);
    if let opponents @ Some(_) = start.opponents {
        // A league begins with no entrants.
        within("players", count, 0..=limits.bots)?;
        let rounds =
            within("games_per_pair", start.games_per_pair.unwrap_or_default(), 2..=limits.games)? / 2;
        return Ok(Contest { opponents, ..Contest::ladder(game_type, field, rounds) });
    }
    within("players", count, 2..=limits.bots)?;
    let format = start.format.unwrap_or_default();
    Contest::new(game_type, field, format, start.games_per_pair.unwrap_or_default(), start.stages, limits)
}

/// A bot that one shard has excluded takes part all the same if another has played or paired it.
fn set_statuses(field: &mut Field, journal: &Journal, games: &[&TournamentGame], pairings: &[Pairing]) {
    let mut has_part: HashSet<&str> = games.iter().flat_map(|game| game.names()).collect();
    has_part.extend(pairings.iter().flat_map(Pairing::names));

    for (name, word) in &journal.bots {
        let status = match word.failure {
            _ if word.has_withdrawn => Status::Withdrawn,
            Some(Failure::Excluded(_)) if !has_part.contains(name.as_str()) => Status::Excluded,
            Some(Failure::Absent(_)) => Status::Absent,
            _ => Status::Playing,
        };
        field.set_status(name, status);
    }
}

fn misfit(game: &TournamentGame, format: Format) -> Problem {
    let [black, white] = game.names().map(quote);
    let TournamentGame { round, stage, .. } = game;
    let of_stage = if format.has_stages() { format!(" of stage {stage}") } else { String::new() };
    Problem::mismatch(format!(
        "This schedule has no game of {black} against {white} in round {round}{of_stage}."
    ))
}
