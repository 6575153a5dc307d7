//! Where one game is played: its id, and the core that its confined programs share.

use std::sync::{Arc, LazyLock, OnceLock};

use tokio::sync::{Mutex, MutexGuard};

use super::question::new_game_id;
use crate::sandbox::usable_cores;

/// Each claim on a core is one more reference to it.
static CORES: LazyLock<Vec<Arc<Core>>> = LazyLock::new(|| {
    let mut numbers = usable_cores();
    // Two commands that run side by side should not both begin with the first core.
    let first = std::process::id() as usize % numbers.len();
    numbers.rotate_left(first);
    numbers.into_iter().map(|number| Arc::new(Core { number, turn: Mutex::new(()) })).collect()
});

/// One of the machine's cores. A confined program stays on one for life, and has it alone while it runs.
pub(super) struct Core {
    pub number: usize,
    turn: Mutex<()>,
}

impl Core {
    /// Claims the core that has the fewest claims.
    pub(super) fn claim() -> Arc<Core> {
        CORES.iter().min_by_key(|core| Arc::strong_count(core)).expect("Outflank runs on some core").clone()
    }

    /// Waits until no other confined program runs on this core.
    pub(super) async fn occupy(&self) -> MutexGuard<'_, ()> {
        self.turn.lock().await
    }
}

/// What the players of one game have in common.
pub(super) struct Table {
    pub game_id: String,
    core: OnceLock<Arc<Core>>,
}

impl Table {
    pub(super) fn new() -> Table {
        Table { game_id: new_game_id(), core: OnceLock::new() }
    }

    /// Returns the game's core. Its players take turns, so they never wait for each other there.
    pub(super) fn core(&self) -> Arc<Core> {
        self.core.get_or_init(Core::claim).clone()
    }
}
