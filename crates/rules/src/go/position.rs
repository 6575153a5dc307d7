//! A game in progress: stones, ko, and the stages from play to the count.

use std::collections::HashSet;

use super::board::Board;
use super::cells::Cells;
use super::confirmation::{Marks, Proposal};
use super::terms::{Ko, Terms};
use super::{Counting, Move, Point, Score, benson, illegal};
use crate::game::rules::check_turn;
use crate::game::{BySide, Cause, Event, Game, Refusal, Side};

/// After this many disputes, the next two passes end the game.
const MAX_DISPUTES: u8 = 3;

/// How far a game has come.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    Playing { turn: Side, after_pass: bool },
    Proposing(Proposal),
    Answering(Proposal),
    Scored(Marks, Score),
}

/// A position of Go, with as much of its past as the ko rule needs.
#[derive(Clone, Debug)]
pub struct Go {
    #[doc(hidden)]
    pub terms: Terms,
    #[doc(hidden)]
    pub board: Board,
    #[doc(hidden)]
    pub stage: Stage,
    #[doc(hidden)]
    pub captures: BySide<u32>,
    /// Where the side to move may not take back a ko.
    #[doc(hidden)]
    pub ko: Option<usize>,
    /// The cells of the last four moves, the latest first; `None` for a pass.
    #[doc(hidden)]
    pub recent: [Option<usize>; 4],
    /// The number of stones played and passes made.
    pub(super) moves: usize,
    disputes: u8,
    /// The hash of every arrangement before this one, under positional superko.
    earlier: HashSet<u64>,
}

impl Go {
    pub(super) fn new(terms: Terms, board: Board, turn: Side) -> Go {
        Go {
            terms,
            board,
            stage: Stage::Playing { turn, after_pass: false },
            captures: BySide::default(),
            ko: None,
            recent: [None; 4],
            moves: 0,
            disputes: 0,
            earlier: HashSet::new(),
        }
    }

    /// The number of lines each way, from 5 to 19.
    pub fn size(&self) -> u8 {
        self.terms.size.lines() as u8
    }

    /// The points that White is given.
    pub fn komi(&self) -> f64 {
        self.terms.komi
    }

    /// The colour of the stone on a point. Stones that are marked dead stay on the board.
    pub fn stone(&self, point: Point) -> Option<Side> {
        self.board.stone(self.terms.size.cell(point).ok()?)
    }

    /// The stones that Benson's test proves alive, row by row from the top left.
    pub fn unconditionally_alive(&self) -> Vec<Point> {
        self.points(benson::alive(&self.board))
    }

    /// The stones that are marked dead, row by row from the top left.
    pub fn dead(&self) -> Vec<Point> {
        self.points(self.marks().dead)
    }

    /// The points that have a seki mark, row by row from the top left.
    pub fn seki(&self) -> Vec<Point> {
        self.points(self.marks().seki)
    }

    /// How many proposals have been disputed, up to three.
    pub fn disputes(&self) -> u8 {
        self.disputes
    }

    /// The final count or, in the confirmation phase, the count that the marks so far would give.
    pub fn score(&self) -> Option<Score> {
        match self.stage {
            Stage::Playing { .. } => None,
            Stage::Proposing(proposal) | Stage::Answering(proposal) => Some(self.count(&proposal.marks)),
            Stage::Scored(_, score) => Some(score),
        }
    }

    fn points(&self, cells: Cells) -> Vec<Point> {
        cells.iter().map(|cell| self.terms.size.point(cell)).collect()
    }

    #[doc(hidden)]
    pub fn marks(&self) -> Marks {
        match self.stage {
            Stage::Playing { .. } => Marks::default(),
            Stage::Proposing(proposal) | Stage::Answering(proposal) => proposal.marks,
            Stage::Scored(marks, _) => marks,
        }
    }

    /// How the game will be counted when play next stops.
    #[doc(hidden)]
    pub fn counting(&self) -> Counting {
        if self.will_mark_dead_stones() { self.terms.scoring() } else { Counting::Area }
    }

    /// Whether the confirmation phase follows when play next stops. If not, every stone counts as alive.
    #[doc(hidden)]
    pub fn will_mark_dead_stones(&self) -> bool {
        self.disputes < MAX_DISPUTES
    }

    /// Returns this position with no marking to come, so that dead stones have to be captured.
    #[doc(hidden)]
    pub fn without_marking(self) -> Go {
        Go { disputes: MAX_DISPUTES, ..self }
    }

    #[doc(hidden)]
    pub fn count(&self, marks: &Marks) -> Score {
        Score::new(self.counting(), &self.board, marks, self.captures, self.terms.komi)
    }

    /// Refuses a kind of move that belongs to the other phase.
    pub(super) fn check_phase(&self, kind: &str) -> Result<(), Refusal> {
        match (self.stage, matches!(kind, "play" | "pass")) {
            (Stage::Scored(..), _) => Err(Refusal::game_over()),
            (Stage::Playing { .. }, false) => Err(Refusal::new(
                illegal::NOT_MARKING,
                format!("`{kind}` must wait until two passes have stopped play."),
            )),
            (Stage::Proposing(_) | Stage::Answering(_), true) => Err(Refusal::new(
                illegal::STILL_MARKING,
                "Play has stopped, and resumes only after `dispute`.",
            )),
            _ => Ok(()),
        }
    }

