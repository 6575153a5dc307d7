//! A bound on the work that one bot's bytes can cause.
//!
//! A reply's body has a limit of its own, but HTTP and TLS both let a server send without end before it, as
//! with `100 Continue`. So the bytes are counted where they leave the socket.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;

/// How much is read for one call. It has room for the longest reply, with its head and a TLS handshake.
pub(super) const MAX_CALL_BYTES: usize = 192 << 10;
/// After it has read this much, a connection lets the other calls have the thread.
const BYTES_IN_A_ROW: usize = 4 << 10;

/// Counts the bytes that a connection has read in its present call.
#[derive(Clone, Default)]
pub(super) struct Meter(Arc<AtomicUsize>);

impl Meter {
    pub(super) fn reset(&self) {
        self.0.store(0, Relaxed);
    }

    pub(super) fn is_spent(&self) -> bool {
        self.0.load(Relaxed) >= MAX_CALL_BYTES
    }
}

/// A socket that is not read any further once its meter is spent, so that the call runs out of time.
pub(super) struct Metered {
    socket: TcpStream,
    meter: Meter,
    read_in_a_row: usize,
}

impl Metered {
    pub(super) fn new(socket: TcpStream, meter: Meter) -> Metered {
        Metered { socket, meter, read_in_a_row: 0 }
    }
}

impl AsyncRead for Metered {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        if self.meter.is_spent() {
            return Poll::Pending;
        }
        if self.read_in_a_row >= BYTES_IN_A_ROW {
            self.read_in_a_row = 0;
            cx.waker().wake_by_ref();
            return Poll::Pending;
        }

        let mut part = ReadBuf::new(buffer.initialize_unfilled_to(buffer.remaining().min(BYTES_IN_A_ROW)));
        ready!(Pin::new(&mut self.socket).poll_read(cx, &mut part))?;
        let read = part.filled().len();
        buffer.advance(read);
        self.meter.0.fetch_add(read, Relaxed);
        self.read_in_a_row += read;
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Metered {
    fn poll_write(mut self: Pin<&mut Self>, cx: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.socket).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.socket).poll_shutdown(cx)
    }
}
