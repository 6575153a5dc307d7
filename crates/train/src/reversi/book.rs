//! Growing the opening book where play is most likely to go, by drop-out expansion.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use outflank_engines::engine::Goal;
use outflank_engines::reversi::book::{BOOK_DEPTH, Book};
use outflank_engines::reversi::iteration::Limits;
use outflank_engines::reversi::score::DISC;
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::square::Squares;

use super::player::Player;
use crate::Outcome;
use crate::checkpoint::write_whole;

/// A line costs what its moves lose, and this much for each ply.
const COST_OF_A_PLY: i32 = DISC * 3 / 4;

pub(super) fn grow_file(file: &Path, positions: usize, player: &mut Player) -> Outcome {
    let stored = if file.exists() { std::fs::read_to_string(file)? } else { String::new() };
    let mut book = Book::read(&stored).ok_or("the file is not a book")?;

    player.budget.goal = Goal::EveryMove;
    for _ in book.0.len()..positions {
        grow(&mut book, player);
        write_whole(file, text(&book).as_bytes())?;
    }
    Ok(())
}

/// Adds the cheapest position that is not in the book yet, and backs its value up.
fn grow(book: &mut Book, player: &mut Player) {
    let Some(discs) = cheapest_unknown(book) else { return };
    player.table.age();

    // Placements take their scores from the positions that they lead to, which come first.
    let moves = if discs.free_centre() != 0 {
        Squares(discs.legal()).map(|square| (square, 0)).collect()
    } else {
        let result = player.search(discs, Limits { depth: BOOK_DEPTH, solves_from: 0, ..Limits::NONE });
        result.moves.iter().map(|root| (root.square, root.score)).collect()
    };
    book.0.insert(discs, moves);
    back_up(book, Discs::default(), &mut HashMap::new());
}

/// Dijkstra's search from the empty board, to the first position that the book lacks.
fn cheapest_unknown(book: &Book) -> Option<Discs> {
    let mut queue = BTreeSet::from([(0, Discs::default())]);
    let mut seen = BTreeSet::new();
    while let Some((cost, discs)) = queue.pop_first() {
        let Some(moves) = book.0.get(&discs) else { return Some(discs) };
        if !seen.insert(discs) {
            continue;
        }

        let best = moves.iter().map(|&(_, score)| score).max().unwrap_or(0);
        for &(square, score) in moves {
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

/// Negamax over the book: a move into it takes the value of the position that it reaches.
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

fn text(book: &Book) -> String {
    let line = |(discs, moves): (&Discs, &Vec<_>)| {
        let moves: String = moves.iter().map(|(square, score)| format!(" {square}:{score}")).collect();
        format!("{:x} {:x}{moves}\n", discs.own, discs.other)
    };
    book.0.iter().map(line).collect::<BTreeSet<String>>().into_iter().collect()
}
