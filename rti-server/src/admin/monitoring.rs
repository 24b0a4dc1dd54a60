//! The routes for monitoring systems: a health check, and metrics in Prometheus's text format.

use std::{collections::BTreeMap, time::Duration};

use axum::{
    Json, Router,
    extract::State,
    http::{StatusCode, header},
    response::IntoResponse,
    routing::get,
};
use prometheus::{
    TEXT_FORMAT, TextEncoder,
    proto::{Counter, Gauge, LabelPair, Metric, MetricFamily, MetricType},
};
use rti_protocol::{LogicalTime, admin::*};

use super::Refusal;
use crate::Directory;

/// How long the federations have to answer a health check.
const PATIENCE: Duration = Duration::from_secs(5);

pub fn router() -> Router<Directory> {
    Router::new().route("/health", get(health)).route("/metrics", get(metrics))
}

/// The daemon is healthy if every federation's thread answers, whether or not its federates wait.
async fn health(State(rti): State<Directory>) -> Result<impl IntoResponse, Refusal> {
    let federations = tokio::time::timeout(PATIENCE, rti.federations()).await.map_err(|_| {
        let cause = format!("a federation has not answered within {PATIENCE:?}");
        Refusal(StatusCode::SERVICE_UNAVAILABLE, cause)
    })?;
    let version = env!("CARGO_PKG_VERSION");
    Ok(Json(
        serde_json::json!({ "status": "ok", "version": version, "federations": federations.len() }),
    ))
}

async fn metrics(State(rti): State<Directory>) -> Result<impl IntoResponse, Refusal> {
    let (mut metrics, federations) = (Metrics::default(), rti.federations().await);
    metrics.add("federations", "Running federations", &[], federations.len() as f64);
    for federation in federations {
        let name = &federation.name;
        // One that has been destroyed meanwhile is left out.
        if let (Ok(federates), Ok(waits)) = (rti.federates(name).await, rti.waits(name).await) {
            metrics.add_federation(&federation, &waits);
            federates.iter().for_each(|federate| metrics.add_federate(name, federate, &waits));
        }
    }
    let text = TextEncoder::new().encode_to_string(&Vec::from_iter(metrics.0.into_values()));
    let text =
        text.map_err(|error| Refusal(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?;
    Ok(([(header::CONTENT_TYPE, format!("{TEXT_FORMAT}; charset=utf-8"))], text))
}

/// The samples of one scrape, by name.
#[derive(Default)]
struct Metrics(BTreeMap<&'static str, MetricFamily>);

impl Metrics {
    fn add_federation(&mut self, federation: &FederationStatus, waits: &[Wait]) {
        let label = ("federation", federation.name.as_str());
        self.add("federates", "Joined federates", &[label], federation.federates as f64);
        self.add("objects", "Object instances", &[label], federation.objects as f64);
        let longest = waits.iter().rev().map(|wait| (wait.kind, wait.seconds));
        for (kind, seconds) in BTreeMap::from_iter(longest) {
            let labels = [label, ("kind", kind.name())];
            self.add("wait_seconds", "The longest current wait of a kind", &labels, seconds);
        }
    }

    fn add_federate(&mut self, federation: &str, it: &FederateStatus, waits: &[Wait]) {
        let labels = [("federation", federation), ("federate", &it.name)];
        let mut add = |name, help, value| self.add(name, help, &labels, value);
        let blocked = waits.iter().find(|wait| wait.blocked_by.contains(&it.name));
        add(
            "federate_blocking_seconds",
            "The longest wait that it is at the root of",
            blocked.map_or(0.0, |wait| wait.seconds),
        );
        add("federate_sent_total", "Updates and interactions that it has sent", it.sent as f64);
        add(
            "federate_received_total",
            "Reflections and interactions given to it",
            it.received as f64,
        );
        add(
            "federate_held_messages",
            "Messages that wait for it to advance",
            it.held_messages as f64,
        );
        add("federate_unwritten_bytes", "Output that it has not taken", it.unwritten_bytes as f64);
        for (name, help, time) in [
            ("federate_time", "The logical time that it was last granted", Some(it.time)),
            ("federate_lookahead", "Its lookahead, if it regulates", it.lookahead),
            ("federate_galt", "Its GALT, if another federate regulates", it.galt),
        ] {
            time.into_iter().for_each(|time| add(name, help, LogicalTime::from(time).as_f64()));
        }
    }

    /// A name that ends in `_total` is that of a counter.
    fn add(&mut self, name: &'static str, help: &str, labels: &[(&str, &str)], value: f64) {
        let label = |&(name, value): &(&str, &str)| {
            let mut pair = LabelPair::default();
            pair.set_name(name.into());
            pair.set_value(value.into());
            pair
        };
        let mut metric = Metric::from_label(labels.iter().map(label).collect());
        let family = self.0.entry(name).or_default();
        family.set_name(format!("partita_{name}"));
        family.set_help(help.into());
        if name.ends_with("_total") {
            let mut counter = Counter::default();
            counter.set_value(value);
            metric.set_counter(counter);
            family.set_field_type(MetricType::COUNTER);
        } else {
            let mut gauge = Gauge::default();
            gauge.set_value(value);
            metric.set_gauge(gauge);
            family.set_field_type(MetricType::GAUGE);
        }
        family.mut_metric().push(metric);
    }
}
