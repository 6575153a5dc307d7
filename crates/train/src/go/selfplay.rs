//! Games of the network against itself, which teach it who will own each point and what a search prefers.
//!
//! Most moves are the network's own, which makes games cheap. A few are searched, and only those teach
//! moves. Each game begins with careless play, so that the network meets the bad moves and the lopsided
//! positions that a search or a review asks it about; ownership is learned from the careful play after it.

use std::path::PathBuf;

use outflank_engines::go::labels::{self, Temperature};
use outflank_engines::go::network::Network;
use outflank_rules::game::rng::{Rng, mix};
use outflank_rules::game::{Game, Record, Settings, Setup, Side};
use outflank_rules::go::{Go, Move};

use super::samples::{Position, Writer};
use super::start::load_network;
use crate::Outcome;

const CARELESS: Temperature = Temperature { eighths: 7 };
const CAREFUL: Temperature = Temperature { eighths: 24 };
/// Any move that fills no eye.
const RANDOM: Temperature = Temperature { eighths: 0 };
/// The moves between two tests of whether a game is over, which take playouts.
const MOVES_PER_END_TEST: usize = 6;
const OWNERSHIP_PLAYOUTS: u32 = 16;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The folder for `selfplay-SEED-SIZE.samples`.
    #[arg(long)]
    out: PathBuf,
    /// The weights that play, in place of the embedded ones.
    #[arg(long)]
    weights: Option<PathBuf>,
    #[arg(long, default_value_t = 9)]
    size: u8,
    #[arg(long)]
    games: u64,
    /// The share of the careful moves that are searched.
    #[arg(long, default_value_t = 0.1)]
    searched: f64,
    /// The visits of each search.
    #[arg(long, default_value_t = 100)]
    visits: u64,
    /// The share of the other careful positions that are kept, to teach ownership alone.
    #[arg(long, default_value_t = 0.1)]
    kept: f64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub(super) fn play(options: &Options) -> Outcome {
    let network = load_network(options.weights.as_deref())?;
    let mut writer = Writer::new(&options.out, &format!("selfplay-{}", options.seed))?;
    for number in 0..options.games {
        let mut rng = Rng::new(mix(mix(options.seed) ^ number));
        let mut record = start(options.size, &mut rng)?;
        play_carelessly(&mut record, network, &mut rng)?;
        let positions = play_carefully(&mut record, network, options, &mut rng)?;

        let turn = record.turn().unwrap_or(Side::Black);
        let ownership = labels::final_ownership(record.game(), turn, OWNERSHIP_PLAYOUTS, &mut rng);
        for position in &positions {
            writer.add(position, &ownership)?;
        }
    }

    writer.flush()?;
    println!("{} games: {} positions", options.games, writer.positions);
    Ok(())
}

/// One game in five has a handicap.
fn start(size: u8, rng: &mut Rng) -> Result<Record<Go>, Box<dyn std::error::Error>> {
    let handicaps = if size == 19 { 8 } else { 4 };
    let handicap = (rng.below(5) == 0).then(|| 2 + rng.below(handicaps) as u8);
    let settings =
        Settings { size: Some(size), handicap, scoring: Some("area".into()), ..Settings::default() };
    Ok(Record::start(&Setup { settings, ..Setup::default() })?)
}

/// Up to half of a game, and mostly much less. The last move is often a random one.
fn play_carelessly(record: &mut Record<Go>, network: &Network, rng: &mut Rng) -> Outcome {
    let area = usize::from(record.game().size()).pow(2);
    let moves = 1 + (0.6 * area as f64 * rng.unit() * rng.unit()) as usize;
    for left in (0..moves).rev() {
        let is_random = rng.below(if left == 0 { 3 } else { 50 }) == 0;
        let temperature = if is_random { RANDOM } else { CARELESS };
        let Some(turn) = record.turn() else { break };
        let Some(stone) = labels::drawn_move(record.game(), turn, network, temperature, rng) else { break };
        record.play(turn, stone)?;
    }
    Ok(())
}

/// Plays until nothing is open, and returns the positions to learn from.
fn play_carefully(
    record: &mut Record<Go>,
    network: &Network,
    options: &Options,
    rng: &mut Rng,
) -> Result<Vec<Position>, Box<dyn std::error::Error>> {
    let area = usize::from(record.game().size()).pow(2);
    let mut positions = Vec::new();
    for ply in record.plies().len()..2 * area {
        let game = record.game();
        let Some(turn) = game.turn() else { break };
        if ply >= area / 2 && ply % MOVES_PER_END_TEST == 0 && labels::is_settled(game, turn, rng) {
            break;
        }

        let chosen = if rng.unit() < options.searched {
            let (best, shares) = labels::searched_move(game, turn, network, options.visits, rng.next_u64());
            let mut position = Position::new(game, turn);
            shares.into_iter().enumerate().for_each(|(index, share)| position.teach(index, share));
            positions.push(position);
            Some(best)
        } else {
            // The first position is always kept: it shows what the last careless move did.
            if positions.is_empty() || rng.unit() < options.kept {
                positions.push(Position::new(game, turn));
            }
            labels::drawn_move(game, turn, network, CAREFUL, rng)
        };
        let Some(stone @ Move::Play(_)) = chosen else { break };
        record.play(turn, stone)?;
    }
    Ok(positions)
}
