//! Lists of tournament openings: random play that leaves a level position.

use std::collections::HashSet;

use outflank_engines::reversi::score::DISC;
use outflank_rules::game::rng::Rng;
use outflank_rules::reversi::bits::Discs;

use super::player::{Player, random_move};

/// Openings end with this many empty squares: eight moves after the centre is filled.
const EMPTIES: u32 = 52;
/// Each search in turn must find the position within so many discs of level.
const FILTERS: [(u32, i32); 3] = [(4, 5), (8, 3), (12, 2)];

/// Move lists from `start`, to positions that are distinct under every symmetry.
pub(super) fn generate(player: &mut Player, start: Discs, count: usize, seed: u64) -> Vec<String> {
    let mut rng = Rng::new(seed);
    let mut seen = HashSet::new();
    let mut openings = Vec::new();
    while openings.len() < count {
        let mut discs = start;
        let mut moves = String::new();
        while discs.empty_count() > EMPTIES && discs.legal() != 0 {
            let square = random_move(discs, &mut rng);
            discs = discs.played(square);
            moves += &square.to_string();
        }

        player.table.age();
        let is_level =
            |&(depth, margin): &(u32, i32)| player.best(discs, depth, 0).score.abs() <= margin * DISC;
        if discs.legal() != 0 && seen.insert(discs.canonical().0) && FILTERS.iter().all(is_level) {
            openings.push(moves);
        }
    }
    openings
}
