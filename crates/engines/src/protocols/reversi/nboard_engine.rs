//! The engine's side of NBoard's protocol, version 2.

use std::io::{self, BufRead, Write};
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use outflank_rules::game::{BySide, Game, Record, Refusal, Setup, Side};
use outflank_rules::reversi::{Move, Reversi};

use super::session::{ReversiSession, Turn};
use crate::clock::{GameClocks, TimeLeft};
use crate::engine::{Engine as _, Goal, Ranked, Ranking, StopFlag};
use crate::protocols::console::{self, EngineOptions};
use crate::protocols::gtp::engine::write_vertex;
use crate::protocols::thinking::think;
use crate::strength::Strength;

/// The least depth that asks for each of the levels from 4 up.
const LEVEL_DEPTHS: [u32; 7] = [0, 2, 3, 5, 8, 14, 20];
/// The time for each position of a retrograde analysis, unless a strength is set.
const ANALYSIS_TIME: Duration = Duration::from_millis(100);
/// How long thinking goes on after a `ping`. A script that sends one to find the end of a hint still gets a good one.
const PING_PATIENCE: Duration = Duration::from_millis(250);

/// The engine runs on a thread of its own, so that a `ping` is heard while it thinks.
pub(super) fn serve(
    input: &mut dyn BufRead,
    output: &mut (dyn Write + Send),
    options: EngineOptions,
) -> io::Result<()> {
    let (commands, received) = mpsc::channel();
    let (answered, pongs) = mpsc::channel();
    let obey = move || {
        let mut engine =
            Engine { output, options, by_depth: None, session: ReversiSession::default(), clocks: None };
        for Command { line, stop } in received {
            let (name, rest) = first_word(&line);
            engine.run(name, rest, &stop)?;
            engine.output.flush()?;
            if name == "ping" {
                let _ = answered.send(());
            }
        }
        Ok(())
    };

    thread::scope(|scope| {
        let engine = thread::Builder::new().spawn_scoped(scope, obey)?;
        pass_on(input, commands, &pongs)?;
        engine.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// A controller's line, and the flag that stops the thinking it asks for.
struct Command {
    line: String,
    stop: StopFlag,
}

/// Hands the engine each line up to `quit`. A `ping` that is kept waiting stops all the commands before it.
fn pass_on(input: &mut dyn BufRead, commands: Sender<Command>, pongs: &Receiver<()>) -> io::Result<()> {
    let mut since_ping = Vec::new();
    for line in console::lines(input) {
        let line = line?;
        let (name, _) = first_word(&line);
        let stop = StopFlag::default();
        since_ping.push(stop.clone());
        if name == "quit" || commands.send(Command { line: line.clone(), stop }).is_err() {
            break;
        }

        if name == "ping" {
            if pongs.recv_timeout(PING_PATIENCE).is_err() {
                since_ping.iter().for_each(StopFlag::raise);
                let _ = pongs.recv();
            }
            since_ping.clear();
        }
    }
    Ok(())
}

fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim())
}

struct Engine<'a> {
    output: &'a mut dyn Write,
    options: EngineOptions,
    /// What `set depth` asked for.
    by_depth: Option<Strength>,
    session: ReversiSession,
    clocks: Option<Clocks>,
}

struct Clocks {
    left: BySide<Duration>,
    increment: Duration,
}

impl Clocks {
    /// Reads GGF's `main/increment`, each as `hours:minutes:seconds` with the larger parts optional. A time
    /// of zero means no clock.
    fn read(text: &str) -> Option<Clocks> {
        let duration = |text: &str| {
            let add = |total: f64, part: &str| Some(60.0 * total + part.trim().parse::<f64>().ok()?);
            Duration::try_from_secs_f64(text.split(':').try_fold(0.0, add)?.min(1e7)).ok()
        };
        let mut parts = text.split('/');
        let main = duration(parts.next()?).filter(|main| !main.is_zero())?;
        Some(Clocks {
            left: BySide::from_fn(|_| main),
            increment: parts.next().and_then(duration).unwrap_or_default(),
        })
    }

    fn time_left(&self, side: Side) -> TimeLeft {
        let clocks = GameClocks { own: self.left[side], opponent: None, increment: self.increment };
        TimeLeft { for_move: clocks.own, clocks: Some(clocks) }
    }
}

