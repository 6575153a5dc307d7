//! A league: a tournament that never ends, in which a bot's new version takes the place of its old one.
//!
//! Its journal is an ordinary one. A new version is a `rerun` ruling, which sets the old version's games aside, so
//! the games that count are always those between the current versions. There is no schedule: `ledger` knows who
//! has met whom, and `pairing` works out from that alone which games are missing.

mod history;
mod ledger;
mod pairing;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use outflank_engines::erased::GameType;
use outflank_rules::game::{BySide, Seed, Settings, Side};

use super::changes::{Settlement, check_clock, check_settings};
use super::contest::{Field, check_games_per_pair};
use super::formats::schedule::{Fixture, Schedule};
use super::journal::{Entry, Journal, Origin};
use super::openings::Openings;
use super::players::Players;
use super::queue::Queue;
use crate::random::random_seed;
use crate::referee::Observer;
use crate::referee::bot::{Bot, Player};
use crate::referee::clock::Clock;
use crate::referee::play::FinishedGame;
use crate::wire::conditions::{BotIdentity, Conditions};
use crate::wire::contest::{Anchor, Format};
use crate::wire::engine::Strength;
use crate::wire::limits::within;
use crate::wire::referee::Fault;
use crate::wire::stream::{FORMAT_VERSION, Line, Ruling, Start};
use crate::wire::tournament::TournamentGame;
use crate::wire::{Limits, Problem};
pub use history::{EarlierVersion, Results};
use ledger::Ledger;

/// What the organiser has chosen for all of a league's games.
pub struct Terms {
    pub game_type: GameType,
    pub settings: Settings,
    pub clock: Clock,
    /// The seed for the openings. By default it is the journal's, or else random.
    pub seed: Option<String>,
    pub games_per_pair: u32,
    /// How many other entrants each version is to meet.
    pub opponents: u32,
}

/// A bot that is ready to play.
pub struct Member {
    pub bot: Bot,
    /// Whether it plays every entrant, and no other benchmark.
    pub is_benchmark: bool,
}

/// A league whose terms agree with its journal, before its members are known.
pub struct League {
    terms: Terms,
    seed: Seed,
    openings: Openings,
    journal: Journal,
}

impl League {
    /// Refuses terms that differ from those of the stored games.
    pub fn open(terms: Terms, mut journal: Journal) -> Result<League, Problem> {
        let Terms { game_type, ref settings, .. } = terms;
        settings.check_declared(game_type.name, game_type.settings)?;
        check_games_per_pair(terms.games_per_pair, &Limits::COMMAND_LINE)?;
        within("opponents", terms.opponents, 1..=u32::MAX)?;

        let asked = Start { game: game_type.name.to_owned(), seed: terms.seed.clone(), ..Start::default() };
        match &journal.start {
            Some(stored) if stored.opponents.is_none() => {
                return Err(Problem::mismatch("The stored games are a match's, and not a league's."));
            }
            Some(stored) if stored.is_of_other_tournament(&asked) => {
                return Err(Problem::mismatch("The stored games have another game or seed."));
            }
            _ => {}
        }
        let seed = terms.seed.as_deref().or(journal.seed()).map(str::parse).transpose()?;
        let seed = seed.unwrap_or_else(random_seed);
        let openings = Openings::drawn(game_type, settings.clone(), None, &seed)?;

        let stored = journal.games();
        let games = || stored.counted.iter().chain(&stored.set_aside).map(|stored| &stored.game);
        if let Some(first) = games().find_map(|game| game.conditions.as_ref()) {
            check_settings(
                &first.settings,
                &openings.settings_of(openings.start(0, seed.clone())?.as_ref()),
            )?;
            // A roster may give some bots clocks of their own.
            let clock = terms.clock.time_control();
            if !games().flat_map(TournamentGame::identities).any(|(_, bot)| bot.clock == clock) {
                check_clock(first.black.clock, clock)?;
            }
        }
        Ok(League { terms, seed, openings, journal })
    }

