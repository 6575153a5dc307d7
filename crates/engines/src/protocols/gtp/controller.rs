//! The controller's side of the Go Text Protocol, version 2, which Reversi engines speak too.

use std::time::Duration;

use outflank_rules::game::Side;

use crate::clock::TimeLeft;
use crate::protocols::console::Console;

const MAX_RESPONSE_BYTES: usize = 64 << 10;
/// A shorter clock is sent as byo-yomi, since GTP's whole seconds are too coarse for it.
const MIN_MAIN_TIME: Duration = Duration::from_secs(2);

/// Sends a command. The outer error is the console's; the inner one is the engine's refusal of the command.
pub(crate) fn try_gtp(console: &mut dyn Console, command: &str) -> Result<Result<String, String>, String> {
    console.send(command)?;

    // A response begins with `=` or `?`, and ends at a blank line. Anything before it is chatter.
    let mut response = console.receive()?;
    while !response.starts_with(['=', '?']) {
        response = console.receive()?;
    }
    while response.len() <= MAX_RESPONSE_BYTES {
        let line = console.receive()?;
        if line.trim().is_empty() {
            // The mark is followed by the command's id, if it had one.
            let text = response[1..].trim_start_matches(|character: char| character.is_ascii_digit()).trim();
            return Ok(if response.starts_with('=') { Ok(text.to_owned()) } else { Err(text.to_owned()) });
        }
        response = response + "\n" + &line;
    }
    Err(format!("The engine's response to `{command}` is longer than {} KiB.", MAX_RESPONSE_BYTES >> 10))
}

/// Sends a command that the engine has to accept.
pub(crate) fn gtp(console: &mut dyn Console, command: &str) -> Result<String, String> {
    try_gtp(console, command)?.map_err(|cause| format!("The engine refused `{command}`: {cause}"))
}

/// Sends the greeting, and reads each command's response, which would otherwise be taken for the next
/// command's. A blank line or a comment gets no response.
pub(crate) fn greet(console: &mut dyn Console) -> Result<(), String> {
    for text in console.greeting() {
        let commands = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        for command in commands {
            gtp(console, command)?;
        }
    }
    Ok(())
}

/// Tells `turn` its time. An engine with no clock refuses these commands, which does no harm.
///
/// The protocol has no increment, so one shows only in the next move's clock.
pub(crate) fn tell_time(
    console: &mut dyn Console,
    turn: Side,
    time: TimeLeft,
    moves_left: u32,
) -> Result<(), String> {
    let commands = match time.clock_to_budget().filter(|&clock| clock >= MIN_MAIN_TIME) {
        Some(clock) => {
            let seconds = clock.as_secs();
            [format!("time_settings {seconds} 0 0"), format!("time_left {turn} {seconds} 0")]
        }
        // The move's share is sent as byo-yomi. Less than a second becomes one second for several stones.
        None => {
            let share = time.share(moves_left);
            let seconds = share.as_secs().max(1);
            let stones = 1000_u128.div_ceil(share.as_millis().max(1));
            [format!("time_settings 0 {seconds} {stones}"), format!("time_left {turn} {seconds} {stones}")]
        }
    };
    commands.iter().try_for_each(|command| try_gtp(console, command).map(drop))
}
