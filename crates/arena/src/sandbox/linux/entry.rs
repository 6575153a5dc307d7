//! The steps by which a new process gives up its rights, between `fork` and `exec`.
#![allow(unsafe_code, reason = "the steps run in `pre_exec`, and some of them are bare system calls")]

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;

use landlock::AccessFs;
use rustix::fs::{Mode, OFlags};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, CpuSet};

use super::calls::Filters;

const MAX_OPEN_FILES: u64 = 256;
/// The descriptors below this one are the standard streams.
const FIRST_OTHER_DESCRIPTOR: libc::c_uint = 3;

const RULE_PATH_BENEATH: libc::c_int = 1;

/// This is the kernel's `landlock_path_beneath_attr`.
#[repr(C, packed)]
struct PathBeneath {
    allowed_access: u64,
    parent_fd: libc::c_int,
}

/// All that the steps need, made beforehand.
pub(super) struct Entry {
    pub ruleset: OwnedFd,
    pub filters: Filters,
    pub core: usize,
    pub max_file_bytes: u64,
}

impl Entry {
    /// Has `command` take the steps. If one fails, its program does not start.
    pub(super) fn attach(mut self, command: &mut Command) {
        // SAFETY: the steps only make system calls. They neither allocate nor lock.
        unsafe { command.pre_exec(move || self.enter()) };
    }

    fn enter(&mut self) -> io::Result<()> {
        let mut core = CpuSet::new();
        core.set(self.core);
        rustix::thread::sched_setaffinity(None, &core)?;

        // One byte beyond the limit is enough for the warden to see that it was reached.
        lower(Resource::Fsize, self.max_file_bytes + 1)?;
        lower(Resource::Nofile, MAX_OPEN_FILES)?;
        lower(Resource::Core, 0)?;
        // If the machine runs out of memory before the warden looks, the kernel is to end this program and no
        // other. A process that is not root may not be let to say so.
        if let Ok(score) = rustix::fs::open(c"/proc/self/oom_score_adj", OFlags::WRONLY, Mode::empty()) {
            let _ = rustix::io::write(score, b"1000");
        }

        // With no new privileges, even root's programs do not get their capabilities back.
        let none = CapabilitySet::empty();
        rustix::thread::set_no_new_privs(true)?;
        rustix::thread::set_capabilities(
            None,
            CapabilitySets { effective: none, permitted: none, inheritable: none },
        )?;

        self.allow_own_proc()?;
        // SAFETY: both calls take only integers. The first closes nothing before `exec`.
        let has_failed = unsafe {
            let all = libc::c_uint::MAX;
            libc::syscall(libc::SYS_close_range, FIRST_OTHER_DESCRIPTOR, all, libc::CLOSE_RANGE_CLOEXEC) != 0
                || libc::syscall(libc::SYS_landlock_restrict_self, self.ruleset.as_raw_fd(), 0) != 0
        };
        if has_failed {
            return Err(io::Error::last_os_error());
        }

        for filter in self.filters.for_process(std::process::id()) {
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
        }
        Ok(())
    }

    /// Lets the process read what `/proc` says of itself, as Node.js does for `process.memoryUsage()`. That folder
    /// exists only now.
    fn allow_own_proc(&self) -> io::Result<()> {
        let folder = rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let allowed_access = (AccessFs::ReadFile | AccessFs::ReadDir).bits();
        let rule = PathBeneath { allowed_access, parent_fd: folder.as_raw_fd() };
        // SAFETY: the pointer is to a live value of the layout that this kind of rule has, and is only read through.
        let outcome = unsafe {
            libc::syscall(
                libc::SYS_landlock_add_rule,
                self.ruleset.as_raw_fd(),
                RULE_PATH_BENEATH,
                &raw const rule,
                0,
            )
        };
        if outcome == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }
}

/// Lowers a limit for good, unless it is lower already.
fn lower(resource: Resource, max: u64) -> io::Result<()> {
    let max = Some(getrlimit(resource).maximum.map_or(max, |present| present.min(max)));
    Ok(setrlimit(resource, Rlimit { current: max, maximum: max })?)
}
