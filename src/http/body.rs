//! Receiving request bodies, within bounds on their size, their time and their memory.

use std::time::{Duration, Instant};

use actix_web::HttpRequest;
use actix_web::dev::Payload;
use actix_web::http::header::{CONTENT_ENCODING, CONTENT_LENGTH};
use futures_util::StreamExt;
use outflank_arena::pool::memory::Reservation;
use outflank_arena::wire::{ErrorCode, Limits, Problem};

use super::connections::{Connection, Phase, enter_phase};
use super::request::header;
use super::threads::Threads;

/// A worker parses a body up to this size itself. A longer one goes to [`Parsers`].
pub(super) const MAX_INLINE_BODY_BYTES: usize = 64 << 10;
/// A request reserves no memory up to this size, because the estimate for each connection already covers it.
pub(super) const UNCOUNTED_BYTES: usize = 32 << 10;

/// Receives a body of at most `max_bytes`, which has to arrive within the limit `send_ms`.
///
/// `memory` grows as the bytes arrive, so a `Content-Length` alone reserves nothing.
pub(super) async fn receive(
    request: &HttpRequest,
    payload: &mut Payload,
    memory: &mut Reservation,
    max_bytes: usize,
    limits: &Limits,
) -> Result<Vec<u8>, Problem> {
    if !["", "identity"].contains(&header(request, CONTENT_ENCODING).trim().to_ascii_lowercase().as_str()) {
        let detail = "The body is compressed, as `Content-Encoding` says. Send it uncompressed.";
        return Err(Problem::new(ErrorCode::UnsupportedMediaType, detail));
    }
    let declared = header(request, CONTENT_LENGTH).parse().ok();
    check_size(declared.unwrap_or(0), max_bytes)?;

    let connection = Connection::of(request);
    let collect = async {
        let mut body = Vec::new();
        loop {
            enter_phase(connection, Phase::Receiving(Instant::now()));
            let Some(chunk) = payload.next().await else { return Ok(body) };
            let chunk =
                chunk.map_err(|cause| Problem::bad_request(format!("The body broke off: {cause}.")))?;

            let length = body.len() + chunk.len();
            check_size(length, max_bytes)?;
            if length > body.capacity() {
                let capacity = declared.unwrap_or(max_bytes).min(2 * length).max(length);
                if capacity > UNCOUNTED_BYTES {
                    memory.resize(capacity).await?;
                }
                body.reserve_exact(capacity - body.len());
            }
            body.extend_from_slice(&chunk);
        }
    };

    let send_ms = limits.send_ms;
    let body = tokio::time::timeout(Duration::from_millis(send_ms.into()), collect).await;
    enter_phase(connection, Phase::Working);
    body.map_err(|_| {
        Problem::new(ErrorCode::RequestTimeout, format!("The body did not arrive within {send_ms} ms."))
    })?
}

fn check_size(length: usize, max_bytes: usize) -> Result<(), Problem> {
    if length > max_bytes {
        let detail = format!("The body is larger than the {max_bytes} bytes that this route takes.");
        return Err(Problem::too_large(detail));
    }
    Ok(())
}

/// The two threads that parse all large bodies.
///
/// A body takes many times its size while it is parsed, and a thread's allocator keeps the memory that it has
/// freed, so few threads must do it. One takes the tournaments and files that exceed the limit `body_bytes`,
/// and the other takes the rest.
pub(super) struct Parsers {
    ordinary: Threads,
    longest: Threads,
}

impl Parsers {
    pub(super) fn new() -> Parsers {
        Parsers { ordinary: Threads::new(1), longest: Threads::new(1) }
    }

    pub(super) fn thread_for(&self, body: &[u8], limits: &Limits) -> &Threads {
        if body.len() <= limits.body_bytes as usize { &self.ordinary } else { &self.longest }
    }
}
