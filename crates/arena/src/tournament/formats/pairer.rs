//! Pairing a tournament stage by stage, each from the results of those before it.
//!
//! The pairings are a function of the contest, the seed, the stored pairings and the games alone. So a run
//! that resumes, another shard, and a report all come to the same pairings.

use std::collections::HashSet;

use outflank_rules::game::Seed;

use super::knockout::{self, Tie};
use super::pairings::{Pairing, StoredPairings};
use super::schedule::{Fixture, Schedule};
use super::swiss::{self, Entrant};
use crate::tournament::contest::{Contest, GameKey, Games, Share, Status, games_of_pair};
use crate::wire::contest as wire;
use crate::wire::contest::Format;

/// Holds the stages that have been paired so far, and [advances](Pairer::advance) to the next.
#[derive(Clone)]
pub(crate) struct Pairer {
    pub contest: Contest,
    seed: Seed,
    stored: StoredPairings,
    /// The pairings of each stage up to the present one. Only a Swiss or a knockout has any.
    stages: Vec<Vec<Pairing>>,
    /// The schedule of the present stage. A Swiss or a knockout has none until it is first paired.
    schedule: Option<Schedule>,
}

impl Pairer {
    pub(crate) fn new(contest: Contest, seed: Seed, stored: StoredPairings) -> Pairer {
        let schedule = match contest.format {
            _ if contest.opponents.is_some() => None,
            Format::RoundRobin => Some(Schedule::round_robin(contest.field.len())),
            Format::Gauntlet => Some(Schedule::gauntlet(contest.field.len())),
            Format::Swiss | Format::Knockout => None,
        };
        Pairer { contest, seed, stored, stages: Vec::new(), schedule }
    }

    /// Makes a pairer that asks for no games, for a report on games that were all played elsewhere.
    pub(crate) fn without_schedule(contest: Contest, seed: Seed) -> Pairer {
        Pairer { stored: StoredPairings::none(&contest), contest, seed, stages: Vec::new(), schedule: None }
    }

    /// Returns the index of a stored game, if the format has such a game. In a Swiss or a knockout that is
    /// known only when its stage is reached, and until then it keeps its `stored_index`.
    pub(crate) fn index_of(&self, key: GameKey, stage: u32, stored_index: u32) -> Option<u32> {
        if key.round >= self.contest.max_rounds() || stage >= self.contest.stages {
            return None;
        }
        match &self.schedule {
            Some(schedule) => schedule.find(key).map(|fixture| fixture.index as u32),
            None => Some(stored_index),
        }
    }

    /// Says whether an earlier run of a Swiss or a knockout has paired this bot.
    pub(crate) fn was_paired(&self, bot: usize) -> bool {
        self.stored.stages_of(bot).next().is_some()
    }

