//! Go as a GTP controller plays it: either side may move at any time, and play goes on after two passes.

use outflank_rules::encoding::decode;
use outflank_rules::game::{Game, Record, Refusal, Settings, Setup, Side};
use outflank_rules::go::rule_set::RuleSet;
use outflank_rules::go::{Counting, Go, Move, Point};

use crate::go::{counting, stones_in_seki};
use crate::protocols::console::EngineOptions;
use crate::protocols::gtp::engine::{Arguments, GtpSession, Response, succeed_if, syntax_error};

/// GTP has no fixed handicap on a smaller board.
const SMALLEST_HANDICAP_BOARD: u8 = 7;

pub(super) struct GoSession {
    setup: Setup,
    /// The rules, once the controller has named them.
    rules: Option<RuleSet>,
    moves: Vec<(Side, Move)>,
    /// The moves, with the passes and disputes that they imply.
    record: Record<Go>,
    /// How much more the controller's komi is than the game's, which is a multiple of a half.
    komi_remainder: f64,
}

impl Default for GoSession {
    /// GTP has no command for the rules, and most of its controllers count area.
    fn default() -> GoSession {
        let settings =
            Settings { size: Some(19), komi: Some(7.5), scoring: Some("area".into()), ..Settings::default() };
        GoSession::replay(Setup { settings, ..Setup::default() }, None, Vec::new())
            .expect("the settings are valid")
    }
}

impl GoSession {
    /// Builds a session by playing `moves`. It keeps to positional superko, so that the engine's moves are
    /// legal under any ko rule, until the moves show that the controller allows more.
    fn replay(setup: Setup, rules: Option<RuleSet>, moves: Vec<(Side, Move)>) -> Result<GoSession, Refusal> {
        let settings = rules.map_or_else(|| setup.settings.clone(), |rules| settings_under(rules, &setup));
        let under = |ko: &str| {
            let settings = Settings { ko: Some(ko.into()), ..settings.clone() };
            let mut record = Record::start(&Setup { settings, ..setup.clone() })?;
            for &(side, played) in &moves {
                give_turn(&mut record, side)?;
                record.play(side, played)?;
            }
            Ok::<_, Refusal>(record)
        };
        let record = under("positional").or_else(|_| under("simple"))?;
        Ok(GoSession { setup, rules, moves, record, komi_remainder: 0.0 })
    }

    /// Replaces the game, and returns whether the new one is legal. If it is not, nothing changes.
    fn become_game(&mut self, setup: Setup, moves: Vec<(Side, Move)>) -> bool {
        let komi_remainder = self.komi_remainder;
        GoSession::replay(setup, self.rules, moves)
            .map(|session| *self = GoSession { komi_remainder, ..session })
            .is_ok()
    }

    fn set_rules(&mut self, name: &str) -> Response {
        let rules = RuleSet::read(name).ok_or("unknown rules")?;
        let session = GoSession::replay(self.setup.clone(), Some(rules), self.moves.clone());
        *self =
            GoSession { komi_remainder: self.komi_remainder, ..session.map_err(|_| "unacceptable komi")? };
        Ok(String::new())
    }

    fn set_handicap(&mut self, stones: &[Point]) -> Response {
        succeed_if(self.record.game().board().bytes().all(|point| point == b'.'), "board not empty")?;

        let size = self.record.game().terms.size;
        let mut board = vec!['.'; size.area()];
        for &stone in stones {
            let point = &mut board[size.index(size.cell(stone).map_err(|_| "bad vertex list")?)];
            succeed_if(std::mem::replace(point, 'X') == '.', "bad vertex list")?;
        }
        let setup =
            Setup { board: Some(board.into_iter().collect()), turn: Some(Side::White), ..self.setup.clone() };
        succeed_if(stones.len() >= 2 && self.become_game(setup, Vec::new()), "bad vertex list")
    }

    fn place_handicap(&mut self, count: usize) -> Response {
        succeed_if(
            (2..=most_handicap(self.record.game().size())).contains(&count),
            "invalid number of stones",
        )?;
        let stones = fixed_handicap(self.record.game().size(), count);
        self.set_handicap(&stones).map(|_| vertices(&stones))
    }

