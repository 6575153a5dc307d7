//! Folders that are named after entrants, or that hold what their programs made.

use std::path::Path;
use std::{fs, io};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::{Digest, Sha256};

/// A name of this many bytes, with a digest and an extension after it, fits every file system.
const MAX_NAME_BYTES: usize = 200;

/// Returns the name of a bot's folder. That is the bot's own name, apart from any character that a file system
/// would refuse or take for a path. No two names give the same.
pub fn name_for(bot: &str) -> String {
    let mut name = String::new();
    for (at, character) in bot.char_indices() {
        let text = &bot[at..at + character.len_utf8()];
        let is_outer_dot = character == '.' && (at == 0 || at + 1 == bot.len());
        if is_outer_dot || character.is_control() || r#"/\:*?"<>|%"#.contains(character) {
            name.extend(utf8_percent_encode(text, NON_ALPHANUMERIC));
        } else {
            name.push(character);
        }
    }
    if name.len() > MAX_NAME_BYTES {
        name.truncate(name.floor_char_boundary(MAX_NAME_BYTES));
        name.extend(Sha256::digest(bot)[..8].iter().map(|byte| format!("%{byte:02x}")));
    }
    name
}

/// Removes a folder, if it exists, whatever permissions a program has given to those inside it.
pub fn remove(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            open_to_owner(folder)?;
            fs::remove_dir_all(folder)
        }
        removed => removed,
    }
}

/// Keeps the machine's other users out of a file or a folder, where the system has such permissions.
pub(crate) fn make_private(path: &Path) -> io::Result<()> {
    let permissions = path.metadata()?.permissions();
    #[cfg(unix)]
    let permissions = {
        use std::os::unix::fs::PermissionsExt;
        fs::Permissions::from_mode(permissions.mode() & 0o700)
    };
    fs::set_permissions(path, permissions)
}

/// Lets the owner read, write and run all that is in a folder. No link is followed, so no program may be at work
/// in it.
#[cfg(unix)]
pub(crate) fn open_to_owner(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let mut unopened = vec![folder.to_owned()];
    while let Some(path) = unopened.pop() {
        let found = path.symlink_metadata()?;
        if found.is_symlink() {
            continue;
        }
        fs::set_permissions(&path, fs::Permissions::from_mode(found.permissions().mode() & 0o755 | 0o700))?;
        if found.is_dir() {
            for entry in fs::read_dir(&path)? {
                unopened.push(entry?.path());
            }
        }
    }
    Ok(())
}

#[cfg(not(unix))]
pub(crate) fn open_to_owner(_: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::path::Component;

    use outflank_rules::game::rng::Rng;

    use super::*;

    #[test]
    fn each_name_gives_one_plain_folder_of_its_own() {
        let long = "é".repeat(70);
        let pieces = [".", "..", "/", "\\", "%", "%2F", "C:", "a", " ", &long];
        let mut rng = Rng::new(3);
        let mut owners = HashMap::new();
        for _ in 0..5000 {
            let bot: String = (0..=rng.below(4)).map(|_| pieces[rng.below(pieces.len())]).collect();
            let name = name_for(&bot);
            let parts: Vec<_> = Path::new(&name).components().collect();
            assert!(
                matches!(parts[..], [Component::Normal(_)]) && name.len() <= 240,
                "{bot:?} gave {name:?}"
            );
            assert_eq!(*owners.entry(name).or_insert(bot.clone()), bot);
        }
        assert_eq!(name_for("Zoë O'Neil (2)"), "Zoë O'Neil (2)");
    }
}
