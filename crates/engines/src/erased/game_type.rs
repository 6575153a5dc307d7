//! A type of game, such as Reversi or Go, apart from any one game of it.

use std::fmt;
use std::marker::PhantomData;

use outflank_pictures::Drawable;
use outflank_rules::game::files::{FileGames, Fit, GameFile, GameFiles, Guess};
use outflank_rules::game::settings::Setting;
use outflank_rules::game::{Cause, Event, Record, Refusal, Seed, Settings, Setup, Side};

use super::position::Position;
use super::{AnyPosition, BoxedRecord};
use crate::calibration::Calibration;
use crate::engine::Engine;
use crate::protocols::console::{Controller, LineProtocol};
use crate::protocols::fragment::FragmentCodec;
use crate::scale::Scale;

/// A game that can be in the catalog: it has rules, files, pictures and an engine.
pub trait Playable: Engine + GameFiles + Drawable {
    /// The game's entry in the catalog, which is [`CatalogEntry::of`] with the game's own values put in.
    const TYPE: GameType;
    /// The protocols in which Outflank asks this game's outside engines, the default first.
    const CONTROLLERS: &'static [Controller<Self>] = &[];
    /// In a game whose openings have names, this finds the last that a game went through.
    const OPENING_NAME: Option<OpeningNamer<Self>> = None;
}

pub type OpeningNamer<G> = fn(&Record<G>) -> Option<&'static str>;

/// One of the catalog's games.
pub type GameType = &'static CatalogEntry;

/// All that the service knows of a type of game.
pub struct CatalogEntry {
    /// The game's name in routes and on the command line.
    pub name: &'static str,
    /// The game's name for people.
    pub title: &'static str,
    /// What the engine's scores measure.
    pub score_unit: &'static str,
    /// What a state's `counts` count.
    pub count_unit: &'static str,

    /// Starts its games and reads them.
    pub rules: &'static dyn AnyRules,
    pub settings: &'static [Setting],
    pub rule_causes: &'static [Cause],
    pub rolls_dice: bool,
    pub file_extension: &'static str,
    pub exports_matches: bool,
    pub reader_bytes_per_line: usize,

    /// Fills in the settings that a new refereed game has by default.
    pub apply_match_defaults: fn(&mut Settings),
    /// Fills in the settings under which the rating scale was measured.
    pub apply_scale_defaults: fn(&mut Settings),
    /// Returns the balanced openings for these settings.
    pub openings: fn(&Settings) -> Openings,
    /// Returns an opening move, both colours, an endgame, and whatever else bots of this game get wrong.
    pub probes: fn() -> Vec<Probe>,
    /// The discs that a game's score shares out, where ties in a tournament go by the Brightwell quotient.
    pub discs: Option<u32>,

    /// The game's codec for the `fragment` bot protocol, if it can be played in that protocol.
    pub fragment: Option<&'static dyn FragmentCodec>,
    /// Returns the protocols that its engines speak, the default first.
    pub protocols: fn() -> Vec<LineProtocol>,

    pub nodes_per_ms: u32,
    pub calibration: fn() -> &'static Calibration,
    /// Unpacks the engine's weights, so that its first search is on time.
    pub load_engine: fn(),
    /// Counts the leaves of the game tree from the usual start, where the game has such a count.
    pub perft: Option<fn(u32) -> u64>,
}

impl CatalogEntry {
    /// Makes an entry from what `G`'s traits say, with defaults for the rest.
    pub const fn of<G: Playable>(title: &'static str, probes: fn() -> Vec<Probe>) -> CatalogEntry {
        CatalogEntry {
            name: G::NAME,
            title,
            score_unit: "wins",
            count_unit: "pieces",
            rules: &PhantomData::<G>,
            settings: G::SETTINGS,
            rule_causes: G::RULE_CAUSES,
            rolls_dice: G::ROLLS_DICE,
            file_extension: G::FILE_EXTENSION,
            exports_matches: G::EXPORTS_MATCHES,
            reader_bytes_per_line: G::READER_BYTES_PER_LINE,
            apply_match_defaults: |_| {},
            apply_scale_defaults: |settings| (G::TYPE.apply_match_defaults)(settings),
            openings: |_| Openings::BARE_START,
            probes,
            discs: None,
            fragment: None,
            protocols: || G::CONTROLLERS.iter().map(|controller| controller.protocol).collect(),
            nodes_per_ms: G::NODES_PER_MS,
            calibration: G::calibration,
            load_engine: G::load,
            perft: None,
        }
    }

