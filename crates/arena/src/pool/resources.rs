//! What the process may use of its machine, and how that is divided.

use outflank_engines::engine::SEARCH_BYTES;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

const MB: usize = 1 << 20;
/// The memory that is assumed where the system does not report any.
const ASSUMED_MEMORY: usize = 2048 * MB;
/// The memory set aside for the weights, the spare tables and the allocator's own needs.
const BASE_MEMORY: usize = 112 * MB;
/// The memory set aside for the stacks and allocator pages of a worker and of its referee's thread.
const WORKER_MEMORY: usize = 4 * MB;
/// The memory set aside for a connection's buffers, a short body and a short reply, which are not reserved
/// one by one.
const CONNECTION_MEMORY: usize = 128 << 10;

/// The descriptors set aside for the standard streams, files, DNS look-ups and the threads that every process
/// has.
const BASE_DESCRIPTORS: usize = 40;
const WORKER_DESCRIPTORS: usize = 10;
/// The server keeps a second descriptor for each connection, with which to close it.
const CONNECTION_DESCRIPTORS: usize = 2;

const MAX_BOT_THREADS: usize = 128;
/// The memory set aside for the stack and allocator pages of a thread that calls a bot.
const BOT_THREAD_MEMORY: usize = 512 << 10;
/// The runtime of such a thread has two descriptors for its events, one to wake it and one for signals.
const BOT_THREAD_DESCRIPTORS: usize = 4;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// The memory and the file descriptors that a process may use.
#[derive(Clone, Copy, Debug)]
pub struct Resources {
    /// The memory, in bytes.
    pub memory: usize,
    pub descriptors: usize,
}

/// The most of each thing that fits a process's [`Resources`] together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity {
    /// How many searches above the light levels may run at once.
    pub searches: usize,
    /// The size of the [`Allowance`](super::memory::Allowance) that requests share.
    pub request_bytes: usize,
    pub connections: usize,
    pub bot_calls: usize,
    /// How many bots at URLs may each have a thread of their own.
    pub bot_threads: usize,
}

impl Resources {
    /// Finds this process's limits, after raising the one on descriptors as far as it may.
    pub fn of_process() -> Resources {
        let min = machine_limits().into_iter().flatten().chain(data_limit()).min();
        let memory = min.map_or(ASSUMED_MEMORY, |bytes| usize::try_from(bytes).unwrap_or(usize::MAX));
        let descriptors = rlimit::increase_nofile_limit(1 << 20).map_or(256, |max| max as usize);
        Resources { memory, descriptors }
    }

    /// Divides the resources for a server with this many worker threads.
    pub fn divide(self, workers: usize) -> Capacity {
        let memory = self.memory.saturating_sub(BASE_MEMORY + workers * WORKER_MEMORY);
        let descriptors = self.descriptors.saturating_sub(BASE_DESCRIPTORS + workers * WORKER_DESCRIPTORS);

        let connections = (memory / 10 / CONNECTION_MEMORY).min(descriptors * 2 / 3 / CONNECTION_DESCRIPTORS);
        let (bot_calls, bot_threads) = divide_for_bots(memory, descriptors / 3);
        Capacity {
            searches: (memory / 2 / SEARCH_BYTES).max(2),
            request_bytes: (memory / 100 * 35).max(16 * MB),
            connections: connections.max(16),
            bot_calls,
            bot_threads,
        }
    }

    /// Divides the resources for a command, which takes no connections and puts no limit on what its user
    /// asks it to hold.
    pub fn for_command(self) -> Capacity {
        let (bot_calls, bot_threads) =
            divide_for_bots(self.memory, self.descriptors.saturating_sub(BASE_DESCRIPTORS));
        Capacity { request_bytes: usize::MAX / 2, connections: 0, bot_calls, bot_threads, ..self.divide(0) }
    }
}

/// Returns how many connections to bots, and how many threads for them, fit in these descriptors. The threads
/// take at most half of them, and a small share of `memory`.
fn divide_for_bots(memory: usize, descriptors: usize) -> (usize, usize) {
    let fitting = (memory / 25 / BOT_THREAD_MEMORY).min(descriptors / 2 / BOT_THREAD_DESCRIPTORS);
    let threads = fitting.clamp(1, MAX_BOT_THREADS);
    (descriptors.saturating_sub(threads * BOT_THREAD_DESCRIPTORS).max(1), threads)
}

/// Returns the machine's memory, the container's limit, and the lowest limit of the process's control group
/// and its ancestors. A container may not see its process's group by name, so the last two are both needed.
fn machine_limits() -> [Option<u64>; 3] {
    let mut system = System::new();
    system.refresh_memory();
    let process = sysinfo::get_current_pid().ok().and_then(|id| {
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&[id]),
            false,
            ProcessRefreshKind::nothing(),
        );
        system.process(id)?.cgroup_limits()
    });
    let [container, process] = [system.cgroup_limits(), process].map(|limits| Some(limits?.total_memory));
    [Some(system.total_memory()).filter(|&bytes| bytes > 0), container, process]
}

#[cfg(unix)]
fn data_limit() -> Option<u64> {
    let (soft, _) = rlimit::Resource::DATA.get().ok()?;
    (soft != rlimit::INFINITY).then_some(soft)
}

#[cfg(not(unix))]
fn data_limit() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_machine_tells_its_memory() {
        let limits = machine_limits();
        assert!(limits[0].is_some(), "the machine's own memory is known on every system that is supported");
        assert!(limits.into_iter().flatten().all(|bytes| bytes >= BASE_MEMORY as u64), "{limits:?}");
    }

    #[test]
    fn the_parts_fit_the_whole() {
        for (megabytes, descriptors, workers) in
            [(256, 256, 1), (512, 256, 2), (512, 1024, 12), (8192, 1 << 20, 64)]
        {
            let capacity = Resources { memory: megabytes * MB, descriptors }.divide(workers);
            let memory = capacity.searches * SEARCH_BYTES
                + capacity.request_bytes
                + capacity.connections * CONNECTION_MEMORY
                + capacity.bot_threads * BOT_THREAD_MEMORY;
            assert!(BASE_MEMORY + workers * WORKER_MEMORY + memory <= megabytes * MB, "{capacity:?}");

            let sockets = capacity.connections * CONNECTION_DESCRIPTORS
                + capacity.bot_calls
                + capacity.bot_threads * BOT_THREAD_DESCRIPTORS;
            assert!(BASE_DESCRIPTORS + workers * WORKER_DESCRIPTORS + sockets <= descriptors, "{capacity:?}");
        }
    }
}
