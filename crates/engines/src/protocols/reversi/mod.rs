//! Reversi in GTP, in NBoard's protocol and in the Friday Fragment's.

pub(crate) mod controller;
pub(crate) mod fragment;
mod gtp_session;
mod nboard_engine;
mod session;