impl Engine<'_> {
    /// Runs one command. An unknown command is ignored, as the protocol asks.
    fn run(&mut self, command: &str, rest: &str, stop: &StopFlag) -> io::Result<()> {
        let outcome = match (command, first_word(rest)) {
            ("nboard", _) => return writeln!(self.output, "set myname Outflank"),
            ("ping", _) => return writeln!(self.output, "pong {rest}"),
            ("learn", _) => return writeln!(self.output, "learned"),
            ("go", _) => return self.go(stop),
            ("hint", (count, _)) => return self.hint(count.parse().unwrap_or(1), stop),
            ("analyze", _) => return self.analyse(stop),
            ("set", ("depth", depth)) => {
                let level =
                    |depth: u32| 3 + LEVEL_DEPTHS.iter().filter(|&&least| depth >= least).count() as u8;
                self.by_depth = depth.parse().ok().map(level).map(Strength::Level);
                Ok(())
            }
            ("set", ("game", ggf)) => self.set_game(ggf),
            ("move", _) => self.make(self.session.now().side, rest),
            _ => Ok(()),
        };
        outcome.or_else(|refusal| writeln!(self.output, "status {}", refusal.detail))
    }

    fn set_game(&mut self, ggf: &str) -> Result<(), Refusal> {
        let record = Record::<Reversi>::from_transcript(ggf, &Setup::default())?;
        let first = record.events()[0].field("first")?.unwrap_or(Side::Black);
        self.session = ReversiSession::starting_at(*record.first_position(), first);
        self.clocks = None;

        // The record has neither the passes nor the times.
        for (name, value) in ggf.split(']').filter_map(|property| property.split_once('[')) {
            match name.trim_start_matches(|character: char| !character.is_ascii_uppercase()) {
                "TI" => self.clocks = Clocks::read(value),
                "B" => self.make(Side::Black, value)?,
                "W" => self.make(Side::White, value)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Makes a move and charges its time. `text` is `move/evaluation/seconds`, of which the last two may be
    /// left out.
    fn make(&mut self, side: Side, text: &str) -> Result<(), Refusal> {
        let mut parts = text.split('/').map(str::trim);
        let square = parts.next().unwrap_or_default();
        let chosen = if square.eq_ignore_ascii_case("pa") { Move::Pass } else { square.parse()? };
        // The controller may have left a pass out.
        let side = if chosen == Move::Pass { side } else { self.session.now().game.turn().unwrap_or(side) };
        self.session.make(side, chosen)?;

        if let Some(clocks) = &mut self.clocks {
            let seconds = parts.nth(1).and_then(|seconds| seconds.parse().ok()).unwrap_or(0.0);
            let taken = Duration::try_from_secs_f64(seconds).unwrap_or_default();
            clocks.left[side] = clocks.left[side].saturating_sub(taken) + clocks.increment;
        }
        Ok(())
    }

    /// A strength from the options wins over the depth, which a GUI always sets.
    fn options(&self) -> EngineOptions {
        EngineOptions { strength: self.options.strength.or(self.by_depth), ..self.options }
    }

    /// Answers with the engine's move. The board stays as it is until the controller sends the move back.
    fn go(&mut self, stop: &StopFlag) -> io::Result<()> {
        let began = Instant::now();
        let turn = self.session.now();
        if turn.game.turn() != Some(turn.side) {
            return writeln!(self.output, "=== PA");
        }

        let allowed = self.clocks.as_ref().map(|clocks| turn.game.allowance(clocks.time_left(turn.side)));
        let options = self.options();
        let Ranking { moves, nodes, .. } =
            think(options.strength, &turn.game, allowed, options.budget(Goal::BestMove, stop));
        let seconds = began.elapsed().as_secs_f64();
        writeln!(self.output, "nodestats {nodes} {seconds:.3}")?;
        writeln!(self.output, "=== {}/{:.2}/{seconds:.3}", notation(&[moves[0].chosen]), moves[0].score)
    }

    fn hint(&mut self, count: usize, stop: &StopFlag) -> io::Result<()> {
        writeln!(self.output, "status Thinking")?;
        self.output.flush()?;

        let goal = Goal::Top(NonZeroUsize::new(count).unwrap_or(NonZeroUsize::MIN));
        let Ranking { moves, depth, .. } = rank(self.options(), self.session.now(), goal, stop);
        for ranked in &moves {
            let depth = if ranked.exact { "100%".to_owned() } else { depth.to_string() };
            writeln!(self.output, "search {} {:.2} 0 {depth}", notation(&ranked.line), ranked.score)?;
        }
        writeln!(self.output, "status")
    }

    /// Reports each position's value for its side to move, from the end of the game backwards.
    fn analyse(&mut self, stop: &StopFlag) -> io::Result<()> {
        let strength = self.options.strength.or(Some(Strength::Time(ANALYSIS_TIME)));
        for (moves_made, turn) in self.session.history.iter().enumerate().rev() {
            let ranking = rank(EngineOptions { strength, ..self.options }, turn, Goal::BestMove, stop);
            if stop.is_raised() {
                break;
            }
            writeln!(self.output, "analysis {moves_made} {:.2}", ranking.moves[0].score)?;
            self.output.flush()?;
        }
        writeln!(self.output, "status")
    }
}

/// Ranks the moves of a turn. A side with no move has a pass, which is worth what follows it.
fn rank(options: EngineOptions, Turn { game, side }: &Turn, goal: Goal, stop: &StopFlag) -> Ranking<Move> {
    if game.turn() == Some(*side) {
        return think(options.strength, game, None, options.budget(goal, stop));
    }

    let mut ranking = Ranking::unscored(Move::Pass);
    let pass = &mut ranking.moves[0];
    if let Some(score) = game.outcome().and_then(|outcome| outcome.score) {
        pass.score = score[*side] - score[!*side];
        pass.exact = true;
    } else {
        let after = think(options.strength, game, None, options.budget(Goal::BestMove, stop));
        let Ranked { score, exact, .. } = after.moves[0];
        pass.score = 0.0 - score;
        pass.exact = exact;
        ranking.depth = after.depth;
    }
    ranking
}

fn notation(line: &[Move]) -> String {
    let name = |chosen: &Move| if *chosen == Move::Pass { "PA".to_owned() } else { write_vertex(chosen) };
    line.iter().map(name).collect::<Vec<_>>().join("-")
}
