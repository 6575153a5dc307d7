//! What the process may use of its machine, and how that is divided.

use std::path::Path;

use crate::game::engine::SEARCH_BYTES;

const MB: usize = 1 << 20;
/// For a system that does not say.
const ASSUMED_MEMORY: usize = 2048 * MB;
/// The weights, the spare tables and the allocator's own needs.
const BASE_MEMORY: usize = 112 * MB;
/// The stacks and allocator pages of a worker and of its referee's thread.
const WORKER_MEMORY: usize = 4 * MB;
/// A connection's buffers, a short body and a short reply, which are not counted one by one.
const CONNECTION_MEMORY: usize = 128 << 10;

/// The standard streams, files, look-ups of names, and the threads that every process has.
const BASE_DESCRIPTORS: usize = 40;
const WORKER_DESCRIPTORS: usize = 10;
/// The server keeps a second one for each connection, with which to close it.
const CONNECTION_DESCRIPTORS: usize = 2;

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Resources {
    /// In bytes.
    pub memory: usize,
    pub descriptors: usize,
}

/// The most of each thing that fits a process's [`Resources`] together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Capacity {
    /// Above the light levels, at once.
    pub searches: usize,
    /// The [`Allowance`](super::memory::Allowance).
    pub request_bytes: usize,
    pub connections: usize,
    pub bot_calls: usize,
}

impl Resources {
    /// It raises the limit on descriptors as far as the process may.
    pub(crate) fn of_process() -> Resources {
        let limits = [physical_memory(), cgroup_limit(Path::new("/")), data_limit()];
        let memory = limits.into_iter().flatten().min().unwrap_or(ASSUMED_MEMORY);
        let descriptors = rlimit::increase_nofile_limit(1 << 20).map_or(256, |most| most as usize);
        Resources { memory, descriptors }
    }

    /// For a server with so many workers.
    pub(crate) fn divide(self, workers: usize) -> Capacity {
        let memory = self.memory.saturating_sub(BASE_MEMORY + workers * WORKER_MEMORY);
        let descriptors = self.descriptors.saturating_sub(BASE_DESCRIPTORS + workers * WORKER_DESCRIPTORS);

        let connections = (memory / 10 / CONNECTION_MEMORY).min(descriptors * 2 / 3 / CONNECTION_DESCRIPTORS);
        Capacity {
            searches: (memory / 2 / SEARCH_BYTES).max(2),
            request_bytes: (memory / 100 * 35).max(16 * MB),
            connections: connections.max(16),
            bot_calls: (descriptors / 3).max(1),
        }
    }

    /// For a command, which has no callers, and keeps whatever its user asks for.
    pub(crate) fn for_command(self) -> Capacity {
        Capacity {
            request_bytes: usize::MAX / 2,
            connections: 0,
            bot_calls: self.descriptors.saturating_sub(BASE_DESCRIPTORS).max(1),
            ..self.divide(0)
        }
    }
}

fn physical_memory() -> Option<usize> {
    let text = std::fs::read_to_string("/proc/meminfo").ok()?;
    let kilobytes = text.lines().find_map(|line| line.strip_prefix("MemTotal:"))?;
    Some(kilobytes.trim_end_matches("kB").trim().parse::<usize>().ok()? << 10)
}

#[cfg(unix)]
fn data_limit() -> Option<usize> {
    let (soft, _) = rlimit::Resource::DATA.get().ok()?;
    usize::try_from(soft).ok().filter(|_| soft != rlimit::INFINITY)
}

#[cfg(not(unix))]
fn data_limit() -> Option<usize> {
    None
}

/// The least limit of the process's control group and of those above it, in either version of cgroups.
fn cgroup_limit(root: &Path) -> Option<usize> {
    let groups = std::fs::read_to_string(root.join("proc/self/cgroup")).ok()?;

    let mut limits = Vec::new();
    for line in groups.lines() {
        let [_, controllers, group] = line.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
        let (mount, file) = match controllers {
            "" => ("sys/fs/cgroup", "memory.max"),
            "memory" => ("sys/fs/cgroup/memory", "memory.limit_in_bytes"),
            _ => continue,
        };

        // A container sees its own group at the mount's root, which is the last of these.
        for ancestor in Path::new(group.trim_start_matches('/')).ancestors() {
            let text = std::fs::read_to_string(root.join(mount).join(ancestor).join(file));
            limits.extend(text.ok().and_then(|text| text.trim().parse::<usize>().ok()));
        }
    }
    limits.into_iter().min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit_with(files: &[(&str, &str)]) -> Option<usize> {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        cgroup_limit(root.path())
    }

    #[test]
    fn the_least_limit_of_a_control_group_and_its_parents_counts() {
        let nested = [
            ("proc/self/cgroup", "0::/a/b\n"),
            ("sys/fs/cgroup/a/b/memory.max", "max\n"),
            ("sys/fs/cgroup/a/memory.max", "512\n"),
            ("sys/fs/cgroup/memory.max", "1024\n"),
        ];
        assert_eq!(limit_with(&nested), Some(512));
        assert_eq!(limit_with(&nested[..2]), None);

        let version_1 = [
            ("proc/self/cgroup", "5:cpu:/docker/x\n4:memory:/docker/x\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "256\n"),
        ];
        assert_eq!(limit_with(&version_1), Some(256));
    }

    #[test]
    fn the_parts_fit_the_whole() {
        for (megabytes, descriptors, workers) in
            [(256, 256, 1), (512, 256, 2), (512, 1024, 12), (8192, 1 << 20, 64)]
        {
            let capacity = Resources { memory: megabytes * MB, descriptors }.divide(workers);
            let memory = capacity.searches * SEARCH_BYTES
                + capacity.request_bytes
                + capacity.connections * CONNECTION_MEMORY;
            assert!(BASE_MEMORY + workers * WORKER_MEMORY + memory <= megabytes * MB, "{capacity:?}");

            let sockets = capacity.connections * CONNECTION_DESCRIPTORS + capacity.bot_calls;
            assert!(BASE_DESCRIPTORS + workers * WORKER_DESCRIPTORS + sockets <= descriptors, "{capacity:?}");
        }
    }
}
