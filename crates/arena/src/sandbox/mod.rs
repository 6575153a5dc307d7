//! Confining a program that a stranger wrote. It needs no privileges, namespaces or other tools, so it works
//! for any user, and inside a container.
//!
//! Three things hold a program. Landlock says which files it may open, and seccomp which system calls it may
//! make; both are set before it starts, and bind all that it starts. A warden thread measures what it uses, and
//! ends it at a [limit](Limits).
#![cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux has a sandbox"))]

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
#[path = "elsewhere.rs"]
mod system;
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
#[path = "linux/mod.rs"]
mod system;

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[cfg(unix)]
pub(crate) use system::Cell;
pub use system::Sandbox;
pub(crate) use system::{Monitor, usable_cores};

const MB: u64 = 1 << 20;
pub const DEFAULT_MEMORY_MB: u32 = 512;
/// A compiler needs more than the program that it makes.
const MIN_BUILD_MEMORY: u64 = 2048 * MB;

/// What the organiser chooses about the sandbox.
#[derive(Clone, Debug, Default)]
pub struct SandboxOptions {
    /// The memory for all of one program's processes together.
    pub memory_mb: u32,
    /// The variables that programs get, beside `PATH`, `LANG`, `HOME` and `TMPDIR`.
    pub variables: Vec<(OsString, OsString)>,
    /// Further files and folders that every program may read.
    pub readable: Vec<PathBuf>,
    /// Files and folders that no program may be able to read, such as the journal.
    pub hidden: Vec<PathBuf>,
}

/// Why programs cannot be confined.
#[derive(Debug)]
pub enum Unavailable {
    /// The system lacks the means that this text names.
    Lacks(String),
    /// A hidden path lies inside one that programs have to read.
    Exposes { hidden: PathBuf, readable: PathBuf },
}

impl fmt::Display for Unavailable {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Unavailable::Lacks(means) => write!(out, "Programs cannot be confined here: {means}."),
            Unavailable::Exposes { hidden, readable } => write!(
                out,
                "Programs have to read {}, so they could read {} too. Keep that elsewhere.",
                readable.display(),
                hidden.display()
            ),
        }
    }
}

impl std::error::Error for Unavailable {}

/// What a confined command is run for.
#[derive(Clone, Copy)]
pub(crate) enum Job<'a> {
    /// It plays, and may read these files and folders, which are its own.
    Play { own: &'a [PathBuf] },
    /// It builds what is in this folder, and may write there.
    Build { folder: &'a Path },
}

/// The most that a program may use, with all that it has started.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub memory: u64,
    pub processes: u64,
    pub threads: u64,
    /// The bytes in the folders to which it may write.
    pub scratch: u64,
    /// The bytes that it may write to its standard error.
    pub output: u64,
}

impl Limits {
    fn of(job: Job, memory_mb: u32) -> Limits {
        let memory = u64::from(memory_mb) * MB;
        let in_play = Limits { memory, processes: 32, threads: 256, scratch: 32 * MB, output: 16 * MB };
        match job {
            Job::Play { .. } => in_play,
            Job::Build { .. } => {
                Limits { memory: memory.max(MIN_BUILD_MEMORY), scratch: 512 * MB, ..in_play }
            }
        }
    }
}

impl Monitor {
    /// Returns a sentence if the program has used most of its memory. A runtime with a heap of a fixed size, as Java's
    /// is, gives up by itself before it reaches the limit.
    pub(crate) fn remark_on_memory(&self) -> Option<String> {
        let (used, max) = (self.peak_memory() / MB, self.limits().memory / MB);
        (2 * used > max).then(|| format!("It had used {used} MB, and its limit on memory is {max} MB."))
    }
}

/// A limit on a confined program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = SandboxLimit)]
pub enum Limit {
    Memory,
    Processes,
    Scratch,
    Output,
}

impl Limit {
    /// Names what is limited, to follow "its limit on".
    pub(crate) fn subject(self) -> &'static str {
        match self {
            Limit::Memory => "memory",
            Limit::Processes => "processes",
            Limit::Scratch => "scratch space",
            Limit::Output => "output",
        }
    }
}

/// A program has gone over one of its limits, and has been ended for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Breach {
    pub limit: Limit,
    limits: Limits,
}

impl fmt::Display for Breach {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Limits { memory, processes, threads, scratch, output } = self.limits;
        let amount = match self.limit {
            Limit::Memory => format!("{} MB", memory / MB),
            Limit::Processes => format!("{processes}, with {threads} threads in all"),
            Limit::Scratch => format!("{} MB", scratch / MB),
            Limit::Output => format!("{} MB", output / MB),
        };
        write!(out, "It went over its limit on {}, which is {amount}.", self.limit.subject())
    }
}
