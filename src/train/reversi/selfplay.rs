//! Games of the engine against itself, turned into labelled positions.

use std::io;
use std::path::Path;

use super::player::{Player, next_to_move, random_move};
use crate::game::rng::Rng;
use crate::games::reversi::bits::{CENTRE, Discs};
use crate::games::reversi::engine::{DISC, Knowledge};

pub(super) const GAMES_PER_BATCH: u64 = 5000;
/// A label is this much what came of the game, and the rest the search's own score: TD(λ).
const HINDSIGHT: f32 = 0.8;
/// The start with like colours side by side, which only the historic opening reaches.
const PARALLEL: Discs = Discs { own: CENTRE & 0xffff_ffff, other: CENTRE & !0xffff_ffff };

/// A position, and the final disc difference that its mover should expect.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub discs: Discs,
    pub label: f32,
}

impl Sample {
    const BYTES: usize = 20;

    pub(super) fn read_all(path: &Path) -> io::Result<Vec<Sample>> {
        let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let read = |bytes: &[u8]| Sample {
            discs: Discs { own: word(&bytes[..8]), other: word(&bytes[8..16]) },
            label: f32::from_bits(word(&bytes[16..]) as u32),
        };
        Ok(std::fs::read(path)?.chunks_exact(Sample::BYTES).map(read).collect())
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self.discs.own.to_le_bytes());
        bytes.extend(self.discs.other.to_le_bytes());
        bytes.extend(self.label.to_le_bytes());
    }
}

/// Plays a batch of games, and writes its samples whole or not at all.
pub(super) fn play_batch(
    knowledge: &Knowledge,
    depth: u32,
    solves_from: u32,
    seed: u64,
    path: &Path,
) -> io::Result<()> {
    let (mut player, mut rng, mut bytes) = (Player::new(knowledge, 1), Rng::new(seed), Vec::new());
    let mut games: Vec<_> = (0..GAMES_PER_BATCH).map(|_| SelfPlay::new(&mut rng)).collect();
    // All games advance together, so that each stage's weights stay in the processor's cache.
    for ply in 0..57 {
        player.table.age();
        games.iter_mut().for_each(|game| game.advance(ply, &player, depth, solves_from, &mut rng));
    }
    games.into_iter().flat_map(SelfPlay::samples).for_each(|sample| sample.write(&mut bytes));
    let unfinished = path.with_extension("part");
    std::fs::write(&unfinished, bytes)?;
    std::fs::rename(unfinished, path)
}

struct SelfPlay {
    random_plies: usize,
    /// `None` once the game is over.
    position: Option<Discs>,
    /// Each sample, with the sign by which the next one's label bears on it: 0 where it does not.
    trail: Vec<(Sample, f32)>,
}

impl SelfPlay {
    fn new(rng: &mut Rng) -> SelfPlay {
        // A fifth of the games play at random for long, so that lopsided positions are covered.
        let random_plies = if rng.below(5) == 0 { rng.below(44) } else { 2 + rng.below(12) };
        let start = if rng.below(5) == 0 { PARALLEL } else { Discs::OTHELLO };
        SelfPlay { random_plies, position: Some(start), trail: Vec::new() }
    }

    fn advance(&mut self, ply: usize, player: &Player, depth: u32, solves_from: u32, rng: &mut Rng) {
        let Some(discs) = self.position else { return };
        let is_solved = discs.empty_count() <= solves_from;
        let is_random = ply < self.random_plies || rng.unit() < if is_solved { 0.15 } else { 0.04 };
        let best = (ply + 2 >= self.random_plies).then(|| player.best(discs, depth, solves_from));
        let square = best.filter(|_| !is_random).map_or_else(|| random_move(discs, rng), |best| best.square);
        let after = discs.played(square);
        self.position = next_to_move(after);
        if let Some(best) = best {
            let link = match self.position.filter(|_| square == best.square && !is_solved) {
                Some(next) if next == after => -1.0,
                Some(_) => 1.0,
                None => 0.0,
            };
            self.trail.push((Sample { discs, label: best.score as f32 / DISC as f32 }, link));
        }
    }

    fn samples(self) -> impl Iterator<Item = Sample> {
        self.trail.into_iter().rev().scan(0.0, |later, (mut sample, link)| {
            if link != 0.0 {
                sample.label += HINDSIGHT * (link * *later - sample.label);
            }
            *later = sample.label;
            Some(sample)
        })
    }
}
