//! The web page: static files in the binary, which use only the public API.

use actix_web::http::header;
use actix_web::{HttpResponse, web};

/// Scripts and styles come only from these files, so a bot's name or reply can never run.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Each file's path on the server, and its text.
macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[
            ("/", include_str!("assets/index.html")),
            $((concat!("/assets/", $name), include_str!(concat!("assets/", $name)))),*
        ]
    };
}

const FILES: &[(&str, &str)] = files![
    "arena/bots.js",
    "arena/detail.js",
    "arena/live.js",
    "arena/results.js",
    "arena/run.js",
    "arena/tables.js",
    "arena/view.js",
    "icon.svg",
    "main.js",
    "play/board.js",
    "play/marks.js",
    "play/opponent.js",
    "play/picking.js",
    "play/view.js",
    "replay/files.js",
    "replay/graph.js",
    "replay/opener.js",
    "replay/view.js",
    "shared/address.js",
    "shared/alert.js",
    "shared/api.js",
    "shared/dom.js",
    "shared/latest.js",
    "shared/log.js",
    "shared/panels.js",
    "shared/settings.js",
    "shared/tab.js",
    "shared/words.js",
    "style/arena.css",
    "style/base.css",
    "style/game.css",
];

pub(super) fn configure(config: &mut web::ServiceConfig) {
    for &(path, text) in FILES {
        let serve = move || async move { reply(path, text) };
        config.service(web::resource(path).get(serve).head(serve));
    }
}

fn reply(path: &str, text: &'static str) -> HttpResponse {
    HttpResponse::Ok()
        .content_type(media_type(path))
        .insert_header((header::CONTENT_SECURITY_POLICY, POLICY))
        .insert_header((header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        // After an upgrade, a cached module must not meet a newer one.
        .insert_header((header::CACHE_CONTROL, "no-cache"))
        .body(text)
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    }
}
