//! Nim with one heap: the players take turns to remove a few stones, and whoever takes the last one wins.
//!
//! It is the shortest example of all that a game has to supply.

use outflank_engines::engine::{Budget, Engine, Ranked, Ranking, Watcher};
use outflank_engines::erased::{CatalogEntry, GameType, Playable, Probe};
use outflank_pictures::{Drawable, Picture};
use outflank_rules::game::files::{FileGame, FileGames, Fit, GameFile, GameFiles};
use outflank_rules::game::refereed::Refereed;
use outflank_rules::game::rules::{Rules, check_turn};
use outflank_rules::game::settings::{Setting, SettingValue, ValueType};
use outflank_rules::game::text::quote;
use outflank_rules::game::{
    BySide, Cause, Event, Game, Outcome, Record, Refusal, Seed, Settings, Setup, Side,
};

const HEAP: u8 = 21;
const DEFAULT_REACH: u8 = 3;
const REACH: Setting =
    Setting::new("reach", "Reach", "the most stones that a move takes", ValueType::Count).told_to_bots();
const TOO_MANY: Cause = Cause::Rule("too_many");

#[derive(Clone, Debug)]
pub(crate) struct Nim {
    heap: u8,
    reach: u8,
    mover: Side,
}

fn read_heap(text: &str) -> Result<u8, Refusal> {
    text.parse().map_err(|_| Refusal::bad_board(format!("{} is not a number of stones.", quote(text))))
}

impl Game for Nim {
    /// The number of stones to take.
    type Move = u8;

    const NAME: &'static str = "nim";

    fn turn(&self) -> Option<Side> {
        (self.heap > 0).then_some(self.mover)
    }

    fn legal(&self) -> Vec<u8> {
        (1..=self.reach.min(self.heap)).collect()
    }

    fn read_move(&self, text: &str) -> Result<u8, Refusal> {
        text.parse().map_err(|_| Refusal::not_a_move(format!("{} is not a number.", quote(text))))
    }

    fn board(&self) -> String {
        self.heap.to_string()
    }

    fn counts(&self) -> BySide<u32> {
        BySide::default()
    }

    fn outcome(&self) -> Option<Outcome> {
        (self.heap == 0).then(|| Outcome::new(Some(!self.mover), "last_stone"))
    }

    fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.set(REACH.name, SettingValue::Count(self.reach));
        settings
    }
}

impl Rules<u8> for Nim {
    const SETTINGS: &'static [Setting] = &[REACH];
    const RULE_CAUSES: &'static [Cause] = &[TOO_MANY];

    fn start(setup: &Setup, log: &mut Vec<Event>) -> Result<Nim, Refusal> {
        let reach = match setup.settings.get(REACH.name) {
            None => DEFAULT_REACH,
            Some(SettingValue::Count(reach @ 1..)) => reach,
            Some(_) => return Err(Refusal::bad_request("`reach` must be at least 1.")),
        };
        let heap = setup.board.as_deref().map_or(Ok(HEAP), read_heap)?;
        let mover = setup.turn.unwrap_or(Side::Black);

        log.push(
            Event::system("start").with("heap", heap).with("reach", reach).with("first", mover.letter()),
        );
        Ok(Nim { heap, reach, mover })
    }

    fn start_from_log(given: &[Event], _seed: Option<&Seed>, log: &mut Vec<Event>) -> Result<Nim, Refusal> {
        let start = &given[0];
        let mut setup =
            Setup::from_board(start.required::<u8>("heap")?.to_string(), start.required("first")?);
        setup.settings.set(REACH.name, SettingValue::Count(start.required("reach")?));
        Nim::start(&setup, log)
    }

    fn read_event(&self, event: &Event) -> Result<Option<u8>, Refusal> {
        event.notation.as_deref().map(|text| self.read_move(text)).transpose()
    }

    fn play(&mut self, side: Side, taken: &u8, log: &mut Vec<Event>) -> Result<(), Refusal> {
        check_turn(side, self.mover)?;
        if !self.legal().contains(taken) {
            return Err(Refusal::new(TOO_MANY, format!("A move cannot take {taken} stones here.")));
        }

        self.heap -= taken;
        self.mover = !side;
        log.push(Event::player(side, "take", taken));
        Ok(())
    }

    fn read_transcript(text: &str, setup: &Setup) -> Result<Record<Nim>, Refusal> {
        let mut record = Record::start(setup)?;
        for word in text.split_whitespace() {
            record.play_text(None, word)?;
        }
        Ok(record)
    }

    fn write_transcript(record: &Record<Nim>) -> String {
        record.plies().iter().map(|ply| ply.played.to_string()).collect::<Vec<_>>().join(" ")
    }

    fn has_board(&self, text: &str) -> Result<bool, Refusal> {
        Ok(read_heap(text)? == self.heap)
    }
}

impl Engine for Nim {
    /// A move wins if it leaves a multiple of `reach + 1`, since any reply can be made up to that again.
    fn search_watched(&self, candidates: &[u8], _budget: &Budget, _watcher: Watcher<u8>) -> Ranking<u8> {
        let rank = |&taken: &u8| {
            let wins = u32::from(self.heap - taken).is_multiple_of(u32::from(self.reach) + 1);
            Ranked { exact: true, ..Ranked::new(vec![taken], if wins { 1.0 } else { -1.0 }) }
        };

        let mut moves: Vec<_> = candidates.iter().map(rank).collect();
        moves.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ranking { moves, depth: 1, nodes: candidates.len() as u64, noise: 0.0, ownership: None }
    }
}

impl Refereed for Nim {}

impl GameFiles for Nim {
    fn recognise(_file: &GameFile) -> Fit {
        Fit::No
    }

    fn read_file<'a>(file: &GameFile<'a>, setup: &'a Setup) -> FileGames<'a, Record<Nim>> {
        let read = |(line, text)| FileGame::on_line(line, Record::from_transcript(text, setup));
        Box::new((1..).zip(file.text.lines()).map(read))
    }
}

impl Drawable for Nim {
    fn picture(&self, _last: Option<&u8>) -> Picture {
        let mut picture = Picture::new(100, 100);
        picture.label(50, 50, 40, "black", self.heap);
        picture
    }

    fn clicks(&self, _taken: &u8) -> Vec<Vec<String>> {
        Vec::new()
    }
}

impl Playable for Nim {
    const TYPE: GameType = &CatalogEntry::of::<Nim>("Nim", || {
        vec![Probe::new::<Nim>("opening", Record::start(&Setup::default()))]
    });
}
