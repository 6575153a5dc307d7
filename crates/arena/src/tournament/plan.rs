//! A checked tournament request, and the games that follow from it.

use std::sync::Arc;

use outflank_engines::erased::{BoxedRecord, GameType};
use outflank_rules::game::{BySide, Refusal, Seed};

use super::changes::Settlements;
use super::contest::Games;
use super::formats::pairer::Pairer;
use super::formats::schedule::Fixture;
use super::openings::Openings;
use super::sequential_test::SequentialTest;
use crate::referee::bot::Bot;
use crate::referee::clock::Clock;
use crate::referee::play::FinishedGame;
use crate::wire::conditions::{BotIdentity, Conditions};
use crate::wire::contest::Format;
use crate::wire::stream::{FORMAT_VERSION, Start};
use crate::wire::tournament::{Shard, TournamentGame};

/// All that decides which games a tournament has, and how they are played.
pub struct Plan {
    pub game_type: GameType,
    pub bots: Vec<Bot>,
    /// Each bot's identity, in the order of `bots`.
    pub(super) identities: Vec<Arc<BotIdentity>>,
    pub(super) settlements: Settlements,
    /// The pairer as it is before any stage is paired. Its field is `bots`, followed by any bots that have
    /// withdrawn and left that list.
    pub(super) pairer: Pairer,
    pub(super) openings: Openings,
    pub(super) seed: Seed,
    pub(super) clock: Clock,
    /// The most games that are played at once, over all bots.
    pub(super) concurrency: usize,
    pub(super) sprt: Option<SequentialTest>,
    pub(super) shard: Option<Shard>,
    /// Whether the observer is told of each move.
    pub(super) is_live: bool,
}

impl Plan {
    /// Returns the line that begins the run's stream and its journal.
    pub fn start_line(&self, finished: &Games) -> Start {
        let contest = &self.pairer.contest;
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
            sprt: self.sprt.as_ref().map(|test| test.spec),
        }
    }

    /// Returns the bots that were given no name, and so go by their addresses or commands.
    pub(super) fn unnamed(&self) -> Vec<Arc<str>> {
        self.bots.iter().filter(|bot| bot.is_named_by_address()).map(|bot| bot.name.clone()).collect()
    }

    /// Counts the games that this run has yet to play. A Swiss or a knockout is counted as if every bot
    /// played, and no pairing were level.
    pub(super) fn games_to_come(&self, finished: &Games) -> usize {
        let contest = &self.pairer.contest;
        if contest.format.has_stages() {
            (2 * contest.rounds as usize * contest.pairs()).saturating_sub(finished.len())
        } else {
            self.pairer.unplayed(finished).filter(|&fixture| self.is_in_shard(fixture)).count()
        }
    }

    /// Says whether a game is this shard's to play. Both games of a round go to one shard. In a Swiss or a
    /// knockout all of a pair's games do, since their results decide whether it plays more.
    pub(super) fn is_in_shard(&self, fixture: Fixture) -> bool {
        let unit = if self.pairer.contest.format.has_stages() { fixture.pair } else { fixture.index / 2 };
        self.shard.is_none_or(|Shard { index, count }| unit % count as usize == index as usize)
    }

    /// Starts a game from its opening. Its seed follows from the bots' names and the round, so it is the same
    /// whoever else plays.
    pub(super) fn start_game(
        &self,
        bots: BySide<usize>,
        stage: u32,
        round: u32,
    ) -> Result<BoxedRecord, Refusal> {
        let contest = &self.pairer.contest;
        let names = bots.map(|bot| &*contest.field.names[bot]);
        let seed = self.seed.derive(&[names.black, names.white, &round.to_string()]);
        self.openings.start(contest.opening_number(stage, round), seed)
    }

    /// Turns a finished game into the form that the report lists.
    pub(super) fn tournament_game(&self, fixture: Fixture, game: FinishedGame) -> TournamentGame {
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
            opening: self.openings.transcript(self.pairer.contest.opening_number(stage, round)).clone(),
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
