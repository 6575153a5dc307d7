//! A player, taken for one game.

use std::ops::Deref;

use super::bot::Player;
use super::program::Program;
use super::table::Table;

/// A player that is in one game. The engine and a bot at a URL serve all their games at once, but a program
/// needs a process for each game in progress. Dropping this hands that process on to a later game, unless it is
/// [for one game alone](Program::is_for_one_game).
pub struct Seated<'a> {
    entered: &'a Player,
    /// The program that was entered, and the copy of it that plays.
    copy: Option<(&'a Program, Player)>,
}

impl Player {
    /// Takes the player for questions that belong to no game with another player.
    pub fn seat(&self) -> Seated<'_> {
        self.seat_at(&Table::new())
    }

    /// Takes the player for the game at `table`.
    pub(super) fn seat_at(&self, table: &Table) -> Seated<'_> {
        let Player::Program(program) = self else {
            return Seated { entered: self, copy: None };
        };
        let idle = program.idle_copies.lock().pop();
        let copy = Player::Program(idle.unwrap_or_else(|| program.new_copy(table)));
        Seated { entered: self, copy: Some((program, copy)) }
    }
}

impl Seated<'_> {
    /// Does what dropping it does, without blocking the thread while a process ends.
    pub(super) async fn leave(self) {
        if let Player::Program(copy) = &*self
            && copy.is_for_one_game()
        {
            copy.end_process().await;
        }
    }
}

impl Deref for Seated<'_> {
    type Target = Player;

    fn deref(&self) -> &Player {
        self.copy.as_ref().map_or(self.entered, |(_, copy)| copy)
    }
}

impl Drop for Seated<'_> {
    fn drop(&mut self) {
        if let Some((program, Player::Program(copy))) = self.copy.take()
            && !program.is_for_one_game()
        {
            program.idle_copies.lock().push(copy);
        }
    }
}
