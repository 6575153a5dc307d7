//! Heavy playouts, in the manner of MoGo: a position is played out to the end with quick, plausible
//! moves, most of them local answers to the last one.

use outflank_rules::game::rng::Rng;
use outflank_rules::go::cells::Cells;

use crate::go::goban::{Goban, PASS};
use crate::go::pattern::{PATTERNS, PatternTable};

/// Plays until both sides pass.
pub(super) fn play_out(goban: &mut Goban, rng: &mut Rng) {
    let patterns = &*PATTERNS;
    let mut passes = 0;
    // The limit ends the long cycles that simple ko allows.
    for _ in 0..3 * goban.size.area() {
        let cell = Policy { goban, patterns, rng }.choose();
        goban.play_unchecked(cell);
        passes = if cell == PASS { passes + 1 } else { 0 };
        if passes == 2 {
            break;
        }
    }
}

/// The choice of one move.
struct Policy<'a> {
    goban: &'a mut Goban,
    patterns: &'a PatternTable,
    rng: &'a mut Rng,
}

impl Policy<'_> {
    /// The first rule that has a move gives it. Each is skipped now and then, so that no fault of a
    /// rule decides every playout.
    fn choose(&mut self) -> usize {
        let dice = self.rng.next_u64().to_le_bytes();
        let tries = |rule: usize, percent: u32| u32::from(dice[rule]) * 100 < percent * 256;

        let last = self.goban.recent[0];
        if last != PASS {
            if tries(0, 90)
                && let Some(cell) = self.kill_eye_space()
            {
                return cell;
            }
            if tries(1, 95)
                && let Some(cell) = self.pick(self.atari_answers(last))
            {
                return cell;
            }
            if tries(2, 70)
                && let Some(cell) = self.pick(self.liberty_fights(last))
            {
                return cell;
            }
            if tries(3, 95)
                && let Some(cell) = self.urgent_pattern(last)
            {
                return cell;
            }
        }
        if tries(4, 80)
            && let Some(cell) = self.capture_anywhere()
        {
            return cell;
        }
        self.any_sensible_move()
    }

    /// One of some vacant cells that is safe.
    #[inline(always)]
    fn pick(&mut self, mut cells: Cells) -> Option<usize> {
        while !cells.is_empty() {
            let skipped = if cells.has_several() { self.rng.below(cells.len() as usize) } else { 0 };
            let cell = cells.iter().nth(skipped)?;
            if self.is_safe(cell) {
                return Some(cell);
            }
            cells.remove(cell);
        }
        None
    }

    /// The vital point of the space that the last move's capture left.
    fn kill_eye_space(&self) -> Option<usize> {
        let emptied = self.goban.last_capture;
        let is_space = emptied != PASS && self.goban.pattern(emptied).vacant_neighbours() > 0;
        if is_space { self.goban.vital_point(emptied) } else { None }
    }

    /// Moves that capture the last stone, or save a chain that it put in atari.
    fn atari_answers(&self, last: usize) -> Cells {
        let goban = &*self.goban;
        let mover = goban.turn;
        let mut answers = if goban.liberty_count(last) == 1 { goban.liberties(last) } else { Cells::NONE };
        for chain in goban.touching(mover, last).filter(|&stone| goban.liberty_count(stone) == 1) {
            let captures: Cells = goban.counter_captures(mover, chain).collect();
            let way_out = goban.liberty(chain);
            answers |= captures;
            if captures.is_empty() && !goban.is_futile_crawl(way_out) {
                answers.insert(way_out);
            }
        }
        answers
    }

    /// Where a chain with two liberties, at or next to the last stone, would gain more: the place
    /// to attack it or to defend it.
    fn liberty_fights(&self, last: usize) -> Cells {
        let goban = &*self.goban;
        let mover = goban.turn;
        let mut cells = Cells::NONE;
        let mut consider = |owner, chain| {
            if goban.liberty_count(chain) == 2 {
                for cell in goban.liberties(chain).iter() {
                    if !goban.pattern(cell).is_enclosed_by(owner)
                        && goban.joined_liberties(owner, cell).len() > 2
                    {
                        cells.insert(cell);
                    }
                }
            }
        };
        consider(!mover, last);
        goban.touching(mover, last).for_each(|stone| consider(mover, stone));
        cells
    }

    /// A safe move next to a cell, where the stones around it make an urgent 3x3 pattern.
    fn urgent_pattern(&mut self, around: usize) -> Option<usize> {
        // Listed without a branch: a cell is always written, and counted only if it qualifies.
        let mut cells = [PASS; 8];
        let mut count = 0;
        for cell in self.goban.surroundings(around) {
            cells[count % 8] = cell;
            let is_urgent = self.patterns.is_urgent(self.goban.pattern(cell), self.goban.turn);
            count += usize::from(self.goban.is_vacant(cell) & is_urgent);
        }

        while count > 0 {
            let index = self.rng.below(count);
            if self.is_safe(cells[index]) {
                return Some(cells[index]);
            }
            count -= 1;
            cells[index] = cells[count];
        }
        None
    }

    /// Whether a vacant cell is legal and no self-atari.
    fn is_safe(&self, cell: usize) -> bool {
        !self.goban.is_ko(cell) && !self.goban.is_self_atari(self.goban.turn, cell)
    }

    /// Also drops the candidates that are no longer in atari.
    fn capture_anywhere(&mut self) -> Option<usize> {
        let enemy = !self.goban.turn;
        let mut captures = Cells::NONE;
        for head in self.goban.atari_candidates[enemy as usize].iter() {
            if self.goban.holds(enemy, head) && self.goban.liberty_count(head) == 1 {
                captures |= self.goban.liberties(head);
            } else {
                self.goban.atari_candidates[enemy as usize].remove(head);
            }
        }
        self.pick(captures)
    }

    /// A random move that fills no eye and throws no stones away, or else a pass.
    fn any_sensible_move(&mut self) -> usize {
        let vacancies = self.goban.vacancies();
        let count = vacancies.len();
        // One fresh draw evens out the bias of a scan towards cells that follow refused ones.
        let first_try = vacancies.get(self.rng.below(count));
        let (front, back) = vacancies.split_at(self.rng.below(count));
        let mut cells = first_try.into_iter().chain(back).chain(front);
        cells.find_map(|&cell| sensible(self.goban, usize::from(cell), self.rng)).unwrap_or(PASS)
    }
}