    /// Takes in the bots that are ready to play. Those that are `resting` keep their games and play no more for
    /// now, and any other that the journal has is withdrawn. Returns the lines that the journal gains by this.
    pub fn enter(self, members: Vec<Member>, resting: &[String]) -> Result<(Season, Vec<Entry>), Problem> {
        let League { terms, seed, openings, mut journal } = self;
        let stored_start = journal.start.clone().unwrap_or_default();
        let names = members.iter().map(|member| member.bot.name.clone());
        let field = Field::new(stored_start.players.iter().cloned().chain(names));
        within("entrants", field.len() as u32, 0..=Limits::COMMAND_LINE.bots)?;

        let mut seats: Vec<Option<Seat>> = field.names.iter().map(|_| None).collect();
        for Member { bot, is_benchmark } in members {
            let identity =
                bot.player.identity(&seed, bot.clock(terms.clock)).with_version(bot.version()).into();
            let place = field.require_place(&bot.name)?;
            seats[place] = Some(Seat { bot, identity, is_benchmark });
        }

        let mut lines: Vec<Entry> =
            rulings(&mut journal, &field, &seats, resting).into_iter().map(Entry::Ruling).collect();
        lines.iter().for_each(|line| journal.apply(line.clone(), Origin::Nowhere));
        let ledger = Ledger::of(&mut journal, &field, &seats)?;

        let mut season = Season { terms, seed, openings, field, seats, ledger, start: stored_start };
        lines.splice(..0, season.renew_start());
        Ok((season, lines))
    }
}

/// Returns the rulings by which the games that count come to be those of the bots in `seats`.
fn rulings(journal: &mut Journal, field: &Field, seats: &[Option<Seat>], resting: &[String]) -> Vec<Ruling> {
    let games = journal.games().counted.iter().map(|stored| &stored.game);
    let stored: HashMap<String, BotIdentity> = games
        .flat_map(TournamentGame::identities)
        .map(|(name, bot)| (name.to_owned(), bot.clone()))
        .collect();

    let mut rulings = Vec::new();
    for (name, seat) in field.names.iter().zip(seats) {
        let has_withdrawn = journal.has_withdrawn(name);
        match seat {
            Some(seat) if stored.get(&**name).is_some_and(|stored| !seat.is(stored)) => {
                rulings.push(Settlement::Rerun.ruling(name, &seat.identity));
                rulings.push(Ruling::RerunEnd { name: name.to_string() });
            }
            Some(seat) if has_withdrawn => rulings.push(Settlement::Same.ruling(name, &seat.identity)),
            None if !has_withdrawn && !resting.iter().any(|other| **other == **name) => {
                rulings.push(Ruling::Withdraw { name: name.to_string() });
            }
            Some(_) | None => {}
        }
    }
    rulings
}

/// A bot in its place in the field.
struct Seat {
    bot: Bot,
    identity: Arc<BotIdentity>,
    is_benchmark: bool,
}

impl Seat {
    /// Whether a stored game's bot is this one, in this version and on this clock.
    fn is(&self, stored: &BotIdentity) -> bool {
        let own = &self.identity;
        own.hash == stored.hash && own.clock == stored.clock && own.has_version(stored.version.as_deref())
    }

    /// Returns its rating on the game's own scale, if it is the built-in engine at a strength that has one.
    fn rating_on_scale(&self, game_type: GameType) -> Option<f64> {
        match self.bot.player {
            Player::Engine { strength: Strength::Elo(player), .. } => Some(player.elo.into()),
            Player::Engine { strength: Strength::Level(level), .. } => {
                game_type.scale().levels().get(usize::from(level)).map(|&elo| elo.into())
            }
            _ => None,
        }
    }
}

/// A league with its members, ready to play the games that it lacks.
pub struct Season {
    terms: Terms,
    seed: Seed,
    openings: Openings,
    /// Every bot that the league has ever had, in the order of entry.
    field: Field,
    /// The bot in each place, unless it rests or has withdrawn.
    seats: Vec<Option<Seat>>,
    ledger: Ledger,
    /// The journal's last `start` line.
    start: Start,
}

/// A game that has been played, and the bots that have to rest after it.
type Played = (Fixture, u32, FinishedGame, Vec<usize>);

impl Season {
    /// Counts the games that it lacks. With more entrants than opponents, that is an estimate.
    pub fn games_to_come(&self) -> usize {
        let new_pairs = pairing::pairs_to_come(&self.ledger, &self.entrants(), self.terms.opponents);
        self.unplayed(self.due_pairs()).len() + new_pairs * self.terms.games_per_pair as usize
    }

