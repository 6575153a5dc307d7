//! `outflank bridge` serves a local engine as a bot URL.

use std::path::PathBuf;
use std::time::Duration;

use outflank_arena::referee::bot::Player;
use outflank_arena::referee::clock::DEFAULT_LOAD_TIME;
use outflank_arena::referee::launch::ProgramSpec;
use outflank_arena::referee::program::{self, Program};
use outflank_arena::wire::referee::ProgramOptions;
use outflank_engines::erased::GameType;

use super::command::{CommandResult, Outcome, block_on, print_line};
use super::flags::{default_game, parse_game};
use crate::http;
use crate::ops::bridge::Bridge;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1:9000")]
    bind: String,
    #[command(flatten)]
    hosts: http::hosts::HostRule,
    /// The game that the engine plays
    #[arg(long, default_value = default_game(), value_parser = parse_game)]
    game: GameType,
    /// What the engine speaks: gtp, nboard or json [default: gtp where the game has it, else json]
    #[arg(long)]
    protocol: Option<String>,
    /// A line to send each time that the engine starts, such as "set depth 8"; may be repeated
    #[arg(long, value_name = "LINE")]
    send: Vec<String>,
    /// The folder in which the engine runs
    #[arg(long, value_name = "FOLDER")]
    cwd: Option<PathBuf>,
    /// Milliseconds for a move whose request gives no time
    #[arg(long, default_value_t = 30_000)]
    time_ms: u32,
    /// Milliseconds that the engine may take to load [default: 30000, or --time-ms if that is more]
    #[arg(long)]
    start_ms: Option<u32>,
    /// The engine and its arguments
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

pub(super) fn run(arguments: Arguments) -> CommandResult {
    let Arguments { bind, hosts, game, protocol, send, cwd, time_ms, start_ms, command } = arguments;
    let protocol = choose_protocol(game, protocol.as_deref())?;
    let time = Duration::from_millis(time_ms.into());
    let start_time = start_ms.map_or(time.max(DEFAULT_LOAD_TIME), |ms| Duration::from_millis(ms.into()));
    let cannot_serve = |cause: String| format!("cannot serve the engine on {bind}: {cause}");

    let (executable, arguments) = command.split_first().ok_or("there is no command to run")?;
    let spec = ProgramSpec {
        name: executable.clone(),
        executable: executable.clone(),
        arguments: arguments.to_vec(),
        protocol,
        // The engine is its operator's own, and has the bridge to itself.
        options: ProgramOptions {
            greeting: send,
            folder: cwd,
            ponders: true,
            oversubscribes: true,
            is_trusted: true,
            ..ProgramOptions::default()
        },
        start_time,
    };
    let program = Program::start(spec, game).map_err(cannot_serve)?;
    let bridge = Bridge { game_type: game, player: Player::Program(program.clone()), default_time: time };

    block_on(async {
        let (server, address) =
            http::bridge::bind(bridge, &bind, hosts).map_err(|cause| cannot_serve(cause.to_string()))?;
        print_line(format_args!("The engine is listening on http://{address}"))?;

        let served = server.await;
        program.close().await;
        served?;
        Ok(Outcome::Success)
    })
}

fn choose_protocol(game: GameType, wanted: Option<&str>) -> Result<&'static str, String> {
    let protocols = program::line_protocols(game);
    let chosen = match wanted {
        Some(wanted) => protocols.iter().find(|protocol| protocol.eq_ignore_ascii_case(wanted)),
        None => protocols.first(),
    };
    chosen.copied().ok_or_else(|| format!("--protocol for {} is one of {}", game.name, protocols.join(", ")))
}
