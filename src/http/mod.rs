//! The HTTP front end: it reads a request, calls one operation, and writes the reply.
//!
//! [`routes::ROUTES`] is the place to start.

mod access;
mod body;
pub(crate) mod bridge;
mod caching;
mod call;
mod callers;
pub(crate) mod config;
mod connections;
mod download;
mod handlers;
pub(crate) mod hosts;
mod metrics;
mod middleware;
mod page;
mod reply;
mod request;
mod route;
mod routes;
pub(crate) mod server;
mod service;
pub(crate) mod spec;
mod stream;
mod threads;