    /// Returns the pairs that meet in the present stage.
    pub(crate) fn scheduled_pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.schedule.iter().flat_map(|schedule| schedule.pairs.iter().copied())
    }

    /// Returns the stages so far, and then any later ones that are stored, as they are during a rerun.
    fn known_stages(&self) -> impl Iterator<Item = (usize, &Vec<Pairing>)> {
        let later =
            self.stored.stages_from(self.stages.len()).map(|(number, stage)| (number, &stage.pairings));
        self.stages.iter().enumerate().chain(later)
    }

    fn rounds_of(&self, games: &Games, pair: [usize; 2]) -> u32 {
        match self.contest.format {
            Format::Knockout => Tie::of(&self.contest, games, pair).rounds,
            _ => self.contest.rounds,
        }
    }

    /// Returns the games that the present stage is known to need still, in order. A knockout may come to need
    /// more.
    pub(crate) fn unplayed<'a>(&'a self, games: &'a Games) -> impl Iterator<Item = Fixture> {
        self.schedule.iter().flat_map(move |schedule| {
            let is_played = |pair: [usize; 2]| pair.iter().all(|&bot| self.contest.field.is_playing(bot));
            let due = |&pair: &[usize; 2]| if is_played(pair) { self.rounds_of(games, pair) } else { 0 };
            let rounds: Vec<u32> = schedule.pairs.iter().map(due).collect();

            let max_rounds = rounds.iter().copied().max().unwrap_or(0);
            let slots =
                (0..max_rounds).flat_map(|round| (0..schedule.pairs.len()).map(move |pair| (pair, round)));
            slots
                .filter(move |&(pair, round)| round < rounds[pair])
                .flat_map(|(pair, round)| schedule.round(pair, round))
                .filter(|fixture| !games.contains_key(&fixture.key()))
        })
    }

    pub(crate) fn is_stage_over(&self, games: &Games) -> bool {
        self.unplayed(games).next().is_none()
    }

    /// Goes on to the next stage, if the present one is over and there is another. Its stored games are given
    /// their indices. Returns its number.
    pub(crate) fn advance(&mut self, games: &mut Games) -> Option<usize> {
        let stage = self.stages.len();
        if stage >= self.contest.stages as usize || !self.is_stage_over(games) {
            return None;
        }
        let pairings = match self.contest.format {
            Format::RoundRobin | Format::Gauntlet => return None,
            Format::Swiss => self.pair_swiss(games, stage)?,
            Format::Knockout => knockout::pair(&self.contest, &self.stored, stage, &self.survivors(games)),
        };

        let first_index = self.schedule.as_ref().map_or(0, |last| {
            let rounds = last.pairs.iter().map(|&pair| self.rounds_of(games, pair)).max();
            last.index_after(rounds.unwrap_or(0))
        });
        let pairs = pairings.iter().filter_map(|pairing| pairing.pair()).collect();
        let schedule = Schedule::new(stage as u32, first_index, pairs);
        for (&key, game) in games.iter_mut().filter(|(_, game)| game.stage as usize == stage) {
            game.index = schedule.find(key).map_or(game.index, |fixture| fixture.index as u32);
        }

        self.schedule = Some(schedule);
        self.stages.push(pairings);
        Some(stage)
    }

    /// Returns the bots of a knockout that have won every stage so far.
    fn survivors(&self, games: &Games) -> Vec<usize> {
        let Some(last) = self.stages.last() else { return (0..self.contest.field.len()).collect() };
        last.iter().filter_map(|&pairing| self.winner(games, self.stages.len() - 1, pairing)).collect()
    }

    fn winner(&self, games: &Games, stage: usize, pairing: Pairing) -> Option<usize> {
        let is_knockout = self.contest.format == Format::Knockout;
        is_knockout.then(|| knockout::winner(&self.contest, games, &self.stored, stage, pairing)).flatten()
    }

    /// Pairs a stage of a Swiss, and keeps any of its pairings that are stored. Returns `None` where too few
    /// bots are left that have not met.
    fn pair_swiss(&self, games: &Games, stage: usize) -> Option<Vec<Pairing>> {
        let stored = self.stored.stage(stage);
        if stored.is_whole {
            return Some(stored.pairings.clone());
        }

        let earlier: HashSet<_> = self.stages.iter().flatten().filter_map(|pairing| pairing.pair()).collect();
        let have_met = |[a, b]: [usize; 2]| {
            let is_paired_here = stored.pairing_of(a).is_some_and(|own| own.bots().contains(&b));
            earlier.contains(&[a, b])
                || earlier.contains(&[b, a])
                || self.stored.has_pair([a, b]) && !is_paired_here
        };
        let mut entrants = self.swiss_entrants(games, stage);
        self.leave_out_late_joiners(&mut entrants, stage, have_met);
        let afresh = swiss::pair(entrants.clone(), have_met).filter(|_| entrants.len() >= 2);

        let is_kept = |afresh: &Vec<Pairing>| {
            stored.pairings.iter().all(|&old| afresh.iter().any(|new| new.is_same_as(old)))
        };
        if stored.pairings.is_empty() || afresh.as_ref().is_some_and(is_kept) {
            return afresh;
        }

        // The field or the results have changed since the stage began. Those who have played keep their pairs.
        entrants.retain(|entrant| stored.pairing_of(entrant.bot).is_none());
        Some([stored.pairings.clone(), swiss::pair(entrants, have_met).unwrap_or_default()].concat())
    }

    /// Removes the bots that joined after this stage was over. Games alone do not tell such a bot from one
    /// that had the bye, so all stay if pairing the whole field gives exactly the pairs that were played.
    fn leave_out_late_joiners(
        &self,
        entrants: &mut Vec<Entrant>,
        stage: usize,
        have_met: impl Fn([usize; 2]) -> bool,
    ) {
        if self.stored.stages_from(stage + 1).next().is_none() {
            return;
        }

        let was_played =
            |pairing: &Pairing| self.stored.stage(stage).pairings.iter().any(|old| old.is_same_as(*pairing));
        let fits = |all: Vec<Pairing>| all.iter().filter(|pairing| pairing.pair().is_some()).all(was_played);
        if !swiss::pair(entrants.clone(), have_met).is_some_and(fits) {
            entrants.retain(|entrant| self.stored.stages_of(entrant.bot).any(|paired| paired <= stage + 1));
        }
    }

    /// Returns the bots that had not withdrawn by `stage`, with their points before it.
    fn swiss_entrants(&self, games: &Games, stage: usize) -> Vec<Entrant> {
        let field = &self.contest.field;
        let mut entrants: Vec<Entrant> = (0..field.len())
            .map(|bot| {
                let lot = self.seed.derive(&["lot", &field.names[bot]]).number("swiss");
                Entrant { bot, half_points: 0, has_had_bye: false, lot }
            })
            .collect();

        for &pairing in self.stages.iter().flatten() {
            for &bot in pairing.bots() {
                let played = pairing.pair().into_iter().flat_map(|pair| games_of_pair(games, pair));
                let share = Share::total(self.contest.game_type, played, bot);
                entrants[bot].half_points +=
                    share.half_points + 2 * self.unplayed_wins_in(games, pairing, bot);
                entrants[bot].has_had_bye |= pairing == Pairing::Bye(bot);
            }
        }

        entrants.retain(|&Entrant { bot, .. }| {
            field.is_playing(bot) || self.stored.stages_of(bot).any(|paired| paired >= stage)
        });
        entrants
    }

    /// Counts the games of a pairing that a bot of a Swiss wins without playing: all of a bye's, and those
    /// that its opponent withdrew from.
    fn unplayed_wins_in(&self, games: &Games, pairing: Pairing, bot: usize) -> u32 {
        let all = 2 * self.contest.rounds;
        let Pairing::Pair(pair) = pairing else { return all };
        let has_withdrawn =
            |other: usize| other != bot && self.contest.field.statuses[other] == Status::Withdrawn;
        if pair.into_iter().any(has_withdrawn) { all - games_of_pair(games, pair).count() as u32 } else { 0 }
    }

    /// Counts each bot's unplayed wins in a Swiss. Those of a stage count as soon as it has a game, or has none
    /// that can be played, and go on counting while an earlier stage is played again.
    pub(crate) fn unplayed_wins(&self, games: &Games) -> Vec<u32> {
        let field = &self.contest.field;
        let mut wins = vec![0; field.len()];
        if self.contest.format != Format::Swiss {
            return wins;
        }

        let last = self.known_stages().last().map(|(stage, _)| stage);
        let is_to_begin = |stage: usize| {
            Some(stage) == last
                && stage + 1 == self.stages.len()
                && games.values().all(|game| game.stage as usize != stage)
                && self
                    .unplayed(games)
                    .any(|fixture| !fixture.key().pair.iter().any(|&bot| field.is_absent(bot)))
        };
        for (_, pairings) in self.known_stages().filter(|&(stage, _)| !is_to_begin(stage)) {
            for &pairing in pairings {
                for &bot in pairing.bots() {
                    wins[bot] += self.unplayed_wins_in(games, pairing, bot);
                }
            }
        }
        wins
    }

    /// Says whether the stored pairings leave a stage that a bot with no part so far could join.
    pub(crate) fn has_room(&self) -> bool {
        match self.contest.format {
            Format::RoundRobin | Format::Gauntlet => true,
            Format::Swiss => !self.stored.stage(self.contest.stages as usize - 1).is_whole,
            Format::Knockout => !self.stored.stage(0).is_whole,
        }
    }

    /// Takes out of the standings each bot that no stage has paired or will pair, and returns a notice for each.
    /// Call it once no stage can follow.
    pub(crate) fn leave_out_latecomers(&mut self, games: &Games) -> Vec<String> {
        let Some((last, _)) = self.known_stages().last() else { return Vec::new() };
        let has_more = last + 1 < self.contest.stages as usize && !self.is_stage_over(games);
        if self.contest.format == Format::Swiss && has_more {
            return Vec::new();
        }

        let pairings = self.known_stages().flat_map(|(_, pairings)| pairings);
        let paired: HashSet<usize> = pairings.flat_map(|pairing| pairing.bots()).copied().collect();
        let late: Vec<usize> = self.contest.field.playing().filter(|bot| !paired.contains(bot)).collect();
        for &bot in &late {
            self.contest.field.statuses[bot] = Status::Excluded;
        }
        late.into_iter().map(|bot| self.too_late(bot)).collect()
    }

    /// Explains why a bot cannot join, and what would let it.
    pub(crate) fn too_late(&self, bot: usize) -> String {
        let name = &self.contest.field.names[bot];
        if self.contest.format == Format::Swiss {
            format!(
                "{name} stays out, since the Swiss has no stage left to pair. To let it play, raise the number \
                 of stages, or begin a new tournament."
            )
        } else {
            format!(
                "{name} stays out, since the bracket was drawn without it. To let it play, begin a new tournament."
            )
        }
    }

    /// Measures how far each bot has got in a knockout, where higher is further. Within a stage, a winner is
    /// ahead of a bot that is still playing, which is ahead of a loser.
    pub(crate) fn progress(&self, games: &Games) -> Vec<usize> {
        let mut progress = vec![0; self.contest.field.len()];
        for (stage, pairings) in self.known_stages() {
            for &pairing in pairings {
                let winner = self.winner(games, stage, pairing);
                for &bot in pairing.bots() {
                    let outcome = winner.map_or(1, |winner| if winner == bot { 2 } else { 0 });
                    progress[bot] = 1 + 2 * stage + outcome;
                }
            }
        }
        progress
    }

    /// Returns the pairings of a stage that has been reached, as a stream and a report give them.
    pub(crate) fn pairings_of(&self, games: &Games, stage: usize) -> Vec<wire::Pairing> {
        self.describe(games, stage, &self.stages[stage])
    }

    /// Returns the pairings of all stages, for a report. A later stage that is known only from its games is
    /// left out, since part of its list must not pass for the whole.
    pub(crate) fn pairings(&self, games: &Games) -> Vec<wire::Pairing> {
        let is_whole = |stage: usize| stage < self.stages.len() || self.stored.stage(stage).is_whole;
        let whole = self.known_stages().filter(|&(stage, _)| is_whole(stage));
        whole.flat_map(|(stage, pairings)| self.describe(games, stage, pairings)).collect()
    }

    fn describe(&self, games: &Games, stage: usize, pairings: &[Pairing]) -> Vec<wire::Pairing> {
        let name = |bot: usize| self.contest.field.names[bot].clone();
        let describe = |&pairing: &Pairing| wire::Pairing {
            stage: stage as u32,
            a: name(pairing.bots()[0]),
            b: pairing.pair().map(|[_, second]| name(second)),
            winner: self.winner(games, stage, pairing).map(name),
        };
        pairings.iter().map(describe).collect()
    }

    /// Explains what the pairings do not show at a glance, in a sentence each. Call it once no stage can
    /// follow.
    pub(crate) fn notices(&self, games: &Games) -> Vec<String> {
        let mut notices = Vec::new();
        let is_cut_short = self.stages.len() < self.contest.stages as usize && self.is_stage_over(games);
        if self.contest.format == Format::Swiss && is_cut_short {
            notices.push(format!(
                "The Swiss ends after {} of its {} stages, since too few bots are left that have not met.",
                self.stages.len(),
                self.contest.stages
            ));
        }

        for (stage, pairings) in self.known_stages() {
            for pair in pairings.iter().filter_map(|pairing| pairing.pair()) {
                notices.extend(self.notice_of_walkover(games, stage, pair));
                if let Some(gone_on) = self.winner(games, stage, Pairing::Pair(pair))
                    && let Some(by_games) = Tie::of(&self.contest, games, pair).winner
                    && by_games != gone_on
                {
                    let [by_games, gone_on] = [by_games, gone_on].map(|bot| &self.contest.field.names[bot]);
                    notices.push(format!(
                        "{by_games} has now beaten {gone_on}, who had gone on already, and stays."
                    ));
                }
            }
        }
        notices.extend(self.notice_of_withdrawn_winner(games));
        notices
    }

    fn notice_of_walkover(&self, games: &Games, stage: usize, pair: [usize; 2]) -> Option<String> {
        let field = &self.contest.field;
        let &bot = pair.iter().find(|&&bot| self.contest.format == Format::Swiss && field.is_playing(bot))?;
        let wins = self.unplayed_wins_in(games, Pairing::Pair(pair), bot);
        let [name, opponent] = [bot, pair[0] + pair[1] - bot].map(|bot| &field.names[bot]);
        (wins > 0).then(|| {
            format!(
                "{name} wins {wins} of its games in stage {} without play, since {opponent} has withdrawn.",
                stage + 1
            )
        })
    }

    fn notice_of_withdrawn_winner(&self, games: &Games) -> Option<String> {
        let last = self.contest.stages as usize - 1;
        let winner = self.winner(games, last, *self.stages.get(last)?.first()?)?;
        let name = &self.contest.field.names[winner];
        (!self.contest.field.is_playing(winner))
            .then(|| format!("{name} won the final and has since withdrawn, so no bot has rank 1."))
    }
}
