//! Sending a long reply a piece at a time, so that it is never whole in memory, and a stalled reader shows.

use std::convert::Infallible;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::time::Instant;

use actix_web::http::{ConnectionType, Version};
use actix_web::web::Bytes;
use actix_web::{HttpRequest, HttpResponse};
use futures_util::{Stream, StreamExt, stream};
use outflank_arena::pool::memory::Reservation;
use outflank_arena::wire::Problem;
use tokio::sync::mpsc;

use super::connections::{Connection, Phase, enter_phase};

const PIECE_BYTES: usize = 16 << 10;
const WRITER_STACK_BYTES: usize = 256 << 10;

/// Hands each piece to the connection, and waits while that has one to send.
pub(super) struct Pieces(mpsc::Sender<Bytes>);

impl Write for Pieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let piece = &bytes[..bytes.len().min(PIECE_BYTES)];
        self.0.blocking_send(Bytes::copy_from_slice(piece)).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Runs `write` on a thread of its own, and yields what it writes. `memory` stays reserved until that is
/// done. The thread ends, and drops what it holds, when the reader has gone.
pub(super) fn pieces(
    memory: Reservation,
    write: impl FnOnce(&mut BufWriter<Pieces>) -> io::Result<()> + Send + 'static,
) -> Result<impl Stream<Item = Bytes>, Problem> {
    let (sender, mut receiver) = mpsc::channel(2);
    let writer = move || {
        let mut out = BufWriter::with_capacity(PIECE_BYTES, Pieces(sender));
        // This is dropped before `out`, so the memory is free by the time that the reader sees the end.
        let _memory = memory;
        write(&mut out)
    };

    let started = std::thread::Builder::new().stack_size(WRITER_STACK_BYTES).spawn(writer);
    started.map_err(|_| Problem::overloaded("long replies"))?;
    Ok(stream::poll_fn(move |context| receiver.poll_recv(context)))
}

/// Marks its connection as idle when the reply has ended.
struct Sending(Option<Arc<Connection>>);

impl Drop for Sending {
    fn drop(&mut self) {
        enter_phase(self.0.as_ref(), Phase::Idle(Instant::now()));
    }
}

/// Makes a response of unknown length from `pieces`, and keeps the connection's phase up to date as they are
/// read.
pub(super) fn streamed(
    request: &HttpRequest,
    content_type: &'static str,
    pieces: impl Stream<Item = Bytes> + 'static,
) -> HttpResponse {
    // The next piece is asked for only when the last is nearly sent, so the time since then is the reader's.
    let sending = Sending(Connection::of(request).cloned());
    let mut pieces = pieces.boxed_local();
    let body = stream::poll_fn(move |context| {
        let next = pieces.poll_next_unpin(context);
        let phase = if next.is_ready() { Phase::Sending(Instant::now()) } else { Phase::Working };
        enter_phase(sending.0.as_ref(), phase);
        next.map(|piece| piece.map(Ok::<_, Infallible>))
    });

    let mut response = HttpResponse::Ok().content_type(content_type).streaming(body);
    // HTTP/1.0 has no chunks, so the end of the connection is the end of the reply.
    if request.version() == Version::HTTP_10 {
        response.head_mut().no_chunking(true);
        response.head_mut().set_connection_type(ConnectionType::Close);
    }
    response
}
