//! Printing and saving a tournament's results, for `match` and `report`.

use std::io;
use std::path::Path;

use outflank_arena::report;
use outflank_arena::report::terminal::{printable, printable_lines};
use outflank_arena::wire::tournament::TournamentReport;

use super::command::{is_broken_pipe, print_reply};
use super::outputs::{cannot_write, replace};

/// Prints the results on standard output, and their notices on standard error.
pub(super) fn print(results: &TournamentReport, as_json: bool) -> io::Result<()> {
    let printed = print_reply(results, as_json, |results| {
        printable_lines(&report::tournament::text(results, "--same or --rerun"))
    });
    for notice in &results.notices {
        eprintln!("notice: {}", printable(notice));
    }

    match printed {
        // A reader that has seen enough changes nothing about the run, or its exit status.
        Err(error) if is_broken_pipe(&error) => Ok(()),
        printed => printed,
    }
}

pub(super) fn save_csv(path: &Path, results: &TournamentReport) -> Result<(), String> {
    let csv = report::csv::standings(results).map_err(io::Error::from);
    csv.and_then(|csv| replace(path, |out| out.write_all(&csv))).map_err(cannot_write(path))
}
