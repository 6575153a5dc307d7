//! A tournament request, checked.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use outflank_engines::erased::{BoxedRecord, GameType};
use outflank_rules::game::text::quote;
use outflank_rules::game::{BySide, Refusal, Seed, Setup};

use super::changes::{Settlement, Settlements};
use super::contest::{Contest, Field, Games, Status, check_anchor};
use super::draw::Draw;
use super::footprint::MemoryNeed;
use super::openings::Openings;
use super::pairings::StoredPairings;
use super::schedule::Fixture;
use super::sprt::Sprt;
use super::verify;
use crate::random::random_seed;
use crate::referee::bot::{Bot, number_default_names};
use crate::referee::clock::{Clock, DEFAULT_WARM_UP};
use crate::referee::play::{FinishedGame, check_seed_is_secret};
use crate::wire::conditions::{BotIdentity, Conditions};
use crate::wire::contest::Format;
use crate::wire::limits::within;
use crate::wire::referee::BotSpec;
use crate::wire::stream::{FORMAT_VERSION, Start};
use crate::wire::tournament::{Shard, SprtSpec, TournamentGame, TournamentRequest};
use crate::wire::{Limits, Problem};

const DEFAULT_CONCURRENCY: u32 = 16;
const DEFAULT_GAMES_PER_PAIR: u32 = 2;
const DEFAULT_SPRT_GAMES: u32 = 2000;

/// All that decides which games a tournament has, and how they are played.
pub struct Plan {
    pub game_type: GameType,
    pub bots: Vec<Bot>,
    /// In the order of `bots`.
    pub(super) identities: Vec<Arc<BotIdentity>>,
    pub(super) settlements: Settlements,
    /// Before any stage is paired. Its field is `bots`, and then any that have withdrawn and left that list.
    pub(super) draw: Draw,
    pub(super) openings: Openings,
    pub(super) seed: Seed,
    pub(super) clock: Clock,
    /// Games at once, over all bots.
    pub(super) concurrency: usize,
    pub(super) sprt: Option<Sprt>,
    sprt_spec: Option<SprtSpec>,
    shard: Option<Shard>,
    /// Whether the observer is told of each move.
    pub(super) is_live: bool,
}

impl Plan {
    /// The plan, and the games of it that the request shows to be finished.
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
            draw: Draw::new(contest, seed.clone(), stored),
            clock,
            concurrency: concurrency.min(limits.concurrency) as usize,
            sprt: request.sprt.map(Sprt::new).transpose()?,
            sprt_spec: request.sprt,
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

    /// The first line of its stream.
    pub fn start_line(&self, finished: &Games) -> Start {
        let contest = &self.draw.contest;
        Start {
            version: FORMAT_VERSION,
            game: self.game_type.name.to_owned(),
            players: contest.field.names.clone(),
            games: finished.len() + self.games_to_come(finished),
            seed: Some(self.seed.to_hex()),
            opening_list: self.openings.list.map(str::to_owned),
            format: Some(contest.format),
            games_per_pair: Some(2 * contest.rounds),
            stages: (contest.format == Format::Swiss).then_some(contest.stages),
            unnamed: Some(self.unnamed()),
            sprt: self.sprt_spec,
        }
    }

    /// The bots whose names are their addresses or commands.
    pub(super) fn unnamed(&self) -> Vec<Arc<str>> {
        self.bots.iter().filter(|bot| bot.is_named_by_address()).map(|bot| bot.name.clone()).collect()
    }

    /// In a Swiss or a knockout, as if every bot played, and no pairing were level.
    fn games_to_come(&self, finished: &Games) -> usize {
        let contest = &self.draw.contest;
        if contest.format.has_stages() {
            (2 * contest.rounds as usize * contest.pairs()).saturating_sub(finished.len())
        } else {
            self.draw.unplayed(finished).filter(|&fixture| self.is_in_shard(fixture)).count()
        }
    }

    /// Both games of a round are in one shard; and in stages, where a pair's rounds decide what follows, all are.
    pub(super) fn is_in_shard(&self, fixture: Fixture) -> bool {
        let unit = if self.draw.contest.format.has_stages() { fixture.pair } else { fixture.index / 2 };
        self.shard.is_none_or(|Shard { index, count }| unit % count as usize == index as usize)
    }

    pub(super) fn is_shard(&self) -> bool {
        self.shard.is_some()
    }

    pub fn memory_need(&self, finished: &Games) -> MemoryNeed {
        MemoryNeed::of(self, finished.values(), self.games_to_come(finished))
    }

    /// A game at its opening. Its seed follows from the names, so it is the same whoever else plays.
    pub(super) fn start_game(
        &self,
        bots: BySide<usize>,
        stage: u32,
        round: u32,
    ) -> Result<BoxedRecord, Refusal> {
        let contest = &self.draw.contest;
        let names = bots.map(|bot| &*contest.field.names[bot]);
        let seed = self.seed.derive(&[names.black, names.white, &round.to_string()]);
        self.openings.start(contest.opening_number(stage, round), seed)
    }

    /// A game as the report lists it.
    pub(super) fn entry(&self, fixture: Fixture, game: FinishedGame) -> TournamentGame {
        let Fixture { index, stage, round, bots, .. } = fixture;
        let conditions = Conditions {
            black: self.identities[bots.black].clone(),
            white: self.identities[bots.white].clone(),
            settings: self.openings.settings_of(game.record.as_ref()),
        };
        TournamentGame {
            index: index as u32,
            stage,
            round,
            opening: self.openings.transcript(self.draw.contest.opening_number(stage, round)).clone(),
            black: self.bots[bots.black].name.clone(),
            white: self.bots[bots.white].name.clone(),
            result: game.result,
            transcript: game.record.transcript().into_boxed_str().into_string(),
            seed: game.record.seed().map(Seed::to_hex),
            fault: game.fault,
            moves: game.moves,
            conditions: Some(conditions),
        }
    }
}

/// The hash that each of a request's bots will have, for a journal to compare with its rulings.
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
