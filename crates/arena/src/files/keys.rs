//! The file of a server's keys: a table with the columns `name`, `key`, `think_ms_per_minute` and `referee`.

use std::collections::HashSet;
use std::time::Duration;

use icu_normalizer::ComposingNormalizerBorrowed;
use outflank_rules::encoding::decode;
use outflank_rules::game::Refusal;

use super::table::{self, Row, Title};

/// The row with this name serves the callers that have no key.
pub const ANONYMOUS: &str = "anonymous";
const TITLES: [&str; 4] = ["name", "key", "think ms per minute", "referee"];
const MAX_NAME_CHARACTERS: usize = 64;

/// One row of the file.
pub struct Key {
    pub name: String,
    /// It is `None` in the row for anonymous callers, and only there.
    pub secret: Option<String>,
    /// The thinking time that it may have in any minute. It is `None` where that has no limit.
    pub per_minute: Option<Duration>,
    /// Whether it may have bots called.
    pub may_referee: bool,
}

/// Reads the whole file, or refuses it. No refusal quotes a cell, since a misplaced one may be a key.
pub fn read(bytes: &[u8]) -> Result<Vec<Key>, Refusal> {
    table::check_is_no_workbook(bytes)?;
    let text = decode(bytes);
    let (columns, header, rows) = table::separators_in(&text)
        .find_map(|separator| {
            let mut rows = table::rows(&text, separator).filter(|row| !row.is_decoration());
            let header = rows.next()?;
            Some((find_columns(&header)?, header, rows))
        })
        .ok_or_else(|| {
            Refusal::bad_request(
                "The first row must be `name,key,think_ms_per_minute,referee`, in any order.",
            )
        })?;

    let (mut names, mut secrets) = (HashSet::new(), HashSet::new());
    let read_new = |row: Row| {
        let key = read_row(&row, columns, header.cells.len()).and_then(|key| {
            if !names.insert(key.name.clone()) {
                Err("An earlier row has the same `name`.")
            } else if !secrets.insert(key.secret.clone()) {
                Err("An earlier row has the same `key`.")
            } else {
                Ok(key)
            }
        });
        key.map_err(|cause| Refusal::bad_request(cause).on_line(row.line))
    };
    let keys: Vec<Key> = rows.map(read_new).collect::<Result<_, _>>()?;
    if keys.is_empty() {
        return Err(Refusal::bad_request("The file has no row below its header, so nobody could call."));
    }
    Ok(keys)
}

/// Finds the column of each of [`TITLES`].
fn find_columns(header: &Row) -> Option<[usize; 4]> {
    let column_of =
        |wanted: &&str| Some(header.filled().find(|(_, title)| Title::new(title).is(&[wanted]))?.0);
    TITLES.iter().map(column_of).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn read_row(row: &Row, columns: [usize; 4], width: usize) -> Result<Key, &'static str> {
    if row.cells.len() > width {
        return Err("The row has more cells than the header. Write a number with no commas in it.");
    }
    let [name, secret, per_minute, referee] = columns.map(|column| row.cell(column));

    let is_plain = |character: char| character.is_alphanumeric() || " ._-@'".contains(character);
    let name = name
        .map(|name| ComposingNormalizerBorrowed::new_nfc().normalize(name))
        .filter(|name| name.chars().count() <= MAX_NAME_CHARACTERS && name.chars().all(is_plain))
        .ok_or("`name` must have 1 to 64 letters, digits, spaces or the marks `._-@'`.")?;
    let is_anonymous = name.eq_ignore_ascii_case(ANONYMOUS);
    match secret {
        Some(_) if is_anonymous => {
            return Err("The row `anonymous` is for callers with no key, so its `key` must be empty.");
        }
        None if !is_anonymous => {
            return Err("`key` is empty, which it may be only in a row named `anonymous`.");
        }
        Some(secret) if !secret.bytes().all(|byte| byte.is_ascii_graphic()) => {
            return Err("`key` must be ASCII with no spaces, since it is sent in a header.");
        }
        _ => {}
    }

    let milliseconds = per_minute.map(str::parse::<u32>).transpose();
    let milliseconds =
        milliseconds.map_err(|_| "`think_ms_per_minute` must be a whole number, or empty for no limit.")?;
    let may_referee = match referee.unwrap_or("no").to_ascii_lowercase().as_str() {
        "yes" | "y" | "true" | "1" => true,
        "no" | "n" | "false" | "0" => false,
        _ => return Err("`referee` must be yes or no."),
    };
    Ok(Key {
        name: if is_anonymous { ANONYMOUS } else { &name }.to_owned(),
        secret: secret.map(str::to_owned),
        per_minute: milliseconds.map(|milliseconds| Duration::from_millis(milliseconds.into())),
        may_referee,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "name,key,think_ms_per_minute,referee\n";

    #[test]
    fn a_spreadsheets_file_reads_as_a_plain_one() {
        let keys = read(
            "\u{feff}Referee;Name;Key;think_ms_per_minute\r\nTRUE; Zoe\u{301} ;s3cret;\r\n\r\n;Anonymous;;500\r\n"
                .as_bytes(),
        );
        let rows: Vec<_> = keys
            .unwrap()
            .into_iter()
            .map(|key| (key.name, key.secret, key.per_minute, key.may_referee))
            .collect();
        let half_a_second = Some(Duration::from_millis(500));
        assert_eq!(
            rows,
            [
                ("Zoé".into(), Some("s3cret".into()), None, true),
                (ANONYMOUS.into(), None, half_a_second, false)
            ]
        );
    }

    #[test]
    fn a_bad_row_is_named_and_its_key_is_not() {
        for row in [
            "ann,s3cret,1,no",
            "bo,other,1,no",
            "cy,,1,no",
            "cy,1,s3cret,no",
            "cy,k,1,s3cret",
            "cy,k,60,000,no",
            "anonymous,s3cret",
        ] {
            let refusal = read(format!("{HEADER}ann,other,1,no\n{row}").as_bytes()).err().unwrap();
            assert!(refusal.line() == Some(3) && !refusal.detail.contains("s3cret"), "{row}: {refusal}");
        }
        assert!(read(b"ann,s3cret,1,no").is_err() && read(HEADER.as_bytes()).is_err());
    }
}
