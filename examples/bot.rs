//! A Reversi bot in the json protocol, which looks ahead with Outflank's rules: cargo run --example bot [PORT]
//!
//! In a crate of your own, depend on actix-web, serde, serde_json, and outflank with `default-features = false`.

use actix_web::error::ErrorBadRequest;
use actix_web::{App, HttpServer, web};
use outflank::game::{Record, Refusal, Setup, Side};
use outflank::reversi::Reversi;
use serde_json::{Value, json};

#[derive(serde::Deserialize)]
struct Request {
    board: String,
    turn: Side,
}

/// The move that leaves the opponent the fewest replies. Your idea goes here.
fn choose(Request { board, turn }: Request) -> Result<Value, Refusal> {
    let game = Record::<Reversi>::start(&Setup::from_board(board, turn))?;
    let mut choices = Vec::new();
    for candidate in game.legal() {
        let mut next = game.clone();
        next.play(turn, candidate)?;
        let replies = if next.turn() == Some(!turn) { next.legal().len() } else { 0 };
        choices.push((replies, candidate.to_string()));
    }

    let (replies, chosen) = choices.into_iter().min().unwrap_or((0, "resign".to_owned()));
    Ok(json!({"move": chosen, "depth": 1, "comment": format!("leaves {replies} replies")}))
}

#[actix_web::main]
async fn main() -> std::io::Result<()> {
    let port = std::env::args().nth(1).unwrap_or("9000".to_owned());
    let answer =
        async |request: web::Json<Request>| choose(request.0).map(web::Json).map_err(ErrorBadRequest);
    let app = move || App::new().route("/", web::post().to(answer));
    HttpServer::new(app).bind(format!("127.0.0.1:{port}"))?.run().await
}
