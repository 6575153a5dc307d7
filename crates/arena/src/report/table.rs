//! Columns of text for a terminal.

use comfy_table::{CellAlignment, Table, presets};

use super::terminal::printable;

/// Lays the rows out under their titles, with a line end after each. A column of numbers is set to the right.
pub(super) fn table(titles: &[impl ToString], rows: &[Vec<String>]) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(titles.iter().map(|title| printable(&title.to_string())));
    table.add_rows(rows.iter().map(|row| row.iter().map(|cell| printable(cell))));

    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if rows.iter().all(|row| row[index].is_empty() || row[index].parse::<f64>().is_ok()) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt() + "\n"
}
