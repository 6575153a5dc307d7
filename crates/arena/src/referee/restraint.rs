//! What Linux can do to keep a program from bending the clocks. It is no sandbox: the program still has the
//! user's files and network.
//!
//! A restrained program cannot leave its process group, so pausing the group pauses all that it has started.
//! Nor can it signal the referee or another program. A kernel that lacks a means goes without it.
#![allow(unsafe_code, reason = "seccomp and Landlock are bare system calls")]

use std::os::unix::process::CommandExt;
use std::process::Command;

use libc::{c_long, c_ulong, sock_filter};

/// Where a filter finds the call's number, and the low half of its first argument.
const NUMBER_OFFSET: u32 = 0;
const FIRST_ARGUMENT_OFFSET: u32 = if cfg!(target_endian = "little") { 16 } else { 20 };
/// This is Landlock's `landlock_ruleset_attr`, with no rule but `LANDLOCK_SCOPE_SIGNAL`, from Linux 6.12.
const OWN_SIGNALS_ONLY: [u64; 3] = [0, 0, 1 << 1];
const NONE: c_ulong = 0;

/// Has `command` start its program under restraint.
pub(super) fn restrain(command: &mut Command) {
    // SAFETY: `getpgrp` takes no arguments and cannot fail.
    let filter = filter(std::process::id(), unsafe { libc::getpgrp() });
    let apply = move || {
        let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
        // SAFETY: each pointer is to a live value of the layout and size that its call expects, and the
        // kernel only reads through it. The descriptor that is closed has just been made.
        unsafe {
            libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1 as c_ulong, NONE, NONE, NONE);
            // Without this flag, older kernels slow a filtered process down to guard it against Spectre.
            let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
            libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER as c_ulong,
                flags,
                &raw const program,
            );

            let rules = OWN_SIGNALS_ONLY;
            let ruleset =
                libc::syscall(libc::SYS_landlock_create_ruleset, rules.as_ptr(), size_of_val(&rules), NONE);
            if ruleset >= 0 {
                libc::syscall(libc::SYS_landlock_restrict_self, ruleset, NONE);
                libc::close(ruleset as i32);
            }
        }
        Ok(())
    };
    // SAFETY: between `fork` and `exec`, the closure only makes system calls. It neither allocates nor locks.
    unsafe { command.pre_exec(apply) };
}

/// Builds a seccomp filter under which leaving the process group, or signalling the `referee` or its `group`,
/// does nothing. Those calls report success, since honest launchers make some of them too.
fn filter(referee: u32, group: i32) -> [sock_filter; 10] {
    let statement = |code: u32, k| sock_filter { code: code as u16, jt: 0, jf: 0, k };
    let load = |offset| statement(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset);
    // A jump skips one number of statements if the loaded word is `value`, and another if it is not.
    let jump = |value: u32, if_equal, otherwise| sock_filter {
        jt: if_equal,
        jf: otherwise,
        ..statement(libc::BPF_JMP | libc::BPF_JEQ | libc::BPF_K, value)
    };
    let call = |number: c_long| number as u32;
    [
        load(NUMBER_OFFSET),
        jump(call(libc::SYS_setsid), 7, 0),
        jump(call(libc::SYS_setpgid), 6, 0),
        jump(call(libc::SYS_kill), 1, 0),
        jump(call(libc::SYS_tgkill), 0, 3),
        load(FIRST_ARGUMENT_OFFSET),
        jump(referee, 2, 0),
        jump((-group).cast_unsigned(), 1, 0),
        statement(libc::BPF_RET | libc::BPF_K, libc::SECCOMP_RET_ALLOW),
        // An error number of zero skips the call, and returns success.
        statement(libc::BPF_RET | libc::BPF_K, libc::SECCOMP_RET_ERRNO),
    ]
}

/// Keeps the user's other processes from reading this one's memory, environment and open files.
pub(super) fn forbid_inspection() {
    // SAFETY: this option takes only integers.
    unsafe { libc::prctl(libc::PR_SET_DUMPABLE, NONE, NONE, NONE, NONE) };
}
