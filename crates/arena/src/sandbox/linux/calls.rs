//! Which system calls a confined program may make, as seccomp filters.
//!
//! A call that is not listed here fails as if the kernel had none, so a later kernel's new calls open no way out.
//! Programs and their libraries are used to that, and fall back on older calls.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::sandbox::Unavailable;

/// This stands in a filter for the id of the program's first process, which is known only once that exists.
/// No process has so high an id.
const OWN_ID: u32 = 0x7fff_0a1d;
/// These are the bits of a socket's type, without its flags.
const SOCKET_TYPE: c_int = 0xf;

/// These calls reach only the program's own processes, or files that Landlock lets it open.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Open files and pipes.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev, SYS_preadv2,
    SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_ftruncate, SYS_flock, SYS_getdents64,
    SYS_recvfrom, SYS_recvmsg, SYS_sendto, SYS_shutdown, SYS_getsockname, SYS_getsockopt,
    // Paths.
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat,
    SYS_umask,
    // Memory.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_membarrier,
    // Processes and threads.
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex, SYS_set_tid_address,
    SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_restart_syscall,
    // Its own signals.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_setitimer, SYS_getitimer,
    // Waiting, and the time.
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2, SYS_eventfd2,
    SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime, SYS_nanosleep, SYS_clock_nanosleep,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times,
    // Questions.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getresuid,
    SYS_getgid, SYS_getegid, SYS_getresgid, SYS_getgroups, SYS_capget, SYS_getrusage, SYS_getpriority, SYS_getcpu,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_min,
    SYS_sched_get_priority_max, SYS_getrandom, SYS_sysinfo, SYS_uname,
];

/// These calls report success and do nothing, since honest tools make them too.
#[rustfmt::skip]
const IGNORED: &[c_long] = &[
    // They would leave the process group, or the core, or change another process's share of it.
    SYS_setsid, SYS_setpgid, SYS_sched_setaffinity, SYS_setpriority,
    // Landlock does not guard a file's mode, owner or times.
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat,
    // Nothing that a program writes has to last, and these would keep the disk from others.
    SYS_fsync, SYS_fdatasync,
    // `posix_spawn` makes these to keep the ids that it has.
    SYS_setresuid, SYS_setresgid,
];

/// The older forms of those calls, which only some processors have.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
mod older {
    use libc::*;

    pub(super) const HARMLESS: &[c_long] = &[
        SYS_dup2, SYS_pipe, SYS_getdents, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_creat, SYS_mkdir,
        SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_fork, SYS_vfork,
        SYS_arch_prctl, SYS_alarm, SYS_pause, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd,
        SYS_time, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit,
    ];
    pub(super) const IGNORED: &[c_long] = &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes];
    pub(super) const OPEN: Option<c_long> = Some(SYS_open);
}

#[cfg(not(target_arch = "x86_64"))]
mod older {
    use libc::c_long;

    /// These are `renameat` and `getrlimit` on 64-bit ARM, which `libc` does not name for every C library.
    pub(super) const HARMLESS: &[c_long] = if cfg!(target_arch = "aarch64") { &[38, 163] } else { &[] };
    pub(super) const IGNORED: &[c_long] = &[];
    pub(super) const OPEN: Option<c_long> = None;
}

/// A test of the low half of the argument at this index.
type Condition = (u8, SeccompCmpOp, c_int);

fn is(index: u8, value: c_int) -> Condition {
    (index, SeccompCmpOp::Eq, value)
}

fn is_not(index: u8, value: c_int) -> Condition {
    (index, SeccompCmpOp::Ne, value)
}

/// Tests that the bits of an argument that are in `mask` have this `value`.
fn bits(index: u8, mask: c_int, value: c_int) -> Condition {
    (index, SeccompCmpOp::MaskedEq(mask.cast_unsigned().into()), value)
}

/// Calls, each with its cases. A call matches if all the conditions of any one case hold, or if it has no case.
type Calls = Vec<(c_long, Vec<Vec<Condition>>)>;

fn whatever_their_arguments<'a>(calls: impl IntoIterator<Item = &'a c_long>) -> Calls {
    calls.into_iter().map(|&call| (call, Vec::new())).collect()
}

fn one_of(index: u8, values: &[c_int]) -> Vec<Vec<Condition>> {
    values.iter().map(|&value| vec![is(index, value)]).collect()
}

