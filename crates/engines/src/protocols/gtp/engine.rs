//! The engine's side of the Go Text Protocol, version 2.

use std::io::{self, BufRead, Write};
use std::str::FromStr;
use std::time::{Duration, Instant};

use outflank_pictures::Drawable;
use outflank_rules::game::refereed::Refereed;
use outflank_rules::game::{BySide, Game, Side};

use super::clock::{Clock, Period};
use crate::engine::{Engine, Goal, StopFlag};
use crate::protocols::console::{self, EngineOptions};
use crate::protocols::thinking::think;

/// The text of a success, or of a failure.
pub(crate) type Response = Result<String, String>;

/// A game is hopeless where the mover's chances, and any margin, have been below these for this many moves in a row.
const HOPELESS_CHANCES: f64 = 0.02;
const HOPELESS_POINTS: f64 = -15.0;
const HOPELESS_MOVES: u32 = 3;

const COMMANDS: [&str; 18] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "boardsize",
    "clear_board",
    "komi",
    "play",
    "genmove",
    "reg_genmove",
    "undo",
    "time_settings",
    "kgs-time_settings",
    "time_left",
    "final_score",
    "showboard",
];

/// A game as a controller builds it up. Unlike a record, it lets either side move at any time.
pub(crate) trait GtpSession: Default {
    type Game: Engine + Drawable;

    /// The commands that this game adds to those of every game.
    const OWN_COMMANDS: &[&str];

    /// Begins a session, with any of the `options` that are about this game.
    fn under(_options: EngineOptions) -> Self {
        Self::default()
    }

    /// Clears the board. Returns whether the game has that size.
    fn set_size(&mut self, size: u8) -> bool;
    fn clear(&mut self);
    /// Returns whether the game can have that komi.
    fn set_komi(&mut self, komi: f64) -> bool;
    /// Makes a move for `side`. `vertex` may be `pass`.
    fn play(&mut self, side: Side, vertex: &str) -> Response;
    /// Returns whether there was a move to take back.
    fn undo(&mut self) -> bool;
    fn game(&self) -> &Self::Game;
    /// The position with `side` to move, unless it can only pass.
    fn position_for(&self, side: Side) -> Option<Self::Game>;
    /// Whether the controller may count the board as it stands, with no stones removed.
    fn may_count_dead_stones_as_alive(&self) -> bool {
        false
    }
    /// Returns the position in which `side` has to capture the dead stones before it passes.
    fn position_for_cleanup(&self, side: Side) -> Option<Self::Game> {
        self.position_for(side)
    }
    /// Black's lead, if the game ended now.
    fn final_lead(&self) -> Result<f64, String>;
    /// Runs one of the game's own commands. Any other fails as unknown.
    fn run(&mut self, command: &str, arguments: &Arguments) -> Response;
}

/// The words after a command's name.
pub(crate) struct Arguments<'a>(pub &'a [&'a str]);

impl Arguments<'_> {
    pub(crate) fn get<T: FromStr>(&self, place: usize) -> Result<T, String> {
        self.0.get(place).and_then(|word| word.parse().ok()).ok_or_else(syntax_error)
    }

    /// The protocol has whole seconds, but some controllers send fractions, or less than none.
    fn seconds(&self, place: usize) -> Result<Duration, String> {
        Duration::try_from_secs_f64(self.get::<f64>(place)?.clamp(0.0, 1e7)).map_err(|_| syntax_error())
    }

    fn period(&self, place: usize) -> Result<Period, String> {
        Ok(Period { time: self.seconds(place)?, stones: self.get(place + 1)? })
    }
}

pub(crate) fn syntax_error() -> String {
    "syntax error".to_owned()
}

/// An empty success, or else this failure.
pub(crate) fn succeed_if(condition: bool, failure: &str) -> Response {
    if condition { Ok(String::new()) } else { Err(failure.to_owned()) }
}

/// Answers a controller's commands until it sends `quit` or its input ends.
pub(crate) fn serve<T: GtpSession>(
    input: &mut dyn BufRead,
    output: &mut (dyn Write + Send),
    options: EngineOptions,
) -> io::Result<()> {
    let (clocks, hopeless_moves) = Default::default();
    let mut engine =
        Server { session: T::under(options), options, time_settings: None, clocks, hopeless_moves };
    for line in console::lines(input) {
        let line: String =
            line?.chars().filter(|&character| character == '\t' || !character.is_control()).collect();
        let words: Vec<&str> = line.split('#').next().unwrap_or_default().split_whitespace().collect();
        let (id, words) = match words.split_first() {
            None => continue,
            Some((&id, rest)) if id.bytes().all(|byte| byte.is_ascii_digit()) => (id, rest),
            Some(_) => ("", &words[..]),
        };

        let (&command, arguments) = words.split_first().unwrap_or((&"", &[]));
        match engine.run(command, &Arguments(arguments)) {
            Ok(text) => write!(output, "={id} {text}\n\n")?,
            Err(text) => write!(output, "?{id} {text}\n\n")?,
        }
        output.flush()?;
        if command == "quit" {
            break;
        }
    }
    Ok(())
}

struct Server<T> {
    session: T,
    options: EngineOptions,
    /// The clock with which each side begins a game.
    time_settings: Option<Clock>,
    clocks: BySide<Option<Clock>>,
    /// For how many moves in a row each side's game has seemed hopeless.
    hopeless_moves: BySide<u32>,
}