    /// Names the bots that have had to stop in this run, since they went down or changed.
    pub fn stopped(&self) -> impl Iterator<Item = &str> {
        self.ledger.stopped.iter().map(|&bot| &*self.field.names[bot])
    }

    /// Plays the missing games, `at_once` at a time, and begins none after `until`. Returns whether none is left.
    /// The observer is told of each line that the journal gains. Dropping the future loses only the games under way.
    pub async fn play(
        &mut self,
        players: &impl Players,
        observer: &impl Observer,
        at_once: usize,
        until: Instant,
    ) -> Result<bool, Problem> {
        let is_complete = loop {
            let mut fixtures = self.unplayed(self.due_pairs());
            if fixtures.is_empty() {
                let pairs =
                    pairing::next_pairs(&self.ledger, &self.entrants(), self.terms.opponents, &self.seed);
                fixtures = self.unplayed(pairs);
            }
            if fixtures.is_empty() || Instant::now() >= until {
                break fixtures.is_empty();
            }
            self.play_games(fixtures, players, observer, at_once, until).await?;
        };
        self.renew_start().inspect(|start| observer.notify(start.line()));
        Ok(is_complete)
    }

    /// Lists the places of the bots that can play, and are or are not benchmarks.
    fn places(&self, are_benchmarks: bool) -> Vec<usize> {
        let fits =
            |&bot: &usize| self.seats[bot].as_ref().is_some_and(|seat| seat.is_benchmark == are_benchmarks);
        (0..self.seats.len()).filter(fits).filter(|bot| !self.ledger.stopped.contains(bot)).collect()
    }

    fn entrants(&self) -> Vec<usize> {
        self.places(false)
    }

    /// Lists the pairs that meet whatever the ratings are: those that have begun, and each benchmark's.
    fn due_pairs(&self) -> Vec<[usize; 2]> {
        let (entrants, benchmarks) = (self.entrants(), self.places(true));
        let mut pairs = Vec::new();
        for &bot in &entrants {
            pairs.extend(benchmarks.iter().map(|&benchmark| [bot, benchmark]));
            let opponents = self.ledger.opponents(bot).filter(|other| *other > bot);
            pairs.extend(
                opponents.filter(|other| entrants.binary_search(other).is_ok()).map(|other| [bot, other]),
            );
        }
        pairs
    }

    fn unplayed(&self, pairs: Vec<[usize; 2]>) -> Vec<Fixture> {
        let (count, schedule) = (pairs.len(), Schedule::new(0, 0, pairs));
        let rounds =
            (0..self.terms.games_per_pair / 2).flat_map(|round| (0..count).map(move |pair| (pair, round)));
        let fixtures = rounds.flat_map(|(pair, round)| schedule.round(pair, round));
        fixtures.filter(|fixture| !self.ledger.has(fixture.key())).collect()
    }

    async fn play_games(
        &mut self,
        fixtures: Vec<Fixture>,
        players: &impl Players,
        observer: &impl Observer,
        at_once: usize,
        until: Instant,
    ) -> Result<(), Problem> {
        let Season { terms, seed, openings, seats, ledger, .. } = self;
        let room = seats.iter().map(|seat| seat.as_ref().map_or(0, |seat| seat.bot.concurrency));
        let mut queue = Queue::new(fixtures.into_iter(), room);
        (0..seats.len()).for_each(|bot| queue.set_ready(bot, true));
        let seats_of =
            |fixture: Fixture| fixture.bots.map(|bot| seats[bot].as_ref().expect("only seats are paired"));

        let mut playing = FuturesUnordered::new();
        loop {
            while playing.len() < at_once
                && Instant::now() < until
                && let Some(fixture) = queue.take()
            {
                let opening = opening_number(seed, seats_of(fixture), fixture.round);
                playing.push(play(players, fixture, seats_of(fixture), openings, opening, terms.clock));
            }
            let Some(played) = playing.next().await else { return Ok(()) };
            let (fixture, opening, game, stopped) = played?;

            let both = seats_of(fixture);
            let conditions = Conditions {
                black: both.black.identity.clone(),
                white: both.white.identity.clone(),
                settings: openings.settings_of(game.record.as_ref()),
            };
            let numbered = Fixture { index: ledger.next_index as usize, ..fixture };
            let names = both.map(|seat| seat.bot.name.clone());
            let game = game.into_stored(numbered, names, openings.transcript(opening).clone(), conditions);
            observer.notify(Line::Game { game: &game });
            ledger.add(fixture.bots, &game);

            queue.release(fixture);
            stopped.iter().for_each(|&bot| queue.remove(bot));
            ledger.stopped.extend(stopped);
        }
    }

