//! The thread that measures confined programs, and ends each that has gone over a limit.
//!
//! The kernel's own limits will not do. They count memory for each process and processes for each user, root is
//! exempt from some, and a program that meets one only sees a call fail, so nobody could say why it crashed.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group, set_child_subreaper};

use super::scratch;
use super::usage::{self, Process};
use crate::sandbox::{Breach, Limit, Limits};

/// On its one core, a program can take about 100 MB or start a few hundred processes in this time.
const ROUND: Duration = Duration::from_millis(20);
/// After measuring a program's files, the warden leaves them for this many times as long as that took.
const REST_AFTER_FILES: u32 = 20;
/// A program that is at work should have at least this share of its core.
const FAIR_SHARE: f64 = 0.8;

static INMATES: Mutex<Vec<Arc<Inmate>>> = Mutex::new(Vec::new());

/// A confined process group.
pub(super) struct Inmate {
    pub limits: Limits,
    /// The most memory that any one of its processes has been seen to use.
    pub peak_memory: AtomicU64,
    /// The folders to which it may write.
    folders: Vec<PathBuf>,
    group: OnceLock<Pid>,
    state: Mutex<State>,
}

struct State {
    /// Whether the group's id is still its own, so that it may be signalled.
    is_watched: bool,
    is_running: bool,
    /// Whether it has run since it was last measured.
    has_run: bool,
    /// When its turn began, and the processor time that its first process had had by then.
    turn_began: Option<(Instant, Duration)>,
    next_measure_of_files: Instant,
    breach: Option<Limit>,
}

/// Starts the warden, unless it is running.
pub(super) fn start() -> io::Result<()> {
    static HAS_STARTED: Mutex<bool> = Mutex::new(false);
    let mut has_started = HAS_STARTED.lock();
    if !*has_started {
        set_child_subreaper(Some(getpid()))?;
        let is_to_suspend = Arc::new(AtomicBool::new(false));
        signal_hook::flag::register(libc::SIGTSTP, is_to_suspend.clone())?;
        std::thread::Builder::new().name("warden".to_owned()).spawn(move || {
            // No program may run on unwatched. Each ends when Outflank does.
            let _panic = std::panic::catch_unwind(|| keep_watch(&is_to_suspend));
            std::process::abort();
        })?;
        *has_started = true;
    }
    Ok(())
}

pub(super) fn admit(inmate: &Arc<Inmate>, group: Pid) {
    inmate.group.get_or_init(|| group);
    inmate.state.lock().is_watched = true;
    INMATES.lock().push(inmate.clone());
}

pub(super) fn release(inmate: &Arc<Inmate>) {
    inmate.state.lock().is_watched = false;
    INMATES.lock().retain(|other| !Arc::ptr_eq(other, inmate));
}

fn keep_watch(is_to_suspend: &AtomicBool) {
    loop {
        std::thread::sleep(ROUND);
        if is_to_suspend.swap(false, Relaxed) {
            suspend_outflank();
        }

        let mut due = INMATES.lock().clone();
        due.retain(|inmate| inmate.take_has_run());
        if due.is_empty() {
            continue;
        }
        let members = usage::members(due.iter().filter_map(|inmate| inmate.group()));
        for inmate in due {
            if let Some(limit) = inmate.group().and_then(|group| inmate.measure(&members[&group])) {
                inmate.end_for(limit);
            }
        }
    }
}

/// Does what Ctrl-Z asks. The programs stop too, since nobody would hold them to their limits meanwhile.
fn suspend_outflank() {
    let inmates = INMATES.lock();
    let states: Vec<_> = inmates.iter().map(|inmate| (inmate, inmate.state.lock())).collect();
    let running = || states.iter().filter(|(_, state)| state.is_running);

    running().for_each(|(inmate, state)| inmate.signal(state, Signal::STOP));
    // A process may always signal itself.
    let _ = kill_process(getpid(), Signal::STOP);
    // Another thread may take the signal, and this one is stopped a moment later.
    std::thread::sleep(ROUND);
    running().for_each(|(inmate, state)| inmate.signal(state, Signal::CONT));
}