    /// Loads an SGF file up to the position before the move with the given number, or else to its end.
    fn load_sgf(&mut self, arguments: &Arguments) -> Response {
        let file = std::fs::read(arguments.get::<String>(0)?).map_err(|_| "cannot load file")?;
        let read = Record::<Go>::from_transcript(&decode(&file), &Setup::default());
        let loaded = read.map_err(|refusal| format!("cannot load file: {}", refusal.detail))?;
        let before = if arguments.0.len() > 1 { arguments.get(1)? } else { usize::MAX };

        let first = loaded.first_position();
        let plies = loaded.plies().iter().filter(|ply| matches!(ply.played, Move::Play(_) | Move::Pass));
        let moves = plies.take(before.saturating_sub(1)).map(|ply| (ply.side, ply.played)).collect();
        succeed_if(
            self.become_game(setup_at(first, first.turn().unwrap_or(Side::Black)), moves),
            "cannot load file",
        )?;
        self.komi_remainder = 0.0;
        Ok(String::new())
    }

    /// The present board, counted with the engine's marks.
    fn counted(&self) -> Result<Go, String> {
        let game = self.record.game();
        let count = || {
            let mut record = Record::from_transcript("pass pass", &setup_at(game, Side::Black))?;
            counting::count(&mut record)?;
            Ok::<_, Refusal>(record.game().clone())
        };
        count().map_err(|_| "cannot score".to_owned())
    }

    /// Lists the stones that have this status, with a chain on each line.
    fn status_list(&self, status: &str) -> Response {
        let game = self.counted()?;
        let dead = game.marks().dead;
        let in_seki = || stones_in_seki(&game) - dead;
        let stones = match status.to_ascii_lowercase().as_str() {
            "dead" => dead,
            "seki" => in_seki(),
            "alive" => (game.board.stones.black | game.board.stones.white) - dead - in_seki(),
            _ => return Err(syntax_error()),
        };

        let chains = game.board.chains().filter(|(_, chain)| chain.meets(stones));
        let lines = chains.map(|(_, chain)| {
            vertices(&chain.iter().map(|cell| game.terms.size.point(cell)).collect::<Vec<_>>())
        });
        Ok(lines.collect::<Vec<_>>().join("\n"))
    }
}

impl GtpSession for GoSession {
    type Game = Go;

    const OWN_COMMANDS: &[&str] = &[
        "fixed_handicap",
        "place_free_handicap",
        "set_free_handicap",
        "final_status_list",
        "loadsgf",
        "kgs-rules",
        "kgs-genmove_cleanup",
        "lz-analyze",
        "lz-genmove_analyze",
        "kata-analyze",
        "kata-genmove_analyze",
        "gogui-analyze_commands",
        "outflank-ownership",
        "outflank-win_rates",
        "outflank-best_line",
    ];

    fn under(options: EngineOptions) -> GoSession {
        GoSession::replay(GoSession::default().setup, options.rules, Vec::new())
            .expect("any rules fit a new game")
    }

    fn set_size(&mut self, size: u8) -> bool {
        let settings = Settings { size: Some(size), ..self.setup.settings.clone() };
        self.become_game(Setup { settings, ..Setup::default() }, Vec::new())
    }

    fn clear(&mut self) {
        self.set_size(self.record.game().size());
    }

    fn set_komi(&mut self, komi: f64) -> bool {
        // Boards are counted in whole points, so every fraction gives the same winner as a half does.
        let in_halves = if komi.fract() == 0.0 { komi } else { komi.floor() + 0.5 };
        let mut setup = self.setup.clone();
        setup.settings.komi = Some(in_halves);
        let is_accepted = self.become_game(setup, self.moves.clone());
        if is_accepted {
            self.komi_remainder = komi - in_halves;
        }
        is_accepted
    }

    fn play(&mut self, side: Side, vertex: &str) -> Response {
        let is_pass = vertex.eq_ignore_ascii_case("pass");
        let played =
            if is_pass { Move::Pass } else { Move::Play(vertex.parse().map_err(|_| syntax_error())?) };

        if is_playing(&self.record, side) && self.record.play(side, played).is_ok() {
            self.moves.push((side, played));
            return Ok(String::new());
        }
        let moves = [&self.moves[..], &[(side, played)]].concat();
        succeed_if(self.become_game(self.setup.clone(), moves), "illegal move")
    }

    fn undo(&mut self) -> bool {
        let earlier = self.moves.split_last().map(|(_, earlier)| earlier.to_vec());
        earlier.is_some_and(|moves| self.become_game(self.setup.clone(), moves))
    }

    fn game(&self) -> &Go {
        self.record.game()
    }

    fn position_for(&self, side: Side) -> Option<Go> {
        let mut record = self.record.clone();
        give_turn(&mut record, side).ok()?;
        Some(record.game().clone())
    }

