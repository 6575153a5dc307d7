//! A tournament request, checked.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::changes::{Settlement, Settlements};
use super::footprint::MemoryNeed;
use super::openings::Openings;
use super::schedule::{Fixture, Schedule};
use super::sprt::Sprt;
use super::verify;
use crate::game::text::quote;
use crate::game::{Refusal, Seed, Setup};
use crate::games::any::{AnyRecord, BoxedRecord, Kind};
use crate::referee::bot::{Bot, number_default_names};
use crate::referee::clock::{Clock, DEFAULT_WARM_UP};
use crate::referee::play::{FinishedGame, check_seed_is_secret};
use crate::wire::conditions::{BotIdentity, Conditions};
use crate::wire::limits::within;
use crate::wire::referee::BotSpec;
use crate::wire::stream::{FORMAT_VERSION, Start};
use crate::wire::tournament::{Shard, TournamentGame, TournamentRequest};
use crate::wire::{Limits, Problem};

const DEFAULT_CONCURRENCY: u32 = 16;
const DEFAULT_GAMES_PER_PAIR: u32 = 2;
const DEFAULT_SPRT_GAMES: u32 = 2000;

/// Games by their index in the schedule.
pub(crate) type Games = BTreeMap<usize, TournamentGame>;

/// All that decides which games a tournament has, and how they are played.
pub(crate) struct Plan {
    pub kind: Kind,
    pub bots: Vec<Bot>,
    /// In the order of `bots`.
    pub(super) identities: Vec<Arc<BotIdentity>>,
    pub(super) settlements: Settlements,
    pub(super) schedule: Schedule,
    pub(super) openings: Openings,
    pub(super) seed: Seed,
    pub(super) clock: Clock,
    /// Games at once, over all bots.
    pub(super) concurrency: usize,
    pub(super) sprt: Option<Sprt>,
    shard: Shard,
    /// Whether the observer is told of each move.
    pub(super) is_live: bool,
}

impl Plan {
    /// The plan, and the games of it that the request shows to be finished.
    pub(crate) fn new(
        mut request: TournamentRequest,
        kind: Kind,
        limits: &Limits,
    ) -> Result<(Plan, Games), Problem> {
        let Setup { seed, settings, .. } = request.take_setup()?;
        settings.check_declared(kind.facts().name, kind.facts().settings)?;

        let finished = request.finished.take().unwrap_or_default();
        if seed.is_none() && (!finished.is_empty() || request.shard.is_some()) {
            return Err(Problem::bad_request(
                "`seed` is needed with `finished` or `shard`, so that the schedule is the same.",
            ));
        }
        let seed = seed.unwrap_or_else(Seed::random);

        let bots = read_bots(&request.bots, kind, limits)?;
        check_seed_is_secret(&seed, kind, &bots)?;
        if request.sprt.is_some() && (bots.len() != 2 || request.shard.is_some()) {
            return Err(Problem::bad_request(
                "`sprt` compares exactly two bots, and cannot go with `shard`.",
            ));
        }

        let shard = read_shard(request.shard)?;
        let concurrency =
            within("concurrency", request.concurrency.unwrap_or(DEFAULT_CONCURRENCY), 1..=u32::MAX)?;
        let clock = Clock::new(request.clock(), DEFAULT_WARM_UP, limits)?;
        let plan = Plan {
            kind,
            identities: bots.iter().map(|bot| bot.player.identity(&seed, bot.clock(clock)).into()).collect(),
            settlements: Settlements::read(&request, &bots, &finished)?,
            schedule: read_schedule(&request, limits)?,
            clock,
            concurrency: concurrency.min(limits.concurrency) as usize,
            sprt: request.sprt.map(Sprt::new).transpose()?,
            is_live: request.live.unwrap_or(false),
            openings: match request.openings {
                Some(transcripts) => Openings::given(kind, settings, transcripts, &seed, limits)?,
                None => Openings::drawn(kind, settings, request.opening_list.as_deref(), &seed)?,
            },
            bots,
            seed,
            shard,
        };

        let games = verify::finished_games(&plan, finished)?;
        Ok((plan, games))
    }

    /// The first line of its stream.
    pub(crate) fn start_line(&self, finished: &Games) -> Start {
        Start {
            version: FORMAT_VERSION,
            game: self.kind.facts().name.to_owned(),
            players: self.bots.iter().map(|bot| bot.name.to_string()).collect(),
            games: finished.len() + self.unplayed(finished).count(),
            seed: Some(self.seed.to_hex()),
            opening_list: self.openings.list.map(str::to_owned),
        }
    }

    /// This shard's games that are not among `finished`. Both games of a round are in one shard.
    pub(super) fn unplayed(&self, finished: &Games) -> impl Iterator<Item = Fixture> {
        let shard = self.shard;
        let has_withdrawn: Vec<bool> = (0..self.bots.len()).map(|bot| self.has_withdrawn(bot)).collect();
        (0..self.schedule.games())
            .filter(move |index| index / 2 % shard.count as usize == shard.index as usize)
            .filter(|index| !finished.contains_key(index))
            .map(|index| self.schedule.fixture(index))
            .filter(move |fixture| !has_withdrawn[fixture.bots.black] && !has_withdrawn[fixture.bots.white])
    }

