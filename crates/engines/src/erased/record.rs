//! One game, with its history. Its methods are in four traits, by job, and a [`BoxedRecord`] has them all.
//!
//! A method with no comment has the contract of its namesake in [`Record`] or in one of the game's traits.

use outflank_pictures::View;
use outflank_rules::game::export::Export;
use outflank_rules::game::header::Header;
use outflank_rules::game::match_score::MatchScore;
use outflank_rules::game::text::{quote, tidy};
use outflank_rules::game::{
    BySide, Cause, Event, Outcome, Record, Refusal, Seed, Settings, Side, Stop, files,
};

use super::position::Position;
use super::{AnyPosition, GameType, Playable};
use crate::clock::TimeLeft;
use crate::protocols::console::{Console, Controller};

pub type BoxedRecord = Box<dyn AnyRecord>;

/// A move of a game, with the position that its player faced.
pub struct Decision {
    pub position: Box<dyn AnyPosition>,
    pub side: Side,
    pub played: String,
}

/// A move or a ruling, with the position that it led to.
pub struct Step {
    pub side: Side,
    pub dice: Option<[u8; 2]>,
    pub played: String,
    pub board: String,
}

/// The answer of a side whose turn the rules have taken away.
pub struct ForcedPass {
    pub side: Side,
    pub notation: String,
}

impl ForcedPass {
    /// Whether `side`, in playing `text`, makes just this pass.
    pub fn is_made_by(&self, side: Option<Side>, text: &str) -> bool {
        side == Some(self.side) && tidy(text).eq_ignore_ascii_case(&self.notation)
    }
}

/// The numbers that a state shows beside the board.
pub struct Tallies {
    pub counts: BySide<u32>,
    /// Further named counts, such as kings.
    pub extra_counts: Vec<(&'static str, BySide<u32>)>,
    /// The score that the players are being asked to agree on, if they are.
    pub proposed_score: Option<BySide<f64>>,
}

/// A game that can be played on.
pub trait AnyRecord: Situation + History + Presentation + Send + Sync {
    fn game_type(&self) -> GameType;
    fn boxed_clone(&self) -> BoxedRecord;
    fn give_dice(&mut self, dice: [u8; 2]) -> Result<(), Refusal>;
    fn give_match_score(&mut self, score: MatchScore) -> Result<(), Refusal>;
    fn play_text(&mut self, side: Option<Side>, text: &str) -> Result<(), Refusal>;
    fn stop(&mut self, stop: Stop) -> Result<(), Refusal>;
    fn undone(&self, count: usize) -> Result<BoxedRecord, Refusal>;

    /// Makes a move or resigns for the side to move, with none of the host's powers, and returns
    /// the canonical notation.
    fn play_as_player(&mut self, text: &str) -> Result<String, Refusal>;

    /// Makes the referee's automatic move, if there is one, and returns its notation.
    fn play_automatically(&mut self) -> Result<Option<String>, Refusal>;
}

impl<G: Playable> AnyRecord for Record<G> {
    fn game_type(&self) -> GameType {
        G::TYPE
    }

    fn boxed_clone(&self) -> BoxedRecord {
        Box::new(self.clone())
    }

    fn give_dice(&mut self, dice: [u8; 2]) -> Result<(), Refusal> {
        self.give_dice(dice)
    }

    fn give_match_score(&mut self, score: MatchScore) -> Result<(), Refusal> {
        self.give_match_score(score)
    }

    fn play_text(&mut self, side: Option<Side>, text: &str) -> Result<(), Refusal> {
        self.play_text(side, text)
    }

    fn stop(&mut self, stop: Stop) -> Result<(), Refusal> {
        self.stop(stop)
    }

    fn undone(&self, count: usize) -> Result<BoxedRecord, Refusal> {
        Ok(Box::new(self.undone(count)?))
    }

