//! `outflank match`.

use std::cell::RefCell;
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use tokio::sync::Notify;

use super::journal::{Journal, Stored};
use super::roster::{RemoteOptions, read_bot, read_roster};
use super::{
    Failure, Verdict, block_on, files, game_named, local_referee, say, say_json, stop_signal, tables,
};
use crate::game::Side;
use crate::games::any::Kind;
use crate::tournament::plan::Plan;
use crate::tournament::run::{self, Audience};
use crate::wire::Limits;
use crate::wire::referee::{BotSpec, ClockSpec};
use crate::wire::tournament::{Format, Line, Shard, SprtSpec, TournamentGame, TournamentRequest};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// [name=]URL, level:N or time_ms:N
    #[arg(value_name = "BOT")]
    entrants: Vec<String>,
    /// A roster of further bots: CSV with a name and a URL column, or a BOT on each line
    #[arg(long, value_name = "FILE")]
    bots: Option<PathBuf>,
    #[arg(long, default_value = "reversi", value_parser = game_named)]
    game: Kind,
    /// Games for each pair, an even number [default: 2, or 2000 with --sprt]
    #[arg(long, alias = "games-per-pair", value_name = "N")]
    games: Option<u32>,
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Fixes the openings and dice, in hexadecimal [default: the one in --out or --finished, else random]
    #[arg(long)]
    seed: Option<String>,
    /// A file with an opening's transcript on each line [default: the game's frozen list]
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
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", value_parser = read_sprt, allow_hyphen_values = true)]
    sprt: Option<SprtSpec>,
    /// Play only one share of the games, counted from 0
    #[arg(long, value_name = "INDEX/COUNT", value_parser = read_shard)]
    shard: Option<Shard>,
    /// Files from --out whose games are counted, not played again
    #[arg(long, value_name = "FILE", num_args = 1..)]
    finished: Vec<PathBuf>,
    /// Append each game to this file as it ends; the same command then resumes
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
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
    remote: RemoteOptions,
    #[command(flatten)]
    clock: ClockSpec,
    /// Reversi: historic or othello
    #[arg(long)]
    variant: Option<String>,
    /// Go: 9, 13 or 19
    #[arg(long)]
    size: Option<u8>,
    /// Go: a multiple of 0.5
    #[arg(long, allow_negative_numbers = true)]
    komi: Option<f64>,
    /// Go: Black's handicap stones
    #[arg(long)]
    handicap: Option<u8>,
    /// Go: positional or simple
    #[arg(long)]
    ko: Option<String>,
}

fn read_sprt(text: &str) -> Result<SprtSpec, &'static str> {
    match text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<f64>>>().as_deref() {
        Some(&[elo0, elo1]) => Ok(SprtSpec { elo0, elo1, alpha: None, beta: None }),
        Some(&[elo0, elo1, alpha, beta]) => Ok(SprtSpec { elo0, elo1, alpha: Some(alpha), beta: Some(beta) }),
        _ => Err("write two or four numbers, such as 0,20"),
    }
}

