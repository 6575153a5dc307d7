//! One game, with its history.

use serde_json::{Map, Value};

use super::{AnyPosition, Kind, kind_of, position};
use crate::game::clock::TimeLeft;
use crate::game::console::{Console, Dialect};
use crate::game::header::Header;
use crate::game::hosted::Hosted;
use crate::game::svg::View;
use crate::game::text::{quote, tidy};
use crate::game::{BySide, Cause, Event, Outcome, Record, Refusal, Seed, Settings, Side, Stop};

pub(crate) type BoxedRecord = Box<dyn AnyRecord>;

/// A move of a game, with the position that its player faced.
pub(crate) struct Decision {
    pub position: Box<dyn AnyPosition>,
    pub side: Side,
    pub played: String,
}

/// A move or a ruling, with the position that it led to.
pub(crate) struct Step {
    pub side: Side,
    pub dice: Option<[u8; 2]>,
    pub played: String,
    pub board: String,
}

/// The answer of a side whose turn the rules have taken away. See [`Hosted::forced_pass`].
pub(crate) struct ForcedPass {
    pub side: Side,
    pub notation: String,
}

impl ForcedPass {
    /// Whether `side`, in playing `text`, makes just this pass.
    pub(crate) fn is_made_by(&self, side: Option<Side>, text: &str) -> bool {
        side == Some(self.side) && tidy(text).eq_ignore_ascii_case(&self.notation)
    }
}

/// See [`Record`], [`Game`](crate::game::Game) and [`Hosted`] for the contracts that are not given here.
pub(crate) trait AnyRecord: Send + Sync {
    fn kind(&self) -> Kind;
    fn boxed_clone(&self) -> BoxedRecord;
    fn position(&self) -> Box<dyn AnyPosition>;
    fn turn(&self) -> Option<Side>;
    fn require_mover(&self) -> Result<Side, Refusal>;
    fn phase(&self) -> &'static str;
    fn board(&self) -> String;
    fn has_board(&self, text: &str) -> Result<bool, Refusal>;
    fn legal(&self) -> Vec<String>;
    fn counts(&self) -> BySide<u32>;
    fn extra_counts(&self) -> Vec<(&'static str, BySide<u32>)>;
    fn proposed_score(&self) -> Option<BySide<f64>>;
    fn settings(&self) -> Settings;
    fn dice(&self) -> Option<[u8; 2]>;
    fn outcome(&self) -> Option<&Outcome>;
    fn events(&self) -> &[Event];
    fn into_events(self: Box<Self>) -> Vec<Event>;
    fn transcript(&self) -> String;
    fn seed(&self) -> Option<&Seed>;
    fn standalone_transcript(&self) -> String;
    fn export(&self) -> String;
    fn recorded_result(&self) -> Option<&str>;
    fn header(&self) -> &Header;
    fn header_mut(&mut self) -> &mut Header;
    fn move_count(&self) -> usize;
    fn moves_left(&self) -> u32;
    fn automatic_move(&self) -> Option<String>;
    fn forced_pass(&self, asked: Side) -> Option<ForcedPass>;
    fn give_dice(&mut self, dice: [u8; 2]) -> Result<(), Refusal>;
    fn play_text(&mut self, side: Option<Side>, text: &str) -> Result<(), Refusal>;
    fn stop(&mut self, stop: Stop) -> Result<(), Refusal>;
    fn undone(&self, count: usize) -> Result<BoxedRecord, Refusal>;
    fn diagram(&self) -> String;

    /// A sentence with both results, where the moves end the game and contradict its recorded result.
    fn result_mismatch(&self) -> Option<String>;

    /// The players' moves in order, without the host's rulings.
    fn decisions(&self) -> Vec<Decision>;

    /// The board before the first move, and every step from there.
    fn steps(&self) -> (String, Vec<Step>);

    /// Makes a move or resigns for the side to move, with none of the host's powers, and returns
    /// the canonical notation.
    fn play_as_player(&mut self, text: &str) -> Result<String, Refusal>;

    /// Makes the [`Hosted::automatic_move`], if there is one, and returns its notation.
    fn play_automatically(&mut self) -> Result<Option<String>, Refusal>;

    /// The SVG picture, with each legal move's clicks as JSON in its metadata.
    fn picture(&self, view: &View) -> Result<String, Refusal>;

    /// Refuses a game that `dialect` cannot describe.
    fn check_dialect(&self, dialect: &str) -> Result<(), Refusal>;

    /// Gets an outside engine's move, in one of the kind's dialects.
    fn ask_engine(&self, dialect: &str, time: TimeLeft, console: &mut dyn Console) -> Result<String, String>;
}

impl<G: Hosted> AnyRecord for Record<G> {
    fn kind(&self) -> Kind {
        kind_of::<G>()
    }

    fn boxed_clone(&self) -> BoxedRecord {
        Box::new(self.clone())
    }

