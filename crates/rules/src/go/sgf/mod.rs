//! Go in the Smart Game Format, FF\[4\].

mod read;
mod settings;
mod write;

pub(super) use read::read;
pub(super) use settings::{KOMI_GUESS, lacks_komi};
pub(super) use write::{export, write};
