//! Portable Draughts Notation. A plain list of moves is PDN too.

mod tokens;

use std::iter::Peekable;

use tokens::{Token, Tokens};

use super::notation::WrittenMove;
use super::state::first_position;
use super::{Checkers, Move, Position};
use crate::game::hosted::{FileGame, Fit};
use crate::game::rules::check_turn;
use crate::game::text::{clip, normalise, quote, tidy};
use crate::game::{Game, Record, Refusal, Setup, Side};

const ENGLISH_DRAUGHTS: &str = "21";
const LINE_WIDTH: usize = 79;

/// Some text, and the line that it is on.
type OnLine<'a> = (usize, &'a str);

fn on_line(line: usize) -> impl Fn(Refusal) -> Refusal {
    move |refusal| refusal.within(format_args!("Line {line}"))
}

/// One game's tags and moves, parsed but not yet checked against the rules.
#[derive(Default)]
struct GameText<'a> {
    first_line: usize,
    has_tags: bool,
    game_type: Option<OnLine<'a>>,
    fen: Option<OnLine<'a>>,
    result_tag: Option<OnLine<'a>>,
    moves: Vec<OnLine<'a>>,
    final_result: Option<&'a str>,
    unclosed: Option<OnLine<'a>>,
}

/// The games of a text. Each ends with its result, or where the tags of the next begin.
fn games(text: &str) -> impl Iterator<Item = GameText<'_>> {
    let mut tokens = Tokens::new(text).peekable();
    let games = std::iter::from_fn(move || GameText::collect(&mut tokens));

    // A result on its own, after a game, only repeats that game's.
    let has_content = |game: &GameText| game.has_tags || !game.moves.is_empty() || game.unclosed.is_some();
    games.enumerate().filter(move |(index, game)| *index == 0 || has_content(game)).map(|(_, game)| game)
}

impl<'a> GameText<'a> {
    fn collect(tokens: &mut Peekable<Tokens<'a>>) -> Option<GameText<'a>> {
        let mut game = GameText { first_line: tokens.peek()?.0, ..GameText::default() };
        while let Some((line, token)) = tokens.next_if(|&(_, token)| !game.ends_before(token)) {
            match token {
                Token::Tag { name, value } => {
                    game.has_tags = true;
                    if let Some(tag) = game.tag(name) {
                        *tag = Some((line, value));
                    }
                }
                Token::Move(text) => game.moves.push((line, text)),
                Token::Result(text) => game.final_result = Some(text),
                Token::Unclosed(what) => game.unclosed = Some((line, what)),
            }
        }
        Some(game)
    }

    fn tag(&mut self, name: &str) -> Option<&mut Option<OnLine<'a>>> {
        let tags =
            [("GameType", &mut self.game_type), ("FEN", &mut self.fen), ("Result", &mut self.result_tag)];
        tags.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, tag)| tag)
    }

    /// Whether `token` belongs to the next game: it follows the end of this one, or is a tag that comes
    /// after moves or for a second time.
    fn ends_before(&mut self, token: Token) -> bool {
        let begins_another = match token {
            Token::Tag { name, .. } => {
                !self.moves.is_empty() || self.tag(name).is_some_and(|tag| tag.is_some())
            }
            _ => false,
        };
        begins_another || self.final_result.is_some() || self.unclosed.is_some()
    }

    /// The `GameType`, where it is that of another kind of draughts.
    fn foreign_type(&self) -> Option<OnLine<'a>> {
        let is_ours =
            |value: &str| value.is_empty() || value.split(',').next().map(tidy) == Some(ENGLISH_DRAUGHTS);
        self.game_type.filter(|&(_, value)| !is_ours(value))
    }

    fn first_position(&self, setup: &Setup) -> Result<Position, Refusal> {
        let Some((line, fen)) = self.fen.filter(|(_, fen)| !fen.is_empty()) else {
            return first_position(setup);
        };
        let position = Position::from_fen(fen).map_err(on_line(line))?;
        if setup.board.is_some() && first_position(setup)? != position {
            return Err(on_line(line)(Refusal::mismatch(format!(
                "The FEN, {position}, is not `start_board`."
            ))));
        }
        check_turn(setup.turn.unwrap_or(position.turn), position.turn).map_err(on_line(line))?;
        Ok(position)
    }

    fn read(&self, setup: &Setup) -> Result<Record<Checkers>, Refusal> {
        if let Some((line, what)) = self.unclosed {
            return Err(on_line(line)(Refusal::bad_transcript(format!("A {what} is never closed."))));
        }
        if let Some((line, value)) = self.foreign_type() {
            let cause =
                format!("The GameType is {}, but English draughts is {ENGLISH_DRAUGHTS}.", quote(value));
            return Err(on_line(line)(Refusal::bad_transcript(cause)));
        }

        let mut record = self.replay(self.first_position(setup)?, setup, true)?;
        let results = self.result_tag.map(|(_, result)| result).into_iter().chain(self.final_result);
        let mut known = results.filter(|result| !matches!(*result, "" | "*" | "?"));
        record.set_recorded_result(known.next().map(|result| clip(result, 80).to_owned()));
        Ok(record)
    }

    /// Plays the moves. Where they go on past an automatic draw, it begins again without those rules.
    fn replay(&self, first: Position, setup: &Setup, auto_draws: bool) -> Result<Record<Checkers>, Refusal> {
        let mut events = Vec::new();
        let game = Checkers::begin(first, auto_draws, &mut events);
        let mut record = Record::begin(game, events, setup.seed.clone()).limited_by(setup);

        for (index, &(line, text)) in self.moves.iter().enumerate() {
            if record.game().history.draw().is_some() {
                return self.replay(first, setup, false);
            }
            record.play_text(None, text).map_err(|refusal| on_line(line)(refusal).at(index))?;
        }
        Ok(record)
    }

    fn fit(&self) -> Fit {
        let is_checkers_move = |&(_, text): &OnLine| {
            WrittenMove::read(text).is_ok_and(|written| {
                // Othello has squares with the same names, and some of them are neighbours.
                let is_numeric = text.starts_with(|first: char| first.is_ascii_digit());
                (is_numeric && written.has_hops_of(1)) || written.resolve(&Position::START).is_ok()
            })
        };

        if self.game_type.is_some() || self.fen.is_some_and(|(_, fen)| Position::from_fen(fen).is_ok()) {
            if self.foreign_type().is_none() { Fit::Certain } else { Fit::Likely }
        } else if self.moves.iter().take(4).any(is_checkers_move) {
            Fit::Likely
        } else {
            Fit::No
        }
    }
}

