//! The sandbox itself, which needs Linux 5.13.

mod calls;
mod entry;
mod files;
mod scratch;
#[cfg(test)]
mod tests;
mod tools;
mod usage;
mod warden;

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use rustix::process::{Pid, WaitOptions};
use rustix::thread::CpuSet;

use super::{Breach, Job, Limit, Limits, SandboxOptions, Unavailable};
use calls::Filters;
use entry::Entry;
use files::Landlock;
use scratch::Scratch;
use tools::Tools;
use warden::Inmate;

/// The means to confine programs on this machine.
#[derive(Debug)]
pub struct Sandbox {
    options: SandboxOptions,
    landlock: Landlock,
    filters: Filters,
    tools: Tools,
}

impl Sandbox {
    /// Finds the languages' tools, and makes sure by a trial that a program can be confined.
    pub fn new(options: SandboxOptions) -> Result<Sandbox, Unavailable> {
        Sandbox::with(options, Landlock::of_kernel()?)
    }

    fn with(mut options: SandboxOptions, landlock: Landlock) -> Result<Sandbox, Unavailable> {
        options.hidden.extend(std::env::home_dir().filter(|home| home != Path::new("/")));
        options.hidden = options.hidden.iter().map(|path| real_path(path)).collect();
        let filters = Filters::new(landlock.scopes_signals())?;
        let sandbox = Sandbox { options, landlock, filters, tools: Tools::find() };

        sandbox.shared_paths().try_for_each(|path| sandbox.check_may_be_read(path))?;
        usage::check_is_measurable()?;
        warden::start().map_err(|cause| Unavailable::Lacks(format!("they cannot be watched ({cause})")))?;
        sandbox.try_out().map_err(|cause| Unavailable::Lacks(format!("a trial failed ({cause})")))?;
        Ok(sandbox)
    }

    fn try_out(&self) -> io::Result<()> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", ":"]).stdin(Stdio::null());
        let _cell = self.confine(&mut shell, Job::Play { own: &[] }, usable_cores()[0])?;
        let status = shell.status()?;
        if status.success() { Ok(()) } else { Err(io::Error::other(status.to_string())) }
    }

    /// Lists the files and folders that every program may read.
    fn shared_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.tools.readable.iter().chain(&self.options.readable)
    }

    /// Refuses to let programs read a path that has a hidden one inside it. Landlock makes no exceptions.
    pub(crate) fn check_may_be_read(&self, path: &Path) -> Result<(), Unavailable> {
        let readable = real_path(path);
        match self.options.hidden.iter().find(|hidden| hidden.starts_with(&readable)) {
            Some(hidden) => Err(Unavailable::Exposes { hidden: hidden.clone(), readable }),
            None => Ok(()),
        }
    }

    /// Returns the `PATH` that confined programs have.
    pub(crate) fn search_path(&self) -> &OsStr {
        let chosen = self.options.variables.iter().rev().find(|(name, _)| name == "PATH");
        chosen.map_or(&self.tools.search_path, |(_, value)| value)
    }

    /// Has `command` start confined, on this `core`. It must lead a process group by then, since it cannot make
    /// one afterwards.
    pub(crate) fn confine(&self, command: &mut Command, job: Job, core: usize) -> io::Result<Cell> {
        let scratch = Scratch::new()?;
        let (own, mut writable) = match job {
            Job::Play { own } => (own, Vec::new()),
            Job::Build { folder } => (&[][..], vec![folder.to_owned()]),
        };
        writable.push(scratch.path().to_owned());

        command.env_clear().env("PATH", self.search_path()).env("LANG", "C.UTF-8");
        command.env("HOME", scratch.path()).env("TMPDIR", scratch.path());
        command.envs(self.options.variables.iter().cloned());

        let limits = Limits::of(job, self.options.memory_mb);
        let ruleset = self.landlock.ruleset(self.shared_paths().chain(own), &writable)?;
        Entry { ruleset, filters: self.filters.clone(), core, max_file_bytes: limits.scratch }
            .attach(command);
        Ok(Cell { inmate: Arc::new(Inmate::new(limits, writable)), scratch, own_proc: OnceLock::new() })
    }
}

/// Returns a path without its links, as far as it exists.
fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolve = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(resolve).map_or_else(|| path.clone(), |real| real.components().collect())
}

/// Lists the cores on which Outflank may run.
pub(crate) fn usable_cores() -> Vec<usize> {
    let allowed = rustix::thread::sched_getaffinity(None);
    allowed.map_or(vec![0], |set| (0..CpuSet::MAX_CPU).filter(|&core| set.is_set(core)).collect())
}

/// What belongs to one confined command: its scratch folder, and the watch on it.
pub(crate) struct Cell {
    inmate: Arc<Inmate>,
    scratch: Scratch,
    /// The program's folder in `/proc`. Unless it is held open, the kernel may make it anew, and Landlock's rule
    /// is for the old one.
    own_proc: OnceLock<io::Result<File>>,
}

impl Cell {
    pub(crate) fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub(crate) fn monitor(&self) -> Monitor {
        Monitor(self.inmate.clone())
    }

    /// Begins to hold the process group of `leader` to its limits.
    pub(crate) fn watch(&self, leader: u32) {
        self.own_proc.get_or_init(|| File::open(format!("/proc/{leader}")));
        if let Some(group) = Pid::from_raw(leader.cast_signed()) {
            warden::admit(&self.inmate, group);
        }
    }

    pub(crate) fn pause(&self) {
        self.inmate.set_running(false);
    }

    pub(crate) fn resume(&self) {
        self.inmate.set_running(true);
    }

    /// Ends the watch. It has to end before the leader is waited for, when another process may get its id.
    pub(crate) fn stop_watching(&self) {
        warden::release(&self.inmate);
    }

    /// Waits until no process of the killed group is left, and removes the scratch folder. Returns the limit
    /// that the program went over, if any.
    pub(crate) fn close(self) -> Option<Breach> {
        // Outflank adopts the orphans of confined programs, so each of them comes to be its child.
        if let Some(group) = self.inmate.group() {
            let wait = || rustix::process::waitpgid(group, WaitOptions::empty());
            while rustix::io::retry_on_intr(wait).is_ok() {}
        }
        self.inmate.breach()
    }
}

/// Tells what the warden knows of a confined program, and ends it for going over a limit that the warden cannot see.
pub(crate) struct Monitor(Arc<Inmate>);

impl Monitor {
    pub(crate) fn limits(&self) -> Limits {
        self.0.limits
    }

    pub(crate) fn is_starved(&self) -> bool {
        self.0.is_starved()
    }

    /// Returns the most memory that the program has been seen to use.
    pub(crate) fn peak_memory(&self) -> u64 {
        self.0.peak_memory.load(Relaxed)
    }

    pub(crate) fn end_for(&self, limit: Limit) {
        self.0.end_for(limit);
    }
}
