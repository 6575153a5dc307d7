//! A tournament request, checked.

use std::collections::{BTreeMap, HashSet};

use super::openings::Openings;
use super::schedule::{Fixture, Schedule};
use super::sprt::Sprt;
use crate::game::text::quote;
use crate::game::{Refusal, Seed};
use crate::games::any::{BoxedRecord, Kind};
use crate::referee::bot::{Bot, number_default_names};
use crate::referee::clock::{Clock, DEFAULT_WARM_UP};
use crate::referee::play::{Finished, check_secret};
use crate::wire::limits::within;
use crate::wire::naming::random_seed;
use crate::wire::tournament::{FORMAT_VERSION, Format, Shard, Start, TournamentGame, TournamentRequest};
use crate::wire::{Limits, Problem};

const DEFAULT_CONCURRENCY: u32 = 16;
const DEFAULT_SPRT_GAMES: u32 = 2000;

/// Games by their index in the schedule.
pub(crate) type Games = BTreeMap<usize, TournamentGame>;

pub(crate) struct Plan {
    kind: Kind,
    pub bots: Vec<Bot>,
    pub(super) schedule: Schedule,
    pub(super) openings: Openings,
    pub(super) seed: Seed,
    pub(super) clock: Clock,
    pub(super) concurrency: usize,
    pub(super) sprt: Option<Sprt>,
    shard: Shard,
    pub(super) is_live: bool,
}

impl Plan {
    /// The plan, and the games of it that the request shows to be finished.
    pub(crate) fn new(
        mut request: TournamentRequest,
        kind: Kind,
        limits: &Limits,
    ) -> Result<(Plan, Games), Problem> {
        let (setup, facts) = (request.take_setup()?, kind.facts());
        setup.settings.check_known(facts.name, facts.settings)?;
        let finished = request.finished.take().unwrap_or_default();
        if setup.seed.is_none() && (!finished.is_empty() || request.shard.is_some()) {
            return Err(Problem::bad_request(
                "`seed` is needed with `finished` or `shard`, so that the schedule is the same.",
            ));
        }
        let (bots, seed) = (read_bots(&request, kind, limits)?, setup.seed.unwrap_or_else(random_seed));
        check_secret(&seed, facts.rolls_dice, bots.iter().any(Bot::is_remote))?;
        if request.sprt.is_some() && (bots.len() != 2 || request.shard.is_some()) {
            return Err(Problem::bad_request(
                "`sprt` compares exactly two bots, and cannot go with `shard`.",
            ));
        }
        let shard = request.shard.unwrap_or(Shard { index: 0, count: 1 });
        within("shard.index", shard.index, 0..=within("shard.count", shard.count, 1..=u32::MAX)? - 1)?;
        let concurrency =
            within("concurrency", request.concurrency.unwrap_or(DEFAULT_CONCURRENCY), 1..=u32::MAX)?;
        let plan = Plan {
            kind,
            schedule: read_schedule(&request, limits)?,
            clock: Clock::new(request.clock(), DEFAULT_WARM_UP, limits)?,
            concurrency: concurrency.min(limits.concurrency) as usize,
            sprt: request.sprt.map(Sprt::new).transpose()?,
            is_live: request.live.unwrap_or(false),
            openings: match request.openings {
                Some(transcripts) => Openings::given(kind, setup.settings, transcripts, &seed)?,
                None => Openings::drawn(kind, setup.settings, request.opening_list.as_deref(), &seed)?,
            },
            bots,
            seed,
            shard,
        };
        let games = super::finished::verify(&plan, finished)?;
        Ok((plan, games))
    }

    /// The first line of its stream.
    pub(crate) fn start(&self, finished: &Games) -> Start {
        Start {
            version: FORMAT_VERSION,
            game: self.kind.facts().name.to_owned(),
            players: self.bots.iter().map(|bot| bot.name.clone()).collect(),
            games: finished.len() + self.unplayed(finished).count(),
            seed: Some(self.seed.to_hex()),
            opening_list: self.openings.list.map(str::to_owned),
        }
    }

    /// This shard's games that are not among `finished`. Both games of a round are in one shard.
    pub(super) fn unplayed(&self, finished: &Games) -> impl Iterator<Item = Fixture> {
        let Shard { index: share, count } = self.shard;
        let is_wanted = move |index: &usize| {
            index / 2 % count as usize == share as usize && !finished.contains_key(index)
        };
        (0..self.schedule.games()).filter(is_wanted).map(|index| self.schedule.fixture(index))
    }

    /// A game at its opening. Its seed follows from the names, so it is the same whoever else plays.
    pub(super) fn open(&self, fixture: Fixture) -> Result<BoxedRecord, Refusal> {
        let names = fixture.bots.map(|bot| self.bots[bot].name.as_str());
        self.openings
            .start(fixture.round, self.seed.derive(&[names.black, names.white, &fixture.round.to_string()]))
    }

    pub(super) fn entry(
        &self,
        fixture: Fixture,
        Finished { record, result, moves, fault }: Finished,
    ) -> TournamentGame {
        TournamentGame {
            index: fixture.index as u32,
            round: fixture.round,
            opening: self.openings.transcript(fixture.round).to_owned(),
            black: self.bots[fixture.bots.black].name.clone(),
            white: self.bots[fixture.bots.white].name.clone(),
            result,
            transcript: record.transcript(),
            seed: record.seed().map(Seed::to_hex),
            fault,
            moves,
        }
    }
}

fn read_bots(request: &TournamentRequest, kind: Kind, limits: &Limits) -> Result<Vec<Bot>, Problem> {
    let count = request.bots.len();
    if !(2..=limits.bots as usize).contains(&count) {
        return Err(Problem::bad_request(format!(
            "`bots` has {count}, but a tournament takes from 2 to {}.",
            limits.bots
        )));
    }
    let specs = request.bots.iter().enumerate();
    let mut bots = specs
        .map(|(index, spec)| Bot::new(spec, &format!("bots[{index}]"), kind, limits))
        .collect::<Result<Vec<_>, _>>()?;
    number_default_names(&mut bots, &request.bots);
    let mut names = HashSet::new();
    if let Some(twin) = bots.iter().find(|bot| !names.insert(&bot.name)) {
        return Err(Problem::bad_request(format!("`bots` has two that are named {}.", quote(&twin.name))));
    }
    Ok(bots)
}

fn read_schedule(request: &TournamentRequest, limits: &Limits) -> Result<Schedule, Problem> {
    let default = if request.sprt.is_some() { DEFAULT_SPRT_GAMES.min(limits.games & !1) } else { 2 };
    let per_pair = within("games_per_pair", request.games_per_pair.unwrap_or(default), 2..=limits.games)?;
    if per_pair % 2 == 1 {
        return Err(Problem::bad_request(format!(
            "`games_per_pair` is {per_pair}, but must be even: each opening is played twice."
        )));
    }
    let schedule =
        Schedule::new(request.format.unwrap_or(Format::RoundRobin), request.bots.len(), per_pair / 2);
    let (games, most) = (schedule.games(), limits.games);
    if games > most as usize {
        return Err(Problem::bad_request(format!(
            "`bots` and `games_per_pair` make {games} games; the most is {most}."
        )));
    }
    Ok(schedule)
}
