//! Dates as people type them, and as the file formats want them.

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// As much of a date as a text tells for certain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Date {
    year: u16,
    /// The month, and perhaps the day.
    within_year: Option<(u16, Option<u16>)>,
}

impl Date {
    /// Reads a date that has a year of four digits. Of `03/04/2026`, which has two meanings, only that is kept.
    pub(crate) fn read(text: &str) -> Option<Date> {
        let runs = text.split(|character: char| !character.is_ascii_digit() && character != '?');
        let parts: Vec<&str> = runs.filter(|run| !run.is_empty()).take(3).collect();
        let is_year = |part: &str| part.len() == 4;
        let named_month = text.split(|character: char| !character.is_alphabetic()).find_map(month_called);

        let (year, month, day) = match (&parts[..], named_month) {
            (&[packed, ..], _) if packed.len() == 8 => {
                (&packed[..4], number(&packed[4..6]), number(&packed[6..]))
            }
            (&[day, year, ..], Some(month)) if is_year(year) => (year, Some(month), number(day)),
            (&[year, ref rest @ ..], _) if is_year(year) => {
                let mut later = named_month.map(Some).into_iter().chain(rest.iter().map(|part| number(part)));
                (year, later.next().flatten(), later.next().flatten())
            }
            (&[month, year], None) if is_year(year) => (year, number(month), None),
            (&[first, second, year], None) if is_year(year) => match (number(first), number(second)) {
                (first, second) if first > Some(12) || first == second => (year, second, first),
                (first, second) if second > Some(12) => (year, first, second),
                _ => (year, None, None),
            },
            _ => return None,
        };
        let month = month.filter(|month| (1..=12).contains(month));
        let day = day.filter(|day| (1..=31).contains(day));
        Some(Date { year: number(year)?, within_year: month.map(|month| (month, day)) })
    }

    /// The form of PGN, PDN and `.mat`, as in `2026.01.??`.
    pub(crate) fn dotted(self) -> String {
        let (month, day) = self.within_year.unzip();
        let [month, day] =
            [month, day.flatten()].map(|part| part.map_or("??".to_owned(), |part| format!("{part:02}")));
        format!("{:04}.{month}.{day}", self.year)
    }

    /// The form of SGF, as in `2026-01`.
    pub(crate) fn hyphenated(self) -> String {
        self.dotted().trim_end_matches(['?', '.']).replace('.', "-")
    }
}

fn number(digits: &str) -> Option<u16> {
    digits.parse().ok()
}

fn month_called(word: &str) -> Option<u16> {
    let start = word.get(..3)?;
    (1..).zip(MONTHS).find_map(|(number, name)| start.eq_ignore_ascii_case(name).then_some(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_certain_is_kept() {
        for (typed, dotted) in [
            ("31/01/2026", "2026.01.31"),
            ("1/31/2026", "2026.01.31"),
            ("2026-1-31T10:00", "2026.01.31"),
            ("20260131", "2026.01.31"),
            ("2026年1月31日", "2026.01.31"),
            ("31st January 2026", "2026.01.31"),
            ("Jan 31, 2026", "2026.01.31"),
            ("March 2026", "2026.03.??"),
            ("1841-??-??", "1841.??.??"),
            ("03/04/2026", "2026.??.??"),
            ("2026-13-01", "2026.??.??"),
        ] {
            assert_eq!(Date::read(typed).unwrap().dotted(), dotted, "{typed}");
        }
        assert_eq!(["yesterday", "31/01/26", "????.01.31", ""].map(Date::read), [None; 4]);
        assert_eq!(Date::read("March 2026").unwrap().hyphenated(), "2026-03");
    }
}
