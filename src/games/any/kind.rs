//! A kind of game, apart from any one game of it.

use std::marker::PhantomData;

use super::{AnyPosition, BoxedRecord};
use crate::game::console::{Greet, Serve};
use crate::game::fragment::FragmentCodec;
use crate::game::hosted::{FileGame, FileGames, Fit, GameFile, Hosted, Openings};
use crate::game::scale::Scale;
use crate::game::settings::Setting;
use crate::game::{Cause, Event, Record, Refusal, Seed, Settings, Setup, Side};

pub(crate) type Kind = &'static dyn AnyKind;

/// What never changes about a kind of game: the constants of [`Hosted`] and its supertraits.
pub(crate) struct Facts {
    pub name: &'static str,
    pub title: &'static str,
    pub score_unit: &'static str,
    pub count_unit: &'static str,
    pub file_extension: &'static str,
    pub discs: Option<u32>,
    pub settings: &'static [Setting],
    pub rule_causes: &'static [Cause],
    pub rolls_dice: bool,
    pub fragment: Option<&'static dyn FragmentCodec>,
    pub nodes_per_ms: u32,
    pub reader_bytes_per_line: usize,
}

/// See [`Hosted`] and [`Record`] for each method's contract.
pub(crate) trait AnyKind: Sync {
    fn facts(&self) -> &'static Facts;
    fn start(&self, setup: &Setup) -> Result<BoxedRecord, Refusal>;
    fn position(&self, board: &str, asked: Side) -> Result<Box<dyn AnyPosition>, Refusal>;
    fn read_transcript(&self, text: &str, setup: &Setup) -> Result<BoxedRecord, Refusal>;
    fn read_events(&self, events: &[Event], seed: Option<&Seed>) -> Result<BoxedRecord, Refusal>;
    fn recognise(&self, file: &GameFile) -> Fit;
    fn read_file<'a>(&self, file: &GameFile<'a>, setup: &'a Setup) -> FileGames<'a, BoxedRecord>;
    fn infer_settings(&self, setup: &mut Setup, first_move: &str);
    fn apply_match_defaults(&self, settings: &mut Settings);
    fn openings(&self, settings: &Settings) -> Openings;
    /// Each probe's name and game.
    fn probes(&self) -> Vec<(&'static str, BoxedRecord)>;
    /// The names of its dialects, the default first.
    fn dialects(&self) -> Vec<&'static str>;
    fn greeter(&self, dialect: &str) -> Option<Greet>;
    fn server(&self, dialect: &str) -> Option<Serve>;
    fn perft(&self, depth: u32) -> Option<u64>;
    fn warm_up(&self);
    fn scale(&self) -> &'static Scale;
    fn apply_scale_defaults(&self, settings: &mut Settings);
}

struct KindOf<G>(PhantomData<G>);

pub(crate) const fn kind_of<G: Hosted>() -> Kind {
    &KindOf::<G>(PhantomData)
}

fn boxed<G: Hosted>(record: Record<G>) -> BoxedRecord {
    Box::new(record)
}

impl<G: Hosted> AnyKind for KindOf<G> {
    fn facts(&self) -> &'static Facts {
        &const {
            Facts {
                name: G::NAME,
                title: G::TITLE,
                score_unit: G::SCORE_UNIT,
                count_unit: G::COUNT_UNIT,
                file_extension: G::FILE_EXTENSION,
                discs: G::DISCS,
                settings: G::SETTINGS,
                rule_causes: G::RULE_CAUSES,
                rolls_dice: G::ROLLS_DICE,
                fragment: G::FRAGMENT,
                reader_bytes_per_line: G::READER_BYTES_PER_LINE,
                nodes_per_ms: G::NODES_PER_MS,
            }
        }
    }

    fn start(&self, setup: &Setup) -> Result<BoxedRecord, Refusal> {
        Record::<G>::start(setup).map(boxed)
    }

    fn position(&self, board: &str, asked: Side) -> Result<Box<dyn AnyPosition>, Refusal> {
        Ok(super::position::erase(G::from_board(board, asked)?))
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

    fn read_file<'a>(&self, file: &GameFile<'a>, setup: &'a Setup) -> FileGames<'a, BoxedRecord> {
        let games = G::read_file(file, setup);
        Box::new(games.map(|FileGame { line, header, record }| FileGame {
            line,
            header,
            record: record.map(boxed),
        }))
    }

    fn infer_settings(&self, setup: &mut Setup, first_move: &str) {
        G::infer_settings(setup, first_move);
    }

    fn apply_match_defaults(&self, settings: &mut Settings) {
        G::apply_match_defaults(settings);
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

    fn greeter(&self, dialect: &str) -> Option<Greet> {
        super::record::find_dialect::<G>(dialect).map(|known| known.greet)
    }

    fn server(&self, dialect: &str) -> Option<Serve> {
        super::record::find_dialect::<G>(dialect).map(|known| known.serve)
    }

    fn perft(&self, depth: u32) -> Option<u64> {
        G::perft(depth)
    }

    fn warm_up(&self) {
        G::warm_up();
    }

    fn scale(&self) -> &'static Scale {
        &G::calibration().scale
    }

    fn apply_scale_defaults(&self, settings: &mut Settings) {
        G::apply_scale_defaults(settings);
    }
}
