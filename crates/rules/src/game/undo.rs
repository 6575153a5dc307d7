//! Taking moves back.

use super::header::Field;
use super::{Game, Record, Refusal};

impl<G: Game> Record<G> {
    /// Returns the game as it was before the players' last `count` moves. A resignation counts as a move, and
    /// the stones of a handicap do not.
    #[doc(hidden)]
    pub fn undone(&self, count: usize) -> Result<Record<G>, Refusal> {
        let has_resigned = self.events().iter().rev().take(2).any(|event| event.kind == "resign");
        let moves =
            self.plies().iter().filter(|ply| !G::is_ruling(&ply.played)).count() + usize::from(has_resigned);
        if count > moves {
            return Err(Refusal::bad_request(format!(
                "`undo` is {count}, but the players have made {moves} moves."
            ))
            .about("undo"));
        }

        let by_players =
            self.events().iter().enumerate().rev().filter(|(_, event)| event.actor.side().is_some());
        let Some((kept, first_undone)) = by_players.take(count).last() else { return Ok(self.clone()) };
        let mut record = Record::from_events(&self.events()[..kept], self.seed())?;
        if let Some(dice) = first_undone.field("dice")? {
            record.give_dice(dice)?;
        }

        let mut header = self.header().clone();
        header.remove(Field::Result);
        Ok(record.with_header(header))
    }
}
