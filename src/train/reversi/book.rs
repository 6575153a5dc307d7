//! Growing the opening book where play is most likely to go.

use std::collections::{BTreeSet, HashMap};

use super::player::Player;
use crate::games::reversi::bits::Discs;
use crate::games::reversi::engine::DISC;
use crate::games::reversi::engine::book::{BOOK_DEPTH, Book};
use crate::games::reversi::engine::deepen::Reach;
use crate::games::reversi::square::Squares;

/// A line costs what its moves lose, and this much for each ply.
const COST_OF_A_PLY: i32 = DISC * 3 / 4;

/// Adds the cheapest position that is not in the book yet, and backs its value up.
pub(super) fn grow(book: &mut Book, player: &mut Player) {
    let Some(discs) = cheapest_unknown(book) else { return };
    player.table.age();
    // Placements take their scores from the positions that they lead to, which come first.
    let moves = if discs.free_centre() != 0 {
        Squares(discs.legal()).map(|square| (square, 0)).collect()
    } else {
        let findings = player.search(discs, Reach { depth: BOOK_DEPTH, solves_from: 0, ..Reach::UNLIMITED });
        findings.moves.iter().map(|root| (root.square, root.score)).collect()
    };
    book.0.insert(discs, moves);
    back_up(book, Discs::default(), &mut HashMap::new());
}

fn cheapest_unknown(book: &Book) -> Option<Discs> {
    let (mut queue, mut seen) = (BTreeSet::from([(0, Discs::default())]), BTreeSet::new());
    while let Some((cost, discs)) = queue.pop_first() {
        let Some(moves) = book.0.get(&discs) else { return Some(discs) };
        let best = moves.iter().map(|&(_, score)| score).max().filter(|_| seen.insert(discs));
        for (&(square, score), best) in moves.iter().zip(best.into_iter().cycle()) {
            // Any placement may be met, so the six starts are equally cheap.
            let step = if discs.free_centre() == 0 { best - score + COST_OF_A_PLY } else { 0 };
            let child = discs.played(square).canonical().0;
            if child.legal() != 0 {
                queue.insert((cost + step, child));
            }
        }
    }
    None
}

fn back_up(book: &mut Book, discs: Discs, values: &mut HashMap<Discs, i32>) -> Option<i32> {
    if let Some(&value) = values.get(&discs) {
        return Some(value);
    }
    let mut moves = book.0.get(&discs)?.clone();
    for (square, score) in &mut moves {
        *score = back_up(book, discs.played(*square).canonical().0, values).map_or(*score, |value| -value);
    }
    let value = moves.iter().map(|&(_, score)| score).max()?;
    book.0.insert(discs, moves);
    values.insert(discs, value);
    Some(value)
}

pub(super) fn text(book: &Book) -> String {
    let line = |(discs, moves): (&Discs, &Vec<_>)| {
        let moves: String = moves.iter().map(|(square, score)| format!(" {square}:{score}")).collect();
        format!("{:x} {:x}{moves}\n", discs.own, discs.other)
    };
    book.0.iter().map(line).collect::<BTreeSet<String>>().into_iter().collect()
}
