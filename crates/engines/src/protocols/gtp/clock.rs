//! An engine's own account of its time, as the Go Text Protocol gives it: main time, and then Canadian byo-yomi.

use std::time::Duration;

use crate::clock::{GameClocks, TimeLeft};

/// An amount of time in which a number of moves, which GTP calls stones, must be made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Period {
    pub time: Duration,
    pub stones: u32,
}

/// One side's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Clock {
    /// The time that remains. With no stones, it is main time.
    left: Period,
    /// The period that follows main time. With no stones, there is no byo-yomi.
    byo_yomi: Period,
    /// Whether the byo-yomi is Japanese, in which each move has a whole period.
    is_japanese: bool,
}

impl Clock {
    /// Makes a clock, or returns `None` for the settings by which GTP means that there is no limit.
    pub(super) fn new(main_time: Duration, byo_yomi: Period) -> Option<Clock> {
        let has_period = !byo_yomi.time.is_zero();
        let is_limited = if has_period { byo_yomi.stones > 0 } else { !main_time.is_zero() };
        let byo_yomi = if has_period { byo_yomi } else { Period::default() };
        let left = if main_time.is_zero() { byo_yomi } else { Period { time: main_time, stones: 0 } };
        is_limited.then_some(Clock { left, byo_yomi, is_japanese: false })
    }

    /// Makes a clock with Japanese byo-yomi. The engine never uses a period up, so their number does not matter.
    pub(super) fn japanese(main_time: Duration, period: Duration) -> Option<Clock> {
        Clock::new(main_time, Period { time: period, stones: 1 })
            .map(|clock| Clock { is_japanese: true, ..clock })
    }

    /// Takes in a `time_left` command. In Japanese byo-yomi, its number counts the periods that are left.
    pub(super) fn set_left(&mut self, left: Period) {
        self.left = match left.stones {
            1.. if self.is_japanese => Period { time: left.time.min(self.byo_yomi.time), stones: 1 },
            _ => left,
        };
    }

    /// The time that the mover has. A period is shared evenly among its stones.
    pub(super) fn time_left(&self) -> TimeLeft {
        if self.left.stones > 0 {
            return TimeLeft::for_move(self.left.time / self.left.stones);
        }
        let in_byo_yomi = self.byo_yomi.time.checked_div(self.byo_yomi.stones).unwrap_or_default();
        let clocks = GameClocks { own: self.left.time, opponent: None, increment: in_byo_yomi };
        TimeLeft { for_move: Duration::MAX, clocks: Some(clocks) }
    }

    /// Takes a move's time off the clock, since some controllers never send `time_left`.
    pub(super) fn charge(&mut self, mut taken: Duration) {
        if self.left.stones == 0 && self.byo_yomi.stones > 0 && taken >= self.left.time {
            taken -= self.left.time;
            self.left = self.byo_yomi;
        }
        self.left.time = self.left.time.saturating_sub(taken);
        match self.left.stones {
            0 => {}
            1 if self.byo_yomi.stones > 0 => self.left = self.byo_yomi,
            stones => self.left.stones = stones - 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn period(seconds: u64, stones: u32) -> Period {
        Period { time: Duration::from_secs(seconds), stones }
    }

    #[test]
    fn some_settings_mean_no_limit() {
        assert_eq!(Clock::new(Duration::from_secs(60), period(1, 0)), None);
        assert_eq!(Clock::new(Duration::ZERO, period(0, 0)), None);
    }

    #[test]
    fn a_move_has_one_whole_period_however_many_are_left() {
        let mut clock = Clock::japanese(Duration::from_secs(60), Duration::from_secs(3)).unwrap();
        for periods in 1..=5 {
            clock.set_left(period(3, periods));
            assert_eq!(clock.time_left().share(100), Duration::from_secs(3));
        }
    }

    #[test]
    fn a_player_who_takes_every_share_never_runs_out() {
        for (main_time, byo_yomi) in [(60, period(0, 0)), (5, period(10, 3)), (0, period(1, 4))] {
            let mut clock = Clock::new(Duration::from_secs(main_time), byo_yomi).unwrap();
            for moves_left in (0..100).rev() {
                let share = clock.time_left().share(moves_left);
                assert!(share > Duration::from_millis(100), "{clock:?}");
                clock.charge(share);
                assert!(!clock.left.time.is_zero(), "{clock:?}");
            }
        }
    }
}
