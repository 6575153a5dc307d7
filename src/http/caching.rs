//! Which of the engine's replies a cache may keep, and how it checks that one still holds.

use std::sync::Arc;

use actix_web::http::Method;
use actix_web::http::header::{CACHE_CONTROL, ETAG, EntityTag, Header, HeaderValue, IfNoneMatch, VARY};
use actix_web::{HttpMessage, HttpRequest, HttpResponse};
use outflank_arena::wire::Problem;
use sha2::{Digest, Sha256};

use super::callers::Holder;
use super::reply::Reply;

/// After this long a cache has to ask again, so this is how long an old release's answers can outlive it. Asking
/// costs no search.
const FRESH: &str = "max-age=3600";
/// A shared cache would answer callers that have no key.
const FRESH_FOR_ONE_CALLER: &str = "private, max-age=3600";

/// What caches are told of one reply.
pub(super) enum Caching {
    /// No cache keeps the reply to a `POST`, so it is told nothing.
    NotApplicable,
    Never,
    /// The reply is the same for as long as this tag is. The tag is weak, since the time taken differs.
    Tagged {
        tag: EntityTag,
        needs_key: bool,
    },
}

impl Caching {
    pub(super) fn of(request: &HttpRequest, is_repeatable: bool) -> Caching {
        if request.method() == Method::POST {
            return Caching::NotApplicable;
        } else if !is_repeatable {
            return Caching::Never;
        }

        let parts =
            [env!("CARGO_PKG_VERSION"), outflank_engines::DIGEST, request.path(), request.query_string()];
        let digest = Sha256::digest(parts.join(" "));
        let tag = EntityTag::new_weak(digest[..16].iter().map(|byte| format!("{byte:02x}")).collect());
        let needs_key = request.extensions().get::<Arc<Holder>>().is_some_and(|holder| !holder.is_anonymous);
        Caching::Tagged { tag, needs_key }
    }

    /// Whether the caller has the reply already, and so needs only a 304.
    pub(super) fn is_held(&self, request: &HttpRequest) -> bool {
        match (self, IfNoneMatch::parse(request)) {
            (Caching::Tagged { tag, .. }, Ok(IfNoneMatch::Items(held))) => {
                held.iter().any(|held| held.weak_eq(tag))
            }
            (Caching::Tagged { .. }, Ok(IfNoneMatch::Any)) => true,
            _ => false,
        }
    }

    pub(super) fn not_modified(self) -> Reply {
        self.apply(HttpResponse::NotModified().finish())
    }

    pub(super) fn apply(self, mut response: HttpResponse) -> Reply {
        let headers = response.headers_mut();
        match self {
            Caching::NotApplicable => {}
            Caching::Never => _ = headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store")),
            Caching::Tagged { tag, needs_key } => {
                headers.insert(ETAG, tag.to_string().try_into().map_err(|_| Problem::internal())?);
                headers.insert(
                    CACHE_CONTROL,
                    HeaderValue::from_static(if needs_key { FRESH_FOR_ONE_CALLER } else { FRESH }),
                );
                // A caller who asks for a stream must not be given the plain reply.
                headers.insert(VARY, HeaderValue::from_static("Accept"));
            }
        }
        Ok(response)
    }
}