/// The move on a vacant cell, the approach move that it needs first, or nothing.
#[inline(always)]
fn sensible(goban: &Goban, cell: usize, rng: &mut Rng) -> Option<usize> {
    let mover = goban.turn;
    if goban.pattern(cell).vacant_neighbours() >= 2 {
        return Some(cell);
    }
    if goban.pattern(cell).is_enclosed_by(!mover) {
        return (goban.captures(mover, cell) && !goban.is_ko(cell)).then_some(cell);
    }
    if goban.fills_eye(cell) {
        return None;
    }

    let liberties = goban.joined_liberties(mover, cell);
    if liberties.has_several() || goban.captures(mover, cell) {
        return Some(cell);
    }

    // What is left is a self-atari. A single stone is a throw-in, which is often the key to a capture.
    let last_liberty = liberties.first()?;
    let is_throw_in = !goban.pattern(cell).touches(mover);
    if is_throw_in && rng.below(4) == 0 {
        return Some(cell);
    }
    // Filling the other liberty first is the approach move that a capturing race may need.
    if !goban.is_self_atari(mover, last_liberty)
        && !goban.is_ko(last_liberty)
        && !goban.fills_eye(last_liberty)
    {
        return Some(last_liberty);
    }
    (is_throw_in || goban.is_killing_sacrifice(cell)).then_some(cell)
}
