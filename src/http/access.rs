//! Admission to the routes that call bots.

use std::sync::Arc;

use actix_web::HttpRequest;
use actix_web::http::header::{AUTHORIZATION, CONTENT_TYPE};
use outflank_arena::wire::{ErrorCode, Problem};
use sha2::{Digest, Sha256};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::config::Config;
use super::request::header;

/// Checks the token and the content type, and bounds the requests that are under way.
pub(super) struct Gate {
    token: Option<String>,
    capacity: usize,
    permits: Arc<Semaphore>,
}

impl Gate {
    pub(super) fn new(config: &Config) -> Gate {
        let capacity = config.limits.0.refereed as usize;
        Gate { token: config.token.clone(), capacity, permits: Arc::new(Semaphore::new(capacity)) }
    }

    pub(super) fn under_way(&self) -> usize {
        self.capacity - self.permits.available_permits()
    }

    /// Refuses a request that may not call bots. It looks only at the headers.
    pub(super) fn check(&self, request: &HttpRequest) -> Result<(), Problem> {
        if let Some(token) = &self.token
            && !bears_token(header(request, AUTHORIZATION), token)
        {
            let detail = "This route needs the server's token, as `Authorization: Bearer …`.";
            return Err(Problem::new(ErrorCode::Unauthorized, detail));
        }

        // A browser sends this type to another site only after a preflight, which these routes refuse.
        // So no other site's page can use them (cross-site request forgery).
        let media_type = header(request, CONTENT_TYPE).split(';').next().unwrap_or_default();
        if !media_type.trim().eq_ignore_ascii_case("application/json") {
            let detail = "This route needs `Content-Type: application/json`.";
            return Err(Problem::new(ErrorCode::UnsupportedMediaType, detail));
        }

        // A full server says so before the upload.
        self.enter().map(drop)
    }

    /// Takes a place among the requests under way. That happens once the body is read, so a stalled upload
    /// holds none.
    pub(super) fn enter(&self) -> Result<OwnedSemaphorePermit, Problem> {
        self.permits.clone().try_acquire_owned().map_err(|_| Problem::overloaded("refereed games"))
    }
}

fn bears_token(authorization: &str, token: &str) -> bool {
    let Some((scheme, given)) = authorization.split_once(' ') else { return false };
    // Hashes are compared, so the time taken says nothing about the token.
    scheme.eq_ignore_ascii_case("bearer") && Sha256::digest(given.trim()) == Sha256::digest(token.trim())
}
