//! A function for each endpoint. Its doc comment and its annotation are its entry in the spec.

pub(super) mod bot;
pub(super) mod engine;
pub(super) mod files;
pub(super) mod referee;
pub(super) mod report;
pub(super) mod rules;
pub(super) mod system;
