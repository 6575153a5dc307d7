//! What the trainer learns from: a search's opinion of every move of a 9x9 position.

use super::choice::think;
use super::features::{Features, describe};
use super::goban::PASS;
use super::pace::Pace;
use super::prior::Prior;
use super::search::Search;
use super::tree::Tree;
use crate::game::Game;
use crate::game::engine::{Budget, Effort, Goal};
use crate::games::go::{Go, Move};

/// One stone that could be played.
pub(crate) struct Example {
    pub chosen: Move,
    pub features: Features,
    pub visits: f32,
}

/// A searched position.
pub(crate) struct Lesson {
    pub examples: Vec<Example>,
    /// The expected result for the side to move, from 0 to 1.
    pub value: f32,
}

impl Lesson {
    /// `None` where no stone can be played.
    pub(crate) fn new(game: &Go, prior: &Prior, level: u8, seed: u64) -> Option<Lesson> {
        let size = game.terms.size;
        let cells: Vec<usize> =
            game.legal().iter().filter_map(|legal| size.cell(legal.point()?).ok()).collect();
        let mut search =
            Search::<2>::new(game, game.turn().filter(|_| !cells.is_empty())?, prior, 1 << 18, seed);
        let budget = Budget::new(Effort::Level(level));
        think(&mut search, &cells, Pace::new(&budget, size), Goal::BestMove);

        // Ownership is surveyed afresh, because the search's own gives away the move that it preferred.
        let mut fresh = Search::<2>::new(game, search.root.turn, prior, 1, !seed);
        for _ in 0..64 {
            fresh.survey();
        }
        let stones = search.tree.children(Tree::ROOT).iter().filter(|node| usize::from(node.cell) != PASS);
        let examples = stones.map(|node| Example {
            chosen: Move::Play(size.point(usize::from(node.cell))),
            features: describe(&fresh.root, &fresh.ownership, usize::from(node.cell)),
            visits: node.own.count,
        });
        let root = search.tree.nodes[Tree::ROOT].own;
        Some(Lesson { examples: examples.collect(), value: root.sum / root.count })
    }
}
