//! What a game supplies to be drawn, and the picture of a game in progress.

use outflank_rules::game::{Game, Record, Refusal};
use serde_json::{Map, Value};

use crate::svg::Picture;

/// The moment of a game that a picture is for.
pub enum View {
    /// The side to move is about to choose.
    NextMove,
    /// The other side has just chosen.
    LastMove,
    /// The side to move has clicked these spots.
    Clicked(Vec<String>),
}

/// A game whose positions can be drawn.
pub trait Drawable: Game {
    /// Draws the position, with the move that led to it marked, and a spot for each place to click.
    fn picture(&self, last: Option<&Self::Move>) -> Picture;

    /// Draws the position for the side that has just played `last`. This differs from [`Drawable::picture`]
    /// only in a game that draws its dice and its numbers for one side.
    fn picture_for_last_mover(&self, last: &Self::Move) -> Picture {
        self.picture(Some(last))
    }

    /// Draws the position once the first `spots` of a move have been clicked, in a game whose moves have
    /// steps to show.
    fn picture_in_move(&self, _spots: &[String]) -> Result<Picture, Refusal> {
        Ok(self.picture(None))
    }

    /// Draws the position as text for a terminal. The text has no empty line, which would end a GTP response.
    fn diagram(&self) -> String {
        self.board()
    }

    /// The spots of the picture that a person clicks, in order, to make a legal move: one sequence
    /// for each way of making it. A move with none is offered as a button.
    fn clicks(&self, chosen: &Self::Move) -> Vec<Vec<String>>;
}

/// Draws a game as an SVG document, whose metadata has each legal move's clicks as JSON.
pub fn svg<G: Drawable>(record: &Record<G>, view: &View, game_title: &str) -> Result<String, Refusal> {
    let title = match record.turn() {
        Some(side) => format!("{game_title}, {side} to move"),
        None => format!("{game_title}, game over"),
    };

    let game = record.game();
    let last_move = record.plies().last().map(|ply| &ply.played);
    let last_decision = matches!(view, View::LastMove).then(|| record.history().last()).flatten();
    let (mut picture, clicks) = match (view, last_decision) {
        (View::Clicked(spots), _) => (game.picture_in_move(spots)?, Map::new()),
        (_, Some((faced, ply))) => (game.picture_for_last_mover(&ply.played), clicks(&faced, faced.legal())),
        (_, None) => (game.picture(last_move), clicks(game, record.legal())),
    };
    picture.note("clicks", clicks);
    Ok(picture.finish(&title))
}

/// How to click each of these moves, by its notation.
fn clicks<G: Drawable>(game: &G, moves: Vec<G::Move>) -> Map<String, Value> {
    moves.iter().map(|chosen| (chosen.to_string(), game.clicks(chosen).into())).collect()
}
