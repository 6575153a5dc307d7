//! Local reading: liberties after a move, ladders and killing shapes.

use std::hint::select_unpredictable;

use outflank_rules::game::Side;
use outflank_rules::go::cells::Cells;

use super::goban::{Goban, PASS};

/// The most points in an eye space that one move can reduce to a single eye.
const MAX_NAKADE_POINTS: usize = 6;

impl Goban {
    /// The neighbours of a cell that hold a stone of this side.
    pub(super) fn touching(&self, side: Side, cell: usize) -> impl Iterator<Item = usize> {
        self.pattern(cell).directions_to(side).map(move |direction| self.neighbours(cell)[direction])
    }

    /// The cells on which the side to move may play without filling an eye.
    pub(super) fn playable(&self) -> impl Iterator<Item = usize> {
        let vacancies = self.vacancies().iter().map(|&cell| usize::from(cell));
        vacancies.filter(|&cell| self.is_legal(cell) && !self.fills_eye(cell))
    }

    /// The liberties that a stone of `side` on a vacant cell would have. Of the stones that it
    /// captures, only those next to it are counted.
    pub(super) fn liberties_after(&self, side: Side, cell: usize) -> Cells {
        let captured = self.touching(!side, cell).filter(|&enemy| self.liberty_count(enemy) == 1);
        captured.fold(self.joined_liberties(side, cell), Cells::with)
    }

    /// The same, leaving captures aside.
    #[inline(always)]
    pub(super) fn joined_liberties(&self, side: Side, cell: usize) -> Cells {
        let mut liberties = self.vacant_neighbours(cell);
        // `PASS` has no liberties, and stands in for a neighbour of another kind, which spares a branch.
        for next in self.neighbours(cell) {
            liberties |= self.liberties(select_unpredictable(self.holds(side, next), next, PASS));
        }
        liberties.remove(cell);
        liberties
    }

    pub(super) fn captures(&self, side: Side, cell: usize) -> bool {
        self.touching(!side, cell).any(|enemy| self.liberty_count(enemy) == 1)
    }

    /// Whether a stone would capture nothing, and leave its chain with one liberty or none.
    pub(super) fn is_self_atari(&self, side: Side, cell: usize) -> bool {
        self.pattern(cell).vacant_neighbours() < 2
            && !self.joined_liberties(side, cell).has_several()
            && !self.captures(side, cell)
    }

    /// Whether the side to move would fill an eye that it has no need to fill.
    pub(super) fn fills_eye(&self, cell: usize) -> bool {
        self.pattern(cell).is_eye_of(self.turn)
            && self.touching(self.turn, cell).all(|stone| self.liberty_count(stone) > 1)
    }

    /// Whether the side to move, by extending out of atari, would only crawl along the edge to its death.
    pub(super) fn is_futile_crawl(&self, cell: usize) -> bool {
        let leads_nowhere =
            |liberty| self.pattern(liberty).is_on_edge() && !self.pattern(liberty).touches(self.turn);
        let liberties = self.joined_liberties(self.turn, cell);
        liberties.len() == 2 && liberties.iter().all(leads_nowhere)
    }

    /// The moves that capture a neighbour of `owner`'s chain on a cell, some perhaps more than once.
    pub(super) fn counter_captures(&self, owner: Side, cell: usize) -> impl Iterator<Item = usize> {
        let enemies = self.stones(cell).flat_map(move |stone| self.touching(!owner, stone));
        enemies.filter(|&enemy| self.liberty_count(enemy) == 1).map(|enemy| self.liberty(enemy))
    }

    /// Whether a self-atari by the side to move gives up stones in a shape that leaves one eye.
    /// Any other sacrifice of several stones would only break a seki.
    pub(super) fn is_killing_sacrifice(&self, cell: usize) -> bool {
        let mut stones = Cells::only(cell);
        for friend in self.touching(self.turn, cell) {
            if usize::from(self.stone_count(friend)) >= MAX_NAKADE_POINTS {
                return false;
            }
            stones |= self.stones(friend).collect();
        }

        let is_short_of_liberties_and_eyes = |enemy| {
            self.liberty_count(enemy) <= 3
                && !self.liberties(enemy).iter().any(|liberty| self.pattern(liberty).is_eye_of(!self.turn))
        };
        let mut enemies = stones.iter().flat_map(|stone| self.touching(!self.turn, stone));
        enemies.all(is_short_of_liberties_and_eyes) && self.centre_of_nakade(stones).is_some()
    }

