//! Making a bot of one submission, for a command that keeps nothing afterwards.

use std::io;
use std::path::Path;

use outflank_arena::referee::handed_in;
use outflank_arena::submission::{HandIn, Recipe, Submission};
use outflank_arena::wire::league::Build;
use outflank_arena::wire::referee::BotSpec;

/// Copies the submission at `path` into the new `folder`, builds it there, and makes `bot` run it. The inner error
/// says why the submission cannot play.
pub(crate) async fn build(
    bot: &mut BotSpec,
    path: &Path,
    folder: &Path,
    memory_mb: u32,
) -> io::Result<Result<(), Build>> {
    let unusable = |cause: String| Ok(Err(Build { failure: Some(cause), ..Build::default() }));
    let read =
        Submission::read(&HandIn::at(path)).and_then(|submission| Ok((submission.recipe()?, submission)));
    let (recipe, submission) = match read {
        Ok(read) => read,
        Err(rejection) => return unusable(rejection.to_string()),
    };

    if let Recipe::Program(program) = &recipe {
        let sandbox = bot.program.sandbox.as_deref();
        if let Some(cause) = handed_in::missing_tool(program, sandbox) {
            return unusable(cause);
        }
        submission.copy_to(folder)?;
        let build = handed_in::build(program, folder, sandbox).await?;
        if build.failure.is_some() {
            return Ok(Err(build));
        }
    }
    handed_in::enter(bot, &recipe, submission.digest(), folder, memory_mb);
    Ok(Ok(()))
}
