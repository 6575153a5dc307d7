//! `outflank match` plays a match or a tournament, and can resume one from its journal.

use std::cell::RefCell;
use std::error::Error;
use std::path::{Path, PathBuf};

use outflank_arena::files;
use outflank_arena::files::entrant::read_entrant;
use outflank_arena::referee::Observer;
use outflank_arena::report::terminal::printable;
use outflank_arena::tournament::journal::{Entry, Journal, JournalFile};
use outflank_arena::wire::contest::{Anchor, Format};
use outflank_arena::wire::referee::BotSpec;
use outflank_arena::wire::stream::Line;
use outflank_arena::wire::tournament::{Shard, SprtSpec, TournamentReport, TournamentRequest};
use outflank_engines::erased::GameType;
use same_file::is_same_file;

use super::command::{CommandResult, Outcome, block_on, stop_signal};
use super::flags::{
    ClockFlags, RemoteFlags, SettingFlags, default_game, format_parser, parse_anchor, parse_game,
};
use super::gate::Gate;
use super::outputs::{self, Output};
use super::progress::Progress;
use super::report::read_journal;
use super::results;
use super::roster::RosterFlags;
use crate::ops::tournament::Tournament;
use crate::ops::{self, Context};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// [name=] and a URL, level:N, time_ms:N, nodes:N, elo:N, dir:SUBMISSION, cmd:COMMAND, gtp:COMMAND or nboard:COMMAND
    #[arg(value_name = "BOT")]
    entrants: Vec<String>,
    #[command(flatten)]
    roster: RosterFlags,
    /// The game to play
    #[arg(long, default_value = default_game(), value_parser = parse_game)]
    game: GameType,
    /// Games for each pair, an even number [default: 2, or 2000 with --sprt]
    #[arg(long, value_name = "N")]
    games: Option<u32>,
    /// How the bots are paired
    #[arg(long, ignore_case = true, value_parser = format_parser())]
    format: Option<Format>,
    /// The pairings that each bot of a Swiss has [default: enough to find a winner]
    #[arg(long, value_name = "N")]
    stages: Option<u32>,
    /// Fix this bot's rating, in place of a mean of 0
    #[arg(long, value_name = "NAME=ELO", value_parser = parse_anchor)]
    anchor: Option<Anchor>,
    /// Fixes the openings, and the dice between built-in bots, in hexadecimal [default: the one in --out or
    /// --finished, else random]
    #[arg(long)]
    seed: Option<String>,
    /// Roll all dice from the seed, though a bot that learns it can then foretell them
    #[arg(long)]
    dice_from_seed: bool,
    /// An opening on each line, or any file that `replay` reads [default: the game's frozen list]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// One opening's transcript, or "" for the bare start; may be repeated
    #[arg(long, value_name = "TRANSCRIPT")]
    opening: Vec<String>,
    /// Games at once, over all bots [default: 16]
    #[arg(long, value_name = "N")]
    concurrency: Option<u32>,
    /// Games at once for each bot that the roster gives no number [default: 1]
    #[arg(long, value_name = "N")]
    bot_concurrency: Option<u32>,
    /// Stop when it is clear whether the first of two bots is stronger
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", value_parser = parse_sprt, allow_hyphen_values = true)]
    sprt: Option<SprtSpec>,
    /// Play only one share of the games, counted from 0; in a Swiss or a knockout, of one stage
    #[arg(long, value_name = "INDEX/COUNT", value_parser = parse_shard)]
    shard: Option<Shard>,
    /// Journals or reports whose games are counted, not played again
    #[arg(long, value_name = "FILE", num_args = 1..)]
    finished: Vec<PathBuf>,
    /// Append each game to this file as it ends; the same command then resumes
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Set this bot's stored games aside, and play them again; may be repeated
    #[arg(long, value_name = "NAME")]
    rerun: Vec<String>,
    /// Keep this bot's stored games, though its address or version has changed; may be repeated
    #[arg(long, value_name = "NAME")]
    same: Vec<String>,
    /// This bot plays no more, and leaves the standings; may be repeated
    #[arg(long, value_name = "NAME")]
    withdraw: Vec<String>,
    /// Write the standings to this file as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print what /tournament returns
    #[arg(long)]
    json: bool,
    /// Turn the built-in engine's opening book off
    #[arg(long)]
    no_book: bool,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    remote: RemoteFlags,
    #[command(flatten)]
    clock: ClockFlags,
    #[command(flatten)]
    settings: SettingFlags,
}

