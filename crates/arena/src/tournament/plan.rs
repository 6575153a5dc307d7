//! A checked tournament request, and the games that follow from it.

use std::collections::BTreeSet;
use std::sync::Arc;

use outflank_engines::erased::{BoxedRecord, GameType};
use outflank_rules::game::{BySide, Refusal, Seed};

use super::changes::Settlements;
use super::contest::Contest;
use super::formats::schedule::Fixture;
use super::openings::Openings;
use crate::random::random_seed;
use crate::referee::bot::Bot;
use crate::referee::clock::Clock;
use crate::referee::play::FinishedGame;
use crate::wire::conditions::{BotIdentity, Conditions};
use crate::wire::contest::Format;
use crate::wire::stream::{FORMAT_VERSION, Start};
use crate::wire::tournament::{Shard, SprtSpec, TournamentGame};

/// All that decides which games a tournament has, and how they are played.
pub struct Plan {
    pub game_type: GameType,
    pub bots: Vec<Bot>,
    /// Each bot's identity, in the order of `bots`.
    pub(super) identities: Vec<Arc<BotIdentity>>,
    /// The bots whose names are addresses, which are never published.
    pub(super) unnamed: Vec<Arc<str>>,
    pub(super) settlements: Settlements,
    /// The bots that have withdrawn, by this request or an earlier one.
    pub(super) withdrawn: BTreeSet<String>,
    /// Its field is `bots`, followed in a Swiss by any bots that have withdrawn and left that list.
    pub(super) contest: Contest,
    pub(super) openings: Openings,
    pub(super) seed: Seed,
    pub(super) clock: Clock,
    /// The most games that are played at once, over all bots.
    pub(super) concurrency: usize,
    pub(super) sprt: Option<SprtSpec>,
    /// Whether the dice follow from `seed` even where a bot that is not built in could learn it.
    pub(super) has_dice_from_seed: bool,
    /// The most bytes that the run may come to hold, where no reservation limits that.
    pub(super) memory_limit: usize,
    pub(super) shard: Option<Shard>,
    /// Whether the observer is told of each move.
    pub(super) is_live: bool,
}

impl Plan {
    /// Returns the `start` line of a run that will end with this many `games`.
    pub(super) fn start_line(&self, games: usize) -> Start {
        let contest = &self.contest;
        let built_in = self.bots.iter().filter(|bot| bot.player.is_built_in());
        Start {
            version: FORMAT_VERSION,
            game: self.game_type.name.to_owned(),
            players: contest.field.names.clone(),
            games,
            seed: Some(self.seed.to_hex()),
            opening_list: self.openings.list.map(str::to_owned),
            format: Some(contest.format),
            games_per_pair: Some(2 * contest.rounds),
            stages: (contest.format == Format::Swiss).then_some(contest.stages),
            unnamed: Some(self.unnamed.clone()),
            built_in: Some(built_in.map(|bot| bot.name.clone()).collect()),
            sprt: self.sprt,
            ..Start::default()
        }
    }

    /// Says whether a game is this shard's to play. Both games of a round go to one shard. In a Swiss or a
    /// knockout all of a pair's games do, since their results decide whether it plays more.
    pub(super) fn is_in_shard(&self, fixture: Fixture) -> bool {
        let unit = if self.contest.format.has_stages() { fixture.pair } else { fixture.index / 2 };
        self.shard.is_none_or(|Shard { index, count }| unit % count as usize == index as usize)
    }

    /// Says whether either of two bots is anything but the built-in engine.
    pub(super) fn has_outsider(&self, BySide { black, white }: BySide<usize>) -> bool {
        [black, white].iter().any(|&bot| self.bots.get(bot).is_none_or(|bot| !bot.player.is_built_in()))
    }

    /// Returns a game's seed as it follows from the bots' names and the round, so it is the same whoever else
    /// plays.
    pub(super) fn derived_seed(&self, bots: BySide<usize>, round: u32) -> Seed {
        let names = bots.map(|bot| &*self.contest.field.names[bot]);
        self.seed.derive(&[names.black, names.white, &round.to_string()])
    }

    /// Starts a game from its opening. The tournament's seed is stored and printed, so a game in which a bot
    /// could use it to foretell the dice has a fresh seed, which nothing shows until the game is over.
    pub(super) fn start_game(
        &self,
        bots: BySide<usize>,
        stage: u32,
        round: u32,
    ) -> Result<BoxedRecord, Refusal> {
        let is_fresh = self.game_type.rolls_dice && !self.has_dice_from_seed && self.has_outsider(bots);
        let seed = if is_fresh { random_seed() } else { self.derived_seed(bots, round) };
        self.openings.start(self.contest.opening_number(stage, round), seed)
    }

    /// Turns a game that bots with these `identities` have finished into the form that is stored.
    pub(super) fn tournament_game(
        &self,
        fixture: Fixture,
        game: FinishedGame,
        identities: BySide<Arc<BotIdentity>>,
    ) -> TournamentGame {
        let conditions = Conditions {
            black: identities.black,
            white: identities.white,
            settings: self.openings.settings_of(game.record.as_ref()),
        };
        let opening = self.openings.transcript(self.contest.opening_number(fixture.stage, fixture.round));
        game.into_stored(
            fixture,
            fixture.bots.map(|bot| self.bots[bot].name.clone()),
            opening.clone(),
            conditions,
        )
    }
}

impl FinishedGame {
    /// Returns the game as a journal stores it.
    pub(super) fn into_stored(
        self,
        Fixture { index, stage, round, .. }: Fixture,
        BySide { black, white }: BySide<Arc<str>>,
        opening: Arc<str>,
        conditions: Conditions,
    ) -> TournamentGame {
        TournamentGame {
            index: index as u32,
            game_id: Some(self.game_id),
            stage,
            round,
            opening,
            black,
            white,
            result: self.result,
            transcript: self.record.transcript().into_boxed_str().into_string(),
            seed: self.record.seed().map(Seed::to_hex),
            fault: self.fault,
            moves: self.moves,
            conditions: Some(conditions),
        }
    }
}
