//! Reading the files of `tests/vectors`.

use serde::de::DeserializeOwned;

/// The objects of a file with one on each line. There must be `count`, so that no loop over them
/// passes by checking nothing.
pub fn rows<T: DeserializeOwned>(lines: &str, count: usize) -> Vec<T> {
    let rows: Vec<T> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(rows.len(), count);
    rows
}
