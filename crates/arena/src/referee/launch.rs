//! How a program's processes are started: the command, the sandbox, and where their errors go.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use super::concealment::conceal_secrets;
use super::log;
use super::process_group::{Hold, ProcessGroup};
use super::secrets::SECRET_VARIABLES;
use super::table::{Core, Table};
use super::version::files_of_command;
use crate::sandbox::Job;
use crate::wire::referee::{Origin, ProgramOptions};

/// How to run a program.
#[derive(Clone)]
pub struct ProgramSpec {
    /// The name with which its standard error is labelled.
    pub name: String,
    pub executable: String,
    pub arguments: Vec<String>,
    /// The protocol that it speaks, which is one of the game's
    /// [`line_protocols`](super::program::line_protocols).
    pub protocol: &'static str,
    pub options: ProgramOptions,
    /// The time that it may take to load, and so to make its first move.
    pub start_time: Duration,
}

/// What one copy of a program has to itself.
#[derive(Default)]
pub(super) struct Post {
    /// The core of a confined program.
    pub core: Option<Arc<Core>>,
    /// The file that takes its standard error, in place of Outflank's own.
    pub log: Option<PathBuf>,
}

impl ProgramSpec {
    /// Returns the folder in which the program runs, which is empty for Outflank's own.
    pub(super) fn folder(&self) -> &Path {
        self.options.folder.as_deref().unwrap_or(Path::new(""))
    }

    /// Returns the executable in a form that every system looks for in the same place. A relative path starts
    /// from the program's folder.
    fn executable_path(&self) -> io::Result<PathBuf> {
        let path = Path::new(&self.executable);
        match &self.options.folder {
            Some(folder) if path.components().count() > 1 => std::path::absolute(folder.join(path)),
            _ => Ok(path.to_owned()),
        }
    }

    /// Lists what the program may read in the sandbox, beside the system's tools. A submission has its folder
    /// alone, whatever its author's command names.
    pub(super) fn own_files(&self) -> Vec<PathBuf> {
        let mut own = Vec::from_iter(self.options.folder.clone());
        if self.options.origin == Origin::Typed {
            own.extend(
                files_of_command(&self.executable, &self.arguments, self.folder()).unwrap_or_default(),
            );
        }
        own
    }

    pub(super) fn post_at(&self, table: &Table) -> Post {
        let ProgramOptions { sandbox, logs, ponders, .. } = &self.options;
        Post {
            // One that ponders would take its opponent's time on a core that they shared.
            core: sandbox.as_ref().map(|_| if *ponders { Core::claim() } else { table.core() }),
            log: logs.as_ref().map(|folder| log::path(folder, &self.name, &table.game_id)),
        }
    }

    /// Starts a process, with a pipe for each of its standard streams.
    pub(super) fn launch(&self, post: &Post) -> io::Result<ProcessGroup> {
        if let Origin::Unusable { cause } = &self.options.origin {
            return Err(io::Error::other(cause.clone()));
        }
        conceal_secrets();
        let mut command = Command::new(self.executable_path()?);
        command.args(&self.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        for name in SECRET_VARIABLES {
            command.env_remove(name);
        }
        if let Some(folder) = &self.options.folder {
            command.current_dir(folder);
        }

        let Some(sandbox) = &self.options.sandbox else {
            let is_trusted = self.options.is_trusted;
            return ProcessGroup::spawn(
                &mut command,
                if is_trusted { Hold::Trusted } else { Hold::Restrained },
            );
        };
        let core = post.core.clone().unwrap_or_else(Core::claim).number;
        let job = Job::Play { own: &self.own_files() };
        ProcessGroup::spawn(&mut command, Hold::Confined { sandbox, job, core })
    }
}
