//! The web page.

pub(super) fn configure(_config: &mut actix_web::web::ServiceConfig) {}
