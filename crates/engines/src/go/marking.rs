//! The engine in the confirmation phase, where it judges life and death by the ownership map.

use outflank_rules::game::Side;
use outflank_rules::game::rng::Rng;
use outflank_rules::go::cells::Cells;
use outflank_rules::go::confirmation::{Marks, Proposal};
use outflank_rules::go::position::Stage;
use outflank_rules::go::{Counting, Go, Move};

use super::evaluation::Evaluation;
use super::goban::Goban;
use super::limits::Limits;
use super::network::Network;
use super::ownership::Ownership;
use super::playout::Playouts;
use super::value::{Reckoning, Value, as_points, as_score};
use crate::engine::{Budget, Effort, Ranked, Ranking};

/// The playouts behind a judgement, at every level, and the fewest when time is up.
const PLAYOUTS: u32 = 400;
const MIN_PLAYOUTS: u32 = 4;
/// Their weight in the ownership map, beside the network's.
const PLAYOUT_SHARE: f32 = 0.5;
/// The symmetries under which the network sees the board, with each side to move.
const VIEWS: usize = 4;
/// An ownership of a chain's points that leaves no room for another opinion.
const CLEAR: f32 = 0.5;
/// An ownership of a chain by the other side above which no rescue is tried.
const HOPELESS: f32 = 0.95;
/// The playouts that try one rescue.
const RESCUE_PLAYOUTS: u32 = 48;
/// What a move costs that is not the engine's choice, so that the ranking tells them apart.
const SECOND_CHOICE_COST: f32 = 0.01;

/// The engine's view of a stopped board.
struct Judgement {
    marks: Marks,
    /// The living stones that share a liberty which neither side dares to fill.
    in_seki: Cells,
    /// The stones whose status is beyond doubt.
    clear: Cells,
    ownership: Ownership,
    /// The value for the side to move.
    value: Value,
    playouts: u32,
}

impl Judgement {
    fn new(game: &Go, turn: Side, proposal: &Proposal, network: &Network, budget: &Budget) -> Judgement {
        let board = &game.board;
        let goban = Goban::new(game, turn);
        let limits = Limits::new(budget);
        let views = || (0..VIEWS).take_while(|&done| done == 0 || limits.has_time_for(6.0));
        let evaluation = Evaluation::new(network, &goban, views());

        // Either side may have the next move, if the marks are disputed.
        let mut ownership = evaluation.ownership.clone();
        ownership.blend(&Evaluation::new(network, &Goban::new(game, !turn), views()).ownership, 0.5);

        let mut rng = Rng::new(board.hash());
        let mut playouts = Playouts::none();
        while playouts.count() < MIN_PLAYOUTS || playouts.count() < PLAYOUTS && limits.has_time_for(0.5) {
            playouts.add_by_turns(&goban, &mut rng);
        }
        ownership.blend(&playouts.ownership(), PLAYOUT_SHARE);

        let mostly_captured = ownership.dead(board) - proposal.alive;
        let beside_seki_liberties = board.border(playouts.seki_liberties(board));
        let mut unsettled = Cells::NONE;
        let mut in_seki = Cells::NONE;
        let mut clear = Cells::NONE;
        for (side, chain) in board.chains() {
            let is_in_doubt = chain.meets(mostly_captured) && ownership.mean(!side, chain) < HOPELESS;
            if is_in_doubt && can_be_saved(&goban, side, chain, budget) {
                unsettled |= chain;
            } else if ownership.mean(side, chain).abs() > CLEAR {
                clear |= chain;
            }
            if chain.meets(beside_seki_liberties) {
                in_seki |= chain;
            }
        }

        let dead = mostly_captured - unsettled;
        let in_seki = in_seki - dead - proposal.alive;
        let marks = match game.counting() {
            Counting::Territory => Marks::with_seki_eyes(board, dead, in_seki),
            Counting::Area => Marks { dead, seki: Cells::NONE },
        };

        // A board with open borders would be played on, rather than counted as it stands.
        let score = game.count(&marks);
        let area = board.size.area();
        let value = if score.dame as usize <= area / 10 {
            Value::certain(score.lead(turn) as f32, area)
        } else {
            Value::expected(Reckoning::new(game, turn).lead(evaluation.area_lead), evaluation.spread, area)
        };
        Judgement { marks, in_seki, clear, ownership, value, playouts: playouts.count() }
    }

