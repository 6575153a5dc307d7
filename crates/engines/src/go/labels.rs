//! What the network's trainer needs to know of a position. Every list has an entry for each point,
//! row by row from the top left.

use outflank_compute::math;
use outflank_rules::game::rng::Rng;
use outflank_rules::game::{Game, Side};
use outflank_rules::go::board::Board;
use outflank_rules::go::cells::Cells;
use outflank_rules::go::{Go, Move};

use super::choice::Choice;
use super::evaluation::Evaluation;
pub use super::evaluation::{SYMMETRIES, points_under};
use super::goban::{Goban, PASS};
use super::limits::Limits;
use super::network::Network;
pub use super::ownership::for_side;
use super::planes::{self, Planes};
use super::playout::Playouts;
use super::search::{MAX_CHILDREN, Search};
pub use super::temperature::Temperature;
use super::tuning::Tuning;
use super::value::Reckoning;
use super::{Player, gumbel};
use crate::engine::{Budget, Effort};
use crate::tuning::Tunable;

/// What a penalty of 1 takes from the logarithm of a drawn move's odds.
const PENALTY_WEIGHT: f32 = 20.0;
const JUDGING_PLAYOUTS: u32 = 12;

/// A recorded game, which is played through without checking its moves.
pub struct Replay(Goban);

impl Replay {
    pub fn new(board: &Board, turn: Side) -> Replay {
        Replay(Goban::with_stones(board, turn))
    }

    pub fn turn(&self) -> Side {
        self.0.turn
    }

    /// Plays a legal stone on the point with this index, or else passes.
    pub fn play(&mut self, point: Option<usize>) {
        self.0.play_unchecked(point.map_or(PASS, |point| self.0.size.cell_at_index(point)));
    }

    /// The network's input.
    pub fn planes(&self) -> Vec<Planes> {
        planes::describe(&self.0)
    }

    /// What the network expects here.
    pub fn expectation(&self, network: &Network, rng: &mut Rng) -> Expectation {
        Expectation::of(&Evaluation::new(network, &self.0, [rng.below(SYMMETRIES)]), &self.0)
    }
}

/// What Black can expect of a position.
#[derive(Clone)]
pub struct Expectation {
    pub ownership: Vec<f32>,
    pub area_lead: f32,
}

impl Expectation {
    fn of(evaluation: &Evaluation, goban: &Goban) -> Expectation {
        let ownership = evaluation.ownership.by_point(goban.size);
        Expectation { ownership, area_lead: for_side(goban.turn, evaluation.area_lead) }
    }
}

/// The place of a stone's point in the lists.
pub fn index(game: &Go, chosen: Move) -> Option<usize> {
    let Move::Play(point) = chosen else { return None };
    let size = game.terms.size;
    size.cell(point).ok().map(|cell| size.index(cell))
}

/// The lead in area that Black has where, with `turn` to move, it leads the game by `black_lead`.
pub fn area_lead(game: &Go, turn: Side, black_lead: f32) -> f32 {
    black_lead - for_side(turn, Reckoning::new(game, turn).lead(0.0))
}

/// Three opinions of which stones are dead: that of the network and playouts together, and each one's own.
pub fn dead_stones(game: &Go, turn: Side, network: &Network, rng: &mut Rng) -> [Cells; 3] {
    let goban = Goban::new(game, turn);
    let by_network = Evaluation::new(network, &goban, [rng.below(SYMMETRIES)]).ownership;
    let mut playouts = Playouts::none();
    while playouts.count() < JUDGING_PLAYOUTS {
        playouts.add_by_turns(&goban, rng);
    }

    let mut together = playouts.ownership();
    together.blend(&by_network, 0.4);
    [together, by_network, playouts.ownership()].map(|ownership| ownership.dead(&game.board))
}

/// How a move of self-play is chosen.
#[derive(Clone, Copy)]
pub enum Manner {
    /// It is drawn by the network's priors.
    Drawn(Temperature),
    /// It is searched for, with about so many visits.
    Searched(u32),
}

/// What a player makes of a position.
pub struct Study {
    pub planes: Vec<Planes>,
    pub expectation: Expectation,
    /// How unsure the network is of the lead, in points.
    pub spread: f32,
    /// The probabilities that a search gives the moves.
    pub policy: Option<Vec<f32>>,
    /// The stone to play, unless nothing is left to play for.
    pub stone: Option<Move>,
}

/// Studies a position of the playing phase. The network is told no komi, so a search plays as if the komi
/// made this position level, however the game stands.
pub fn study(game: &Go, turn: Side, network: &Network, manner: Manner, rng: &mut Rng) -> Study {
    let legal = game.legal();
    // A playout's opinion is to be no part of a label. With one view the search has no wariness either, and so
    // can teach the network what its priors do not know.
    let player = Player { network, tuning: Tuning { playout_weight: 0, ..Tuning::BEST } };
    let one_view = Budget::new(Effort::Level(1));
    let mut root = Choice { game, turn, candidates: &legal, player }.root(&Limits::new(&one_view), rng);

    let planes = std::mem::take(&mut root.evaluation.planes);
    let mut expectation = Expectation::of(&root.evaluation, &root.goban);
    let spread = root.evaluation.spread;
    let (place, policy) = match manner {
        _ if root.endgame.is_over() => (None, None),
        Manner::Drawn(temperature) => {
            // The last move is the pass, and a stone is still open.
            let stones = &root.moves[..legal.len() - 1];
            let priors: Vec<f32> = stones.iter().map(|node| node.prior).collect();
            let penalised = temperature.odds(&priors).into_iter().zip(stones);
            let odds: Vec<f32> =
                penalised.map(|(odds, node)| odds * math::exp(-PENALTY_WEIGHT * node.penalty)).collect();
            (Some(rng.weighted(&odds)), None)
        }
        Manner::Searched(visits) => {
            let level = root.evaluation.area_lead;
            root.reckoning = Reckoning::level_at(level);
            let max_nodes = legal.len() + (MAX_CHILDREN + 1) * (visits as usize + 16);
            let search = Search::new(game, player, root, max_nodes);
            let (place, shares) = gumbel::improve(&search, visits, rng);
            expectation.area_lead =
                for_side(turn, level + search.findings().tree.root_moves()[place].value.lead);

            let mut policy = vec![0.0; planes.len()];
            for (&chosen, share) in legal.iter().zip(shares) {
                if let Some(point) = index(game, chosen) {
                    policy[point] = share;
                }
            }
            (Some(place), Some(policy))
        }
    };
    let stone = place.map(|place| legal[place]).filter(|&chosen| chosen != Move::Pass);
    Study { planes, expectation, spread, policy, stone }
}
