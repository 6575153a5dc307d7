//! Which files a confined program may open, as a Landlock ruleset.

use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};

use crate::sandbox::Unavailable;

/// The versions of Landlock that add something which the sandbox uses, the newest first. The filters on system
/// calls make up for what an older one lacks.
const VERSIONS: [ABI; 4] = [ABI::V6, ABI::V3, ABI::V2, ABI::V1];

/// The version of Landlock that is used.
#[derive(Clone, Copy, Debug)]
pub(super) struct Landlock(pub ABI);

impl Landlock {
    pub(super) fn of_kernel() -> Result<Landlock, Unavailable> {
        VERSIONS.into_iter().map(Landlock).find(|version| version.ruleset([], &[]).is_ok()).ok_or_else(|| {
            let means = "the system has no Landlock, which needs Linux 5.13, `landlock` among the kernel's \
                         security modules, and in a container, Docker 23 or its like";
            Unavailable::Lacks(means.to_owned())
        })
    }

    /// Whether Landlock keeps a program's signals among its own processes.
    pub(super) fn scopes_signals(self) -> bool {
        Scope::from_all(self.0).contains(Scope::Signal)
    }

    /// Makes the rules under which only these paths can be opened. A path that does not exist is passed over.
    pub(super) fn ruleset<'a>(
        self,
        readable: impl IntoIterator<Item = &'a PathBuf>,
        writable: &[PathBuf],
    ) -> io::Result<OwnedFd> {
        let all = AccessFs::from_all(self.0);
        // No program needs these, and a pipe would block whoever came to read the folder.
        let special = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock | AccessFs::MakeFifo;

        let make = || -> Result<Option<OwnedFd>, RulesetError> {
            let mut ruleset =
                Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(all)?;
            if self.scopes_signals() {
                ruleset = ruleset.scope(Scope::Signal)?;
            }
            let ruleset = ruleset
                .create()?
                .add_rules(path_beneath_rules(readable, AccessFs::from_read(self.0)))?
                .add_rules(path_beneath_rules(writable, all & !special))?
                .add_rules(path_beneath_rules(["/dev/null"], all))?;
            Ok(ruleset.into())
        };
        make().map_err(io::Error::other)?.ok_or_else(|| io::ErrorKind::Unsupported.into())
    }
}
