//! The flags that say how local programs are run.

use std::path::PathBuf;

use outflank_arena::referee::program::executable_of;
use outflank_arena::submission::HandIn;
use outflank_arena::wire::referee::{BotSpec, ProgramOptions};
use outflank_rules::game::text::{quote, tidy};

use super::confinement::{Confinement, SandboxFlags};
use super::outputs::cannot_write;

#[derive(clap::Args)]
pub(super) struct ProgramFlags {
    /// A line to send that program each time that it starts, such as "edax=set depth 8"; may be repeated
    #[arg(long, value_name = "NAME=LINE")]
    send: Vec<String>,
    /// The folder in which that program runs; may be repeated
    #[arg(long, value_name = "NAME=FOLDER")]
    cwd: Vec<String>,
    /// Let programs run on between their turns, in which they are otherwise paused
    #[arg(long)]
    ponder: bool,
    /// Let more programs think at once than there are cores, as suits those that wait for another machine
    #[arg(long)]
    oversubscribe: bool,
    /// Let programs gain privileges, as sudo and snaps do, and signal processes other than their own
    #[arg(long)]
    trust_programs: bool,
    /// Write each program's standard error to FOLDER/NAME/GAME_ID.log, and none of it to the terminal
    #[arg(long, value_name = "FOLDER")]
    logs: Option<PathBuf>,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

impl ProgramFlags {
    pub(super) fn apply(&self, bot: &mut BotSpec) {
        let Some(name) = program_name(bot) else { return };
        bot.program = self.options(|given| value_for(&name, given));
    }

    /// Applies the flags to a command's only bot. A value that does not begin with its name is all its own.
    pub(super) fn apply_to_only(&self, bot: &mut BotSpec) -> Result<(), &'static str> {
        match program_name(bot) {
            Some(name) => bot.program = self.options(|given| value_for(&name, given).or(Some(given))),
            None if self.send.is_empty() && self.cwd.is_empty() => {}
            None => return Err("--send and --cwd are only for a program"),
        }
        Ok(())
    }

    fn options(&self, own_value: impl Fn(&str) -> Option<&str>) -> ProgramOptions {
        ProgramOptions {
            greeting: self.send.iter().filter_map(|given| own_value(given)).map(str::to_owned).collect(),
            folder: self.cwd.iter().rev().find_map(|given| own_value(given)).map(Into::into),
            ponders: self.ponder,
            oversubscribes: self.oversubscribe,
            is_trusted: self.trust_programs,
            logs: self.logs.clone(),
            ..ProgramOptions::default()
        }
    }

    /// Returns the means to confine programs, which are kept from the `hidden` files and the logs.
    pub(super) fn confinement(
        &self,
        hidden: impl IntoIterator<Item = PathBuf>,
    ) -> Result<Confinement<'_>, String> {
        if let Some(logs) = &self.logs {
            std::fs::create_dir_all(logs).map_err(cannot_write(logs))?;
        }
        Ok(self.sandbox.hiding(hidden.into_iter().chain(self.logs.clone())))
    }

    pub(super) fn check_names(&self, bots: &[BotSpec]) -> Result<(), String> {
        let names: Vec<_> = bots.iter().filter_map(program_name).collect();
        for (flag, values) in [("--send", &self.send), ("--cwd", &self.cwd)] {
            let is_for_nobody = |given: &&String| names.iter().all(|name| value_for(name, given).is_none());
            if let Some(given) = values.iter().find(is_for_nobody) {
                return Err(format!("{flag} {} does not begin with a program's name and =", quote(given)));
            }
        }
        Ok(())
    }
}

/// Returns a bot's name, if it is a program. One that has been given none goes by its executable, or by its
/// submission's folder or file.
fn program_name(bot: &BotSpec) -> Option<String> {
    let of_submission = || bot.submission.as_deref().map(|path| HandIn::at(path).name);
    let default = bot.command.as_ref().map(executable_of).or_else(of_submission)?;
    Some(bot.name.as_deref().map_or(default, |name| tidy(name).to_owned()))
}

/// Returns the value of `NAME=VALUE`, if that has this `name`. Both may themselves hold `=`.
fn value_for<'a>(name: &str, given: &'a str) -> Option<&'a str> {
    given.strip_prefix(name)?.strip_prefix('=')
}