    /// A proposal is wrong where it has a clear chain wrong, in either side's favour, where it
    /// takes territory for seki, or where a doubtful chain costs the answering side the game.
    fn accepts(&self, game: &Go, proposal: &Proposal) -> bool {
        let theirs = proposal.marks;
        let ours = self.marks;
        let our_lead = |marks: &Marks| game.count(marks).lead(!proposal.proposer);

        let has_clear_chains_right = theirs.dead & self.clear == ours.dead & self.clear;
        let seki_costs_nothing = our_lead(&theirs) >= our_lead(&Marks { dead: theirs.dead, ..ours });
        let keeps_the_result = our_lead(&theirs).partial_cmp(&0.0) >= our_lead(&ours).partial_cmp(&0.0);
        has_clear_chains_right && seki_costs_nothing && keeps_the_result
    }

    /// Takes back what is clearly wrong, which someone else may have marked, and then adds the rest.
    fn next_mark(&self, game: &Go, proposal: &Proposal) -> Move {
        let board = &game.board;
        let falsely_dead = (proposal.marks.dead - self.marks.dead) & self.clear;
        if let Some(stone) = falsely_dead.first() {
            return Move::Unmark(board.size.point(stone));
        }

        // A hurried judgement may miss a seki, and is no ground for taking a mark back.
        let cleared = board.without(self.marks.dead);
        let false_seki = proposal.marks.seki - cleared.flood(self.marks.seki, cleared.vacant());
        if let Some(cell) = false_seki.first()
            && self.playouts == PLAYOUTS
        {
            return Move::Unseki(board.size.point(cell));
        }
        proposal.step_towards(board, &self.marks)
    }
}

/// Whether a chain is in atari, and would live if its owner moved first. The players stopped too
/// soon, and it is not dead until it has been captured.
fn can_be_saved(stopped: &Goban, owner: Side, chain: Cells, budget: &Budget) -> bool {
    let Some(stone) = chain.first().filter(|&stone| stopped.liberty_count(stone) == 1) else { return false };
    let mut start = stopped.clone();
    start.turn = owner;
    let rescues: Cells = start.counter_captures(owner, stone).chain([start.liberty(stone)]).collect();

    let mut rng = Rng::new(stone as u64);
    rescues.iter().filter(|&cell| start.is_legal(cell)).any(|cell| {
        let mut playouts = Playouts::none();
        while playouts.count() < RESCUE_PLAYOUTS {
            if budget.is_spent() {
                return false;
            }
            let mut goban = start.clone();
            goban.play_unchecked(cell);
            playouts.add(goban, &mut rng);
        }
        playouts.ownership().mean(owner, chain) > 0.0
    })
}

/// The stones in seki on a stopped board. The engine's marks do not show them, since a seki may have no eye
/// to mark.
pub(crate) fn stones_in_seki(game: &Go) -> Cells {
    let proposal = Proposal::new(Side::Black, &game.board);
    let network = Network::embedded(game.terms.size);
    Judgement::new(game, Side::Black, &proposal, network, &Budget::new(Effort::Level(1))).in_seki
}

/// Ranks legal moves of the confirmation phase.
pub(super) fn rank(
    game: &Go,
    turn: Side,
    proposal: &Proposal,
    candidates: &[Move],
    network: &Network,
    budget: &Budget,
) -> Ranking<Move> {
    let judgement = Judgement::new(game, turn, proposal, network, budget);
    let wanted = match game.stage {
        Stage::Answering(_) if judgement.accepts(game, proposal) => Move::Accept,
        Stage::Answering(_) => Move::Dispute,
        _ => judgement.next_mark(game, proposal),
    };

    let ranked = |&chosen: &Move| {
        let is_right_mark = matches!(chosen, Move::Mark(point)
            if game.terms.size.cell(point).is_ok_and(|cell| judgement.marks.dead.contains(cell)));
        let cost = if chosen == wanted || is_right_mark { 0.0 } else { SECOND_CHOICE_COST };
        let score = as_score(judgement.value.score - cost);
        Ranked { points: Some(as_points(judgement.value.lead)), ..Ranked::new(vec![chosen], score) }
    };
    let mut moves: Vec<_> = candidates.iter().map(ranked).collect();
    moves.sort_by(|a, b| b.score.total_cmp(&a.score).then((b.chosen == wanted).cmp(&(a.chosen == wanted))));
    let ownership = judgement.ownership.by_point(game.terms.size).into_iter().map(as_score).collect();
    Ranking { moves, depth: 0, nodes: u64::from(judgement.playouts), noise: 0.0, ownership: Some(ownership) }
}
