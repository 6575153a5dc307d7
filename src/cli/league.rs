//! `outflank league` goes from a folder of submissions to a site, private pages and grades.

use std::cell::Cell;
use std::error::Error;
use std::path::PathBuf;
use std::pin::{Pin, pin};
use std::time::{Duration, Instant};

use outflank_arena::files::entrant::read_entrant;
use outflank_arena::league_folder::{LeagueFolder, digest_of};
use outflank_arena::report::terminal::printable;
use outflank_arena::wire::league::{Entrant, Status};
use outflank_arena::wire::referee::BotSpec;
use outflank_arena::wire::tournament::TournamentReport;
use outflank_engines::erased::GameType;

use super::command::{CommandResult, Outcome, block_on, stop_signal};
use super::confinement::{Confinement, SandboxFlags};
use super::flags::{ClockFlags, SettingFlags, default_game, parse_game};
use super::roster::ClassFlags;
use super::watch::Watch;
use super::{progress, results, wording};
use crate::ops::league::{LeagueRequest, Pass};

/// A long run publishes what it has this often, or less often where that would take over a tenth of its time.
const PUBLISH_EVERY: Duration = Duration::from_secs(60);
const PLAY_FOR_EACH_PUBLISHING: u32 = 10;
/// While it watches, bots at URLs are called this often, since no file shows that one has changed or come back.
const CALL_URLS_EVERY: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A folder in which each entry is a submission: a folder, a .zip or a source file
    submissions: PathBuf,
    /// The league's folder, which holds its whole state
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// The game to play
    #[arg(long, default_value = default_game(), value_parser = parse_game)]
    game: GameType,
    /// A fixed opponent that every version plays, such as easy=level:1; may be repeated
    #[arg(long = "benchmark", value_name = "[NAME=]BOT")]
    benchmarks: Vec<String>,
    /// Games for each pair, an even number
    #[arg(long, value_name = "N", default_value_t = 2)]
    games: u32,
    /// How many other entrants each version meets, chosen near its rating
    #[arg(long, value_name = "N", default_value_t = 40)]
    opponents: u32,
    #[command(flatten)]
    class: ClassFlags,
    /// Go on, and take up each new or changed submission as it comes
    #[arg(long)]
    watch: bool,
    /// Build and check again each version that has failed, though it has not changed
    #[arg(long)]
    recheck: bool,
    /// The name of the league, on its pages
    #[arg(long)]
    title: Option<String>,
    /// Fixes the openings, in hexadecimal [default: the league's own, else random]
    #[arg(long)]
    seed: Option<String>,
    /// Games at once [default: one for each core, and one for each bot at a URL, up to 16]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=512))]
    concurrency: Option<u32>,
    /// Send each bot the result when one of its games ends
    #[arg(long)]
    notify_end: bool,
    /// Print what /tournament returns, for the current versions
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    clock: ClockFlags,
    #[command(flatten)]
    sandbox: SandboxFlags,
    #[command(flatten)]
    settings: SettingFlags,
}

/// Completes on Ctrl-C or SIGTERM.
type Signal<'a> = Pin<&'a mut dyn Future<Output = ()>>;

pub(super) fn run(arguments: &Arguments) -> CommandResult {
    let Arguments { submissions, out, .. } = arguments;
    submissions.read_dir().map_err(|cause| format!("cannot read {}: {cause}", submissions.display()))?;
    if same_file::is_same_file(submissions, out).unwrap_or(false) {
        return Err("--out names the folder of submissions: give the league a folder of its own".into());
    }

    let mut confinement =
        arguments.sandbox.hiding([submissions, out].into_iter().chain(&arguments.class.roster).cloned());
    let mut request = arguments.request(&mut confinement)?;
    let folder = LeagueFolder::open(out).map_err(|cause| format!("cannot use {}: {cause}", out.display()))?;
    request.benchmarks.iter_mut().for_each(|bot| bot.program.logs = Some(folder.logs()));

    let league = League { arguments, request: &request, folder: &folder };
    block_on(async { league.keep_up(pin!(stop_signal())).await })
}

impl Arguments {
    fn request(&self, confinement: &mut Confinement) -> Result<LeagueRequest, Box<dyn Error>> {
        let mut benchmarks =
            self.benchmarks.iter().map(|text| read_entrant(text)).collect::<Result<Vec<_>, _>>()?;
        if !confinement.ready(&mut benchmarks, usize::MAX)? {
            return Err("a benchmark cannot play".into());
        }
        let notify_end = self.notify_end.then_some(true);
        for bot in &mut benchmarks {
            (bot.notify_end, bot.concurrency) = (notify_end, bot.url.is_none().then_some(u32::MAX));
        }
        let mut entrant = BotSpec { notify_end, ..BotSpec::default() };
        entrant.program.sandbox = confinement.sandbox()?;

        let terms = format!("{:?}", (self.game.name, &self.settings.0, self.clock, &self.sandbox));
        Ok(LeagueRequest {
            submissions: self.submissions.clone(),
            game_type: self.game,
            settings: self.settings.0.clone(),
            clock: self.clock.into(),
            seed: self.seed.clone(),
            games_per_pair: self.games,
            opponents: self.opponents,
            concurrency: self.concurrency,
            benchmarks,
            entrant,
            memory_mb: self.sandbox.memory_mb,
            allowed: self.class.allow_bots.clone().unwrap_or_default(),
            terms_of_checks: digest_of(&(env!("CARGO_PKG_VERSION"), terms)),
            title: self.title.clone(),
        })
    }
}