impl Inmate {
    pub(super) fn new(limits: Limits, folders: Vec<PathBuf>) -> Inmate {
        let state = State {
            is_watched: false,
            is_running: true,
            has_run: true,
            turn_began: None,
            next_measure_of_files: Instant::now(),
            breach: None,
        };
        Inmate { limits, peak_memory: 0.into(), folders, group: OnceLock::new(), state: Mutex::new(state) }
    }

    pub(super) fn group(&self) -> Option<Pid> {
        self.group.get().copied()
    }

    fn signal(&self, state: &State, signal: Signal) {
        if let Some(group) = self.group().filter(|_| state.is_watched) {
            // This fails only where the group has ended.
            let _ = kill_process_group(group, signal);
        }
    }

    pub(super) fn set_running(&self, is_running: bool) {
        let mut state = self.state.lock();
        state.is_running = is_running;
        state.has_run = true;
        if is_running {
            state.turn_began = self.group().and_then(usage::processor_time).map(|had| (Instant::now(), had));
        }
        self.signal(&state, if is_running { Signal::CONT } else { Signal::STOP });
    }

    /// Whether the program is at work, and yet has had much less than a core in this turn. Something else has
    /// then taken the core, such as the user's other work or a virtual machine's host. A program with several
    /// processes may have taken it from itself.
    pub(super) fn is_starved(&self) -> bool {
        let Some((leader, (began, had))) = self.group().zip(self.state.lock().turn_began) else {
            return false;
        };
        let fair_share = began.elapsed().mul_f64(FAIR_SHARE);
        usage::processor_time(leader).is_some_and(|has| has.saturating_sub(had) < fair_share)
            && usage::is_at_work(leader)
            && usage::members([leader])[&leader].len() == 1
    }

    fn take_has_run(&self) -> bool {
        let state = &mut *self.state.lock();
        std::mem::replace(&mut state.has_run, state.is_running)
    }

    pub(super) fn end_for(&self, limit: Limit) {
        let mut state = self.state.lock();
        state.breach.get_or_insert(limit);
        self.signal(&state, Signal::KILL);
    }

    /// Returns the limit that a program which has ended went over. A file that is too large can end one before
    /// the warden comes round.
    pub(super) fn breach(&self) -> Option<Breach> {
        let seen = self.state.lock().breach;
        let limit = seen.or_else(|| self.has_too_many_files(&[]).then_some(Limit::Scratch))?;
        Some(Breach { limit, limits: self.limits })
    }

    /// Returns a limit that the group's processes are over.
    fn measure(&self, processes: &[Process]) -> Option<Limit> {
        let total = |of: fn(&Process) -> u64| processes.iter().map(of).sum::<u64>();
        if processes.len() as u64 > self.limits.processes || total(|one| one.threads) > self.limits.threads {
            return Some(Limit::Processes);
        }
        processes.iter().for_each(|one| _ = self.peak_memory.fetch_max(one.memory, Relaxed));
        if total(|one| one.memory) > self.limits.memory
            && (processes.len() == 1 || total(Process::share_of_memory) > self.limits.memory)
        {
            return Some(Limit::Memory);
        }

        let began = Instant::now();
        if began < self.state.lock().next_measure_of_files {
            return None;
        }
        let is_over = self.has_too_many_files(processes);
        self.state.lock().next_measure_of_files = began + began.elapsed() * REST_AFTER_FILES;
        is_over.then_some(Limit::Scratch)
    }

    fn has_too_many_files(&self, processes: &[Process]) -> bool {
        let max = self.limits.scratch;
        let in_use = || {
            let deleted = usage::deleted_files(processes, &self.folders, max / 2);
            scratch::size(&self.folders, max).saturating_add(deleted)
        };
        self.folders.iter().any(|folder| scratch::has_been_used(folder)) && in_use() > max
    }
}
