//! A child and all that it starts, which are paused together, and end with Outflank however Outflank ends.

#[cfg(not(unix))]
pub(super) use elsewhere::ProcessGroup;
#[cfg(unix)]
pub(super) use unix::ProcessGroup;

#[cfg(unix)]
#[allow(unsafe_code, reason = "the standard library has no calls for sessions, or for signalling a group")]
mod unix {
    use std::io::{self, Write};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, ExitStatus, Stdio};

    /// This reads the group's id, waits for its input to close, and then kills the group. The system closes
    /// that pipe even when Outflank is killed.
    const WATCHDOG: &str = r#"trap '' HUP INT TERM; read -r id || exit; read -r _; kill -s KILL -- "-$id""#;

    /// The child leads a session of its own. So it cannot write to the terminal, and a scheduler that shares
    /// the processor among sessions gives it no more for forking.
    pub struct ProcessGroup {
        /// It is not waited for until the group has been killed, so that its id stays the group's.
        pub leader: Child,
        /// This is `None` once the group has been killed.
        watchdog: Option<Child>,
    }

    impl ProcessGroup {
        /// Starts a program. An `is_trusted` one is not [restrained](crate::referee::restraint).
        pub fn spawn(command: &mut Command, is_trusted: bool) -> io::Result<ProcessGroup> {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", WATCHDOG]).env_clear().process_group(0);
            let mut watchdog =
                shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;

            // SAFETY: `setsid` takes no arguments, and is safe to call between `fork` and `exec`.
            unsafe {
                command.pre_exec(|| if libc::setsid() < 0 { Err(io::Error::last_os_error()) } else { Ok(()) })
            };
            if !is_trusted {
                #[cfg(target_os = "linux")]
                crate::referee::restraint::restrain(command);
            }

            let leader = command.spawn().inspect_err(|_| _ = watchdog.wait())?;
            let id = format!("{}\n", leader.id());
            let told = watchdog.stdin.as_ref().map_or(Ok(()), |mut input| input.write_all(id.as_bytes()));
            let group = ProcessGroup { leader, watchdog: Some(watchdog) };
            told.map(|()| group)
        }

        pub fn pause(&self) {
            self.signal(libc::SIGSTOP);
        }

        pub fn resume(&self) {
            self.signal(libc::SIGCONT);
        }

        fn signal(&self, signal: i32) {
            if self.watchdog.is_some() {
                // SAFETY: `killpg` takes only integers.
                unsafe { libc::killpg(self.leader.id().cast_signed(), signal) };
            }
        }

        pub fn has_exited(&mut self) -> bool {
            // SAFETY: all zeros are a valid `siginfo_t`, and `waitid` writes only to that.
            unsafe {
                let mut news: libc::siginfo_t = std::mem::zeroed();
                let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
                libc::waitid(libc::P_PID, self.leader.id() as libc::id_t, &raw mut news, options) != 0
                    || news.si_signo != 0
            }
        }

        /// Kills the whole group, and returns how its leader ended.
        pub fn kill(&mut self) -> Option<ExitStatus> {
            self.signal(libc::SIGKILL);
            if let Some(mut watchdog) = self.watchdog.take() {
                // Either fails only where the watchdog has ended already.
                let _ = watchdog.kill();
                let _ = watchdog.wait();
            }
            self.leader.kill().and_then(|()| self.leader.wait()).ok()
        }
    }
}

/// Other systems have no such group, so nothing is paused, and only the child itself is ended.
#[cfg(not(unix))]
mod elsewhere {
    use std::io;
    use std::process::{Child, Command, ExitStatus};

    pub struct ProcessGroup {
        pub leader: Child,
    }

    impl ProcessGroup {
        pub fn spawn(command: &mut Command, _is_trusted: bool) -> io::Result<ProcessGroup> {
            Ok(ProcessGroup { leader: command.spawn()? })
        }

        pub fn pause(&self) {}

        pub fn resume(&self) {}

        pub fn has_exited(&mut self) -> bool {
            !matches!(self.leader.try_wait(), Ok(None))
        }

        pub fn kill(&mut self) -> Option<ExitStatus> {
            self.leader.kill().and_then(|()| self.leader.wait()).ok()
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
    }
}
