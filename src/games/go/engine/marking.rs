//! The engine in the confirmation phase.

use super::goban::Goban;
use super::ownership::Ownership;
use super::pace::Pace;
use super::playout::play_out;
use super::prior::TRAINED;
use super::search::Search;
use crate::game::Side;
use crate::game::engine::{Budget, Ranked, Ranking};
use crate::game::rng::Rng;
use crate::games::go::bits::Cells;
use crate::games::go::confirmation::{Marks, Proposal};
use crate::games::go::position::Stage;
use crate::games::go::{Go, Move};

/// The playouts behind a judgement, at every level, and the fewest when time is up.
const PLAYOUTS: u32 = 1000;
const FEWEST_PLAYOUTS: u32 = 4;
/// A hold on a chain's points that leaves no room for another opinion.
const CLEAR: f32 = 0.5;
/// A hold on a chain by the other side above which no rescue is tried.
const HOPELESS: f32 = 0.95;
/// The playouts that try one rescue.
const RESCUE_PLAYOUTS: u32 = 48;
/// What a move costs that is not the engine's choice, so that the ranking tells them apart.
const DETOUR: f32 = 0.005;

/// The engine's view of a stopped board.
struct Judgement {
    marks: Marks,
    /// The stones whose status is beyond doubt.
    clear: Cells,
    /// The expected result for the side to move if play went on.
    value: f32,
    playouts: u32,
}

impl Judgement {
    fn new<const W: usize>(game: &Go, turn: Side, proposal: &Proposal, budget: &Budget) -> Judgement {
        let board = &game.board;
        let mut search = Search::<W>::new(game, turn, &TRAINED, 1, board.hash());
        let (mut playouts, mut results) = (0, 0.0);
        let pace = Pace::new(budget, board.size);
        while playouts < FEWEST_PLAYOUTS || playouts < PLAYOUTS && pace.has_time_for(0.5) {
            results += search.survey();
            playouts += 1;
        }
        let ownership = &search.ownership;
        let lost = ownership.dead(board) - proposal.alive;
        let is_in_doubt =
            |side: Side, chain: Cells| chain.meets(lost) && ownership.mean_hold(!side, chain) < HOPELESS;
        let unsettled = board.chains().filter(|&(side, chain)| {
            is_in_doubt(side, chain) && can_be_saved(&search.root, side, chain, budget)
        });
        let unsettled: Cells = unsettled.map(|(_, chain)| chain).collect();
        let dead = lost - unsettled;
        let shared = board.border(ownership.untouchable(board));
        let in_seki = board.chains().map(|(_, chain)| chain).filter(|chain| chain.meets(shared));
        let clear = board.chains().filter(|&(side, chain)| ownership.mean_hold(side, chain).abs() > CLEAR);
        Judgement {
            marks: Marks::with_seki_eyes(board, dead, in_seki.collect::<Cells>() - dead - proposal.alive),
            clear: clear.map(|(_, chain)| chain).collect::<Cells>() - unsettled,
            value: results / playouts as f32,
            playouts,
        }
    }

    /// A proposal is wrong where it has a clear chain wrong, in either side's favour, where it
    /// takes territory for seki, or where a doubtful chain costs the answering side the game.
    fn accepts(&self, game: &Go, proposal: &Proposal) -> bool {
        let (theirs, ours) = (proposal.marks, self.marks);
        let lead = |marks: &Marks| game.count(marks).lead(!proposal.proposer);
        theirs.dead & self.clear == ours.dead & self.clear
            && lead(&theirs) >= lead(&Marks { dead: theirs.dead, ..ours })
            && lead(&theirs).partial_cmp(&0.0) >= lead(&ours).partial_cmp(&0.0)
    }

    /// Takes back what is clearly wrong, which someone else may have marked, and then adds the rest.
    fn next_mark(&self, game: &Go, proposal: &Proposal) -> Move {
        let (board, marks) = (&game.board, proposal.marks);
        let cleared = board.without(self.marks.dead);
        let false_seki = marks.seki - cleared.flood(self.marks.seki, cleared.vacant());
        let false_seki = false_seki.first().filter(|_| self.playouts == PLAYOUTS);
        match (((marks.dead - self.marks.dead) & self.clear).first(), false_seki) {
            (Some(chain), _) => Move::Unmark(board.size.point(chain)),
            (None, Some(cell)) => Move::Unseki(board.size.point(cell)),
            (None, None) => proposal.step_towards(board, &self.marks),
        }
    }
}

/// Whether a chain is in atari, and would live if its owner moved first. The players stopped too
/// soon, and it is not dead until it has been captured.
fn can_be_saved<const W: usize>(stopped: &Goban<W>, owner: Side, chain: Cells, budget: &Budget) -> bool {
    let Some(stone) = chain.first().filter(|&stone| stopped.liberty_count(stone) == 1) else { return false };
    let mut start = stopped.clone();
    start.turn = owner;
    let rescues: Cells = start.counter_captures(owner, stone).chain([start.liberty(stone)]).collect();
    let mut rng = Rng::new(stone as u64);
    rescues.iter().filter(|&cell| start.is_legal(cell)).any(|cell| {
        let mut ownership = Ownership::new();
        while ownership.playouts() < RESCUE_PLAYOUTS {
            if budget.is_spent() {
                return false;
            }
            let mut goban = start.clone();
            goban.play_unchecked(cell);
            play_out(&mut goban, &mut rng, &mut Vec::new());
            ownership.add(&goban);
        }
        ownership.mean_hold(owner, chain) > 0.0
    })
}

/// Ranks legal moves of the confirmation phase.
pub(super) fn rank<const W: usize>(
    game: &Go,
    turn: Side,
    proposal: &Proposal,
    candidates: &[Move],
    budget: &Budget,
) -> Ranking<Move> {
    let judgement = Judgement::new::<W>(game, turn, proposal, budget);
    let wanted = match game.stage {
        Stage::Answering(_) if judgement.accepts(game, proposal) => Move::Accept,
        Stage::Answering(_) => Move::Dispute,
        _ => judgement.next_mark(game, proposal),
    };
    let ranked = |&chosen: &Move| {
        let is_right_mark = matches!(chosen, Move::Mark(point)
            if game.terms.size.cell(point).is_ok_and(|cell| judgement.marks.dead.contains(cell)));
        let cost = if chosen == wanted || is_right_mark { 0.0 } else { DETOUR };
        Ranked { chosen, score: super::as_score(judgement.value - cost), exact: false, line: vec![chosen] }
    };
    let mut moves: Vec<_> = candidates.iter().map(ranked).collect();
    moves.sort_by(|a, b| b.score.total_cmp(&a.score).then((b.chosen == wanted).cmp(&(a.chosen == wanted))));
    Ranking { moves, depth: 0, nodes: u64::from(judgement.playouts) }
}
