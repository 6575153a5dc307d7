//! Prometheus metrics. Every label is from a fixed list.

use std::cell::OnceCell;
use std::time::Duration;

use actix_web::http::StatusCode;
use prometheus_client::encoding::{EncodeLabelSet, prometheus_text};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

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

pub(super) struct Metrics {
    requests: Family<RequestLabels, Counter>,
    durations: Family<DurationLabels, Histogram>,
}

impl Metrics {
    pub(super) fn new() -> Metrics {
        Metrics {
            requests: Family::default(),
            durations: Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 2.0, 16))),
        }
    }

    /// Writes the metrics in Prometheus's text format, version 0.0.4. Each gauge is a name, a help text and
    /// the present value.
    pub(super) fn render(&self, gauges: &[(&str, &str, usize)]) -> String {
        let mut registry = Registry::with_prefix("outflank");
        registry.register("requests", "Requests answered", self.requests.clone());
        registry.register("request_duration_seconds", "Time until the reply begins", self.durations.clone());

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
