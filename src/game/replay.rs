//! Verified replay of an event log.

use super::text::quote;
use super::{Actor, Event, Game, Record, Refusal, Seed, Stop};

impl<G: Game> Record<G> {
    /// Replays a log and verifies it. With a `seed`, the dice are verified too.
    ///
    /// The players' and the host's events are applied, every other event is generated again, and
    /// a log that differs is refused. Only `sys` events at the very end may be left off.
    pub fn from_events(given: &[Event], seed: Option<&Seed>) -> Result<Self, Refusal> {
        let place = |index: usize| move |refusal: Refusal| refusal.within(format!("Event {index}")).at(index);
        if !given.first().is_some_and(|first| first.actor == Actor::System && first.kind == "start") {
            return Err(place(0)(Refusal::log_mismatch("A log begins with `start` by sys.")));
        }
        let mut opening = Vec::new();
        let game = G::restart(given, seed, &mut opening).map_err(place(0))?;
        let mut record = Record::begin(game, opening, seed.cloned());
        for (index, event) in given.iter().enumerate() {
            record.follow(index, event).map_err(place(index))?;
        }
        match record
            .events()
            .iter()
            .enumerate()
            .skip(given.len())
            .find(|(_, left)| left.actor != Actor::System)
        {
            Some((index, left)) => {
                Err(place(index)(Refusal::log_mismatch(format!("The log ends before {}.", left.summary()))))
            }
            None => Ok(record),
        }
    }

    /// Brings the record up to the given log's event number `index`, and compares the two.
    fn follow(&mut self, index: usize, event: &Event) -> Result<(), Refusal> {
        if index == self.events().len() {
            self.apply(event)?;
        }
        event.agrees_with(self.events().get(index).ok_or_else(|| unexpected(event))?)
    }

    fn apply(&mut self, event: &Event) -> Result<(), Refusal> {
        if let Some(stop) = read_stop::<G>(event)? {
            let named = event.field::<&str>("margin")?;
            return self.concede(stop, G::MARGINS.iter().copied().find(|&margin| Some(margin) == named));
        }
        let side = match event.actor.side() {
            Some(side) => self.require_turn().map(|_| side)?,
            None => self.turn().ok_or_else(|| unexpected(event))?,
        };
        let chosen =
            self.game().read_event(event).map_err(|refusal| refusal.with_legal(|| self.legal_text()))?;
        self.play(side, chosen.ok_or_else(|| unexpected(event))?)
    }
}

fn unexpected(event: &Event) -> Refusal {
    Refusal::log_mismatch(format!("The rules give no {} here.", event.summary()))
}

fn read_stop<G: Game>(event: &Event) -> Result<Option<Stop>, Refusal> {
    Ok(Some(match (event.actor.side(), event.kind.as_str()) {
        (Some(side), "resign") => match event.notation.as_deref() {
            Some(text) if !text.trim().eq_ignore_ascii_case("resign") => {
                return Err(Refusal::log_mismatch(format!(
                    "A resignation cannot be the move {}.",
                    quote(text)
                )));
            }
            _ => Stop::Resign(side),
        },
        (None, "timeout") => Stop::Timeout(event.required(G::TIMEOUT_KEY)?),
        (None, "forfeit") => Stop::Forfeit(event.required("colour")?, event.required("fault")?),
        (None, "abandon") => Stop::Abandon,
        _ => return Ok(None),
    }))
}
