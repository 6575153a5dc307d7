//! Serving one player as a bot URL, in both bot protocols and at every path.

use std::io;
use std::net::SocketAddr;

use actix_web::dev::Server;
use actix_web::http::header::CONTENT_TYPE;
use actix_web::{App, HttpRequest, HttpResponse, HttpServer, web};
use outflank_arena::wire::json;

use super::reply::{self, Reply};
use super::request::{self, header};
use crate::ops::Context;
use crate::ops::bot::FragmentRequest;
use crate::ops::bridge::{self, Bridge};

const MAX_BODY_BYTES: usize = 4 << 20;

/// Binds the address. The server runs when it is awaited.
pub(crate) fn bind(bridge: Bridge, address: &str) -> io::Result<(Server, SocketAddr)> {
    let bridge = web::Data::new(bridge);
    let context = web::Data::new(Context::local());
    let app = move || {
        App::new()
            .app_data(bridge.clone())
            .app_data(context.clone())
            .app_data(web::PayloadConfig::new(MAX_BODY_BYTES))
            .default_service(web::to(answer))
    };

    let server = HttpServer::new(app)
        .workers(1)
        // Without this, a move is made for a caller that has gone.
        .h1_allow_half_closed(false)
        .tcp_nodelay(true)
        .shutdown_timeout(1)
        .bind(address)?;
    let address = server.addrs()[0];
    Ok((server.run(), address))
}

async fn answer(
    request: HttpRequest,
    body: web::Bytes,
    bridge: web::Data<Bridge>,
    context: web::Data<Context>,
) -> Reply {
    let is_form = request::is_form(&body, header(&request, CONTENT_TYPE));
    let Some(codec) = bridge.game_type.fragment.filter(|_| is_form) else {
        return Ok(HttpResponse::Ok().json(bridge::json_move(&context, &bridge, json::read(&body)?).await?));
    };

    // The last value of a field counts, so the form wins over the query.
    let fields = [request.query_string().as_bytes(), &body].join(&b'&');
    let [board, piece] = request::form_fields(&fields, ["board", "piece"]);
    let request = FragmentRequest {
        game_type: bridge.game_type,
        codec,
        board: board.as_deref(),
        piece: piece.as_deref(),
    };
    Ok(reply::fragment(bridge::fragment_move(&context, &bridge, request).await?))
}
