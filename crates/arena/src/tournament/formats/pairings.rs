//! The pairings that a Swiss or a knockout has made already, which stand whatever has changed since.

use std::collections::{HashMap, HashSet};

use outflank_rules::game::text::quote;

use super::bracket;
use crate::tournament::contest::Contest;
use crate::wire::contest::Format;
use crate::wire::tournament::TournamentGame;
use crate::wire::{Problem, contest as wire};

/// Two bots that meet in a stage, or one that has a bye. Each is given by its place in the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pairing {
    /// The first has Black in a round's first game.
    Pair([usize; 2]),
    Bye(usize),
}

impl Pairing {
    pub(crate) fn bots(&self) -> &[usize] {
        match self {
            Pairing::Pair(bots) => bots,
            Pairing::Bye(bot) => std::slice::from_ref(bot),
        }
    }

    pub(crate) fn pair(self) -> Option<[usize; 2]> {
        match self {
            Pairing::Pair(bots) => Some(bots),
            Pairing::Bye(_) => None,
        }
    }

    /// Says whether two pairings have the same bots, in either order.
    pub(crate) fn is_same_as(self, other: Pairing) -> bool {
        self == other || other.pair().is_some_and(|[a, b]| self == Pairing::Pair([b, a]))
    }
}

/// What is known of one stage.
#[derive(Clone, Default)]
pub(crate) struct StoredStage {
    pub pairings: Vec<Pairing>,
    /// This is true if the pairings were stored as the stage's list, and false if they are inferred from its
    /// games. Games alone do not show a bye, or a pair that has yet to begin.
    pub is_whole: bool,
    by_bot: HashMap<usize, Pairing>,
}

impl StoredStage {
    pub(crate) fn pairing_of(&self, bot: usize) -> Option<Pairing> {
        self.by_bot.get(&bot).copied()
    }
}

/// The pairings of earlier runs, with an entry for each stage of the contest.
#[derive(Clone)]
pub(crate) struct StoredPairings {
    stages: Vec<StoredStage>,
    pairs: HashSet<[usize; 2]>,
}

impl StoredPairings {
    pub(crate) fn none(contest: &Contest) -> StoredPairings {
        StoredPairings {
            stages: vec![StoredStage::default(); contest.stages as usize],
            pairs: HashSet::new(),
        }
    }

    /// Reads the lists of pairings that earlier runs made, and infers more from their games, even from those
    /// that are set aside.
    pub(crate) fn read<'a>(
        contest: &Contest,
        listed: &[wire::Pairing],
        games: impl IntoIterator<Item = &'a TournamentGame>,
    ) -> Result<StoredPairings, Problem> {
        let mut stored = StoredPairings::none(contest);
        if !contest.format.has_stages() {
            return Ok(stored);
        }

        for wire::Pairing { stage, a, b, .. } in listed {
            let a = contest.field.require_place(a)?;
            let b = b.as_deref().map(|name| contest.field.require_place(name)).transpose()?;
            stored.add(contest, *stage, b.map_or(Pairing::Bye(a), |b| Pairing::Pair([a, b])))?;
            stored.stages[*stage as usize].is_whole = true;
        }

        // The games are taken in the order of the schedule, with a round's first game first, so that they
        // keep their indices.
        let mut games: Vec<_> = games.into_iter().collect();
        games.sort_by_key(|game| (game.round, game.index));
        for game in games {
            let bots = contest.field.bots_of(game)?;
            let pair = if game.index % 2 == 0 { [bots.black, bots.white] } else { [bots.white, bots.black] };
            stored.add(contest, game.stage, Pairing::Pair(pair))?;
        }
        Ok(stored)
    }

    fn add(&mut self, contest: &Contest, number: u32, pairing: Pairing) -> Result<(), Problem> {
        let names: Vec<_> = pairing.bots().iter().map(|&bot| quote(&contest.field.names[bot])).collect();
        let misfit = |why: &str| {
            let names = names.join(" against ");
            let format = contest.format.name();
            Problem::mismatch(format!(
                "The stored pairing of {names} in stage {number} does not fit this {format}: {why}."
            ))
        };

        let stage = self.stages.get_mut(number as usize).ok_or_else(|| misfit("it has fewer stages"))?;
        match pairing.bots().iter().find_map(|&bot| stage.pairing_of(bot)) {
            Some(known) if known.is_same_as(pairing) => return Ok(()),
            Some(_) => return Err(misfit("a bot has one pairing in each stage")),
            None => {}
        }

        if let Pairing::Pair([a, b]) = pairing {
            if a == b || !self.pairs.insert([a.min(b), a.max(b)]) {
                return Err(misfit("a bot meets each other one at most once"));
            }
            if contest.format == Format::Knockout && !bracket::can_meet(contest.stages, [a, b], number) {
                return Err(misfit("give the same bots, in the same order, even any that has withdrawn"));
            }
        }
        stage.by_bot.extend(pairing.bots().iter().map(|&bot| (bot, pairing)));
        stage.pairings.push(pairing);
        Ok(())
    }

    pub(crate) fn stage(&self, number: usize) -> &StoredStage {
        &self.stages[number]
    }

    /// Returns the stages in which this bot is paired, in order.
    pub(crate) fn stages_of(&self, bot: usize) -> impl Iterator<Item = usize> {
        (0..self.stages.len()).filter(move |&stage| self.stages[stage].pairing_of(bot).is_some())
    }

    /// Returns the stages from `first` on that have any pairing, with their numbers.
    pub(crate) fn stages_from(&self, first: usize) -> impl Iterator<Item = (usize, &StoredStage)> {
        self.stages.iter().enumerate().skip(first).filter(|(_, stage)| !stage.pairings.is_empty())
    }

    /// Says whether two bots are paired with each other in any stage.
    pub(crate) fn has_pair(&self, [a, b]: [usize; 2]) -> bool {
        self.pairs.contains(&[a.min(b), a.max(b)])
    }
}
