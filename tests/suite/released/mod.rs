//! What release 88ba862 promised, which every later version keeps. `tests/released/README.md` describes
//! the recorded files.

mod rust_api;
mod spec;
mod spec_diff;

#[cfg(feature = "service")]
mod command_line;
#[cfg(feature = "service")]
mod levels;
#[cfg(feature = "service")]
mod recorded;
#[cfg(feature = "service")]
mod replies;
#[cfg(feature = "service")]
mod stored;