fn parse_sprt(text: &str) -> Result<SprtSpec, &'static str> {
    let numbers: Result<Vec<f64>, _> = text.split(',').map(|number| number.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[elo0, elo1]) => Ok(SprtSpec { elo0, elo1, alpha: None, beta: None }),
        Ok(&[elo0, elo1, alpha, beta]) => Ok(SprtSpec { elo0, elo1, alpha: Some(alpha), beta: Some(beta) }),
        _ => Err("write two or four numbers, such as 0,20"),
    }
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    let numbers: Result<Vec<u32>, _> = text.split('/').map(|number| number.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[index, count]) => Ok(Shard { index, count }),
        _ => Err("write it as 0/3"),
    }
}

impl Arguments {
    fn request(&self, listed: Vec<BotSpec>) -> Result<TournamentRequest, Box<dyn Error>> {
        Ok(TournamentRequest {
            openings: self.given_openings()?,
            bots: self.all_bots(listed)?,
            format: self.format,
            stages: self.stages,
            anchor: self.anchor.clone(),
            games_per_pair: self.games,
            concurrency: self.concurrency,
            sprt: self.sprt,
            shard: self.shard,
            rerun: Some(self.rerun.clone()),
            same: Some(self.same.clone()),
            withdraw: Some(self.withdraw.clone()),
            time_ms: self.clock.time_ms,
            clock_ms: self.clock.clock_ms,
            increment_ms: self.clock.increment_ms,
            warmup_ms: self.clock.warmup_ms,
            margin_ms: self.clock.margin_ms,
            seed: self.seed.clone(),
            dice_from_seed: Some(self.dice_from_seed),
            settings: self.settings.0.clone(),
            ..TournamentRequest::default()
        })
    }

    /// Lists the command's files other than the CSV, each with its flag.
    fn other_files(&self) -> impl Iterator<Item = (&'static str, &PathBuf)> {
        let single = [("--out", &self.out), ("--bots", &self.roster.bots), ("--openings", &self.openings)];
        let given = single.into_iter().filter_map(|(flag, path)| Some((flag, path.as_ref()?)));
        given.chain(self.finished.iter().map(|path| ("--finished", path)))
    }

    /// Reads the journals after `--finished`, apart from the run's own.
    fn other_journals(&self) -> Result<Vec<Journal>, Box<dyn Error>> {
        let is_own =
            |path: &Path| self.out.as_ref().is_some_and(|own| is_same_file(own, path).unwrap_or(false));
        self.finished.iter().filter(|path| !is_own(path)).map(|path| read_journal(path)).collect()
    }

    /// Returns the openings that the flags give, or `None` if the game's frozen list is to be used.
    fn given_openings(&self) -> Result<Option<Vec<String>>, Box<dyn Error>> {
        let mut openings = self.opening.clone();
        match &self.openings {
            Some(path) => {
                let file = self.roster.encoding.open(path, Some(self.game), self.settings.0.clone())?;
                let read = files::openings::read(&file, self.game);
                openings.extend(read.map_err(|problem| problem.within(path.display()))?);
            }
            None if openings.is_empty() => return Ok(None),
            None => {}
        }
        Ok(Some(openings))
    }

    fn all_bots(&self, listed: Vec<BotSpec>) -> Result<Vec<BotSpec>, Box<dyn Error>> {
        let mut bots = self.entrants.iter().map(|text| read_entrant(text)).collect::<Result<Vec<_>, _>>()?;
        bots.extend(listed);

        for bot in &mut bots {
            bot.concurrency = bot.concurrency.or(self.bot_concurrency);
            bot.book = Some(!self.no_book);
            self.remote.apply(bot)?;
        }
        self.remote.check_names(&bots)?;
        Ok(bots)
    }
}