fn allowed(has_signal_scope: bool) -> Calls {
    let mut calls =
        whatever_their_arguments([HARMLESS, older::HARMLESS, IGNORED, older::IGNORED].concat().iter());

    // A thread shares its process's open files, so that the warden sees them. No namespace may be made, and a
    // child's end may send no signal but the usual one.
    let special = CLONE_NEWNS | CLONE_NEWCGROUP | CLONE_NEWUTS | CLONE_NEWIPC | CLONE_NEWUSER;
    let special = special | CLONE_NEWPID | CLONE_NEWNET | CLONE_PARENT | CLONE_THREAD | CLONE_FILES | CSIGNAL;
    let clones = [CLONE_THREAD | CLONE_FILES, SIGCHLD, 0].map(|flags| vec![bits(0, special, flags)]);

    // Shared memory that belongs to no file can be kept without being counted.
    let maps = [bits(3, MAP_SHARED, 0), bits(3, MAP_ANONYMOUS, 0)].map(|condition| vec![condition]);
    // A pair of stream sockets is only a pipe that goes both ways. A datagram socket could send anywhere.
    let pairs = [SOCK_STREAM, SOCK_SEQPACKET].map(|kind| vec![is(0, AF_UNIX), bits(1, SOCKET_TYPE, kind)]);
    let locks = [F_GETLK, F_SETLK, F_SETLKW, F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW];
    let flags = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL];
    let controls = [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|request| request as c_int);

    calls.extend([
        (SYS_clone, clones.into()),
        (SYS_mmap, maps.into()),
        (SYS_socketpair, pairs.into()),
        (SYS_fcntl, one_of(1, &[locks, flags].concat())),
        (SYS_ioctl, one_of(1, &controls)),
        (SYS_prctl, one_of(0, &[PR_SET_NAME, PR_GET_NAME, PR_CAPBSET_READ, PR_SET_NO_NEW_PRIVS])),
        (SYS_prlimit64, one_of(0, &[0])),
        (SYS_openat, openings(2)),
    ]);
    calls.extend(older::OPEN.map(|call| (call, openings(1))));
    calls.extend(signals(has_signal_scope));
    calls
}

/// Lists the ways to open a file, whose flags are at `index`. A file with no name would escape the count of
/// scratch space, and before Linux 6.2, a file that is opened only for reading can still be emptied.
fn openings(index: u8) -> Vec<Vec<Condition>> {
    let nameless = O_TMPFILE & !O_DIRECTORY;
    let ways = [(O_TRUNC, 0), (O_ACCMODE, O_WRONLY), (O_ACCMODE, O_RDWR)];
    ways.map(|(mask, value)| vec![bits(index, mask | nameless, value)]).into()
}

/// Lists the signals that may be sent. `SIGCONT` never may, since it would undo the pause between turns. Where
/// Landlock does not keep the others in, they may go only to the program's first process, or to all of its own.
fn signals(has_signal_scope: bool) -> Calls {
    let cases = |signal_index: u8, targets: &[c_int]| {
        let is_not_a_resumption = is_not(signal_index, SIGCONT);
        if has_signal_scope {
            return vec![vec![is_not_a_resumption]];
        }
        targets.iter().map(|&target| vec![is(0, target), is_not_a_resumption.clone()]).collect()
    };
    let own = OWN_ID.cast_signed();
    vec![(SYS_kill, cases(1, &[own, 0])), (SYS_tkill, cases(1, &[own])), (SYS_tgkill, cases(2, &[own]))]
}

fn compile(
    calls: Calls,
    on_match: SeccompAction,
    otherwise: SeccompAction,
) -> Result<BpfProgram, BackendError> {
    let condition = |(index, test, value): Condition| {
        SeccompCondition::new(index, SeccompCmpArgLen::Dword, test, value.cast_unsigned().into())
    };
    let rule =
        |case: Vec<Condition>| SeccompRule::new(case.into_iter().map(condition).collect::<Result<_, _>>()?);

    let mut rules = BTreeMap::new();
    for (call, cases) in calls {
        rules.insert(call, cases.into_iter().map(rule).collect::<Result<_, _>>()?);
    }
    SeccompFilter::new(rules, otherwise, on_match, std::env::consts::ARCH.try_into()?)?.try_into()
}

/// The filters, in the order in which they are to be applied. The last forbids applying any more.
#[derive(Clone, Debug)]
pub(super) struct Filters([BpfProgram; 4]);

impl Filters {
    pub(super) fn new(has_signal_scope: bool) -> Result<Filters, Unavailable> {
        let fail = |code: c_int| SeccompAction::Errno(code.cast_unsigned());
        let ignored = whatever_their_arguments(IGNORED.iter().chain(older::IGNORED));
        // "Permission denied" tells an author more than "Function not implemented" would.
        let sockets = whatever_their_arguments(&[SYS_socket]);
        // Reserving space could fill a disk before the warden looked, and Landlock does not guard extended
        // attributes. Tools do without both where a file system does.
        let unsupported =
            [SYS_fallocate, SYS_getxattr, SYS_lgetxattr, SYS_listxattr, SYS_llistxattr, SYS_flistxattr];
        let unsupported = whatever_their_arguments(&unsupported);
        let allowed = [allowed(has_signal_scope), sockets.clone(), unsupported.clone()].concat();

        let make = || {
            Ok(Filters([
                compile(ignored, fail(0), SeccompAction::Allow)?,
                compile(sockets, fail(EACCES), SeccompAction::Allow)?,
                compile(unsupported, fail(EOPNOTSUPP), SeccompAction::Allow)?,
                compile(allowed, SeccompAction::Allow, fail(ENOSYS))?,
            ]))
        };
        make().map_err(|cause: BackendError| Unavailable::Lacks(format!("seccomp cannot be used ({cause})")))
    }

    /// Returns the filters for the process with this id. It does not allocate.
    pub(super) fn for_process(&mut self, id: u32) -> &[BpfProgram] {
        self.0.iter_mut().flatten().filter(|statement| statement.k == OWN_ID).for_each(|own| own.k = id);
        &self.0
    }
}
