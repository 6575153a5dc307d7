//! Replies as NDJSON streams.

use std::convert::Infallible;
use std::rc::Rc;
use std::time::Duration;

use actix_web::HttpResponse;
use actix_web::rt::task::JoinHandle;
use actix_web::web::Bytes;
use serde::Serialize;
use tokio::sync::{mpsc, watch};

use crate::tournament::run::Audience;
use crate::wire::tournament::Line;
use crate::wire::{Problem, json};

pub(super) const NDJSON: &str = "application/x-ndjson";
/// With this many bytes unread, a reader has stalled.
const LONGEST_BACKLOG: usize = 1 << 20;
/// A reader that stays stalled this long is dropped.
const LONGEST_STALL: Duration = Duration::from_secs(60);

/// The writing end of a stream. Writing never waits, so it cannot cost a bot time.
#[derive(Clone)]
pub(super) struct Feed {
    lines: mpsc::UnboundedSender<Bytes>,
    backlog: Rc<watch::Sender<usize>>,
}

impl Feed {
    fn send(&self, line: &impl Serialize) {
        let line = json::line(line);
        self.backlog.send_modify(|bytes| *bytes += line.len());
        // With no reader, the work is about to be stopped anyway.
        let _ = self.lines.send(line.into());
    }

    async fn abandoned(&self) {
        let mut backlog = self.backlog.subscribe();
        loop {
            let _ = backlog.wait_for(|&bytes| bytes > LONGEST_BACKLOG).await;
            if tokio::time::timeout(LONGEST_STALL, self.caught_up()).await.is_err() {
                return;
            }
        }
    }
}

impl Audience for Feed {
    fn show(&self, line: Line) {
        self.send(&line);
    }

    async fn caught_up(&self) {
        let _ = self.backlog.subscribe().wait_for(|&bytes| bytes <= LONGEST_BACKLOG).await;
    }
}

/// Stops the work when the reply is dropped, which is when the caller has gone.
struct Work(JoinHandle<()>);

impl Drop for Work {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Streams what `work` shows, and then its report. The work is a task of its own, so it does not
/// wait for the socket.
pub(super) fn respond<R: Serialize>(
    ping: Duration,
    work: impl AsyncFnOnce(Feed) -> Result<R, Problem> + 'static,
) -> HttpResponse {
    let (lines, receiver) = mpsc::unbounded_channel();
    let feed = Feed { lines, backlog: Rc::new(watch::Sender::new(0)) };
    let backlog = feed.backlog.clone();
    let work = Work(actix_web::rt::spawn(async move {
        tokio::select! {
            outcome = work(feed.clone()) => match outcome {
                Ok(report) => feed.send(&Line::End { report: &report }),
                Err(problem) => feed.send(&serde_json::json!({"type": "error", "problem": problem})),
            },
            () = feed.abandoned() => {}
        }
    }));
    let body = futures_util::stream::unfold(
        (receiver, backlog, work),
        move |(mut receiver, backlog, work)| async move {
            let line = match tokio::time::timeout(ping, receiver.recv()).await {
                Ok(line) => line.inspect(|line| backlog.send_modify(|bytes| *bytes -= line.len()))?,
                Err(_) => json::line(&Line::<()>::Ping).into(),
            };
            Some((Ok::<_, Infallible>(line), (receiver, backlog, work)))
        },
    );
    // The second header tells nginx to pass each line on at once.
    HttpResponse::Ok()
        .content_type(NDJSON)
        .insert_header(("cache-control", "no-store"))
        .insert_header(("x-accel-buffering", "no"))
        .streaming(body)
}
