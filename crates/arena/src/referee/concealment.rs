//! Putting Outflank's own command line and environment out of its programs' sight.

use std::sync::Once;

use super::secrets::Secrets;

/// Wipes what other processes could read of Outflank's secrets. The arguments may hold headers, URLs and the
/// seed, so none is left after the command's name. Only Linux lets a process do this, and where it fails,
/// the secrets are still hidden in all that a program says.
pub(super) fn conceal_secrets() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // This notes the environment's secrets while they are still there.
        Secrets::of_command();
        #[cfg(target_os = "linux")]
        {
            let _ = linux::wipe();
            super::restraint::forbid_inspection();
        }
    });
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::{self, File};
    use std::io;
    use std::os::unix::fs::FileExt;

    use crate::referee::secrets::SECRET_VARIABLES;

    /// In `/proc/self/stat`, this many fields lie between the process's name and `arg_start`.
    const FIELDS_BEFORE_ADDRESSES: usize = 45;
    /// These are the executable and the command, such as `outflank match`.
    const ARGUMENTS_KEPT: usize = 2;

    /// Overwrites the strings that the process was started with, which is where `/proc` reads them.
    pub(super) fn wipe() -> io::Result<()> {
        let stat = fs::read_to_string("/proc/self/stat")?;
        let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
        let addresses: Vec<u64> =
            fields.skip(FIELDS_BEFORE_ADDRESSES).map_while(|field| field.parse().ok()).collect();
        let [arguments, arguments_end, variables, variables_end, ..] = addresses[..] else {
            return Err(io::ErrorKind::Unsupported.into());
        };

        let memory = File::options().read(true).write(true).open("/proc/self/mem")?;
        edit_strings(&memory, arguments, arguments_end, |index, argument| {
            if index >= ARGUMENTS_KEPT {
                argument.fill(0);
            }
        })?;
        edit_strings(&memory, variables, variables_end, |_, variable| {
            let name = variable.split(|&byte| byte == b'=').next().unwrap_or_default();
            if let Some(name) = SECRET_VARIABLES.iter().find(|secret| secret.as_bytes() == name) {
                variable.iter_mut().skip(name.len() + 1).for_each(|byte| *byte = 0);
            }
        })
    }

    /// Lets `edit` change each of the strings that lie between two addresses.
    fn edit_strings(memory: &File, start: u64, end: u64, edit: impl Fn(usize, &mut [u8])) -> io::Result<()> {
        let mut bytes = vec![0; end.saturating_sub(start) as usize];
        memory.read_exact_at(&mut bytes, start)?;
        bytes.split_mut(|&byte| byte == 0).enumerate().for_each(|(index, string)| edit(index, string));
        memory.write_all_at(&bytes, start)
    }
}
