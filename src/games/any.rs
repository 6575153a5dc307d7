//! Games with their types erased, so that the routes and the referee are written once.
//! Moves cross this boundary as text.

use std::cell::LazyCell;
use std::marker::PhantomData;
use std::time::Duration;

use crate::game::console::Console;
use crate::game::engine::{Budget, Ranked, Ranking};
use crate::game::hosted::{FileGame, FileGames, Fit, FragmentCodec, GameFile, Hosted, Openings};
use crate::game::text::{quote, tidy};
use crate::game::{BySide, Event, Outcome, Record, Refusal, Seed, Settings, Setup, Side, Stop};

pub(crate) type Kind = &'static dyn AnyKind;
pub(crate) type BoxedRecord = Box<dyn AnyRecord>;

/// What never changes about a kind of game.
pub(crate) struct Facts {
    pub name: &'static str,
    pub title: &'static str,
    pub score_unit: &'static str,
    pub variants: &'static [&'static str],
    pub settings: &'static [&'static str],
    pub rolls_dice: bool,
    pub fragment: Option<&'static dyn FragmentCodec>,
}

/// A kind of game: see [`Hosted`] and [`Record`] for each method's contract.
pub(crate) trait AnyKind: Sync {
    fn facts(&self) -> Facts;
    fn start(&self, setup: &Setup) -> Result<BoxedRecord, Refusal>;
    fn read_transcript(&self, text: &str, setup: &Setup) -> Result<BoxedRecord, Refusal>;
    fn read_events(&self, events: &[Event], seed: Option<&Seed>) -> Result<BoxedRecord, Refusal>;
    fn recognise(&self, file: &GameFile) -> Fit;
    fn read_file<'a>(&self, file: &GameFile<'a>) -> FileGames<'a, BoxedRecord>;
    fn infer_settings(&self, setup: &mut Setup, first_move: &str);
    fn settle_for_match(&self, settings: &mut Settings);
    fn openings(&self, settings: &Settings) -> Openings;
    fn probes(&self) -> Vec<(&'static str, BoxedRecord)>;
    fn dialects(&self) -> Vec<&'static str>;
    fn perft(&self, depth: u32) -> Option<u64>;
    fn warm_up(&self);
}

/// A position, which is all that an engine sees. `only` restricts the choice to those of its
/// moves that are legal, if any is.
pub(crate) trait AnyPosition: Send + Sync {
    fn board(&self) -> String;
    /// For each text, the entry of `legal` that it names, if it names one.
    fn legal_spellings(&self, texts: &[String]) -> Vec<Option<String>>;
    fn legal_spelling(&self, text: &str) -> Option<String> {
        self.legal_spellings(&[text.to_owned()]).pop().flatten()
    }
    /// The position has a legal move.
    fn baseline(&self, only: &[String]) -> String;
    /// The position has a legal move.
    fn search(&self, only: &[String], budget: &Budget) -> Ranking<String>;
}

/// A move of a game, with the position that its player faced.
pub(crate) struct Decision {
    pub position: Box<dyn AnyPosition>,
    pub side: Side,
    pub played: String,
}