    fn may_count_dead_stones_as_alive(&self) -> bool {
        self.record.game().counting() == Counting::Area
    }

    fn position_for_cleanup(&self, side: Side) -> Option<Go> {
        self.position_for(side).map(Go::without_marking)
    }

    fn final_lead(&self) -> Result<f64, String> {
        let score = self.counted()?.score().ok_or("cannot score")?;
        let captures = self.record.game().counts().map(f64::from);
        let prisoners =
            if score.counting == Counting::Territory { captures.black - captures.white } else { 0.0 };
        // Rounding keeps the errors of binary fractions out of the score.
        Ok(((score.lead(Side::Black) + prisoners - self.komi_remainder) * 1e6).round() / 1e6)
    }

    fn run(&mut self, command: &str, arguments: &Arguments) -> Response {
        let size = self.record.game().size();
        match command {
            "fixed_handicap" if size < SMALLEST_HANDICAP_BOARD => Err("invalid number of stones".to_owned()),
            "fixed_handicap" => self.place_handicap(arguments.get(0)?),
            // An engine may place fewer free stones than it is asked for.
            "place_free_handicap" => self.place_handicap(most_handicap(size).min(arguments.get(0)?)),
            "set_free_handicap" => {
                let stones: Result<Vec<Point>, _> = arguments.0.iter().map(|word| word.parse()).collect();
                self.set_handicap(&stones.map_err(|_| "bad vertex list")?)
            }
            "final_status_list" => self.status_list(&arguments.get::<String>(0)?),
            "loadsgf" => self.load_sgf(arguments),
            "kgs-rules" => self.set_rules(&arguments.get::<String>(0)?),
            _ => Err("unknown command".to_owned()),
        }
    }
}

/// The settings of `setup` with the counting of `rules`. What White gets for a handicap is added to the komi.
fn settings_under(rules: RuleSet, setup: &Setup) -> Settings {
    let handicap_board = setup.board.as_ref().filter(|board| !board.contains('O'));
    let handicap = handicap_board.map_or(0, |board| board.matches('X').count());
    Settings {
        scoring: Some(rules.counting().name().to_owned()),
        komi: setup.settings.komi.map(|komi| komi + rules.handicap_compensation(handicap) as f64),
        ..setup.settings.clone()
    }
}

fn is_playing(record: &Record<Go>, side: Side) -> bool {
    record.turn() == Some(side) && record.game().phase() == "play"
}

/// Makes it `side`'s turn to play, by a pass or by disputing the end. A game that the rules have ended for good
/// begins again from its board.
fn give_turn(record: &mut Record<Go>, side: Side) -> Result<(), Refusal> {
    while !is_playing(record, side) {
        let legal = record.legal();
        let step = [Move::Pass, Move::Done, Move::Dispute].into_iter().find(|step| legal.contains(step));
        match record.turn().zip(step) {
            Some((turn, step)) => record.play(turn, step)?,
            None => *record = Record::start(&setup_at(record.game(), side))?,
        }
    }
    Ok(())
}

/// A new game on the board of `game`.
fn setup_at(game: &Go, turn: Side) -> Setup {
    Setup {
        settings: Settings { handicap: None, ..game.settings() },
        ..Setup::from_board(game.board(), turn)
    }
}

/// Only a board with a centre point, and room around it, has places for more than the four corners' stones.
fn most_handicap(size: u8) -> usize {
    if size > SMALLEST_HANDICAP_BOARD && size % 2 == 1 { 9 } else { 4 }
}

/// Returns the handicap stones where GTP places them. Its third stone is not the one that Outflank's
/// `handicap` setting places.
fn fixed_handicap(size: u8, count: usize) -> Vec<Point> {
    let near = match size {
        ..SMALLEST_HANDICAP_BOARD => 1,
        SMALLEST_HANDICAP_BOARD..13 => 2,
        _ => 3,
    };
    let middle = size / 2;
    let far = size - 1 - near;

    let outer = [
        (near, near),
        (far, far),
        (near, far),
        (far, near),
        (near, middle),
        (far, middle),
        (middle, near),
        (middle, far),
    ];
    let has_centre = count >= 5 && count % 2 == 1;
    let stones =
        outer.into_iter().take(count - usize::from(has_centre)).chain(has_centre.then_some((middle, middle)));
    stones.filter_map(|(column, row)| Point::new(column, row)).collect()
}

fn vertices(points: &[Point]) -> String {
    points.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}
