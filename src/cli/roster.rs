//! Bots from the command line, and from a roster as a spreadsheet saves it.

use clap::ValueEnum;

use crate::game::text::{quote, tidy};
use crate::wire::referee::{BotSpec, Protocol};

/// Settings for every URL bot that has none of its own.
#[derive(clap::Args)]
pub(super) struct RemoteOptions {
    /// How URL bots are called [default: fragment for Reversi, else json]
    #[arg(long, ignore_case = true)]
    protocol: Option<Protocol>,
    /// A header for every call, as "Name: value"; may be repeated
    #[arg(long = "header", value_name = "HEADER")]
    headers: Vec<String>,
}

impl RemoteOptions {
    pub(super) fn apply(&self, mut bot: BotSpec) -> Result<BotSpec, String> {
        for header in &self.headers {
            let (name, value) = header.split_once(':').ok_or("--header takes \"Name: value\"")?;
            bot.headers.get_or_insert_default().insert(name.to_owned(), value.to_owned());
        }
        Ok(BotSpec { protocol: bot.protocol.or(self.protocol), ..bot })
    }
}

/// A URL, `level:N` or `time_ms:N`, with no name.
fn read_address(text: &str) -> Option<BotSpec> {
    let (scheme, rest) = tidy(text).split_once(':')?;
    match scheme.trim().to_ascii_lowercase().as_str() {
        "http" | "https" => Some(BotSpec { url: Some(tidy(text).to_owned()), ..BotSpec::default() }),
        "level" => Some(BotSpec { level: Some(rest.trim().parse().ok()?), ..BotSpec::default() }),
        "time_ms" | "time" => {
            Some(BotSpec { time_ms: Some(rest.trim().parse().ok()?), ..BotSpec::default() })
        }
        _ => None,
    }
}

/// `[name=]ADDRESS`.
pub(super) fn read_bot(text: &str) -> Result<BotSpec, String> {
    let named = |(at, _)| {
        Some(BotSpec { name: Some(tidy(&text[..at]).to_owned()), ..read_address(&text[at + 1..])? })
    };
    read_address(text).or_else(|| text.match_indices('=').find_map(named)).ok_or_else(|| {
        let shown = text.rsplit('@').next().and_then(|rest| rest.split('?').next()).unwrap_or_default();
        format!("{} is not a bot: write [name=]http://…, level:N or time_ms:N", quote(shown))
    })
}

/// Where a header row says that each field is.
#[derive(Default)]
struct Columns {
    name: Option<usize>,
    address: Option<usize>,
    protocol: Option<usize>,
    concurrency: Option<usize>,
}

impl Columns {
    /// `None` unless the row is a header: one that names a column of addresses among others or alone.
    fn read(cells: &[String]) -> Option<Columns> {
        let titles: Vec<String> =
            cells.iter().map(|cell| cell.to_lowercase().replace(['_', '-'], " ")).collect();
        let has_word = |title: &String, word: &str| {
            title.len() < 40 && title.split_whitespace().any(|part| part == word)
        };
        let find = |words: &[&str], except: Option<usize>| {
            let place = |matches: &dyn Fn(&String) -> bool| {
                (0..titles.len()).find(|&at| matches(&titles[at]) && Some(at) != except)
            };
            let whole = words.iter().find_map(|word| place(&|title| title == word));
            whole.or_else(|| words.iter().find_map(|word| place(&|title| has_word(title, word))))
        };
        let address = find(&["url", "endpoint", "link", "address"], None)?;
        let name = find(&["name", "bot name", "team", "bot", "student", "player"], Some(address));
        Some(Columns {
            name,
            address: Some(address),
            protocol: find(&["protocol"], None),
            concurrency: find(&["concurrency"], None),
        })
    }

    fn bot(&self, cells: &[String]) -> Result<BotSpec, String> {
        let cell = |column: Option<usize>| cells.get(column?).filter(|cell| !cell.is_empty());
        let address = self.address.or_else(|| cells.iter().position(|cell| read_bot(cell).is_ok()));
        let mut bot = read_bot(cell(address).ok_or("it has no URL that begins with http:// or https://")?)?;
        let (mut name, mut protocol) = (cell(self.name), cell(self.protocol));
        if self.address.is_none() {
            let mut others =
                (0..cells.len()).filter(|&at| Some(at) != address).filter_map(|at| cell(Some(at)));
            let is_protocol = |cell: &&String| Protocol::from_str(cell, true).is_ok();
            (protocol, name) = (others.clone().find(is_protocol), others.find(|cell| !is_protocol(cell)));
        }
        bot.name = name.map(|name| name.split_whitespace().collect::<Vec<_>>().join(" ")).or(bot.name);
        let protocol = protocol.map(|text| {
            Protocol::from_str(text, true).map_err(|_| format!("{} is not fragment or json", quote(text)))
        });
        let concurrency = cell(self.concurrency).map(|text| {
            text.trim_end_matches(".0")
                .parse()
                .map_err(|_| format!("the concurrency {} is not a whole number", quote(text)))
        });
        Ok(BotSpec { protocol: protocol.transpose()?, concurrency: concurrency.transpose()?, ..bot })
    }
}