/// A game: see [`Record`], [`Game`](crate::game::Game) and [`Hosted`] for each method's contract.
pub(crate) trait AnyRecord: Send + Sync {
    fn kind(&self) -> Kind;
    fn duplicate(&self) -> BoxedRecord;
    fn position(&self) -> Box<dyn AnyPosition>;
    fn turn(&self) -> Option<Side>;
    fn phase(&self) -> &'static str;
    fn board(&self) -> String;
    fn has_board(&self, text: &str) -> Result<bool, Refusal>;
    fn legal(&self) -> Vec<String>;
    fn counts(&self) -> BySide<u32>;
    fn extra_counts(&self) -> Vec<(&'static str, BySide<u32>)>;
    fn settings(&self) -> Settings;
    fn dice(&self) -> Option<[u8; 2]>;
    fn outcome(&self) -> Option<&Outcome>;
    fn events(&self) -> &[Event];
    fn transcript(&self) -> String;
    fn seed(&self) -> Option<&Seed>;
    fn recorded_result(&self) -> Option<&str>;
    fn move_count(&self) -> usize;
    fn decisions(&self) -> Box<dyn Iterator<Item = Decision> + Send + '_>;
    fn automatic_move(&self) -> Option<String>;
    fn give_dice(&mut self, dice: [u8; 2]) -> Result<(), Refusal>;
    fn play_text(&mut self, side: Option<Side>, text: &str) -> Result<(), Refusal>;
    /// Makes a move or resigns for the side to move, with none of the host's powers, and returns
    /// the canonical notation.
    fn play_as_player(&mut self, text: &str) -> Result<String, Refusal>;
    fn stop(&mut self, stop: Stop) -> Result<(), Refusal>;
    /// The SVG picture, with each legal move's clicks as JSON in its metadata.
    fn picture(&self) -> String;
    /// Gets an outside engine's move in one of the kind's dialects.
    fn consult(&self, dialect: &str, time: Duration, console: &mut dyn Console) -> Result<String, String>;
}

pub(super) struct KindOf<G>(PhantomData<G>);

pub(super) const fn kind_of<G: Hosted>() -> Kind {
    &KindOf::<G>(PhantomData)
}

fn boxed<G: Hosted>(record: Record<G>) -> BoxedRecord {
    Box::new(record)
}

impl<G: Hosted> AnyKind for KindOf<G> {
    fn facts(&self) -> Facts {
        Facts {
            name: G::NAME,
            title: G::TITLE,
            score_unit: G::SCORE_UNIT,
            variants: G::VARIANTS,
            settings: G::SETTINGS,
            rolls_dice: G::ROLLS_DICE,
            fragment: G::FRAGMENT,
        }
    }

    fn start(&self, setup: &Setup) -> Result<BoxedRecord, Refusal> {
        Record::<G>::start(setup).map(boxed)
    }

    fn read_transcript(&self, text: &str, setup: &Setup) -> Result<BoxedRecord, Refusal> {
        Record::<G>::from_transcript(text, setup).map(boxed)
    }

    fn read_events(&self, events: &[Event], seed: Option<&Seed>) -> Result<BoxedRecord, Refusal> {
        Record::<G>::from_events(events, seed).map(boxed)
    }

    fn recognise(&self, file: &GameFile) -> Fit {
        G::recognise(file)
    }

    fn read_file<'a>(&self, file: &GameFile<'a>) -> FileGames<'a, BoxedRecord> {
        Box::new(G::read_file(file).map(|game| FileGame { line: game.line, record: game.record.map(boxed) }))
    }

    fn infer_settings(&self, setup: &mut Setup, first_move: &str) {
        G::infer_settings(setup, first_move);
    }

    fn settle_for_match(&self, settings: &mut Settings) {
        G::settle_for_match(settings);
    }

    fn openings(&self, settings: &Settings) -> Openings {
        G::openings(settings)
    }

    fn probes(&self) -> Vec<(&'static str, BoxedRecord)> {
        G::probes().into_iter().map(|probe| (probe.name, boxed(probe.record))).collect()
    }

    fn dialects(&self) -> Vec<&'static str> {
        G::DIALECTS.iter().map(|dialect| dialect.name).collect()
    }

    fn perft(&self, depth: u32) -> Option<u64> {
        G::perft(depth)
    }

    fn warm_up(&self) {
        G::warm_up();
    }
}

struct PositionOf<G>(G);

impl<G: Hosted> PositionOf<G> {
    fn candidates(&self, only: &[String]) -> Vec<G::Move> {
        let mut legal = self.0.legal();
        let wanted: Vec<G::Move> = self.listed(&legal, only).into_iter().flatten().collect();
        if !wanted.is_empty() {
            legal.retain(|candidate| wanted.contains(candidate));
        }
        legal
    }

    /// For each text, the move of `legal` that is the same: equal to it, or leading to the same board.
    fn listed(&self, legal: &[G::Move], texts: &[String]) -> Vec<Option<G::Move>> {
        let board_after = |chosen: &G::Move| {
            let mut game = self.0.clone();
            game.play(self.0.turn()?, chosen, &mut Vec::new()).ok().map(|()| game.board())
        };
        let boards = LazyCell::new(|| legal.iter().map(board_after).collect::<Vec<_>>());
        let find = |text: &String| {
            let named = self.0.read_move(text).ok()?;
            if legal.contains(&named) {
                return Some(named);
            }
            let target = board_after(&named).filter(|board| *board != self.0.board())?;
            Some(legal[boards.iter().position(|board| board.as_ref() == Some(&target))?].clone())
        };
        texts.iter().map(find).collect()
    }
}

