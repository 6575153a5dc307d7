//! A bot, checked and ready to play.

use std::collections::HashSet;
use std::sync::Arc;

use outflank_engines::erased::GameType;
use outflank_engines::protocols::fragment::FragmentCodec;
use outflank_rules::game::text::tidy;

use super::clock::Clock;
use super::program::Program;
use super::remote::Remote;
use crate::pool::memory::Footprint;
use crate::wire::engine::Strength;
use crate::wire::limits::within;
use crate::wire::names::is_name;
use crate::wire::referee::{BotSpec, Protocol};
use crate::wire::{Limits, Problem};

const MAX_NAME_CHARS: usize = 200;
/// The memory that a bot takes, with its identity, its standing and its rows of the rating's matrices.
const BOT_BYTES: usize = 8 << 10;

/// A player, as it is entered in a game or a tournament.
pub struct Bot {
    pub name: Arc<str>,
    /// Its path in the request, such as `bots[2]`. It is empty for a bot that no request has given.
    pub(super) path: String,
    /// Whether the name is a default, which may be numbered to set it apart.
    has_default_name: bool,
    /// How many games it plays at once.
    pub concurrency: u32,
    pub player: Player,
    own_clock: Option<Clock>,
    /// Whether it is told how each of its games ended.
    pub(super) wants_result: bool,
}

/// Whatever can be asked for a move.
pub enum Player {
    /// The built-in engine.
    Engine { strength: Strength, book: bool },
    /// A bot at a URL.
    Remote(Box<Remote>),
    /// A child process. Only the command line gives one.
    Program(Arc<Program>),
}

impl Player {
    fn new(spec: &BotSpec, game_type: GameType, limits: &Limits) -> Result<Player, Problem> {
        if let Some(command) = &spec.command {
            return Ok(Player::Program(
                Program::enter(command, spec, game_type).map_err(Problem::bad_request)?,
            ));
        }

        match (&spec.url, spec.strength().check(game_type, limits)?) {
            (Some(url), None) => Ok(Player::Remote(Box::new(Remote::new(url, spec, game_type)?))),
            (None, Some(strength)) => Ok(Player::Engine { strength, book: spec.book.unwrap_or(true) }),
            _ => Err(Problem::bad_request(
                "A bot needs exactly one of `url`, `level`, `time_ms`, `nodes` and `elo`.",
            )),
        }
    }

    fn default_name(&self) -> String {
        match self {
            Player::Engine { strength, .. } => strength.to_string(),
            Player::Remote(remote) => remote.public_address().to_owned(),
            Player::Program(program) => program.spec.executable.clone(),
        }
    }

    /// Returns the bot at a URL, if that is what this player is.
    pub(super) fn remote(&self) -> Option<&Remote> {
        match self {
            Player::Remote(remote) => Some(remote),
            Player::Engine { .. } | Player::Program(_) => None,
        }
    }

    /// Returns the player's version, given the one that it has `reported`, or else the last that it did.
    pub fn version(&self, reported: Option<String>) -> Option<String> {
        match self {
            Player::Engine { .. } => None,
            Player::Remote(remote) => reported.or_else(|| remote.version.get()),
            Player::Program(program) => Some(match reported.or_else(|| program.version.get()) {
                Some(reported) => format!("{reported}+{}", program.digest),
                None => program.digest.clone(),
            }),
        }
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self, Player::Engine { .. })
    }

    /// Whether it is built in and searches, as every level above 0 does.
    pub fn thinks(&self) -> bool {
        matches!(self, Player::Engine { strength, .. } if *strength != Strength::BASELINE)
    }

    /// Whether a warm-up call would try both of its game's protocols.
    pub fn is_protocol_open(&self) -> bool {
        self.remote().is_some_and(|remote| remote.choice.is_open())
    }

    /// Returns the protocol in which a bot at a URL is called, and `None` for any other player.
    pub fn protocol(&self) -> Option<Protocol> {
        self.remote().map(|remote| remote.choice.current())
    }

    /// Returns the game's codec, if this player is called in the `fragment` protocol.
    pub fn fragment(&self) -> Option<&'static dyn FragmentCodec> {
        self.remote()?.fragment()
    }
}