/// The separator that stands beside the addresses, if any does.
fn separator(text: &str) -> Option<u8> {
    let score = |mark: u8| {
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(mark)
            .from_reader(text.as_bytes());
        let is_address = |cell: &str| read_bot(cell.trim().trim_matches('"')).is_ok();
        reader.records().flatten().filter(|row| row.len() > 1 && row.iter().any(is_address)).count()
    };
    [b',', b'|', b';', b'\t']
        .into_iter()
        .map(|mark| (score(mark), mark))
        .filter(|&(rows, _)| rows > 0)
        .max_by_key(|&(rows, _)| rows)
        .map(|(_, mark)| mark)
}

/// The rows that are not blank or comments, each with its line.
fn rows(text: &str) -> Result<Vec<(u64, Vec<String>)>, String> {
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(separator(text).unwrap_or(0));
    let mut rows = Vec::new();
    for row in reader.from_reader(text.as_bytes()).records() {
        let row = row.map_err(|cause| cause.to_string())?;
        let unquoted = |cell: &str| {
            cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell).to_owned()
        };
        let mut cells: Vec<String> = row.iter().map(tidy).map(unquoted).collect();
        // `ada http://…`, with only space between.
        if let [line] = &cells[..]
            && read_bot(line).is_err()
            && let Some((name, address)) =
                line.rsplit_once(char::is_whitespace).filter(|(_, last)| read_bot(last).is_ok())
        {
            cells = vec![tidy(name).trim_end_matches(':').to_owned(), address.to_owned()];
        }
        let is_comment = cells[0].starts_with("# ")
            || cells[0].starts_with("```")
            || cells[0].starts_with('#')
                && !cells[1..].iter().any(|cell| {
                    Columns::read(std::slice::from_ref(cell)).is_some() || read_bot(cell).is_ok()
                });
        if !is_comment && cells.iter().any(|cell| !cell.is_empty()) {
            // The reader's position is before any blank lines that it skipped.
            let (line, byte) = row.position().map_or((1, 0), |at| (at.line(), at.byte() as usize));
            rows.push((line + text[byte..].bytes().take_while(|&byte| byte == b'\n').count() as u64, cells));
        }
    }
    Ok(rows)
}

/// A bot on each row. A title may stand above a header row; any other row that is not a bot is an
/// error, so that no entrant is lost.
pub(super) fn read_roster(text: &str) -> Result<Vec<BotSpec>, String> {
    let rows = rows(text)?;
    let has_bot = |cells: &[String]| cells.iter().any(|cell| read_bot(cell).is_ok());
    let first_bot = rows
        .iter()
        .position(|(_, cells)| has_bot(cells))
        .ok_or("it has no URL that begins with http:// or https://")?;
    let header = rows[..first_bot]
        .iter()
        .enumerate()
        .rev()
        .find_map(|(at, (_, cells))| Some((at + 1, Columns::read(cells)?)));
    let (start, columns) = header.unwrap_or_default();
    let is_header_again = |cells: &Vec<String>| start > 0 && *cells == rows[start - 1].1;
    let entrants = rows[start..].iter().filter(|(_, cells)| !is_header_again(cells));
    entrants
        .map(|(line, cells)| columns.bot(cells).map_err(|cause| format!("line {line}: {cause}")))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_roster_reads_the_same_however_it_was_saved() {
        for text in [
            "name,url\nAda L,http://a/?k=1\nBo,level:2\n",
            "Class 3b;;\n\nBot URL;Email;Name\nhttp://a/?k=1;a@example.org;Ada L\n;;\nlevel:2;;Bo",
            "sep=;\n\"Name\";\"URL\"\n\"Ada L\";\" http://a/?k=1 \"\nBo;Level: 2\n",
            "#\tStudent\tLink\n1\tAda L\thttp://a/?k=1\n2\tBo\tlevel:2",
            "# the class\nAda L=http://a/?k=1\n\nBo = level:2",
            "```csv\nname,url\nAda L,http://a/?k=1\nBo,level:2\n```",
            "Ada L   http://a/?k=1\nBo level:2",
            "Ada L, \"http://a/?k=1\"\nBo, level:2",
        ] {
            let bots = read_roster(text).unwrap_or_else(|cause| panic!("{cause} in {text:?}"));
            let read: Vec<_> =
                bots.iter().map(|bot| (bot.name.as_deref(), bot.url.as_deref(), bot.level)).collect();
            assert_eq!(
                read,
                [(Some("Ada L"), Some("http://a/?k=1"), None), (Some("Bo"), None, Some(2))],
                "{text:?}"
            );
        }
    }

    #[test]
    fn an_entrant_with_no_url_is_reported_by_line() {
        for (text, line) in [
            ("name,url\nAda,http://a/\n\nBo,\n", 4),
            ("name,url\nBo,b.example\nAda,http://a/", 2),
            ("Bo,\nAda,http://a/", 1),
        ] {
            assert!(read_roster(text).err().unwrap().starts_with(&format!("line {line}:")), "{text:?}");
        }
    }
}