    pub fn protocol(&self, name: &str) -> Option<LineProtocol> {
        (self.protocols)().into_iter().find(|protocol| protocol.name == name)
    }

    pub fn scale(&self) -> &'static Scale {
        &(self.calibration)().scale
    }
}

impl PartialEq for CatalogEntry {
    fn eq(&self, other: &CatalogEntry) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for CatalogEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// A frozen list of tournament openings. Its name changes whenever its lines do.
#[derive(Clone, Copy, Debug)]
pub struct Openings {
    pub name: &'static str,
    /// The openings, with a transcript on each line.
    pub lines: &'static str,
}

impl Openings {
    /// Every game begins at the usual start.
    pub const BARE_START: Openings = Openings { name: "start", lines: "\n" };
}

/// A position that shows whether a bot works.
pub struct Probe {
    /// What it tests, such as `endgame`.
    pub name: &'static str,
    /// A game whose side to move has a choice to make.
    pub record: BoxedRecord,
}

impl Probe {
    /// Panics if the game was refused, since probes are constants of the program.
    pub fn new<G: Playable>(name: &'static str, record: Result<Record<G>, Refusal>) -> Probe {
        Probe { name, record: Box::new(record.expect("a probe is a legal game")) }
    }
}

/// Starting a game of one type, and reading such games. The methods have the contracts of their counterparts
/// in [`Record`] and [`GameFiles`].
pub trait AnyRules: Sync {
    fn start(&self, setup: &Setup) -> Result<BoxedRecord, Refusal>;
    fn position(&self, board: &str, asked: Side) -> Result<Box<dyn AnyPosition>, Refusal>;
    fn read_transcript(&self, text: &str, setup: &Setup) -> Result<BoxedRecord, Refusal>;
    fn read_events(&self, events: &[Event], seed: Option<&Seed>) -> Result<BoxedRecord, Refusal>;
    fn recognise(&self, file: &GameFile) -> Fit;
    fn companions(&self, file: &GameFile) -> &'static [&'static str];
    fn read_file<'a>(&self, file: &GameFile<'a>, setup: &'a Setup) -> FileGames<'a, BoxedRecord>;
    fn first_guess(&self, file: &GameFile, setup: &Setup) -> Option<Guess>;
    fn infer_settings(&self, setup: &mut Setup, first_move: &str);
}

impl<G: Playable> AnyRules for PhantomData<G> {
    fn start(&self, setup: &Setup) -> Result<BoxedRecord, Refusal> {
        Ok(Box::new(Record::<G>::start(setup)?))
    }

    fn position(&self, board: &str, asked: Side) -> Result<Box<dyn AnyPosition>, Refusal> {
        Ok(Box::new(Position(G::from_board(board, asked)?)))
    }

    fn read_transcript(&self, text: &str, setup: &Setup) -> Result<BoxedRecord, Refusal> {
        Ok(Box::new(Record::<G>::from_transcript(text, setup)?))
    }

    fn read_events(&self, events: &[Event], seed: Option<&Seed>) -> Result<BoxedRecord, Refusal> {
        Ok(Box::new(Record::<G>::from_events(events, seed)?))
    }

    fn recognise(&self, file: &GameFile) -> Fit {
        G::recognise(file)
    }

    fn companions(&self, file: &GameFile) -> &'static [&'static str] {
        G::companions(file)
    }

    fn read_file<'a>(&self, file: &GameFile<'a>, setup: &'a Setup) -> FileGames<'a, BoxedRecord> {
        Box::new(G::read_file(file, setup).map(|game| game.and_then(|record| Ok(Box::new(record) as _))))
    }

    fn first_guess(&self, file: &GameFile, setup: &Setup) -> Option<Guess> {
        G::first_guess(file, setup)
    }

    fn infer_settings(&self, setup: &mut Setup, first_move: &str) {
        G::infer_settings(setup, first_move);
    }
}
