//! Replying to a request that calls bots, with its report alone or as an NDJSON stream.

use std::io::Write;
use std::time::Duration;

use actix_web::http::header::{ACCEPT, CACHE_CONTROL, HeaderName, HeaderValue};
use actix_web::web::Bytes;
use futures_util::{Stream, StreamExt, stream};
use outflank_arena::pool::memory::Reservation;
use outflank_arena::referee::Observer;
use outflank_arena::wire::stream::Line;
use outflank_arena::wire::{Problem, json};
use serde::Serialize;
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;

use super::call::Call;
use super::download;
use super::reply::Reply;
use crate::ops::Context;

const NDJSON: &str = "application/x-ndjson";
/// While more than this many bytes of a stream are unread, no new game starts.
const MAX_BACKLOG_BYTES: usize = 1 << 20;

/// Replies with the report of `work`.
pub(super) async fn report<R: Serialize + Send + 'static>(
    mut call: Call,
    work: impl AsyncFnOnce(&Context, &Option<Feed>, &mut Reservation) -> Result<R, Problem> + Send + 'static,
) -> Reply {
    let (report, memory) = begin(&mut call, None, work)?.await?;
    call.memory = memory;
    call.reply(report)
}

/// Replies with the report of `work`. A caller who accepts NDJSON first gets each line that the work feeds.
pub(super) async fn respond<R: Serialize + Send + 'static>(
    mut call: Call,
    work: impl AsyncFnOnce(&Context, &Option<Feed>, &mut Reservation) -> Result<R, Problem> + Send + 'static,
) -> Reply {
    if !call.header(ACCEPT).to_ascii_lowercase().contains(NDJSON) {
        return report(call, work).await;
    }

    let (sender, lines) = mpsc::unbounded_channel();
    let backlog = watch::Sender::new(0);
    let outcome = begin(&mut call, Some(Feed { lines: sender, backlog: backlog.clone() }), work)?;

    // Dropping the body drops `outcome`, which stops the work.
    let ping = Duration::from_millis(call.service().config.ping_ms.into());
    let body = read_lines(lines, backlog, ping).chain(stream::once(outcome).flat_map(last_line));

    let mut response = download::streamed(&call.request, NDJSON, body);
    let headers = response.headers_mut();
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    // This header tells nginx to pass each line on at once.
    headers.insert(HeaderName::from_static("x-accel-buffering"), HeaderValue::from_static("no"));
    Ok(response)
}

/// Begins the work on one of the referee's threads. It takes the request's memory, and gives it back with the report.
fn begin<R, W>(
    call: &mut Call,
    feed: Option<Feed>,
    work: W,
) -> Result<impl Future<Output = Result<(R, Reservation), Problem>> + use<R, W>, Problem>
where
    R: Send + 'static,
    W: AsyncFnOnce(&Context, &Option<Feed>, &mut Reservation) -> Result<R, Problem> + Send + 'static,
{
    let mut memory = call.take_memory();
    let service = call.service().clone().into_inner();
    let permit = service.gate.enter()?;

    Ok(call.service().referee_threads.run(async move || {
        let _permit = permit;
        let report = tokio::select! {
            report = work(&service.context, &feed, &mut memory) => report?,
            problem = count_backlog(feed.as_ref(), service.context.pool().empty_reservation()) => return Err(problem),
        };
        Ok((report, memory))
    }))
}

/// Keeps `memory` about as large as a stream's unread lines. It returns only when the memory is refused.
async fn count_backlog(feed: Option<&Feed>, mut memory: Reservation) -> Problem {
    let Some(feed) = feed else { return std::future::pending().await };
    let mut backlog = feed.backlog.subscribe();
    loop {
        let _ = backlog.changed().await;
        let bytes = *backlog.borrow();
        if let Err(problem) = memory.resize(bytes - bytes % (MAX_BACKLOG_BYTES / 8)).await {
            return problem;
        }
    }
}

/// Makes a stream's last line, which is `end` with the report or `error` with the problem.
fn last_line<R: Serialize + Send + 'static>(
    outcome: Result<(R, Reservation), Problem>,
) -> impl Stream<Item = Bytes> {
    let end = outcome.and_then(|(report, memory)| {
        download::pieces(memory, move |out| {
            serde_json::to_writer(&mut *out, &Line::End { report: &report })?;
            writeln!(out)
        })
    });
    match end {
        Ok(pieces) => pieces.left_stream(),
        Err(problem) => {
            let line: Line = Line::Error { problem: &problem };
            stream::iter([json::line(&line).into()]).right_stream()
        }
    }
}

/// The writing end of a stream. Writing never waits: backpressure acts only on the start of new games.
pub(super) struct Feed {
    lines: mpsc::UnboundedSender<Bytes>,
    /// The bytes that are written and not yet read.
    backlog: watch::Sender<usize>,
}

impl Observer for Feed {
    fn notify(&self, line: Line) {
        let line = json::line(&line).into_boxed_slice();
        self.backlog.send_modify(|bytes| *bytes += line.len());
        // With no reader, the work is about to be stopped anyway.
        let _ = self.lines.send(line.into());
    }

    async fn ready(&self) {
        let _ = self.backlog.subscribe().wait_for(|&bytes| bytes <= MAX_BACKLOG_BYTES).await;
    }
}

/// The reading end of a stream, which ends when the work has ended. After each `ping` of quiet it yields a
/// `ping` line, which keeps proxies from closing the connection.
fn read_lines(
    lines: mpsc::UnboundedReceiver<Bytes>,
    backlog: watch::Sender<usize>,
    ping: Duration,
) -> impl Stream<Item = Bytes> {
    stream::unfold((lines, backlog), move |(mut lines, backlog)| async move {
        let Ok(line) = timeout(ping, lines.recv()).await else {
            return Some((json::line(&Line::<()>::Ping).into(), (lines, backlog)));
        };
        let line = line?;
        backlog.send_modify(|bytes| *bytes -= line.len());
        Some((line, (lines, backlog)))
    })
}
