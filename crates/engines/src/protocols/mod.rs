//! The protocols in which engines talk: GTP, NBoard's, and the boards of the Friday Fragment.
//!
//! Outflank is on both sides of GTP and NBoard's protocol. As the *controller*, it asks an outside engine for
//! a move. As the *engine*, it keeps a *session* in which an outside controller builds up a game.

pub mod console;
pub mod fragment;
pub(crate) mod go;
mod gtp;
pub(crate) mod reversi;
mod thinking;