fn read_shard(text: &str) -> Result<Shard, &'static str> {
    let read = |(index, count): (&str, &str)| {
        Some(Shard { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
    };
    text.split_once('/').and_then(read).ok_or("write it as 0/3")
}

impl Arguments {
    fn bots(&self) -> Result<Vec<BotSpec>, Failure> {
        let mut bots = self.entrants.iter().map(|text| read_bot(text)).collect::<Result<Vec<_>, _>>()?;
        if let Some(path) = &self.bots {
            bots.extend(
                read_roster(&files::read_text(path)?)
                    .map_err(|cause| format!("{}: {cause}", path.display()))?,
            );
        }
        let complete = |bot: BotSpec| BotSpec {
            concurrency: bot.concurrency.or(self.bot_concurrency),
            book: Some(!self.no_book),
            ..bot
        };
        bots.into_iter().map(|bot| Ok(self.remote.apply(complete(bot))?)).collect()
    }

    /// The request, resuming from `stored`, whose games it takes.
    fn request(&self, stored: &mut [Stored]) -> Result<TournamentRequest, Failure> {
        let mut openings = self.opening.clone();
        if let Some(path) = &self.openings {
            openings.extend(
                files::read_text(path)?
                    .lines()
                    .map(str::trim)
                    .filter(|line| !line.is_empty())
                    .map(str::to_owned),
            );
        }
        let finished = stored.iter_mut().flat_map(|stored| std::mem::take(&mut stored.games)).collect();
        let earlier = stored.iter().find_map(|stored| stored.start.as_ref());
        if let Some(earlier) = earlier {
            let is_other_seed = self
                .seed
                .as_ref()
                .zip(earlier.seed.as_ref())
                .is_some_and(|(new, old)| !new.trim().eq_ignore_ascii_case(old));
            if earlier.game != self.game.facts().name || is_other_seed {
                return Err(
                    "the stored games have another --game or --seed: give theirs, or a new file".into()
                );
            }
        }
        let ClockSpec { time_ms, clock_ms, increment_ms, warmup_ms } = self.clock;
        Ok(TournamentRequest {
            bots: self.bots()?,
            format: self.format,
            games_per_pair: self.games,
            openings: (self.openings.is_some() || !openings.is_empty()).then_some(openings),
            opening_list: earlier.and_then(|start| start.opening_list.clone()),
            seed: self.seed.clone().or_else(|| earlier?.seed.clone()),
            concurrency: self.concurrency,
            sprt: self.sprt,
            finished: Some(finished),
            shard: self.shard,
            live: None,
            time_ms,
            clock_ms,
            increment_ms,
            warmup_ms,
            variant: self.variant.clone(),
            size: self.size,
            komi: self.komi,
            handicap: self.handicap,
            ko: self.ko.clone(),
        })
    }
}

/// The progress bar and the file.
struct Watcher {
    bar: ProgressBar,
    /// Each bot's name and points.
    scores: RefCell<Vec<(String, f64)>>,
    journal: Option<Journal>,
    /// Why the file could not be written, which stops the run.
    failure: RefCell<Option<std::io::Error>>,
    failed: Notify,
}

impl Watcher {
    fn count(&self, game: &TournamentGame) {
        let mut scores = self.scores.borrow_mut();
        for (side, name) in [(Side::Black, &game.black), (Side::White, &game.white)] {
            let points = game.result.winner.map_or(0.5, |winner| f64::from(winner == side));
            scores.iter_mut().filter(|(bot, _)| bot == name).for_each(|(_, total)| *total += points);
        }
        scores.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.bar.set_message(
            scores
                .iter()
                .take(3)
                .map(|(name, points)| format!("{name} {points}"))
                .collect::<Vec<_>>()
                .join(", "),
        );
        self.bar.inc(1);
    }

    fn record(&self, game: &TournamentGame) {
        if let Some(Err(cause)) = self.journal.as_ref().map(|journal| journal.append(&Line::Game { game })) {
            self.failure.replace(Some(cause));
            self.failed.notify_one();
        }
    }
}

impl Audience for Watcher {
    fn show(&self, line: Line) {
        if let Line::Game { game } = line {
            self.record(game);
            self.count(game);
        }
    }
}

pub(super) fn run(arguments: Arguments) -> Verdict {
    let own = arguments
        .out
        .as_deref()
        .filter(|path| path.exists())
        .map(Stored::read)
        .transpose()?
        .unwrap_or_default();
    let key = |game: &TournamentGame| (game.black.clone(), game.white.clone(), game.round);
    let in_file: std::collections::HashSet<_> = own.games.iter().map(key).collect();
    let others = arguments.finished.iter().map(|path| Stored::read(path));
    let mut stored = std::iter::once(Ok(own)).chain(others).collect::<Result<Vec<_>, _>>()?;
    let (plan, finished) = Plan::new(arguments.request(&mut stored)?, arguments.game, &Limits::NONE)?;

    let start = plan.start(&finished);
    let cannot_write = |path: &PathBuf, cause| format!("cannot write {}: {cause}", path.display());
    let journal = arguments
        .out
        .as_ref()
        .map(|path| Journal::open(path, &stored[0], &start).map_err(|cause| cannot_write(path, cause)));
    let watcher = Watcher {
        bar: ProgressBar::new(start.games as u64)
            .with_style(ProgressStyle::with_template("{bar:30} {pos}/{len} {eta:>4}  {wide_msg}")?),
        scores: RefCell::new(start.players.into_iter().map(|name| (name, 0.0)).collect()),
        journal: journal.transpose()?,
        failure: RefCell::default(),
        failed: Notify::new(),
    };
    finished.values().for_each(|game| watcher.count(game));
    finished.values().filter(|game| !in_file.contains(&key(game))).for_each(|game| watcher.record(game));
    watcher.bar.reset_eta();

    if !plan.bots.iter().all(|bot| bot.is_remote()) {
        arguments.game.warm_up();
    }
    let report = block_on(async {
        let signal = stop_signal();
        let interruption = async {
            tokio::select! { () = signal => {}, () = watcher.failed.notified() => {} }
        };
        run::run(&local_referee(), &plan, finished, &watcher, interruption).await
    })?;
    watcher.bar.finish_and_clear();
    if arguments.json {
        say_json(&report)?
    } else {
        say(tables::describe(&report))?
    }
    if let Some(path) = &arguments.csv {
        std::fs::write(path, tables::csv(&report)?).map_err(|cause| cannot_write(path, cause))?;
    }
    if let Some((path, cause)) = arguments.out.as_ref().zip(watcher.failure.take()) {
        return Err(cannot_write(path, cause).into());
    } else if report.interrupted {
        eprintln!("The run was stopped early. With --out, the same command goes on from here.");
    }
    Ok(!report.interrupted)
}
