//! A game's rating scale: a ladder of players, from a uniformly random mover at 0 up to the top level.

use serde::{Deserialize, Serialize};

/// The strongest level.
pub const TOP_LEVEL: u8 = 10;

/// A player on the ladder.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rung {
    /// A player that draws each move from the softmax of the moves' quick scores times this factor, so that a
    /// small mistake is likelier than a large one.
    Sharpness(f32),
    Level(u8),
}

impl Rung {
    pub const RANDOM: Rung = Rung::Sharpness(0.0);

    /// Returns the level at which this player searches.
    pub fn level(self) -> u8 {
        match self {
            Rung::Sharpness(_) => 1,
            Rung::Level(level) => level,
        }
    }
}

/// A player's games against a weaker one.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Step {
    pub player: Rung,
    pub games: u32,
    pub points: f64,
}

impl Step {
    /// Returns the player's lead in Elo. One drawn game is added to the results, which keeps a clean sweep
    /// finite.
    pub fn elo(&self) -> f64 {
        let lost = f64::from(self.games) - self.points;
        400.0 * ((self.points + 0.5) / (lost + 0.5)).log10()
    }
}

/// The matches that the ratings follow from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scale {
    /// Level 0 against the random mover. It is no rung, since it plays one move in each position.
    pub baseline: Step,
    /// Each rung against the one below it. The first is above the random mover, and the last the top level.
    pub steps: Vec<Step>,
}

/// A player with a given rating. It makes each move as either the rung below that rating or the rung above,
/// chosen at random.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RatedPlayer {
    pub elo: u32,
    pub weaker: Rung,
    pub stronger: Rung,
    /// The share of its moves that are the stronger rung's.
    pub share: f64,
}

impl Default for Scale {
    /// The levels alone, with no game played.
    fn default() -> Scale {
        let unplayed = |level| Step { player: Rung::Level(level), games: 0, points: 0.0 };
        Scale { baseline: unplayed(0), steps: (1..=TOP_LEVEL).map(unplayed).collect() }
    }
}

impl Scale {
    /// Each rung with its rating, from the random mover up. A step that chance has made negative counts as 1.
    pub(crate) fn rungs(&self) -> impl Iterator<Item = (Rung, u32)> {
        let above = self.steps.iter().scan(0, |elo, step| {
            *elo += step.elo().round().max(1.0) as u32;
            Some((step.player, *elo))
        });
        [(Rung::RANDOM, 0)].into_iter().chain(above)
    }

    pub fn top(&self) -> u32 {
        self.rungs().last().map_or(0, |(_, elo)| elo)
    }

    /// The rating of each level, from 0.
    pub fn levels(&self) -> Vec<i32> {
        let levels = self.rungs().filter(|(rung, _)| matches!(rung, Rung::Level(_)));
        [self.baseline.elo().round() as i32].into_iter().chain(levels.map(|(_, elo)| elo as i32)).collect()
    }

    /// Returns the player with this rating. A rating beyond the top of the scale gets the top level.
    pub fn player(&self, elo: u32) -> RatedPlayer {
        let (weaker, low) =
            self.rungs().take_while(|&(_, own)| own <= elo).last().unwrap_or((Rung::RANDOM, 0));
        let (stronger, high) = self.rungs().find(|&(_, own)| own >= elo).unwrap_or((weaker, low));
        let share = if high > low { f64::from(elo - low) / f64::from(high - low) } else { 0.0 };
        RatedPlayer { elo, weaker, stronger, share }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rating_between_two_rungs_mixes_them() {
        let step = |player, points| Step { player, games: 999, points };
        let steps = vec![
            step(Rung::Sharpness(0.5), 759.25),
            step(Rung::Level(1), 400.0),
            step(Rung::Level(2), 759.25),
        ];
        let scale = Scale { baseline: step(Rung::Level(0), 239.75), steps };
        assert_eq!((scale.levels(), scale.top()), (vec![-200, 201, 401], 401));

        let mixture = |elo| {
            let RatedPlayer { weaker, stronger, share, .. } = scale.player(elo);
            (weaker, stronger, share)
        };
        assert_eq!(mixture(0), (Rung::RANDOM, Rung::RANDOM, 0.0));
        assert_eq!(mixture(50), (Rung::RANDOM, Rung::Sharpness(0.5), 0.25));
        assert_eq!(mixture(351), (Rung::Level(1), Rung::Level(2), 0.75));
        assert_eq!([mixture(401), mixture(9999)], [(Rung::Level(2), Rung::Level(2), 0.0); 2]);
    }
}