pub(super) fn read_one(text: &str, setup: &Setup) -> Result<Record<Checkers>, Refusal> {
    let text = normalise(text);
    let mut games = games(&text);

    let Some(first) = games.next() else {
        let text = tidy(&text);
        let is_only_comment = text.starts_with('{') && text.ends_with('}');
        if text.is_empty() || is_only_comment {
            return GameText::default().read(setup);
        }
        return Err(Refusal::bad_transcript(format!(
            "{} has no move, such as `11-15`, and no PDN tag.",
            quote(text)
        )));
    };

    // What looks like a second game may come of an unclosed comment, which is then the fault to report.
    match games.next() {
        Some(second) if first.unclosed.is_none() && second.unclosed.is_some() => second.read(setup),
        Some(second) if first.unclosed.is_none() => {
            let refusal = Refusal::bad_transcript("A second game begins here, but a transcript holds one.");
            Err(on_line(second.first_line)(refusal))
        }
        _ => first.read(setup),
    }
}

pub(super) fn read_all(text: &str) -> impl Iterator<Item = FileGame<Record<Checkers>>> {
    games(text).map(|game| FileGame { line: Some(game.first_line), record: game.read(&Setup::default()) })
}

/// Judges a file by its first few games.
pub(super) fn recognise(text: &str) -> Fit {
    games(clip(text, 1 << 16)).take(8).map(|game| game.fit()).max().unwrap_or(Fit::No)
}

pub(super) fn write(record: &Record<Checkers>) -> String {
    let result = match record.outcome().map(|outcome| (outcome.winner, outcome.reason)) {
        None | Some((_, "abandoned")) => "*",
        Some((Some(Side::Black), _)) => "1-0",
        Some((Some(Side::White), _)) => "0-1",
        Some((None, _)) => "1/2-1/2",
    };

    let mut text = format!("[Event \"?\"]\n[GameType \"{ENGLISH_DRAUGHTS}\"]\n[Result \"{result}\"]\n");
    let first = record.first_position();
    if first.position() != Position::START {
        text += &format!("[SetUp \"1\"]\n[FEN \"{}\"]\n", first.board());
    }

    let moves = record.plies().iter().filter(|ply| ply.played != Move::DRAW);
    let words = moves.enumerate().map(|(index, ply)| match ply.side {
        Side::Black => format!("{}. {}", index.div_ceil(2) + 1, ply.played),
        Side::White if index == 0 => format!("1... {}", ply.played),
        Side::White => ply.played.to_string(),
    });

    let mut column = LINE_WIDTH;
    for word in words.chain([result.to_owned()]) {
        let fits = column + 1 + word.len() <= LINE_WIDTH;
        column = if fits { column + 1 + word.len() } else { word.len() };
        text.push(if fits { ' ' } else { '\n' });
        text += &word;
    }
    text + "\n"
}