    fn play_as_player(&mut self, text: &str) -> Result<String, Refusal> {
        let side = self.require_turn()?;
        if tidy(text).eq_ignore_ascii_case("resign") {
            self.stop(Stop::Resign(side))?;
            return Ok("resign".to_owned());
        }

        let chosen = self.game().read_move(tidy(text))?;
        if G::is_ruling(&chosen) {
            return Err(Refusal::new(Cause::NotLegal, format!("Only the host may play {}.", quote(text))));
        }

        let notation = chosen.to_string();
        self.play(side, chosen)?;
        Ok(notation)
    }

    fn play_automatically(&mut self) -> Result<Option<String>, Refusal> {
        let Some(chosen) = self.game().automatic_move() else { return Ok(None) };
        let notation = chosen.to_string();
        self.play(self.require_turn()?, chosen)?;
        Ok(Some(notation))
    }
}

/// Where a game stands now.
pub trait Situation {
    fn position(&self) -> Box<dyn AnyPosition>;
    fn turn(&self) -> Option<Side>;
    fn require_mover(&self) -> Result<Side, Refusal>;
    fn phase(&self) -> &'static str;
    fn board(&self) -> String;
    fn has_board(&self, text: &str) -> Result<bool, Refusal>;
    fn legal(&self) -> Vec<String>;
    fn tallies(&self) -> Tallies;
    fn settings(&self) -> Settings;
    fn dice(&self) -> Option<[u8; 2]>;
    fn match_score(&self) -> Option<MatchScore>;
    fn outcome(&self) -> Option<&Outcome>;
    fn moves_left(&self) -> u32;
    fn automatic_move(&self) -> Option<String>;
    fn forced_pass(&self, asked: Side) -> Option<ForcedPass>;
}

impl<G: Playable> Situation for Record<G> {
    fn position(&self) -> Box<dyn AnyPosition> {
        Box::new(Position(self.game().clone()))
    }

    fn turn(&self) -> Option<Side> {
        self.turn()
    }

    fn require_mover(&self) -> Result<Side, Refusal> {
        self.require_mover()
    }

    fn phase(&self) -> &'static str {
        self.game().phase()
    }

    fn board(&self) -> String {
        self.game().board()
    }

    fn has_board(&self, text: &str) -> Result<bool, Refusal> {
        Ok(text == self.board() || self.game().has_board(text)?)
    }

    fn legal(&self) -> Vec<String> {
        self.legal_text()
    }

    fn tallies(&self) -> Tallies {
        let game = self.game();
        let proposed_score = self.turn().and(game.proposed_score());
        Tallies { counts: game.counts(), extra_counts: game.extra_counts(), proposed_score }
    }

    fn settings(&self) -> Settings {
        self.game().settings()
    }

    fn dice(&self) -> Option<[u8; 2]> {
        self.turn().and(self.game().dice())
    }

    fn match_score(&self) -> Option<MatchScore> {
        self.game().match_score()
    }

    fn outcome(&self) -> Option<&Outcome> {
        self.outcome()
    }

    fn moves_left(&self) -> u32 {
        self.game().moves_left()
    }

    fn automatic_move(&self) -> Option<String> {
        self.game().automatic_move().map(|chosen| chosen.to_string())
    }

    fn forced_pass(&self, asked: Side) -> Option<ForcedPass> {
        let pass = self.game().forced_pass(asked)?;
        Some(ForcedPass { side: asked, notation: pass.to_string() })
    }
}

/// How a game came to where it stands.
pub trait History {
    fn events(&self) -> &[Event];
    fn into_events(self: Box<Self>) -> Vec<Event>;
    fn seed(&self) -> Option<&Seed>;
    fn header(&self) -> &Header;
    fn header_mut(&mut self) -> &mut Header;
    fn move_count(&self) -> usize;

    /// The players' moves in order, without the host's rulings.
    fn decisions(&self) -> Vec<Decision>;

    /// The board before the first move, and every step from there.
    fn steps(&self) -> (String, Vec<Step>);
}

impl<G: Playable> History for Record<G> {
    fn events(&self) -> &[Event] {
        self.events()
    }

