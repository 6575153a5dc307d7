//! A recorded game with what is known of its end, and the positions that it teaches.

use std::path::Path;

use outflank_engines::go::labels::Replay;
use outflank_engines::go::network::Network;
use outflank_rules::game::rng::Rng;
use outflank_rules::game::{BySide, Record, Refusal, Setup, Side};
use outflank_rules::go::board::Board;
use outflank_rules::go::point::Size;
use outflank_rules::go::{Go, Move};
use serde::{Deserialize, Serialize};

use super::sample::{Ending, Sample, only, ownership_for};

/// The positions that a game gives each time that it is drawn. More would be too much alike.
const POSITIONS: usize = 6;
/// A counted game also gives this many of its last positions, of which the engine must be surest.
const LATE_POSITIONS: usize = 2;
const LAST_MOVES: usize = 30;
/// The share of the games that the network plays on from their last move. No record shows what follows that:
/// the capture that a player resigned to, or the defences that are needed as the last liberties are filled.
const PLAYED_ON_FROM_THE_END: f64 = 0.2;
/// The share of the positions, the last ones apart, that teach how their game ended. A group that a professional
/// leaves alone nearly always lives, so these alone would teach the network that weak groups are safe.
const WITH_THEIR_END: f64 = 0.5;

/// A line of a file of games. Points are numbered row by row from the top left.
#[derive(Serialize, Deserialize)]
pub(super) struct LabelledGame {
    pub lines: usize,
    /// Black's and White's stones on the first board.
    pub setup: [Vec<usize>; 2],
    pub black_begins: bool,
    /// The sides alternate. `None` is a pass.
    pub moves: Vec<Option<u16>>,
    /// Black's.
    pub ending: Ending,
    /// Black's ownership of each point, where a count has confirmed it.
    pub owners: Option<Vec<i8>>,
}

/// Reads a file that `records` has written.
pub(super) fn read(path: &Path) -> Result<Vec<LabelledGame>, String> {
    let text = std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let game = |(index, line): (usize, &str)| {
        let at_line =
            |cause: &dyn std::fmt::Display| format!("{}, line {}: {cause}", path.display(), index + 1);
        let game: LabelledGame = serde_json::from_str(line).map_err(|error| at_line(&error))?;
        game.size().map(|_| game).ok_or_else(|| at_line(&"its points do not fit a board"))
    };
    text.lines().enumerate().map(game).collect()
}

impl LabelledGame {
    /// The size of its board, if all of its points are on that.
    fn size(&self) -> Option<Size> {
        let size = Size::with_lines(self.lines)?;
        let played = self.moves.iter().flatten().map(|&point| usize::from(point));
        let fits = self.setup.iter().flatten().copied().chain(played).all(|point| point < size.area())
            && self.owners.as_ref().is_none_or(|owners| owners.len() == size.area());
        fits.then_some(size)
    }

    /// The first board, and the side to move on it.
    fn start(&self) -> (Board, Side) {
        let size = self.size().expect("`read` has checked the game");
        let stones = BySide::from_fn(|side| {
            self.setup[side as usize].iter().map(|&point| size.cell_at_index(point)).collect()
        });
        (Board { size, stones }, if self.black_begins { Side::Black } else { Side::White })
    }

    fn replay(&self, moves: usize) -> Replay {
        let (board, turn) = self.start();
        let mut replay = Replay::new(&board, turn);
        self.moves[..moves].iter().for_each(|point| replay.play(point.map(usize::from)));
        replay
    }

    /// The game up to a random move, for the network to play on from, with area scoring.
    pub(super) fn cut_short(&self, rng: &mut Rng) -> Result<Record<Go>, Refusal> {
        let (board, turn) = self.start();
        let mut setup = Setup::from_board(board.text(), turn);
        setup.settings.scoring = Some("area".into());
        let mut record = Record::<Go>::start(&setup)?;

        let is_whole = rng.unit() < PLAYED_ON_FROM_THE_END;
        let share = if is_whole { 1.0 } else { rng.unit() };
        for point in &self.moves[..(share * self.moves.len() as f64) as usize] {
            let stone =
                point.map(|point| Move::Play(board.size.point(board.size.cell_at_index(point.into()))));
            // A game that was played under another rule of ko may have a move that is illegal here.
            if record.play(record.require_turn()?, stone.unwrap_or(Move::Pass)).is_err() {
                break;
            }
        }
        Ok(record)
    }

    /// A few positions, drawn at random.
    pub(super) fn samples(&self, network: &Network, rng: &mut Rng) -> Vec<Sample> {
        let length = self.moves.len();
        let ownership = self.ownership(network, rng);
        let mut samples = Vec::new();
        for _ in 0..POSITIONS {
            // The first moves are much the same in every game, so they are drawn less often.
            let mut sample =
                self.sample((length as f64 * rng.unit().powf(0.8)) as usize, ownership.as_deref());
            if rng.unit() >= WITH_THEIR_END {
                (sample.ownership, sample.ending) = (None, None);
            }
            samples.push(sample);
        }
        if self.owners.is_some() {
            let late = |_| length - (LAST_MOVES.min(length) as f64 * rng.unit().powi(2)) as usize;
            samples
                .extend((0..LATE_POSITIONS).map(late).map(|moves| self.sample(moves, ownership.as_deref())));
        }
        samples
    }

    pub(super) fn confirmed_ownership(&self) -> Option<Vec<f32>> {
        Some(self.owners.as_ref()?.iter().copied().map(f32::from).collect())
    }

    /// In a resigned game this is what the network makes of the last position, if it sees who has won.
    fn ownership(&self, network: &Network, rng: &mut Rng) -> Option<Vec<f32>> {
        let mut at_the_end = || self.replay(self.moves.len()).expectation(network, rng);
        let expectation = match self.ending {
            Ending::Exactly(_) => return self.confirmed_ownership(),
            Ending::Above(bound) => Some(at_the_end()).filter(|expected| expected.area_lead > bound),
            Ending::Below(bound) => Some(at_the_end()).filter(|expected| expected.area_lead < bound),
        };
        expectation.map(|expected| expected.ownership)
    }

    /// The position after so many `moves`. `ownership` is Black's.
    pub(super) fn sample(&self, moves: usize, ownership: Option<&[f32]>) -> Sample {
        let replay = self.replay(moves);
        let choice = |number: usize| Some(only((*self.moves.get(number)?)?.into(), self.lines.pow(2)));
        Sample {
            planes: replay.planes(),
            policy: choice(moves),
            reply: choice(moves + 1),
            ownership: ownership.map(|ownership| ownership_for(replay.turn(), ownership)),
            area_lead: None,
            ending: Some(self.ending.for_side(replay.turn())),
        }
    }
}
