//! A group for a child and all that it starts, which ends with Outflank however Outflank ends.

use std::io;
use std::process::{Child, Command};

/// The group's first process is a watchdog: a shell that waits for its input to close, and then kills the
/// group. The system closes that pipe even when Outflank is killed.
#[cfg(unix)]
pub(super) struct ProcessGroup {
    watchdog: Child,
}

#[cfg(unix)]
impl ProcessGroup {
    pub(super) fn new() -> io::Result<ProcessGroup> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"]);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).process_group(0);
        Ok(ProcessGroup { watchdog: shell.spawn()? })
    }

    pub(super) fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        std::os::unix::process::CommandExt::process_group(command, self.watchdog.id() as i32).spawn()
    }

    /// Kills the whole group. Waiting for the watchdog closes its input first, which is its signal.
    pub(super) fn kill(&mut self) {
        let _ = self.watchdog.wait();
    }
}

/// Other systems have no such group, so only the child itself is ended.
#[cfg(not(unix))]
pub(super) struct ProcessGroup;

#[cfg(not(unix))]
impl ProcessGroup {
    pub(super) fn new() -> io::Result<ProcessGroup> {
        Ok(ProcessGroup)
    }

    pub(super) fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    pub(super) fn kill(&mut self) {}
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
    }
}
