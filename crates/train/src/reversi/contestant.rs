//! The engine as one side of an experiment: its weights, its constants, and its work for a move.

use std::path::Path;
use std::time::Duration;

use outflank_engines::reversi::iteration::Limits;
use outflank_engines::reversi::model::Model;
use outflank_engines::reversi::root::RootMove;
use outflank_engines::reversi::search::Search;
use outflank_engines::reversi::table::Table;
use outflank_engines::reversi::tuning::{Constant, Tuning};
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::square::Square;

use super::player::{self, Player, root_moves};

const TABLE_MEGABYTES: usize = 4;

/// The work for each move. Neither kind depends on what else the machine is doing.
#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Work {
    /// The nodes for each move. The result is repeatable, but takes no account of what a node costs.
    #[arg(long, default_value_t = 10_000)]
    pub nodes: u64,
    /// The thread's CPU time for each move, in place of nodes.
    #[arg(long, value_name = "MICROSECONDS", conflicts_with = "nodes")]
    pub cpu_us: Option<u64>,
}

pub(super) struct Contestant {
    pub model: Model,
    table: Table,
    work: Work,
}

impl Contestant {
    /// With no `weights`, it has the embedded ones.
    pub(super) fn new(weights: Option<&Path>, tuning: Tuning, work: Work) -> Result<Contestant, String> {
        let weights = weights.map_or_else(|| Ok(Model::embedded_weights()), player::read_weights)?;
        let mut model = Model::new(weights);
        model.tuning = tuning;
        Ok(Contestant { model, table: Table::new(TABLE_MEGABYTES), work })
    }

    /// Drops what earlier searches found.
    pub(super) fn forget(&mut self) {
        self.table.forget();
    }

    /// The best move in a position where the mover has one.
    pub(super) fn search(&mut self, discs: Discs) -> RootMove {
        self.table.age();
        let deadline = self.work.cpu_us.map(|micros| cpu_time() + Duration::from_micros(micros));
        let is_late = || deadline.is_some_and(|deadline| cpu_time() >= deadline);
        let nodes = if deadline.is_some() { u64::MAX } else { self.work.nodes };

        let budget = Player::budget();
        let search = Search::new(&self.model, &self.table, &budget, Limits { nodes, ..Limits::NONE });
        Search { interrupt: Some(&is_late), ..search }.run(discs, root_moves(discs)).moves[0]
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

pub(super) fn constant_named(name: &str) -> Result<&'static Constant, String> {
    Tuning::CONSTANTS.iter().find(|constant| constant.name == name).ok_or_else(|| {
        let names: Vec<_> = Tuning::CONSTANTS.iter().map(|constant| constant.name).collect();
        format!("`{name}` is not one of the search's constants, which are {}", names.join(", "))
    })
}

/// Reads changes to the engine's constants, such as `aspiration=200,reply_penalty=80`.
pub(super) fn parse_tuning(text: &str) -> Result<Tuning, String> {
    let mut tuning = Tuning::BEST;
    for change in text.split(',').filter(|change| !change.is_empty()) {
        let (name, value) = change.split_once('=').ok_or(format!("`{change}` is not NAME=VALUE"))?;
        let Constant { range, field, .. } = constant_named(name)?;
        *field(&mut tuning) = (value.parse().ok().filter(|value| range.contains(value))).ok_or(format!(
            "`{name}` must be a whole number from {} to {}",
            range.start(),
            range.end()
        ))?;
    }
    Ok(tuning)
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
