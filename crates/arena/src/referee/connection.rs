//! One HTTP/1.1 connection to a bot's server.
//!
//! A connection has no task of its own. It is read only while a call waits on it, so a server can cause no
//! work between calls. Whatever it sends meanwhile makes the connection unfit for the next call.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::Context;

use hyper::body::{Bytes, Incoming};
use hyper::client::conn::http1;
use hyper::header::PROXY_AUTHORIZATION;
use hyper::{Request, Response, Uri};
use hyper_util::rt::TokioIo;

use super::metered::Meter;
use super::route::{AnyError, Route, Stream};

type Wire = http1::Connection<TokioIo<Box<dyn Stream>>, String>;

pub(super) struct Connection {
    sender: http1::SendRequest<String>,
    driver: Driver,
    pub meter: Meter,
}

/// The half of a connection that reads and writes, or `None` once it has closed.
struct Driver(Option<Pin<Box<Wire>>>);

impl Driver {
    /// Serves the connection until `work` is done. An error of the connection reaches `work` as its own.
    async fn serve<T>(&mut self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        poll_fn(|cx| {
            self.advance(cx);
            work.as_mut().poll(cx)
        })
        .await
    }

    fn advance(&mut self, cx: &mut Context) {
        self.0.take_if(|wire| wire.as_mut().poll(cx).is_ready());
    }
}

impl Connection {
    pub(super) async fn open(route: &Route) -> Result<Connection, AnyError> {
        let meter = Meter::default();
        let stream = TokioIo::new(route.open(meter.clone()).await?);
        let (sender, wire) = http1::Builder::new().title_case_headers(true).handshake(stream).await?;
        Ok(Connection { sender, driver: Driver(Some(Box::pin(wire))), meter })
    }

    /// Whether it can take another call: the server has neither closed it nor sent anything unasked.
    pub(super) async fn is_fit(&mut self) -> bool {
        self.meter.reset();
        self.driver.serve(self.sender.ready()).await.is_ok() && self.is_open()
    }

    pub(super) fn is_open(&self) -> bool {
        self.driver.0.is_some()
    }

    /// Sends a request, whose URI is a path and a query, and waits for the head of the response.
    pub(super) async fn send(
        &mut self,
        route: &Route,
        mut request: Request<String>,
    ) -> Result<Response<Incoming>, AnyError> {
        if let Some(proxy) = route.forwarding_proxy() {
            let mut whole = route.server.clone().into_parts();
            whole.path_and_query = request.uri().path_and_query().cloned();
            *request.uri_mut() = Uri::from_parts(whole)?;
            if let Some(credentials) = proxy.basic_auth() {
                request.headers_mut().insert(PROXY_AUTHORIZATION, credentials.clone());
            }
        }
        Ok(self.driver.serve(self.sender.send_request(request)).await?)
    }

    /// Returns the next piece of a response's body, or `None` at its end.
    pub(super) async fn next_piece(&mut self, body: &mut Incoming) -> hyper::Result<Option<Bytes>> {
        let next = poll_fn(|cx| hyper::body::Body::poll_frame(Pin::new(&mut *body), cx));
        let frame = self.driver.serve(next).await.transpose()?;
        Ok(frame.map(|frame| frame.into_data().unwrap_or_default()))
    }
}
