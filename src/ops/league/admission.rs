//! Checking each new version, and finding the bot with which each entrant plays.

use futures_util::future::try_join_all;
use futures_util::{StreamExt, TryStreamExt, stream};
use outflank_arena::folders;
use outflank_arena::league_folder::{BuiltVersion, LeagueFolder};
use outflank_arena::pool::resources;
use outflank_arena::referee::bot::{Bot, number_default_names};
use outflank_arena::referee::clock::Clock;
use outflank_arena::referee::handed_in;
use outflank_arena::referee::practice::begin;
use outflank_arena::submission::Recipe;
use outflank_arena::tournament::league::Member;
use outflank_arena::wire::league::{Attempt, Dossier, Entrant, Status};
use outflank_arena::wire::referee::{BotSpec, Check, Fault};
use outflank_arena::wire::{Limits, Problem};
use outflank_rules::game::text::quote;
use outflank_rules::game::{Settings, Setup};

use super::intake::{self, Applicant, Intake};
use super::{Fallible, LeagueRequest, MAX_GAMES_FOR_URLS};
use crate::ops::{Context, check};

/// Everyone in the league, and who of them plays.
#[derive(Default)]
pub(super) struct Lineup {
    pub members: Vec<Member>,
    /// The bots that keep their games, and cannot play for now.
    pub resting: Vec<String>,
    pub entrants: Vec<Entrant>,
}

pub(super) struct Admission<'a> {
    pub request: &'a LeagueRequest,
    pub folder: &'a LeagueFolder,
    pub context: &'a Context,
    pub clock: Clock,
}

/// A bot, or else why there is none, in a sentence for its author.
type Entered = Result<Bot, String>;

pub(super) fn benchmarks(request: &LeagueRequest) -> Fallible<Vec<Bot>> {
    let check = |spec| Bot::new(spec, "benchmark", request.game_type, &Limits::COMMAND_LINE);
    let mut bots = request.benchmarks.iter().map(check).collect::<Result<Vec<_>, _>>()?;
    number_default_names(&mut bots);
    match bots.iter().enumerate().find(|(at, bot)| bots[..*at].iter().any(|other| other.name == bot.name)) {
        Some((_, twin)) => Err(format!("two benchmarks are named {}", quote(&twin.name)).into()),
        None => Ok(bots),
    }
}

