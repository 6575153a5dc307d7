//! Playing a game's text by the rules.

use super::game_text::{GameText, MAX_MOVES};
use super::tokens::Token;
use super::variant::Rules;
use crate::checkers::notation::WrittenMove;
use crate::checkers::state::first_position;
use crate::checkers::{Checkers, Position};
use crate::game::header::Header;
use crate::game::rules::check_turn;
use crate::game::text::quote;
use crate::game::{Record, Refusal, Setup, Side};

pub(super) fn replay(game: &GameText, setup: &Setup) -> Result<Record<Checkers>, Refusal> {
    if let Some((line, what)) = game.unclosed {
        return Err(Refusal::bad_transcript(format!("A {what} is never closed.")).on_line(line));
    }
    if game.moves.len() > MAX_MOVES {
        return Err(Refusal::too_many_events(MAX_MOVES).on_line(game.first_line));
    }
    if let (line, Rules::Other(name)) = game.rules() {
        let cause = format!("The game is {name}, but Outflank plays English draughts.");
        return Err(Refusal::bad_transcript(cause).on_line(line));
    }

    if let Some(line) = game.lacking_fen().filter(|_| setup.board.is_none()) {
        let cause = "The `SetUp` tag says that the game begins from a position, but no `FEN` tag gives it.";
        return Err(Refusal::bad_transcript(cause).on_line(line));
    }

    let replay = Replay { game, setup, is_turned: has_black_at_the_bottom(game, setup) };
    Ok(replay.play(true)?.with_header(header_of(game, setup)))
}

/// The game's header, in Outflank's colours. The first player is Black here, so where a board is turned because
/// its White begins, the names go with the men. `1-0` is the first player's win either way.
pub(super) fn header_of(game: &GameText, setup: &Setup) -> Header {
    let is_swapped = game.may_call_first_player_white() && has_black_at_the_bottom(game, setup);
    if is_swapped { game.header().with_swapped_colours() } else { game.header() }
}

/// Whether a game's algebraic squares are those of a board with the first player at the bottom.
fn has_black_at_the_bottom(game: &GameText, setup: &Setup) -> bool {
    if let Some((_, fen)) = game.fen.filter(|(_, fen)| !fen.is_empty()) {
        // PlayStrategy's FEN calls the first player W.
        let is_algebraic = fen.contains(['a', 'c', 'd', 'e', 'f', 'g', 'h']);
        return game.numbers_players && is_algebraic;
    }

    let is_usual_start = first_position(setup).is_ok_and(|first| first == Position::START);
    let first_move = game.move_texts().next().and_then(|text| WrittenMove::read(text).ok());
    is_usual_start
        && first_move.is_some_and(|written| {
            let (from, _) = written.ends();
            let moves_white = Position::START.piece_at(from).is_some_and(|piece| piece.side() == Side::White);
            moves_white && (written.is_algebraic() || game.numbers_players)
        })
}

struct Replay<'a> {
    game: &'a GameText<'a>,
    setup: &'a Setup,
    /// Whether the text's board has to be turned half round.
    is_turned: bool,
}

impl Replay<'_> {
    fn first_position(&self) -> Result<Position, Refusal> {
        let Some((line, fen)) = self.game.fen.filter(|(_, fen)| !fen.is_empty()) else {
            return first_position(self.setup);
        };
        let on_line = |refusal: Refusal| refusal.on_line(line);
        let position = self.read_position(fen).map_err(on_line)?;
        if self.setup.board.is_some() && first_position(self.setup)? != position {
            let detail = format!("The FEN, {position}, is not `start_board`.");
            return Err(Refusal::mismatch(detail).on_line(line));
        }
        check_turn(self.setup.turn.unwrap_or(position.turn), position.turn).map_err(on_line)?;
        Ok(position)
    }

    fn read_position(&self, fen: &str) -> Result<Position, Refusal> {
        Position::from_fen(fen).map(|position| if self.is_turned { position.turned() } else { position })
    }

    fn read_move<'t>(&self, text: &'t str) -> Result<WrittenMove<'t>, Refusal> {
        WrittenMove::read(text).map(|written| if self.is_turned { written.turned() } else { written })
    }

    /// Plays the moves. Where they go on past an automatic draw, it begins again without those rules.
    fn play(&self, auto_draws: bool) -> Result<Record<Checkers>, Refusal> {
        let mut events = Vec::new();
        let first = Checkers::begin(self.first_position()?, auto_draws, &mut events);
        let mut record = Record::begin(first, events, self.setup.seed.clone()).limited_by(self.setup);

        let mut rest = &self.game.moves[..];
        while let [(line, token), after @ ..] = rest {
            if record.game().history.draw().is_some() {
                return self.play(false);
            }

            let index = record.plies().len();
            let hops = self
                .apply(&mut record, *token, after)
                .map_err(|refusal| refusal.on_line(*line).at(index).after(record.events()))?;
            rest = &after[hops..];
        }
        Ok(record)
    }

    /// Returns how many of the tokens `after` this one were further hops of its move.
    fn apply(
        &self,
        record: &mut Record<Checkers>,
        token: Token,
        after: &[(usize, Token)],
    ) -> Result<usize, Refusal> {
        match token {
            Token::Move(text) => self.play_move(record, text, after),
            Token::Setup(fen) if self.read_position(fen)? == record.game().position() => Ok(0),
            Token::Setup(_) => Err(Refusal::bad_transcript(
                "A `/FEN/` setup changes the board after play has begun: make it a game of its own.",
            )),
            Token::Garbled(text) => Err(Refusal::bad_transcript(format!(
                "{} looks like a move, but is not written like `11-15` or `f6-e5`.",
                quote(text)
            ))),
            Token::Tag { .. } | Token::Result(_) | Token::Unclosed(_) => Ok(0),
        }
    }

    fn play_move(
        &self,
        record: &mut Record<Checkers>,
        text: &str,
        after: &[(usize, Token)],
    ) -> Result<usize, Refusal> {
        let side = record.require_turn()?;
        let position = record.game().position();
        let with_legal = |refusal: Refusal| refusal.with_legal(|| record.legal_text());

        let mut written = self.read_move(text).map_err(with_legal)?;
        let is_next_hop = |(_, token): &&(usize, Token)| match token {
            Token::Move(next) => self.read_move(next).is_ok_and(|next| written.join(&next, &position)),
            _ => false,
        };
        let hops = after.iter().take_while(is_next_hop).count();

        let chosen = written.resolve(&position).map_err(with_legal)?;
        record.play(side, chosen)?;
        Ok(hops)
    }
}
