//! Replying to long work, with its report alone or as an NDJSON stream.

use std::convert::Infallible;
use std::rc::Rc;
use std::time::Duration;

use actix_web::http::header::{ACCEPT, CACHE_CONTROL};
use actix_web::rt::task::JoinHandle;
use actix_web::web::Bytes;
use actix_web::{HttpMessage, HttpResponse};
use serde::Serialize;
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;

use super::access::Permit;
use super::call::Call;
use super::reply;
use crate::ops::Context;
use crate::referee::Observer;
use crate::wire::stream::Line;
use crate::wire::{Problem, json};

const NDJSON: &str = "application/x-ndjson";
/// With this many bytes unread, a reader has stalled.
const LONGEST_BACKLOG: usize = 1 << 20;
/// A reader that stays stalled this long is dropped.
const LONGEST_STALL: Duration = Duration::from_secs(60);

/// Replies with the report of `work`. A caller who accepts NDJSON first gets each line that it feeds.
pub(super) async fn respond<R: Serialize>(
    call: Call,
    work: impl AsyncFnOnce(&Context, &Option<Feed>) -> Result<R, Problem> + 'static,
) -> Result<HttpResponse, Problem> {
    if !call.header(ACCEPT).to_ascii_lowercase().contains(NDJSON) {
        return reply::json(&work(call.context(), &None).await?);
    }

    let service = call.service().clone();
    let ping = Duration::from_millis(service.shared.config.ping_ms.into());
    // The work outlives the handler, and keeps the request's place while it does.
    let permit = call.request.extensions_mut().remove::<Permit>();

    let (sender, lines) = mpsc::unbounded_channel();
    let backlog = Rc::new(watch::Sender::new(0));
    let feed = Feed { lines: sender, backlog: backlog.clone() };

    // It is a task of its own, so that a bot's clock never runs while the socket is waited for.
    let task = actix_web::rt::spawn(async move {
        let _permit = permit;
        let observer = Some(feed.clone());
        tokio::select! {
            outcome = work(&service.context, &observer) => feed.end(outcome),
            () = feed.stalled_too_long() => {}
        }
    });

    let reader = Reader { lines, backlog, ping, task };
    let body = futures_util::stream::unfold(reader, async |mut reader| {
        let line = reader.next_line().await?;
        Some((Ok::<_, Infallible>(line), reader))
    });
    Ok(HttpResponse::Ok()
        .content_type(NDJSON)
        .insert_header((CACHE_CONTROL, "no-store"))
        // Tells nginx to pass each line on at once.
        .insert_header(("x-accel-buffering", "no"))
        .streaming(body))
}

/// The writing end of a stream. Writing never waits: backpressure acts only on the start of new games.
#[derive(Clone)]
pub(super) struct Feed {
    lines: mpsc::UnboundedSender<Bytes>,
    /// The bytes that are written and not yet read.
    backlog: Rc<watch::Sender<usize>>,
}

impl Feed {
    fn send(&self, line: &impl Serialize) {
        let line = json::line(line);
        self.backlog.send_modify(|bytes| *bytes += line.len());
        // With no reader, the work is about to be stopped anyway.
        let _ = self.lines.send(line.into());
    }

    fn end(&self, outcome: Result<impl Serialize, Problem>) {
        self.send(&match &outcome {
            Ok(report) => Line::End { report },
            Err(problem) => Line::Error { problem },
        });
    }

    async fn stalled_too_long(&self) {
        let mut backlog = self.backlog.subscribe();
        loop {
            let _ = backlog.wait_for(|&bytes| bytes > LONGEST_BACKLOG).await;
            if timeout(LONGEST_STALL, self.ready()).await.is_err() {
                return;
            }
        }
    }
}

impl Observer for Feed {
    fn notify(&self, line: Line) {
        self.send(&line);
    }

    async fn ready(&self) {
        let _ = self.backlog.subscribe().wait_for(|&bytes| bytes <= LONGEST_BACKLOG).await;
    }
}

/// The reading end, which is the reply's body. It is dropped when the caller has gone, which stops the work.
struct Reader {
    lines: mpsc::UnboundedReceiver<Bytes>,
    backlog: Rc<watch::Sender<usize>>,
    /// The quiet after which a `ping` line keeps proxies from closing the connection.
    ping: Duration,
    task: JoinHandle<()>,
}

impl Reader {
    /// `None` once the work has ended.
    async fn next_line(&mut self) -> Option<Bytes> {
        let Ok(line) = timeout(self.ping, self.lines.recv()).await else {
            return Some(json::line(&Line::<()>::Ping).into());
        };

        let line = line?;
        self.backlog.send_modify(|bytes| *bytes -= line.len());
        Some(line)
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.task.abort();
    }
}
