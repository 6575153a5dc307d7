//! Prometheus metrics. Every label is from a fixed list.

use std::time::Duration;

use prometheus_client::encoding::EncodeLabelSet;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

#[derive(Clone, Debug, Hash, PartialEq, Eq, EncodeLabelSet)]
struct Request {
    route: &'static str,
    game: &'static str,
    status: u16,
}

#[derive(Clone, Debug, Hash, PartialEq, Eq, EncodeLabelSet)]
struct Route {
    route: &'static str,
}

pub(super) struct Metrics {
    registry: Registry,
    requests: Family<Request, Counter>,
    durations: Family<Route, Histogram>,
    searches: Gauge,
    refereed: Gauge,
}

impl Metrics {
    pub(super) fn new() -> Metrics {
        let (requests, searches, refereed) = (Family::default(), Gauge::default(), Gauge::default());
        let durations: Family<Route, Histogram> =
            Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 2.0, 16)));
        let mut registry = Registry::with_prefix("outflank");
        registry.register("requests", "Requests answered", requests.clone());
        registry.register("request_duration_seconds", "Time until the reply begins", durations.clone());
        registry.register("searches", "Searches that run or wait", searches.clone());
        registry.register("refereed", "Refereed games, tournaments and checks under way", refereed.clone());
        Metrics { registry, requests, durations, searches, refereed }
    }

    pub(super) fn count(&self, route: &'static str, game: &'static str, status: u16, taken: Duration) {
        self.requests.get_or_create(&Request { route, game, status }).inc();
        self.durations.get_or_create(&Route { route }).observe(taken.as_secs_f64());
    }

    pub(super) fn render(&self, searches: usize, refereed: usize) -> String {
        self.searches.set(searches as i64);
        self.refereed.set(refereed as i64);
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a String takes any write");
        text
    }
}
