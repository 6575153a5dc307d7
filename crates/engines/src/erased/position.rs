//! A position, which is all that an engine sees of a game.

use std::collections::HashSet;

use outflank_rules::game::Side;

use crate::choice;
use crate::clock::{Allowance, TimeLeft};
use crate::engine::{Budget, Engine, Ranked, Ranking, Watcher};
use crate::strength::Strength;

/// A position of any game.
///
/// Where a method takes `only`, it chooses among those legal moves, spelled as the list of legal moves spells
/// them. If `only` names no legal move, it chooses among all of them.
pub trait AnyPosition: Send + Sync {
    fn board(&self) -> String;

    fn turn(&self) -> Option<Side>;

    fn phase(&self) -> &'static str;

    fn dice(&self) -> Option<[u8; 2]>;

    /// Returns the legal move that each text names, spelled as the list of legal moves spells it.
    fn legal_spellings(&self, texts: &[String]) -> Vec<Option<String>>;

    fn legal_spelling(&self, text: &str) -> Option<String> {
        self.legal_spellings(&[text.to_owned()]).pop().flatten()
    }

    /// The time that the engine gives itself for this move.
    fn allowance(&self, time: TimeLeft) -> Allowance;

    /// Level 0's move. The position must have a legal move.
    fn baseline(&self, only: &[String]) -> String;

    /// The engine's ranking. The position must have a legal move.
    fn search(
        &self,
        only: &[String],
        strength: Strength,
        budget: &Budget,
        watcher: Watcher<String>,
    ) -> Ranking<String>;
}

/// Wraps a game, so that the methods of [`AnyPosition`] do not clash with their namesakes on the game.
pub(super) struct Position<G>(pub G);

impl<G: Engine> Position<G> {
    fn candidates(&self, only: &[String]) -> Vec<G::Move> {
        let legal = self.0.legal();
        if only.is_empty() {
            return legal;
        }

        let only: HashSet<&String> = only.iter().collect();
        let wanted: Vec<_> =
            legal.iter().filter(|chosen| only.contains(&chosen.to_string())).cloned().collect();
        if wanted.is_empty() { legal } else { wanted }
    }
}

impl<G: Engine> AnyPosition for Position<G> {
    fn board(&self) -> String {
        self.0.board()
    }

    fn phase(&self) -> &'static str {
        self.0.phase()
    }

    fn dice(&self) -> Option<[u8; 2]> {
        self.0.dice()
    }

    fn turn(&self) -> Option<Side> {
        self.0.turn()
    }

    fn legal_spellings(&self, texts: &[String]) -> Vec<Option<String>> {
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let found = self.0.find_among(&self.0.legal(), &texts);
        found.iter().map(|legal| legal.as_ref().map(ToString::to_string)).collect()
    }

    fn allowance(&self, time: TimeLeft) -> Allowance {
        self.0.allowance(time)
    }

    fn baseline(&self, only: &[String]) -> String {
        let candidates = self.candidates(only);
        candidates[self.0.baseline(&candidates)].to_string()
    }

    fn search(
        &self,
        only: &[String],
        strength: Strength,
        budget: &Budget,
        watcher: Watcher<String>,
    ) -> Ranking<String> {
        let translator = watcher.map(|watcher| move |so_far| watcher(in_notation(so_far)));
        let watcher = translator.as_ref().map(|translator| translator as _);
        in_notation(choice::rank(strength, &self.0, &self.candidates(only), budget, watcher))
    }
}

fn in_notation<M: ToString>(
    Ranking { moves, depth, nodes, noise, ownership }: Ranking<M>,
) -> Ranking<String> {
    let written = |ranked: &Ranked<M>| Ranked {
        chosen: ranked.chosen.to_string(),
        score: ranked.score,
        points: ranked.points,
        visits: ranked.visits,
        endings: ranked.endings,
        win_probability: ranked.win_probability,
        exact: ranked.exact,
        line: ranked.line.iter().map(ToString::to_string).collect(),
    };
    Ranking { moves: moves.iter().map(written).collect(), depth, nodes, noise, ownership }
}
