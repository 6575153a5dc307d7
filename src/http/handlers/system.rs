//! The routes about the server itself.

use actix_web::http::header;
use actix_web::{HttpResponse, web};
use outflank_arena::wire::catalog::Catalog;

use crate::http::call::Call;
use crate::http::service::Service;
use crate::ops;

/// List the games, levels and limits
#[utoipa::path(get, path = "/v1/games", operation_id = "listGames", tag = "service",
    responses((status = 200, description = "What this server offers.", body = Catalog)))]
pub(crate) async fn catalog(call: Call<()>) -> HttpResponse {
    HttpResponse::Ok().json(ops::catalog::catalog(call.context()))
}

/// Check that the service is alive
#[utoipa::path(get, path = "/healthz", operation_id = "health", tag = "service",
    responses((status = 200, description = "It is.", body = String, content_type = "text/plain", example = "ok")))]
pub(crate) async fn health() -> &'static str {
    "ok"
}

/// Get the Prometheus metrics
#[utoipa::path(get, path = "/metrics", operation_id = "metrics", tag = "service",
    responses((status = 200, description = "The metrics.", body = String, content_type = "text/plain")))]
pub(crate) async fn metrics(service: web::Data<Service>) -> HttpResponse {
    let pool = service.context.pool();
    let text = service.metrics.render(
        &service.callers,
        &[
            ("searches", "Searches that run or wait", pool.load()),
            ("refereed", "Refereed games, tournaments and checks under way", service.gate.under_way()),
            ("connections", "Open connections from callers", service.connections.count()),
            ("reserved_bytes", "Memory that requests have reserved", pool.memory.reserved()),
            ("allowance_bytes", "Memory that requests may reserve", pool.memory.size()),
        ],
    );
    HttpResponse::Ok().content_type("text/plain; version=0.0.4; charset=utf-8").body(text)
}

pub(crate) async fn openapi(service: web::Data<Service>) -> HttpResponse {
    HttpResponse::Ok().content_type("application/json").body((service.spec)())
}

/// Redirects to `docs/`, because the API browser's links are relative to that folder.
pub(crate) async fn docs() -> HttpResponse {
    HttpResponse::TemporaryRedirect().insert_header((header::LOCATION, "docs/")).finish()
}
