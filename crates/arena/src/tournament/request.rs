//! Checking a tournament request, and making a [`Plan`] of it.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use outflank_engines::erased::GameType;
use outflank_rules::game::Setup;
use outflank_rules::game::text::quote;

use super::changes::{Settlement, Settlements};
use super::contest::{Contest, Field, Games, Status, check_anchor};
use super::formats::pairer::Pairer;
use super::formats::pairings::StoredPairings;
use super::openings::Openings;
use super::plan::Plan;
use super::sequential_test::SequentialTest;
use super::verify;
use crate::random::random_seed;
use crate::referee::bot::{Bot, number_default_names};
use crate::referee::clock::{Clock, DEFAULT_WARM_UP};
use crate::referee::play::check_seed_is_secret;
use crate::wire::contest::Format;
use crate::wire::limits::within;
use crate::wire::referee::BotSpec;
use crate::wire::tournament::{Shard, TournamentRequest};
use crate::wire::{Limits, Problem};

const DEFAULT_CONCURRENCY: u32 = 16;
const DEFAULT_GAMES_PER_PAIR: u32 = 2;
const DEFAULT_SPRT_GAMES: u32 = 2000;

impl Plan {
    /// Checks a request. Returns its plan, and those of its `finished` games that count, verified.
    pub fn new(
        mut request: TournamentRequest,
        game_type: GameType,
        limits: &Limits,
    ) -> Result<(Plan, Games), Problem> {
        let Setup { seed, settings, .. } = request.take_setup()?;
        settings.check_declared(game_type.name, game_type.settings)?;

        let finished = request.finished.take().unwrap_or_default();
        if seed.is_none() && (!finished.is_empty() || request.shard.is_some()) {
            return Err(Problem::bad_field(
                "seed",
                "is needed with `finished` or `shard`, so that the schedule is the same.",
            ));
        }
        let seed = seed.unwrap_or_else(random_seed);

        let bots = read_bots(&request.bots, game_type, limits)?;
        check_seed_is_secret(&seed, game_type, &bots)?;
        let format = request.format.unwrap_or_default();
        if request.sprt.is_some() && (bots.len() != 2 || request.shard.is_some() || format.has_stages()) {
            return Err(Problem::bad_field(
                "sprt",
                "compares exactly two bots, and cannot go with `shard`, a Swiss or a knockout.",
            ));
        }

        let settlements = Settlements::read(&request, &bots, &finished)?;
        let contest = read_contest(&mut request, game_type, &bots, &settlements, limits)?;
        let stored = StoredPairings::read(&contest, &request.pairings.take().unwrap_or_default(), &finished)?;

        let shard = request.shard.map(check_shard).transpose()?;
        let concurrency =
            within("concurrency", request.concurrency.unwrap_or(DEFAULT_CONCURRENCY), 1..=u32::MAX)?;
        let clock = Clock::new(request.clock(), DEFAULT_WARM_UP, limits)?;
        let plan = Plan {
            game_type,
            identities: bots.iter().map(|bot| bot.player.identity(&seed, bot.clock(clock)).into()).collect(),
            settlements,
            pairer: Pairer::new(contest, seed.clone(), stored),
            clock,
            concurrency: concurrency.min(limits.concurrency) as usize,
            sprt: request.sprt.map(SequentialTest::new).transpose()?,
            is_live: request.live.unwrap_or(false),
            openings: match request.openings {
                Some(transcripts) => Openings::given(game_type, settings, transcripts, &seed, limits)?,
                None => Openings::drawn(game_type, settings, request.opening_list.as_deref(), &seed)?,
            },
            bots,
            seed,
            shard,
        };

        let games = verify::finished_games(&plan, finished)?;
        Ok((plan, games))
    }
}

/// Returns the hash that each of a request's bots will have, for a journal to compare with its rulings.
pub(super) fn hashes_by_name(
    request: &TournamentRequest,
    game_type: GameType,
    limits: &Limits,
) -> Result<BTreeMap<String, String>, Problem> {
    let seed = request.seed.as_deref().map(str::parse).transpose()?.unwrap_or_else(random_seed);
    let clock = Clock::new(request.clock(), DEFAULT_WARM_UP, limits)?;

    let bots = read_bots(&request.bots, game_type, limits)?;
    Ok(bots.into_iter().map(|bot| (bot.name.to_string(), bot.player.identity(&seed, clock).hash)).collect())
}

fn read_bots(specs: &[BotSpec], game_type: GameType, limits: &Limits) -> Result<Vec<Bot>, Problem> {
    if !(2..=limits.bots as usize).contains(&specs.len()) {
        return Err(Problem::bad_field(
            "bots",
            format!("has {}, but a tournament takes from 2 to {}.", specs.len(), limits.bots),
        ));
    }

    let mut bots = Vec::new();
    for (index, spec) in specs.iter().enumerate() {
        bots.push(Bot::new(spec, &format!("bots[{index}]"), game_type, limits)?);
    }
    number_default_names(&mut bots);

    let mut names = HashSet::new();
    if let Some(twin) = bots.iter().find(|bot| !names.insert(&bot.name)) {
        return Err(Problem::bad_field("bots", format!("has two that are named {}.", quote(&twin.name))));
    }
    Ok(bots)
}

fn check_shard(shard: Shard) -> Result<Shard, Problem> {
    within("shard.count", shard.count, 1..=u32::MAX)?;
    within("shard.index", shard.index, 0..=shard.count - 1)?;
    Ok(shard)
}

/// Reads the field and the format, and takes the anchor out of `request`.
fn read_contest(
    request: &mut TournamentRequest,
    game_type: GameType,
    bots: &[Bot],
    settlements: &Settlements,
    limits: &Limits,
) -> Result<Contest, Problem> {
    let format = request.format.unwrap_or_default();
    let withdrawn = || settlements.names(Settlement::Withdraw);

    // A Swiss keeps the games of a bot that has withdrawn, even if it has left the list.
    let departed = withdrawn().filter(|_| format == Format::Swiss).map(Arc::from);
    let mut field = Field::new(bots.iter().map(|bot| bot.name.clone()).chain(departed));
    within("bots", field.len() as u32, 2..=limits.bots)?;
    for name in withdrawn() {
        if format == Format::Knockout && field.place(name).is_none() {
            let detail = format!(
                "{} must stay among the bots of a knockout, whose order is its seeding.",
                quote(name)
            );
            return Err(Problem::bad_request(detail));
        }
        field.set_status(name, Status::Withdrawn);
    }

    let usual_games = match request.sprt {
        Some(_) => DEFAULT_SPRT_GAMES.min(limits.games / 2 * 2),
        None => DEFAULT_GAMES_PER_PAIR,
    };
    let anchor = check_anchor(request.anchor.take(), &field)?;
    let games_per_pair = request.games_per_pair.unwrap_or(usual_games);
    Ok(Contest { anchor, ..Contest::new(game_type, field, format, games_per_pair, request.stages, limits)? })
}
