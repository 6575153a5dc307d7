//! Estimating the memory that a tournament takes, which grows with its games and their moves.

use super::Tournament;
use super::contest::Contest;
use crate::pool::memory::Footprint;
use crate::pool::resources::Resources;
use crate::referee::play::CALL_BYTES;
use crate::wire::Problem;
use crate::wire::contest::Format;
use crate::wire::referee::Fault;
use crate::wire::tournament::TournamentGame;

/// A game takes this much without its moves: its entries in the queue, the run and the report, its result and
/// its seed.
const GAME_BYTES: usize = 1125;
/// A usual move takes this much in the list of moves, in the transcript, and among its bot's times.
const MOVE_BYTES: usize = 16;
/// A pair takes this much in the schedule and the queue, and for its tally and its result.
const PAIR_BYTES: usize = 1400;
/// While a stage of a Swiss is paired, each cell of the matrix of costs takes this much.
const MATCHING_BYTES: usize = 200;
/// A sequential test usually stops long before its limit, so at most this many games are expected of one.
const EXPECTED_SPRT_GAMES: usize = 2000;
/// A command leaves this share of its process's memory to the engine and the allocator, in percent.
const SPARE_PERCENT: usize = 35;

impl Footprint for TournamentGame {
    fn footprint(&self) -> usize {
        let times = self.moves.len() * size_of::<f32>();
        let fault = self.fault.as_deref().map_or(0, Fault::footprint);
        GAME_BYTES + self.transcript.capacity() + self.moves.bytes() + times + fault
    }
}

impl Footprint for Fault {
    fn footprint(&self) -> usize {
        let texts = [&self.detail, &self.board].into_iter().chain(&self.reply).chain(&self.legal);
        size_of::<Fault>() + texts.map(|text| 2 * size_of::<String>() + text.len()).sum::<usize>()
    }
}

/// Returns the bytes that it takes to pair a field, and to count its pairs' results.
pub(super) fn of_pairing(contest: &Contest) -> usize {
    let matching =
        if contest.format == Format::Swiss { contest.field.len().pow(2) * MATCHING_BYTES } else { 0 };
    contest.pairs() * PAIR_BYTES + matching
}

/// What a run reserves: all that it is expected to need, or more once its games have outgrown that.
#[derive(Clone, Copy)]
pub(super) struct MemoryNeed {
    /// The bytes for the plan and for the games in play, which do not grow during the run.
    fixed: usize,
    expected_by_games: usize,
    held_by_games: usize,
    limit: usize,
}

impl Tournament {
    /// Holds the run to the memory that this process has, and refuses it at once if it cannot fit. A server has
    /// its allowance for that instead.
    pub fn limit_to_process(&mut self) -> Result<(), Problem> {
        let memory = Resources::of_process().memory.min(address_space());
        self.plan.memory_limit = memory / 100 * (100 - SPARE_PERCENT);
        self.memory_need().check()
    }

    /// Estimates the memory that the run takes.
    pub(super) fn memory_need(&self) -> MemoryNeed {
        let plan = &self.plan;
        let unplayed = self.games_to_come().min(plan.sprt.map_or(usize::MAX, |_| EXPECTED_SPRT_GAMES));
        let size = plan.openings.game_size;
        let slots: usize = plan.bots.iter().map(|bot| bot.concurrency as usize).sum();
        let at_once = plan.concurrency.min(slots / 2).min(unplayed);
        let callers = plan.bots.iter().filter(|bot| !bot.player.is_built_in()).count();

        // Every bot's warm-up call may be under way at once. Most are answered in a few bytes.
        let warm_ups = callers * CALL_BYTES / 8;
        let in_play = at_once * (size.bytes_in_play + callers.min(1) * CALL_BYTES);
        let bots: usize = plan.bots.iter().map(Footprint::footprint).sum();
        let fixed = bots + plan.openings.footprint() + of_pairing(&plan.contest) + warm_ups + in_play;

        let held_by_games = self.finished().values().map(Footprint::footprint).sum();
        let each_game = GAME_BYTES + size.transcript_bytes + size.moves * MOVE_BYTES;
        MemoryNeed {
            fixed,
            expected_by_games: held_by_games + unplayed * each_game,
            held_by_games,
            limit: plan.memory_limit,
        }
    }
}

impl Footprint for Tournament {
    fn footprint(&self) -> usize {
        self.memory_need().bytes()
    }
}

#[cfg(target_os = "linux")]
fn address_space() -> usize {
    rlimit::Resource::AS.get().ok().and_then(|(soft, _)| soft.try_into().ok()).unwrap_or(usize::MAX)
}

#[cfg(not(target_os = "linux"))]
fn address_space() -> usize {
    usize::MAX
}

impl MemoryNeed {
    pub(super) fn add(&mut self, game: &TournamentGame) {
        self.held_by_games += game.footprint();
    }

    pub(super) fn check(self) -> Result<(), Problem> {
        if self.bytes() > self.limit {
            return Err(Problem::too_large(format!(
                "The tournament needs about {} MB of memory, and there are {} MB for it. Play fewer games, split \
                 them into shards, or give it more memory.",
                self.bytes() >> 20,
                self.limit >> 20
            )));
        }
        Ok(())
    }

    pub(super) fn bytes(self) -> usize {
        self.fixed + self.expected_by_games.max(self.held_by_games)
    }
}
