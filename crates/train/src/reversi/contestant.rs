//! The engine as one side of an experiment: its weights, its constants, and its work for a move.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use outflank_engines::clock::{Allowance, GameClocks, TimeLeft};
use outflank_engines::reversi::iteration::Limits;
use outflank_engines::reversi::model::Model;
use outflank_engines::reversi::pace::{self, Pace};
use outflank_engines::reversi::root::RootMove;
use outflank_engines::reversi::search::Search;
use outflank_engines::reversi::table::Table;
use outflank_engines::reversi::tuning::Tuning;
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::square::Square;

use super::player::{self, Player, root_moves};

const TABLE_MEGABYTES: usize = 4;

/// The work for each move. No kind depends on what else the machine is doing.
#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Work {
    /// The nodes for each move. The result is repeatable, but takes no account of what a node costs.
    #[arg(long, default_value_t = 10_000)]
    pub nodes: u64,
    /// The thread's CPU time for each move, in place of nodes.
    #[arg(long, value_name = "MICROSECONDS", conflicts_with = "nodes")]
    pub cpu_us: Option<u64>,
    /// The thread's CPU time for each side's whole game, in place of nodes.
    #[arg(long, value_name = "MILLISECONDS", conflicts_with_all = ["nodes", "cpu_us"])]
    pub clock_ms: Option<u64>,
}

pub(super) struct Contestant {
    pub model: Model,
    table: Table,
    work: Work,
    /// What is left of the time for the game, if it has a clock.
    clock: Option<Duration>,
}

impl Contestant {
    /// With no `weights`, it has the embedded ones.
    pub(super) fn new(weights: Option<&Path>, tuning: Tuning, work: Work) -> Result<Contestant, String> {
        let weights = weights.map_or_else(|| Ok(Model::embedded_weights()), player::read_weights)?;
        let mut model = Model::new(weights);
        model.tuning = tuning;
        Ok(Contestant { model, table: Table::new(TABLE_MEGABYTES), work, clock: None })
    }

    /// Drops what earlier searches found, and winds up the clock.
    pub(super) fn forget(&mut self) {
        self.table.forget();
        self.clock = self.work.clock_ms.map(Duration::from_millis);
    }

    /// The best move in a position where the mover has one.
    pub(super) fn search(&mut self, discs: Discs) -> RootMove {
        self.table.age();
        let allowance = self.allowance(discs);
        let began = cpu_time();
        let is_settled = AtomicBool::new(false);
        let is_late =
            || is_settled.load(Relaxed) || allowance.is_some_and(|time| cpu_time() - began >= time.most);
        let nodes = if allowance.is_some() { u64::MAX } else { self.work.nodes };

        // The engine paces itself by elapsed time, so this does the same by CPU time.
        let mut pace = Pace::default();
        let mut observe = |iteration, best, _| {
            if let Some(usual) = allowance.and_then(|time| time.usual) {
                let last_start = pace.last_start(iteration, best, usual, &self.model.tuning);
                is_settled.store(cpu_time() - began > last_start, Relaxed);
            }
        };

        let budget = Player::budget();
        let search = Search::new(&self.model, &self.table, &budget, Limits { nodes, ..Limits::NONE });
        let search = Search { interrupt: Some(&is_late), ..search };
        let best = search.run_observed(discs, root_moves(discs), &mut observe).moves[0];
        self.clock = self.clock.map(|left| left.saturating_sub(cpu_time() - began));
        best
    }

    fn allowance(&self, discs: Discs) -> Option<Allowance> {
        let Some(own) = self.clock else {
            return self.work.cpu_us.map(Duration::from_micros).map(Allowance::fixed);
        };
        let clocks = GameClocks { own, opponent: None, increment: Duration::ZERO };
        let time = TimeLeft { for_move: own, clocks: Some(clocks) };
        Some(pace::allowance(time, discs.empty_count(), &self.model.tuning))
    }

    fn choose(&mut self, discs: Discs) -> Square {
        let legal = discs.legal();
        if legal.count_ones() == 1 { Square::first_of(legal) } else { self.search(discs).square }
    }
}

/// Plays from `opening` twice, once with each side to move. Returns `first`'s final disc differences.
pub(super) fn play_round(opening: Discs, first: &mut Contestant, second: &mut Contestant) -> [i32; 2] {
    [play(opening, first, second), -play(opening, second, first)]
}

/// The final disc difference for the side that moves first.
fn play<'a>(mut discs: Discs, mut mover: &'a mut Contestant, mut waiter: &'a mut Contestant) -> i32 {
    mover.forget();
    waiter.forget();
    let mut sign = 1;
    while discs.legal() | discs.passed().legal() != 0 {
        discs = if discs.legal() == 0 { discs.passed() } else { discs.played(mover.choose(discs)) };
        (mover, waiter, sign) = (waiter, mover, -sign);
    }
    sign * discs.final_score()
}

/// The share of a round's points that its disc differences earn, from 0 to 1.
pub(super) fn share_of_points(differences: [i32; 2]) -> f64 {
    f64::from(2 + differences[0].signum() + differences[1].signum()) / 4.0
}

/// The CPU time that this thread has used.
#[cfg(unix)]
pub(super) fn cpu_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    time.try_into().expect("a thread's CPU time is not negative")
}

/// Elapsed time stands in for CPU time, so the machine must be idle.
#[cfg(not(unix))]
pub(super) fn cpu_time() -> Duration {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    START.elapsed()
}
