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

/// Who plays a source's games. The network plays with so many visits a move.
#[derive(Clone, Copy)]
enum Play {
    Recorded,
    /// The network, from the empty board.
    New(u16),
    /// The network, from some point of a recorded game.
    Continued(u16),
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
        if matches!(self.play, Play::New(1..) | Play::Continued(1..)) { USES_OF_SEARCHED } else { 1 }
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
             with a share above 0 and up to 1",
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
}

impl<'a> Source<'a> {
    pub(super) fn new(recipe: Recipe, games: &'a [LabelledGame]) -> Result<Source<'a>, String> {
        let games: Vec<_> = games.iter().filter(|game| game.lines == recipe.size.lines()).collect();
        if !matches!(recipe.play, Play::New(_)) && games.is_empty() {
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
        let uses = self.recipe.uses();
        let batches_ahead = self.recipe.share * STEPS_AHEAD.min(steps_left as f32);
        while self.stock.len() < length + length * batches_ahead as usize / uses as usize {
            let samples = self.next_game(network, rng)?;
            self.stock.extend(samples.into_iter().map(|sample| (sample, uses)));
        }
        Ok((0..length).map(|_| self.draw(rng)).collect())
    }

    fn next_game(&self, network: &Network, rng: &mut Rng) -> Result<Vec<Sample>, Refusal> {
        let recorded = |rng: &mut Rng| self.games[rng.below(self.games.len())];
        let mut samples = match self.recipe.play {
            Play::Recorded => return Ok(recorded(rng).samples(network, rng)),
            Play::New(visits) => selfplay::play(self.recipe.size, visits.into(), network, rng)?,
            Play::Continued(visits) => {
                selfplay::play_on(recorded(rng).cut_short(rng)?, visits.into(), network, rng)?
            }
        };
        let kept_of_unsearched = KEPT_OF_UNSEARCHED / f64::from(self.recipe.uses());
        samples.retain(|sample| sample.policy.is_some() || rng.unit() < kept_of_unsearched);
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
