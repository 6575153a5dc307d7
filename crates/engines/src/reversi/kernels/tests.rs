//! The fast bitboard code against a slow, obvious implementation.

use outflank_compute::{InstructionSet, Portable, with_simd};
use outflank_rules::game::rng::Rng;
use outflank_rules::reversi::bits::{Discs, reflect};
use outflank_rules::reversi::square::{Square, Squares};

use super::*;
use crate::reversi::batch::{Batch, Child, Hints};

fn slow_flips(discs: Discs, square: Square) -> u64 {
    let bit = |column: i32, row: i32| {
        if (0..8).contains(&column) && (0..8).contains(&row) { 1u64 << (row * 8 + column) } else { 0 }
    };
    let mut flips = 0;
    for (across, down) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
        let (mut column, mut row) = (square.column() as i32 + across, square.row() as i32 + down);
        let mut run = 0;
        while bit(column, row) & discs.other != 0 {
            run |= bit(column, row);
            (column, row) = (column + across, row + down);
        }
        if bit(column, row) & discs.own != 0 {
            flips |= run;
        }
    }
    flips
}

/// Boards from nearly empty to nearly full, and from even to lopsided.
fn random_boards() -> impl Iterator<Item = Discs> {
    let mut rng = Rng::new(1);
    (0..6000).map(move |_| {
        let filled = rng.unit().sqrt();
        let share = rng.unit();
        let mut discs = Discs::default();
        for square in Squares(!0) {
            if rng.unit() < filled {
                *(if rng.unit() < share { &mut discs.own } else { &mut discs.other }) |= square.bit();
            }
        }
        discs
    })
}

#[test]
fn every_kernel_agrees_with_the_slow_rules() {
    for discs in random_boards() {
        let expected: Vec<u64> = Squares(discs.empty()).map(|square| slow_flips(discs, square)).collect();
        let legal = Squares(discs.empty()).zip(&expected).filter(|(_, flips)| **flips != 0);
        let moves = legal.fold(0, |set, (square, _)| set | square.bit());
        for set in InstructionSet::available() {
            with_simd!(set, |kernel| {
                let flips: Vec<u64> =
                    Squares(discs.empty()).map(|square| kernel.flips(discs, square)).collect();
                assert_eq!((kernel.moves(discs), &flips), (moves, &expected), "{set:?} on {discs:?}");
            });
        }
    }
}

#[test]
fn every_kernel_batches_the_legal_moves_in_one_order() {
    for discs in random_boards() {
        let hints =
            Hints { odd: discs.own.rotate_left(9), remembered: Portable.moves(discs) & discs.other >> 1 };
        let orders = InstructionSet::available().into_iter().map(|set| {
            let (mut moves, mut children) = (Portable.moves(discs), Vec::new());
            while moves != 0 {
                children.extend(with_simd!(set, |kernel| Batch::take(kernel, discs, &mut moves, hints)));
            }
            children
        });
        let orders: Vec<Vec<Child>> = orders.collect();
        assert!(orders.iter().all(|order| *order == orders[0]), "{discs:?}");

        assert_eq!(orders[0].iter().map(|child| child.square.bit()).sum::<u64>(), Portable.moves(discs));
        for child in &orders[0] {
            let after = discs.after(child.square, slow_flips(discs, child.square));
            assert_eq!((child.discs, child.moves), (after, Portable.moves(after)));
        }
    }
}

#[test]
fn the_last_move_is_counted_as_it_flips() {
    for (discs, square) in random_boards().zip(Squares(!0).cycle()) {
        let own = discs.own & !square.bit();
        let full = Discs { own, other: !own ^ square.bit() };
        assert_eq!(count_last_flips(own, square), slow_flips(full, square).count_ones() as i32);
    }
}

#[test]
fn stable_discs_survive_any_filling_of_the_board() {
    let mut rng = Rng::new(2);
    let mut found = 0;
    for mut discs in random_boards() {
        let stable = stable_discs(discs);
        found += stable.count_ones();
        let mut order: Vec<Square> = Squares(discs.empty()).collect();
        rng.shuffle(&mut order);
        for square in order {
            discs = discs.passed().after(square, slow_flips(discs.passed(), square));
        }
        assert_eq!(discs.own & stable, stable);
    }
    assert!(found > 10_000, "only {found} stable discs were found");
}

#[test]
fn the_eight_symmetries_keep_the_rules() {
    let images: std::collections::HashSet<u64> = (0..8).map(|symmetry| reflect(0b10, symmetry)).collect();
    assert_eq!(images.len(), 8);
    for discs in random_boards().take(200) {
        let (image, symmetry) = discs.canonical();
        assert_eq!(image.legal(), reflect(discs.legal(), symmetry));
    }
}
