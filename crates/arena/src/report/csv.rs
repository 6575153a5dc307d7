//! A tournament's standings, for a spreadsheet.

use std::collections::HashMap;

use outflank_rules::game::text::tidy;

use super::terminal::printable;
use crate::wire::referee::Fault;
use crate::wire::tournament::TournamentReport;

const TITLES: &str = "rank name games wins draws losses points elo elo_low elo_high faults p50_ms p99_ms status \
    cause tiebreak unplayed_wins mean_loss built_in version";

/// Begins a file that a spreadsheet opens rightly.
pub(super) fn writer() -> csv::Writer<Vec<u8>> {
    // The byte-order mark tells Excel that it is UTF-8.
    let start = "\u{feff}".as_bytes().to_vec();
    // Many spreadsheets split at semicolons too, and the writer quotes any field that has its comment mark.
    csv::WriterBuilder::new().comment(Some(b';')).from_writer(start)
}

/// Writes a row for each bot. The bots that are not ranked come last, with no figures.
pub fn standings(report: &TournamentReport) -> csv::Result<Vec<u8>> {
    let mut writer = writer();
    writer.write_record(TITLES.split(' '))?;

    let absent: HashMap<_, _> = report.absent.iter().map(|bot| (&bot.name, &bot.fault)).collect();
    for bot in &report.standings {
        let results = (bot.games, bot.wins, bot.draws, bot.losses, bot.points.0);
        let rating = (bot.elo, bot.elo_low, bot.elo_high);
        let times = (bot.p50_ms, bot.p99_ms);
        let remark = absent.get(&bot.name).map_or(("", String::new()), |fault| ("absent", cause(fault)));
        let version = bot.version.as_deref().map(never_a_formula);
        let extras = (bot.tiebreak.0, bot.unplayed_wins, bot.mean_loss, bot.built_in, version);
        writer.serialize((
            bot.rank,
            never_a_formula(&bot.name),
            results,
            rating,
            bot.faults,
            times,
            remark,
            extras,
        ))?;
    }

    let excluded = report.excluded.iter().map(|bot| (&bot.name, "excluded", cause(&bot.fault)));
    let withdrawn = report.withdrawn.iter().map(|name| (name, "withdrawn", String::new()));
    for (name, status, cause) in excluded.chain(withdrawn) {
        writer.serialize(("", never_a_formula(name), [""; 11], status, cause, [""; 5]))?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

fn cause(fault: &Fault) -> String {
    format!("{}: {}", fault.code.name(), printable(&fault.detail))
}

/// An entrant chooses its own name, and a spreadsheet would run one that looks like a formula. Some skip
/// blanks before they look, and some take the full-width signs too.
pub(super) fn never_a_formula(text: &str) -> String {
    let text = printable(text);
    if tidy(&text).starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        format!("'{text}")
    } else {
        text
    }
}

/// Whether a file begins as [`standings`] does, in this release or an earlier one that had fewer columns.
pub fn is_standings(file: &[u8]) -> bool {
    let Some(text) = file.strip_prefix("\u{feff}rank,name,".as_bytes()) else { return false };
    let titles = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
    titles.split(|&byte| byte == b',').all(|title| TITLES.split(' ').any(|ours| ours.as_bytes() == title))
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;

    use super::*;

    #[test]
    fn no_cell_is_a_formula_whatever_comes_before_its_sign() {
        const PIECES: [&str; 12] =
            ["\t", " ", "\r", "\n", "\u{a0}", "\u{200b}", "=", "+", "-", "@", "＝", "1"];

        let mut rng = Rng::new(1);
        for _ in 0..2000 {
            let name: String = (0..4).map(|_| PIECES[rng.below(PIECES.len())]).collect();
            let cell = never_a_formula(&name);
            let first = cell.chars().find(|&character| !character.is_whitespace() && character != '\u{200b}');
            assert!(matches!(first, None | Some('\'' | '\\' | '1')), "{name:?} became {cell:?}");
            assert!(!cell.contains(char::is_control), "{cell:?}");
        }
        assert_eq!(never_a_formula("Ann-Marie +1"), "Ann-Marie +1");
    }
}
