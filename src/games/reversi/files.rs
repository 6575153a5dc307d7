//! Files of many games: the text formats, and the French federation's binary WTHOR base.

use super::square::Square;
use super::transcript::{self, WrittenGame, WrittenMove};
use super::{Move, Reversi, Variant};
use crate::game::hosted::{FileGame, FileGames, Fit, GameFile};
use crate::game::text::clip;
use crate::game::{Record, Refusal, Setup};

const WTHOR_HEADER: usize = 16;
const WTHOR_GAME: usize = 68;

/// The number of games that a WTHOR header promises.
fn wthor_count(bytes: &[u8]) -> Option<usize> {
    match *bytes.first_chunk::<WTHOR_HEADER>()? {
        // The file's date, the count, no player records, the games' year, and the board's size.
        [19..=21, 0..=99, 1..=12, 1..=31, a, b, c, d, 0, 0, _, _, 0 | 8, ..] => {
            Some(u32::from_le_bytes([a, b, c, d]) as usize)
        }
        _ => None,
    }
}

pub(super) fn recognise(file: &GameFile) -> Fit {
    let start = clip(file.text, 4096).to_ascii_lowercase();
    if wthor_count(file.bytes).is_some() || start.contains("gm[othello]") || start.contains("gm[reversi]") {
        return Fit::Certain;
    }

    // Other games' move lists can begin with a square too, but not with a legal run of them.
    let is_legal = |game: WrittenGame| !game.moves.is_empty() && game.replay(&Setup::default()).is_ok();
    let opens_legally = |mut game: WrittenGame| {
        game.moves.truncate(4);
        game.moves.len() == 4 && is_legal(WrittenGame { fault: None, ..game })
    };
    let games = || transcript::split(file.text, true).take(20);
    if !start.contains("(;") && (games().any(is_legal) || games().any(opens_legally)) {
        Fit::Likely
    } else {
        Fit::No
    }
}

pub(super) fn read<'a>(file: &GameFile<'a>) -> FileGames<'a, Record<Reversi>> {
    let Some(count) = wthor_count(file.bytes) else {
        let replay =
            |game: WrittenGame| FileGame { line: Some(game.line), record: game.replay(&Setup::default()) };
        return Box::new(transcript::split(file.text, true).map(replay));
    };

    let games = file.bytes[WTHOR_HEADER..].chunks_exact(WTHOR_GAME);
    let missing = (games.len() < count || !games.remainder().is_empty()).then(|| {
        Err(Refusal::bad_transcript(format!(
            "The file ends after {} whole games; its header has {count}.",
            games.len()
        )))
    });
    Box::new(games.map(read_wthor_game).chain(missing).map(|record| FileGame { line: None, record }))
}

/// Three 16-bit name numbers, Black's score, the best score, then moves as 10 × row + column.
fn read_wthor_game(bytes: &[u8]) -> Result<Record<Reversi>, Refusal> {
    let result = Some(format!("{}-{}", bytes[6], 64u8.saturating_sub(bytes[6])));
    let mut game = WrittenGame { result, ..WrittenGame::default() };

    for (index, &code) in bytes[8..].iter().take_while(|&&code| code != 0).enumerate() {
        let square = Square::from_ascii(b'a' - 1 + code % 10, b'0' + code / 10).ok_or_else(|| {
            Refusal::not_a_move(format!("Move {} is {code}, which is no square's number.", index + 1))
                .at(index)
        })?;
        game.moves.push(WrittenMove { line: None, side: None, chosen: Move::Place(square) });
    }
    game.replay(&Setup::default().with_variant(Variant::Othello))
}
