//! Talking to an outside engine, a line at a time.

use std::time::Duration;

use super::{Game, Record};

/// The standard input and output of a running engine. An error is a sentence for its operator.
pub(crate) trait Console {
    fn send(&mut self, line: &str) -> Result<(), String>;

    /// The next line, without its line end. It fails where the engine has gone or the move's time is up.
    fn receive(&mut self) -> Result<String, String>;
}

/// A protocol in which outside engines play one game.
pub(crate) struct Dialect<G: Game> {
    /// Its name on the command line.
    pub name: &'static str,
    /// Gets the engine's move, in the game's notation, within the time given. It assumes nothing
    /// about the position that the engine was last shown.
    pub ask: fn(&Record<G>, Duration, &mut dyn Console) -> Result<String, String>,
}

/// Sends a Go Text Protocol command. The outer error is the console's; the inner one is the
/// engine's refusal of the command.
pub(crate) fn try_gtp(console: &mut dyn Console, command: &str) -> Result<Result<String, String>, String> {
    console.send(command)?;

    // A response begins with `=` or `?`, and ends at a blank line. Anything before it is chatter.
    let mut reply = console.receive()?;
    while !reply.starts_with(['=', '?']) {
        reply = console.receive()?;
    }
    loop {
        let line = console.receive()?;
        if line.trim().is_empty() {
            let text = reply[1..].trim().to_owned();
            return Ok(if reply.starts_with('=') { Ok(text) } else { Err(text) });
        }
        reply = reply + "\n" + &line;
    }
}

/// Sends a Go Text Protocol command that the engine has to accept.
pub(crate) fn gtp(console: &mut dyn Console, command: &str) -> Result<String, String> {
    try_gtp(console, command)?.map_err(|cause| format!("The engine refused `{command}`: {cause}"))
}
