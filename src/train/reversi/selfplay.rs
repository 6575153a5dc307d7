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
    for _ in 0..GAMES_PER_BATCH {
        player.table.age();
        play_game(&player, depth, solves_from, &mut rng).iter().for_each(|sample| sample.write(&mut bytes));
    }
    let unfinished = path.with_extension("part");
    std::fs::write(&unfinished, bytes)?;
    std::fs::rename(unfinished, path)
}

fn play_game(player: &Player, depth: u32, solves_from: u32, rng: &mut Rng) -> Vec<Sample> {
    // A fifth of the games play at random for long, so that lopsided positions are covered.
    let random_plies = if rng.below(5) == 0 { rng.below(44) } else { 2 + rng.below(12) };
    let mut position = Some(if rng.below(5) == 0 { PARALLEL } else { Discs::OTHELLO });
    // Each sample, with the sign by which the next one's label bears on it: 0 after a random move.
    let mut trail: Vec<(Sample, f32)> = Vec::new();
    while let Some(discs) = position.filter(|discs| discs.empty_count() > 3) {
        let (empties, ply) = (discs.empty_count(), 60 - discs.empty_count() as usize);
        let is_random = ply < random_plies || rng.unit() < if empties <= solves_from { 0.15 } else { 0.04 };
        let best = (ply + 2 >= random_plies).then(|| player.best(discs, depth, solves_from));
        let square = best.filter(|_| !is_random).map_or_else(|| random_move(discs, rng), |best| best.square);
        let after = discs.played(square);
        position = next_to_move(after);
        if let Some(best) = best {
            let link = match position {
                Some(next) if square == best.square && empties > solves_from => {
                    if next == after {
                        -1.0
                    } else {
                        1.0
                    }
                }
                _ => 0.0,
            };
            trail.push((Sample { discs, label: best.score as f32 / DISC as f32 }, link));
        }
    }
    let mut later = 0.0;
    for (sample, link) in trail.iter_mut().rev() {
        if *link != 0.0 {
            sample.label += HINDSIGHT * (*link * later - sample.label);
        }
        later = sample.label;
    }
    trail.into_iter().map(|(sample, _)| sample).collect()
}
