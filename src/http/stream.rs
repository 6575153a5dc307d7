//! Replying to a long request with its report alone, or as an NDJSON stream of what happens on the way.

use std::io::Write;
use std::time::Duration;

use actix_web::HttpResponse;
use actix_web::http::header::{ACCEPT, CACHE_CONTROL, HeaderName, HeaderValue};
use actix_web::web::Bytes;
use futures_util::{FutureExt, Stream, StreamExt, stream};
use outflank_arena::pool::memory::Reservation;
use outflank_arena::referee::Observer;
use outflank_arena::wire::stream::Line;
use outflank_arena::wire::{Problem, json};
use serde::Serialize;
use tokio::sync::{mpsc, watch};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::call::Call;
use super::download;
use super::reply::Reply;
use crate::ops::Context;

const NDJSON: &str = "application/x-ndjson";
/// While more than this many bytes of a stream are unread, no new game starts.
const MAX_BACKLOG_BYTES: usize = 1 << 20;

/// Replies with the report of `work`, which calls bots.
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
    if !is_wanted(&call) {
        return report(call, work).await;
    }

    let (feed, lines) = Feed::new(&call);
    let outcome = begin(&mut call, Some(feed), work)?;
    Ok(streamed(&call, lines, outcome))
}

/// Streams the engine's `work`, which runs on this worker. The reply begins with its first line, so a refusal
/// that comes before any has its own status.
pub(super) async fn of_engine<R: Serialize + Send + 'static>(
    mut call: Call,
    work: impl AsyncFnOnce(&Context, &Feed, &mut Reservation) -> Result<R, Problem> + 'static,
) -> Reply {
    let (feed, lines) = Feed::new(&call);
    let mut has_lines = feed.backlog.subscribe();
    let mut memory = call.take_memory();
    let caller = call.caller.clone();
    let task = AbortOnDropHandle::new(actix_rt::spawn(async move {
        let report = tokio::select! {
            report = work(&caller.context, &feed, &mut memory) => report?,
            problem = count_backlog(Some(&feed), caller.context.pool().empty_reservation()) => return Err(problem),
        };
        Ok((report, memory))
    }));

    let mut outcome = async { task.await.map_err(|_| Problem::internal())? }.boxed_local();
    tokio::select! {
        biased;
        _ = has_lines.changed() => {}
        ended = &mut outcome => outcome = std::future::ready(Ok(ended?)).boxed_local(),
    }
    Ok(streamed(&call, lines, outcome))
}

/// Whether the caller accepts a stream.
pub(super) fn is_wanted(call: &Call) -> bool {
    call.header(ACCEPT).to_ascii_lowercase().contains(NDJSON)
}

/// Makes the response. Dropping its body drops `outcome`, which stops the work.
fn streamed<R: Serialize + Send + 'static>(
    call: &Call,
    lines: impl Stream<Item = Bytes> + 'static,
    outcome: impl Future<Output = Result<(R, Reservation), Problem>> + 'static,
) -> HttpResponse {
    let body = lines.chain(stream::once(outcome).flat_map(last_line));
    let mut response = download::streamed(&call.request, NDJSON, body);
    let headers = response.headers_mut();
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    // This header tells nginx to pass each line on at once.
    headers.insert(HeaderName::from_static("x-accel-buffering"), HeaderValue::from_static("no"));
    response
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
    let caller = call.caller.clone();
    let permit = call.service().gate.enter()?;

    Ok(call.service().referee_threads.run(async move || {
        let _permit = permit;
        let report = tokio::select! {
            report = work(&caller.context, &feed, &mut memory) => report?,
            problem = count_backlog(feed.as_ref(), caller.context.pool().empty_reservation()) => return Err(problem),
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
#[derive(Clone)]
pub(super) struct Feed {
    lines: mpsc::UnboundedSender<Bytes>,
    /// The bytes that are written and not yet read.
    backlog: watch::Sender<usize>,
}

impl Feed {
    /// Returns both ends of a stream.
    fn new(call: &Call) -> (Feed, impl Stream<Item = Bytes> + use<>) {
        let (sender, lines) = mpsc::unbounded_channel();
        let backlog = watch::Sender::new(0);
        let ping = Duration::from_millis(call.service().config.ping_ms.into());
        (Feed { lines: sender, backlog: backlog.clone() }, read_lines(lines, backlog, ping))
    }

    pub(super) fn send(&self, line: &impl Serialize) {
        let line = json::line(line).into_boxed_slice();
        self.backlog.send_modify(|bytes| *bytes += line.len());
        // With no reader, the work is about to be stopped anyway.
        let _ = self.lines.send(line.into());
    }
}

impl Observer for Feed {
    fn notify(&self, line: Line) {
        self.send(&line);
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