impl Admission<'_> {
    /// Takes the applicants out of `intake`, and adds to its notices.
    pub(super) async fn admit_all(
        &self,
        benchmarks: Vec<Bot>,
        intake: &mut Intake,
        on_step: impl Fn(&str),
    ) -> Fallible<Lineup> {
        let mut lineup = Lineup::default();
        let faults = try_join_all(benchmarks.iter().map(|bot| self.wake(bot))).await?;
        for (bot, fault) in benchmarks.into_iter().zip(faults) {
            match fault {
                None => lineup.members.push(Member { bot, is_benchmark: true }),
                Some(fault) => {
                    intake.notices.push(format!("The benchmark {} cannot play: {}", bot.name, fault.detail));
                    lineup.resting.push(bot.name.to_string());
                }
            }
        }

        let new = intake.applicants.iter().filter(|applicant| applicant.new.is_some()).count();
        if new > 0 {
            on_step(&format!("Checking {new} of the entrants."));
        }
        folders::remove(&self.folder.check_logs())?;
        let admissions = stream::iter(intake.applicants.drain(..)).map(|applicant| self.admit(applicant));
        let mut admitted: Vec<_> =
            admissions.buffer_unordered(resources::cores() + MAX_GAMES_FOR_URLS).try_collect().await?;
        admitted.sort_by(|(a, _), (b, _)| a.dossier.name.cmp(&b.dossier.name));

        for (entrant, bot) in admitted {
            lineup.members.extend(bot.map(|bot| Member { bot, is_benchmark: false }));
            lineup
                .resting
                .extend(matches!(entrant.status, Status::Absent(_)).then(|| entrant.dossier.name.clone()));
            lineup.entrants.push(entrant);
        }
        let withdrawn = intake.withdrawn.drain(..).map(|dossier| (dossier, Status::Withdrawn));
        let missing =
            intake.missing.drain(..).map(|name| (Dossier { name, ..Dossier::default() }, Status::Missing));
        lineup.entrants.extend(withdrawn.chain(missing).map(|(dossier, status)| Entrant { dossier, status }));
        Ok(lineup)
    }

    async fn admit(
        &self,
        Applicant { mut dossier, listed, new }: Applicant,
    ) -> Fallible<(Entrant, Option<Bot>)> {
        if let Some(attempt) = new {
            self.examine(&mut dossier, attempt, listed.as_ref()).await?;
        }
        let (status, bot) = match self.last_good_bot(&mut dossier, listed.as_ref()).await? {
            None => (Status::Failed, None),
            Some(Err(cause)) => (Status::Absent(cause), None),
            Some(Ok(bot)) if dossier.failed().is_some() => (Status::Outdated, Some(bot)),
            Some(Ok(bot)) => (Status::Ok, Some(bot)),
        };
        Ok((Entrant { dossier, status }, bot))
    }

    /// Returns the bot of an entrant's last good version, if it has one. A bot at a URL has to be awake, and has
    /// to pass its checks again if it reports another version.
    async fn last_good_bot(
        &self,
        dossier: &mut Dossier,
        listed: Option<&BotSpec>,
    ) -> Fallible<Option<Entered>> {
        let Some(Attempt { digest, version, .. }) = dossier.playing().cloned() else { return Ok(None) };
        let bot = match self.enter(&dossier.name, &digest, listed, false).await? {
            Ok(bot) if bot.player.protocol().is_some() => bot,
            entered => return Ok(Some(entered)),
        };

        if let Some(fault) = self.wake(&bot).await? {
            return Ok(Some(Err(format!("It failed its warm-up call: {}", fault.detail))));
        }
        if bot.version() != version {
            self.examine(dossier, intake::attempt(&digest), listed).await?;
            if dossier.failed().is_some() {
                return Ok(Some(Err("The version that it now reports has failed its checks.".to_owned())));
            }
        }
        Ok(Some(Ok(bot)))
    }

    /// Makes the bot of the version with this digest. One that `is_for_checks` keeps its logs apart.
    async fn enter(
        &self,
        name: &str,
        digest: &str,
        listed: Option<&BotSpec>,
        is_for_checks: bool,
    ) -> Fallible<Entered> {
        let LeagueRequest { entrant, memory_mb, game_type, allowed, .. } = self.request;
        let mut spec = entrant.clone();
        match (listed, self.folder.built(digest)?) {
            (Some(listed), _) if intake::digest_of_row(listed) == digest => {
                spec = BotSpec { notify_end: entrant.notify_end, ..listed.clone() };
            }
            (None, Some(BuiltVersion { recipe, .. })) => {
                handed_in::enter(&mut spec, &recipe, digest, &self.folder.copy_of(digest), *memory_mb);
                let objection = match &recipe {
                    Recipe::Program(program) => {
                        handed_in::missing_tool(program, spec.program.sandbox.as_deref())
                    }
                    Recipe::Url { url, .. } => allowed.refuses(url).await.map(|range| {
                        format!("Its URL is not a public address, and the league does not allow `{range}`.")
                    }),
                };
                if let Some(cause) = objection {
                    return Ok(Err(cause));
                }
                // A program has a process for each game, but a host is called for one game at a time.
                spec.concurrency = spec.url.is_none().then_some(u32::MAX);
            }
            _ => return Ok(Err("Its last good version is no longer there.".to_owned())),
        }

        spec.name = Some(name.to_owned());
        spec.program.logs = Some(if is_for_checks { self.folder.check_logs() } else { self.folder.logs() });
        Ok(Bot::check(&spec, game_type, &Limits::COMMAND_LINE)
            .map_err(|problem| problem.detail.cause.clone()))
    }

    /// Checks a version, and adds what comes of that to the dossier.
    async fn examine(
        &self,
        dossier: &mut Dossier,
        mut attempt: Attempt,
        listed: Option<&BotSpec>,
    ) -> Fallible<()> {
        attempt.build = self.folder.built(&attempt.digest)?.map(|built| built.build).unwrap_or_default();
        match self.enter(&dossier.name, &attempt.digest, listed, true).await? {
            Err(cause) => attempt.failure = Some(cause),
            Ok(bot) => {
                attempt.checks = self.check(&bot).await?;
                attempt.log = self.folder.take_check_logs(&bot.name)?;
                attempt.version = bot.version();
                let failed = attempt.checks.iter().find(|check| !check.ok);
                attempt.failure =
                    failed.map(|check| format!("It failed the check `{}`. {}", check.name, check.detail));
                // What is behind a URL may be mended at any time.
                let would_fail_again = failed.is_some() && bot.player.protocol().is_none();
                attempt.failed_under = would_fail_again.then(|| self.request.terms_of_checks.clone());
            }
        }
        dossier.add(attempt);
        Ok(self.folder.save_dossier(dossier)?)
    }

    /// Puts a bot to the game's checks. One that cannot even start is spared the rest, which would only repeat that.
    async fn check(&self, bot: &Bot) -> Fallible<Vec<Check>> {
        if let Some(fault) = self.wake(bot).await? {
            return Ok(vec![Check { name: "start".to_owned(), ok: false, detail: fault.detail }]);
        }
        self.folder.take_check_logs(&bot.name)?;
        let setup = Setup { settings: self.settings(), ..Setup::default() };
        let clock = bot.clock(self.clock);
        Ok(check::check_bot(self.context, self.request.game_type, bot, clock, &setup).await?.checks)
    }

    async fn wake(&self, bot: &Bot) -> Result<Option<Box<Fault>>, Problem> {
        let start = begin(self.request.game_type, self.settings(), &"00".parse()?)?;
        self.context.referee.warm_up(bot, start.as_ref(), self.clock).await
    }

    /// Returns the settings of the league's games, since a bot need play under no others.
    fn settings(&self) -> Settings {
        let mut settings = self.request.settings.clone();
        (self.request.game_type.apply_match_defaults)(&mut settings);
        settings
    }
}
