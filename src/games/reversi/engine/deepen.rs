//! Iterative deepening: ever deeper passes, then ever surer ones to the end of the game.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use super::Knowledge;
use super::root::RootMove;
use super::searcher::{Claims, Pass, Searched, Searcher, Shared, Stopped};
use super::table::Table;
use crate::game::engine::{Budget, Effort, Goal};
use crate::games::reversi::bits::{Discs, InstructionSet, Kernel, with_kernel};
use crate::games::reversi::square::Square;

/// Other threads join in once the search has grown past this many nodes.
const NODES_BEFORE_HELP: u64 = 20_000;
/// Midgame passes end this many plies before the game does.
const MIDGAME_STOPS_SHORT: u32 = 10;
/// The empty squares from which each selective pass is made, and its confidence.
const SELECTIVE_PASSES: [(u32, u8); 4] = [(17, 6), (20, 17), (25, 22), (30, 27)];

/// How far a search goes, if its budget lasts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    /// The deepest midgame pass.
    pub depth: u32,
    /// The most empty squares at which it searches to the end.
    pub solves_from: u32,
    pub nodes: u64,
}

impl Reach {
    pub(crate) const UNLIMITED: Reach = Reach { depth: 60, solves_from: 64, nodes: u64::MAX };

    fn passes(self, empties: u32) -> Vec<Pass> {
        if empties > self.solves_from {
            return (1..=self.depth.min(empties)).map(Pass::Midgame).collect();
        }
        // Each pass costs a small part of the next, and leaves it good moves and a good guess.
        let depth = if empties < 10 { 1 } else { (empties - MIDGAME_STOPS_SHORT).max(2).min(self.depth) };
        let selective = SELECTIVE_PASSES.into_iter().filter(|&(from, _)| empties >= from);
        let selective = selective.map(|(_, confidence)| Pass::Selective(confidence));
        (1..=depth).map(Pass::Midgame).chain(selective).chain([Pass::Exact]).collect()
    }
}

/// Everything that one search needs but the position.
pub(crate) struct Search<'a> {
    pub set: InstructionSet,
    pub knowledge: &'a Knowledge,
    pub table: &'a Table,
    pub budget: &'a Budget,
    pub reach: Reach,
    /// Whether to work out the play that is expected after each move reported.
    pub wants_lines: bool,
}

pub(crate) struct Findings {
    /// The best move alone, or every move and best first, as the goal says.
    pub moves: Vec<RootMove>,
    /// For each of `moves`, where they were wanted.
    pub lines: Vec<Vec<Square>>,
    /// The last pass that was finished.
    pub pass: Pass,
    pub nodes: u64,
}

impl Search<'_> {
    /// Searches `moves`, which are legal and at least one.
    pub(crate) fn run(&self, discs: Discs, moves: Vec<RootMove>) -> Findings {
        let shared = Shared {
            knowledge: self.knowledge,
            table: self.table,
            budget: self.budget,
            node_limit: self.reach.nodes,
            pass_is_done: AtomicBool::new(false),
            claims: (self.threads() > 1).then(Claims::new),
        };
        with_kernel!(self.set, |kernel| self.deepen(kernel, &shared, discs, moves))
    }

    fn threads(&self) -> usize {
        if matches!(self.budget.effort, Effort::Level(_)) { 1 } else { self.budget.threads.max(1) }
    }

    fn deepen<K: Kernel>(
        &self,
        kernel: K,
        shared: &Shared,
        discs: Discs,
        mut moves: Vec<RootMove>,
    ) -> Findings {
        let began = Instant::now();
        let mut team: Vec<_> = (0..self.threads()).map(|_| Searcher::new(kernel, shared)).collect();
        let mut finished = Pass::Midgame(0);
        for pass in self.reach.passes(discs.empty_count()) {
            let members = if team[0].nodes < NODES_BEFORE_HELP { 1 } else { team.len() };
            if run_together(&mut team[..members], discs, &mut moves, pass).is_err() {
                break;
            }
            finished = pass;
            if self.budget.goal == Goal::EveryMove || pass == Pass::Midgame(1) {
                moves[1..].sort_by_key(|root| Reverse(root.score));
            }
            // A midgame pass that starts this late would not finish even its first move.
            if let (Effort::Until(deadline), Pass::Midgame(_)) = (self.budget.effort, pass)
                && began.elapsed() > deadline.saturating_duration_since(began).mul_f32(0.7)
            {
                break;
            }
        }
        match self.budget.goal {
            Goal::BestMove => moves.truncate(1),
            Goal::EveryMove => moves.sort_by_key(|root| Reverse(root.score)),
        }
        let lines = moves.iter().filter(|_| self.wants_lines).map(|root| team[0].line(discs, root)).collect();
        Findings { moves, lines, pass: finished, nodes: team.iter().map(|member| member.nodes).sum() }
    }
}

/// Every member runs the whole pass; claims and the table keep them from repeating each other's
/// work. The first to finish has the answer.
fn run_together<K: Kernel>(
    team: &mut [Searcher<K>],
    discs: Discs,
    moves: &mut Vec<RootMove>,
    pass: Pass,
) -> Searched<()> {
    let [leader, helpers @ ..] = team else { return Err(Stopped) };
    if helpers.is_empty() {
        return leader.run_pass(discs, moves, pass);
    }
    let pass_is_done = &leader.shared.pass_is_done;
    let run = |member: &mut Searcher<K>, mut moves: Vec<RootMove>| {
        let outcome = member.run_pass(discs, &mut moves, pass);
        pass_is_done.store(true, Relaxed);
        (outcome, moves)
    };
    let (outcome, searched) = std::thread::scope(|scope| {
        // A helper that the system cannot start is done without.
        let start = |helper| {
            let moves = moves.clone();
            std::thread::Builder::new().spawn_scoped(scope, move || run(helper, moves)).ok()
        };
        let running: Vec<_> = helpers.iter_mut().filter_map(start).collect();
        let own = run(leader, moves.clone());
        let others = running.into_iter().filter_map(|helper| helper.join().ok());
        others.fold(own, |best, other| if best.0.is_err() && other.0.is_ok() { other } else { best })
    });
    pass_is_done.store(false, Relaxed);
    *moves = searched;
    outcome
}