    /// Returns a new `start` line, unless the journal's last says all that there is to say.
    fn renew_start(&mut self) -> Option<Entry> {
        // What an earlier line said of a bot that has no seat now still holds.
        let listed = |stored: &Option<Vec<Arc<str>>>, is_listed: fn(&Bot) -> bool| {
            let was_listed = |name| stored.as_ref().is_some_and(|names| names.contains(name));
            let bots = self.field.names.iter().zip(&self.seats);
            let names = bots.filter(|(name, seat)| {
                seat.as_ref().map_or_else(|| was_listed(name), |seat| is_listed(&seat.bot))
            });
            Some(names.map(|(name, _)| name.clone()).collect())
        };
        let start = Start {
            version: FORMAT_VERSION,
            game: self.terms.game_type.name.to_owned(),
            players: self.field.names.clone(),
            games: self.ledger.games() + self.games_to_come(),
            seed: Some(self.seed.to_hex()),
            opening_list: self.openings.list.map(str::to_owned),
            format: Some(Format::RoundRobin),
            games_per_pair: Some(self.terms.games_per_pair),
            unnamed: listed(&self.start.unnamed, Bot::is_named_by_address),
            built_in: listed(&self.start.built_in, |bot| bot.player.is_built_in()),
            opponents: Some(self.terms.opponents),
            anchor: self.anchor(),
            ..Start::default()
        };
        let is_new = !start.adds_nothing_to(&self.start);
        self.start = start;
        is_new.then(|| Entry::Start(self.start.clone()))
    }

    /// Chooses the built-in benchmark whose games are nearest to even, since those fix the scale best.
    fn anchor(&self) -> Option<Anchor> {
        let rated = self.places(true).into_iter().filter_map(|bot| {
            let seat = self.seats[bot].as_ref()?;
            let anchor =
                Anchor { name: seat.bot.name.to_string(), elo: seat.rating_on_scale(self.terms.game_type)? };
            Some(((self.ledger.share(bot) - 0.5).abs(), anchor))
        });
        rated.min_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, anchor)| anchor)
    }
}

/// Each pair of versions has openings of its own, so that nobody can prepare for those of the last version.
fn opening_number(seed: &Seed, seats: BySide<&Seat>, round: u32) -> u32 {
    let mut both = [seats.black, seats.white]
        .map(|Seat { bot, identity, .. }| [&*bot.name, identity.version.as_deref().unwrap_or_default()]);
    both.sort();
    (seed.derive(both.as_flattened()).number("opening") as u32).wrapping_add(round)
}

/// Plays one game. Its dice are fresh, since one of its bots is always an entrant.
async fn play(
    players: &impl Players,
    fixture: Fixture,
    seats: BySide<&Seat>,
    openings: &Openings,
    opening: u32,
    clock: Clock,
) -> Result<Played, Problem> {
    let start = openings.start(opening, random_seed())?;
    let game = players.play(seats.map(|seat| &seat.bot), start.boxed_clone(), clock, |_, _| {}).await?;

    // The game counts in any case. But a host that is down must not lose its bot all of the others too, and a
    // bot that has changed has to be checked before it plays on.
    let mut stopped = Vec::new();
    for side in Side::BOTH {
        let Seat { bot, identity, .. } = seats[side];
        let version = game.versions[side].as_deref();
        let may_be_down =
            bot.player.protocol().is_some() && game.fault.as_ref().is_some_and(|fault| fault.side == side);
        if !identity.has_version(version)
            || may_be_down && is_down(players.warm_up(bot, start.as_ref(), clock).await?)
        {
            stopped.push(fixture.bots[side]);
        }
    }
    Ok((fixture, opening, game, stopped))
}

/// Whether the fault of a warm-up call shows that the bot is not there. One that answers wrongly is.
fn is_down(fault: Option<Box<Fault>>) -> bool {
    fault.is_some_and(|fault| fault.code.may_mean_down())
}
