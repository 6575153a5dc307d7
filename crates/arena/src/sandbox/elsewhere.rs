//! Other systems have no sandbox, so none of these types has a value.

use std::path::Path;

use super::{Breach, Limit, Limits, SandboxOptions, Unavailable};

#[derive(Debug)]
pub enum Sandbox {}

impl Sandbox {
    pub fn new(_: SandboxOptions) -> Result<Sandbox, Unavailable> {
        Err(Unavailable::Lacks(
            "the sandbox needs 64-bit Linux, so run Outflank's image for leagues".to_owned(),
        ))
    }

    pub(crate) fn check_may_be_read(&self, _: &Path) -> Result<(), Unavailable> {
        match *self {}
    }

    pub(crate) fn search_path(&self) -> &std::ffi::OsStr {
        match *self {}
    }

    pub(crate) fn confine(
        &self,
        _: &mut std::process::Command,
        _: super::Job,
        _: usize,
    ) -> std::io::Result<Cell> {
        match *self {}
    }
}

pub(crate) enum Cell {}

impl Cell {
    pub(crate) fn scratch(&self) -> &Path {
        match *self {}
    }

    pub(crate) fn monitor(&self) -> Monitor {
        match *self {}
    }

    pub(crate) fn watch(&self, _: u32) {}

    pub(crate) fn pause(&self) {}

    pub(crate) fn resume(&self) {}

    pub(crate) fn stop_watching(&self) {}

    pub(crate) fn close(self) -> Option<Breach> {
        match self {}
    }
}

pub(crate) enum Monitor {}

impl Monitor {
    pub(crate) fn limits(&self) -> Limits {
        match *self {}
    }

    pub(crate) fn peak_memory(&self) -> u64 {
        match *self {}
    }

    pub(crate) fn is_starved(&self) -> bool {
        match *self {}
    }

    pub(crate) fn end_for(&self, _: Limit) {}
}

pub(crate) fn usable_cores() -> Vec<usize> {
    vec![0]
}