impl Bot {
    /// Checks the bot that a request has at `path`, such as `bots[2]`. A problem names that path.
    pub fn new(spec: &BotSpec, path: &str, game_type: GameType, limits: &Limits) -> Result<Bot, Problem> {
        let bot = Bot::check(spec, game_type, limits).map_err(|problem| problem.inside(path))?;
        Ok(Bot { path: path.to_owned(), ..bot })
    }

    /// Checks a bot that has no path in a request, such as a row of a roster.
    pub fn check(spec: &BotSpec, game_type: GameType, limits: &Limits) -> Result<Bot, Problem> {
        let player = Player::new(spec, game_type, limits)?;
        let name = match &spec.name {
            Some(name) => check_name(name)?,
            None => player.default_name(),
        };
        let concurrency = within("concurrency", spec.concurrency.unwrap_or(1), 1..=u32::MAX)?;
        let own_clock = spec.clock.map(|clock| Clock::of_bot(clock, limits)).transpose()?;

        Ok(Bot {
            name: name.into(),
            path: String::new(),
            has_default_name: spec.name.is_none(),
            concurrency,
            player,
            own_clock,
            wants_result: spec.notify_end == Some(true),
        })
    }

    /// Returns the version of what this bot runs, or `None` for the built-in engine.
    ///
    /// A bot at a URL has the version that it last reported, if any. A program has a digest of its files as they
    /// were when it was entered, after any version that it has reported, as in `1.2+3fa9c2d10b7e`. What a bot
    /// reports is known once it has had its warm-up call.
    pub fn version(&self) -> Option<String> {
        self.player.version(None)
    }

    /// Whether its name gives away its URL or its command.
    pub(crate) fn is_named_by_address(&self) -> bool {
        self.has_default_name && !self.player.is_built_in()
    }

    /// Returns a notice if a warm-up call has found that the bot speaks the game's other protocol.
    pub fn protocol_notice(&self) -> Option<String> {
        let choice = &self.player.remote()?.choice;
        let protocol = choice.current();
        (protocol != choice.first)
            .then(|| format!("{} answers in the {} protocol, so that is used.", self.name, protocol.name()))
    }

    /// Returns the bot's own clock if it has one, and otherwise the `shared` one.
    pub fn clock(&self, shared: Clock) -> Clock {
        self.own_clock.map_or(shared, |own| own.among(shared))
    }
}

impl Footprint for Bot {
    fn footprint(&self) -> usize {
        BOT_BYTES + self.player.remote().map_or(0, |remote| 2 * remote.url_and_headers().concat().len())
    }
}

fn check_name(name: &str) -> Result<String, Problem> {
    let name = tidy(name);
    if !is_name(name) || name.chars().count() > MAX_NAME_CHARS {
        let rule = format!("must be 1 to {MAX_NAME_CHARS} characters, on one line.");
        return Err(Problem::bad_field("name", rule));
    }
    Ok(name.to_owned())
}

