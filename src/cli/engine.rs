//! `outflank engine` speaks an engine protocol on standard input and output.

use std::io;
use std::num::NonZeroUsize;

use outflank_arena::random::random_seed;
use outflank_engines::erased::GameType;
use outflank_engines::protocols::console::EngineOptions;
use outflank_rules::go::rule_set::RuleSet;

use super::command::{CommandResult, Outcome};
use super::flags::{StrengthFlags, default_game, parse_game};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game to play
    #[arg(long, default_value = default_game(), value_parser = parse_game)]
    game: GameType,
    /// The protocol to speak: gtp, for Go or Reversi; or nboard, for Reversi
    #[arg(long, default_value = "gtp")]
    protocol: String,
    #[command(flatten)]
    strength: StrengthFlags,
    /// The threads that a timed search uses
    #[arg(long, default_value = "1")]
    threads: NonZeroUsize,
    /// Fixes its choices among near-equal moves, in hexadecimal [default: random]
    #[arg(long)]
    seed: Option<String>,
    /// Turn the opening book off
    #[arg(long)]
    no_book: bool,
    /// Give up a hopeless game, in GTP
    #[arg(long)]
    resign: bool,
    /// Go's rules where the controller names none: japanese, chinese, aga or new_zealand [default: area counting]
    #[arg(long, value_parser = parse_rules)]
    rules: Option<RuleSet>,
    /// Capture Go's dead stones before passing, for a controller that counts every stone as alive [default: under
    /// area counting]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true")]
    capture_dead: Option<bool>,
}

fn parse_rules(name: &str) -> Result<RuleSet, &'static str> {
    RuleSet::read(name).ok_or("the rules are japanese, chinese, aga and new_zealand")
}

pub(super) fn run(arguments: &Arguments) -> CommandResult {
    let game = arguments.game;
    let names: Vec<_> = (game.protocols)().iter().map(|protocol| protocol.name).collect();
    let protocol =
        game.protocol(&arguments.protocol.to_ascii_lowercase()).ok_or_else(|| match names[..] {
            [] => format!("{} has no engine protocol; call /bot/{0} of `outflank serve`", game.name),
            _ => format!("--protocol for {} is one of {}", game.name, names.join(", ")),
        })?;
    let seed = arguments.seed.as_deref().map(str::parse).transpose()?.unwrap_or_else(random_seed);
    let options = EngineOptions {
        strength: arguments.strength.check(game)?,
        threads: arguments.threads.get(),
        variety: Some(seed.number("variety")),
        book: !arguments.no_book,
        resigns: arguments.resign,
        rules: arguments.rules,
        captures_dead: arguments.capture_dead,
    };

    (game.load_engine)();
    (protocol.serve)(&mut io::stdin().lock(), &mut io::stdout(), options)?;
    Ok(Outcome::Success)
}
