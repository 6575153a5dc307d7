//! The web page: the files of `web/`, embedded in the binary. They use only the public API.

use actix_web::HttpResponse;
use actix_web::http::header;
use actix_web::web::{self, Bytes};
use rust_embed::Embed;
use utoipa_swagger_ui::SwaggerUi;

/// Scripts and styles come only from these files, so a bot's name or reply can never run.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const INDEX: &str = include_str!("../../web/index.html");
const API_PAGE: &str = include_str!("../../web/docs.html");

#[derive(Embed)]
#[folder = "web/assets"]
struct Assets;

pub(super) fn configure(config: &mut web::ServiceConfig) {
    add_file(config, "/", Bytes::from(INDEX));
    for name in Assets::iter() {
        let file = Assets::get(&name).expect("a listed file is embedded");
        add_file(config, &format!("/assets/{name}"), Bytes::from_owner(file.data));
    }

    // Swagger UI sets styles of its own, which the policy would refuse.
    let api_page = || async { HttpResponse::Ok().content_type(media_type("")).body(API_PAGE) };
    config.service(web::resource("/docs/").get(api_page).head(api_page)).service(api_browser());
}

/// Serves Swagger UI from the binary. By default it would send the spec's address to an online validator.
fn api_browser() -> SwaggerUi {
    let config = utoipa_swagger_ui::Config::from("../openapi.json").validator_url("none").use_base_layout();
    SwaggerUi::new("/docs/{_:.*}").config(config)
}

fn add_file(config: &mut web::ServiceConfig, path: &str, content: Bytes) {
    let media_type = media_type(path);
    let serve = move || std::future::ready(reply(media_type, content.clone()));
    config.service(web::resource(path).get(serve.clone()).head(serve));
}

fn reply(media_type: &'static str, content: Bytes) -> HttpResponse {
    HttpResponse::Ok()
        .content_type(media_type)
        .insert_header((header::CONTENT_SECURITY_POLICY, POLICY))
        .insert_header((header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        // After an upgrade, a cached module must not meet a newer one.
        .insert_header((header::CACHE_CONTROL, "no-cache"))
        .body(content)
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    }
}