    /// Checks and makes a move. A refusal changes nothing.
    pub(super) fn make(&mut self, side: Side, chosen: Move, log: &mut Vec<Event>) -> Result<(), Refusal> {
        self.check_phase(chosen.kind())?;
        check_turn(side, self.turn().ok_or_else(Refusal::game_over)?)?;

        let event = Event::player(side, chosen.kind(), chosen);
        match (&mut self.stage, chosen) {
            (Stage::Playing { .. }, Move::Play(point)) => {
                let cell = self.terms.size.cell(point)?;
                let captured = self.put_stone(side, cell).map_err(|fault| fault.refusal(point))?;
                let points = captured.iter().map(|cell| self.terms.size.point(cell));
                log.push(event.with("pt", cell).with("caps", captured.to_vec()).changing(points));
            }
            (&mut Stage::Playing { after_pass, .. }, Move::Pass) => {
                log.push(event);
                self.end_turn(side, None, None);
                if after_pass {
                    self.stop_play(!side, log);
                }
            }
            (Stage::Proposing(proposal), Move::Mark(point) | Move::Unmark(point)) => {
                let chain = proposal.set_dead(&self.board, point, chosen == Move::Mark(point))?;
                log.push(event.with("chain", chain));
            }
            (Stage::Proposing(proposal), Move::Seki(point) | Move::Unseki(point)) => {
                let region = proposal.set_seki(&self.board, point, chosen == Move::Seki(point))?;
                log.push(event.with("region", region));
            }
            (&mut Stage::Proposing(proposal), Move::Done) => {
                log.push(event);
                self.stage = Stage::Answering(proposal);
            }
            (&mut Stage::Answering(proposal), Move::Accept) => {
                log.push(event);
                self.finish(proposal.marks);
            }
            (Stage::Answering(_), Move::Dispute) => {
                log.extend([event, Event::system("resumed").with("first", (!side).letter())]);
                self.disputes += 1;
                self.stage = Stage::Playing { turn: !side, after_pass: false };
            }
            _ => {
                let detail = format!("`{}` is for {} to say, not {side}.", chosen.kind(), !side);
                return Err(Refusal::new(Cause::NotYourTurn, detail));
            }
        }
        Ok(())
    }

    /// Returns the board after a stone and the stones that it captures, or else why it cannot be played.
    pub(super) fn try_stone(&self, side: Side, cell: usize) -> Result<(Board, Cells), StoneFault> {
        if self.board.stone(cell).is_some() {
            return Err(StoneFault::Taken);
        }
        if self.ko == Some(cell) {
            return Err(StoneFault::Ko);
        }

        let (after, captured) = self.board.place(side, cell).ok_or(StoneFault::Suicide)?;
        if self.earlier.contains(&after.hash()) {
            return Err(StoneFault::Repeat);
        }
        Ok((after, captured))
    }

    fn put_stone(&mut self, side: Side, cell: usize) -> Result<Cells, StoneFault> {
        let (after, captured) = self.try_stone(side, cell)?;
        if self.terms.ko == Ko::Positional {
            self.earlier.insert(self.board.hash());
        }
        self.board = after;
        self.captures[side] += captured.len();

        // A ko: one stone was captured, by a lone stone whose only liberty is where that one stood.
        let is_ko = captured.len() == 1 && after.border(Cells::only(cell)) - after.stones[!side] == captured;
        self.end_turn(side, Some(cell), captured.first().filter(|_| is_ko));
        Ok(captured)
    }

    fn end_turn(&mut self, side: Side, played: Option<usize>, ko: Option<usize>) {
        self.stage = Stage::Playing { turn: !side, after_pass: played.is_none() };
        self.recent = [played, self.recent[0], self.recent[1], self.recent[2]];
        self.ko = ko;
        self.moves += 1;
    }

    fn stop_play(&mut self, first_to_pass: Side, log: &mut Vec<Event>) {
        log.push(Event::system("stop"));
        if self.will_mark_dead_stones() {
            self.stage = Stage::Proposing(Proposal::new(first_to_pass, &self.board));
        } else {
            log.push(Event::system("area"));
            self.finish(Marks::default());
        }
    }

    fn finish(&mut self, marks: Marks) {
        self.stage = Stage::Scored(marks, self.count(&marks));
    }
}

/// Why a stone cannot be played. Listing the legal moves meets many of these, and needs no sentences.
pub(super) enum StoneFault {
    Taken,
    Ko,
    Suicide,
    Repeat,
}

impl StoneFault {
    fn refusal(self, point: Point) -> Refusal {
        let (cause, fault) = match self {
            StoneFault::Taken => (illegal::POINT_TAKEN, "already has a stone"),
            StoneFault::Ko => (illegal::IS_KO, "takes back a ko at once: play elsewhere first"),
            StoneFault::Suicide => (illegal::IS_SUICIDE, "would leave its own chain with no liberty"),
            StoneFault::Repeat => (illegal::IS_REPEAT, "would repeat an earlier position"),
        };
        Refusal::new(cause, format!("{point} {fault}."))
    }
}
