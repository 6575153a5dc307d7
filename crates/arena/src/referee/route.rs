//! The way to a bot's server: its address, any proxy, and TLS.

use std::error::Error;
use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll};

use futures_util::future::BoxFuture;
use hyper::Uri;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::dns::Name;
use hyper_util::client::legacy::connect::proxy::Tunnel;
use hyper_util::client::proxy::matcher::Intercept;
use reqwest::dns::{Addrs, Resolve};
use rustls::pki_types::ServerName;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tower_service::Service;

use super::address::AddressRule;
use super::metered::{Meter, Metered};

pub(super) type AnyError = Box<dyn Error + Send + Sync>;

/// This trusts the system's certificate authorities and also Mozilla's, so that a bare container works too.
pub(super) static TLS: LazyLock<TlsConnector> = LazyLock::new(|| {
    let mut roots = rustls::RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds with no cmake")]
    let provider = rustls::crypto::ring::default_provider();
    let config = rustls::ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .expect("ring has the default versions")
        .with_root_certificates(roots)
        .with_no_client_auth();
    Arc::new(config).into()
});

/// A connection's bytes, with or without TLS.
pub(super) trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<S: AsyncRead + AsyncWrite + Send + Unpin> Stream for S {}

/// How one server is reached.
pub(super) struct Route {
    /// The server's scheme, host and port.
    pub server: Uri,
    pub rule: AddressRule,
    pub proxy: Option<Intercept>,
}

impl Route {
    fn is_tls(&self) -> bool {
        self.server.scheme_str() == Some("https")
    }

    /// Returns the proxy, if it is sent the requests themselves. One for HTTPS only opens a tunnel.
    pub(super) fn forwarding_proxy(&self) -> Option<&Intercept> {
        self.proxy.as_ref().filter(|_| !self.is_tls())
    }

    /// Connects to the server. All that it sends counts on `meter`.
    pub(super) async fn open(&self, meter: Meter) -> Result<Box<dyn Stream>, AnyError> {
        let socket = Metered::new(self.connect().await?, meter);
        if !self.is_tls() {
            return Ok(Box::new(socket));
        }

        let host = self.server.host().unwrap_or_default().trim_matches(['[', ']']);
        Ok(Box::new(TLS.connect(ServerName::try_from(host.to_owned())?, socket).await?))
    }

    async fn connect(&self) -> Result<TcpStream, AnyError> {
        let Some(proxy) = &self.proxy else {
            return Ok(connector(self.rule.clone()).call(self.server.clone()).await?.into_inner());
        };
        if proxy.uri().scheme_str() != Some("http") {
            return Err("only an http:// proxy can be used".into());
        }

        // The proxy is the user's own choice, so it may be at any address.
        let mut to_proxy = connector(AddressRule::anywhere());
        if !self.is_tls() {
            return Ok(to_proxy.call(proxy.uri().clone()).await?.into_inner());
        }
        let mut tunnel = Tunnel::new(proxy.uri().clone(), to_proxy);
        if let Some(credentials) = proxy.basic_auth() {
            tunnel = tunnel.with_auth(credentials.clone());
        }
        Ok(tunnel.call(self.server.clone()).await?.into_inner())
    }
}

fn connector(rule: AddressRule) -> HttpConnector<AllowedAddresses> {
    let mut connector = HttpConnector::new_with_resolver(AllowedAddresses(rule));
    connector.enforce_http(false);
    connector.set_nodelay(true);
    connector
}

/// Looks up a name, and gives only the addresses that the rule allows.
#[derive(Clone)]
struct AllowedAddresses(AddressRule);

impl Service<Name> for AllowedAddresses {
    type Response = Addrs;
    type Error = AnyError;
    type Future = BoxFuture<'static, Result<Addrs, AnyError>>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Result<(), AnyError>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, name: Name) -> Self::Future {
        let rule = self.0.clone();
        Box::pin(async move { rule.resolve(name.as_str().parse()?).await })
    }
}
