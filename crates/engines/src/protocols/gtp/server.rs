//! Answering a GTP controller's commands.

use std::io::{self, BufRead, Write};
use std::time::{Duration, Instant};

use outflank_pictures::Drawable;
use outflank_rules::game::{BySide, Game, Side};

use super::analysis::{self, Request};
use super::clock::{Clock, Period};
use super::engine::{Arguments, GtpSession, Response, succeed_if, syntax_error, write_score, write_vertex};
use crate::choice;
use crate::clock::Allowance;
use crate::engine::{Budget, Effort, Engine, Goal, Memory, Ranking, StopFlag};
use crate::protocols::console::{self, EngineOptions};
use crate::protocols::thinking::{USUAL_TIME, think};
use crate::strength::Strength;

type RankingOf<T> = Ranking<<<T as GtpSession>::Game as Game>::Move>;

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

/// Answers a controller's commands until it sends `quit` or its input ends.
pub(crate) fn serve<T: GtpSession>(
    input: &mut dyn BufRead,
    output: &mut (dyn Write + Send),
    options: EngineOptions,
) -> io::Result<()> {
    let (clocks, hopeless_moves, memory) = Default::default();
    let mut engine =
        Server { session: T::under(options), options, time_settings: None, clocks, hopeless_moves, memory };
    let mut lines = console::lines(input);
    let mut interruption = None;
    while let Some(line) = interruption.take().or_else(|| lines.next()) {
        let line: String =
            line?.chars().filter(|&character| character == '\t' || !character.is_control()).collect();
        let words: Vec<&str> = line.split('#').next().unwrap_or_default().split_whitespace().collect();
        let (id, words) = match words.split_first() {
            None => continue,
            Some((&id, rest)) if id.bytes().all(|byte| byte.is_ascii_digit()) => (id, rest),
            Some(_) => ("", &words[..]),
        };

        let (&command, arguments) = words.split_first().unwrap_or((&"", &[]));
        let arguments = Arguments(arguments);
        match Request::read(command, &arguments).filter(|_| T::OWN_COMMANDS.contains(&command)) {
            Some(Ok(request)) => {
                writeln!(output, "={id}")?;
                output.flush()?;
                if request.plays {
                    engine.play_with_reports(&request, output)?;
                } else {
                    interruption = engine.analyse_until(&request, output, || lines.next())?;
                }
                writeln!(output)?;
            }
            Some(Err(text)) => write!(output, "?{id} {text}\n\n")?,
            None => match engine.run(command, &arguments) {
                Ok(text) => write!(output, "={id} {text}\n\n")?,
                Err(text) => write!(output, "?{id} {text}\n\n")?,
            },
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
    memory: Memory,
}

impl<T: GtpSession> Server<T> {
    fn run(&mut self, command: &str, arguments: &Arguments) -> Response {
        let mut known = COMMANDS.iter().chain(T::OWN_COMMANDS).copied();
        let is_own = T::OWN_COMMANDS.contains(&command);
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
                let ranking = self.choose(self.position_to_play(side), Instant::now());
                self.play_or_resign(side, ranking.as_ref())
            }
            "kgs-genmove_cleanup" if is_own => {
                let side = arguments.get(0)?;
                let game = self.session.position_for_cleanup(side).ok_or("cannot move")?;
                let chosen = best_vertex(self.choose(Some(game), Instant::now()).as_ref());
                self.session.play(side, &chosen).map(|_| chosen)
            }
            "reg_genmove" => Ok(best_vertex(
                self.choose(self.position_to_play(arguments.get(0)?), Instant::now()).as_ref(),
            )),
            "gogui-analyze_commands" if is_own => Ok(analysis::GOGUI_VIEWS.to_owned()),
            "outflank-ownership" if is_own => self.view(analysis::ownership_view),
            "outflank-win_rates" if is_own => self.view(analysis::win_rates_view),
            "outflank-best_line" if is_own => self.view(analysis::best_line_view),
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

    fn budget(&self, stop: &StopFlag) -> Budget {
        Budget { memory: Some(self.memory.clone()), ..self.options.budget(Goal::BestMove, stop) }
    }

    /// The part of the mover's clock that this move may take, if there is a clock.
    fn allowance(&self, game: &T::Game) -> Option<Allowance> {
        Some(game.allowance(self.clocks[game.turn()?]?.time_left()))
    }

    /// Ranks the moves, and charges the mover's clock with the time since the move `began`. With no position,
    /// the mover can only pass.
    fn choose(&mut self, position: Option<T::Game>, began: Instant) -> Option<RankingOf<T>> {
        let game = position?;
        let side = game.turn()?;
        let left_of = |time: Duration| time.saturating_sub(began.elapsed());
        let allowed = self.allowance(&game).map(|allowed| allowed.map(left_of));
        let strength = match self.options.strength {
            Some(Strength::Time(time)) => Some(Strength::Time(left_of(time))),
            None if allowed.is_none() => Some(Strength::Time(left_of(USUAL_TIME))),
            other => other,
        };
        let ranking = think(strength, &game, allowed, self.budget(&StopFlag::default()));
        if let Some(clock) = &mut self.clocks[side] {
            clock.charge(began.elapsed());
        }

        let best = &ranking.moves[0];
        let is_hopeless = best.win_probability.is_some_and(|chances| chances < HOPELESS_CHANCES)
            && best.points.is_none_or(|points| points < HOPELESS_POINTS);
        self.hopeless_moves[side] = if is_hopeless { self.hopeless_moves[side] + 1 } else { 0 };
        Some(ranking)
    }

    fn play_or_resign(&mut self, side: Side, ranking: Option<&RankingOf<T>>) -> Response {
        if self.options.resigns && self.hopeless_moves[side] >= HOPELESS_MOVES {
            return Ok("resign".to_owned());
        }
        let chosen = best_vertex(ranking);
        self.session.play(side, &chosen).map(|_| chosen)
    }

    fn side_to_move(&self) -> Side {
        self.session.game().turn().unwrap_or(Side::Black)
    }

    /// One of GoGui's views, of a search for the side to move.
    fn view(&self, write: fn(&RankingOf<T>) -> String) -> Response {
        let game = self.position_to_play(self.side_to_move()).ok_or("cannot move")?;
        Ok(write(&explore(&game, &game.legal(), USUAL_TIME, self.budget(&StopFlag::default()))))
    }

    /// Reports on the position at each interval, on another thread, until `next_line` returns.
    fn analyse_until<L>(
        &self,
        request: &Request,
        output: &mut (dyn Write + Send),
        next_line: impl FnOnce() -> L,
    ) -> io::Result<L> {
        let side = request.side.unwrap_or(self.side_to_move());
        let Some(game) = self.position_to_play(side) else { return Ok(next_line()) };
        let stop = StopFlag::default();
        let budget = self.budget(&stop);
        let analyse = move || {
            let candidates = request.candidates(side, game.legal());
            loop {
                let ranking =
                    explore(&game, &candidates, request.interval.unwrap_or(USUAL_TIME), budget.clone());
                if budget.stop.is_raised() {
                    return Ok(());
                }
                if request.interval.is_some() {
                    writeln!(output, "{}", request.report(side, &ranking))?;
                    output.flush()?;
                }
            }
        };

        std::thread::scope(|scope| {
            let analyst = std::thread::Builder::new().spawn_scoped(scope, analyse)?;
            let line = next_line();
            stop.raise();
            analyst.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(|()| line)
        })
    }

    /// Plays as `genmove` does. A timed search reports at each interval of its first half, and any search reports
    /// once at its end.
    fn play_with_reports(&mut self, request: &Request, output: &mut dyn Write) -> io::Result<()> {
        let began = Instant::now();
        let side = request.side.unwrap_or(self.side_to_move());
        let position = self.position_to_play(side);
        if let (Some(game), Some(interval)) = (&position, request.interval) {
            let allowed = self.allowance(game).map(|allowed| allowed.most);
            let time = match self.options.strength {
                Some(Strength::Time(time)) => allowed.map_or(time, |allowed| allowed.min(time)),
                Some(_) => Duration::ZERO,
                None => allowed.unwrap_or(USUAL_TIME),
            };
            while began.elapsed() + interval < time / 2 {
                let ranking = explore(game, &game.legal(), interval, self.budget(&StopFlag::default()));
                writeln!(output, "{}", request.report(side, &ranking))?;
                output.flush()?;
            }
        }

        let ranking = self.choose(position, began);
        if let Some(ranking) = &ranking {
            writeln!(output, "{}", request.report(side, ranking))?;
        }
        let played = self.play_or_resign(side, ranking.as_ref()).map_err(io::Error::other)?;
        writeln!(output, "play {played}")
    }
}

/// Searches for the whole of a `time`, at full strength, going on from the search before.
fn explore<G: Engine>(game: &G, candidates: &[G::Move], time: Duration, budget: Budget) -> Ranking<G::Move> {
    let budget = Budget { effort: Effort::Until(Instant::now() + time), is_open_ended: true, ..budget };
    choice::rank(Strength::Time(time), game, candidates, &budget, None)
}

/// With no ranking, the move is a pass.
fn best_vertex(ranking: Option<&Ranking<impl ToString>>) -> String {
    ranking.map_or_else(|| "pass".to_owned(), |ranking| write_vertex(&ranking.moves[0].chosen))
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
