//! Liveness, metrics, the spec and its browser.

use actix_web::http::header;
use actix_web::{HttpResponse, web};
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::server::Service;

/// Check that the service is alive
#[utoipa::path(get, path = "/healthz", operation_id = "health", tag = "service",
    responses((status = 200, description = "It is.", body = String, content_type = "text/plain", example = "ok")))]
pub(super) async fn health() -> &'static str {
    "ok"
}

/// Get the Prometheus metrics
#[utoipa::path(get, path = "/metrics", operation_id = "metrics", tag = "service",
    responses((status = 200, description = "The metrics.", body = String, content_type = "text/plain")))]
pub(super) async fn metrics(service: web::Data<Service>) -> HttpResponse {
    let refereed = service.config.limits.refereed as usize - service.refereeing.available_permits();
    let text = service.metrics.render(service.referee.pool.load(), refereed);
    HttpResponse::Ok().content_type("text/plain; version=0.0.4; charset=utf-8").body(text)
}

pub(super) async fn openapi() -> HttpResponse {
    HttpResponse::Ok().content_type("application/json").body(super::spec::json())
}

pub(super) async fn docs() -> HttpResponse {
    HttpResponse::TemporaryRedirect().insert_header((header::LOCATION, "docs/")).finish()
}

/// Swagger UI, from the binary. Left alone, it would send the spec's address to an online validator.
pub(super) fn api_browser() -> SwaggerUi {
    SwaggerUi::new("/docs/{_:.*}")
        .config(Config::from("../openapi.json").validator_url("none").use_base_layout())
}