    pub(crate) fn memory_need(&self, finished: &Games) -> MemoryNeed {
        MemoryNeed::of(self, finished.values(), self.unplayed(finished).count())
    }

    pub(super) fn has_withdrawn(&self, bot: usize) -> bool {
        self.settlements.of(&self.bots[bot].name) == Some(Settlement::Withdraw)
    }

    /// What the game in `record` is played under.
    pub(super) fn conditions(&self, fixture: Fixture, record: &dyn AnyRecord) -> Conditions {
        Conditions {
            black: self.identities[fixture.bots.black].clone(),
            white: self.identities[fixture.bots.white].clone(),
            settings: self.openings.settings_of(record),
        }
    }

    /// A game at its opening. Its seed follows from the names, so it is the same whoever else plays.
    pub(super) fn start_game(&self, fixture: Fixture) -> Result<BoxedRecord, Refusal> {
        let names = fixture.bots.map(|bot| &*self.bots[bot].name);
        let seed = self.seed.derive(&[names.black, names.white, &fixture.round.to_string()]);
        self.openings.start(fixture.round, seed)
    }

    /// A game as the report lists it.
    pub(super) fn entry(&self, fixture: Fixture, game: FinishedGame) -> TournamentGame {
        TournamentGame {
            index: fixture.index as u32,
            round: fixture.round,
            opening: self.openings.transcript(fixture.round).clone(),
            black: self.bots[fixture.bots.black].name.clone(),
            white: self.bots[fixture.bots.white].name.clone(),
            result: game.result,
            transcript: game.record.transcript().into_boxed_str().into_string(),
            seed: game.record.seed().map(Seed::to_hex),
            fault: game.fault,
            moves: game.moves,
            conditions: Some(self.conditions(fixture, game.record.as_ref())),
        }
    }
}

/// The hash that each of a request's bots will have, for a journal to compare with its rulings.
pub(super) fn hashes_by_name(
    request: &TournamentRequest,
    kind: Kind,
    limits: &Limits,
) -> Result<BTreeMap<String, String>, Problem> {
    let seed = request.seed.as_deref().map(str::parse).transpose()?.unwrap_or_else(Seed::random);
    let clock = Clock::new(request.clock(), DEFAULT_WARM_UP, limits)?;

    let bots = read_bots(&request.bots, kind, limits)?;
    Ok(bots.into_iter().map(|bot| (bot.name.to_string(), bot.player.identity(&seed, clock).hash)).collect())
}

fn read_bots(specs: &[BotSpec], kind: Kind, limits: &Limits) -> Result<Vec<Bot>, Problem> {
    if !(2..=limits.bots as usize).contains(&specs.len()) {
        let detail = format!("`bots` has {}, but a tournament takes from 2 to {}.", specs.len(), limits.bots);
        return Err(Problem::bad_request(detail));
    }

    let mut bots = Vec::new();
    for (index, spec) in specs.iter().enumerate() {
        bots.push(Bot::new(spec, &format!("bots[{index}]"), kind, limits)?);
    }
    number_default_names(&mut bots);

    let mut names = HashSet::new();
    if let Some(twin) = bots.iter().find(|bot| !names.insert(&bot.name)) {
        return Err(Problem::bad_request(format!("`bots` has two that are named {}.", quote(&twin.name))));
    }
    Ok(bots)
}

fn read_shard(shard: Option<Shard>) -> Result<Shard, Problem> {
    let shard = shard.unwrap_or(Shard { index: 0, count: 1 });
    within("shard.count", shard.count, 1..=u32::MAX)?;
    within("shard.index", shard.index, 0..=shard.count - 1)?;
    Ok(shard)
}

fn read_schedule(request: &TournamentRequest, limits: &Limits) -> Result<Schedule, Problem> {
    let most = limits.games;
    let default = match request.sprt {
        Some(_) => DEFAULT_SPRT_GAMES.min(most / 2 * 2),
        None => DEFAULT_GAMES_PER_PAIR,
    };
    let per_pair = within("games_per_pair", request.games_per_pair.unwrap_or(default), 2..=most)?;
    if per_pair % 2 == 1 {
        let detail =
            format!("`games_per_pair` is {per_pair}, but must be even: each opening is played twice.");
        return Err(Problem::bad_request(detail));
    }

    let schedule = Schedule::new(request.format.unwrap_or_default(), request.bots.len(), per_pair / 2);
    let games = schedule.games();
    if games > most as usize {
        return Err(Problem::bad_request(format!(
            "`bots` and `games_per_pair` make {games} games; the most is {most}."
        )));
    }
    Ok(schedule)
}