pub(super) fn run(arguments: &Arguments) -> CommandResult {
    if arguments.gate.needs_sprt() && arguments.sprt.is_none() {
        return Err("--expect needs --sprt".into());
    }
    if let Some(csv) = &arguments.csv {
        outputs::check(Output::Csv, csv, arguments.other_files())?;
    }

    let (listed, rule) = arguments.roster.read(arguments.game)?;
    let context = Context::local_with(rule);
    let (file, journal) = arguments.out.as_deref().map(JournalFile::open).transpose()?.unzip();
    let others = arguments.other_journals()?;
    let mut request = arguments.request(listed)?;
    let own_files = arguments.other_files().map(|(_, path)| path).chain(&arguments.csv);
    let mut confinement = arguments.remote.confinement(own_files.cloned())?;
    confinement.ready(&mut request.bots, arguments.entrants.len())?;
    let mut tournament =
        Tournament::resume(request, journal.unwrap_or_default(), others, arguments.game, &context.limits)?;
    tournament.limit_to_process()?;
    if arguments.gate.is_set() {
        tournament.call_stored_bots();
    }
    // The engine is readied now, so that its first move is not slowed.
    if tournament.plan.bots.iter().any(|bot| bot.player.is_built_in()) {
        (arguments.game.load_engine)();
    }

    let Some((results, absent)) = block_on(play(&context, tournament, file.as_ref()))? else {
        eprintln!("The run was stopped before it began.");
        return Ok(Outcome::Failure);
    };

    // Each is tried whatever becomes of the others, so that no failure costs the results.
    let closed = file.map_or(Ok(()), |file| file.close(&results));
    let saved = arguments.csv.as_deref().map_or(Ok(()), |path| results::save_csv(path, &results));
    let printed = results::print(&results, arguments.json);
    closed?;
    saved?;
    printed?;

    Ok(explain_ending(&results, absent, &arguments.gate))
}

/// Decides the outcome of a run, and explains a failure on standard error.
fn explain_ending(results: &TournamentReport, absent: Option<String>, gate: &Gate) -> Outcome {
    if results.interrupted {
        eprintln!("The run is incomplete. With --out, the same command goes on from here.");
        Outcome::Failure
    } else if results.games.is_empty() && !results.excluded.is_empty() {
        eprintln!("No game was played, since too few bots passed the warm-up call.");
        Outcome::Failure
    } else if let Some(name) = absent.filter(|_| gate.is_set()) {
        eprintln!("The stored games cannot vouch for {} as it is now.", printable(&name));
        Outcome::Failure
    } else {
        Outcome::success_if(gate.is_passed_by(results))
    }
}

/// Plays until the end, a signal, or a game that cannot be written. Returns the report, with the name of any bot
/// that was absent; or `None` if a signal came before the journal was touched.
async fn play(
    context: &Context,
    tournament: Tournament,
    file: Option<&JournalFile>,
) -> Result<Option<(TournamentReport, Option<String>)>, Box<dyn Error>> {
    let mut signal = std::pin::pin!(stop_signal());
    let accepting = async { ops::tournament::accept(context, context.admit(tournament).await?).await };
    let mut accepted = tokio::select! {
        accepted = accepting => accepted?,
        () = &mut signal => return Ok(None),
    };

    let tournament = &mut accepted.0;
    let opening = tournament.take_opening_lines();
    file.map(|file| file.begin(opening.iter().map(Entry::line))).transpose()?;
    drop(opening);
    let progress = Progress::new(tournament.start_line(), tournament.finished());
    let recorder = Recorder { progress, file, absent: RefCell::default() };

    let interruption = async {
        match file {
            Some(file) => tokio::select! { () = signal => {}, () = file.failed() => {} },
            None => signal.await,
        }
    };
    let mut memory = context.pool().empty_reservation();
    let results = ops::tournament::tournament(context, accepted, &recorder, &mut memory, interruption).await;
    recorder.progress.clear();
    Ok(Some((results?, recorder.absent.take())))
}

/// Gives each line, as it comes, to the journal's file and the progress bar.
struct Recorder<'a> {
    progress: Progress,
    file: Option<&'a JournalFile>,
    /// The name of a bot that has been absent from this run.
    absent: RefCell<Option<String>>,
}

impl Observer for Recorder<'_> {
    fn notify(&self, line: Line) {
        match line {
            // The file has had the lines with which the run begins.
            Line::Start(_) => return,
            Line::Game { game } => self.progress.count(game),
            Line::Absent { bot } => *self.absent.borrow_mut() = Some(bot.name.clone()),
            _ => {}
        }
        if let Some(file) = self.file {
            file.append(&line);
        }
    }
}
