//! Files of games: what each game supplies to recognise, read and write its own formats.

use super::export::Export;
use super::header::Header;
use super::{Game, Outcome, Record, Refusal, Setup, Side};

/// One of the games in a file.
pub struct FileGame<R> {
    /// The line on which the game begins, from 1; `None` in a binary file.
    pub line: Option<usize>,
    /// What the file says about the game. It is known even where the moves are refused.
    pub header: Header,
    /// The replayed game, or a refusal that names the line of the fault.
    pub record: Result<R, Refusal>,
}

impl<R> FileGame<R> {
    /// Makes a game with an empty header, for a format or a fault that gives none.
    pub fn on_line(line: usize, record: Result<R, Refusal>) -> FileGame<R> {
        FileGame { line: Some(line), header: Header::default(), record }
    }

    /// Turns the game's record into another form, which may refuse it.
    pub fn and_then<S>(self, convert: impl FnOnce(R) -> Result<S, Refusal>) -> FileGame<S> {
        FileGame { line: self.line, header: self.header, record: self.record.and_then(convert) }
    }
}

/// The games of a file, each read only when it is asked for.
pub type FileGames<'a, R> = Box<dyn Iterator<Item = FileGame<R>> + 'a>;

/// A file's content, as bytes and as decoded text.
pub struct GameFile<'a> {
    pub bytes: &'a [u8],
    pub text: &'a str,
    /// Those of the files that [`GameFiles::companions`] asked for that were found beside it.
    pub companions: &'a [Companion],
}

/// A file that belongs with a file of games, such as a list of its players.
pub struct Companion {
    pub name: &'static str,
    pub bytes: Vec<u8>,
}

impl<'a> GameFile<'a> {
    pub fn new(bytes: &'a [u8], text: &'a str) -> GameFile<'a> {
        GameFile { bytes, text, companions: &[] }
    }

    pub fn from_text(text: &'a str) -> GameFile<'a> {
        GameFile::new(text.as_bytes(), text)
    }
}

/// A setting that a game's file leaves out, and that has been guessed.
pub struct Guess {
    /// The line on which the game begins, from 1.
    pub line: usize,
    pub setting: &'static str,
    /// Whole sentences, which say what was taken.
    pub account: String,
}

/// How well a file fits a game's formats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    /// The file's moves look like this game's.
    Likely,
    /// The file names the game, or has a format that only this game uses.
    Certain,
}

/// A game's own file formats.
pub trait GameFiles: Game {
    /// The extension of the files that [`GameFiles::export`] writes.
    const FILE_EXTENSION: &'static str = "txt";
    /// The bytes of memory that [`GameFiles::read_file`] may hold for each line of a file, in addition to the
    /// game that it is reading.
    const READER_BYTES_PER_LINE: usize = 0;

    /// Whether an export is made of matches, so that the games of two players should be given to it together.
    const EXPORTS_MATCHES: bool = false;

    /// Judges how likely it is that a file holds this game.
    fn recognise(file: &GameFile) -> Fit;

    /// Names the files, in the same folder, that say more about the games of this one.
    fn companions(_file: &GameFile) -> &'static [&'static str] {
        &[]
    }

    /// Splits a file into its games. A faulty game does not hide those after it. `setup` supplies what the
    /// file leaves out, as it does for a transcript.
    fn read_file<'a>(file: &GameFile<'a>, setup: &'a Setup) -> FileGames<'a, Record<Self>>;

    /// Finds the first game of a file for which [`GameFiles::read_file`] has to guess at a setting.
    fn first_guess(_file: &GameFile, _setup: &Setup) -> Option<Guess> {
        None
    }

    /// Writes a transcript that can be read back without a `start_board` beside it.
    fn standalone_transcript(record: &Record<Self>) -> String {
        record.transcript()
    }

    /// Writes the game in its usual file format, with its players, event and date, and with why it stopped. The
    /// texts of one `export` are concatenated into a file.
    fn export(record: &Record<Self>, _export: &mut Export) -> String {
        Self::standalone_transcript(record) + "\n"
    }

    /// Returns whether a `recorded` result, as this game's files write it, contradicts the game's `outcome`. A
    /// result that cannot be understood contradicts nothing. By default only the winner is compared, since rule
    /// sets differ over the margin.
    fn contradicts(_record: &Record<Self>, outcome: &Outcome, recorded: &str) -> bool {
        Self::winner_in(recorded).is_some_and(|winner| winner != outcome.winner)
    }

    /// Reads the winner from a `recorded` result. That is `Some(None)` for a draw, and `None` where the result
    /// cannot be understood.
    fn winner_in(_recorded: &str) -> Option<Option<Side>> {
        None
    }

    /// Reads what a `recorded` result says of the last position, in a game whose engine has to estimate that.
    /// A win on time, for example, says nothing of it.
    fn verdict_in(_recorded: &str) -> Option<Verdict> {
        None
    }
}

/// What a game's result says of its last position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// The position was counted, and Black leads by this much.
    Counted { black_lead: f64 },
    /// This side thought itself beaten.
    Resigned(Side),
}

/// Returns the verdict of the `recorded` result, or else that of the game's own ending.
pub fn verdict<G: GameFiles>(record: &Record<G>, recorded: Option<&str>) -> Option<Verdict> {
    recorded.or(record.recorded_result()).and_then(G::verdict_in).or_else(|| match record.outcome()? {
        Outcome { score: Some(score), .. } => {
            Some(Verdict::Counted { black_lead: score.black - score.white })
        }
        Outcome { winner: Some(winner), reason: "resign", .. } => Some(Verdict::Resigned(!*winner)),
        _ => None,
    })
}

/// Returns the winner that the game's file recorded, as [`GameFiles::winner_in`] does.
pub fn recorded_winner<G: GameFiles>(record: &Record<G>) -> Option<Option<Side>> {
    let recorded = record.recorded_result()?;
    recorded.parse().ok().map(Some).or_else(|| G::winner_in(recorded))
}

/// Returns a sentence with both results, where a game's moves end it and contradict its recorded result.
pub fn result_mismatch<G: GameFiles>(record: &Record<G>) -> Option<String> {
    let recorded = record.recorded_result()?;
    let outcome = record.outcome()?;

    // In any game, a table may give just the winner's colour.
    let is_contradicted = match recorded.parse::<Side>() {
        Ok(winner) => outcome.winner != Some(winner),
        Err(_) => G::contradicts(record, outcome, recorded),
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