struct League<'a> {
    arguments: &'a Arguments,
    request: &'a LeagueRequest,
    folder: &'a LeagueFolder,
}

/// How a pass over the league has ended.
enum Ending {
    /// It has played all that it can, or has made way for a new submission.
    Done {
        outcome: Outcome,
        has_urls: bool,
    },
    Stopped,
}

impl League<'_> {
    /// Makes one pass, or with `--watch`, one for each change until a signal comes.
    async fn keep_up(&self, mut signal: Signal<'_>) -> CommandResult {
        let Arguments { submissions, class, watch: is_watching, recheck, .. } = self.arguments;
        let mut is_first = true;
        loop {
            let paths = || std::iter::once(submissions).chain(&class.roster).cloned().collect();
            let watch = is_watching.then(|| Watch::begin(paths(), self.folder.root()));
            let has_urls = match (
                self.pass(is_first && *recheck, watch.as_ref(), signal.as_mut()).await,
                &watch,
            ) {
                (Ok(Ending::Stopped), _) => {
                    eprintln!(
                        "The league was stopped with games left to play. The same command goes on from here."
                    );
                    return Ok(Outcome::Failure);
                }
                (Ok(Ending::Done { outcome, .. }), None) => return Ok(outcome),
                (Ok(Ending::Done { has_urls, .. }), Some(_)) => has_urls,
                (Err(error), _) if is_first => return Err(error),
                // A slip in the roster must not end a league that nobody is looking at.
                (Err(error), _) => {
                    eprintln!("error: {}", wording::of_error(error.as_ref()));
                    true
                }
            };

            is_first = false;
            let Some(watch) = watch else { return Ok(Outcome::Failure) };
            eprintln!("Watching {} for changes.", submissions.display());
            tokio::select! {
                () = watch.changed() => {}
                () = tokio::time::sleep(CALL_URLS_EVERY), if has_urls => {}
                () = signal.as_mut() => return Ok(Outcome::Success),
            }
        }
    }

    async fn pass(
        &self,
        recheck: bool,
        watch: Option<&Watch>,
        mut signal: Signal<'_>,
    ) -> Result<Ending, Box<dyn Error>> {
        let beginning = async {
            let class = self.arguments.class.read(self.request.game_type).await?;
            Pass::begin(self.request, self.folder, class, recheck, |step| eprintln!("{step}")).await
        };
        let mut pass = tokio::select! {
            pass = beginning => pass?,
            () = signal.as_mut() => return Ok(Ending::Stopped),
        };

        let (bar, played) = (progress::bar(0), Cell::new(0));
        let count_game = || {
            played.set(played.get() + 1);
            bar.inc(1);
        };
        let mut stretch = PUBLISH_EVERY;
        let (mut report, is_stopped) = loop {
            bar.set_length(u64::from(played.get()) + pass.games_to_come() as u64);
            let is_complete = tokio::select! {
                is_complete = pass.play(Instant::now() + stretch, count_game) => Some(is_complete?),
                () = signal.as_mut() => None,
            };
            let began = Instant::now();
            let report = pass.publish().await?;
            stretch = PUBLISH_EVERY.max(began.elapsed() * PLAY_FOR_EACH_PUBLISHING);
            if is_complete != Some(false) || watch.is_some_and(Watch::has_changed) {
                break (report, is_complete.is_none());
            }
        };
        bar.finish_and_clear();

        report.stored_games = report.stored_games.saturating_sub(played.get());
        self.print(report, &pass)?;
        let outcome = Outcome::success_if(pass.has_all_benchmarks);
        Ok(if is_stopped { Ending::Stopped } else { Ending::Done { outcome, has_urls: pass.has_urls } })
    }

    fn print(&self, mut report: TournamentReport, pass: &Pass) -> std::io::Result<()> {
        report.notices.extend(pass.notices.iter().cloned().chain(pass.entrants.iter().filter_map(notice_of)));
        results::print(&report, self.arguments.json)?;
        let out = printable(&self.arguments.out.to_string_lossy());
        eprintln!("The site, the private pages and the grades are in {out}.");
        Ok(())
    }
}

/// Tells the organiser of an entrant whose latest version does not play.
fn notice_of(Entrant { dossier, status }: &Entrant) -> Option<String> {
    let (name, failure) = (&dossier.name, dossier.failed().and_then(|attempt| attempt.failure.as_deref()));
    match status {
        Status::Outdated => Some(format!("{name} plays on with its last good version. {}", failure?)),
        Status::Failed => Some(format!("{name} cannot play. {}", failure?)),
        Status::Absent(cause) => Some(format!("{name} keeps its games, but cannot play now. {cause}")),
        Status::Missing => Some(format!("{name} is on the roster, and has handed nothing in.")),
        Status::Ok | Status::Withdrawn => None,
    }
}
