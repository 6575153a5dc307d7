//! Asking outside Reversi engines for a move, in GTP or NBoard's protocol.

use std::time::Duration;

use super::{Reversi, Variant};
use crate::game::console::{Console, Dialect, gtp, try_gtp};
use crate::game::{Game, Record, Setup, Side};

pub(super) const GTP: Dialect<Reversi> = Dialect { name: "gtp", ask: ask_gtp };
pub(super) const NBOARD: Dialect<Reversi> = Dialect { name: "nboard", ask: ask_nboard };

/// Plain GTP cannot set up a position, so a game with another start than Othello's needs GRhino's extension.
fn ask_gtp(record: &Record<Reversi>, _time: Duration, console: &mut dyn Console) -> Result<String, String> {
    let usual = Record::<Reversi>::start(&Setup::default().with_variant(Variant::Othello))
        .map_err(|refusal| refusal.detail)?;
    let first = record.first_position();
    let turn = record.require_turn().map_err(|refusal| refusal.detail)?;

    gtp(console, "boardsize 8")?;
    gtp(console, "clear_board")?;

    if (first.discs(), first.turn()) != (usual.game().discs(), usual.turn()) {
        let board = record.game().board().replace('.', "-");
        let piece = if turn == Side::Black { 'X' } else { 'O' };
        try_gtp(console, &format!("grhino-setup_board {board} {piece}"))?.map_err(|_| {
            "This GTP engine needs the whole game from the start of Othello: call it with the json protocol.".to_owned()
        })?;
        return gtp(console, &format!("genmove {turn}"));
    }

    let next_movers = record.plies().iter().skip(1).map(|ply| ply.side).chain([turn]);
    for (ply, next) in record.plies().iter().zip(next_movers) {
        gtp(console, &format!("play {} {}", ply.side, ply.played))?;
        if next == ply.side {
            // Some engines need to be told of a pass; those that make it themselves refuse.
            let _either = try_gtp(console, &format!("play {} pass", !next))?;
        }
    }
    gtp(console, &format!("genmove {turn}"))
}

fn ask_nboard(
    record: &Record<Reversi>,
    _time: Duration,
    console: &mut dyn Console,
) -> Result<String, String> {
    let board = record.game().board().replace('X', "*").replace('.', "-");
    let turn = if record.turn() == Some(Side::White) { 'O' } else { '*' };

    console.send("nboard 2")?;
    console.send(&format!(
        "set game (;GM[Othello]PC[Outflank]PB[b]PW[w]RE[?]TI[5:00]TY[8]BO[8 {board} {turn}];)"
    ))?;
    console.send("go")?;

    loop {
        // `=== F5/0.5/0.1`, among lines of status.
        if let Some(answer) = console.receive()?.strip_prefix("===") {
            return Ok(answer.trim().split(['/', ' ']).next().unwrap_or_default().to_owned());
        }
    }
}