    /// The point that makes one eye or two of the empty region around a cell, if it has one.
    pub(super) fn vital_point(&self, cell: usize) -> Option<usize> {
        let mut region = Cells::only(cell);
        let mut unvisited = region;
        let mut size = 1;
        while let Some(point) = unvisited.first() {
            unvisited.remove(point);
            for next in self.neighbours(point) {
                if self.is_vacant(next) && !region.contains(next) {
                    region.insert(next);
                    unvisited.insert(next);
                    size += 1;
                }
            }
            if size > MAX_NAKADE_POINTS {
                return None;
            }
        }
        if size < 3 { None } else { self.centre_of_nakade(region) }
    }

    /// The best connected point of a connected set, if the set is a killing shape: up to three
    /// points, a square, a pyramid, a bulky or crossed five, or a rabbity six.
    fn centre_of_nakade(&self, cells: Cells) -> Option<usize> {
        let links = |cell| self.neighbours(cell).into_iter().filter(|&next| cells.contains(next)).count();
        let centre = cells.iter().max_by_key(|&cell| links(cell))?;

        // In a killing shape the centre touches every other point, but for the far corner of a square. A
        // connected set has a square if it has as many links as points.
        let size = cells.len() as usize;
        let has_square = cells.iter().map(links).sum::<usize>() >= 2 * size;
        (links(centre) + usize::from(has_square) + 1 >= size).then_some(centre)
    }

    /// Whether the side to move, by giving atari on `atari`, catches the chain on `prey` in a ladder.
    pub(super) fn ladder_catches(&self, prey: usize, atari: usize) -> bool {
        self.is_ladder_step(prey, atari) && self.follow_ladder(prey, atari)
    }

    /// Whether a legal move by the side to move, which leaves it two liberties, runs into a ladder.
    pub(super) fn runs_into_ladder(&self, cell: usize) -> bool {
        let mut after = self.clone();
        after.play_unchecked(cell);
        after.liberty_count(cell) == 2
            && after.liberties(cell).iter().any(|atari| after.ladder_catches(cell, atari))
    }

    /// Whether an atari on a chain with two liberties is safe, and leaves it no plain way out.
    fn is_ladder_step(&self, prey: usize, atari: usize) -> bool {
        let way_out = (self.liberties(prey) - Cells::only(atari)).first().unwrap_or(atari);
        (self.liberties_after(!self.turn, way_out) - Cells::only(atari)).len() < 3
            && self.is_legal(atari)
            && !self.is_self_atari(self.turn, atari)
    }

    /// Reads each line of ataris, depth first. The prey always extends, and is free once it can capture.
    fn follow_ladder(&self, prey: usize, first_atari: usize) -> bool {
        let mut lines = vec![(self.clone(), first_atari)];
        for _ in 0..4 * self.size.lines() {
            let Some((goban, atari)) = lines.last_mut() else { break };
            goban.play_unchecked(*atari);

            let way_out = goban.liberty(prey);
            if goban.liberty_count(prey) > 1 || goban.counter_captures(goban.turn, prey).next().is_some() {
                lines.pop();
                continue;
            }
            if goban.is_self_atari(goban.turn, way_out) || !goban.is_legal(way_out) {
                return true;
            }
            goban.play_unchecked(way_out);

            let ataris = if goban.liberty_count(prey) == 2 { goban.liberties(prey) } else { Cells::NONE };
            let steps: Cells = ataris.iter().filter(|&next| goban.is_ladder_step(prey, next)).collect();
            let mut steps = steps.iter();
            let Some(step) = steps.next() else {
                lines.pop();
                continue;
            };
            *atari = step;
            let branch = steps.next().map(|other| (goban.clone(), other));
            lines.extend(branch);
        }
        false
    }
}
