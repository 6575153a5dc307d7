//! Printing and saving a tournament's results, for `match` and `report`.

use std::io;
use std::path::Path;

use outflank_arena::report;
use outflank_arena::report::terminal::printable;
use outflank_arena::wire::tournament::TournamentReport;

use super::outputs::cannot_write;
use super::{is_broken_pipe, print_json, print_line};

/// Its notices go to standard error.
pub(super) fn print(results: &TournamentReport, as_json: bool) -> io::Result<()> {
    let printed = if as_json {
        print_json(results)
    } else {
        print_line(report::tournament::text(results, "--same or --rerun"))
    };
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
    csv.and_then(|csv| std::fs::write(path, csv)).map_err(cannot_write(path))
}