    fn position(&self) -> Box<dyn AnyPosition> {
        position::erase(self.game().clone())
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

    fn counts(&self) -> BySide<u32> {
        self.game().counts()
    }

    fn extra_counts(&self) -> Vec<(&'static str, BySide<u32>)> {
        self.game().extra_counts()
    }

    fn proposed_score(&self) -> Option<BySide<f64>> {
        self.turn().and(self.game().proposed_score())
    }

    fn settings(&self) -> Settings {
        self.game().settings()
    }

    fn dice(&self) -> Option<[u8; 2]> {
        self.turn().and(self.game().dice())
    }

    fn outcome(&self) -> Option<&Outcome> {
        self.outcome()
    }

    fn events(&self) -> &[Event] {
        self.events()
    }

    fn into_events(self: Box<Self>) -> Vec<Event> {
        Record::into_events(*self)
    }

    fn transcript(&self) -> String {
        self.transcript()
    }

    fn seed(&self) -> Option<&Seed> {
        self.seed()
    }

    fn recorded_result(&self) -> Option<&str> {
        self.recorded_result()
    }

    fn standalone_transcript(&self) -> String {
        G::standalone_transcript(self)
    }

    fn export(&self) -> String {
        G::export(self)
    }

    fn header(&self) -> &Header {
        self.header()
    }

    fn header_mut(&mut self) -> &mut Header {
        self.header_mut()
    }

    fn result_mismatch(&self) -> Option<String> {
        let recorded = self.recorded_result()?;
        let outcome = self.outcome()?;

        // In any game, a table may give just the winner's colour.
        let is_contradicted = match recorded.parse::<Side>() {
            Ok(winner) => outcome.winner != Some(winner),
            Err(_) => self.game().contradicts(outcome, recorded),
        };
        if !is_contradicted {
            return None;
        }

        let actual = match (outcome.score, outcome.winner) {
            (Some(score), _) => format!("{}-{}", score.black, score.white),
            (None, Some(winner)) => format!("a win for {winner}"),
            (None, None) => "no winner".to_owned(),
        };
        Some(format!("The moves give {actual}, and the file {}.", recorded.escape_debug()))
    }

    fn move_count(&self) -> usize {
        self.plies().len()
    }

    fn moves_left(&self) -> u32 {
        self.game().moves_left()
    }

    fn play_automatically(&mut self) -> Result<Option<String>, Refusal> {
        let Some(chosen) = self.game().automatic_move() else { return Ok(None) };
        let notation = chosen.to_string();
        self.play(self.require_turn()?, chosen)?;
        Ok(Some(notation))
    }

    fn automatic_move(&self) -> Option<String> {
        self.game().automatic_move().map(|chosen| chosen.to_string())
    }

    fn forced_pass(&self, asked: Side) -> Option<ForcedPass> {
        let pass = self.game().forced_pass(asked)?;
        Some(ForcedPass { side: asked, notation: pass.to_string() })
    }

    fn give_dice(&mut self, dice: [u8; 2]) -> Result<(), Refusal> {
        self.give_dice(dice)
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

    fn diagram(&self) -> String {
        self.game().diagram()
    }

    fn decisions(&self) -> Vec<Decision> {
        let by_players = self.history().filter(|(_, ply)| !G::is_ruling(&ply.played));
        let decisions = by_players.map(|(game, ply)| Decision {
            position: position::erase(game),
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

    fn picture(&self, view: &View) -> Result<String, Refusal> {
        let title = match self.turn() {
            Some(side) => format!("{}, {side} to move", G::TITLE),
            None => format!("{}, game over", G::TITLE),
        };

        let game = self.game();
        let last_move = self.plies().last().map(|ply| &ply.played);
        let last_decision = matches!(view, View::LastMove).then(|| self.history().last()).flatten();
        let (mut picture, clicks) = match (view, last_decision) {
            (View::Clicked(spots), _) => (game.picture_in_move(spots)?, Map::new()),
            (_, Some((faced, ply))) => {
                (game.picture_for_last_mover(&ply.played), clicks(&faced, faced.legal()))
            }
            (_, None) => (game.picture(last_move), clicks(game, self.legal())),
        };
        picture.note("clicks", clicks);
        Ok(picture.finish(&title))
    }

    fn check_dialect(&self, dialect: &str) -> Result<(), Refusal> {
        find_dialect::<G>(dialect).map_or(Ok(()), |known| (known.check)(self))
    }

    fn ask_engine(&self, dialect: &str, time: TimeLeft, console: &mut dyn Console) -> Result<String, String> {
        match find_dialect::<G>(dialect) {
            Some(known) => (known.ask)(self, time, console),
            None => Err(format!("{} engines do not speak {dialect}.", G::TITLE)),
        }
    }
}

/// How to click each of these moves, by its notation.
fn clicks<G: Hosted>(game: &G, moves: Vec<G::Move>) -> Map<String, Value> {
    moves.iter().map(|chosen| (chosen.to_string(), game.clicks(chosen).into())).collect()
}

pub(super) fn find_dialect<G: Hosted>(name: &str) -> Option<&'static Dialect<G>> {
    G::DIALECTS.iter().find(|known| known.name == name)
}