/// Numbers each default name that is taken, as in `level 3 (2)`. A name that was given never changes.
pub fn number_default_names(bots: &mut [Bot]) {
    let given = bots.iter().filter(|bot| !bot.has_default_name);
    let mut taken: HashSet<_> = given.map(|bot| bot.name.clone()).collect();

    for bot in bots.iter_mut().filter(|bot| bot.has_default_name) {
        let stem = bot.name.clone();
        let mut number = 1;
        while !taken.insert(bot.name.clone()) {
            number += 1;
            bot.name = format!("{stem} ({number})").into();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use outflank_engines::catalog;
    use outflank_rules::game::{BySide, Setup};
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::TcpListener;

    use super::*;
    use crate::pool::Pool;
    use crate::pool::resources::Resources;
    use crate::referee::Referee;
    use crate::referee::address::AddressRule;
    use crate::referee::launch::ProgramSpec;
    use crate::referee::play::FinishedGame;
    use crate::wire::referee::{ClockSpec, FaultCode};

    /// A game of a shell script, as Black, against level 0.
    async fn play_script(script: &str, time_ms: u32) -> FinishedGame {
        let arguments = ["-c", script].map(str::to_owned).into();
        let spec = ProgramSpec {
            name: "script".to_owned(),
            executable: "sh".to_owned(),
            arguments,
            protocol: "json",
            options: Default::default(),
            start_time: Duration::ZERO,
        };
        let enter = |player: Player| Bot {
            name: player.default_name().into(),
            path: String::new(),
            has_default_name: true,
            concurrency: 1,
            own_clock: None,
            wants_result: false,
            player,
        };
        let black = enter(Player::Program(Program::start(spec, catalog::DEFAULT).unwrap()));
        play_as_black(&black, time_ms).await
    }

    async fn play_as_black(black: &Bot, time_ms: u32) -> FinishedGame {
        let level_0 = BotSpec { level: Some(0), ..BotSpec::default() };
        let white = Bot::check(&level_0, catalog::DEFAULT, &Limits::COMMAND_LINE).unwrap();

        let pool = Pool::new(1, 1, Resources::of_process().for_command());
        let referee = Referee::new(pool, AddressRule::default(), 1, None);
        let clock = ClockSpec { time_ms: Some(time_ms), ..ClockSpec::default() };
        let clock = Clock::new(clock, Duration::ZERO, &Limits::COMMAND_LINE).unwrap();

        let start = catalog::DEFAULT.rules.start(&Setup::default()).unwrap();
        referee.play(BySide { black, white: &white }, start, clock, |_, _| {}).await.unwrap()
    }

    #[tokio::test]
    async fn a_bot_at_a_url_has_the_version_in_its_reply_or_its_header() {
        let with_header = "Bot-Version: 7\r\n\r\nresign";
        for (protocol, reply) in
            [("fragment", with_header), ("json", "\r\n{\"move\": \"resign\", \"version\": \"7\"}")]
        {
            let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
            let url = Some(format!("http://{}", listener.local_addr().unwrap()));
            tokio::spawn(async move {
                let (mut socket, _) = listener.accept().await.unwrap();
                socket.read_u8().await.unwrap();
                socket.write_all(format!("HTTP/1.0 200 OK\r\n{reply}").as_bytes()).await.unwrap();
                socket.shutdown().await.unwrap();
                socket.read_to_end(&mut Vec::new()).await
            });

            let spec = BotSpec { url, protocol: Protocol::named(protocol), ..BotSpec::default() };
            let bot = Bot::check(&spec, catalog::DEFAULT, &Limits::COMMAND_LINE).unwrap();
            assert_eq!(bot.version(), None);
            let game = play_as_black(&bot, 60_000).await;
            assert_eq!(
                game.versions,
                BySide { black: Some("7".to_owned()), white: None },
                "{:?}",
                game.fault
            );
            assert_eq!(bot.version(), game.versions.black);
        }
    }

    #[cfg(unix)]
    #[tokio::test]
    async fn a_program_is_refereed_like_any_other_player() {
        let answer = r#"line=${line#*'"legal":["'}; echo "${line%%'"'*}""#;
        for script in [
            format!("while read -r line; do {answer}; done"),
            format!("while read -r line; do echo; {answer}; done"),
            format!("for _ in 1 2 3; do read -r line; {answer}; done; read -r line"),
        ] {
            let game = play_script(&script, 60_000).await;
            assert!(game.fault.is_none() && game.result.score.is_some(), "{script}: {:?}", game.fault);
        }

        let later_crash = format!("read -r line; {answer}; read -r line; exit 3");
        for (script, time_ms, code) in [
            ("while read -r line; do echo a1; done", 60_000, FaultCode::IllegalMove),
            ("while read -r line; do echo what; done", 60_000, FaultCode::BadReply),
            ("while read -r line; do :; done", 50, FaultCode::Timeout),
            ("exit", 60_000, FaultCode::Unreachable),
            (&later_crash, 60_000, FaultCode::Unreachable),
        ] {
            assert_eq!(
                play_script(script, time_ms).await.fault.map(|fault| fault.code),
                Some(code),
                "{script}"
            );
        }
    }
}
