//! The HTTP service.

mod bot;
pub(crate) mod bridge;
pub(crate) mod config;
mod engine;
mod envelope;
mod fragment;
mod games;
mod large;
mod metrics;
mod page;
mod picture;
mod refereeing;
mod reply;
mod request;
pub(crate) mod server;
pub(crate) mod spec;
mod stream;
mod system;
