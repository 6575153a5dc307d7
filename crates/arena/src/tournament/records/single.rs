//! One tournament, brought to where its run left it.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use outflank_engines::erased::GameType;
use outflank_rules::game::Seed;
use outflank_rules::game::text::quote;

use super::run::Run;
use super::{agreement, inference};
use crate::tournament::contest::{Contest, Field, GameKey, Games, Status};
use crate::tournament::draft::ReportDraft;
use crate::tournament::formats::pairer::Pairer;
use crate::tournament::formats::pairings::StoredPairings;
use crate::tournament::sequential_test::SequentialTest;
use crate::wire::contest::{Format, Pairing};
use crate::wire::limits::within;
use crate::wire::report::ReportRequest;
use crate::wire::tournament::{Excluded, SprtResult, SprtSpec, TournamentGame, Verdict};
use crate::wire::{Limits, Problem};

pub(super) fn draft(game_type: GameType, run: Run, limits: &Limits) -> Result<ReportDraft, Problem> {
    let seed: Option<Seed> = run.seed().map(str::parse).transpose()?;
    let Run { mut stored, test } = run;
    let contest = read_contest(game_type, &mut stored, limits)?;
    agreement::check(&stored.games, &contest.field)?;

    let unnamed = inference::unnamed(&stored, &contest.field.names);
    let pairings =
        StoredPairings::read(&contest, stored.pairings.as_deref().unwrap_or_default(), &stored.games)?;
    // Without its own seed, the lots of a Swiss are drawn by another, and the games overrule them.
    let mut pairer = Pairer::new(contest, seed.clone().map_or_else(|| "00".parse(), Ok)?, pairings);

    let mut notices = Vec::new();
    let mut games = place_games(&pairer, stored.games, stored.players.is_some(), &mut notices)?;
    while pairer.advance(&mut games).is_some() {}
    notices.extend(pairer.notices(&games));
    if stored.format.is_none() && pairer.contest.format.has_stages() {
        notices.push(
            "The games have stages, and no `format` is given, so they are ranked as a Swiss.".to_owned(),
        );
    }

    let sprt = judge(test, &mut games)?.or(stored.sprt);
    let has_verdict = sprt.is_some_and(|sprt| sprt.verdict != Verdict::Undecided);
    let waiting: HashSet<usize> = pairer.unplayed(&games).flat_map(|fixture| fixture.key().pair).collect();

    let field = &pairer.contest.field;
    let mut absent = in_order_of_entry(field, stored.absent);
    absent.retain(|bot| field.place(&bot.name).is_some_and(|place| waiting.contains(&place)));
    Ok(ReportDraft {
        runs: 1,
        seed: seed.as_ref().map(Seed::to_hex).unwrap_or_default(),
        opening_list: stored.opening_list,
        excluded: in_order_of_entry(field, stored.excluded),
        withdrawn: BTreeSet::from_iter(stored.withdrawn.unwrap_or_default()).into_iter().collect(),
        interrupted: !waiting.is_empty() && !has_verdict,
        pairer,
        games,
        unnamed,
        absent,
        sprt,
        notices,
    })
}

/// Reads the field and the format, and takes out of `stored` the games that do not count.
fn read_contest(
    game_type: GameType,
    stored: &mut ReportRequest,
    limits: &Limits,
) -> Result<Contest, Problem> {
    let mut field = Field::new(inference::players(stored));
    within("players", field.len().try_into().unwrap_or(u32::MAX), 2..=limits.bots)?;
    let format = inference::format(stored, &field.names);

    let mut has_part: HashSet<&str> = stored.games.iter().flat_map(TournamentGame::names).collect();
    has_part.extend(stored.pairings.iter().flatten().flat_map(Pairing::names));
    for bot in stored.excluded.iter().flatten().filter(|bot| !has_part.contains(bot.name.as_str())) {
        field.set_status(&bot.name, Status::Excluded);
    }
    for name in stored.withdrawn.iter().flatten() {
        field.set_status(name, Status::Withdrawn);
    }

    if !format.has_stages() {
        stored.games.retain(|game| game.names().iter().all(|name| field.has_player(name)));
    }
    let games_per_pair = inference::games_per_pair(stored, format);
    Contest::new(game_type, field, format, games_per_pair, inference::stages(stored, format), limits)
}

/// Gives each game its place in the schedule. Where two have one place, the first counts. They keep their own
/// indices unless `is_order_known`.
fn place_games(
    pairer: &Pairer,
    entries: Vec<TournamentGame>,
    is_order_known: bool,
    notices: &mut Vec<String>,
) -> Result<Games, Problem> {
    let mut games = Games::new();
    let mut rivals = 0;
    for mut game in entries {
        let key = GameKey::new(pairer.contest.field.bots_of(&game)?, game.round);
        let index = pairer
            .index_of(key, game.stage, game.index)
            .ok_or_else(|| misfit(&game, pairer.contest.format))?;
        if is_order_known {
            game.index = index;
        }

        match games.entry(key) {
            Entry::Vacant(place) => _ = place.insert(game),
            Entry::Occupied(first) => rivals += usize::from(!game.repeats(first.get())),
        }
    }

    if rivals > 0 {
        notices.push(format!(
            "{rivals} of the games are left out, since an earlier one has the same seed, bots, colours and round."
        ));
    }
    Ok(games)
}

fn misfit(game: &TournamentGame, format: Format) -> Problem {
    let [black, white] = game.names().map(quote);
    let TournamentGame { round, stage, .. } = game;
    Problem::mismatch(format!(
        "This {} has no game of {black} against {white} in round {round} of stage {stage}.",
        format.name()
    ))
}

/// Repeats the sequential test. A verdict drops the games of later rounds, as it did in the run.
fn judge(spec: Option<SprtSpec>, games: &mut Games) -> Result<Option<SprtResult>, Problem> {
    let Some(mut test) = spec.map(SequentialTest::new).transpose()? else { return Ok(None) };
    test.advance(games);
    Ok(Some(test.result()))
}

/// Returns one entry for each bot of the field that `bots` has, in the order of entry.
fn in_order_of_entry(field: &Field, bots: Option<Vec<Excluded>>) -> Vec<Excluded> {
    let placed = bots.into_iter().flatten().filter_map(|bot| Some((field.place(&bot.name)?, bot)));
    placed.collect::<BTreeMap<_, _>>().into_values().collect()
}