    fn into_events(self: Box<Self>) -> Vec<Event> {
        Record::into_events(*self)
    }

    fn seed(&self) -> Option<&Seed> {
        self.seed()
    }

    fn header(&self) -> &Header {
        self.header()
    }

    fn header_mut(&mut self) -> &mut Header {
        self.header_mut()
    }

    fn move_count(&self) -> usize {
        self.plies().len()
    }

    fn decisions(&self) -> Vec<Decision> {
        let by_players = self.history().filter(|(_, ply)| !G::is_ruling(&ply.played));
        let decisions = by_players.map(|(game, ply)| Decision {
            position: Box::new(Position(game)),
            side: ply.side,
            played: ply.played.to_string(),
        });
        decisions.collect()
    }

    fn steps(&self) -> (String, Vec<Step>) {
        let mut steps = Vec::new();
        for (faced, ply) in self.history() {
            steps.push(Step {
                side: ply.side,
                dice: faced.dice(),
                played: ply.played.to_string(),
                board: faced.board(),
            });
        }

        // Each has the board before it so far, which is the one that the step before led to.
        let mut board = self.board();
        for step in steps.iter_mut().rev() {
            std::mem::swap(&mut step.board, &mut board);
        }
        (board, steps)
    }
}

/// A game as it is shown to people, files and outside engines.
pub trait Presentation {
    fn transcript(&self) -> String;
    fn standalone_transcript(&self) -> String;
    fn export(&self, export: &mut Export) -> String;
    fn recorded_winner(&self) -> Option<Option<Side>>;
    fn result_mismatch(&self) -> Option<String>;
    fn verdict(&self, recorded: Option<&str>) -> Option<files::Verdict>;
    fn diagram(&self) -> String;
    fn picture(&self, view: &View) -> Result<String, Refusal>;

    /// In a game whose openings have names, returns that of the last one that it went through, if any.
    fn opening_name(&self) -> Option<Option<&'static str>>;

    /// Refuses a game that the line protocol of this name cannot describe.
    fn check_protocol(&self, name: &str) -> Result<(), Refusal>;

    /// Gets an outside engine's move, in the line protocol of this name.
    fn ask_engine(&self, name: &str, time: TimeLeft, console: &mut dyn Console) -> Result<String, String>;
}

impl<G: Playable> Presentation for Record<G> {
    fn transcript(&self) -> String {
        self.transcript()
    }

    fn standalone_transcript(&self) -> String {
        G::standalone_transcript(self)
    }

    fn export(&self, export: &mut Export) -> String {
        G::export(self, export)
    }

    fn recorded_winner(&self) -> Option<Option<Side>> {
        files::recorded_winner(self)
    }

    fn result_mismatch(&self) -> Option<String> {
        files::result_mismatch(self)
    }

    fn verdict(&self, recorded: Option<&str>) -> Option<files::Verdict> {
        files::verdict(self, recorded)
    }

    fn diagram(&self) -> String {
        self.game().diagram()
    }

    fn picture(&self, view: &View) -> Result<String, Refusal> {
        outflank_pictures::svg(self, view, G::TYPE.title)
    }

    fn opening_name(&self) -> Option<Option<&'static str>> {
        G::OPENING_NAME.map(|name_of| name_of(self))
    }

    fn check_protocol(&self, name: &str) -> Result<(), Refusal> {
        controller::<G>(name).map_or(Ok(()), |controller| (controller.check)(self))
    }

    fn ask_engine(&self, name: &str, time: TimeLeft, console: &mut dyn Console) -> Result<String, String> {
        match controller::<G>(name) {
            Some(controller) => (controller.ask)(self, time, console),
            None => Err(format!("{} engines do not speak {name}.", G::TYPE.title)),
        }
    }
}

fn controller<G: Playable>(protocol: &str) -> Option<&'static Controller<G>> {
    G::CONTROLLERS.iter().find(|controller| controller.protocol.name == protocol)
}
