//! Finding the games in a file of records.

use super::logs;
use crate::game::hosted::{FileGames, Fit, GameFile};
use crate::game::text::decode;
use crate::games::CATALOG;
use crate::games::any::{BoxedRecord, Kind};
use crate::wire::Problem;

/// A file of games, in any format of any game.
pub(crate) struct RecordFile {
    bytes: Vec<u8>,
    text: String,
}

impl RecordFile {
    pub(crate) fn new(bytes: Vec<u8>) -> RecordFile {
        RecordFile { text: decode(&bytes), bytes }
    }

    /// Its games, each read when it is asked for. The format, and without `kind` the game, are told from
    /// the content.
    pub(crate) fn games(&self, kind: Option<Kind>) -> Result<FileGames<'_, BoxedRecord>, Problem> {
        if self.text.trim().is_empty() {
            return Err(Problem::bad_request("the file is empty"));
        }
        if logs::is_json(&self.text) {
            return Ok(Box::new(logs::read(&self.text, kind)));
        }

        let file = GameFile { bytes: &self.bytes, text: &self.text };
        let kind = kind.or_else(|| recognise(&file)).ok_or_else(|| {
            Problem::bad_request(
                "the file is in no format that Outflank recognises; name its game with --game",
            )
        })?;
        Ok(kind.read_file(&file))
    }
}

/// The game that fits the file best. Of two that fit as well, the earlier in the catalog.
fn recognise(file: &GameFile) -> Option<Kind> {
    let mut best = None;
    let mut best_fit = Fit::No;
    for &kind in CATALOG {
        let fit = kind.recognise(file);
        if fit > best_fit {
            best = Some(kind);
            best_fit = fit;
        }
    }
    best
}
