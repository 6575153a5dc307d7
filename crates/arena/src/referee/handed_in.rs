//! From a submission's copy to a bot: building it, and saying how it is run.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use outflank_rules::game::text::clip;

use super::command_line;
use super::concealment::conceal_secrets;
use super::log;
use super::process_group::{Hold, ProcessGroup};
use super::secrets::SECRET_VARIABLES;
use super::table::Core;
use super::version::find_executable;
use crate::folders;
use crate::sandbox::{Job, Limit, Sandbox};
use crate::submission::{Language, ProgramRecipe, Recipe};
use crate::wire::league::Build;
use crate::wire::referee::{BotCommand, BotSpec, Origin, Protocol};

const MAX_BUILD_TIME: Duration = Duration::from_secs(300);
const POLL: Duration = Duration::from_millis(5);
const VERSION_DIGITS: usize = 12;
/// Java's heap may fill this many quarters of a program's memory. The virtual machine needs the rest.
const HEAP_QUARTERS: u32 = 3;

/// Returns the version that a submission with this digest has in the standings.
pub fn version_of(digest: &str) -> &str {
    clip(digest, VERSION_DIGITS)
}

/// Says which tool of a recipe this machine lacks, if any. That is for the organiser to mend.
pub fn missing_tool(recipe: &ProgramRecipe, sandbox: Option<&Sandbox>) -> Option<String> {
    let search_path =
        sandbox.map(|sandbox| sandbox.search_path().to_owned()).or_else(|| std::env::var_os("PATH"));
    let commands = recipe.build.iter().chain([&recipe.run]).map(|words| words[0].as_str());
    let of_language = recipe.language.filter(|_| recipe.build.is_some()).map_or(&[][..], Language::tools);

    let mut tools = commands.filter(|tool| !tool.contains('/')).chain(of_language.iter().copied());
    let tool = tools.find(|tool| find_executable(tool, Path::new(""), search_path.as_deref()).is_none())?;
    let place = if sandbox.is_some() { "among the tools that confined programs may use" } else { "on PATH" };
    Some(format!("It needs `{}`, which is not {place}.", clip(tool, 100).escape_debug()))
}

/// Builds the copy of a submission that is in `folder`, which must be an absolute path. Dropping the future ends
/// the build. An error is the machine's own, and says nothing about the submission.
pub async fn build(recipe: &ProgramRecipe, folder: &Path, sandbox: Option<&Sandbox>) -> io::Result<Build> {
    let Some(words) = &recipe.build else { return Ok(Build::default()) };
    let ended = |output, failure| Build { command: command_line::join(words), output, failure };

    // A confined build cannot change a file's mode. So all files may be run, both before it and after.
    folders::open_to_owner(folder)?;
    conceal_secrets();
    let (reader, writer) = io::pipe()?;
    let mut command =
        Command::new(if words[0].contains('/') { folder.join(&words[0]) } else { (&words[0]).into() });
    command
        .args(&words[1..])
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer);
    for name in SECRET_VARIABLES {
        command.env_remove(name);
    }

    let core = Core::claim();
    let _own_core = core.occupy().await;
    let confined = |sandbox| Hold::Confined { sandbox, job: Job::Build { folder }, core: core.number };
    let mut group = match ProcessGroup::spawn(&mut command, sandbox.map_or(Hold::Restrained, confined)) {
        Ok(group) => group,
        Err(cause) if super::blame::is_shortage(&cause) => return Err(cause),
        Err(cause) => {
            return Ok(ended(String::new(), Some(format!("Its build cannot be started: {cause}."))));
        }
    };
    // The command holds the pipe open, and the reader has to see its end.
    drop(command);

    let monitor = group.monitor();
    let collecting = tokio::task::spawn_blocking(move || {
        let mut reader = reader.take(monitor.as_ref().map_or(u64::MAX, |monitor| monitor.limits().output));
        let output = log::collect(&mut reader);
        monitor.filter(|_| reader.limit() == 0).inspect(|monitor| monitor.end_for(Limit::Output));
        output
    });

    let began = Instant::now();
    while !group.has_exited() && began.elapsed() < MAX_BUILD_TIME {
        tokio::time::sleep(POLL).await;
    }
    let is_late = !group.has_exited();
    let (status, breach) = group.kill();
    let output = collecting.await?;

    let failure = match (breach, status) {
        (Some(breach), _) => Some(format!("Its build was stopped. {breach}")),
        _ if is_late => Some(format!("Its build took over {} s, and was stopped.", MAX_BUILD_TIME.as_secs())),
        (None, Some(status)) if !status.success() => Some(format!("Its build failed, with {status}.")),
        (None, _) => folders::open_to_owner(folder)
            .err()
            .map(|cause| format!("What it built cannot be used: {cause}.")),
    };
    Ok(ended(output, failure))
}

/// Makes `bot` the submission with this `digest`, whose copy has been built in `folder`.
pub fn enter(bot: &mut BotSpec, recipe: &Recipe, digest: &str, folder: &Path, memory_mb: u32) {
    bot.submission = None;
    match recipe {
        Recipe::Url { url, protocol } => {
            bot.url = Some(url.clone());
            bot.protocol = protocol.as_deref().and_then(Protocol::named).or(bot.protocol);
        }
        Recipe::Program(ProgramRecipe { language, run, speaks, .. }) => {
            let mut words = run.clone();
            if *language == Some(Language::Java) {
                // Left to itself, Java sizes its heap by the whole machine. An author's own option comes later.
                words.insert(1, format!("-Xmx{}m", (memory_mb / 4 * HEAP_QUARTERS).max(8)));
            }
            bot.command = Some(BotCommand { protocol: speaks.name(), line: command_line::join(&words) });
            bot.program.folder = Some(folder.to_owned());
            bot.program.origin = Origin::HandedIn { version: version_of(digest).to_owned() };
        }
    }
}
