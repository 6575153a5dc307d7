//! Verified replay of an event log.

use std::borrow::Cow;

use super::text::quote;
use super::{Actor, Event, Game, Place, Record, Refusal, Seed, Stop};

impl<G: Game> Record<G> {
    /// Replays a log and verifies it. With a `seed`, the dice are verified too.
    ///
    /// The players' and the host's events are applied, every other event is generated again, and
    /// a log that differs is refused. Only `sys` events at the very end may be left off.
    pub fn from_events(given: &[Event], seed: Option<&Seed>) -> Result<Self, Refusal> {
        let has_start =
            given.first().is_some_and(|first| first.actor == Actor::System && first.kind == "start");
        if !has_start {
            return Err(at_event(0, Refusal::log_mismatch("A log begins with `start` by sys.")));
        }

        let mut first_events = Vec::new();
        let game =
            G::start_from_log(given, seed, &mut first_events).map_err(|refusal| at_event(0, refusal))?;
        let mut record = Record::begin(game, first_events, seed.cloned());

        for (index, event) in given.iter().enumerate() {
            record
                .verify_event(index, &with_own_keys::<G>(event))
                .map_err(|refusal| at_event(index, refusal).after(record.events()))?;
        }

        for (index, left_off) in record.events().iter().enumerate().skip(given.len()) {
            if left_off.actor != Actor::System {
                let detail = format!("The log ends before {}.", left_off.summary());
                return Err(at_event(index, Refusal::log_mismatch(detail)));
            }
        }
        Ok(record)
    }

    /// Returns what ended the game, if that was not the board.
    pub(crate) fn stopped_by(&self) -> Option<Stop> {
        let [.., cause, _end] = self.events() else { return None };
        read_stop::<G>(cause).ok().flatten()
    }

    /// Compares a given event with the record's own at `index`. Where the rules have not generated
    /// that one already, the given event is applied to make it.
    fn verify_event(&mut self, index: usize, given: &Event) -> Result<(), Refusal> {
        if index == self.events().len() {
            self.apply(given)?;
        }

        let actual = self.events().get(index).ok_or_else(|| unexpected(given))?;
        given.agrees_with(actual)
    }

    fn apply(&mut self, event: &Event) -> Result<(), Refusal> {
        if let Some(stop) = read_stop::<G>(event)? {
            let named = event.field::<&str>("margin")?;
            let margin = G::MARGINS.iter().copied().find(|&margin| Some(margin) == named);
            return self.concede(stop, margin);
        }

        let side = match (event.actor.side(), self.turn()) {
            (Some(player), Some(_)) => player,
            (Some(_), None) => return Err(Refusal::game_over()),
            (None, Some(turn)) => turn,
            (None, None) => return Err(unexpected(event)),
        };
        match self.game().read_event(event) {
            Ok(Some(chosen)) => self.play(side, chosen),
            Ok(None) => Err(unexpected(event)),
            Err(refusal) => Err(refusal.with_legal(|| self.legal_text())),
        }
    }
}

/// Renames the `colour` key of a `timeout` to the key that this game writes, since every game accepts both.
fn with_own_keys<G: Game>(event: &Event) -> Cow<'_, Event> {
    if event.kind != "timeout" || event.payload.contains_key(G::TIMEOUT_KEY) {
        return Cow::Borrowed(event);
    }

    let mut event = event.clone();
    if let Some(side) = event.payload.remove("colour") {
        event.payload.insert(G::TIMEOUT_KEY.to_owned(), side);
    }
    Cow::Owned(event)
}

fn at_event(index: usize, refusal: Refusal) -> Refusal {
    refusal.within(Place::Other(format!("Event {index}"))).at(index)
}

fn unexpected(event: &Event) -> Refusal {
    Refusal::log_mismatch(format!("The rules give no {} here.", event.summary()))
}

/// The stop that an event records, if it is one.
fn read_stop<G: Game>(event: &Event) -> Result<Option<Stop>, Refusal> {
    let stop = match (event.actor.side(), event.kind.as_str()) {
        (Some(side), "resign") => {
            let text = event.notation.as_deref().unwrap_or("resign");
            if !text.trim().eq_ignore_ascii_case("resign") {
                return Err(Refusal::log_mismatch(format!(
                    "A resignation cannot be the move {}.",
                    quote(text)
                )));
            }
            Stop::Resign(side)
        }
        (None, "timeout") => Stop::Timeout(event.required(G::TIMEOUT_KEY)?),
        (None, "forfeit") => Stop::Forfeit(event.required("colour")?, event.required("fault")?),
        (None, "abandon") => event.field("colour")?.map_or(Stop::Abandon, Stop::AbandonedBy),
        _ => return Ok(None),
    };
    Ok(Some(stop))
}
