//! Asking outside Reversi engines for a move, in GTP or NBoard's protocol.

use std::time::Duration;

use outflank_rules::game::refereed::Refereed;
use outflank_rules::game::{Game, Record, Refusal, Side};
use outflank_rules::reversi::Reversi;
use outflank_rules::reversi::bits::Discs;

use super::nboard_engine;
use super::session::ReversiSession;
use crate::clock::TimeLeft;
use crate::protocols::console::{Console, Controller, LineProtocol, send_greeting};
use crate::protocols::gtp::controller::{greet, gtp, tell_time, try_gtp};
use crate::protocols::gtp::server;

pub(crate) const GTP: Controller<Reversi> = Controller {
    protocol: LineProtocol { name: "gtp", greet, serve: server::serve::<ReversiSession> },
    check,
    ask: ask_gtp,
};
pub(crate) const NBOARD: Controller<Reversi> = Controller {
    protocol: LineProtocol { name: "nboard", greet: greet_nboard, serve: nboard_engine::serve },
    check,
    ask: ask_nboard,
};

/// Both protocols are for Othello, in which every move flips a disc.
fn check(record: &Record<Reversi>) -> Result<(), Refusal> {
    if record.game().discs().free_centre() != 0 {
        return Err(Refusal::bad_request(
            "The engine's protocol cannot express the historic opening: begin with the centre filled.",
        ));
    }
    Ok(())
}

/// Plain GTP cannot set up a position, so a game with another start than Othello's needs GRhino's extension.
fn ask_gtp(record: &Record<Reversi>, time: TimeLeft, console: &mut dyn Console) -> Result<String, String> {
    let first = record.first_position();
    let turn = record.require_turn().map_err(|refusal| refusal.detail)?;

    gtp(console, "boardsize 8")?;
    gtp(console, "clear_board")?;

    if (first.discs(), first.turn()) == (Discs::OTHELLO, Some(Side::Black)) {
        send_moves(record, turn, console)?;
    } else {
        let board = record.game().board().replace('.', "-");
        let piece = if turn == Side::Black { 'X' } else { 'O' };
        try_gtp(console, &format!("grhino-setup_board {board} {piece}"))?.map_err(|_| {
            "This GTP engine needs the whole game from the start of Othello: call it with the json protocol.".to_owned()
        })?;
    }

    tell_time(console, turn, time, record.game().moves_left())?;
    gtp(console, &format!("genmove {turn}"))
}

fn send_moves(record: &Record<Reversi>, turn: Side, console: &mut dyn Console) -> Result<(), String> {
    let next_movers = record.plies().iter().skip(1).map(|ply| ply.side).chain([turn]);
    for (ply, next) in record.plies().iter().zip(next_movers) {
        gtp(console, &format!("play {} {}", ply.side, ply.played))?;
        if next == ply.side {
            // Some engines need to be told of a pass; those that make it themselves refuse.
            let _either = try_gtp(console, &format!("play {} pass", !next))?;
        }
    }
    Ok(())
}

fn greet_nboard(console: &mut dyn Console) -> Result<(), String> {
    console.send("nboard 2")?;
    send_greeting(console)
}

fn ask_nboard(record: &Record<Reversi>, time: TimeLeft, console: &mut dyn Console) -> Result<String, String> {
    let board = record.game().board().replace('X', "*").replace('.', "-");
    let turn = if record.turn() == Some(Side::White) { 'O' } else { '*' };
    let share = time.share(record.game().moves_left());

    let sets_depth = |line: &String| line.split_whitespace().take(2).eq(["set", "depth"]);
    if !console.greeting().iter().any(sets_depth) {
        // Some engines load their tables again whenever they are given a depth.
        console.set(&format!("set depth {}", depth_within(share)))?;
    }

    // A limit on each move is a clock that its increment fills again.
    let clock = match time.clock_to_budget().zip(time.clocks) {
        Some((own, clocks)) => ggf_clock(own, clocks.increment),
        None => ggf_clock(share, share),
    };
    console.send(&format!(
        "set game (;GM[Othello]PC[Outflank]PB[b]PW[w]RE[?]TI[{clock}]TY[8]BO[8 {board} {turn}];)"
    ))?;
    console.send("go")?;

    loop {
        // `=== F5/0.5/0.1`, among lines of status.
        if let Some(answer) = console.receive()?.strip_prefix("===") {
            return Ok(answer.trim().split(['/', ' ']).next().unwrap_or_default().to_owned());
        }
    }
}

/// The protocol requires a depth, and some engines keep to that alone. A ply costs them about √e times
/// the time, so this is 8 for 100 ms and 14 for 2 s, which leaves room for their slowest moves.
fn depth_within(time: Duration) -> u32 {
    let milliseconds = time.as_secs_f64() * 1000.0;
    (2.0 * milliseconds.ln() - 1.0).clamp(1.0, 24.0) as u32
}

/// Writes a clock as `minutes:seconds`, with any increment after a slash. GGF has whole seconds, and the main
/// time is at least one.
fn ggf_clock(time: Duration, increment: Duration) -> String {
    let written = |seconds: u64| format!("{}:{:02}", seconds / 60, seconds % 60);
    let main = written(time.as_secs().max(1));
    match increment.as_secs() {
        0 => main,
        seconds => format!("{main}/{}", written(seconds)),
    }
}
