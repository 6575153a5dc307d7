//! The games in whatever JSON Outflank writes: event logs, states, replies that hold a state, journals,
//! saved streams, and tournament reports. A log may also be written as one event after another.

use std::collections::HashSet;
use std::iter::Peekable;

use outflank_engines::catalog::{self, games};
use outflank_engines::erased::{BoxedRecord, GameType};
use outflank_rules::game::header::{Field, Header};
use outflank_rules::game::text::clip;
use outflank_rules::game::{Event, Refusal, Seed, Setup, Side};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;
use serde_json::value::RawValue;

use super::json_values::{JsonValues, Located, line_within};
use super::read_game::ReadGame;
use super::stored_game;
use crate::wire::state::{Players, header_of};
use crate::wire::tournament::TournamentGame;

/// The most JSON values that a game may have for each event of its limit. A real event has about ten.
const VALUES_PER_EVENT: usize = 30;
const OBJECTS_PER_EVENT: usize = 6;

/// How much of a refereed game is read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    WholeGame,
    Opening,
}

/// The fields that tell what an object is.
#[derive(Default, Deserialize)]
struct Outline<'a> {
    /// The type of a journal's or a stream's line.
    r#type: Option<String>,
    /// The game's name, or in a `game` line the game itself.
    #[serde(borrow)]
    game: Option<&'a RawValue>,
    /// A report's list of games, or in a `start` line their number.
    #[serde(borrow)]
    games: Option<&'a RawValue>,
    #[serde(borrow)]
    report: Option<&'a RawValue>,
    #[serde(borrow)]
    state: Option<&'a RawValue>,
    /// Only an event has an actor.
    actor: Option<IgnoredAny>,
    kind: Option<String>,
    /// Only a tournament's game has a round.
    round: Option<u32>,
    /// The players of a refereed game.
    black: Option<String>,
    white: Option<String>,
    #[serde(borrow)]
    fault: Option<&'a RawValue>,
}

impl<'a> Outline<'a> {
    /// Reads the outline of a value. Anything but an object has none of the fields.
    fn of(value: &'a str) -> Outline<'a> {
        value.starts_with('{').then(|| serde_json::from_str(value).ok()).flatten().unwrap_or_default()
    }

    fn named_type(&self) -> Option<GameType> {
        catalog::find(serde_json::from_str(self.game?.get()).ok()?)
    }
}

/// What is read of a state.
#[derive(Deserialize)]
struct Log {
    events: Vec<Event>,
    game: Option<String>,
    seed: Option<String>,
    players: Option<Players>,
    event: Option<String>,
    date: Option<String>,
    recorded_result: Option<String>,
}

/// Reads the games of a JSON text one at a time. Without `given_type`, the content tells which game each is.
pub(super) fn read<'a>(
    text: &'a str,
    given_type: Option<GameType>,
    extent: Extent,
    setup: &'a Setup,
) -> impl Iterator<Item = ReadGame> {
    let values = JsonValues::of_file(text).peekable();
    Reader { values, list: None, given_type, run_type: None, streamed: HashSet::new(), extent, setup }
}

struct Reader<'a> {
    values: Peekable<JsonValues<'a>>,
    /// The rest of a list of games.
    list: Option<JsonValues<'a>>,
    given_type: Option<GameType>,
    /// The type of game in the journal or report that is being read.
    run_type: Option<GameType>,
    /// The indices of a stream's games so far, which its last line repeats.
    streamed: HashSet<u32>,
    extent: Extent,
    setup: &'a Setup,
}

impl Iterator for Reader<'_> {
    type Item = ReadGame;

    fn next(&mut self) -> Option<ReadGame> {
        loop {
            let listed = self.list.as_mut().and_then(Iterator::next);
            let is_listed = listed.is_some();
            let (line, value) = listed.or_else(|| self.values.next())?;

            let game = match value {
                Ok(value) if is_listed => self.read_item(line, value, &Outline::of(value)),
                Ok(value) => self.read_top_level(line, value, &Outline::of(value)),
                Err(refusal) => Some(ReadGame::on_line(self.likely_type(), line, Err(refusal))),
            };
            if game.is_some() {
                return game;
            }
        }
    }
}

