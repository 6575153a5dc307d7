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
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use super::json_values::line_within;
use super::read_game::ReadGame;
use super::stored::{Entry, Item, Items, Kind, RawEntry};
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

/// What is read of a value that is no part of a journal, before it is known to be a game.
#[derive(Default, Deserialize)]
struct Outline<'a> {
    /// The game's name.
    #[serde(borrow)]
    game: Option<&'a RawValue>,
    /// A reply's list of games.
    #[serde(borrow)]
    games: Option<&'a RawValue>,
    #[serde(borrow)]
    state: Option<&'a RawValue>,
    /// An event's kind.
    kind: Option<String>,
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
    let items = Items::of_file(text).peekable();
    Reader { items, listed: None, given_type, run_type: None, known: HashSet::new(), extent, setup }
}

struct Reader<'a> {
    items: Peekable<Items<'a>>,
    /// The rest of a reply's list of games.
    listed: Option<Items<'a>>,
    given_type: Option<GameType>,
    /// The type of game in the journal or report that is being read.
    run_type: Option<GameType>,
    /// The fingerprints of the tournaments' games so far, which a later report may list again.
    known: HashSet<u64>,
    extent: Extent,
    setup: &'a Setup,
}

impl Iterator for Reader<'_> {
    type Item = ReadGame;

    fn next(&mut self) -> Option<ReadGame> {
        loop {
            let listed = self.listed.as_mut().and_then(Iterator::next);
            let is_listed = listed.is_some();
            let (line, item) = listed.or_else(|| self.items.next())?;

            let game = match item {
                Ok(item) => self.read_item(line, item, is_listed),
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

    /// Returns `None` for an item that is no game itself, such as a report or a ruling, unless it is damaged.
    fn read_item(&mut self, line: usize, item: Item<'a>, is_listed: bool) -> Option<ReadGame> {
        match item {
            Item::Entry(raw) => self.read_entry(line, raw, is_listed),
            Item::Passing => None,
            Item::Event(first) if !is_listed => {
                let events = self.gather_events(first);
                Some(self.read_log(line, &events, &Header::default()))
            }
            Item::End(value) | Item::Event(value) | Item::Other(value) => {
                let outline = Outline::of(value);
                let list = outline.games.map(RawValue::get).filter(|list| list.starts_with('['));
                let Some(list) = list.filter(|_| !is_listed) else {
                    return Some(self.read_game(line, value, &outline));
                };
                let is_of_stream = matches!(item, Item::End(_));
                self.run_type = outline.named_type().or(self.run_type.filter(|_| is_of_stream));
                self.listed = Some(Items::of_list(list, line_within(value, line, list)));
                None
            }
        }
    }

    /// Reads a part of a tournament. A report's game is passed over if the file has had it already, as a stream
    /// has had those of its last line.
    fn read_entry(&mut self, line: usize, raw: RawEntry, is_listed: bool) -> Option<ReadGame> {
        let parse = || raw.parse().map_err(|problem| Refusal::bad_transcript(problem.detail.cause));
        let game = match self.check_size(raw.text).and_then(|()| parse()) {
            Ok(Entry::Game(game)) => game,
            Ok(Entry::Start(start)) => {
                self.run_type = catalog::find(&start.game);
                return None;
            }
            Ok(_) => return None,
            Err(refusal) => {
                if matches!(raw.kind, Kind::Start | Kind::LaterStart) {
                    self.run_type = Outline::of(raw.text).named_type();
                }
                return Some(self.finish(line, Err(refusal), &Header::default()));
            }
        };
        if !self.known.insert(game.fingerprint()) && is_listed {
            return None;
        }

        let record = self.replay_stored(&game);
        Some(ReadGame { fault: game.fault, ..self.finish(line, record, &players(&game.black, &game.white)) })
    }

    /// Reads a state, a reply that holds one, or an event log.
    fn read_game(&self, line: usize, value: &str, outline: &Outline) -> ReadGame {
        let [black, white] = [&outline.black, &outline.white].map(|name| name.as_deref().unwrap_or_default());
        let fault = outline.fault.and_then(|fault| self.parse(fault.get(), "a fault").ok());
        let log = outline.state.map_or(value, RawValue::get);
        ReadGame { fault, ..self.read_log(line, log, &players(black, white)) }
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
        let is_of_same_game = |(_, item): &(usize, Result<Item, Refusal>)| matches!(item, Ok(Item::Event(event)) if Outline::of(event).kind.as_deref() != Some("start"));

        let mut list = format!("[{first}");
        while let Some((_, Ok(Item::Event(event)))) = self.items.next_if(is_of_same_game) {
            list.extend([",", event]);
        }
        list + "]"
    }

    /// Replays `value`, which is a list of events or an object that has one.
    fn read_log(&self, line: usize, value: &str, header: &Header) -> ReadGame {
        let record = if value.starts_with('[') {
            self.parse::<Vec<Event>>(value, "an event log")
                .and_then(|events| self.replay_log(&events, None, None))
        } else if !value.contains("\"events\"") {
            Err(Refusal::bad_transcript(
                "This JSON has no `events`, so it is not a game as Outflank writes one. To read another program's \
                 game, give its moves as a list, or in one of the game's usual file formats.",
            ))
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

    /// Refuses a value that is too large to parse, since parsed JSON can be a hundred times as large as its text.
    fn check_size(&self, value: &str) -> Result<(), Refusal> {
        let count = |marks: &[u8]| value.bytes().filter(|byte| marks.contains(byte)).count();
        if let Some(max) = self.setup.max_events
            && (count(b"{[") > OBJECTS_PER_EVENT * max || count(b",") > VALUES_PER_EVENT * max)
        {
            return Err(Refusal::too_many_events(max));
        }
        Ok(())
    }

    /// Parses `value`, which an error calls `what`.
    fn parse<T: DeserializeOwned>(&self, value: &str, what: &str) -> Result<T, Refusal> {
        self.check_size(value)?;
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

fn players(black: &str, white: &str) -> Header {
    let mut header = Header::default();
    header.set(Field::Player(Side::Black), black);
    header.set(Field::Player(Side::White), white);
    header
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
