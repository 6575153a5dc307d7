//! The flags of the sandbox, and readying the programs that a command is given.

use std::cell::OnceCell;
use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream};
use outflank_arena::pool::resources;
use outflank_arena::report::terminal::{printable, printable_lines};
use outflank_arena::sandbox::{DEFAULT_MEMORY_MB, Sandbox, SandboxOptions, Unavailable};
use outflank_arena::submission::HandIn;
use outflank_arena::wire::league::Build;
use outflank_arena::wire::referee::{BotCommand, BotSpec, Origin};
use outflank_rules::game::text::quote;
use tempfile::TempDir;

use super::command::block_on;
use crate::ops;

#[derive(Debug, clap::Args)]
pub(super) struct SandboxFlags {
    /// The memory for all of one confined program's processes together
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MEMORY_MB, value_parser = clap::value_parser!(u32).range(1..))]
    pub memory_mb: u32,
    /// A variable for confined programs, with Outflank's own value if none is given; may be repeated
    #[arg(long = "env", value_name = "NAME[=VALUE]")]
    variables: Vec<String>,
    /// A further file or folder that confined programs may read, such as a library's; may be repeated
    #[arg(long, value_name = "PATH")]
    readable: Vec<PathBuf>,
    /// Confine the commands typed as arguments too. Submissions and a roster's commands always are
    #[arg(long)]
    sandbox: bool,
    /// Run submissions and a roster's commands unconfined, with all of your files and your network
    #[arg(long, conflicts_with = "sandbox")]
    no_sandbox: bool,
}

/// The sandbox of one command, and the copies of its submissions. Those are removed when this is dropped.
pub(super) struct Confinement<'a> {
    flags: &'a SandboxFlags,
    /// The command's own files, which no confined program may read.
    hidden: Vec<PathBuf>,
    sandbox: OnceCell<Arc<Sandbox>>,
    copies: OnceCell<TempDir>,
}

impl SandboxFlags {
    pub(super) fn hiding(&self, hidden: impl IntoIterator<Item = PathBuf>) -> Confinement<'_> {
        let hidden = hidden.into_iter().collect();
        Confinement { flags: self, hidden, sandbox: OnceCell::new(), copies: OnceCell::new() }
    }

    fn variables(&self) -> Result<Vec<(OsString, OsString)>, String> {
        let read = |given: &String| match given.split_once('=') {
            Some(("", _)) => Err("--env takes NAME or NAME=VALUE".to_owned()),
            Some((name, value)) => Ok((name.into(), value.into())),
            None => match std::env::var_os(given) {
                Some(value) => Ok((given.into(), value)),
                None => Err(format!("--env names {}, which is not set", quote(given))),
            },
        };
        self.variables.iter().map(read).collect()
    }
}

impl Confinement<'_> {
    /// Returns the sandbox for programs that strangers wrote, which is none only if the user has said so.
    pub(super) fn sandbox(&self) -> Result<Option<Arc<Sandbox>>, String> {
        let SandboxFlags { memory_mb, readable, no_sandbox, .. } = self.flags;
        if *no_sandbox || self.sandbox.get().is_some() {
            return Ok(self.sandbox.get().cloned());
        }
        if let Some(missing) = readable.iter().find(|path| !path.exists()) {
            return Err(format!("--readable names {}, which does not exist", missing.display()));
        }

        let (variables, readable, hidden) = (self.flags.variables()?, readable.clone(), self.hidden.clone());
        let sandbox = Sandbox::new(SandboxOptions { memory_mb: *memory_mb, variables, readable, hidden });
        let sandbox = sandbox.map_err(|cause| match cause {
            Unavailable::Lacks(_) => {
                format!("{cause} To run them with all of your own rights, give `--no-sandbox`.")
            }
            Unavailable::Exposes { .. } => cause.to_string(),
        })?;
        Ok(Some(self.sandbox.get_or_init(|| Arc::new(sandbox)).clone()))
    }

    /// Confines the programs among `bots` that have to be, and builds the submissions. The first `typed` of the bots
    /// are the user's own arguments, and the rest are a roster's. Returns whether every submission can play. Why
    /// one cannot is printed, and it fails whenever it is started.
    pub(super) fn ready(&mut self, bots: &mut [BotSpec], typed: usize) -> Result<bool, Box<dyn Error>> {
        for (path, bot) in bots.iter().filter_map(|bot| Some((bot.submission.as_ref()?, bot))) {
            if bot.program.folder.is_some() {
                return Err("--cwd is not for a submission, which runs in its own copy".into());
            }
            path.metadata().map_err(|cause| format!("cannot read {}: {cause}", path.display()))?;
            self.hidden.push(path.clone());
        }
        for (at, bot) in bots.iter_mut().enumerate().filter(|(_, bot)| bot.is_local()) {
            if bot.submission.is_some() || at >= typed || self.flags.sandbox {
                bot.program.sandbox = self.sandbox()?;
            }
        }

        let submissions =
            bots.iter_mut().enumerate().filter_map(|(at, bot)| Some((at, bot.submission.take()?, bot)));
        let builds = stream::iter(submissions).map(|(at, path, bot)| self.build(bot, path, at));
        let built: Vec<bool> = block_on(builds.buffered(resources::cores()).try_collect())?;
        Ok(built.into_iter().all(|is_built| is_built))
    }

    async fn build(&self, bot: &mut BotSpec, path: PathBuf, number: usize) -> Result<bool, Box<dyn Error>> {
        let name = bot.name.get_or_insert_with(|| HandIn::at(&path).name).clone();
        let copy = self.copies()?.join(number.to_string());
        let Err(Build { output, failure, .. }) =
            ops::submission::build(bot, &path, &copy, self.flags.memory_mb).await?
        else {
            return Ok(true);
        };

        let cause = failure.unwrap_or_default();
        for line in output.lines().chain([cause.as_str()]) {
            eprintln!("[{}] {}", printable(&name), printable_lines(&line.replace('\t', "    ")));
        }
        bot.command = Some(BotCommand { protocol: "json", line: "submission".to_owned() });
        bot.program.origin = Origin::Unusable { cause };
        Ok(false)
    }

    fn copies(&self) -> std::io::Result<PathBuf> {
        if self.copies.get().is_none() {
            let _ = self.copies.set(tempfile::Builder::new().prefix("outflank-submissions-").tempdir()?);
        }
        self.copies.get().map_or(Path::new(""), TempDir::path).canonicalize()
    }
}
