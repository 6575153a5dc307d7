//! What release 0.1.0 promised, which every later version keeps: its spec, its command line and its
//! Rust API. The files in `tests/released` are never edited.

#[cfg(feature = "service")]
mod command_line;
mod rust_api;
mod spec;
mod spec_diff;
