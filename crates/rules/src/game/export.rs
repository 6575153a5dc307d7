//! What the export of several games keeps from one game to the next.

use super::header::Header;

/// The state of an export. A `.mat` file groups its games into matches, each of which has two players and a
/// score. The games of other formats stand alone, and leave this as it is.
#[derive(Default)]
pub struct Export {
    pub(crate) open_match: Option<OpenMatch>,
    /// How many parts have ended so far.
    pub(crate) finished_parts: usize,
    pub(crate) has_games: bool,
}

/// The match that the next game may go on with.
pub(crate) struct OpenMatch {
    /// The event, the date and the players. The player in the left column is held as White.
    pub header: Header,
    /// The points of the left and the right player.
    pub points: [u32; 2],
    pub games: u32,
}

impl Export {
    /// The part that the latest game is in, from 0. Other programs read only one part from a file.
    pub fn part(&self) -> usize {
        self.finished_parts
    }

    /// Puts the next game into a new part, which is a match unless `open_match` is `None`.
    pub(crate) fn begin_part(&mut self, open_match: Option<OpenMatch>) {
        self.finished_parts += usize::from(std::mem::replace(&mut self.has_games, true));
        self.open_match = open_match;
    }
}
