//! Finding the compilers and interpreters that confined programs may use.
//!
//! A tool under the home folder is often reached through a launcher, such as pyenv's or rustup's, which reads
//! much of that folder. So each tool is asked where it really is. Programs then get that place on their `PATH`,
//! and may read it alone.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The parts of an installation that its tools need.
const PARTS: [&str; 6] = ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"];
/// These hold the system's own tools. `/usr/src` and `/opt` are left out, since people keep their work there.
const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
const SYSTEM_PARTS: [&str; 4] = ["sbin", "lib32", "libx32", "share"];
/// What tools read of the system, beside themselves. The rest of `/etc` may hold secrets.
const SYSTEM_FILES: [&str; 17] = [
    "/nix/store",
    "/gnu/store",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/localtime",
    "/etc/nsswitch.conf",
    "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf",
    "/etc/crypto-policies",
];
/// The folders of `/etc` whose names begin so hold a language's settings.
const SETTINGS: [&str; 3] = ["java", "python3", "perl"];

/// How a tool tells where it is installed.
struct Question {
    tool: &'static str,
    arguments: &'static [&'static str],
    /// Each line of the answer that has this before a path gives an installation. Its own comes first.
    label: &'static str,
    /// Whether all of an installation is the tool's, and not only its [`PARTS`].
    is_whole: bool,
}

const QUESTIONS: [Question; 5] = [
    Question {
        tool: "python3",
        arguments: &["-I", "-c", "import sys; print(sys.prefix); print(sys.base_prefix)"],
        label: "",
        is_whole: false,
    },
    Question {
        tool: "node",
        arguments: &["-p", "path.resolve(process.execPath, '../..')"],
        label: "",
        is_whole: false,
    },
    Question {
        tool: "java",
        arguments: &["-XshowSettings:properties", "-XX:-UsePerfData", "-version"],
        label: "java.home = ",
        is_whole: true,
    },
    Question { tool: "rustc", arguments: &["--print", "sysroot"], label: "", is_whole: false },
    Question { tool: "go", arguments: &["env", "GOROOT"], label: "", is_whole: true },
];
/// These have no launchers, and are installed where their links lead.
const PLAIN_TOOLS: [&str; 6] = ["cc", "c++", "gcc", "g++", "clang", "make"];

/// The tools of this machine.
#[derive(Debug)]
pub(super) struct Tools {
    /// The files and folders that they need.
    pub readable: Vec<PathBuf>,
    /// A `PATH` that finds the same tools as Outflank's own, with no launcher in between.
    pub search_path: OsString,
}

/// A tool that has been found on `PATH`.
struct Installation {
    /// The folder of `PATH` in which it was found.
    found_in: PathBuf,
    /// The folder that has the tool itself.
    bin: PathBuf,
    readable: Vec<PathBuf>,
}

impl Tools {
    pub(super) fn find() -> Tools {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders: Vec<PathBuf> =
            std::env::split_paths(&path).filter(|folder| folder.is_absolute()).collect();
        let folder_of = |tool: &str| folders.iter().find(|folder| folder.join(tool).is_file());

        let mut installations: Vec<Installation> = std::thread::scope(|scope| {
            let asked = QUESTIONS
                .each_ref()
                .map(|question| scope.spawn(move || question.ask(folder_of(question.tool)?)));
            asked.into_iter().filter_map(|answer| answer.join().ok()?).collect()
        });
        installations.extend(PLAIN_TOOLS.iter().filter_map(|tool| follow_links(folder_of(tool)?, tool)));

        let system = system_paths();
        let is_the_systems = |folder: &Path| system.iter().any(|path| folder.starts_with(path));
        let mut search_path = Vec::new();
        for folder in &folders {
            // A system folder keeps its own place, or it would come before other tools that it also has.
            let own =
                installations.iter().filter(|tool| tool.found_in == *folder && !is_the_systems(&tool.bin));
            search_path.extend(own.map(|tool| &tool.bin));
            search_path.extend(is_the_systems(folder).then_some(folder));
        }
        let search_path = std::env::join_paths(search_path).unwrap_or_default();

        let mut readable = system.clone();
        readable.extend(installations.iter().flat_map(|tool| tool.readable.clone()));
        readable.retain(|path| path.exists());
        readable.sort();
        readable.dedup();
        Tools { readable, search_path }
    }
}

impl Question {
    fn ask(&self, found_in: &Path) -> Option<Installation> {
        // A launcher obeys files in its working folder, and Outflank's own may be a stranger's submission.
        let mut command = Command::new(found_in.join(self.tool));
        let output = command.args(self.arguments).current_dir("/").stdin(Stdio::null()).output().ok()?;
        let answer = String::from_utf8([output.stdout, output.stderr].concat()).ok()?;

        let paths = answer.lines().filter_map(|line| line.trim().strip_prefix(self.label)).map(Path::new);
        let prefixes: Vec<&Path> =
            paths.filter(|path| path.is_absolute() && path.join("bin").is_dir()).collect();
        let readable =
            |prefix: &&Path| if self.is_whole { vec![prefix.to_path_buf()] } else { parts_of(prefix) };
        Some(Installation {
            found_in: found_in.to_owned(),
            bin: prefixes.first()?.join("bin"),
            readable: prefixes.iter().flat_map(readable).collect(),
        })
    }
}

/// Finds the installation of a tool by where it lies. A script in the user's own `bin` has none.
fn follow_links(found_in: &Path, tool: &str) -> Option<Installation> {
    let bin = found_in.join(tool).canonicalize().ok()?.parent()?.to_owned();
    let prefix = bin.parent().filter(|_| bin.ends_with("bin"))?;
    let home = std::env::home_dir().unwrap_or_default();
    if prefix == home || prefix == home.join(".local") {
        return None;
    }
    Some(Installation { found_in: found_in.to_owned(), readable: parts_of(prefix), bin })
}

fn parts_of(prefix: &Path) -> Vec<PathBuf> {
    // A compiler keeps its target's libraries in a folder such as `x86_64-conda-linux-gnu`.
    let targets = entries_named(prefix, |name| name.contains("-linux-"));
    PARTS.iter().map(|part| prefix.join(part)).chain(targets).collect()
}

fn system_paths() -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = SYSTEM_FILES.map(PathBuf::from).into();
    for prefix in SYSTEM_PREFIXES.map(Path::new) {
        paths.extend(parts_of(prefix));
        paths.extend(SYSTEM_PARTS.map(|part| prefix.join(part)));
    }
    // A folder of this name in the root is where people mount their own files.
    paths.retain(|path| path != Path::new("/share"));
    paths.extend(entries_named(Path::new("/etc"), |name| {
        SETTINGS.iter().any(|start| name.starts_with(start))
    }));
    paths
}

fn entries_named(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_str().is_some_and(&is_wanted))
        .map(|entry| entry.path())
        .collect()
}
