//! The progress bar, which in `outflank match` has the leaders beside it.

use std::cell::RefCell;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};
use outflank_arena::report::terminal::printable;
use outflank_arena::tournament::Games;
use outflank_arena::wire::stream::Start;
use outflank_arena::wire::tournament::TournamentGame;
use outflank_rules::game::Side;

const TEMPLATE: &str = "{bar:30} {pos}/{len} {eta:>4}  {wide_msg}";
const LEADERS_SHOWN: usize = 3;

/// A tournament's progress bar, with the leaders beside it.
pub(super) struct Progress {
    bar: ProgressBar,
    /// Each bot's name and points, best first.
    scores: RefCell<Vec<(Arc<str>, f64)>>,
}

/// Makes a progress bar, which shows only on a terminal.
pub(super) fn bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template(TEMPLATE).expect("the template is valid");
    ProgressBar::new(length as u64).with_style(style)
}

/// Makes a progress bar for the games of a file. `count` gives their number, if that can be known.
pub(super) fn of_games(count: impl FnOnce() -> Option<usize>) -> ProgressBar {
    let bar = bar(0);
    // Counting the games reads the whole file, which is only worth doing for a bar that shows.
    if !bar.is_hidden() {
        match count() {
            Some(games) => bar.set_length(games as u64),
            None => {
                bar.set_style(ProgressStyle::with_template("{pos} games").expect("the template is valid"))
            }
        }
    }
    bar
}

impl Progress {
    pub(super) fn new(start: Start, finished: &Games) -> Progress {
        let progress = Progress {
            bar: bar(start.games),
            scores: RefCell::new(start.players.into_iter().map(|name| (name, 0.0)).collect()),
        };

        // Games of earlier runs took no time in this one, so they must not shorten the estimate.
        for game in finished.values() {
            progress.count(game);
        }
        progress.bar.reset_eta();
        progress
    }

    pub(super) fn count(&self, game: &TournamentGame) {
        let points_of = |side| game.result.winner.map_or(0.5, |winner| f64::from(winner == side));

        let mut scores = self.scores.borrow_mut();
        for (name, points) in scores.iter_mut() {
            if **name == *game.black {
                *points += points_of(Side::Black);
            } else if **name == *game.white {
                *points += points_of(Side::White);
            }
        }
        scores.sort_by(|(_, a), (_, b)| b.total_cmp(a));

        let leaders = scores.iter().take(LEADERS_SHOWN).map(|(name, points)| format!("{name} {points}"));
        self.bar.set_message(printable(&leaders.collect::<Vec<_>>().join(", ")));
        self.bar.inc(1);
    }

    pub(super) fn clear(&self) {
        self.bar.finish_and_clear();
    }
}
