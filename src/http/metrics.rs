//! Prometheus metrics. Every label is from a fixed list, or is a key's name.

use std::cell::OnceCell;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use actix_web::http::StatusCode;
use prometheus_client::encoding::{EncodeLabelSet, prometheus_text};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use super::callers::{Callers, Holder};

#[derive(Clone, Debug, Hash, PartialEq, Eq, EncodeLabelSet)]
struct RequestLabels {
    route: &'static str,
    game: &'static str,
    status: u16,
}

#[derive(Clone, Debug, Hash, PartialEq, Eq, EncodeLabelSet)]
struct DurationLabels {
    route: &'static str,
}

#[derive(Clone, Debug, Hash, PartialEq, Eq, EncodeLabelSet)]
struct KeyRequestLabels {
    key: String,
    status: u16,
}

#[derive(Clone, Debug, Hash, PartialEq, Eq, EncodeLabelSet)]
struct KeyLabels {
    key: String,
}

pub(super) struct Metrics {
    key_requests: Family<KeyRequestLabels, Counter>,
    requests: Family<RequestLabels, Counter>,
    durations: Family<DurationLabels, Histogram>,
}

impl Metrics {
    pub(super) fn new() -> Metrics {
        Metrics {
            key_requests: Family::default(),
            requests: Family::default(),
            durations: Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 2.0, 16))),
        }
    }

    pub(super) fn count_for_key(&self, holder: &Holder, status: StatusCode) {
        self.key_requests
            .get_or_create(&KeyRequestLabels { key: holder.name.clone(), status: status.as_u16() })
            .inc();
    }

    /// Writes the metrics in Prometheus's text format, version 0.0.4. Each gauge is a name, a help text and
    /// the present value.
    pub(super) fn render(&self, callers: &Callers, gauges: &[(&str, &str, usize)]) -> String {
        let mut registry = Registry::with_prefix("outflank");
        registry.register("requests", "Requests answered", self.requests.clone());
        registry.register("request_duration_seconds", "Time until the reply begins", self.durations.clone());

        if callers.has_keys() {
            let thinking = Family::<KeyLabels, Counter<f64, AtomicU64>>::default();
            for holder in callers.holders() {
                thinking
                    .get_or_create(&KeyLabels { key: holder.name.clone() })
                    .inc_by(holder.thinking.get().as_secs_f64());
            }
            registry.register("key_requests", "Requests answered for each key", self.key_requests.clone());
            registry.register("key_think_seconds", "The engine's thinking time for each key", thinking);
        }
        for &(name, help, value) in gauges {
            registry.register(name, help, ConstGauge::new(value as i64));
        }

        let mut text = String::new();
        prometheus_text::encode(&mut text, &registry).expect("a String takes any write");
        text
    }
}

/// Counts the requests to one route for one game, on one worker.
///
/// Finding a series takes a hash and a lock that all workers share, so it keeps the two that most requests
/// need. It finds them on first use, since a series appears in the metrics as soon as it exists.
pub(super) struct Meter {
    pub route: &'static str,
    /// The game's name, which is empty for a route that has no game.
    pub game: &'static str,
    successes: OnceCell<Counter>,
    durations: OnceCell<Histogram>,
}

impl Meter {
    pub(super) fn new(route: &'static str, game: &'static str) -> Meter {
        Meter { route, game, successes: OnceCell::new(), durations: OnceCell::new() }
    }

    pub(super) fn count(&self, metrics: &Metrics, status: StatusCode, taken: Duration) {
        let Meter { route, game, .. } = *self;

        let find_counter =
            || metrics.requests.get_or_create_owned(&RequestLabels { route, game, status: status.as_u16() });
        if status == StatusCode::OK {
            self.successes.get_or_init(find_counter).inc();
        } else {
            find_counter().inc();
        }

        let find_histogram = || metrics.durations.get_or_create_owned(&DurationLabels { route });
        self.durations.get_or_init(find_histogram).observe(taken.as_secs_f64());
    }
}
