//! One game's tags and moves, parsed but not yet checked against the rules.

use std::iter::Peekable;

use super::tokens::{Token, Tokens};
use super::variant::{self, Rules};
use crate::game::header::{Field, Header};
use crate::game::{Side, tag_pair};

/// One game's moves are held until they are played, so a game with more is refused.
pub(super) const MAX_MOVES: usize = 1_000_000;

/// Some text, and the line that it is on.
pub(super) type OnLine<'a> = (usize, &'a str);

#[derive(Default)]
pub(super) struct GameText<'a> {
    pub first_line: usize,
    pub fen: Option<OnLine<'a>>,
    /// Its moves, and whatever stands among them that cannot be skipped, each with its line.
    pub moves: Vec<(usize, Token<'a>)>,
    /// The comment or variation that is never closed.
    pub unclosed: Option<OnLine<'a>>,
    /// Whether its tags number the players, as PlayStrategy's do.
    pub numbers_players: bool,
    has_tags: bool,
    header: Header,
    game_type: Option<OnLine<'a>>,
    variant: Option<OnLine<'a>>,
    red: Option<OnLine<'a>>,
    set_up: Option<OnLine<'a>>,
    result_tag: Option<OnLine<'a>>,
    final_result: Option<&'a str>,
}

/// The games of a text. Each ends with its result, or where the tags of the next begin.
pub(super) fn games(text: &str) -> impl Iterator<Item = GameText<'_>> {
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
                Token::Tag { name, value } => game.add_tag(line, name, value),
                Token::Setup(fen) if game.moves.is_empty() => game.add_tag(line, "FEN", fen),
                Token::Move(_) | Token::Garbled(_) | Token::Setup(_) if game.moves.len() > MAX_MOVES => {}
                Token::Move(_) | Token::Garbled(_) | Token::Setup(_) => game.moves.push((line, token)),
                Token::Result(text) => game.final_result = Some(text),
                Token::Unclosed(what) => game.unclosed = Some((line, what)),
            }
        }
        Some(game)
    }

    fn add_tag(&mut self, line: usize, name: &str, value: &'a str) {
        self.has_tags = true;
        self.numbers_players |= name.eq_ignore_ascii_case("P1");
        tag_pair::read_into(&mut self.header, name, value);
        if let Some(tag) = self.tag(name) {
            *tag = Some((line, value));
        }
    }

    fn tag(&mut self, name: &str) -> Option<&mut Option<OnLine<'a>>> {
        let tags = [
            ("GameType", &mut self.game_type),
            ("Variant", &mut self.variant),
            ("FEN", &mut self.fen),
            ("SetUp", &mut self.set_up),
            ("Red", &mut self.red),
            ("Result", &mut self.result_tag),
        ];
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

    pub(super) fn header(&self) -> Header {
        let mut header = self.header.clone();

        // Red is the first player against White, and the second against Black.
        if let Some((_, name)) = self.red {
            let side =
                if header.get(Field::Player(Side::Black)).is_some() { Side::White } else { Side::Black };
            header.fill(Field::Player(side), &tag_pair::unescape(name));
        }

        let results = self.result_tag.map(|(_, result)| result).into_iter().chain(self.final_result);
        for result in results.filter(|&result| result != "*") {
            header.fill(Field::Result, &tag_pair::unescape(result));
        }
        header
    }

    /// Numbered players have no colours, and Black against Red is the first player wherever the men stand.
    pub(super) fn may_call_first_player_white(&self) -> bool {
        let is_black_against_red =
            self.red.is_some() && self.header.get(Field::Player(Side::Black)).is_some();
        !self.numbers_players && !is_black_against_red
    }

    /// The line of a `SetUp` tag that announces a position, if the game has none.
    pub(super) fn lacking_fen(&self) -> Option<usize> {
        let has_fen = self.fen.is_some_and(|(_, fen)| !fen.is_empty());
        self.set_up.filter(|&(_, value)| value == "1" && !has_fen).map(|(line, _)| line)
    }

    /// The rules that its tags name, and the line that says so. A name outranks a number, since servers
    /// have numbers of their own.
    pub(super) fn rules(&self) -> (usize, Rules) {
        let by_name = self.variant.map(|(line, value)| (line, variant::of_variant(value)));
        let by_number = self.game_type.map(|(line, value)| (line, variant::of_game_type(value)));
        let mut stated = by_name.into_iter().chain(by_number).filter(|(_, rules)| *rules != Rules::Unstated);
        stated.next().unwrap_or((self.first_line, Rules::Unstated))
    }

    /// The texts of its moves.
    pub(super) fn move_texts(&self) -> impl Iterator<Item = &'a str> {
        self.moves
            .iter()
            .filter_map(|&(_, token)| if let Token::Move(text) = token { Some(text) } else { None })
    }
}
