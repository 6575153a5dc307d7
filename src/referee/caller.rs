//! One HTTP call to a bot, bounded in time and size.

use std::error::Error;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use reqwest::{Client, Request, Response, StatusCode};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::address::AddressRule;
use super::turn::Failure;
use crate::wire::referee::FaultCode;

const LONGEST_REPLY: usize = 64 << 10;

/// What came of a call. The time is the bot's alone: waiting for a connection slot is not in it.
pub(super) struct Call {
    pub taken: Duration,
    /// As much as came back.
    pub body: Vec<u8>,
    pub failure: Option<Failure>,
}

#[derive(Clone)]
pub(crate) struct Caller {
    /// Keeps its connections open between calls.
    pooled: Client,
    /// For the retry, which must not meet a second stale connection.
    fresh: Client,
    rule: AddressRule,
    slots: Arc<Semaphore>,
}

/// The system's certificate authorities and Mozilla's, so that a bare container works too.
static TLS: LazyLock<rustls::ClientConfig> = LazyLock::new(|| {
    let mut roots = rustls::RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds with no cmake")]
    let provider = rustls::crypto::ring::default_provider();
    rustls::ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .expect("ring has the default versions")
        .with_root_certificates(roots)
        .with_no_client_auth()
});

impl Caller {
    /// `slots` bounds the calls that are under way at once.
    pub(crate) fn new(rule: AddressRule, slots: Arc<Semaphore>) -> Caller {
        let client = |idle_connections| {
            // A proxy or a redirect would take the call past the address rule.
            Client::builder()
                .no_proxy()
                .redirect(reqwest::redirect::Policy::none())
                .dns_resolver(rule.clone())
                .tls_backend_preconfigured(TLS.clone())
                .retry(reqwest::retry::never())
                .pool_max_idle_per_host(idle_connections)
                .pool_idle_timeout(Duration::from_secs(15))
                .user_agent(concat!("outflank/", env!("CARGO_PKG_VERSION")))
                .http1_title_case_headers()
                .build()
                .expect("the client's settings are valid")
        };
        Caller { pooled: client(64), fresh: client(0), rule, slots }
    }

    pub(super) fn rule(&self) -> &AddressRule {
        &self.rule
    }

    /// A connection that fails before any reply is tried once more, inside the same time.
    pub(super) async fn call(
        &self,
        request: impl Fn(&Client) -> reqwest::Result<Request>,
        allowance: Duration,
    ) -> Call {
        // Neither building the request nor waiting for a slot is on the bot's clock.
        let first_try = request(&self.pooled);
        let _slot = self.slots.acquire().await;
        let began = Instant::now();

        let mut body = Vec::new();
        let exchange = async {
            let response = self.send(first_try, &request).await.map_err(|error| {
                Failure::new(FaultCode::Unreachable, format!("The call failed: {}", root_cause(error)))
            })?;

            let status = response.status();
            if status.is_success() {
                return read_body(response, &mut body).await;
            }

            // The status is the fault, whatever becomes of the text that explains it.
            let half_the_rest = allowance.saturating_sub(began.elapsed()) / 2;
            let _ = timeout(half_the_rest, read_body(response, &mut body)).await;
            Err(bad_status(status))
        };

        let failure = match timeout(allowance, exchange).await {
            Ok(outcome) => outcome.err(),
            Err(_) => {
                let cause = format!("No whole reply came within {} ms", allowance.as_millis());
                Some(Failure::new(FaultCode::Timeout, cause))
            }
        };
        Call { taken: began.elapsed(), body, failure }
    }

    async fn send(
        &self,
        first_try: reqwest::Result<Request>,
        request: impl Fn(&Client) -> reqwest::Result<Request>,
    ) -> reqwest::Result<Response> {
        match self.pooled.execute(first_try?).await {
            Ok(response) => Ok(response),
            // Boxed, so that every call's future does not carry room for a second one.
            Err(_) => Box::pin(self.fresh.execute(request(&self.fresh)?)).await,
        }
    }
}

/// Adds to `body` as the reply comes, so that a fault can quote the part that did.
async fn read_body(mut response: Response, body: &mut Vec<u8>) -> Result<(), Failure> {
    let broke_off =
        |error| Failure::new(FaultCode::BadReply, format!("The reply broke off: {}", root_cause(error)));

    while let Some(chunk) = response.chunk().await.map_err(broke_off)? {
        body.extend_from_slice(&chunk);
        if body.len() > LONGEST_REPLY {
            let cause = format!("The reply is longer than {} KiB", LONGEST_REPLY >> 10);
            return Err(Failure::new(FaultCode::BadReply, cause));
        }
    }
    Ok(())
}

fn bad_status(status: StatusCode) -> Failure {
    let advice =
        if status.is_redirection() { "; redirects are not followed, so give the final URL" } else { "" };
    Failure::new(FaultCode::HttpStatus, format!("The status is {status}, not 200{advice}"))
}

/// The innermost cause, since the outer ones only say that a request failed, and to which URL.
fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let mut cause: &dyn Error = &error;
    while let Some(source) = cause.source() {
        cause = source;
    }
    cause.to_string()
}
