//! Bringing a league up to date: from the folder of submissions to the site and the grades.
//!
//! `intake` copies and builds what is new, and `admission` checks it and finds each entrant's bot. The arena's
//! [`Season`] then plays the missing games, and `publish` writes the outputs from the journal.

mod admission;
mod intake;
mod publish;
mod worst_moves;

use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;

use outflank_arena::files::roster::ClassList;
use outflank_arena::league_folder::LeagueFolder;
use outflank_arena::pool::resources;
use outflank_arena::referee::Observer;
use outflank_arena::referee::address::AddressRule;
use outflank_arena::referee::clock::{Clock, DEFAULT_WARM_UP};
use outflank_arena::tournament::journal::{Entry, JournalFile};
use outflank_arena::tournament::league::{League, Season, Terms};
use outflank_arena::wire::Limits;
use outflank_arena::wire::league::{Entrant, Status};
use outflank_arena::wire::referee::{BotSpec, ClockSpec};
use outflank_arena::wire::stream::Line;
use outflank_engines::erased::GameType;
use outflank_rules::game::Settings;

use super::Context;
use admission::Admission;

/// With more than this many bots at URLs, the others wait their turn.
const MAX_GAMES_FOR_URLS: usize = 16;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// What the organiser has asked for.
pub(crate) struct LeagueRequest {
    pub submissions: PathBuf,
    pub game_type: GameType,
    pub settings: Settings,
    pub clock: ClockSpec,
    pub seed: Option<String>,
    pub games_per_pair: u32,
    pub opponents: u32,
    /// How many games are played at once.
    pub concurrency: Option<u32>,
    pub benchmarks: Vec<BotSpec>,
    /// How every submission is run.
    pub entrant: BotSpec,
    pub memory_mb: u32,
    /// Where a submission's URL may lead.
    pub allowed: AddressRule,
    /// A digest of all that decides whether a version passes. One that has failed is tried again when this changes.
    pub terms_of_checks: String,
    pub title: Option<String>,
}

/// A roster, as it has been read.
pub(crate) struct Class {
    pub list: ClassList,
    /// Its entrants at URLs, and the rule under which they are called.
    pub bots: Vec<BotSpec>,
    pub rule: AddressRule,
}

/// One pass over a league, with the submissions as they were when it began.
pub(crate) struct Pass<'a> {
    request: &'a LeagueRequest,
    folder: &'a LeagueFolder,
    class: Class,
    context: Context,
    file: JournalFile,
    season: Season,
    at_once: usize,
    pub entrants: Vec<Entrant>,
    benchmarks: Vec<String>,
    /// What the organiser should know, a sentence each.
    pub notices: Vec<String>,
    /// Whether a bot's next version could come with no change to any file.
    pub has_urls: bool,
    /// Whether every benchmark can play.
    pub has_all_benchmarks: bool,
    is_complete: bool,
}

impl<'a> Pass<'a> {
    /// Takes up each new version, and enters those that can play. With `tries_again`, so is each that has failed.
    /// `on_step` is told of the slow steps.
    pub(crate) async fn begin(
        request: &'a LeagueRequest,
        folder: &'a LeagueFolder,
        class: Class,
        tries_again: bool,
        on_step: impl Fn(&str),
    ) -> Fallible<Pass<'a>> {
        publish::check_outputs(folder)?;
        let clock = Clock::new(request.clock, DEFAULT_WARM_UP, &Limits::COMMAND_LINE)?;
        let (file, journal) = JournalFile::open(&folder.journal())?;
        let LeagueRequest { game_type, games_per_pair, opponents, .. } = *request;
        let (settings, seed) = (request.settings.clone(), request.seed.clone());
        let league =
            League::open(Terms { game_type, settings, clock, seed, games_per_pair, opponents }, journal)?;

        let benchmarks = admission::benchmarks(request)?;
        let names: Vec<String> = benchmarks.iter().map(|bot| bot.name.to_string()).collect();
        let mut intake = intake::take_up(request, folder, &class, &names, tries_again, &on_step).await?;

        let own_urls = request.benchmarks.iter().chain(&class.bots).filter_map(|bot| bot.url.as_deref());
        let rule = class.rule.also_for(intake.urls.iter().map(String::as_str), own_urls, &request.allowed);
        let context = Context::local_with(rule);
        let admission = Admission { request, folder, context: &context, clock };
        let lineup = admission.admit_all(benchmarks, &mut intake, &on_step).await?;

        let urls = lineup.members.iter().filter(|member| member.bot.player.protocol().is_some()).count();
        let usual = resources::cores() + urls.min(MAX_GAMES_FOR_URLS);
        if lineup.members.iter().any(|member| member.bot.player.is_built_in()) {
            (game_type.load_engine)();
        }
        let (season, lines) = league.enter(lineup.members, &lineup.resting)?;
        file.begin(lines.iter().map(Entry::line))?;

        Ok(Pass {
            at_once: request.concurrency.map_or(usual, |games| games as usize),
            has_urls: urls > 0
                || !intake.urls.is_empty()
                || !class.bots.is_empty()
                || !lineup.resting.is_empty(),
            has_all_benchmarks: !names.iter().any(|name| lineup.resting.contains(name)),
            is_complete: false,
            entrants: lineup.entrants,
            notices: intake.notices,
            benchmarks: names,
            request,
            folder,
            class,
            context,
            file,
            season,
        })
    }

    pub(crate) fn games_to_come(&self) -> usize {
        self.season.games_to_come()
    }

    /// Plays the missing games, begins none after `until`, and calls `on_game` as each is stored. Returns whether
    /// none is left. Dropping the future loses only the games under way.
    pub(crate) async fn play(&mut self, until: Instant, on_game: impl Fn()) -> Fallible<bool> {
        let recorder = Recorder { file: &self.file, on_game };
        tokio::select! {
            is_complete = self.season.play(&self.context.referee, &recorder, self.at_once, until) => {
                self.is_complete = is_complete?;
            }
            () = self.file.failed() => {}
        }
        self.file.check()?;

        for name in self.season.stopped() {
            let cause = "It went down, or reported a new version, during its games.";
            match self.entrants.iter_mut().find(|entrant| entrant.dossier.name == name) {
                Some(entrant) => entrant.status = Status::Absent(cause.to_owned()),
                None => self.has_all_benchmarks = false,
            }
        }
        Ok(self.is_complete)
    }
}

struct Recorder<'a, F> {
    file: &'a JournalFile,
    on_game: F,
}

impl<F: Fn()> Observer for Recorder<'_, F> {
    fn notify(&self, line: Line) {
        self.file.append(&line);
        if matches!(line, Line::Game { .. }) {
            (self.on_game)();
        }
    }
}
