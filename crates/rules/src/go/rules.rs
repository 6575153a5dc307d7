//! Go as a [`Game`].

use super::board::Board;
use super::position::Stage;
use super::terms::{self, Terms};
use super::{Go, Move, illegal, log, sgf, transcript};
use crate::game::refereed::Refereed;
use crate::game::rules::Rules;
use crate::game::settings::Setting;
use crate::game::{Actor, BySide, Cause, Event, Game, Outcome, Record, Refusal, Seed, Settings, Setup, Side};

impl Game for Go {
    type Move = Move;

    const NAME: &'static str = "go";

    fn turn(&self) -> Option<Side> {
        match self.stage {
            Stage::Playing { turn, .. } => Some(turn),
            Stage::Proposing(proposal) => Some(proposal.proposer),
            Stage::Answering(proposal) => Some(!proposal.proposer),
            Stage::Scored(..) => None,
        }
    }

    fn legal(&self) -> Vec<Move> {
        match self.stage {
            Stage::Playing { turn, .. } => {
                let cells = self.board.vacant().iter().filter(|&cell| self.try_stone(turn, cell).is_ok());
                cells.map(|cell| Move::Play(self.terms.size.point(cell))).chain([Move::Pass]).collect()
            }
            Stage::Proposing(proposal) => proposal.legal(&self.board),
            Stage::Answering(_) => vec![Move::Accept, Move::Dispute],
            Stage::Scored(..) => Vec::new(),
        }
    }

    fn read_move(&self, text: &str) -> Result<Move, Refusal> {
        let chosen = Move::read(text, |kind, word| {
            word.parse().or_else(|refusal: Refusal| {
                // The wrong phase is the earlier refusal, even for a point that is on no board.
                if refusal.cause() == illegal::OFF_BOARD {
                    self.check_phase(kind)?;
                }
                Err(refusal)
            })
        })?;
        Ok(match self.stage {
            Stage::Proposing(proposal) => proposal.canonical(&self.board, chosen),
            _ => chosen,
        })
    }

    fn board(&self) -> String {
        self.board.text()
    }

    fn counts(&self) -> BySide<u32> {
        self.captures
    }

    fn outcome(&self) -> Option<Outcome> {
        let Stage::Scored(_, score) = self.stage else { return None };
        Some(Outcome { score: Some(score.totals), ..Outcome::new(score.winner(), "score") })
    }

    fn phase(&self) -> &'static str {
        if matches!(self.stage, Stage::Playing { .. }) { "play" } else { "marking" }
    }

    fn settings(&self) -> Settings {
        self.terms.settings()
    }
}

impl Rules<Move> for Go {
    const RULE_CAUSES: &'static [Cause] = illegal::ALL;
    const SETTINGS: &'static [Setting] = terms::SETTINGS;
    const TIMEOUT_KEY: &'static str = "p";

    fn start(setup: &Setup, log: &mut Vec<Event>) -> Result<Go, Refusal> {
        let board = setup.board.as_deref().map(Board::read).transpose()?;
        let turn = if board.is_some() { Some(setup.required_turn()?) } else { setup.turn };
        Ok(log::begin(Terms::new(&setup.settings, board.as_ref())?, board, turn, log))
    }

    fn start_from_log(given: &[Event], _seed: Option<&Seed>, log: &mut Vec<Event>) -> Result<Go, Refusal> {
        log::begin_from_log(given, log)
    }

    fn read_event(&self, event: &Event) -> Result<Option<Move>, Refusal> {
        match &event.notation {
            _ if event.actor == Actor::System || event.kind == "handicap" => Ok(None),
            Some(notation) => self.read_move(notation).map(Some),
            None => log::read_payload(self, event),
        }
    }

    fn play(&mut self, side: Side, chosen: &Move, log: &mut Vec<Event>) -> Result<(), Refusal> {
        self.make(side, *chosen, log)
    }

    fn read_transcript(text: &str, setup: &Setup) -> Result<Record<Go>, Refusal> {
        transcript::read(text, setup)
    }

    fn write_transcript(record: &Record<Go>) -> String {
        sgf::write(record)
    }

    fn has_board(&self, text: &str) -> Result<bool, Refusal> {
        Ok(Board::read(text)? == self.board)
    }

    fn describe_end(&self, end: Event) -> Event {
        let counted = matches!(self.stage, Stage::Scored(..));
        end.with("scored_by", counted.then(|| self.counting().name()))
    }
}

impl Refereed for Go {
    /// Ends a proposal that goes on too long, and steers an overlong game to area counting.
    fn automatic_move(&self) -> Option<Move> {
        let points = self.terms.size.area();
        let is_overlong = self.moves >= 3 * points;
        match self.stage {
            Stage::Playing { .. } => is_overlong.then_some(Move::Pass),
            Stage::Proposing(proposal) => (is_overlong || proposal.changes >= points).then_some(Move::Done),
            Stage::Answering(_) => is_overlong.then_some(Move::Dispute),
            Stage::Scored(..) => None,
        }
    }

    /// About how many moves each side has yet to make. A game ends with many points empty.
    fn moves_left(&self) -> u32 {
        let stones: usize = Side::BOTH.into_iter().map(|side| self.board.stones[side].iter().count()).sum();
        (self.terms.size.area() - stones) as u32 / 3 + 10
    }

    fn proposed_score(&self) -> Option<BySide<f64>> {
        self.score().map(|score| score.totals)
    }
}