impl<'a> Reader<'a> {
    fn likely_type(&self) -> GameType {
        self.run_type.or(self.given_type).unwrap_or(catalog::DEFAULT)
    }

    /// Reads a value at the top level of the file. It returns `None` for one that is no game itself, such as
    /// a list of games or another line of a journal.
    fn read_top_level(&mut self, line: usize, value: &'a str, outline: &Outline<'a>) -> Option<ReadGame> {
        match outline.r#type.as_deref() {
            Some("game") => {
                let game = outline.game.map_or(value, RawValue::get);
                self.read_game(line, game, &Outline::of(game), false)
            }
            Some("end") => {
                let report = outline.report?.get();
                self.read_reply(line_within(value, line, report), report, &Outline::of(report))
            }
            Some("start") => {
                self.begin_run(outline);
                None
            }
            Some(_) => None,
            None if outline.actor.is_some() => {
                let events = self.gather_events(value);
                Some(self.read_log(line, &events, &Header::default()))
            }
            None => {
                self.begin_run(outline);
                self.read_reply(line, value, outline)
            }
        }
    }

    /// Reads an item of a list. The list may also hold a journal's lines, as `jq --slurp` makes it.
    fn read_item(&mut self, line: usize, value: &'a str, outline: &Outline<'a>) -> Option<ReadGame> {
        match outline.r#type.as_deref() {
            Some("start" | "game") => self.read_top_level(line, value, outline),
            Some(_) => None,
            None => self.read_game(line, value, outline, true),
        }
    }

    fn begin_run(&mut self, outline: &Outline) {
        self.run_type = outline.named_type();
        self.streamed.clear();
    }

    /// Reads a reply as one game. If it is a list of games or holds one, this queues the list and returns
    /// `None`.
    fn read_reply(&mut self, line: usize, value: &'a str, outline: &Outline<'a>) -> Option<ReadGame> {
        let first_item = JsonValues::of_list(value, line).next().and_then(|(_, item)| item.ok());
        let is_list_of_games = first_item.is_some_and(|item| Outline::of(item).actor.is_none());

        let list = if is_list_of_games { Some(value) } else { outline.games.map(RawValue::get) };
        let Some(list) = list.filter(|list| list.starts_with('[')) else {
            return self.read_game(line, value, outline, false);
        };
        self.list = Some(JsonValues::of_list(list, line_within(value, line, list)));
        None
    }

    /// Reads one game. It returns `None` for a listed game that the stream has had already.
    fn read_game(
        &mut self,
        line: usize,
        value: &str,
        outline: &Outline,
        is_listed: bool,
    ) -> Option<ReadGame> {
        let mut header = Header::default();
        header.set(Field::Player(Side::Black), outline.black.as_deref().unwrap_or_default());
        header.set(Field::Player(Side::White), outline.white.as_deref().unwrap_or_default());
        let fault = outline.fault.and_then(|fault| self.parse(fault.get(), "a fault").ok());
        if outline.round.is_none() {
            let log = outline.state.map_or(value, RawValue::get);
            return Some(ReadGame { fault, ..self.read_log(line, log, &header) });
        }

        let game = self.parse::<TournamentGame>(value, "a tournament's game");
        if let Ok(game) = &game {
            if is_listed && self.streamed.contains(&game.index) {
                return None;
            }
            self.streamed.extend((!is_listed).then_some(game.index));
        }
        let record = game.and_then(|game| self.replay_stored(&game));
        Some(ReadGame { fault, ..self.finish(line, record, &header) })
    }

    /// Replays a tournament's game. Version 1 of a report does not name the type of game, which is then the
    /// one under which the moves replay.
    fn replay_stored(&mut self, game: &TournamentGame) -> Result<BoxedRecord, Refusal> {
        let replays = |&game_type: &GameType| stored_game::replay(game_type, game, self.setup).is_ok();
        let game_type = self.run_type.or(self.given_type).or_else(|| games().iter().copied().find(replays));
        self.run_type = game_type;

        match self.extent {
            Extent::WholeGame => stored_game::replay(self.likely_type(), game, self.setup),
            Extent::Opening => stored_game::opening(self.likely_type(), game, self.setup),
        }
    }

    /// Joins `first` and the events that follow it, up to the next game's `start`, into one JSON list.
    fn gather_events(&mut self, first: &str) -> String {
        let is_of_same_game = |(_, value): &Located| {
            let outline = Outline::of(value.as_deref().unwrap_or_default());
            outline.actor.is_some() && outline.kind.as_deref() != Some("start")
        };

        let mut list = format!("[{first}");
        while let Some((_, Ok(event))) = self.values.next_if(is_of_same_game) {
            list.extend([",", event]);
        }
        list + "]"
    }

    /// Replays `value`, which is a list of events or an object that has one.
    fn read_log(&self, line: usize, value: &str, header: &Header) -> ReadGame {
        let record = if value.starts_with('[') {
            self.parse::<Vec<Event>>(value, "an event log")
                .and_then(|events| self.replay_log(&events, None, None))
        } else {
            self.parse(value, "an event log").and_then(|log| self.replay_state(log))
        };
        self.finish(line, record, header)
    }

    fn replay_state(&self, log: Log) -> Result<BoxedRecord, Refusal> {
        let seed: Option<Seed> = log.seed.as_deref().map(str::parse).transpose()?;
        let mut record = self.replay_log(&log.events, log.game.as_deref(), seed.as_ref())?;

        let mut header = header_of(log.players, log.event, log.date);
        header.set(Field::Result, log.recorded_result.as_deref().unwrap_or_default());
        record.header_mut().update(&header);
        Ok(record)
    }

    fn replay_log(
        &self,
        events: &[Event],
        name: Option<&str>,
        seed: Option<&Seed>,
    ) -> Result<BoxedRecord, Refusal> {
        if let Some(max) = self.setup.max_events.filter(|&max| events.len() > max) {
            return Err(Refusal::too_many_events(max));
        }
        let game_type = self.given_type.or_else(|| catalog::find(name?)).or_else(|| recognise(events));
        game_type.unwrap_or(catalog::DEFAULT).rules.read_events(events, seed)
    }

    fn finish(&self, line: usize, record: Result<BoxedRecord, Refusal>, header: &Header) -> ReadGame {
        let game_type = record.as_ref().map_or(self.likely_type(), |record| record.game_type());
        let record = record.map_err(|refusal| refusal.on_line(line));
        ReadGame::on_line(game_type, line, record).with_header(header)
    }

    /// Parses `value`, which an error calls `what`. Parsed JSON can be a hundred times as large as its text,
    /// so its size is checked first.
    fn parse<T: DeserializeOwned>(&self, value: &str, what: &str) -> Result<T, Refusal> {
        let count = |marks: &[u8]| value.bytes().filter(|byte| marks.contains(byte)).count();
        if let Some(max) = self.setup.max_events
            && (count(b"{[") > OBJECTS_PER_EVENT * max || count(b",") > VALUES_PER_EVENT * max)
        {
            return Err(Refusal::too_many_events(max));
        }

        serde_json::from_str(value).or_else(|_| {
            // Reading it again as a tree makes the error name the field, and not a line that is counted from
            // the value's start.
            let tree = serde_json::from_str(value).unwrap_or(Value::Null);
            serde_path_to_error::deserialize(tree).map_err(|cause| {
                let cause = clip(&cause.to_string(), 200).escape_debug().to_string();
                Refusal::bad_transcript(format!("This is not {what}: {cause}."))
            })
        })
    }
}

/// Tells the type of game from a log. Each game's `start` event has a payload of its own, which no other game
/// accepts.
fn recognise(events: &[Event]) -> Option<GameType> {
    let start = events.get(..1)?;
    games().iter().copied().find(|game_type| match game_type.rules.read_events(start, None) {
        Ok(_) => true,
        Err(refusal) => refusal.at > Some(0),
    })
}
