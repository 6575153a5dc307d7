//! A position, which is all that an engine sees of a game.

use std::cell::LazyCell;

use crate::game::Side;
use crate::game::engine::{Budget, Ranked, Ranking};
use crate::game::hosted::Hosted;

/// `only` restricts a choice to those of its moves that are legal. Where none is, every legal move is open.
pub(crate) trait AnyPosition: Send + Sync {
    fn board(&self) -> String;

    fn turn(&self) -> Option<Side>;

    /// For each text, the legal move that it names, as the list of legal moves spells it.
    fn legal_spellings(&self, texts: &[String]) -> Vec<Option<String>>;

    fn legal_spelling(&self, text: &str) -> Option<String> {
        self.legal_spellings(&[text.to_owned()]).pop().flatten()
    }

    /// Level 0's move. The position must have a legal move.
    fn baseline(&self, only: &[String]) -> String;

    /// The engine's ranking. The position must have a legal move.
    fn search(&self, only: &[String], budget: &Budget) -> Ranking<String>;
}

pub(super) fn erase<G: Hosted>(game: G) -> Box<dyn AnyPosition> {
    Box::new(Position { game })
}

struct Position<G> {
    game: G,
}

impl<G: Hosted> Position<G> {
    fn candidates(&self, only: &[String]) -> Vec<G::Move> {
        let mut legal = self.game.legal();
        let wanted: Vec<G::Move> = self.find_among(&legal, only).into_iter().flatten().collect();
        if !wanted.is_empty() {
            legal.retain(|candidate| wanted.contains(candidate));
        }
        legal
    }

    /// For each text, the move of `legal` that it names. A list of legal moves has one way to reach each
    /// board, so a move that is not in it stands for the one that leads to the same board.
    fn find_among(&self, legal: &[G::Move], texts: &[String]) -> Vec<Option<G::Move>> {
        let legal_boards =
            LazyCell::new(|| legal.iter().map(|chosen| self.board_after(chosen)).collect::<Vec<_>>());

        let find = |text: &String| {
            let named = self.game.read_move(text).ok()?;
            if legal.contains(&named) {
                return Some(named);
            }

            // Moves that leave the board as it is, such as a pass or a mark, are not interchangeable.
            let target = self.board_after(&named).filter(|board| *board != self.game.board())?;
            let index = legal_boards.iter().position(|board| board.as_ref() == Some(&target))?;
            Some(legal[index].clone())
        };
        texts.iter().map(find).collect()
    }

    /// `None` for a move that the rules refuse.
    fn board_after(&self, chosen: &G::Move) -> Option<String> {
        let mut after = self.game.clone();
        after.play(self.game.turn()?, chosen, &mut Vec::new()).ok()?;
        Some(after.board())
    }
}

impl<G: Hosted> AnyPosition for Position<G> {
    fn board(&self) -> String {
        self.game.board()
    }

    fn turn(&self) -> Option<Side> {
        self.game.turn()
    }

    fn legal_spellings(&self, texts: &[String]) -> Vec<Option<String>> {
        let found = self.find_among(&self.game.legal(), texts);
        found.iter().map(|legal| legal.as_ref().map(ToString::to_string)).collect()
    }

    fn baseline(&self, only: &[String]) -> String {
        let candidates = self.candidates(only);
        candidates[self.game.baseline(&candidates)].to_string()
    }

    fn search(&self, only: &[String], budget: &Budget) -> Ranking<String> {
        let Ranking { moves, depth, nodes } = self.game.search(&self.candidates(only), budget);
        Ranking { moves: moves.iter().map(in_notation).collect(), depth, nodes }
    }
}

fn in_notation(ranked: &Ranked<impl ToString>) -> Ranked<String> {
    Ranked {
        chosen: ranked.chosen.to_string(),
        score: ranked.score,
        exact: ranked.exact,
        line: ranked.line.iter().map(ToString::to_string).collect(),
    }
}
