//! Files of many games: the text formats, and the French federation's binary WTHOR base.

use super::square::Square;
use super::transcript::{self, WrittenGame, WrittenMove};
use super::{Move, Reversi, Variant};
use crate::game::files::{FileGame, FileGames, Fit, GameFile, GameFiles};
use crate::game::header::{Field, Header};
use crate::game::text::clip;
use crate::game::{BySide, Game, Outcome, Record, Refusal, Setup, Side};

const WTHOR_HEADER_BYTES: usize = 16;
const WTHOR_GAME_BYTES: usize = 68;
/// A text file is recognised by this many of its first characters.
const SAMPLE_CHARACTERS: usize = 1 << 16;

/// What a WTHOR file says of its games.
struct WthorHeader {
    count: usize,
    year: u16,
    is_10x10: bool,
}

fn wthor_header(bytes: &[u8]) -> Option<WthorHeader> {
    match *bytes.first_chunk::<WTHOR_HEADER_BYTES>()? {
        // The file's date, the count, no player records, the games' year, and the board's size.
        [19..=21, 0..=99, 1..=12, 1..=31, a, b, c, d, 0, 0, e, f, size @ (0 | 8 | 10), ..] => {
            Some(WthorHeader {
                count: u32::from_le_bytes([a, b, c, d]) as usize,
                year: u16::from_le_bytes([e, f]),
                is_10x10: size == 10,
            })
        }
        _ => None,
    }
}

impl GameFiles for Reversi {
    const FILE_EXTENSION: &'static str = "pgn";

    fn recognise(file: &GameFile) -> Fit {
        if wthor_header(file.bytes).is_some() {
            return Fit::Certain;
        }

        let sample = clip(file.text, SAMPLE_CHARACTERS);
        if transcript::is_ggf(sample) {
            let start = clip(sample, 4096).to_ascii_lowercase();
            let names_it = start.contains("gm[othello]") || start.contains("gm[reversi]");
            return if names_it { Fit::Certain } else { Fit::No };
        }
        if transcript::split(sample, true).take(20).any(looks_like_reversi) { Fit::Likely } else { Fit::No }
    }

    fn read_file<'a>(file: &GameFile<'a>, setup: &'a Setup) -> FileGames<'a, Record<Reversi>> {
        let Some(WthorHeader { count, year, is_10x10 }) = wthor_header(file.bytes) else {
            return Box::new(transcript::split(file.text, true).map(|game| game.into_file_game(setup)));
        };

        let fault = |detail: String| FileGame {
            line: None,
            header: Header::default(),
            record: Err(Refusal::bad_transcript(detail)),
        };
        if is_10x10 {
            let only = fault("The file's games are 10x10 Othello, not 8x8.".to_owned());
            return Box::new(std::iter::once(only));
        }

        let games = file.bytes[WTHOR_HEADER_BYTES..].chunks_exact(WTHOR_GAME_BYTES);
        let missing = (games.len() < count || !games.remainder().is_empty()).then(|| {
            fault(format!("The file ends after {} whole games; its header has {count}.", games.len()))
        });

        let read = move |bytes: &[u8]| {
            let mut header = Header::default();
            header.set(Field::Date, &year.to_string());
            header.set(Field::Result, &format!("{}-{}", bytes[6], 64u8.saturating_sub(bytes[6])));
            FileGame { line: None, record: read_wthor_game(bytes, header.clone()), header }
        };
        Box::new(games.map(read).chain(missing))
    }

    fn standalone_transcript(record: &Record<Reversi>) -> String {
        transcript::standalone(record)
    }

    fn export(record: &Record<Reversi>) -> String {
        transcript::write_pgn(record)
    }

    fn contradicts(&self, outcome: &Outcome, recorded: &str) -> bool {
        // Some count the empty squares for the winner, and some do not.
        let true_scores = [outcome.score, Some(self.counts().map(f64::from))];
        let mut true_scores = true_scores.into_iter().flatten();

        let recorded = recorded.replace(' ', "");
        match recorded.as_str() {
            "1-0" => return outcome.winner != Some(Side::Black),
            "0-1" => return outcome.winner != Some(Side::White),
            "1/2-1/2" | "½-½" => return outcome.winner.is_some(),
            _ => {}
        }

        // GGF gives Black's lead. With a suffix, as in `+64:t`, the game was not decided on the board.
        if let Ok(lead) = recorded.parse::<f64>() {
            return !true_scores.any(|score| score.black - score.white == lead);
        }
        match recorded.split_once(['-', '–', ':']).map(|(black, white)| (black.parse(), white.parse())) {
            Some((Ok(black), Ok(white))) => !true_scores.any(|score| score == BySide { black, white }),
            _ => false,
        }
    }

    fn winner_in(recorded: &str) -> Option<Option<Side>> {
        let recorded = recorded.replace(' ', "");
        let lead: f64 = match recorded.split_once(['-', '–', ':']) {
            Some((black, white)) if black == white => 0.0,
            Some((black, white))
                if let (Ok(black), Ok(white)) = (black.parse::<f64>(), white.parse::<f64>()) =>
            {
                black - white
            }
            _ => recorded.split(':').next()?.parse().ok()?,
        };
        Some((lead != 0.0).then_some(if lead > 0.0 { Side::Black } else { Side::White }))
    }
}

/// Returns whether a game begins legally. Other games' move lists can begin with a square too, but not with a
/// legal run of squares.
fn looks_like_reversi(mut game: WrittenGame) -> bool {
    if game.board.is_none() && game.moves.is_empty() {
        return game.variant.is_some();
    }
    if game.other_game.is_some() && !game.moves.is_empty() {
        return true;
    }

    if game.moves.len() >= 4 {
        game.moves.truncate(4);
        game.fault = None;
    }
    game.replay(&Setup::default()).is_ok()
}

/// Reads one game of a WTHOR file. It has three 16-bit numbers for names, Black's score, the best score, and
/// then a byte for each move, which is 10 × row + column.
fn read_wthor_game(bytes: &[u8], header: Header) -> Result<Record<Reversi>, Refusal> {
    let mut game = WrittenGame { header, ..WrittenGame::default() };

    for (index, &code) in bytes[8..].iter().take_while(|&&code| code != 0).enumerate() {
        let square = Square::from_ascii(b'a' - 1 + code % 10, b'0' + code / 10).ok_or_else(|| {
            Refusal::not_a_move(format!("Move {} is {code}, which is no square's number.", index + 1))
                .at(index)
        })?;
        game.moves.push(WrittenMove { line: None, side: None, chosen: Move::Place(square) });
    }
    game.replay(&Setup::default().with_variant(Variant::Othello))
}
