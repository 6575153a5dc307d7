//! What the network's trainer needs to know of a position. Every list has an entry for each point,
//! row by row from the top left.

use super::choice;
use super::endgame::Endgame;
use super::evaluation::{Evaluation, SYMMETRIES};
use super::goban::{Goban, PASS};
use super::network::Network;
use super::ownership::Ownership;
use super::planes::{self, Planes};
use super::playout::play_out;
pub use super::temperature::Temperature;
use outflank_rules::game::rng::Rng;
use outflank_rules::game::{Game, Side};
use outflank_rules::go::{Go, Move};

use crate::engine::{Budget, Effort};

const SETTLING_PLAYOUTS: u32 = 12;

/// The network's input, with `turn` to move.
pub fn planes(game: &Go, turn: Side) -> Vec<Planes> {
    for_size!(game, W => planes::describe(&Goban::<W>::new(game, turn)))
}

/// The place of a stone's point in the lists.
pub fn index(game: &Go, chosen: Move) -> Option<usize> {
    let Move::Play(point) = chosen else { return None };
    let size = game.terms.size;
    size.cell(point).ok().map(|cell| size.index(cell))
}

/// Black's ownership, from -1 to 1, by playouts from a game's last position with `turn` to move.
pub fn final_ownership(game: &Go, turn: Side, playouts: u32, rng: &mut Rng) -> Vec<f32> {
    for_size!(game, W => {
        let start = Goban::<W>::new(game, turn);
        let mut ownership = Ownership::new();
        while ownership.playouts() < playouts {
            let mut goban = start.clone();
            play_out(&mut goban, rng);
            ownership.add(&goban);
        }
        game.terms.size.cells().iter().map(|cell| ownership.of(Side::Black, cell)).collect()
    })
}

/// Whether every border is closed, so that playouts can say who owns what.
pub fn is_settled(game: &Go, turn: Side, rng: &mut Rng) -> bool {
    for_size!(game, W => {
        let goban = Goban::<W>::new(game, turn);
        let mut ownership = Ownership::new();
        while ownership.playouts() < SETTLING_PLAYOUTS {
            ownership.add_playout(&goban, rng);
        }
        Endgame::new(game, &goban, &ownership, &stone_cells(game)).is_over()
    })
}

/// A stone that fills no eye, drawn by the network's priors.
pub fn drawn_move(
    game: &Go,
    turn: Side,
    network: &Network,
    temperature: Temperature,
    rng: &mut Rng,
) -> Option<Move> {
    for_size!(game, W => {
        let goban = Goban::<W>::new(game, turn);
        let evaluation = Evaluation::new(network, &goban, [rng.below(SYMMETRIES)].into_iter());
        let mut cells = stone_cells(game);
        cells.retain(|&cell| !goban.fills_eye(cell));
        let place = temperature.draw(&evaluation.policy(&cells), rng)?;
        Some(Move::Play(game.terms.size.point(cells[place])))
    })
}

/// The most visited move of a search, and each point's share of the visits.
pub fn searched_move(game: &Go, turn: Side, network: &Network, visits: u64, seed: u64) -> (Move, Vec<f32>) {
    let size = game.terms.size;
    let legal = game.legal();
    let budget = Budget { variety: Some(seed), ..Budget::new(Effort::Nodes(visits)) };
    let moves = for_size!(game, W => {
        let (search, _) = choice::search::<W>(game, turn, &legal, network, &budget);
        search.tree().root_moves().to_vec()
    });

    let total: u32 = moves.iter().map(|node| node.visits).sum();
    let mut shares = vec![0.0; size.area()];
    for node in moves.iter().filter(|node| node.cell() != PASS) {
        shares[size.index(node.cell())] = node.visits as f32 / total as f32;
    }
    let best = (0..moves.len()).max_by_key(|&place| moves[place].visits).unwrap_or(0);
    (legal[best], shares)
}

fn stone_cells(game: &Go) -> Vec<usize> {
    game.legal().into_iter().filter_map(|legal| game.terms.size.cell(legal.point()?).ok()).collect()
}
