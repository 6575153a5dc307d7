//! Writing a game's log for the API, which adds to each event the `changed` list that the log does not store.

use outflank_rules::game::Event;
use serde::{Serialize, Serializer};

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    event: &'a Event,
    #[serde(skip_serializing_if = "Option::is_none")]
    changed: Option<Vec<&'a str>>,
}

pub(super) fn write<S: Serializer>(events: &[Event], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(
        events.iter().map(|event| Shown { event, changed: event.changed().map(Iterator::collect) }),
    )
}

pub(super) fn write_if_some<S: Serializer>(
    events: &Option<impl AsRef<[Event]>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match events {
        Some(events) => write(events.as_ref(), serializer),
        None => serializer.serialize_none(),
    }
}
