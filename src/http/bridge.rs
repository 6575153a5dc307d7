//! Serving one player as a bot URL, in both bot protocols and at every path.

use std::io;
use std::net::SocketAddr;

use actix_web::dev::Server;
use actix_web::http::header::{CONTENT_TYPE, HeaderName, ORIGIN};
use actix_web::{App, HttpRequest, HttpResponse, HttpServer, web};
use outflank_arena::wire::{ErrorCode, Problem, json};

use super::hosts::{HostName, HostRule};
use super::reply::{self, Reply};
use super::request::{self, header, media_type};
use crate::ops::Context;
use crate::ops::bot::FragmentRequest;
use crate::ops::bridge::{self, Bridge};

const MAX_BODY_BYTES: usize = 4 << 20;
const FETCH_SITE: HeaderName = HeaderName::from_static("sec-fetch-site");

/// Binds the address. The server runs when it is awaited.
pub(crate) fn bind(bridge: Bridge, address: &str, hosts: HostRule) -> io::Result<(Server, SocketAddr)> {
    let bridge = web::Data::new(bridge);
    let hosts = web::Data::new(hosts);
    let context = web::Data::new(Context::local());
    let app = move || {
        App::new()
            .app_data(bridge.clone())
            .app_data(hosts.clone())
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

/// Refuses what a web page could send. A bridge serves referees, and has no page of its own.
fn check_caller(request: &HttpRequest, hosts: &HostRule) -> Result<(), Problem> {
    // A site can point only a name at this machine, so a referee may call it by any of its addresses.
    if !matches!(HostName::of(request), Some(HostName::Address(_))) {
        hosts.check(request)?;
    }

    // A browser puts `Origin` on every POST. It marks a page's GET too, and an address that was typed as `none`.
    if request.headers().contains_key(ORIGIN) || !matches!(header(request, FETCH_SITE), "" | "none") {
        return Err(Problem::new(ErrorCode::Forbidden, "A bridge does not answer a web page."));
    }
    // Neither protocol uses this type, which is how a page sends JSON to another site without asking it first.
    if media_type(request).eq_ignore_ascii_case("text/plain") {
        let detail = "A bridge takes `Content-Type: application/json`, or a form.";
        return Err(Problem::new(ErrorCode::UnsupportedMediaType, detail));
    }
    Ok(())
}

async fn answer(
    request: HttpRequest,
    body: web::Bytes,
    bridge: web::Data<Bridge>,
    context: web::Data<Context>,
    hosts: web::Data<HostRule>,
) -> Reply {
    check_caller(&request, &hosts)?;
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
