//! A child and all that it starts, which are paused together, and end with Outflank however Outflank ends.

#[cfg(unix)]
pub(super) use unix::ProcessGroup;
#[cfg(windows)]
pub(super) use windows::ProcessGroup;

use crate::sandbox::{Job, Sandbox};

/// How tightly a program is held.
#[derive(Clone, Copy)]
pub(super) enum Hold<'a> {
    /// It may do all that its user may.
    Trusted,
    /// It has its user's files and network, but [cannot bend the clocks](crate::referee::restraint).
    Restrained,
    /// It is in the sandbox, on the core with this number.
    #[cfg_attr(windows, expect(dead_code, reason = "no sandbox can be made there"))]
    Confined { sandbox: &'a Sandbox, job: Job<'a>, core: usize },
}

#[cfg(unix)]
#[allow(unsafe_code, reason = "the standard library has no calls for sessions, or for signalling a group")]
mod unix {
    use std::io::{self, PipeWriter, Write};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, ExitStatus, Stdio};
    use std::sync::Arc;

    use super::Hold;
    use crate::sandbox::{Breach, Cell, Monitor};

    /// This reads the group's id, waits for its input to close, and then kills the group and removes any scratch
    /// folder that it is given. The system closes that pipe even when Outflank is killed.
    const WATCHDOG: &str = r#"trap '' HUP INT TERM
        read -r id && { read -r _; kill -s KILL -- "-$id"; }
        [ -z "$1" ] || { chmod -R u+rwx -- "$1"; rm -rf -- "$1"; }"#;

    /// The child leads a session of its own. So it cannot write to the terminal, and a scheduler that shares
    /// the processor among sessions gives it no more for forking.
    pub struct ProcessGroup {
        /// It is not waited for until the group has been killed, so that its id stays the group's.
        pub leader: Child,
        /// The watchdog and its input. This is `None` once the group has been killed.
        watchdog: Option<(Child, Arc<PipeWriter>)>,
        cell: Option<Cell>,
    }

    impl ProcessGroup {
        pub fn spawn(command: &mut Command, hold: Hold) -> io::Result<ProcessGroup> {
            let (from_child, to_watchdog) = io::pipe()?;
            let to_watchdog = Arc::new(to_watchdog);
            lead_session(command, to_watchdog.clone());

            let mut cell = None;
            match hold {
                Hold::Trusted => {}
                Hold::Restrained => {
                    #[cfg(target_os = "linux")]
                    crate::referee::restraint::restrain(command);
                }
                Hold::Confined { sandbox, job, core } => cell = Some(sandbox.confine(command, job, core)?),
            }

            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", WATCHDOG, "watchdog"]).args(cell.as_ref().map(Cell::scratch));
            shell.env_clear().process_group(0).stdin(from_child).stdout(Stdio::null()).stderr(Stdio::null());
            let mut watchdog = shell.spawn()?;

            let leader = command.spawn().inspect_err(|_| dismiss(&mut watchdog))?;
            cell.iter().for_each(|cell| cell.watch(leader.id()));
            Ok(ProcessGroup { leader, watchdog: Some((watchdog, to_watchdog)), cell })
        }

        /// Returns the monitor of a confined program.
        pub fn monitor(&self) -> Option<Monitor> {
            self.cell.as_ref().map(Cell::monitor)
        }

        pub fn pause(&self) {
            self.cell.as_ref().map_or_else(|| self.signal(libc::SIGSTOP), Cell::pause);
        }

        pub fn resume(&self) {
            self.cell.as_ref().map_or_else(|| self.signal(libc::SIGCONT), Cell::resume);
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

        /// Kills the whole group. Returns how its leader ended, and any limit that it went over.
        pub fn kill(&mut self) -> (Option<ExitStatus>, Option<Breach>) {
            self.signal(libc::SIGKILL);
            self.cell.iter().for_each(Cell::stop_watching);
            if let Some((mut watchdog, _input)) = self.watchdog.take() {
                dismiss(&mut watchdog);
            }
            let status = self.leader.kill().and_then(|()| self.leader.wait()).ok();
            (status, self.cell.take().and_then(Cell::close))
        }
    }

    /// Has the child begin a session, and tell the watchdog its id. It does that itself, so that there is no
    /// moment at which it could outlive Outflank.
    fn lead_session(command: &mut Command, to_watchdog: Arc<PipeWriter>) {
        let lead = move || {
            rustix::process::setsid()?;
            let mut line = io::Cursor::new([0; 16]);
            writeln!(line, "{}", std::process::id())?;
            (&*to_watchdog).write_all(&line.get_ref()[..line.position() as usize])
        };
        // SAFETY: between `fork` and `exec`, the closure only makes system calls and formats a number on the
        // stack. It neither allocates nor locks.
        unsafe { command.pre_exec(lead) };
    }

    fn dismiss(watchdog: &mut Child) {
        // Either fails only where the watchdog has ended already.
        let _ = watchdog.kill();
        let _ = watchdog.wait();
    }
}

/// Windows has no way to pause a group of processes.
#[cfg(windows)]
mod windows {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::process::{Child, Command, ExitStatus};

    use win32job::{ExtendedLimitInfo, Job};

    use super::Hold;
    use crate::sandbox::{Breach, Monitor};

    pub struct ProcessGroup {
        pub leader: Child,
        /// The system ends the job's processes when this is closed, as it is even when Outflank is killed.
        job: Option<Job>,
    }

    impl ProcessGroup {
        pub fn spawn(command: &mut Command, _: Hold) -> io::Result<ProcessGroup> {
            let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
            let mut group = ProcessGroup { leader: command.spawn()?, job: None };
            // A child that has ended already cannot be assigned, and its silence is then the fault to report.
            match job.assign_process(group.leader.as_raw_handle() as isize) {
                Err(error) if !group.has_exited() => return Err(error.into()),
                _ => group.job = Some(job),
            }
            Ok(group)
        }

        pub fn monitor(&self) -> Option<Monitor> {
            None
        }

        pub fn pause(&self) {}

        pub fn resume(&self) {}

        pub fn has_exited(&mut self) -> bool {
            !matches!(self.leader.try_wait(), Ok(None))
        }

        pub fn kill(&mut self) -> (Option<ExitStatus>, Option<Breach>) {
            let status = self.leader.kill().and_then(|()| self.leader.wait()).ok();
            self.job = None;
            (status, None)
        }
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
    }
}
