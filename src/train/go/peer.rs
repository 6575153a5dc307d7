//! A match against a GTP engine, under the referee's rules but with no clock for the peer.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use crate::game::console::Console;
use crate::game::engine::Effort;
use crate::game::hosted::Hosted;
use crate::game::{Record, Side};
use crate::go::Go;
use crate::go::gtp::GTP;
use crate::train::Outcome;

/// The time that the peer is told it has, which is ample: its command line sets its strength.
const PEER_TIME: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
pub(in crate::train) struct Options {
    #[arg(long, default_value_t = 9)]
    size: u8,
    /// Outflank has Black in those with odd numbers.
    #[arg(long, default_value_t = 100)]
    games: usize,
    /// The number of the first game, to go on with a match that was cut short.
    #[arg(long, default_value_t = 1)]
    first: u64,
    /// Outflank's level, in place of a time: the result then does not depend on the machine's load.
    #[arg(long, conflicts_with = "time_ms")]
    level: Option<u8>,
    /// Outflank's time for a move, on one thread.
    #[arg(long, default_value_t = 500)]
    time_ms: u64,
    /// The peer's command line. It is run afresh for each game, with `{game}` replaced by the game's number.
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

/// Prints a line for each game, with its SGF, and then the total.
pub(super) fn play_match(options: &Options) -> Outcome {
    let mut wins = 0;
    for number in (options.first..).take(options.games) {
        let own_side = if number % 2 == 1 { Side::Black } else { Side::White };
        let record = play_game(options, number, own_side)?;
        let outcome = record.outcome().ok_or("the game did not end")?;
        let won = outcome.winner == Some(own_side);
        wins += u64::from(won);
        let (verdict, disputes) = (if won { "won" } else { "lost" }, record.game().disputes());
        let sgf = record.transcript().replace('\n', "");
        println!("{number} {own_side} {verdict} by {}, {disputes} disputes: {sgf}", outcome.reason);
    }
    println!("won {wins} of {}", options.games);
    Ok(())
}

/// An illegal move by either side is an error, so no game is decided by a fault.
fn play_game(
    options: &Options,
    number: u64,
    own_side: Side,
) -> Result<Record<Go>, Box<dyn std::error::Error>> {
    let mut peer = Peer::start(&options.command, number)?;
    let mut record = super::new_game(options.size)?;
    while let Some(turn) = record.turn() {
        if turn == own_side || record.game().automatic_move().is_some() {
            let deadline = Instant::now() + Duration::from_millis(options.time_ms);
            let effort = options.level.map_or(Effort::Until(deadline), Effort::Level);
            record.play(turn, super::engine_move(record.game(), effort, number))?;
        } else {
            let reply = (GTP.ask)(&record, PEER_TIME, &mut peer)?;
            record
                .play_text(Some(turn), &reply)
                .map_err(|refusal| refusal.within(format!("Game {number}")))?;
        }
    }
    Ok(record)
}

/// A running engine, which ends when this is dropped.
struct Peer {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Peer {
    fn start(command: &[String], game: u64) -> Result<Peer, String> {
        let arguments = command[1..].iter().map(|argument| argument.replace("{game}", &game.to_string()));
        let spawned =
            Command::new(&command[0]).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = spawned.map_err(|error| format!("cannot run {}: {error}", command[0]))?;
        let (input, output) = process.stdin.take().zip(process.stdout.take()).expect("both are piped");
        Ok(Peer { process, input, output: BufReader::new(output) })
    }
}

impl Console for Peer {
    fn send(&mut self, line: &str) -> Result<(), String> {
        self.input
            .write_all(format!("{line}\n").as_bytes())
            .map_err(|error| format!("cannot write to the peer: {error}"))
    }

    fn receive(&mut self) -> Result<String, String> {
        let line = (&mut self.output).lines().next().ok_or("the peer has gone")?;
        line.map_err(|error| format!("cannot read from the peer: {error}"))
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // It may have ended already.
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
