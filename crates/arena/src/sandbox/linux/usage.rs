//! What a group of processes uses, as `/proc` tells it.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::Pid;

use crate::sandbox::Unavailable;

/// These lines of a process's status add up to the memory that the system could not take back from it.
const OWN_MEMORY: [&str; 4] = ["RssAnon:", "RssShmem:", "VmSwap:", "VmPTE:"];
/// These lines count the same, but share each page out among the processes that have it.
const SHARE_OF_MEMORY: [&str; 3] = ["Pss_Anon:", "Pss_Shmem:", "SwapPss:"];

pub(super) fn check_is_measurable() -> Result<(), Unavailable> {
    let status = fs::read_to_string(format!("/proc/{}/status", std::process::id())).unwrap_or_default();
    match sum(&status, &OWN_MEMORY) {
        Some(_) => Ok(()),
        None => Err(Unavailable::Lacks("/proc does not tell what memory a process uses".to_owned())),
    }
}

/// Lists the processes of each of these process groups.
pub(super) fn members(groups: impl IntoIterator<Item = Pid>) -> HashMap<Pid, Vec<Process>> {
    let mut members: HashMap<_, _> = groups.into_iter().map(|group| (group, Vec::new())).collect();
    for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
        let id = entry.file_name().to_str().and_then(|name| name.parse().ok());
        if let Some(group) = id.and_then(|id| members.get_mut(&group_of(id)?)) {
            group.push(Process::read(entry.path()));
        }
    }
    members
}

/// Returns the group of a process. One that has ended has none, and nor has a thread of the kernel's.
#[allow(unsafe_code, reason = "rustix's own call takes it that every process has a group")]
fn group_of(id: libc::pid_t) -> Option<Pid> {
    // SAFETY: `getpgid` takes only an integer.
    Pid::from_raw(unsafe { libc::getpgid(id) }.max(0))
}

/// Returns the processor time that a process has had, on all of its threads.
#[allow(unsafe_code, reason = "only libc can read another process's clock")]
pub(super) fn processor_time(process: Pid) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec::default());
    // SAFETY: each call writes only to the live value that it is given.
    let is_read = unsafe {
        libc::clock_getcpuclockid(process.as_raw_pid(), &raw mut clock) == 0
            && libc::clock_gettime(clock, &raw mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Whether any thread of a process is running, or is waiting only for a core or for the disk.
pub(super) fn is_at_work(process: Pid) -> bool {
    let mut threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let is_busy = |status: String| ["\nState:\tR", "\nState:\tD"].iter().any(|state| status.contains(state));
    threads.any(|thread| is_busy(read_text(&thread.path().join("status"))))
}

/// One process. If it has just ended, it uses nothing.
pub(super) struct Process {
    /// The folder in `/proc` of one of its threads that is alive.
    folder: PathBuf,
    pub threads: u64,
    /// Its bytes of memory, with all of those that it shares.
    pub memory: u64,
}

impl Process {
    fn read(folder: PathBuf) -> Process {
        // A process may go on after its first thread has ended, which then tells nothing of its memory.
        let threads =
            std::iter::once_with(|| fs::read_dir(folder.join("task"))).flatten().flatten().flatten();
        let mut folders = std::iter::once(folder.clone()).chain(threads.map(|thread| thread.path()));
        let alive = folders.find_map(|folder| {
            let status = read_text(&folder.join("status"));
            let memory = sum(&status, &OWN_MEMORY)? << 10;
            Some(Process { folder, memory, threads: sum(&status, &["Threads:"])? })
        });
        alive.unwrap_or_else(|| Process { folder: folder.clone(), threads: 1, memory: 0 })
    }

    /// Returns its fair share of the memory that it has in common with others, as it does after a fork. This
    /// takes far longer to find out.
    pub(super) fn share_of_memory(&self) -> u64 {
        let shares = read_text(&self.folder.join("smaps_rollup"));
        sum(&shares, &SHARE_OF_MEMORY).map_or(self.memory, |kilobytes| kilobytes << 10)
    }
}

/// Returns the bytes in the files that `processes` have deleted and yet hold on to. The size of one that is
/// only mapped cannot be asked, so it counts as `unknown_size`.
pub(super) fn deleted_files(processes: &[Process], folders: &[PathBuf], unknown_size: u64) -> u64 {
    let is_in_folders = |path: &str| folders.iter().any(|folder| Path::new(path).starts_with(folder));
    let mut sizes = HashMap::new();
    let mut mapped = HashSet::new();
    for Process { folder, .. } in processes {
        for open in fs::read_dir(folder.join("fd")).into_iter().flatten().flatten() {
            let file = open.path().metadata().ok().filter(|file| file.is_file() && file.nlink() == 0);
            sizes.extend(file.map(|file| (file.ino(), file.len())));
        }
        for line in read_text(&folder.join("maps")).lines().filter(|line| line.ends_with(" (deleted)")) {
            let inode = line.split_whitespace().nth(4).and_then(|inode| inode.parse::<u64>().ok());
            mapped.extend(inode.filter(|_| line.find('/').is_some_and(|path| is_in_folders(&line[path..]))));
        }
    }
    let only_mapped = mapped.iter().filter(|inode| !sizes.contains_key(inode)).count() as u64;
    sizes.values().sum::<u64>() + only_mapped * unknown_size
}

/// Reads a file of `/proc`, which may quote a name that is not UTF-8. That of a process that has ended is empty.
fn read_text(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

/// Adds up the numbers on the lines that begin with these labels. Returns `None` if there is no such line.
fn sum(text: &str, labels: &[&str]) -> Option<u64> {
    let number = |line: &str| {
        let rest = labels.iter().find_map(|label| line.strip_prefix(label))?;
        rest.split_whitespace().next()?.parse::<u64>().ok()
    };
    text.lines().filter_map(number).reduce(|sum, number| sum + number)
}
