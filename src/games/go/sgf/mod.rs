//! The Smart Game Format, FF\[4\].

mod read;
mod syntax;
mod write;

pub(super) use read::read;
pub(super) use syntax::Trees;
pub(super) use write::write;
