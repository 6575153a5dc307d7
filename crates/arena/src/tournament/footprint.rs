//! Estimating the memory that a tournament takes, which grows with its games and their moves.

use super::contest::{Contest, Games};
use super::plan::Plan;
use crate::pool::memory::Footprint;
use crate::referee::play::CALL_BYTES;
use crate::wire::contest::Format;
use crate::wire::referee::Fault;
use crate::wire::tournament::TournamentGame;

/// A game takes this much without its moves: its entries in the queue, the run and the report, its result and
/// its seed.
const GAME_BYTES: usize = 950;
/// A usual move takes this much in the list of moves, in the transcript, and among its bot's times.
const MOVE_BYTES: usize = 16;
/// A pair takes this much in the schedule and the queue, and for its tally and its result.
const PAIR_BYTES: usize = 800;
/// While a stage of a Swiss is paired, each cell of the matrix of costs takes this much.
const MATCHING_BYTES: usize = 200;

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
pub struct MemoryNeed {
    /// The bytes for the plan and for the games in play, which do not grow during the run.
    fixed: usize,
    expected_by_games: usize,
    held_by_games: usize,
}

impl Plan {
    /// Estimates the memory that a run takes, if it goes on from the `finished` games.
    pub fn memory_need(&self, finished: &Games) -> MemoryNeed {
        let unplayed = self.games_to_come(finished);
        let size = self.openings.game_size;
        let slots: usize = self.bots.iter().map(|bot| bot.concurrency as usize).sum();
        let at_once = self.concurrency.min(slots / 2).min(unplayed);
        let callers = self.bots.iter().filter(|bot| !bot.player.is_built_in()).count();

        // Every bot's warm-up call may be under way at once. Most are answered in a few bytes.
        let warm_ups = callers * CALL_BYTES / 8;
        let in_play = at_once * (size.bytes_in_play + callers.min(1) * CALL_BYTES);
        let bots: usize = self.bots.iter().map(Footprint::footprint).sum();
        let fixed = bots + self.openings.footprint() + of_pairing(&self.pairer.contest) + warm_ups + in_play;

        let held_by_games = finished.values().map(Footprint::footprint).sum();
        let each_game = GAME_BYTES + size.transcript_bytes + size.moves * MOVE_BYTES;
        MemoryNeed { fixed, expected_by_games: held_by_games + unplayed * each_game, held_by_games }
    }
}

impl MemoryNeed {
    pub(super) fn add(&mut self, game: &TournamentGame) {
        self.held_by_games += game.footprint();
    }

    pub fn bytes(self) -> usize {
        self.fixed + self.expected_by_games.max(self.held_by_games)
    }
}
