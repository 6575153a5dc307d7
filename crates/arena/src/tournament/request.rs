//! Checking a tournament request, and making a [`Plan`] of it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use outflank_engines::erased::GameType;
use outflank_rules::game::Setup;
use outflank_rules::game::text::quote;

use super::changes::{Settlement, Settlements};
use super::contest::{Contest, Field, Status, check_anchor};
use super::journal::Journal;
use super::openings::Openings;
use super::plan::Plan;
use crate::random::random_seed;
use crate::referee::bot::{Bot, number_default_names};
use crate::referee::clock::{Clock, DEFAULT_WARM_UP};
use crate::referee::play::check_seed_is_secret;
use crate::wire::contest::Format;
use crate::wire::limits::within;
use crate::wire::names::{appearance, is_name};
use crate::wire::referee::BotSpec;
use crate::wire::tournament::{Shard, TournamentRequest};
use crate::wire::{Limits, Problem};

const DEFAULT_CONCURRENCY: u32 = 16;
const DEFAULT_GAMES_PER_PAIR: u32 = 2;
const DEFAULT_SPRT_GAMES: u32 = 2000;

impl Plan {
    /// Checks a request that goes on from `journal`.
    pub(super) fn new(
        mut request: TournamentRequest,
        journal: &Journal,
        game_type: GameType,
        limits: &Limits,
    ) -> Result<Plan, Problem> {
        let Setup { seed, settings, .. } = request.take_setup()?;
        settings.check_declared(game_type.name, game_type.settings)?;

        if seed.is_none() && (!journal.is_empty() || request.shard.is_some()) {
            return Err(Problem::bad_field(
                "seed",
                "is needed with `finished` or `shard`, so that the schedule is the same.",
            ));
        }
        let seed = seed.unwrap_or_else(random_seed);

        let bots = read_bots(&request.bots, game_type, limits)?;
        check_names(&bots, journal)?;
        let has_dice_from_seed = request.dice_from_seed.unwrap_or(false);
        if has_dice_from_seed {
            check_seed_is_secret(&seed, game_type, &bots)?;
        }
        let format = request.format.unwrap_or_default();
        if request.sprt.is_some() && (bots.len() != 2 || request.shard.is_some() || format.has_stages()) {
            return Err(Problem::bad_field(
                "sprt",
                "compares exactly two bots, and cannot go with `shard`, a Swiss or a knockout.",
            ));
        }

        let settlements = Settlements::read(&request, &bots, journal)?;
        let staying_out = journal.withdrawn().filter(|name| settlements.of(name).is_none());
        let withdrawn =
            staying_out.chain(settlements.names(Settlement::Withdraw)).map(str::to_owned).collect();
        let contest = read_contest(&mut request, game_type, &bots, &withdrawn, journal, limits)?;

        let shard = request.shard.map(check_shard).transpose()?;
        let concurrency =
            within("concurrency", request.concurrency.unwrap_or(DEFAULT_CONCURRENCY), 1..=u32::MAX)?;
        let clock = Clock::new(request.clock(), DEFAULT_WARM_UP, limits)?;
        let identify =
            |bot: &Bot| bot.player.identity(&seed, bot.clock(clock)).with_version(bot.version()).into();

        // A bot that has gone by its address can move only by being given that address as its name.
        let was_unnamed: HashSet<_> =
            journal.start.iter().flat_map(|start| start.unnamed.iter().flatten()).collect();
        let unnamed = bots.iter().filter(|bot| bot.is_named_by_address() || was_unnamed.contains(&bot.name));
        Ok(Plan {
            game_type,
            identities: bots.iter().map(identify).collect(),
            unnamed: unnamed.map(|bot| bot.name.clone()).collect(),
            settlements,
            withdrawn,
            contest,
            clock,
            concurrency: concurrency.min(limits.concurrency) as usize,
            sprt: request.sprt,
            has_dice_from_seed,
            memory_limit: usize::MAX,
            is_live: request.live.unwrap_or(false),
            openings: match request.openings {
                Some(transcripts) => Openings::given(game_type, settings, transcripts, &seed, limits)?,
                None => Openings::drawn(game_type, settings, request.opening_list.as_deref(), &seed)?,
            },
            bots,
            seed,
            shard,
        })
    }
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

/// Refuses a name that the standings could not tell from another, or from a blank. Names that the journal has
/// already are let be, so that its tournament can go on.
fn check_names(bots: &[Bot], journal: &Journal) -> Result<(), Problem> {
    let involved = journal.involved();
    let listed = journal.start.iter().flat_map(|start| &start.players).map(|name| &**name);
    let stored: HashSet<&str> = listed.chain(involved.iter().copied()).collect();

    let staying = bots.iter().map(|bot| &*bot.name).filter(|name| stored.contains(name));
    let mut by_look: HashMap<String, &str> =
        staying.chain(involved.iter().copied()).map(|name| (appearance(name), name)).collect();
    for (index, Bot { name, .. }) in bots.iter().enumerate().filter(|(_, bot)| !stored.contains(&*bot.name)) {
        let look = appearance(name);
        let cause = if !is_name(name) {
            format!("{} cannot be a bot's name. Give the bot another.", quote(name))
        } else if look.is_empty() {
            "Its name has no visible character.".to_owned()
        } else if let Some(other) = by_look.insert(look, name) {
            format!("Its name, {}, looks the same as {}. Rename one of them.", quote(name), quote(other))
        } else {
            continue;
        };
        return Err(Problem::bad_request(cause).about("name").inside(&format!("bots[{index}]")));
    }
    Ok(())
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
    withdrawn: &BTreeSet<String>,
    journal: &Journal,
    limits: &Limits,
) -> Result<Contest, Problem> {
    let format = request.format.unwrap_or_default();
    let involved = journal.involved();
    let with_part = || withdrawn.iter().map(String::as_str).filter(|name| involved.contains(name));

    // A Swiss keeps the games of a bot that has withdrawn, even if it has left the list.
    let departed = with_part().filter(|_| format == Format::Swiss).map(Arc::from);
    let mut field = Field::new(bots.iter().map(|bot| bot.name.clone()).chain(departed));
    within("bots", field.len() as u32, 2..=limits.bots)?;
    for name in withdrawn {
        if format == Format::Knockout && field.place(name).is_none() && involved.contains(name.as_str()) {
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
