//! Go in GTP.

pub(crate) mod controller;
mod session;
