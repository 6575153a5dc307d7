//! What a cell holds, which is the same in every language.

use crate::files::entrant::is_entrant;
use crate::wire::names::is_email_address;
use crate::wire::referee::Protocol;

/// Sites whose pages people send in beside their bot, and which never serve one.
const PAGE_HOSTS: [&str; 9] = [
    "github.com",
    "gitlab.com",
    "bitbucket.org",
    "codeberg.org",
    "drive.google.com",
    "docs.google.com",
    "youtube.com",
    "youtu.be",
    "linkedin.com",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Content {
    Bot,
    /// The address of a page that is no bot, such as a repository.
    Page,
    Email,
    /// A date, a time of day, or both.
    Time,
    Number,
    Protocol,
    Text,
}

impl Content {
    pub(super) fn of(cell: &str) -> Content {
        if is_entrant(cell) {
            return if is_page(cell) { Content::Page } else { Content::Bot };
        }
        if is_email_address(cell) {
            Content::Email
        } else if is_time(cell) {
            Content::Time
        } else if cell.chars().all(|character| character.is_ascii_digit() || " +-.,()#".contains(character)) {
            Content::Number
        } else if Protocol::named(cell).is_some() {
            Content::Protocol
        } else {
            Content::Text
        }
    }
}

fn is_page(cell: &str) -> bool {
    let Ok(url) = url::Url::parse(cell) else { return false };
    url.host_str().is_some_and(|host| PAGE_HOSTS.contains(&host.trim_start_matches("www.")))
}

/// Whether a cell has a time such as `9:14`, or three numbers as in `2026-10-01` and `1/10/26`.
fn is_time(cell: &str) -> bool {
    let between_digits = |marks: &[u8]| {
        let is_between = |three: &&[u8]| {
            three[0].is_ascii_digit() && marks.contains(&three[1]) && three[2].is_ascii_digit()
        };
        cell.as_bytes().windows(3).filter(is_between).count()
    };
    let is_date =
        cell.starts_with(|character: char| character.is_ascii_digit()) && between_digits(b"/-.") == 2;
    let is_host_and_port = cell.contains("//") || between_digits(b".") == 3;
    is_date || between_digits(b":") > 0 && !is_host_and_port
}

/// Whether a cell was meant as a URL, such as `www.example.org/bot` or `htp://10.0.0.1`.
pub(super) fn looks_like_address(cell: &str) -> bool {
    let has_inner = |mark| cell.trim_end_matches(mark).contains(mark);
    !cell.contains(' ') && (has_inner('.') || has_inner(':') || cell.contains("//"))
}
