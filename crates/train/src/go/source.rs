//! Where a run's positions come from: recorded games, or games that the network plays as it learns.

use std::fmt;
use std::num::NonZeroU16;
use std::str::FromStr;

use outflank_engines::go::labels::SYMMETRIES;
use outflank_engines::go::network::Network;
use outflank_engines::go::planes::HISTORY;
use outflank_rules::game::Refusal;
use outflank_rules::game::rng::{Rng, mix};
use outflank_rules::go::point::Size;
use rayon::prelude::*;

use super::backprop::BATCH_POINTS;
use super::labelled::LabelledGame;
use super::sample::Sample;
use super::selfplay;

/// A source holds the positions for about this many of a run's steps, so that a batch mixes many games.
const STEPS_AHEAD: f32 = 1200.0;
/// A position of self-play costs much more than learning from it does, so it is used this often.
const USES_OF_PLAYED: u32 = 4;
/// Neighbouring positions are much alike, so this share is kept of those whose move was not searched for.
const KEPT_OF_UNSEARCHED: f64 = 0.2;
/// A board that a request gives has no history, so this share of the positions is learned without theirs.
const WITHOUT_HISTORY: f64 = 0.08;

/// Who plays a source's games. The network searches with so many visits.
#[derive(Clone, Copy)]
enum Play {
    Recorded,
    /// The network, from the empty board.
    New(NonZeroU16),
    /// The network, from some point of a recorded game.
    Continued(NonZeroU16),
}

/// A source as the command line names it.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    size: Size,
    play: Play,
    /// Its share of the steps.
    pub share: f32,
}

impl Recipe {
    /// How often each of its positions is learned from.
    fn uses(self) -> u32 {
        if matches!(self.play, Play::Recorded) { 1 } else { USES_OF_PLAYED }
    }
}

impl FromStr for Recipe {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Recipe, &'static str> {
        let read = || {
            let (name, share) = text.split_once('=')?;
            let (lines, play) = match name.split(':').collect::<Vec<_>>()[..] {
                ["records", lines] => (lines, Play::Recorded),
                ["selfplay", lines, visits] => (lines, Play::New(visits.parse().ok()?)),
                ["continued", lines, visits] => (lines, Play::Continued(visits.parse().ok()?)),
                _ => return None,
            };
            let share = share.parse().ok().filter(|&share: &f32| 0.0 < share && share <= 1.0)?;
            Some(Recipe { size: Size::with_lines(lines.parse().ok()?)?, play, share })
        };
        read().ok_or(
            "expected records:SIZE=SHARE, selfplay:SIZE:VISITS=SHARE or continued:SIZE:VISITS=SHARE, \
             with at least one visit, and a share above 0 and up to 1",
        )
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (lines, share) = (self.size.lines(), self.share);
        match self.play {
            Play::Recorded => write!(f, "records:{lines}={share}"),
            Play::New(visits) => write!(f, "selfplay:{lines}:{visits}={share}"),
            Play::Continued(visits) => write!(f, "continued:{lines}:{visits}={share}"),
        }
    }
}

pub(super) struct Source<'a> {
    recipe: Recipe,
    games: Vec<&'a LabelledGame>,
    /// The positions in hand, each with the number of uses that it has left.
    stock: Vec<(Sample, u32)>,
    /// How many games it has had, and how many positions they gave.
    games_played: usize,
    positions_given: usize,
}

impl<'a> Source<'a> {
    pub(super) fn new(recipe: Recipe, games: &'a [LabelledGame]) -> Result<Source<'a>, String> {
        let games: Vec<_> = games.iter().filter(|game| game.lines == recipe.size.lines()).collect();
        if !matches!(recipe.play, Play::New(_)) && games.is_empty() {
            return Err(format!("{recipe}: no recorded game has that size"));
        }
        Ok(Source { recipe, games, stock: Vec::new(), games_played: 0, positions_given: 0 })
    }

    fn batch_length(&self) -> usize {
        BATCH_POINTS / self.recipe.size.area()
    }

    /// About how many games would fill the stock, but with no more than the run's `steps_left` can use.
    pub(super) fn games_wanted(&self, steps_left: u32) -> usize {
        let steps = self.recipe.share * STEPS_AHEAD.min(steps_left as f32);
        let positions = self.batch_length() * steps as usize / self.recipe.uses() as usize;
        let per_game = (self.positions_given / self.games_played.max(1)).max(1);
        // A few games tell little of the next ones' lengths.
        positions.saturating_sub(self.stock.len()).div_ceil(per_game).min(self.games_played + 1)
    }

    /// Plays so many games, on every thread that is free. The positions do not depend on how many those are.
    fn play(&self, games: usize, network: &Network, seed: u64) -> Result<Vec<Vec<Sample>>, Refusal> {
        let game = |number: usize| self.next_game(network, &mut Rng::new(mix(seed ^ number as u64)));
        (0..games).into_par_iter().with_max_len(1).map(game).collect()
    }

    fn store(&mut self, games: Vec<Vec<Sample>>) {
        self.games_played += games.len();
        for samples in games {
            self.positions_given += samples.len();
            self.stock.extend(samples.into_iter().map(|sample| (sample, self.recipe.uses())));
        }
    }

    fn next_game(&self, network: &Network, rng: &mut Rng) -> Result<Vec<Sample>, Refusal> {
        let recorded = |rng: &mut Rng| self.games[rng.below(self.games.len())];
        let mut samples = match self.recipe.play {
            Play::Recorded => return Ok(recorded(rng).samples(network, rng)),
            Play::New(visits) => selfplay::play(self.recipe.size, visits.get().into(), network, rng)?,
            Play::Continued(visits) => {
                selfplay::play_on(recorded(rng).cut_short(rng)?, visits.get().into(), network, rng)?
            }
        };
        samples.retain(|sample| sample.policy.is_some() || rng.unit() < KEPT_OF_UNSEARCHED);
        Ok(samples)
    }

    /// Random positions, each under a random symmetry. Where those in hand are too few, `network` plays more.
    pub(super) fn batch(&mut self, network: &Network, rng: &mut Rng) -> Result<Vec<Sample>, Refusal> {
        while self.stock.len() < self.batch_length() {
            self.store(self.play(1, network, rng.next_u64())?);
        }
        Ok((0..self.batch_length()).map(|_| self.draw(rng)).collect())
    }

    fn draw(&mut self, rng: &mut Rng) -> Sample {
        let index = rng.below(self.stock.len());
        let (stocked, uses) = &mut self.stock[index];
        let mut sample = stocked.under_symmetry(rng.below(SYMMETRIES));
        *uses -= 1;
        if *uses == 0 {
            self.stock.swap_remove(index);
        }

        if rng.unit() < WITHOUT_HISTORY {
            sample.planes.iter_mut().for_each(|planes| *planes &= !HISTORY);
        }
        sample
    }
}

/// Lets `network` play the games that the sources want, while the caller's `work` is done.
pub(super) fn restock_during(
    sources: &mut [Source],
    network: &Network,
    steps_left: u32,
    rng: &mut Rng,
    work: impl FnOnce() + Send,
) -> Result<(), Refusal> {
    let orders: Vec<_> = sources.iter().map(|source| (source, rng.next_u64())).collect();
    let play = |(source, seed): (&Source, u64)| source.play(source.games_wanted(steps_left), network, seed);
    let ((), played) = rayon::join(work, || orders.into_par_iter().map(play).collect::<Result<Vec<_>, _>>());
    sources.iter_mut().zip(played?).for_each(|(source, games)| source.store(games));
    Ok(())
}
