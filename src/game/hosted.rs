//! What a game supplies to the service, beyond its rules and its engine.

use super::console::Dialect;
use super::engine::Engine;
use super::fragment::FragmentCodec;
use super::header::Header;
use super::svg::Picture;
use super::{BySide, Cause, Game, Outcome, Record, Refusal, Settings, Setup, Side};

/// A frozen list of tournament openings. Its name changes whenever its lines do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Openings {
    pub name: &'static str,
    /// A transcript on each line.
    pub lines: &'static str,
}

impl Openings {
    /// Every game begins at the usual start.
    pub(crate) const BARE_START: Openings = Openings { name: "start", lines: "\n" };
}

/// A position that shows whether a bot works.
pub(crate) struct Probe<G: Game> {
    /// What it tests, such as `endgame`.
    pub name: &'static str,
    /// A game whose side to move has a choice to make.
    pub record: Record<G>,
}

/// One of the games in a file.
pub(crate) struct FileGame<R> {
    /// The line on which the game begins, from 1; `None` in a binary file.
    pub line: Option<usize>,
    /// What the file says about it, which is known even where its moves are refused.
    pub header: Header,
    /// A refusal names the line of the fault.
    pub record: Result<R, Refusal>,
}

impl<R> FileGame<R> {
    /// A game of which nothing but its moves, or its fault, is known.
    pub(crate) fn on_line(line: usize, record: Result<R, Refusal>) -> FileGame<R> {
        FileGame { line: Some(line), header: Header::default(), record }
    }
}

/// The games of a file, each read only when it is asked for.
pub(crate) type FileGames<'a, R> = Box<dyn Iterator<Item = FileGame<R>> + 'a>;

/// A file's content, as bytes and as decoded text.
pub(crate) struct GameFile<'a> {
    pub bytes: &'a [u8],
    pub text: &'a str,
}

impl GameFile<'_> {
    pub(crate) fn of_text(text: &str) -> GameFile<'_> {
        GameFile { bytes: text.as_bytes(), text }
    }
}

/// How well a file fits a game's formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    No,
    /// Its moves look like this game's.
    Likely,
    /// It names the game, or has a format that only this game uses.
    Certain,
}

/// What a game needs to be an entry of the catalog.
pub(crate) trait Hosted: Engine {
    /// The game's name for people.
    const TITLE: &'static str;
    /// What the engine's scores measure.
    const SCORE_UNIT: &'static str;
    /// What a state's `counts` count.
    const COUNT_UNIT: &'static str = "pieces";
    /// That of the files that [`Hosted::export`] writes.
    const FILE_EXTENSION: &'static str = "txt";
    /// The discs that a game's score shares out, where ties in a tournament go by the Brightwell quotient.
    const DISCS: Option<u32> = None;
    /// The game's own causes of a refusal, which the spec lists.
    const RULE_CAUSES: &'static [Cause] = &[];
    /// The protocols that `outflank bridge` speaks with this game's engines, the default first.
    const DIALECTS: &'static [Dialect<Self>] = &[];
    /// Present where the game can be played in the `fragment` bot protocol.
    const FRAGMENT: Option<&'static dyn FragmentCodec> = None;
    /// The memory that [`Hosted::read_file`] may hold for each line of a file, beyond the game in hand.
    const READER_BYTES_PER_LINE: usize = 0;

    /// Fills in the settings that a new refereed game has by default.
    fn apply_match_defaults(_settings: &mut Settings) {}

    /// Fills in the settings under which the rating scale was measured.
    fn apply_scale_defaults(settings: &mut Settings) {
        Self::apply_match_defaults(settings);
    }

    /// The balanced openings for these settings.
    fn openings(settings: &Settings) -> Openings;

    /// An opening move, both colours, an endgame, and whatever else bots of this game get wrong.
    fn probes() -> Vec<Probe<Self>>;

    /// A move or a ruling that a referee makes without asking: there is no choice, or the game has to end.
    fn automatic_move(&self) -> Option<Self::Move> {
        None
    }

    /// About how many more moves the side to move will make, on the high side. Clocks and memory are
    /// budgeted by it.
    fn moves_left(&self) -> u32 {
        40
    }

    /// For each text, the move of `legal` that it names.
    fn find_among(&self, legal: &[Self::Move], texts: &[&str]) -> Vec<Option<Self::Move>> {
        let find = |text: &&str| self.read_move(text).ok().filter(|named| legal.contains(named));
        texts.iter().map(find).collect()
    }

    /// The move to report for `asked`, where the rules took its turn away on the board that a request gave.
    /// The position is already past it, so it is answered but never played.
    fn forced_pass(&self, _asked: Side) -> Option<Self::Move> {
        None
    }

    /// The position on `board` with `asked` to move, where no record of the game is needed.
    fn from_board(board: &str, asked: Side) -> Result<Self, Refusal> {
        Self::start(&Setup::from_board(board, asked), &mut Vec::new())
    }

    /// How sure it is that a file holds games of this kind.
    fn recognise(file: &GameFile) -> Fit;

    /// Splits a file into its games. A bad one does not hide those after it. `setup` supplies what the
    /// file leaves out, as it does for a transcript.
    fn read_file<'a>(file: &GameFile<'a>, setup: &'a Setup) -> FileGames<'a, Record<Self>>;

    /// A transcript that needs no `start_board` beside it.
    fn standalone_transcript(record: &Record<Self>) -> String {
        record.transcript()
    }

    /// The game in its usual file format, with its players, event and date. Such texts may be joined.
    fn export(record: &Record<Self>) -> String {
        Self::standalone_transcript(record) + "\n"
    }

    /// Whether a result, as this game's files write it, denies the `outcome` that this position has.
    /// One that cannot be read denies nothing.
    fn contradicts(&self, _outcome: &Outcome, _recorded: &str) -> bool {
        false
    }

    /// The leaves of the game tree from the usual start, where the game has such a count.
    fn perft(_depth: u32) -> Option<u64> {
        None
    }

    /// Draws the position, with the move that led to it marked, and a spot for each place to click.
    fn picture(&self, last: Option<&Self::Move>) -> Picture;

    /// As [`Hosted::picture`], for a game that draws its dice and its numbers for one side.
    fn picture_for_last_mover(&self, last: &Self::Move) -> Picture {
        self.picture(Some(last))
    }

    /// The position once the first `spots` of a move have been clicked, where a move has steps to show.
    fn picture_in_move(&self, _spots: &[String]) -> Result<Picture, Refusal> {
        Ok(self.picture(None))
    }

    /// The position for a terminal, with no empty line.
    fn diagram(&self) -> String {
        self.board()
    }

    /// The spots of the picture that a person clicks, in order, to make a legal move: one sequence
    /// for each way of making it. A move with none is offered as a button.
    fn clicks(&self, chosen: &Self::Move) -> Vec<Vec<String>>;

    /// The score that the players are being asked to agree on, if they are.
    fn proposed_score(&self) -> Option<BySide<f64>> {
        None
    }

    /// Further named counts for a state, such as kings.
    fn extra_counts(&self) -> Vec<(&'static str, BySide<u32>)> {
        Vec::new()
    }
}
