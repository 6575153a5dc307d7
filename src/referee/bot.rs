//! A bot, checked and ready to play.

use std::collections::HashSet;
use std::sync::Arc;

use super::program::Program;
use super::remote::Remote;
use crate::game::fragment::FragmentCodec;
use crate::game::text::tidy;
use crate::games::any::Kind;
use crate::wire::engine::Strength;
use crate::wire::limits::within;
use crate::wire::referee::BotSpec;
use crate::wire::{Limits, Problem};

const LONGEST_NAME: usize = 200;

/// A player, as it is entered in a game or a tournament.
pub(crate) struct Bot {
    pub name: String,
    /// Whether the name is a default, which may be numbered to set it apart.
    has_default_name: bool,
    /// The games that it plays at once.
    pub concurrency: u32,
    pub player: Player,
}

/// Whatever can be asked for a move.
pub(crate) enum Player {
    /// The built-in engine.
    Engine { strength: Strength, book: bool },
    /// A bot at a URL.
    Remote(Box<Remote>),
    /// A child process. No [`BotSpec`] gives one, so no request over HTTP can start a program.
    Program(Arc<Program>),
}

impl Player {
    fn new(spec: &BotSpec, kind: Kind, limits: &Limits) -> Result<Player, Problem> {
        match (&spec.url, spec.strength().check(limits)?) {
            (Some(url), None) => Ok(Player::Remote(Box::new(Remote::new(url, spec, kind)?))),
            (None, Some(strength)) => Ok(Player::Engine { strength, book: spec.book.unwrap_or(true) }),
            _ => Err(Problem::bad_request("A bot needs exactly one of `url`, `level` and `time_ms`.")),
        }
    }

    fn default_name(&self) -> String {
        match self {
            Player::Engine { strength, .. } => strength.to_string(),
            Player::Remote(remote) => remote.public_address().to_owned(),
            Player::Program(program) => program.name().to_owned(),
        }
    }

    pub(crate) fn is_built_in(&self) -> bool {
        matches!(self, Player::Engine { .. })
    }

    /// Present where it is called in the `fragment` protocol.
    pub(crate) fn fragment(&self) -> Option<&'static dyn FragmentCodec> {
        match self {
            Player::Remote(remote) => remote.fragment(),
            Player::Engine { .. } | Player::Program(_) => None,
        }
    }
}

impl Bot {
    /// `place` is where the request has it, for messages.
    pub(crate) fn new(spec: &BotSpec, place: &str, kind: Kind, limits: &Limits) -> Result<Bot, Problem> {
        Bot::check(spec, kind, limits)
            .map_err(|problem| Problem { detail: format!("In `{place}`: {}", problem.detail), ..problem })
    }

    fn check(spec: &BotSpec, kind: Kind, limits: &Limits) -> Result<Bot, Problem> {
        let player = Player::new(spec, kind, limits)?;
        let name = match &spec.name {
            Some(name) => check_name(name)?,
            None => player.default_name(),
        };
        let concurrency = within("concurrency", spec.concurrency.unwrap_or(1), 1..=u32::MAX)?;

        Ok(Bot { name, has_default_name: spec.name.is_none(), concurrency, player })
    }
}

fn check_name(name: &str) -> Result<String, Problem> {
    let name = tidy(name);
    if name.is_empty() || name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
        return Err(Problem::bad_request(format!(
            "`name` must be 1 to {LONGEST_NAME} characters, on one line."
        )));
    }
    Ok(name.to_owned())
}

/// Numbers each default name that is taken, as in `level 3 (2)`. A name that was given never changes.
pub(crate) fn number_default_names(bots: &mut [Bot]) {
    let given = bots.iter().filter(|bot| !bot.has_default_name);
    let mut taken: HashSet<String> = given.map(|bot| bot.name.clone()).collect();

    for bot in bots.iter_mut().filter(|bot| bot.has_default_name) {
        let stem = bot.name.clone();
        let mut number = 1;
        while !taken.insert(bot.name.clone()) {
            number += 1;
            bot.name = format!("{stem} ({number})");
        }
    }
}
