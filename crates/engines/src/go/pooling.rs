//! Pooling, by which a point learns of others that are beyond the reach of the convolutions.
//!
//! Between the two layers of a block, the last channels of each point may be replaced by a summary of a group
//! of points. That takes no weights.

use outflank_compute::convolution::CHANNELS;

use super::planes::{Planes, STONES};

/// How many channels are pooled, and the first of them.
pub const POOLED: usize = 16;
pub const FIRST_POOLED: usize = CHANNELS - POOLED;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pooling {
    /// Each stone takes the maximum over its chain, since a chain lives or dies whole.
    ChainMax,
    /// Each point takes the maximum over the board: how urgent the most urgent place is, for example.
    BoardMax,
    /// Each point takes the mean over the board: how far the game has come, for example.
    BoardMean,
}

impl Pooling {
    /// The pooling of a layer's outputs.
    pub fn after(layer: usize) -> Option<Pooling> {
        match layer {
            3 | 7 | 11 | 15 => Some(Pooling::ChainMax),
            5 => Some(Pooling::BoardMean),
            13 => Some(Pooling::BoardMax),
            _ => None,
        }
    }

    /// The point that stands for the group of `point`, given the leaders of the chains.
    #[inline(always)]
    pub fn group_of(self, point: usize, chain_leaders: &[usize]) -> usize {
        if self == Pooling::ChainMax { chain_leaders[point] } else { 0 }
    }
}

/// For each point of a square board, the first point of its chain. An empty point stands for itself.
pub fn chain_leaders(planes: &[Planes]) -> Vec<usize> {
    let lines = planes.len().isqrt();
    let mut leaders: Vec<usize> = (0..planes.len()).collect();
    let mut unvisited = Vec::new();
    for first in 0..planes.len() {
        let colour = planes[first] & STONES;
        if colour != 0 && leaders[first] == first {
            unvisited.push(first);
        }
        while let Some(point) = unvisited.pop() {
            let column = point % lines;
            let left = (column > 0).then(|| point - 1);
            let right = (column + 1 < lines).then_some(point + 1);
            let below = Some(point + lines).filter(|&below| below < planes.len());
            for next in [point.checked_sub(lines), left, right, below].into_iter().flatten() {
                if planes[next] & STONES == colour && leaders[next] != first {
                    leaders[next] = first;
                    unvisited.push(next);
                }
            }
        }
    }
    leaders
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_is_joined_round_corners_but_not_across_an_edge_or_a_diagonal() {
        let own = 1 << STONES.trailing_zeros();
        let stone = |point| [own, STONES - own, 0]["XO.".find(point).unwrap()];
        let planes: Vec<Planes> = ["X.XO", "XXX.", "O..X", "X.X."].concat().chars().map(stone).collect();
        assert_eq!(chain_leaders(&planes), [0, 1, 0, 3, 0, 0, 0, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
    }
}