impl<T: GtpSession> Server<T> {
    fn run(&mut self, command: &str, arguments: &Arguments) -> Response {
        let mut known = COMMANDS.iter().chain(T::OWN_COMMANDS).copied();
        match command {
            "protocol_version" => Ok("2".to_owned()),
            "name" => Ok("Outflank".to_owned()),
            "version" => Ok(env!("CARGO_PKG_VERSION").to_owned()),
            "known_command" => Ok(known.any(|name| arguments.0.first() == Some(&name)).to_string()),
            "list_commands" => Ok(known.collect::<Vec<_>>().join("\n")),
            "quit" => Ok(String::new()),
            "boardsize" => {
                let lines = arguments.get::<u32>(0)?;
                // Some controllers give the height too.
                succeed_if(arguments.0.len() == 1 || arguments.get::<u32>(1)? == lines, "unacceptable size")?;
                let size = u8::try_from(lines);
                succeed_if(size.is_ok_and(|size| self.session.set_size(size)), "unacceptable size")
            }
            "clear_board" => {
                self.session.clear();
                self.hopeless_moves = BySide::default();
                self.set_time(self.time_settings)
            }
            "komi" => succeed_if(self.session.set_komi(arguments.get(0)?), "unacceptable komi"),
            "play" => self.session.play(arguments.get(0)?, &arguments.get::<String>(1)?),
            "genmove" => {
                let side = arguments.get(0)?;
                let chosen = self.choose(self.position_to_play(side));
                if self.options.resigns && self.hopeless_moves[side] >= HOPELESS_MOVES {
                    return Ok("resign".to_owned());
                }
                self.session.play(side, &chosen).map(|_| chosen)
            }
            "kgs-genmove_cleanup" if T::OWN_COMMANDS.contains(&command) => {
                let side = arguments.get(0)?;
                let game = self.session.position_for_cleanup(side).ok_or("cannot move")?;
                let chosen = self.choose(Some(game));
                self.session.play(side, &chosen).map(|_| chosen)
            }
            "reg_genmove" => Ok(self.choose(self.position_to_play(arguments.get(0)?))),
            "undo" => succeed_if(self.session.undo(), "cannot undo"),
            "time_settings" => self.set_time(Clock::new(arguments.seconds(0)?, arguments.period(1)?)),
            "kgs-time_settings" => self.set_time(kgs_clock(arguments)?),
            "time_left" => {
                let left = arguments.period(1)?;
                self.clocks[arguments.get::<Side>(0)?].get_or_insert_default().set_left(left);
                Ok(String::new())
            }
            "final_score" => self.session.final_lead().map(write_score),
            "showboard" => Ok(format!("\n{}", self.session.game().diagram())),
            _ => self.session.run(command, arguments),
        }
    }

    fn position_to_play(&self, side: Side) -> Option<T::Game> {
        if self.options.captures_dead.unwrap_or_else(|| self.session.may_count_dead_stones_as_alive()) {
            self.session.position_for_cleanup(side)
        } else {
            self.session.position_for(side)
        }
    }

    fn set_time(&mut self, clock: Option<Clock>) -> Response {
        self.time_settings = clock;
        self.clocks = BySide::from_fn(|_| clock);
        Ok(String::new())
    }

    /// Chooses a move, and charges the time to the mover's clock. With no position, the move is a pass.
    fn choose(&mut self, position: Option<T::Game>) -> String {
        let Some(game) = position else { return "pass".to_owned() };
        let began = Instant::now();
        let clock = game.turn().and_then(|side| self.clocks[side].as_mut());
        let allowed = clock.as_ref().map(|clock| clock.share(game.moves_left()));
        let ranking = think(self.options, &game, Goal::BestMove, allowed, &StopFlag::default());
        if let Some(clock) = clock {
            clock.charge(began.elapsed());
        }

        let best = &ranking.moves[0];
        let is_hopeless = best.win_probability.is_some_and(|chances| chances < HOPELESS_CHANCES)
            && best.points.is_none_or(|points| points < HOPELESS_POINTS);
        if let Some(side) = game.turn() {
            self.hopeless_moves[side] = if is_hopeless { self.hopeless_moves[side] + 1 } else { 0 };
        }
        write_vertex(&best.chosen)
    }
}

/// Reads the arguments of `kgs-time_settings`.
fn kgs_clock(arguments: &Arguments) -> Result<Option<Clock>, String> {
    let byo_yomi = match arguments.0.first().copied() {
        Some("none") => return Ok(None),
        Some("absolute") => Period::default(),
        Some("byoyomi") => return Ok(Clock::japanese(arguments.seconds(1)?, arguments.seconds(2)?)),
        Some("canadian") => arguments.period(2)?,
        _ => return Err(syntax_error()),
    };
    Ok(Clock::new(arguments.seconds(1)?, byo_yomi))
}

/// Writes a move as GTP spells it: a vertex in capitals, or `pass`.
pub(crate) fn write_vertex(chosen: &impl ToString) -> String {
    let text = chosen.to_string();
    if text == "pass" { text } else { text.to_ascii_uppercase() }
}

/// Writes a score such as `B+4.5`.
pub(crate) fn write_score(black_lead: f64) -> String {
    match black_lead {
        lead if lead > 0.0 => format!("B+{lead}"),
        lead if lead < 0.0 => format!("W+{}", -lead),
        _ => "0".to_owned(),
    }
}
