//! `outflank report` makes standings, exports and a web site from stored games.

use std::error::Error;
use std::path::{Path, PathBuf};

use outflank_arena::files;
use outflank_arena::report::site;
use outflank_arena::tournament::journal::Journal;
use outflank_arena::tournament::records::Verified;
use outflank_arena::wire::contest::Anchor;
use outflank_engines::catalog;
use outflank_engines::erased::GameType;
use outflank_rules::game::Setup;

use super::command::{CommandResult, Outcome, block_on};
use super::flags::{parse_anchor, parse_game};
use super::gate::Gate;
use super::outputs::{self, Output, cannot_write};
use super::{export, progress, results};
use crate::ops::report::{DEFAULT_REVIEW_LEVEL, ReportQuery};
use crate::ops::{self, Context};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Files from `match --out`, or reports. Those of different seeds are rated together, by name, the latest last
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The game that was played [default: the one that the files have]
    #[arg(long, value_parser = parse_game)]
    game: Option<GameType>,
    /// Fix this bot's rating, in place of a mean of 0
    #[arg(long, value_name = "NAME=ELO", value_parser = parse_anchor)]
    anchor: Option<Anchor>,
    /// Rate all of this bot's versions as one, and not only its latest; may be repeated
    #[arg(long, value_name = "NAME")]
    same: Vec<String>,
    /// Have the engine find each bot's mean loss a move, and its worst moves
    #[arg(long)]
    review: bool,
    /// The level of that review, 1 to 10
    #[arg(long, requires = "review", default_value_t = DEFAULT_REVIEW_LEVEL)]
    level: u32,
    /// The name of the event, for --export and --html
    #[arg(long)]
    title: Option<String>,
    /// Write the standings to this file as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write every game to this file, as PGN, PDN, SGF or .mat. A folder gets a file for each backgammon match
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Write a web site to this folder; it starts at index.html
    #[arg(long, value_name = "FOLDER")]
    html: Option<PathBuf>,
    /// Print what /tournament returns
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gate: Gate,
}

impl Arguments {
    fn check_outputs(&self, game_type: GameType) -> Result<(), String> {
        let inputs = || self.files.iter().map(|path| ("FILE", path));
        if let Some(csv) = &self.csv {
            outputs::check(Output::Csv, csv, inputs())?;
        }
        if let Some(export) = &self.export {
            export::check(export, game_type, inputs().chain(self.csv.iter().map(|csv| ("--csv", csv))))?;
        }
        self.html.as_deref().and_then(site::foreign_file).map_or(Ok(()), |index| {
            Err(format!(
                "--html would overwrite {}, which Outflank did not write: give another folder",
                index.display()
            ))
        })
    }

    /// Reads the files, and verifies their games.
    fn read_journals(&self) -> Result<(GameType, Vec<Verified>), Box<dyn Error>> {
        let mut journals = self.files.iter().map(|path| read_journal(path)).collect::<Result<Vec<_>, _>>()?;
        let game_type = self
            .game
            .or_else(|| journals.iter_mut().find_map(Journal::game_type))
            .unwrap_or(catalog::DEFAULT);

        let verified = journals.into_iter().zip(&self.files).map(|(journal, path)| {
            journal.verify(game_type, &Setup::default()).map_err(|problem| problem.within(path.display()))
        });
        Ok((game_type, verified.collect::<Result<_, _>>()?))
    }
}

/// Reads a stored tournament in any of its forms. An error names the file.
pub(super) fn read_journal(path: &Path) -> Result<Journal, Box<dyn Error>> {
    Ok(Journal::read(&files::read(path)?).map_err(|problem| problem.within(path.display()))?)
}

pub(super) fn run(arguments: &Arguments) -> CommandResult {
    let context = Context::local();
    let (game_type, journals) = arguments.read_journals()?;
    arguments.check_outputs(game_type)?;
    let level = arguments.review.then_some(arguments.level);
    let query = ReportQuery::of_journals(
        journals,
        game_type,
        arguments.anchor.clone(),
        &arguments.same,
        level,
        &context.limits,
    )?;

    let bar = progress::bar(0);
    let show_progress = |done: usize, all: usize| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    };
    let mut memory = context.pool().empty_reservation();
    let results = block_on(ops::report::report(&context, query, &mut memory, show_progress))?;
    bar.finish_and_clear();
    if arguments.gate.needs_sprt() && results.sprt.is_none() {
        return Err(
            "--expect needs the journal of a match that had --sprt, or a report with its `hypotheses`".into(),
        );
    }

    // Each is tried whatever becomes of the others, so that no failure costs a long review.
    let title = arguments.title.as_deref();
    let Arguments { csv, export, html, .. } = arguments;
    let saved = [
        csv.as_ref().map(|path| results::save_csv(path, &results)),
        export.as_ref().map(|path| export::save(path, &results, game_type, title)),
        html.as_ref().map(|path| site::write(&results, game_type, title, path).map_err(cannot_write(path))),
    ];
    results::print(&results, arguments.json)?;
    saved.into_iter().flatten().collect::<Result<(), _>>()?;

    if results.interrupted {
        eprintln!("notice: The run has games left to play.");
    }
    // A gate does not pass on part of the games.
    let is_cut_short = results.interrupted && arguments.gate.is_set();
    Ok(Outcome::success_if(arguments.gate.is_passed_by(&results) && !is_cut_short))
}