impl<G: Hosted> AnyPosition for PositionOf<G> {
    fn board(&self) -> String {
        self.0.board()
    }

    fn legal_spellings(&self, texts: &[String]) -> Vec<Option<String>> {
        self.listed(&self.0.legal(), texts).iter().map(|listed| Some(listed.as_ref()?.to_string())).collect()
    }

    fn baseline(&self, only: &[String]) -> String {
        let candidates = self.candidates(only);
        candidates[self.0.baseline(&candidates)].to_string()
    }

    fn search(&self, only: &[String], budget: &Budget) -> Ranking<String> {
        let Ranking { moves, depth, nodes } = self.0.search(&self.candidates(only), budget);
        let as_text = |Ranked { chosen, score, exact, line }: Ranked<G::Move>| Ranked {
            chosen: chosen.to_string(),
            score,
            exact,
            line: line.iter().map(ToString::to_string).collect(),
        };
        Ranking { moves: moves.into_iter().map(as_text).collect(), depth, nodes }
    }
}

impl<G: Hosted> AnyRecord for Record<G> {
    fn kind(&self) -> Kind {
        kind_of::<G>()
    }

    fn duplicate(&self) -> BoxedRecord {
        boxed(self.clone())
    }

    fn position(&self) -> Box<dyn AnyPosition> {
        Box::new(PositionOf(self.game().clone()))
    }

    fn turn(&self) -> Option<Side> {
        self.turn()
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

    fn transcript(&self) -> String {
        self.transcript()
    }

    fn seed(&self) -> Option<&Seed> {
        self.seed()
    }

    fn recorded_result(&self) -> Option<&str> {
        self.recorded_result()
    }

    fn move_count(&self) -> usize {
        self.plies().len()
    }

    fn decisions(&self) -> Box<dyn Iterator<Item = Decision> + Send + '_> {
        let by_players = self.history().filter(|(_, ply)| !G::is_ruling(&ply.played));
        Box::new(by_players.map(|(game, ply)| Decision {
            position: Box::new(PositionOf(game)),
            side: ply.side,
            played: ply.played.to_string(),
        }))
    }

    fn automatic_move(&self) -> Option<String> {
        self.game().automatic_move().map(|chosen| chosen.to_string())
    }

    fn give_dice(&mut self, dice: [u8; 2]) -> Result<(), Refusal> {
        self.give_dice(dice)
    }

    fn play_text(&mut self, side: Option<Side>, text: &str) -> Result<(), Refusal> {
        self.play_text(side, text)
    }

    fn play_as_player(&mut self, text: &str) -> Result<String, Refusal> {
        let side = self.require_turn()?;
        if tidy(text).eq_ignore_ascii_case("resign") {
            return self.stop(Stop::Resign(side)).map(|()| "resign".to_owned());
        }
        let chosen = self.game().read_move(tidy(text))?;
        if G::is_ruling(&chosen) {
            return Err(Refusal::new("not_legal", format!("Only the host may play {}.", quote(text))));
        }
        let notation = chosen.to_string();
        self.play(side, chosen).map(|()| notation)
    }

    fn stop(&mut self, stop: Stop) -> Result<(), Refusal> {
        self.stop(stop)
    }

    fn picture(&self) -> String {
        let clicks =
            self.legal().into_iter().map(|chosen| (chosen.to_string(), self.game().clicks(&chosen).into()));
        let metadata = serde_json::json!({ "clicks": clicks.collect::<serde_json::Map<_, _>>() });
        let status = self.turn().map_or_else(|| "game over".to_owned(), |side| format!("{side} to move"));
        let last = self.plies().last().map(|ply| &ply.played);
        self.game().picture(last).finish(&format!("{}, {status}", G::TITLE), &metadata.to_string())
    }

    fn consult(&self, dialect: &str, time: Duration, console: &mut dyn Console) -> Result<String, String> {
        let found = G::DIALECTS.iter().find(|known| known.name == dialect);
        (found.ok_or_else(|| format!("{} engines do not speak {dialect}.", G::TITLE))?.ask)(
            self, time, console,
        )
    }
}
