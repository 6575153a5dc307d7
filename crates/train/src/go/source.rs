//! Where a run's positions come from: recorded games, or games that the network plays as it learns.

use std::fmt;
use std::str::FromStr;

use outflank_engines::go::labels::SYMMETRIES;
use outflank_engines::go::network::Network;
use outflank_engines::go::planes::HISTORY;
use outflank_rules::game::Refusal;
use outflank_rules::game::rng::Rng;
use outflank_rules::go::point::Size;

use super::backprop::BATCH_POINTS;
use super::labelled::LabelledGame;
use super::sample::Sample;
use super::selfplay;

/// A source holds the positions for about this many of a run's steps, so that a batch mixes many games.
const STEPS_AHEAD: f32 = 1200.0;
/// A searched position costs much more than learning from it does, so it is used this often.
const USES_OF_SEARCHED: u32 = 4;
/// Neighbouring positions are much alike, so this share is kept of a game that was not searched.
const KEPT_OF_UNSEARCHED: f64 = 0.5;
/// A board that a request gives has no history, so this share of the positions is learned without theirs.
const WITHOUT_HISTORY: f64 = 0.08;

/// A source as the command line names it.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    size: Size,
    /// The visits for each move of self-play, or `None` for the recorded games.
    visits: Option<u32>,
    /// Its share of the steps.
    pub share: f32,
}

impl FromStr for Recipe {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Recipe, &'static str> {
        let read = || {
            let (name, share) = text.split_once('=')?;
            let (lines, visits) = match name.split(':').collect::<Vec<_>>()[..] {
                ["records", lines] => (lines, None),
                ["selfplay", lines, visits] => (lines, Some(visits.parse::<u16>().ok()?.into())),
                _ => return None,
            };
            let share = share.parse().ok().filter(|&share: &f32| 0.0 < share && share <= 1.0)?;
            Some(Recipe { size: Size::with_lines(lines.parse().ok()?)?, visits, share })
        };
        read().ok_or(
            "expected records:SIZE=SHARE or selfplay:SIZE:VISITS=SHARE, with a share above 0 and up to 1",
        )
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.visits {
            None => write!(f, "records:{}={}", self.size.lines(), self.share),
            Some(visits) => write!(f, "selfplay:{}:{visits}={}", self.size.lines(), self.share),
        }
    }
}

pub(super) struct Source<'a> {
    recipe: Recipe,
    games: Vec<&'a LabelledGame>,
    /// The positions in hand, each with the number of uses that it has left.
    stock: Vec<(Sample, u32)>,
}

impl<'a> Source<'a> {
    pub(super) fn new(recipe: Recipe, games: &'a [LabelledGame]) -> Result<Source<'a>, String> {
        let games: Vec<_> = games.iter().filter(|game| game.lines == recipe.size.lines()).collect();
        if recipe.visits.is_none() && games.is_empty() {
            return Err(format!("{recipe}: no recorded game has that size"));
        }
        Ok(Source { recipe, games, stock: Vec::new() })
    }

    /// Random positions, each under a random symmetry. New ones come from `network`, but no more than the run's
    /// `steps_left` can use.
    pub(super) fn batch(
        &mut self,
        network: &Network,
        steps_left: u32,
        rng: &mut Rng,
    ) -> Result<Vec<Sample>, Refusal> {
        let length = BATCH_POINTS / self.recipe.size.area();
        let uses = if self.recipe.visits > Some(0) { USES_OF_SEARCHED } else { 1 };
        let batches_ahead = self.recipe.share * STEPS_AHEAD.min(steps_left as f32);
        while self.stock.len() < length + length * batches_ahead as usize / uses as usize {
            let samples = self.next_game(network, rng)?;
            self.stock.extend(samples.into_iter().map(|sample| (sample, uses)));
        }
        Ok((0..length).map(|_| self.draw(rng)).collect())
    }

    fn next_game(&self, network: &Network, rng: &mut Rng) -> Result<Vec<Sample>, Refusal> {
        let Some(visits) = self.recipe.visits else {
            return Ok(self.games[rng.below(self.games.len())].samples(network, rng));
        };
        let mut samples = selfplay::play(self.recipe.size, visits, network, rng)?;
        samples.retain(|_| visits > 0 || rng.unit() < KEPT_OF_UNSEARCHED);
        Ok(samples)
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
