//! What the trainer learns from: a search's opinion of every move of a 9x9 position.

use super::choice::run_search;
use super::features::{Features, describe};
use super::limits::Limits;
use super::prior::Prior;
use super::search::Search;
use super::tree::Tree;
use crate::game::Game;
use crate::game::engine::{Budget, Effort, Goal};
use crate::games::go::{Go, Move};

/// One stone that could be played.
pub(crate) struct Candidate {
    pub chosen: Move,
    pub features: Features,
    pub visits: f32,
}

/// A searched position.
pub(crate) struct Sample {
    pub candidates: Vec<Candidate>,
    /// The expected result for the side to move, from 0 to 1.
    pub value: f32,
}

impl Sample {
    /// `None` where no stone can be played.
    pub(crate) fn new(game: &Go, prior: &Prior, level: u8, seed: u64) -> Option<Sample> {
        let size = game.terms.size;
        let turn = game.turn()?;
        let cells: Vec<usize> =
            game.legal().iter().filter_map(|legal| size.cell(legal.point()?).ok()).collect();
        if cells.is_empty() {
            return None;
        }

        let mut search = Search::<2>::new(game, turn, prior, 1 << 18, seed);
        let budget = Budget::new(Effort::Level(level));
        run_search(&mut search, &cells, Limits::new(&budget, size), Goal::BestMove);

        // Ownership is estimated afresh, because the search's own gives away the move that it preferred.
        let mut fresh = Search::<2>::new(game, turn, prior, 1, !seed);
        for _ in 0..64 {
            fresh.ownership_playout();
        }

        let candidates = search.tree.children(Tree::ROOT).iter().map(|node| Candidate {
            chosen: Move::Play(size.point(usize::from(node.cell))),
            features: describe(&fresh.root, &fresh.ownership, usize::from(node.cell)),
            visits: node.visits(),
        });
        let root = search.tree.nodes[Tree::ROOT].direct;
        Some(Sample { candidates: candidates.collect(), value: root.sum / root.count })
    }
}
